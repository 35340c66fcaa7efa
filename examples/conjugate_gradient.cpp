// Solves a 2-D Poisson problem by conjugate gradients, and checks the answer against the known one.
// With -DACROSS_RANKS it runs under mpirun, and no rank holds more than its share.

#include <cmath>
#include <cstdio>
#include <vector>

#include <CLI/CLI.hpp>
#include <vexlite/solvers.hpp>

#include "place.hpp"

namespace vx = vexlite;

namespace {

using column = place::vector<double>;

/// Minus the Laplacian on `side` by `side` points, with zeros around them, from rows `first` to `last` - 1.
place::csr_matrix<double> poisson_matrix(const place::context& ctx, long side, long first, long last) {
    std::vector<long> row_starts = {0}, columns;
    std::vector<double> values;
    for (long point = first; point < last; ++point) {
        for (const long other : {point - side, point - 1, point, point + 1, point + side}) {
            const bool is_neighbour = other / side == point / side || other % side == point % side;
            if (other < 0 || other >= side * side || !is_neighbour) continue;
            columns.push_back(other);
            values.push_back(other == point ? 4 : -1);
        }
        row_starts.push_back(static_cast<long>(values.size()));
    }
    return place::csr_matrix<double>(ctx, side * side, side * side, row_starts, columns, values);
}

bool solve_and_check(long side, double tolerance) {
    const place::context ctx = open_context({.fp64 = vx::fp64_mode::emulate});
#ifdef ACROSS_RANKS
    const long first = ctx.block_of(side * side).offset, last = ctx.block_of(side * side).end();
#else
    const long first = 0, last = side * side;
#endif
    // The same operator as a stencil makes the right side, so the check does not rest on the matrix.
    const column solution = vx::random::uniform<double>(1, vx::element_index(ctx, side * side));
    const column b = vx::stencil(solution, {0, -1, 0, -1, 4, -1, 0, -1, 0},
                                 {.shape = {side, side}, .window = {3, 3}, .boundary = vx::boundary::zero});
    column x(ctx, side * side);
    const vx::solver_result result =
        vx::cg(poisson_matrix(ctx, side, first, last), b, x, {.tolerance = tolerance});
    const double error = vx::norm(x - solution) / vx::norm(solution);

    std::printf("%ld x %ld points on %s\niterations: %zu\nrelative error against the known solution: %.1e\n",
                side, side, ctx.device().name().c_str(), result.iterations, error);
    // The error is at most the residual times the condition number.
    return result.converged && error <= tolerance * std::pow(side + 1, 2) / 2;
}

}  // namespace

int main(int argc, char** argv) {
    long side = 256;
    double tolerance = 1e-10;
    CLI::App app("Solves a 2-D Poisson problem by conjugate gradients, and checks the result.");
    app.option_defaults()->always_capture_default();
    app.add_option("--side", side, "Points along each side of the grid")->check(CLI::Range(2, 46340));
    app.add_option("--tolerance", tolerance, "The residual to reach, relative to the first")
        ->check(CLI::Range(1e-13, 1e-2));
    try {
        app.parse(argc, argv);
        return solve_and_check(side, tolerance) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
