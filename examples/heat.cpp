// Heat in a unit cube, du/dt = laplacian(u), with the floor held at 0, the ceiling at 1, and insulated walls.
// The exact solution is z + exp(-3 pi^2 t) cos(pi x) cos(pi y) sin(pi z).

#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>

#include <CLI/CLI.hpp>
#include <vexlite/npy.hpp>

#include "place.hpp"

namespace vx = vexlite;

namespace {

/// On n cells along each side, with a layer of ghost cells around them.
place::array<float> exact(const place::context& ctx, std::size_t n, double time) {
    const auto center = [&](int axis) { return (vx::cast<float>(vx::coordinate(axis)) - 0.5) / n; };
    const double fading = std::exp(-3 * std::numbers::pi * std::numbers::pi * time);
    return {ctx,
            {n + 2, n + 2, n + 2},
            center(0) + fading * sinpi(center(0)) * cospi(center(1)) * cospi(center(2))};
}

bool solve_and_check(std::size_t n, double time, const std::string& npy) {
    const place::context ctx = open_context();
    place::array<float> u = exact(ctx, n, 0), next = u;
    const std::size_t steps = std::ceil(8 * time * n * n);
    const vx::range all, mid(1, -1), low(0, -2), high(2, {});
    for (std::size_t step = 0; step < steps; ++step) {
        vx::tie(u(0), u(-1)) = std::tuple(-u(1), 2 - u(-2));
        vx::tie(u(all, 0), u(all, -1)) = std::tuple(u(all, 1), u(all, -2));
        vx::tie(u(all, all, 0), u(all, all, -1)) = std::tuple(u(all, all, 1), u(all, all, -2));
        const auto around = u(low, mid, mid) + u(high, mid, mid) + u(mid, low, mid) + u(mid, high, mid) +
                            u(mid, mid, low) + u(mid, mid, high);
        next(mid, mid, mid) = u(mid, mid, mid) + time / steps * n * n * (around - 6 * u(mid, mid, mid));
        swap(u, next);
    }
    if (!npy.empty()) vx::save_npy(npy, u);
    const float error = vx::max(abs(u - exact(ctx, n, time))(mid, mid, mid));
    std::printf("%zu steps on %zu^3 cells on %s\nlargest error against the exact solution: %.1e\n", steps, n,
                ctx.device().name().c_str(), error);
    // The method is of second order, and floats round at every step.
    return error < 0.5 / (n * n) + 1e-4;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t n = 64;
    double time = 0.02;
    std::string npy;
    CLI::App app("Solves the heat equation in a cube, and checks it against the exact solution.");
    app.option_defaults()->always_capture_default();
    app.add_option("--size", n, "Cells along each side")->check(CLI::Range(4, 1024));
    app.add_option("--time", time, "When to stop")->check(CLI::Range(0.0, 1.0));
    app.add_option("--save", npy, "A .npy file for the last temperatures");
    try {
        app.parse(argc, argv);
        return solve_and_check(n, time, npy) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
