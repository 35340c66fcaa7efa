// The discrete Fourier transform as it is defined: a sum along the rows of a matrix that is never stored.

#include <complex>
#include <cstdio>
#include <numbers>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>

namespace vx = vexlite;

namespace {

using samples = vx::vector<std::complex<double>>;

samples direct_transform(const samples& x) {
    const std::size_t n = x.size();
    const auto down = [n](const auto& e) { return vx::broadcast(e, {.shape = {n, n}, .axes = {0}}); };
    const auto across = [n](const auto& e) { return vx::broadcast(e, {.shape = {n, n}, .axes = {1}}); };
    // Whole turns are dropped in integers, where that is exact.
    const auto steps = down(vx::element_index(n)) * across(vx::element_index(n)) % n;
    const auto angle = vx::cast<double>(steps) * (-2 * std::numbers::pi / n);
    return vx::sum(across(x) * vx::polar(1.0, angle), {.shape = {n, n}, .axes = {1}});
}

bool transform_and_check(std::size_t n) {
    // A device without fp64 computes with pairs of floats.
    const vx::context ctx({.fp64 = vx::fp64_mode::emulate});
    const auto index = vx::element_index(ctx, n);
    const samples x =
        vx::make_complex(vx::random::uniform<double>(1, index), vx::random::uniform<double>(2, index));
    const samples fast = vx::fft(x);
    const double error = vx::norm(direct_transform(x) - fast) / vx::norm(fast);
    std::printf("%zu points, in %s doubles on %s\nrelative difference from the FFT: %.1e\n", n,
                ctx.device().has_fp64() ? "native" : "emulated", ctx.device().name().c_str(), error);
    return error < 1e-12;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t points = 1000;
    CLI::App app("Takes a Fourier transform by the direct sum, and compares it with the FFT.");
    app.option_defaults()->always_capture_default();
    app.add_option("--points", points, "Length of the signal")->check(CLI::Range(1, 1 << 17));
    try {
        app.parse(argc, argv);
        return transform_and_check(points) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
