#include <cmath>
#include <limits>

#include "common.hpp"

BOOST_AUTO_TEST_SUITE(stencils)

using namespace sparse;
using vx::boundary;

BOOST_AUTO_TEST_CASE(each_boundary_gives_the_values_worked_out_by_hand) {
    const vx::vector<float> x(shared_context(), {1, 2, 4, 8});
    const auto apply = [&](boundary edges) {
        return vx::vector<float>(vx::stencil(x, {1, 10, 100}, 1, edges));
    };
    BOOST_TEST(holds(apply(boundary::clamp), {211, 421, 842, 884}));
    BOOST_TEST(holds(apply(boundary::periodic), {218, 421, 842, 184}));
    BOOST_TEST(holds(apply(boundary::zero), {210, 421, 842, 84}));
    BOOST_TEST(holds(vx::vector<float>(vx::stencil(x, {1, 0.5, 100}, 1)), {201.5, 402, 804, 808}));
}

BOOST_AUTO_TEST_CASE(lines_of_every_size_around_a_block_are_right) {
    for (const boundary edges : {boundary::clamp, boundary::periodic, boundary::zero}) {
        for (const std::size_t block : {1, 4, 8, 16, 40, 48, 56, 128, 1024, 8192}) {
            for (const std::size_t size : {block - 1, block, block + 1}) {
                if (size > 2000 && is_interpreted(shared_context())) continue;
                BOOST_TEST(line_is_right(shared_context(), size, 3, 1, edges), "size " << size);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(windows_may_be_lopsided_and_longer_than_the_operand) {
    for (const std::size_t size : {1, 2, 7, 333}) {
        BOOST_TEST(line_is_right(shared_context(), size, 21, 18, boundary::periodic), "size " << size);
        BOOST_TEST(line_is_right(shared_context(), size, 150, 3, boundary::periodic), "size " << size);
    }
}

BOOST_AUTO_TEST_CASE(grids_are_right_whether_or_not_rows_are_whole_packs) {
    const vx::context& ctx = shared_context();
    for (const std::size_t rows : {0, 1, 2, 9}) {
        for (const std::size_t cols : {0, 16, 64})
            BOOST_TEST(grid_is_right<float>(ctx, {{rows, cols}, {3, 3}, {1, 1}, boundary::zero}));
        for (const std::size_t cols : {1, 17, 65})
            BOOST_TEST(grid_is_right<float>(ctx, {{rows, cols}, {4, 2}, {3, 0}, boundary::periodic}));
        for (const std::size_t cols : {3, 67})
            BOOST_TEST(grid_is_right<float>(ctx, {{rows, cols}, {5, 19}, {1, 11}, boundary::clamp}));
    }
}

BOOST_AUTO_TEST_CASE(large_grids_are_swept_in_blocks_that_store_each_element_once) {
    vx::context ctx;
    int other_kernels = 0;
    ctx.add_shim({.name = "watch", .rewrite = [&](std::string source) {
                      other_kernels += source.find("sweep_blocks") == std::string::npos ? 1 : 0;
                      return source;
                  }});
    const auto check = [&](const vx::stencil_options& grid) {
        const auto x = random_values<float>(grid.shape[0] * grid.shape[1], 1);
        const auto weights = random_values<float>(grid.window[0] * grid.window[1], 2);
        const vx::vector<float> operand(ctx, x);
        vx::vector<float> y(ctx, x.size(), 3);
        y += vx::stencil(2 * operand, weights, grid);
        const exact_values sums = apply_stencil(widened(x), weights, grid);
        BOOST_TEST(support::matches(
                       y, x.size(), [&](std::size_t i) { return 3.0L + 2.0L * sums[i]; }, 1e-5),
                   grid.shape[0] << " by " << grid.shape[1]);
    };
    for (const std::size_t rows : {127, 128, 129, 130}) {
        for (const std::size_t cols : {80, 128}) check({{rows, cols}, {3, 3}, {1, 1}, boundary::clamp});
        for (const std::size_t cols : {79, 143}) check({{rows, cols}, {2, 7}, {1, 2}, boundary::periodic});
    }
    // Mesa's drivers keep to the statement's own kernel.
    if (ctx.device().name().find("llvmpipe") == std::string::npos) BOOST_TEST(other_kernels == 0);
}

BOOST_AUTO_TEST_CASE(a_weight_of_zero_reads_nothing_and_the_center_defaults_to_the_middle) {
    std::vector<float> x(5 * 48, 1);
    x[2 * 48 + 20] = std::numeric_limits<float>::infinity();
    const std::vector<float> cross = {0, 1, 0, 1, 4, 1, 0, 1, 0};
    const vx::vector<float> y =
        vx::stencil(vx::vector<float>(shared_context(), x), cross, {.shape = {5, 48}, .window = {3, 3}});
    const auto expected = [](std::size_t i) {
        return std::abs(int(i / 48) - 2) + std::abs(int(i % 48) - 20) <= 1 ? INFINITY : 8;
    };
    BOOST_TEST(support::matches(y, x.size(), expected));
}

BOOST_AUTO_TEST_CASE(weights_far_apart_are_right) {
    const auto x = random_values<float>(700, 1);
    std::vector<float> weights(201);
    for (const int place : {0, 90, 99, 100, 101, 105, 200})
        weights[place] = static_cast<float>(place + 1) / 256;
    const vx::vector<float> y = vx::stencil(vx::vector<float>(shared_context(), x), weights, 100);
    BOOST_TEST(holds(y, apply_stencil(widened(x), weights, 100), 1e-6));
}

BOOST_AUTO_TEST_CASE(new_weights_and_sizes_need_no_new_kernel) {
    const vx::context& ctx = shared_context();
    BOOST_TEST(line_is_right(ctx, 100, 3, 1, boundary::clamp));
    const auto before = ctx.stats();
    vx::vector<float> y(ctx, 50);
    y = vx::stencil(vx::vector<float>(ctx, 50, 2), {3.0, 4.0, 5.0}, 1);
    BOOST_TEST(holds(y, std::vector<float>(50, 24)));
    BOOST_TEST(ctx.stats().source_builds == before.source_builds);
    BOOST_TEST(ctx.stats().launches == before.launches + 1);
}

BOOST_AUTO_TEST_CASE(an_operand_may_be_the_target_or_a_slice_of_it) {
    const auto start = random_values<float>(1003, 1);
    const std::vector<float> weights = {0.25, 0.5, 2};
    vx::vector<float> x(shared_context(), start);
    x = vx::stencil(x, weights, 1);
    BOOST_TEST(holds(x, apply_stencil(widened(start), weights, 1), 1e-6));

    // The edges are those of the slice.
    vx::copy(start, x);
    x.slice(1, 502) = vx::stencil(x.slice(2, 1003, 2), weights, 1);
    exact_values expected = widened(start);
    exact_values even;
    for (std::size_t i = 2; i < start.size(); i += 2) even.push_back(expected[i]);
    std::ranges::copy(apply_stencil(even, weights, 1), expected.begin() + 1);
    BOOST_TEST(holds(x, expected, 1e-6));
}

BOOST_AUTO_TEST_CASE(stencils_nest_and_feed_views_and_reductions) {
    const vx::context& ctx = shared_context();
    const auto start = random_values<int>(301, 1, -9, 9);
    const std::vector<int> weights = {1, -2, 3};
    const exact_values once = apply_stencil(widened(start), weights, 0);
    const auto inner = vx::stencil(vx::vector<int>(ctx, start), std::vector(weights), 0);
    static_assert(std::is_same_v<vx::value_type_t<decltype(inner)>, int>);

    exact_values twice = apply_stencil(once, weights, 0);
    std::ranges::reverse(twice);
    BOOST_TEST(holds(vx::vector<int>(vx::reverse(vx::stencil(inner, weights, 0))), twice));

    exact squares = 0;
    for (const exact value : once) squares += value * value;
    BOOST_TEST(support::close(vx::sum(inner * inner), squares, 0));
}

BOOST_AUTO_TEST_CASE(weights_may_be_a_vector_even_the_target) {
    auto weights = random_values<float>(130, 1);
    weights[7] = 0;
    const auto x = random_values<float>(130, 2);
    vx::vector<float> w(shared_context(), weights);
    const auto smoothed = vx::stencil(vx::vector<float>(shared_context(), x), w, 60, boundary::zero);
    // The expression shares the vector, and sees what it holds when the statement runs.
    weights[9] = 5;
    vx::copy(weights, w);
    w = smoothed;
    BOOST_TEST(holds(w, apply_stencil(widened(x), weights, 60, boundary::zero), 1e-5));
}

BOOST_AUTO_TEST_CASE(types_follow_the_rules_of_host_scalars) {
    using cfloat = std::complex<float>;
    const auto type_is = []<class T, class E>(T, const E&) { return std::is_same_v<vx::value_type_t<E>, T>; };
    const vx::context& ctx = shared_context();
    BOOST_TEST(type_is(0.0F, vx::stencil(vx::vector<float>(ctx, 1), {0.5, 0.5}, 0)));
    BOOST_TEST(type_is(0.0, vx::stencil(vx::vector<int>(ctx, 1), {0.5, 0.5}, 0)));
    BOOST_TEST(type_is(0, vx::stencil(vx::vector<std::uint8_t>(ctx, 1), {1, 1}, 0)));
    BOOST_TEST(type_is(cfloat(), vx::stencil(vx::vector<float>(ctx, 1), {std::complex(0.0, 1.0)}, 0)));

    BOOST_TEST(grid_is_right<cfloat>(ctx, {{6, 50}, {2, 2}, {0, 1}, boundary::clamp}));
    const auto z = random_values<cfloat>(99, 1);
    const vx::vector<cfloat> differences = vx::stencil(vx::vector<cfloat>(ctx, z), {-1.0, 1.0}, 0);
    BOOST_TEST(holds(differences, apply_stencil<int>(widened(z), {-1, 1}, 0), 1e-6));
}

BOOST_AUTO_TEST_CASE(senseless_stencils_are_refused) {
    vx::vector<float> x(shared_context(), 12, 1);
    const std::vector<float> four(4, 1);
    BOOST_TEST(throws<vx::size_error>([&] { vx::stencil(x, std::vector<float>(), 0); }, {"weights, not 0"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::stencil(x, vx::vector<float>(), 0); }, {"weights, not 0"}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::stencil(x, four, 4); }, {"center is 4", "0 to 3"}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::stencil(x, four, -1); }, {"center is -1"}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::stencil(x, four, 0, boundary{9}); }, {"periodic"}));
    BOOST_TEST(throws<vx::size_error>(
        [&] {
            vx::stencil(x, four, {{3, 4}, {3, 3}});
        },
        {"3 by 3", "4 weights"}));
    BOOST_TEST(throws<vx::size_error>([&] { x = vx::stencil(x, four, {{3, 5}, {2, 2}}); }, {"15", "12"}));
    BOOST_TEST(throws<vx::size_error>(
        [&] {
            vx::stencil(x, four, {{1ULL << 32, 1ULL << 32}, {2, 2}});
        },
        {"limit"}));

    vx::vector<float> w(shared_context(), four);
    BOOST_TEST(throws<vx::argument_error>(
        [&] {
            const auto mapped = w.map();
            x = vx::stencil(x, w, 0);
        },
        {"mapped"}));
    const vx::vector<float> foreign(vx::context(), four);
    BOOST_TEST(throws<vx::argument_error>([&] { x = vx::stencil(x, foreign, 0); }, {"two contexts"}));
    BOOST_TEST(holds(x, std::vector<float>(12, 1)));
}

BOOST_AUTO_TEST_SUITE_END()
