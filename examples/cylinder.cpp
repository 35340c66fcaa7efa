// Flow past a cylinder in a periodic channel, by the lattice-Boltzmann method (D2Q9, BGK). Population (j, i)
// of a cell moves j - 1 cells up and i - 1 across at each step. Streaming and collisions both keep the mass.

#include <cmath>
#include <cstdio>
#include <string>

#include <CLI/CLI.hpp>
#include <vexlite/npy.hpp>

#include "picture.hpp"
#include "place.hpp"

namespace vx = vexlite;

namespace {

bool simulate_and_check(std::size_t ny, std::size_t steps, const std::string& png, const std::string& npy) {
    const place::context ctx = open_context();
    const std::size_t nx = 4 * ny;
    const float speed = 0.1F, radius = ny / 8.0F, reynolds = 1.5F * ny,
                omega = 1 / (0.5F + 6 * speed * radius / reynolds);
    const place::array<float> cy(ctx, {3, 1, 1, 1}, {-1, 0, 1}), cx = cy(vx::range(), 0);
    const place::array<float> weight = (4 - 3 * abs(cy)) * (4 - 3 * abs(cx)) / 36;
    const auto y = vx::cast<float>(vx::coordinate(0)), x = vx::cast<float>(vx::coordinate(1));
    const place::array<std::uint8_t> solid(ctx, {ny, nx}, hypot(x - nx / 5.0F, y - ny / 2.0F) < radius);

    // A slight wave across the flow starts the shedding of eddies.
    place::array<float> rho = place::full(ctx, {ny, nx}, 1.0F), ux = speed * rho,
                        uy(ctx, {ny, nx}, speed / 10 * sinpi(2 * x / nx));
    const auto along = 3 * (cx * ux + cy * uy);
    const auto equilibrium = weight * rho * (1 + along + along * along / 2 - 1.5 * (ux * ux + uy * uy));
    place::array<float> f = equilibrium, moved = f;
    const float mass = vx::sum(f);
    for (std::size_t step = 1; step <= steps; ++step) {
        for (int q = 0; q < 9; ++q)
            moved(q / 3, q % 3) = vx::roll(f(q / 3, q % 3), {q / 3 - 1, q % 3 - 1}, {0, 1});
        const auto total = [&](const auto& factor) { return vx::sum(factor * moved, {.axes = {0, 1}}); };
        vx::tie(rho, ux, uy) = std::tuple(total(1), total(cx) / total(1), total(cy) / total(1));
        // The cylinder sends every population back.
        f = where(solid, vx::flip(moved, {0, 1}), moved + omega * (equilibrium - moved));
        if (step * 10 / steps > (step - 1) * 10 / steps)
            std::printf("step %zu of %zu: mean speed %.4f\n", step, steps, vx::mean(ux));
        std::fflush(stdout);
    }

    const place::array<float> curl =
        where(solid, 0, vx::roll(uy, -1, 1) - vx::roll(uy, 1, 1) - vx::roll(ux, -1, 0) + vx::roll(ux, 1, 0)) *
        radius / speed;
    const std::vector<float> values = curl.to_host();
    if (is_first_rank(ctx))
        examples::write_png({"Vorticity, in units of speed / diameter",
                             values,
                             nx,
                             -4,
                             4,
                             {"x", 1.0 * nx, 1024},
                             {"y", 1.0 * ny, 256}},
                            png);
    if (!npy.empty()) vx::save_npy(npy, f);
    const float drift = std::abs(vx::sum(f) / mass - 1);
    std::printf("%zu x %zu cells on %s\nrelative change of the mass: %.1e\nwrote %s\n", nx, ny,
                ctx.device().name().c_str(), drift, png.c_str());
    return drift < 1e-6 + 1e-7 * steps;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t height = 96, steps = 5000;
    std::string png = "cylinder.png", npy;
    CLI::App app("Simulates the eddies behind a cylinder, checks that the mass is kept, and draws them.");
    app.option_defaults()->always_capture_default();
    app.add_option("--size", height, "Cells across the channel, which is four times as long")
        ->check(CLI::Range(16, 4096));
    app.add_option("--steps", steps, "Time steps")->check(CLI::Range(1, 10000000));
    app.add_option("--png", png, "Where to write the picture");
    app.add_option("--save", npy, "A .npy file for the last populations");
    try {
        app.parse(argc, argv);
        return simulate_and_check(height, steps, png, npy) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
