#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <numeric>

#include "harness.hpp"

using namespace mpi_test;

BOOST_AUTO_TEST_SUITE(reductions)

BOOST_AUTO_TEST_CASE(all_agree_with_the_host_and_among_the_ranks) {
    on_worlds(all_worlds, [](const vx::mpi::context& world) {
        for (const std::size_t n : {1, 3, 2003}) {
            const auto values = support::random_values<float>(n, n, 0.9, 1.1);
            const vx::mpi::vector<float> x(world, values);
            const std::vector<long double> wide(values.begin(), values.end());
            const long double total = std::accumulate(wide.begin(), wide.end(), 0.0L);
            const long double squares = std::inner_product(wide.begin(), wide.end(), wide.begin(), 0.0L);
            const auto least = std::min_element(values.begin(), values.end());
            const auto greatest = std::max_element(values.begin(), values.end());

            const std::array<float, 5> got = {vx::sum(x), vx::mean(x), vx::norm(x), vx::variance(x),
                                              vx::prod(x)};
            BOOST_TEST(same_on_all_ranks(got));
            BOOST_TEST(support::close(got[0], total, 2e-7));
            BOOST_TEST(support::close(got[1], total / n, 3e-7));
            BOOST_TEST(support::close(got[2], std::sqrt(squares), 3e-7));
            BOOST_TEST(support::close(got[3], squares / n - total * total / n / n, 1e-8));
            BOOST_TEST(support::close(
                got[4] / std::accumulate(wide.begin(), wide.end(), 1.0L, std::multiplies<>()), 1, 1e-4));
            BOOST_TEST((vx::minmax(x) == std::pair(*least, *greatest)));
            BOOST_TEST(vx::argmin(x) == std::size_t(least - values.begin()));
            BOOST_TEST(vx::count(x >= *greatest) == 1U);
            BOOST_TEST(vx::any(x >= *greatest));
            BOOST_TEST(!vx::any(x >= 2));
        }
    });
}

BOOST_AUTO_TEST_CASE(the_first_nan_or_extreme_wins_on_whichever_rank) {
    on_worlds(all_worlds, [](const vx::mpi::context& world) {
        constexpr std::size_t n = 8;
        for (std::size_t first = 0; first < n; ++first) {
            std::vector<float> values(n, 1);
            std::fill(values.begin() + first, values.end(), -INFINITY);
            BOOST_TEST(vx::argmin(vx::mpi::vector(world, values)) == first);
            values.assign(n, -INFINITY);
            values[first] = values[(first + n) / 2] = NAN;
            const vx::mpi::vector<float> x(world, values);
            const auto [least, greatest] = vx::minmax(x);
            BOOST_TEST((std::isnan(least) && std::isnan(greatest) && std::isnan(vx::sum(x))));
            BOOST_TEST(vx::argmin(x) == first);
        }
    });
}

BOOST_AUTO_TEST_CASE(nothing_has_a_sum_and_a_product_but_no_minimum) {
    on_worlds({one_rank, three_ranks}, [](const vx::mpi::context& world) {
        for (const vx::mpi::vector<float>& x : {vx::mpi::vector<float>(world), vx::mpi::vector<float>()}) {
            BOOST_TEST(vx::sum(x) == 0);
            BOOST_TEST(vx::prod(x) == 1);
            BOOST_TEST(support::throws<vx::size_error>([&] { vx::minmax(x); }, {"0 elements"}));
            BOOST_TEST(support::throws<vx::size_error>([&] { vx::mean(x); }, {"0 elements"}));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_fused_group_takes_one_pass_and_one_collective) {
    on_worlds(all_worlds, [](const vx::mpi::context& world) {
        using complex = std::complex<float>;
        constexpr std::size_t n = 37;
        const auto values = support::random_values<complex>(n, 5);
        vx::mpi::vector<complex> z(world, values);
        vx::scalar<complex> total(world, 2);
        vx::scalar<std::uint64_t> where(world);
        vx::scalar<std::int64_t> positions(world);
        const auto sent = traffic_of(world, [&] {
            vx::tie(total, z, where, positions) = std::tuple(
                vx::sum_of(z) / total, z * total, vx::argmax_of(real(z)), vx::sum_of(-vx::element_index()));
        });
        BOOST_TEST(sent.collectives == (world.size() > 1 ? 1U : 0U));
        BOOST_TEST(sent.messages == 0U);

        std::vector<complex> doubled = values;
        for (complex& each : doubled) each *= 2;
        const auto by_real = [](complex a, complex b) { return a.real() < b.real(); };
        BOOST_TEST(block_is(z, doubled));
        BOOST_TEST(same_on_all_ranks(total.get()));
        BOOST_TEST(
            support::close(total.get(),
                           std::accumulate(values.begin(), values.end(), std::complex<double>(),
                                           [](auto a, complex b) { return a + std::complex<double>(b); }) /
                               2.0,
                           1e-6));
        BOOST_TEST(where.get() ==
                   std::size_t(std::max_element(values.begin(), values.end(), by_real) - values.begin()));
        BOOST_TEST(positions.get() == -std::int64_t(n * (n - 1) / 2));
    });
}

BOOST_AUTO_TEST_CASE(positions_go_beyond_32_bits) {
    on_worlds({three_ranks}, [](const vx::mpi::context& world) {
        constexpr std::int64_t n = (std::int64_t{1} << 31) + 1000;
        BOOST_TEST(vx::argmax(vx::element_index(world, n) == n - 7) == std::size_t(n - 7));
    });
}

BOOST_AUTO_TEST_CASE(results_that_fit_survive_parts_that_do_not) {
    on_worlds({one_busy_rank, four_ranks}, [](const vx::mpi::context& world) {
        const auto i = vx::element_index(world, 4000);
        vx::mpi::vector<float> x = vx::where(i < 2000, 0x1p100F, 0x1p-100F);
        BOOST_TEST(vx::prod(x) == 1);
        x = 3e38F;
        BOOST_TEST(support::close(vx::mean(x), 3e38F, 1e-6));
        BOOST_TEST(vx::variance(x) == 0);
        BOOST_TEST(support::throws<vx::size_error>(
            [&] { vx::mpi::vector<float>(world, vx::random::normal<float>(1)); }));
    });
}

BOOST_AUTO_TEST_SUITE_END()
