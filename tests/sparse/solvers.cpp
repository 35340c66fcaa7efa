#include <limits>

#include <vexlite/solvers.hpp>

#include "common.hpp"

BOOST_AUTO_TEST_SUITE(solvers)

using namespace sparse;
using enum vx::solver_status;

constexpr auto cg = [](auto&&... arguments) { return vx::cg(arguments...); };
constexpr auto bicgstab = [](auto&&... arguments) { return vx::bicgstab(arguments...); };
constexpr auto gmres = [](auto&&... arguments) { return vx::gmres(arguments...); };

/// Three diagonals, of which the main one varies a hundredfold.
template <class T>
host_matrix<T> band(T below, T above) {
    host_matrix<T> matrix = {150, 150};
    const auto sizes = random_values<double>(150, 1, 0, 2);
    for (int row = 0; row < 150; ++row) {
        for (int column = std::max(row - 1, 0); column < std::min(row + 2, 150); ++column) {
            matrix.columns.push_back(column);
            matrix.values.push_back(column < row   ? below
                                    : column > row ? above
                                                   : T(static_cast<float>(1.5 + std::pow(10, sizes[row]))));
        }
        matrix.row_starts.push_back(static_cast<int>(matrix.values.size()));
    }
    return matrix;
}

/// The iterations that it took. The residual is judged on the host.
template <class T>
std::size_t check_solves(const auto& solve, const host_matrix<T>& matrix, const std::vector<T>& b,
                         const vx::solver_options& options, const auto&... preconditioner) {
    const vx::context& ctx = shared_context();
    vx::vector<T> x(ctx, b.size());
    const vx::solver_result result =
        solve(matrix.on(ctx), vx::vector<T>(ctx, b), x, options, preconditioner...);
    const double residual = support::relative_error(matrix * widened(x.to_host()), b);
    BOOST_TEST(result.converged, result.message());
    BOOST_TEST(residual <= 1.1 * options.tolerance);
    BOOST_TEST(std::abs(residual - result.residual) <= 0.1 * options.tolerance);
    return result.iterations;
}

vx::csr_matrix<float> dense(const std::vector<float>& values) {
    return {shared_context(), 2, 2, {0, 2, 4}, {0, 1, 0, 1}, values};
}

void check_method(const auto& solve, float above) {
    const vx::context& ctx = shared_context();
    const host_matrix<float> matrix = band(-1.0F, above);
    std::vector<float> b = random_values<float>(150, 2);
    const std::size_t plain = check_solves(solve, matrix, b, {.check_every = 1});
    BOOST_TEST(check_solves(solve, matrix, b, {.check_every = 1}, vx::jacobi(matrix.on(ctx))) < plain / 2);
    // Far past the goal before the first look.
    check_solves(solve, matrix, b, {.restart = 100, .check_every = 400}, vx::jacobi(matrix.on(ctx)));
    for (const float scale : {1e30F, 1e-30F}) {
        std::vector<float> scaled = b;
        for (float& each : scaled) each *= scale;
        check_solves(solve, matrix, scaled, {});
    }

    const vx::vector<float> right(ctx, b), unit(ctx, {1, 0});
    vx::vector<float> x;
    const auto run = [&](const vx::csr_matrix<float>& A, const vx::vector<float>& given,
                         const vx::solver_options& options) {
        x = vx::vector<float>();
        const vx::solver_result result = solve(A, given, x, options);
        BOOST_TEST(result.converged == (result.status == converged));
        return result;
    };
    std::vector<std::size_t> looks;
    const auto cut = run(matrix.on(ctx), right,
                         {.max_iterations = 7, .check_every = 3, .progress = [&](std::size_t at, double) {
                              looks.push_back(at);
                          }});
    BOOST_TEST((cut.status == out_of_iterations && looks == std::vector<std::size_t>{3, 6, 7}));
    BOOST_TEST(support::close(cut.residual, support::relative_error(matrix * widened(x.to_host()), b), 1e-5));
    BOOST_TEST(!run(matrix.on(ctx), right, {.tolerance = 1e-12}).converged);
    BOOST_TEST((run(dense({0, 0, 0, 1}), unit, {}).status == breakdown));
    BOOST_TEST(
        (run(dense({1, 0, 0, std::numeric_limits<float>::quiet_NaN()}), unit, {}).status == not_finite));
    BOOST_TEST((run(dense({2, 0, 0, 2}), unit, {}).converged && holds(x, {0.5F, 0})));
    BOOST_TEST((run(dense({2, 0, 0, 2}), 0 * unit, {}).converged && holds(x, {0, 0})));
    BOOST_TEST(throws<vx::size_error>([&] { return run(matrix.on(ctx), unit, {}).converged; }));
    BOOST_TEST(throws<vx::argument_error>(
        [&] { return run(matrix.on(ctx), right, {.tolerance = -1}).converged; }, {".tolerance"}));
}

