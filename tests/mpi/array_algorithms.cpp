#include <filesystem>
#include <fstream>
#include <sstream>

#include <vexlite/solvers.hpp>

#include "arrays.hpp"

BOOST_AUTO_TEST_SUITE(array_algorithms)

using namespace mpi_test;
using vx::range;

BOOST_AUTO_TEST_CASE(reductions_and_running_sums_along_any_axes) {
    on_worlds(some_worlds, [](const vx::mpi::context& world) {
        twins<float> a(world, {5, 3, 2});
        for (const vx::axis_options& along : {vx::axis_options{.axes = {0}},
                                              {.axes = {1}},
                                              {.axes = {0, 2}, .keep_dims = true},
                                              {.axes = {0, 1, 2}}}) {
            BOOST_TEST_INFO_SCOPE("axes " << along.axes);
            BOOST_TEST(same_value(
                a, [&](const auto& u) { return vx::mean(u, along); }, 1e-6));
            BOOST_TEST(same_value(
                a, [&](const auto& u) { return vx::variance(u + 1e4F, along); }, 1e-5));
            // Rounding makes ties, of which the first counts.
            BOOST_TEST(same_value(a, [&](const auto& u) { return vx::argmax(round(u / 8), along); }));
            if (along.axes.size() == 1)
                BOOST_TEST(same_value(
                    a, [&](const auto& u) { return vx::cumsum(u, along); }, 1e-5));
        }
        BOOST_TEST(same_value(
            a, [](const auto& u) { return vx::cumsum(u); }, 1e-5));
        const vx::array<float> whole = vx::mean(a.spread, {.axes = {0}});
        BOOST_TEST(support::relative_error(whole.to_host(), vx::to_host(vx::mean(a.plain, {.axes = {0}}))) <
                   1e-6);

        BOOST_TEST(vx::argmin(vx::transpose(a.spread)) == vx::argmin(vx::transpose(a.plain)));
        BOOST_TEST(vx::max(a.spread - vx::roll(a.spread, 1, 0)) ==
                   vx::max(a.plain - vx::roll(a.plain, 1, 0)));
        BOOST_TEST(traffic_of(world, [&] {
                       BOOST_TEST(vx::sum(a.spread(range(3, 0, -2), 1)) ==
                                  vx::sum(a.plain(range(3, 0, -2), 1)));
                   }).bytes == 0U);
        BOOST_TEST(vx::histogram(a.spread, {.bins = 4}).to_host() ==
                   vx::histogram(a.plain, {.bins = 4}).to_host());
    });
}

BOOST_AUTO_TEST_CASE(transforms_over_any_axes) {
    on_worlds({one_rank, one_busy_rank, uneven_ranks}, [](const vx::mpi::context& world) {
        const auto check = [&](const vx::extents& shape, const vx::integer_list<std::ptrdiff_t>& axes) {
            BOOST_TEST_INFO_SCOPE(shape << " over " << axes);
            twins<float> a(world, shape);
            const vx::fft_options options = {.shape = shape, .axes = axes, .norm = vx::fft_norm::ortho};
            const vx::mpi::array<std::complex<float>> spectrum = vx::rfft(a.spread, options);
            BOOST_TEST(agree(spectrum, vx::array(vx::rfft(a.plain, options)), 2e-5));
            a.spread = 0;
            a.spread = vx::irfft(spectrum, options);
            BOOST_TEST(agree(a.spread, a.plain, 2e-5));
            BOOST_TEST(same_value(
                a, [&](const auto& u) { return vx::dct(u, {.axes = axes, .norm = vx::fft_norm::ortho}); },
                2e-5));
        };
        check({6, 4}, {});
        check({6, 4}, {1});
        check({6, 4}, {1, 0});
        check({6, 4}, {0});
        check({24}, {});
        check({7}, {});
    });
}

