// Solves a 2-D Poisson problem by conjugate gradients, and checks the answer against the known one.
// With -DACROSS_RANKS it runs under mpirun, and no rank holds more than its share.

#include <cmath>
#include <cstdio>
#include <memory>
#include <tuple>
#include <vector>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>
#ifdef ACROSS_RANKS
#include <vexlite/mpi.hpp>
namespace place = vexlite::mpi;
#else
namespace place = vexlite;
#endif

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

/// Solves `A x = b` from `x` = 0, and returns the number of iterations. The scalars stay on the device, so
/// the host waits only to look at the residual.
int solve(const place::csr_matrix<double>& A, const column& b, column& x, double tolerance) {
    column r = b, p = b, q = b;
    const double initial = vx::dot(b, b);
    vx::scalar<double> rr(x.context(), initial), previous = rr, pq = rr;
    // An exact solution between two looks makes both terms 0, and must stay as it is.
    const auto ratio = [](const auto& above, const auto& below) {
        return where(below == 0, 0, above / below);
    };
    int iterations = 0;
    for (; iterations % 25 != 0 || rr.get() > tolerance * tolerance * initial; ++iterations) {
        vx::tie(q, pq) = std::tuple(A * p, vx::dot_of(p, A * p));
        swap(rr, previous);
        const auto residual = r - ratio(previous, pq) * q;
        vx::tie(r, rr) = std::tuple(residual, vx::dot_of(residual, residual));
        vx::tie(x, p) = std::tuple(x + ratio(previous, pq) * p, r + ratio(rr, previous) * p);
    }
    return iterations;
}

bool solve_and_check(long side, double tolerance) {
#ifdef ACROSS_RANKS
    const place::context ctx(MPI_COMM_WORLD, {.device = {.fp64 = vx::fp64_mode::emulate}});
    const long first = ctx.block_of(side * side).offset, last = ctx.block_of(side * side).end();
#else
    const place::context ctx({.fp64 = vx::fp64_mode::emulate});
    const long first = 0, last = side * side;
#endif
    // The same operator as a stencil makes the right side, so the check does not rest on the matrix.
    const column solution = vx::random::uniform<double>(1, vx::element_index(ctx, side * side));
    const column b = vx::stencil(solution, {0, -1, 0, -1, 4, -1, 0, -1, 0},
                                 {.shape = {side, side}, .window = {3, 3}, .boundary = vx::boundary::zero});
    column x(ctx, side * side);
    const int iterations = solve(poisson_matrix(ctx, side, first, last), b, x, tolerance);
    const double error = vx::norm(x - solution) / vx::norm(solution);
    if (first == 0 && last > 0) {
        std::printf(
            "%ld x %ld points on %s\niterations: %d\nrelative error against the known solution: %.1e\n", side,
            side, ctx.device().name().c_str(), iterations, error);
    }
    // The error is at most the residual times the condition number.
    return error <= tolerance * std::pow(side + 1, 2) / 2;
}

}  // namespace

int main(int argc, char** argv) {
#ifdef ACROSS_RANKS
    // The OpenCL driver has threads, but only this one calls MPI.
    int granted = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
    const std::unique_ptr<int, void (*)(int*)> finalizer(&granted, [](int* /*unused*/) { MPI_Finalize(); });
#endif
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
