// Times a step of each solver beside the same loop on cuSPARSE and cuBLAS, and new values beside a product.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <vexlite/solvers.hpp>

#include "peers/cuda_peers.hpp"
#include "sparse_matrix.hpp"
#include "timing.hpp"

namespace vx = vexlite;

namespace compare {
namespace {

template <class Real>
struct linear_system {
    linear_system(const vx::context& ctx, const problem& given)
        : task(given),
          host(given),
          A(ctx, task.points(), task.points(), host.row_starts, host.columns, host.values) {
        std::vector<Real> values(task.points());
        const random_array source = task.inputs()[0];
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = source.at<Real>(i);
        b = vx::vector<Real>(ctx, values);
    }

    problem task;
    sparse_matrix<Real> host;
    vx::csr_matrix<Real> A;
    vx::vector<Real> b;
};

/// Where the device has CUDA, the time of a step there. It throws unless both loops reach the same `x`.
template <class Real, class Solve>
double peer_seconds([[maybe_unused]] const linear_system<Real>& system, [[maybe_unused]] solver_kind kind,
                    [[maybe_unused]] const Solve& solve) {
#ifdef COMPARE_HAS_CUDA
    if (!select_cuda_device(system.b.context().device().name())) return 0;
    const contender peer = prepare_cuda_solver(system.task, kind);
    const int steps = kind == solver_kind::gmres ? gmres_basis : 1,
              calls = kind == solver_kind::gmres ? 1 : 8;
    const timing::contender timed = {"", peer.run, peer.finish};
    peer.restart();
    timing::seconds_of(timed, calls);
    std::vector<Real> theirs(system.b.size());
    peer.data->read_output(0, theirs.size() * sizeof(Real), theirs.data());
    const vx::vector<Real> ours = solve({.tolerance = 0, .max_iterations = steps * calls});
    if (!(vx::norm(ours - vx::vector<Real>(ours.context(), theirs)) < 1e-2 * vx::norm(ours)))
        throw vx::error("the two solvers disagree");
    std::vector<double> samples;
    for (int round = 0; round < 5; ++round) {
        peer.restart();
        samples.push_back(timing::seconds_of(timed, gmres_basis / steps) / steps);
    }
    return std::ranges::sort(samples), samples[2];
#else
    return 0;
#endif
}

template <class Real, class Solver>
void race_solver(const linear_system<Real>& system, solver_kind kind, const char* name,
                 const Solver& solver) {
    const auto solve = [&](const vx::solver_options& options) {
        vx::vector<Real> x;
        if (solver(system.A, system.b, x, options).status != vx::solver_status::out_of_iterations)
            throw vx::error("a solver ended early");
        return x;
    };
    // Whole cycles of a real call, with its looks at the residual and its restarts.
    std::vector<double> samples;
    auto last = std::chrono::steady_clock::now();
    solve({.tolerance = 0,
           .max_iterations = 7 * gmres_basis,
           .restart = gmres_basis,
           .progress = [&](std::size_t steps, double) {
               if (steps % gmres_basis != 0) return;
               const auto now = std::chrono::steady_clock::now();
               samples.push_back(std::chrono::duration<double>(now - std::exchange(last, now)).count() /
                                 gmres_basis);
           }});
    std::sort(samples.begin() + 2, samples.end());
    const double own = samples[4], peer = peer_seconds(system, kind, solve);
    std::printf("%-9s %-6s vexlite %8.1f us", name, system.task.is_double ? "double" : "float", 1e6 * own);
    peer > 0 ? std::printf("; CUDA %8.1f us; ratio %.2f, target 1.50\n", 1e6 * peer, peer / own)
             : std::puts("; no peer");
}

template <class Real>
void race_new_values(const linear_system<Real>& system) {
    const vx::context ctx = system.b.context();
    const vx::vector<Real> values(ctx, system.host.values);
    vx::csr_matrix<Real> twice = system.A.with_values(2 * values);
    vx::vector<Real> y = system.A * system.b;
    if (!(vx::norm(twice * system.b - 2 * y) <= 1e-6 * vx::norm(y))) throw vx::error("with_values is wrong");
    const auto finish = [&] { ctx.finish(); };
    std::vector<timing::contender> all = {{"", [&] { twice = twice.with_values(values); }, finish},
                                          {"", [&] { y = system.A * system.b; }, finish}};
    timing::race(all, ctx.device().is_gpu() ? 0.005 : 0.2);
    std::printf("with_values, %-9s %-6s %8.1f us; product %8.1f us; %.2f products, target at most 3\n",
                system.task.name.c_str(), system.task.is_double ? "double" : "float", 1e6 * all[0].seconds,
                1e6 * all[1].seconds, all[0].seconds / all[1].seconds);
}

problem task_of(matrix_kind kind, const extents& shape, bool is_double) {
    problem task = {"",
                    kind == matrix_kind::poisson ? "Poisson" : "power-law",
                    operation::conjugate_gradient,
                    shape,
                    1,
                    is_double};
    task.matrix = kind;
    task.matrix_entries = count_entries(task);
    return task;
}

template <class Real>
void race_all(const vx::context& ctx, std::size_t side) {
    const linear_system<Real> system(ctx, task_of(matrix_kind::poisson, {side, side}, sizeof(Real) == 8));
    race_solver(system, solver_kind::cg, "cg", [](auto&... given) { return vx::cg(given...); });
    race_solver(system, solver_kind::bicgstab, "bicgstab",
                [](auto&... given) { return vx::bicgstab(given...); });
    race_solver(system, solver_kind::gmres, "gmres", [](auto&... given) { return vx::gmres(given...); });
    race_new_values(system);
}

}  // namespace
}  // namespace compare

int main(int argc, char** argv) try {
    using namespace compare;
    CLI::App app("Times the solvers on a Poisson problem, on the default device.");
    std::size_t side = 2048;
    app.add_option("--side", side, "Points along each side of the grid")->check(CLI::Range(256, 16384));
    CLI11_PARSE(app, argc, argv);
    const vx::context ctx;
    std::printf("%s; a ratio is the peer's time over vexlite's\n", ctx.device().name().c_str());
    race_all<float>(ctx, side);
    if (ctx.device().has_fp64()) race_all<double>(ctx, side);
    race_new_values(linear_system<float>(ctx, task_of(matrix_kind::power_law, {side * side / 2}, false)));
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
