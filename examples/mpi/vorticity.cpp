// The solver of ../vorticity.cpp under mpirun. Its grids are flat vectors, of which each rank holds a block.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <numbers>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>
#include <vexlite/mpi.hpp>

#include "picture.hpp"
#include "place.hpp"

namespace vx = vexlite;

namespace {

constexpr double side = 2 * std::numbers::pi;
constexpr double drift_x = 1.0;
constexpr double drift_y = 0.3;

vx::device_value auto exact_vorticity(const vx::mpi::context& ctx, std::size_t n, double viscosity,
                                      double time) {
    const auto index = element_index(ctx, n * n);
    const auto x = vx::cast<float>(index % n) * (side / n) - drift_x * time;
    const auto y = vx::cast<float>(index / n) * (side / n) - drift_y * time;
    return std::exp(-25 * viscosity * time) *
           (6.25 * cos(3 * x) * sin(4 * y) - 5 * cos(5 * y) - 5 * sin(5 * x));
}

using field = vx::mpi::vector<float>;
using spectrum = vx::mpi::vector<std::complex<float>>;

class solver {
public:
    solver(const field& vorticity, std::size_t n, double viscosity)
        : grid_{.shape = {n, n}}, w_(vx::rfft(vorticity, grid_)) {
        const std::size_t half = n / 2 + 1;
        const auto kx = vx::tile(vx::rfftfreq<float>(n, 1.0 / n), n);
        const auto ky =
            vx::gather(vx::fftfreq<float>(n, 1.0 / n), element_index(w_.context(), n * half) / half);
        const auto k2 = kx * kx + ky * ky;
        const std::complex<float> i(0, 1);
        // Products of waves above a third of the grid would alias.
        const auto resolved = 3 * max(abs(kx), abs(ky)) < n;
        vx::tie(d_dx_, d_dy_, to_u_, to_v_, damping_, resolved_) =
            std::tuple(i * kx, i * ky, i * ky / max(k2, 1), -i * kx / max(k2, 1), viscosity * k2, resolved);
        w_ *= resolved_;
    }

    /// One step of the classical Runge-Kutta method.
    void advance(double dt) {
        stage_ = w_;
        next_ = w_;
        for (const auto& [weight, reach] :
             {std::pair{1.0 / 6, 0.5}, {1.0 / 3, 0.5}, {1.0 / 3, 1.0}, {1.0 / 6, 0.0}}) {
            find_slope();
            vx::tie(next_, stage_) = std::tuple(next_ + weight * dt * slope_, w_ + reach * dt * slope_);
        }
        swap(w_, next_);
    }

    field vorticity() const { return vx::irfft(w_, grid_); }

private:
    /// Derivatives are products among the waves, and the advection is a product on the grid.
    void find_slope() {
        u_ = vx::irfft(to_u_ * stage_, grid_);
        v_ = vx::irfft(to_v_ * stage_, grid_);
        dw_dx_ = vx::irfft(d_dx_ * stage_, grid_);
        dw_dy_ = vx::irfft(d_dy_ * stage_, grid_);
        const auto advection = (u_ + drift_x) * dw_dx_ + (v_ + drift_y) * dw_dy_;
        slope_ = -resolved_ * vx::rfft(advection, grid_) - damping_ * stage_;
    }

    vx::fft_options grid_;
    spectrum w_, stage_, next_, slope_;
    spectrum d_dx_, d_dy_, to_u_, to_v_;
    field damping_, resolved_;
    field u_, v_, dw_dx_, dw_dy_;
};

/// Enough steps for accuracy, and for stability against both advection and diffusion.
std::size_t steps_for(std::size_t n, double viscosity, double time) {
    const double k = n / 3.0;
    constexpr double fastest_flow = 5;
    return std::ceil(time * std::max(100.0, (fastest_flow * k + 2 * viscosity * k * k) / 2));
}

bool simulate_and_check(std::size_t n, double viscosity, double time, const std::string& png) {
    const vx::mpi::context ctx = open_context();
    field exact = exact_vorticity(ctx, n, viscosity, 0);
    solver flow(exact, n, viscosity);
    const std::size_t steps = steps_for(n, viscosity, time);
    for (std::size_t step = 0; step < steps; ++step) flow.advance(time / steps);

    const field w = flow.vorticity();
    exact = exact_vorticity(ctx, n, viscosity, time);
    const float error = vx::norm(w - exact) / vx::norm(exact), peak = vx::max(abs(w));
    const std::vector<float> values = vx::mpi::gather(w, 0);
    if (!values.empty()) {
        examples::write_png({"Vorticity", values, n, -peak, peak, {"x", side, 512}, {"y", side, 512}}, png);
        std::printf("%zu steps on %zu x %zu points on %s\nrelative error against the exact solution: "
                    "%.1e\nwrote %s\n",
                    steps, n, n, ctx.device().name().c_str(), error, png.c_str());
    }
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
