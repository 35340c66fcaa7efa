// A product of random matrices, checked on the host.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>

namespace vx = vexlite;

namespace {

bool multiply_and_check(std::size_t rows, std::size_t inner, std::size_t columns) {
    // A device without fp64 computes with pairs of floats.
    const vx::context ctx({.fp64 = vx::fp64_mode::emulate});
    const vx::array<double> a(ctx, {rows, inner}, vx::random::uniform<double>(1));
    const vx::array<double> b(ctx, {inner, columns}, vx::random::uniform<double>(2));
    const vx::array<double> c = vx::matmul(a, b);

    // Some thousand elements are computed again on the host.
    const std::vector<double> host_a = a.to_host(), host_b = b.to_host(), host_c = c.to_host();
    double error = 0;
    for (std::size_t i = 0; i < c.size(); i += 1 + c.size() / 1000) {
        long double sum = 0;
        for (std::size_t k = 0; k < inner; ++k)
            sum += host_a[i / columns * inner + k] * host_b[k * columns + i % columns];
        error = std::max(std::abs(static_cast<double>(host_c[i] / sum - 1)), error);
    }
    std::printf(
        "%zu x %zu times %zu x %zu, in %s doubles on %s\nlargest relative difference from the host: %.1e\n",
        rows, inner, inner, columns, ctx.device().has_fp64() ? "native" : "emulated",
        ctx.device().name().c_str(), error);
    return error < 1e-12;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t rows = 300, inner = 500, columns = 200;
    CLI::App app("Multiplies two matrices of doubles, and checks the result.");
    app.option_defaults()->always_capture_default();
    app.add_option("--rows", rows, "Rows of the first matrix")->check(CLI::Range(1, 8192));
    app.add_option("--inner", inner, "Columns of the first matrix, and rows of the second")
        ->check(CLI::Range(1, 8192));
    app.add_option("--columns", columns, "Columns of the second matrix")->check(CLI::Range(1, 8192));
    try {
        app.parse(argc, argv);
        return multiply_and_check(rows, inner, columns) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