BOOST_AUTO_TEST_CASE(real_systems_are_solved_or_reported) {
    check_method(cg, -1);
    check_method(bicgstab, 0.3F);
    check_method(gmres, 0.3F);
    BOOST_TEST(throws<vx::argument_error>([] { vx::jacobi{dense({1, 1, 1, 0})}; }, {"row 1"}));
}

BOOST_AUTO_TEST_CASE(hard_systems_end_no_worse_than_they_began) {
    const vx::context& ctx = shared_context();
    const vx::csr_matrix<float> neumann(ctx, 3, 3, {0, 2, 5, 7}, {0, 1, 0, 1, 2, 1, 2},
                                        {1, -1, -1, 2, -1, -1, 1});
    vx::vector<float> x, y;
    BOOST_TEST(vx::cg(neumann, vx::vector<float>(ctx, {0.1F, 0.2F, -0.3F}), x).converged);
    const vx::solver_result impossible = vx::gmres(neumann, vx::vector<float>(ctx, {1, 0, 0}), y);
    BOOST_TEST(!impossible.converged);
    BOOST_TEST(support::close(impossible.residual, std::sqrt(1.0 / 3), 1e-3));

    // Pure convection, on which the first run of BiCGStab passes a high peak.
    host_matrix<float> upwind = {1024, 1024};
    for (int point = 0; point < 1024; ++point) {
        for (const int other : {point - 32, point % 32 > 0 ? point - 1 : -1, point}) {
            if (other >= 0) upwind.columns.push_back(other), upwind.values.push_back(other == point ? 4 : -2);
        }
        upwind.row_starts.push_back(static_cast<int>(upwind.values.size()));
    }
    check_solves(bicgstab, upwind, std::vector<float>(1024, 1), {.tolerance = 1e-4});
}

BOOST_AUTO_TEST_CASE(complex_systems_are_solved) {
    using number = std::complex<double>;
    const auto b = random_values<number>(150, 2);
    const vx::solver_options tight = {.tolerance = 1e-12};
    BOOST_TEST(check_solves(cg, band<number>({0.6, 0.8}, {0.6, -0.8}), b, tight) < 130U);
    BOOST_TEST(check_solves(bicgstab, band<number>({0.6, 0.8}, {0, 1}), b, tight) < 130U);
    BOOST_TEST(check_solves(gmres, band<number>({0.6, 0.8}, {0, 1}), b, tight) < 200U);
}

BOOST_AUTO_TEST_CASE(callables_and_dense_matrices_work) {
    const vx::array<float> solution(shared_context(), {9, 7}, random_values<float>(63, 3));
    const auto helmholtz = [](const vx::array<float>& u) {
        return 3 * u - vx::roll(u, 1, 0) - vx::roll(u, -1, 0);
    };
    const auto third = [](const vx::array<float>& in, vx::array<float>& out) { out = in / 3; };
    vx::vector<float> pair;
    BOOST_TEST(vx::cg(vx::array<float>(shared_context(), {2, 2}, {2, 1, 1, 3}),
                      vx::vector<float>(shared_context(), {4, 7}), pair)
                   .converged);
    BOOST_TEST(holds(pair, {1, 2}, 1e-5));
    vx::array<float> u = 0 * solution + 1;
    BOOST_TEST(vx::cg(helmholtz, helmholtz(solution), u, {}, third).converged);
    BOOST_TEST(support::relative_error(u.to_host(), solution.to_host()) < 1e-4);
}

BOOST_AUTO_TEST_SUITE_END()
