// The two-stream instability, by particle in cell: two cold beams of electrons cross a fixed background of
// ions. The plasma frequency is 1 and the box is 2 pi long. With beams at +-sqrt(3/8), the longest wave is
// the one that grows fastest, at the rate sqrt(1/8).

#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>

#include "picture.hpp"

namespace vx = vexlite;

namespace {

constexpr double length = 2 * std::numbers::pi, tick = 0.1;
constexpr int cells = 128;

/// Positions are counted in cells.
struct plasma {
    plasma(const vx::context& ctx, std::size_t particles)
        : x(ctx, particles), v(ctx, particles), field(ctx, cells) {
        const auto i = vx::element_index();
        const auto share = (vx::cast<float>(i) + 0.5) / particles;
        x = cells * (share + 2e-5 * sinpi(2 * share));
        v = vx::cast<float>(1 - 2 * (i & 1)) * std::sqrt(3.0 / 8);
    }

    /// Each particle belongs to the two nearest points of the grid, by how near it is.
    void step() {
        const auto left = vx::cast<int>(x) % cells;
        const auto right = (left + 1) % cells;
        const auto part = x - floor(x);
        const double weight = static_cast<double>(cells) / static_cast<double>(x.size());
        vx::vector<float> charge(x.context(), cells, 1);
        vx::scatter_add(charge, left, -weight * (1 - part));
        vx::scatter_add(charge, right, -weight * part);
        field = (vx::cumsum(charge) - charge / 2) * (length / cells);
        field -= vx::mean(field);
        v -= tick * mix(vx::gather(field, left), vx::gather(field, right), part);
        x = cells * fract((x + tick * v * (cells / length)) / cells);
    }

    double longest_wave() const {
        return std::abs(vx::sum(vx::polar(field, vx::cast<float>(vx::element_index()) * (length / cells))));
    }

    void draw(const std::string& path) const {
        constexpr int columns = 400, rows = 240;
        const auto row = clamp(vx::cast<int>((v + 2) * (rows / 4)), 0, rows - 1);
        const auto column = vx::cast<int>(x * columns / cells) % columns;
        const vx::vector<float> density =
            log1p(vx::cast<float>(vx::bincount(row * columns + column, rows * columns)));
        examples::write_png({"Phase space: log(1 + particles)",
                             density.to_host(),
                             columns,
                             0,
                             vx::max(density),
                             {"x", length, 2 * columns},
                             {"v + 2", 4, 2 * rows}},
                            path);
    }

    vx::vector<float> x, v, field;
};

bool grow_and_check(std::size_t particles, const std::string& picture) {
    const vx::context ctx;
    plasma beams(ctx, particles);
    const auto run_for = [&](double time) {
        for (long step = std::lround(time / tick); step > 0; --step) beams.step();
        return beams.longest_wave();
    };
    // By then the growing wave has left the others behind, and it is still small.
    const double early = run_for(17), rate = std::log(run_for(5) / early) / 5, theory = std::sqrt(1.0 / 8);
    std::printf("%zu particles on %s\ngrowth rate: %.4f; by theory %.4f\n", particles,
                ctx.device().name().c_str(), rate, theory);
    run_for(14);
    beams.draw(picture);
    std::printf("phase space at time 36: %s\n", picture.c_str());
    return std::abs(rate / theory - 1) < 0.03;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t per_cell = 512;
    std::string picture = "two_stream.png";
    CLI::App app(
        "Follows two beams of electrons, checks how fast their instability grows, and draws phase space.");
    app.option_defaults()->always_capture_default();
    app.add_option("--per-cell", per_cell, "Particles of each beam in a cell")->check(CLI::Range(8, 1 << 15));
    app.add_option("--png", picture, "The PNG file to write");
    try {
        app.parse(argc, argv);
        return grow_and_check(2 * per_cell * cells, picture) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
