// Measures <vexlite/mpi.hpp>: its FFT beside FFTW's, a heat step beside one by hand, one rank beside plain
// vexlite, and what it sends.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "fftw.hpp"
#include "heat.hpp"
#include "operations.hpp"
#include "timing.hpp"

namespace across_ranks {
namespace {

struct settings {
    std::vector<std::string> parts = {"fft", "heat", "one-rank", "traffic"};
    std::vector<shape_list> shapes = {
        {1024, 1024}, {4096, 4096}, {1001, 1000}, {128, 128, 128}, {256, 256, 256}};
    std::vector<std::size_t> sides = {32, 4096};
    std::vector<std::size_t> cubes = {128, 256, 512};
    double seconds = 0.5;
    double planning_seconds = FFTW_NO_TIMELIMIT;

    bool has(const std::string& part) const { return std::count(parts.begin(), parts.end(), part) > 0; }
};

void compare_transforms(const vx::mpi::context& world, const settings& chosen) {
    if (world.rank() == 0)
        std::puts("\n| Transform | vexlite | FFTW | FFTW's time over vexlite's | Difference "
                  "|\n|---|---|---|---|---|");
    fftwf_set_timelimit(chosen.planning_seconds);
    for (const shape_list& shape : chosen.shapes) {
        compare_with_fftw<complex>(world, shape, chosen.seconds);
        compare_with_fftw<float>(world, shape, chosen.seconds);
    }
}

/// Both run on one device context, with the same kernels.
void compare_one_rank(const vx::context& ctx, const settings& chosen) {
    const vx::mpi::context alone(MPI_COMM_SELF, ctx);
    std::puts("\n| Operation | Side | Plain | One rank's time over plain |\n|---|---|---|---|");
    for (const std::size_t side : chosen.sides) {
        const auto rows = examples::poisson_rows<float>(side, 0, side * side);
        plain_operations plain(ctx, side, rows);
        distributed_operations distributed(alone, side, rows);
        const std::array<std::vector<operation>, 2> both = {plain.all(), distributed.all()};
        for (const std::vector<operation>& list : both) {
            for (const operation& each : list) each.run();
        }
        if (plain.digest() != distributed.digest())
            throw std::runtime_error("one rank differs from plain vexlite");
        for (std::size_t which = 0; which < both[0].size(); ++which) {
            const std::vector<double> times = median_times(
                MPI_COMM_SELF, {repeating(ctx, both[0][which].run), repeating(alone, both[1][which].run)},
                chosen.seconds);
            std::printf("| %s | %zu | %.4g us | %.3f |\n", both[0][which].name.c_str(), side, times[0] * 1e6,
                        times[1] / times[0]);
        }
    }
    for (const std::size_t side : chosen.cubes) {
        auto u = random_cube<vx::array<float>>(ctx, side), next = u;
        auto spread = random_cube<vx::mpi::array<float>>(alone, side), spread_next = spread;
        const auto race = [&](const char* name, const auto& work) {
            work(u, next), work(spread, spread_next);
            if (vx::any(u != spread.local())) throw std::runtime_error("one rank differs from plain vexlite");
            const std::vector<double> times =
                median_times(MPI_COMM_SELF,
                             {repeating(ctx, [&] { work(u, next); }),
                              repeating(alone, [&] { work(spread, spread_next); })},
                             chosen.seconds);
            std::printf("| %s | %zu | %.4g us | %.3f |\n", name, side, times[0] * 1e6, times[1] / times[0]);
        };
        race("heat step of arrays", [](auto& a, auto& b) { heat_step(a, b); });
        race("saxpy of arrays", [](auto& a, auto& b) { a = 0.5F * a + b; });
        race("rolls and a sum of arrays",
             [](auto& a, auto& b) { b = (vx::roll(a, 1, 0) + vx::roll(a, 1, 2)) / 2, vx::sum(b); });
    }
}

void count_traffic(const vx::mpi::context& world, const settings& chosen) {
    if (world.rank() == 0) {
        std::puts(
            "\nThe most that any rank sends:\n\n| Operation | Side | Rounds | Messages | Bytes | Time |\n"
            "|---|---|---|---|---|---|");
    }
    for (const std::size_t side : chosen.sides) {
        const vx::mpi::block own = world.block_of(side * side);
        distributed_operations work(world, side, examples::poisson_rows<float>(side, own.offset, own.end()));
        std::vector<operation> list = work.all();
        list.push_back({"finish", [&] { world.finish(); }});
        for (const operation& each : list) {
            const vx::mpi::traffic before = world.traffic();
            each.run();
            const vx::mpi::traffic after = world.traffic();
            std::array<unsigned long long, 3> sent = {after.collectives - before.collectives,
                                                      after.messages - before.messages,
                                                      after.bytes - before.bytes};
            MPI_Allreduce(MPI_IN_PLACE, sent.data(), sent.size(), MPI_UNSIGNED_LONG_LONG, MPI_MAX,
                          MPI_COMM_WORLD);
            const double time =
                median_times(MPI_COMM_WORLD, {repeating(world.local(), each.run)}, chosen.seconds)[0];
            world.finish();
            if (world.rank() > 0) continue;
            std::printf("| %s | %zu | %llu | %llu | %llu | %.4g us |\n", each.name.c_str(), side, sent[0],
                        sent[1], sent[2], time * 1e6);
        }
    }
}

void measure(const settings& chosen) {
    const vx::mpi::context world(MPI_COMM_WORLD);
    if (world.rank() == 0) {
        std::printf("Ranks: %d, the first on %s with %u compute units\n", world.size(),
                    world.device().name().c_str(),
                    static_cast<unsigned>(world.device().facts().compute_units));
    }
    if (chosen.has("fft")) compare_transforms(world, chosen);
    if (chosen.has("heat")) {
        if (world.rank() == 0)
            std::puts(
                "\n| Heat step, side | vexlite | By hand | vexlite's time over that |\n|---|---|---|---|");
        for (const std::size_t side : chosen.cubes) compare_heat(world, side, chosen.seconds);
    }
    if (chosen.has("traffic")) count_traffic(world, chosen);
    if (chosen.has("one-rank") && world.size() == 1) compare_one_rank(world, chosen);
}

int run(int argc, char** argv) {
    settings chosen;
    CLI::App app("Measures vexlite across MPI ranks. Give each rank of a CPU one core, as FFTW's has.");
    app.option_defaults()->always_capture_default();
    app.add_option("--only", chosen.parts, "The parts to run; one-rank needs a job of one rank")
        ->delimiter(',')
        ->check(CLI::IsMember(settings().parts));
    app.add_option("--shape", chosen.shapes, "A transform's lengths, as 64x64; may be repeated")
        ->delimiter('x')
        ->check(CLI::Range(2, 1 << 20));
    app.add_option("--sides", chosen.sides, "The grids of the other operations")
        ->delimiter(',')
        ->check(CLI::Range(1, 16384));
    app.add_option("--cubes", chosen.cubes, "The sides for the heat step")
        ->delimiter(',')
        ->check(CLI::Range(4, 2048));
    app.add_option("--seconds", chosen.seconds, "For timing each case")->check(CLI::Range(0.0, 600.0));
    app.add_option(
           "--planning", chosen.planning_seconds,
           "Limits FFTW's time for each plan. It may then plan worse, or its ranks may fall out of step")
        ->check(CLI::Range(0.0, 600.0));
    CLI11_PARSE(app, argc, argv);
    measure(chosen);
    return 0;
}

}  // namespace
}  // namespace across_ranks

int main(int argc, char** argv) {
    int granted = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
    fftwf_mpi_init();
    int status = 1;
    try {
        status = across_ranks::run(argc, argv);
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        // The other ranks may be waiting in one of this program's own calls.
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    MPI_Finalize();
    return status;
}
