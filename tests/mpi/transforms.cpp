#include <complex>

#include <fft/reference.hpp>

#include "harness.hpp"

using namespace mpi_test;
using fft_test::kind;

namespace {

template <class Real>
void check_transform(const vx::mpi::context& world, kind which, const vx::fft_options& options) {
    const std::size_t count = fft_test::points(fft_test::shape_of(options, which == kind::irfft));
    const auto run = [&]<class In>(In /*tag*/, const auto& transform) {
        const std::vector<In> input = support::random_values<In>(count, count);
        const vx::mpi::vector<In> x(world, input);
        const auto got = vx::mpi::vector(transform(x)).to_host();
        BOOST_TEST(
            support::relative_error(got, fft_test::reference(which, options, fft_test::widened(input))) <=
            fft_test::tolerance_for<Real>(world, options));
        BOOST_TEST(block_is(x, input));
    };
    BOOST_TEST_CONTEXT(fft_test::describe(which, options)) {
        const std::complex<Real> complex;
        if (which == kind::fft) run(complex, [&](const auto& x) { return vx::fft(x, options); });
        if (which == kind::ifft) run(complex, [&](const auto& x) { return vx::ifft(x, options); });
        if (which == kind::rfft) run(Real(), [&](const auto& x) { return vx::rfft(x, options); });
        if (which == kind::irfft) run(complex, [&](const auto& x) { return vx::irfft(x, options); });
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(transforms)

BOOST_AUTO_TEST_CASE(complex_2d_of_a_size_that_does_not_divide) {
    on_worlds(all_worlds, [](const vx::mpi::context& world) {
        check_transform<float>(world, kind::fft, {.shape = {7, 5}});
    });
}

BOOST_AUTO_TEST_CASE(real_3d_with_fewer_rows_than_ranks) {
    on_worlds({four_ranks}, [](const vx::mpi::context& world) {
        for (const kind which : {kind::rfft, kind::irfft}) {
            check_transform<double>(world, which, {.shape = {3, 4, 5}, .norm = vx::fft_norm::ortho});
            check_transform<double>(world, which, {.shape = {5, 3}, .axes = {1, 0}});
        }
    });
}

BOOST_AUTO_TEST_CASE(a_batch_sends_only_split_rows) {
    on_worlds({two_ranks}, [](const vx::mpi::context& world) {
        check_transform<float>(world, kind::fft, {.shape = {7, 5}, .axes = {1}});
        vx::mpi::vector<std::complex<float>> z(world, 8 * 5);
        BOOST_TEST(traffic_of(world, [&] { z = vx::fft(z, {.shape = {8, 5}, .axes = {1}}); }).bytes == 0U);
    });
}

BOOST_AUTO_TEST_CASE(transforms_nest_and_work_in_place_in_two_buffers) {
    on_worlds({four_ranks}, [](const vx::mpi::context& world) {
        const vx::fft_options grid = {.shape = {8, 4}};
        const auto values = support::random_values<std::complex<float>>(32, 3);
        vx::mpi::vector<std::complex<float>> z(world, values);
        const std::uint64_t before = world.local().stats().allocations;
        const auto sent = traffic_of(world, [&] { z = vx::fft(z, grid); });
        // Two buffers for the transpositions, and two for each of the two plans.
        BOOST_TEST(world.local().stats().allocations - before <= 6U);
        BOOST_TEST(sent.messages == 2 * 3U);
        BOOST_TEST(sent.bytes == 2 * 3 * (32 / 16) * sizeof values[0]);
        BOOST_TEST(sent.collectives == 2U);

        const vx::fft_plan<std::complex<float>> plan(world, grid);
        const std::uint64_t warm = world.local().stats().allocations;
        z = plan(z);
        BOOST_TEST(world.local().stats().allocations == warm);
        z = vx::fft(vx::fft(z, grid), grid) / 1024;
        BOOST_TEST(block_is(z, values, 1e-6));
    });
}

BOOST_AUTO_TEST_CASE(what_slabs_cannot_do_is_refused_on_all) {
    on_worlds({one_rank, three_ranks}, [](const vx::mpi::context& world) {
        const vx::mpi::vector<float> x(world, 24);
        vx::mpi::vector<std::complex<float>> z;
        const auto with = [&](const vx::fft_options& options) {
            return [&, options] { z = vx::rfft(x, options); };
        };
        BOOST_TEST(support::throws<vx::unsupported_error>(with({}), {"two or more axes"}));
        BOOST_TEST(support::throws<vx::unsupported_error>(with({.shape = {4, 6}, .input_strides = {1, 4}}),
                                                          {"strides"}));
        BOOST_TEST(support::throws<vx::size_error>(with({.shape = {5, world.rank() == 0 ? 6 : 5}}),
                                                   {"24 elements"}));
        if (world.size() > 1) {
            const bool is_odd_one = world.rank() == 2;
            BOOST_TEST(support::throws<vx::argument_error>(
                with({.shape = {is_odd_one ? 2 : 4, is_odd_one ? 12 : 6}}), {"ranks 0 and 2"}));
            const vx::fft_options planned = {.shape = {4, is_odd_one ? 0 : 6}};
            BOOST_TEST(
                support::throws<vx::size_error>([&] { vx::fft_plan<float>(world, planned); }, {"on rank 2"}));
        }
        BOOST_TEST(z.empty());
    });
}

/// Hundreds of kernels, so it runs only when it is named.
BOOST_AUTO_TEST_CASE(sweep, *boost::unit_test::disabled()) {
    const std::vector<vx::fft_options> layouts = {
        {.shape = {12, 24}},
        {.shape = {17, 30}, .norm = vx::fft_norm::forward},
        {.shape = {1, 6}},
        {.shape = {5, 1}},
        {.shape = {5, 3, 4}, .axes = {0, 2, 1}},
        {.shape = {12, 3, 4}, .axes = {-1}},
        {.shape = {2, 3, 2, 6}, .axes = {0, 3}},
    };
    on_worlds({three_ranks, uneven_ranks}, [&](const vx::mpi::context& world) {
        for (const vx::fft_options& options : layouts) {
            for (const kind which : {kind::ifft, kind::rfft, kind::irfft})
                check_transform<float>(world, which, options);
        }
        check_transform<double>(world, kind::fft, {.shape = {2100, 3}, .axes = {0}});
    });
}

BOOST_AUTO_TEST_SUITE_END()
