#include <algorithm>
#include <cstdint>
#include <random>

#include <solvers/poisson.hpp>
#include <vexlite/solvers.hpp>

#include "harness.hpp"

using namespace mpi_test;

namespace {

/// The definition, on the host.
std::vector<double> stencil_on_host(const std::vector<float>& x, const std::vector<float>& taps,
                                    const vx::stencil_options& options) {
    // -1 is outside.
    const auto source = [&](std::size_t position, std::size_t tap, int axis) -> std::int64_t {
        const auto length = static_cast<std::int64_t>(options.shape[axis]);
        auto at = static_cast<std::int64_t>(position + tap - options.center[axis]);
        while (options.boundary == vx::boundary::reflect && (at < 0 || at >= length))
            at = length == 1 ? 0 : at < 0 ? -at : 2 * length - 2 - at;
        if (options.boundary == vx::boundary::periodic) return (at % length + length) % length;
        if (options.boundary == vx::boundary::clamp) return std::clamp<std::int64_t>(at, 0, length - 1);
        return at < 0 || at >= length ? -1 : at;
    };
    std::vector<double> y(x.size());
    for (std::size_t i = 0; i < y.size(); ++i) {
        for (std::size_t tap = 0; tap < taps.size(); ++tap) {
            const std::int64_t row = source(i / options.shape[1], tap / options.window[1], 0);
            const std::int64_t column = source(i % options.shape[1], tap % options.window[1], 1);
            if (row >= 0 && column >= 0) y[i] += double(taps[tap]) * x[row * options.shape[1] + column];
        }
    }
    return y;
}

constexpr vx::boundary all_boundaries[] = {vx::boundary::clamp, vx::boundary::periodic, vx::boundary::zero,
                                           vx::boundary::reflect};

/// Up to five entries a row, in any column.
examples::csr_rows<float> scattered_matrix(std::size_t rows, std::size_t cols) {
    std::mt19937_64 engine(rows);
    examples::csr_rows<float> matrix;
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t left = engine() % 6; left > 0; --left) {
            matrix.columns.push_back(static_cast<std::int32_t>(engine() % cols));
            matrix.values.push_back(support::random_value<float>(engine, -1, 1));
        }
        matrix.row_starts.push_back(std::ssize(matrix.values));
    }
    return matrix;
}