BOOST_AUTO_TEST_CASE(a_product_with_a_whole_factor_sends_nothing) {
    on_worlds(some_worlds, [](const vx::mpi::context& world) {
        for (const auto& [left, right] : {std::pair<vx::extents, vx::extents>{{7, 4}, {4, 3}},
                                          {{7, 4}, {4}},
                                          {{5, 2, 4}, {4, 3}},
                                          {{5, 2, 4}, {5, 4, 3}}}) {
            const twins<float> a(world, left), b(world, right, 2);
            const auto layer = [&](const auto& u) { return max(vx::matmul(u, b.plain) + 1, 0); };
            const vx::mpi::traffic sent = traffic_of(world, [&] {
                BOOST_TEST(same_value(a, layer, 1e-5), a.plain.shape() << " by " << b.plain.shape());
            });
            BOOST_TEST(sent.collectives == 0U);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_sum_over_the_rows_sends_only_partial_products) {
    on_worlds({one_busy_rank, uneven_ranks}, [](const vx::mpi::context& world) {
        const twins<float> a(world, {50, 3});
        const auto gram = [](const auto& u) { return vx::matmul(vx::transpose(u), u); };
        BOOST_TEST(traffic_of(world, [&] { BOOST_TEST(same_value(a, gram, 1e-4)); }).bytes <=
                   2 * sizeof(float) * 9);
        BOOST_TEST(same_value(
            a, [](const auto& u) { return vx::matmul(u(range(-1, 0, -2), 1), u(range(0, 25))); }, 1e-4));
    });
}

BOOST_AUTO_TEST_CASE(a_solver_takes_a_stencil) {
    on_worlds({three_ranks}, [](const vx::mpi::context& world) {
        const twins<float> solution(world, {9, 4});
        const auto helmholtz = [](const vx::mpi::array<float>& u) {
            return vx::stencil(u, {-1, 3, -1}, {.window = {3, 1}});
        };
        vx::mpi::array<float> u;
        BOOST_TEST(vx::cg(helmholtz, helmholtz(solution.spread), u).converged);
        BOOST_TEST(agree(u, solution.plain, 1e-3));
    });
}

BOOST_AUTO_TEST_CASE(a_checkpoint_loads_on_other_ranks_and_prints) {
    const std::filesystem::path file = "checkpoint.npy";
    const auto printed = [](const auto& value) { return (std::ostringstream() << value).str(); };
    on_worlds({four_ranks}, [&](const vx::mpi::context& world) {
        const twins<float> a(world, {35, 41});
        BOOST_TEST(traffic_of(world, [&] { vx::save_npy(file, a.spread); }).bytes == 0U);
        BOOST_TEST(
            support::throws<vx::file_error>([&] { vx::save_npy("none/a.npy", a.spread); }, {"cannot save"}));
        BOOST_TEST(
            support::throws<vx::file_error>([&] { vx::mpi::load_npy<int>(world, file); }, {"would lose"}));
        BOOST_TEST(printed(a.spread) == printed(a.plain));
        BOOST_TEST(printed(vx::mpi::vector<float>(world, {1, 2, 3})) == "[1. 2. 3.], shape {3}");
    });
    on_worlds({three_ranks, uneven_ranks}, [&](const vx::mpi::context& world) {
        const twins<float> a(world, {35, 41});
        BOOST_TEST(agree(vx::mpi::load_npy<float>(world, file), a.plain));
        BOOST_TEST(vx::load_npy<float>(world.local(), file).to_host() == a.plain.to_host());
    });
    if (job_rank() == 0) {
        std::string start = vx::detail::npy_start(vx::detail::type::u8, {2, 3});
        std::ofstream(file, std::ios::binary)
            << start.replace(start.find("False"), 5, " True") << "\1\2\3\4\5\6";
    }
    MPI_Barrier(MPI_COMM_WORLD);
    on_worlds({two_ranks}, [&](const vx::mpi::context& world) {
        BOOST_TEST((vx::mpi::load_npy<float>(world, file).to_host() == std::vector<float>{1, 3, 5, 2, 4, 6}));
    });
}

BOOST_AUTO_TEST_SUITE_END()
