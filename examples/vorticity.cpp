// A pseudo-spectral solver for incompressible Navier-Stokes flow in a periodic square of side 2 pi:
//
//     dw/dt = -u dw/dx - v dw/dy + viscosity * laplacian(w),   u = U + dpsi/dy,  v = V - dpsi/dx,
//     laplacian(psi) = -w.
//
// Eddies whose waves all have one wavenumber k are an exact solution: they drift with the mean flow (U, V)
// and fade as exp(-viscosity k^2 t). Their two advection terms are large and cancel only if the solver is
// right.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numbers>
#include <string>
#include <tuple>
#include <utility>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>

#include "picture.hpp"

namespace vx = vexlite;

namespace {

constexpr double side = 2 * std::numbers::pi;
constexpr double drift_x = 1.0;
constexpr double drift_y = 0.3;

using field = vx::array<float>;
using waves = vx::array<std::complex<float>>;

field exact_vorticity(const vx::context& ctx, std::size_t n, double viscosity, double time) {
    const auto x = vx::cast<float>(vx::coordinate(1)) * (side / n) - drift_x * time;
    const auto y = vx::cast<float>(vx::coordinate(0)) * (side / n) - drift_y * time;
    return {ctx,
            {n, n},
            std::exp(-25 * viscosity * time) *
                (6.25 * cos(3 * x) * sin(4 * y) - 5 * cos(5 * y) - 5 * sin(5 * x))};
}

/// Takes steps of the classical Runge-Kutta method.
field advanced(const field& vorticity, double viscosity, double dt, std::size_t steps) {
    const std::size_t n = vorticity.shape()[0];
    const vx::fft_options grid = {.shape = {n, n}};
    const field kx(vorticity.context(), vx::rfftfreq<float>(n, 1.0 / n));
    const field ky(vorticity.context(), vx::reshape(vx::fftfreq<float>(n, 1.0 / n), {n, 1}));
    const auto k2 = kx * kx + ky * ky;
    // Products of waves above a third of the grid would alias.
    const auto resolved = 3 * max(abs(kx), abs(ky)) < n;
    const std::complex<float> i(0, 1);

    waves w = resolved * vx::rfft(vorticity), stage = w, next = w;
    // Derivatives are products among the waves, and the advection is a product on the grid.
    const auto derivative = [&](const field& k, const auto& of) { return vx::irfft(i * k * of, grid); };
    for (std::size_t step = 0; step < steps; ++step) {
        for (const auto& [weight, reach] :
             {std::pair{1.0 / 6, 0.5}, {1.0 / 3, 0.5}, {1.0 / 3, 1.0}, {1.0 / 6, 0.0}}) {
            const auto psi = stage / max(k2, 1);
            const auto advection = (drift_x + derivative(ky, psi)) * derivative(kx, stage) +
                                   (drift_y - derivative(kx, psi)) * derivative(ky, stage);
            const auto slope = -resolved * vx::rfft(advection) - viscosity * k2 * stage;
            vx::tie(next, stage) =
                vx::let(dt * slope, [&, weight = weight, reach = reach](const auto& change) {
                    return std::tuple(next + weight * change, w + reach * change);
                });
        }
        vx::tie(w, stage) = next;
    }
    return vx::irfft(w, grid);
}

bool simulate_and_check(std::size_t n, double viscosity, double time, const std::string& png) {
    // Enough steps for accuracy, and for stability against both advection and diffusion.
    const double k = n / 3.0, fastest_flow = 5;
    const std::size_t steps =
        std::ceil(time * std::max(100.0, (fastest_flow * k + 2 * viscosity * k * k) / 2));

    const vx::context ctx;
    const field w = advanced(exact_vorticity(ctx, n, viscosity, 0), viscosity, time / steps, steps);
    const field exact = exact_vorticity(ctx, n, viscosity, time);
    const float error = vx::norm(w - exact) / vx::norm(exact), peak = vx::max(abs(w));
    examples::write_png({"Vorticity", w.to_host(), n, -peak, peak, {"x", side, 512}, {"y", side, 512}}, png);
    std::printf(
        "%zu steps on %zu x %zu points on %s\nrelative error against the exact solution: %.1e\nwrote %s\n",
        steps, n, n, ctx.device().name().c_str(), error, png.c_str());
    return error < 1e-3;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t n = 128;
    double viscosity = 0.02, time = 1;
    std::string png = "vorticity.png";
    CLI::App app("Solves a 2-D Navier-Stokes flow, checks it against the exact solution and draws it.");
    app.option_defaults()->always_capture_default();
    app.add_option("--size", n, "Grid points along each side")->check(CLI::Range(16, 8192));
    app.add_option("--viscosity", viscosity, "Kinematic viscosity")->check(CLI::Range(0.0, 0.1));
    app.add_option("--time", time,
                   "When to stop; the eddies are unstable, and later rounding errors break them up")
        ->check(CLI::Range(0.0, 3.0));
    app.add_option("--png", png, "Where to write the picture");
    try {
        app.parse(argc, argv);
        return simulate_and_check(n, viscosity, time, png) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