std::vector<double> product_on_host(const examples::csr_rows<float>& matrix, const std::vector<float>& x) {
    std::vector<double> y(matrix.row_starts.size() - 1);
    for (std::size_t row = 0; row < y.size(); ++row) {
        for (std::int64_t entry = matrix.row_starts[row]; entry < matrix.row_starts[row + 1]; ++entry)
            y[row] += double(matrix.values[entry]) * x[matrix.columns[entry]];
    }
    return y;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(halos)

BOOST_AUTO_TEST_CASE(line_stencils_reach_across_any_number_of_ranks) {
    const auto taps = support::random_values<float>(5, 1);
    on_worlds(all_worlds, [&](const vx::mpi::context& world) {
        for (const vx::boundary edges : all_boundaries) {
            for (const std::size_t n : {0, 1, 2, 5, 18, 103}) {
                BOOST_TEST_INFO(n << " elements, boundary " << int(edges));
                const auto values = support::random_values<float>(n, n);
                const vx::mpi::vector<float> y = vx::stencil(vx::mpi::vector(world, values), taps, 3, edges);
                BOOST_TEST(block_is(y, stencil_on_host(values, taps, {{1, n}, {1, 5}, {0, 3}, edges}), 1e-6));
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(grid_stencils_work_in_place_where_blocks_cut_rows) {
    const auto taps = support::random_values<float>(4 * 2, 2);
    on_worlds(all_worlds, [&](const vx::mpi::context& world) {
        for (const vx::boundary edges : {vx::boundary::clamp, vx::boundary::periodic}) {
            for (const std::size_t rows : {1, 3, 24, 29}) {
                BOOST_TEST_INFO(rows << " rows, boundary " << int(edges));
                const vx::stencil_options options = {{rows, 7}, {4, 2}, {1, 1}, edges};
                const auto values = support::random_values<float>(rows * 7, rows);
                vx::mpi::vector<float> x(world, values);
                x = vx::stencil(x, taps, options);
                BOOST_TEST(block_is(x, stencil_on_host(values, taps, options), 1e-6));
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(a_stencil_sends_only_the_halo) {
    on_worlds({four_ranks}, [](const vx::mpi::context& world) {
        const auto taps = support::random_values<float>(5, 1);
        std::vector<float> positive(400);
        for (std::size_t i = 0; i < positive.size(); ++i) positive[i] = i > 150 ? 1 : 0;
        vx::mpi::vector<float> y(world, 400);
        const auto sent = traffic_of(
            world, [&] { y = vx::stencil(vx::element_index(400) > 150, taps, 3, vx::boundary::periodic); });
        BOOST_TEST(sent.collectives == 1U);
        BOOST_TEST(sent.messages == 2U);
        BOOST_TEST(sent.bytes == 4 * sizeof(float));
        BOOST_TEST(block_is(
            y, stencil_on_host(positive, taps, {{1, 400}, {1, 5}, {0, 3}, vx::boundary::periodic}), 1e-6));
    });
}

BOOST_AUTO_TEST_CASE(products_with_scattered_columns) {
    on_worlds(all_worlds, [](const vx::mpi::context& world) {
        for (const auto& [rows, cols] : {std::pair<std::size_t, std::size_t>{50, 50}, {2, 41}, {37, 2}}) {
            BOOST_TEST_INFO(rows << " by " << cols);
            const auto entries = scattered_matrix(rows, cols);
            const auto values = support::random_values<float>(cols, 4);
            const vx::mpi::csr_matrix A(world, rows, cols, entries.row_starts, entries.columns,
                                        entries.values);
            vx::mpi::vector<float> x(world, values), y;
            vx::mpi::vector<float>& target = rows == cols ? x : y;
            target = A * x;
            BOOST_TEST(block_is(target, product_on_host(entries, values), 1e-6));
            BOOST_TEST(A.nonzeros() == entries.values.size());
        }
    });
}

BOOST_AUTO_TEST_CASE(solvers_exchange_one_halo_a_product) {
    on_worlds({one_rank, one_busy_rank, four_ranks}, [](const vx::mpi::context& world) {
        constexpr std::size_t side = 8;
        constexpr std::size_t n = side * side;
        const vx::mpi::block own = world.block_of(n);
        const auto rows = examples::poisson_rows<float>(side, own.offset, own.end());
        const vx::mpi::csr_matrix A(world, n, n, rows.row_starts, rows.columns, rows.values);
        const auto solution = support::random_values<float>(n, 6);
        const auto right_side = product_on_host(examples::poisson_rows<float>(side, 0, n), solution);
        const vx::mpi::vector<float> b(world, std::vector<float>(right_side.begin(), right_side.end()));
        vx::mpi::vector<float> x(world, n);
        const auto steps = [&](std::size_t count) {
            return traffic_of(
                world, [&] { BOOST_TEST(vx::cg(A, b, x, {.max_iterations = count}).iterations == count); });
        };
        const vx::mpi::traffic one = steps(1), two = steps(2);
        const vx::mpi::traffic sent = {two.collectives - one.collectives, two.messages - one.messages,
                                       two.bytes - one.bytes};
        if (world.size() == 4) {
            const std::size_t neighbours = world.rank() == 0 || world.rank() == 3 ? 1 : 2;
            BOOST_TEST(sent.collectives == 3U);
            BOOST_TEST(sent.messages == neighbours);
            BOOST_TEST(sent.bytes == neighbours * side * sizeof(float));
        }
        const auto check = [&](const vx::solver_result& result) {
            BOOST_TEST((result.converged && result.iterations <= 50));
            BOOST_TEST(block_is(x, solution, 1e-4));
            x = 0;
        };
        const vx::solver_options tight = {.tolerance = 1e-6};
        check(vx::cg(A, b, x, tight, vx::jacobi(A)));
        check(vx::bicgstab(A, b, x, tight));
        check(vx::gmres(A, b, x, tight));
        const auto small =
            vx::mpi::csr_matrix<float>::from_triplets(world, 3, 3, {2, 0, 2, 1}, {2, 1, 2, 1}, {1, 2, 3, 5});
        BOOST_TEST((small.diagonal().to_host() == std::vector<float>{0, 5, 4}));
    });
}

BOOST_AUTO_TEST_CASE(a_bad_matrix_or_operand_on_one_rank_is_an_error_on_all) {
    on_worlds({three_ranks}, [](const vx::mpi::context& world) {
        const bool is_odd_one = world.rank() == 1;
        const auto make = [&](const std::vector<int>& row_starts, int column) {
            return vx::mpi::csr_matrix<float>(world, 3, 3, row_starts, {column}, {2});
        };
        BOOST_TEST(support::throws<vx::argument_error>(
            [&] {
                make({0, 1}, is_odd_one ? 3 : 0);
            },
            {"on rank 1", "row 1 ", "column 3"}));
        BOOST_TEST(support::throws<vx::size_error>(
            [&] {
                make(is_odd_one ? std::vector{0, 0, 1} : std::vector{0, 1}, 0);
            },
            {"on rank 1", "3 row starts"}));
        const auto A = make({0, 1}, 0);
        const auto B = make({0, 1}, 2);
        vx::mpi::vector<float> x(world, {1, 2, 3}), longer(world, 4), y;
        BOOST_TEST(
            support::throws<vx::size_error>([&] { y = A * (is_odd_one ? longer : x); }, {"4 elements"}));
        BOOST_TEST(
            support::throws<vx::argument_error>([&] { y = (is_odd_one ? B : A) * x; }, {"different calls"}));
        const std::vector<float> weights(is_odd_one ? 0 : 3, 1);
        BOOST_TEST(support::throws<vx::size_error>([&] { y = vx::stencil(x, weights, 1); },
                                                   {"on rank 1", "weights"}));
        if (is_odd_one) longer.local().resize(9);
        longer -= longer;
        BOOST_TEST(support::throws<vx::size_error>([&] { y = A * x; }, {"on rank 1", "9 elements"}));
        y = B * x;
        BOOST_TEST(block_is(y, std::vector{6, 6, 6}));
    });
}

BOOST_AUTO_TEST_SUITE_END()
