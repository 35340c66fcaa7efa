// Reductions, scans and transforms along the axes of arrays.

#include <algorithm>
#include <cmath>

#include "model.hpp"

static long double largest(const std::vector<long double>& line) {
    return *std::max_element(line.begin(), line.end());
}
static long double average(const std::vector<long double>& line) { return model::total(line) / line.size(); }

static long double deviation(std::vector<long double> line) {
    const long double mean = average(line);
    for (long double& value : line) value = (value - mean) * (value - mean);
    return std::sqrt(average(line));
}

struct with_lines : with_dice {
    void check_scan(const vx::extents& shape, std::size_t axis) {
        table sums = random_table(shape);
        vx::array<int> values = sums.on<int>(ctx);
        values = vx::cumsum(values, {.axes = {axis}}) + 1;
        const std::size_t step = model::size_of(std::vector(shape.begin() + axis + 1, shape.end()));
        for (std::size_t i = 0; i < sums.values.size(); ++i)
            sums.values[i] += i / step % shape[axis] > 0 ? sums.values[i - step] : 1;
        BOOST_TEST_CONTEXT("axis " << axis << " of " << shape) { BOOST_TEST(equals(values, sums)); }
    }

    /// Returns its launches.
    std::uint64_t check_softmax(const vx::extents& shape) {
        const table a = random_table(shape);
        const table top = model::fold(a, shape.size() - 1, largest);
        const table powers =
            tabulate(shape, [&](const place& at) { return std::exp((a(at) - top(at)) / 64); });
        const table sums = model::fold(powers, shape.size() - 1, average);
        vx::array<float> x = a.on<float>(ctx);
        const vx::axis_options rows = {.axes = {-1}, .keep_dims = true};
        const auto before = ctx.stats().launches;
        const auto e = exp((x - vx::max(x, rows)) / 64);
        x = e / vx::sum(e, rows) * shape.back();
        BOOST_TEST_CONTEXT(shape) {
            BOOST_TEST(
                equals(x, tabulate(shape, [&](const place& at) { return powers(at) / sums(at); }), 2e-6));
        }
        return ctx.stats().launches - before;
    }

    std::uint64_t check_standardised(const vx::extents& shape, std::size_t axis) {
        table a = random_table(shape);
        for (long double& value : a.values) value += 1000;
        const table mean = model::fold(a, axis, average), spread = model::fold(a, axis, deviation);
        const vx::array<float> x = a.on<float>(ctx);
        const vx::axis_options along = {.axes = {axis}, .keep_dims = true};
        const auto before = ctx.stats().launches;
        const vx::array<float> z = (x - vx::mean(x, along)) / sqrt(vx::variance(x, along));
        BOOST_TEST_CONTEXT(shape) {
            BOOST_TEST(equals(
                z, tabulate(shape, [&](const place& at) { return (a(at) - mean(at)) / spread(at); }), 1e-5));
        }
        return ctx.stats().launches - before;
    }
};

BOOST_FIXTURE_TEST_SUITE(folds, with_lines)

BOOST_AUTO_TEST_CASE(reductions_drop_or_keep_their_axes) {
    const vx::array<int> a(ctx, {2, 3}, {1, 5, 3, 4, 2, 6});
    BOOST_TEST(equals(vx::sum(a, {.axes = {0}}), {{3}, {5, 7, 9}}));
    BOOST_TEST(equals(vx::argmax(a, {.axes = {-1}, .keep_dims = true}), {{2, 1}, {1, 2}}));
    BOOST_TEST(equals(vx::max(a, {.axes = {1}}), {{2}, {5, 6}}));
    BOOST_TEST(equals(vx::sum(a, {}), {{}, {21}}));
    BOOST_TEST(vx::sum(a(1)) == 12);
    BOOST_TEST(vx::argmax(vx::transpose(a)) == 5U);
    const vx::array<float> legs(ctx, {2, 2}, {3e30F, 4e30F, 6, 8});
    BOOST_TEST(equals(vx::norm(legs, {.axes = {1}}), {{2}, {5e30, 10}}, 1e-6));
    BOOST_TEST(throws<vx::size_error>([&] { vx::sum(a, {.axes = {2}}); }, {"{2, 3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::sum(a, {.shape = {3, 2}}); }, {"{3, 2}", "{2, 3}"}));
}

BOOST_AUTO_TEST_CASE(one_sum_broadcasts_two_ways) {
    const table a = random_table({24, 24}), sums = model::fold(a, 1, model::total);
    const vx::array<int> x = a.on<int>(ctx);
    BOOST_TEST(equals(vx::sum(x, {.axes = {1}, .keep_dims = true}) - 2 * vx::sum(x, {.axes = {1}}),
                      tabulate(a.shape, [&](const place& at) {
                          return sums(at) - 2 * sums({at[1], 0});
                      })));
}

BOOST_AUTO_TEST_CASE(softmax_in_place, *boost::unit_test::label("portable")) {
    check_softmax({3, 5, 200});
    check_softmax({7, 37});
}

BOOST_AUTO_TEST_CASE(reductions_of_rows_fuse_with_their_statement, *boost::unit_test::label("each_shape")) {
    for (const vx::extents& shape : {vx::extents{300, 3}, {5, 8192}, {3, 5001}})
        BOOST_TEST(check_softmax(shape) == 1U);
    BOOST_TEST(check_standardised({50, 333}, 1) == 1U);
    check_softmax({2, 70000});
    for (int round = 1; round < rounds(1); ++round) check_softmax(random_shape(between(1, 3), false));
}

BOOST_AUTO_TEST_CASE(a_fused_row_may_use_other_rows_of_its_target, *boost::unit_test::label("each_shape")) {
    const table a = random_table({40, 40}), rows = model::fold(a, 1, model::total),
                columns = model::fold(a, 0, model::total);
    vx::array<int> x = a.on<int>(ctx);
    x = x(0) + vx::sum(vx::flip(x, 0), {.axes = {1}, .keep_dims = true}) - vx::sum(x, {.axes = {0}});
    BOOST_TEST(equals(x, tabulate(a.shape, [&](const place& at) {
                          return a({0, at[1]}) + rows({39 - at[0], 0}) - columns(at);
                      })));
}

BOOST_AUTO_TEST_CASE(reductions_of_the_same_axes_share_a_pass, *boost::unit_test::label("each_shape")) {
    BOOST_TEST(check_standardised({20, 300}, 0) == 2U);
    check_standardised({40000, 3}, 0);
}

BOOST_AUTO_TEST_CASE(scans_along_either_axis, *boost::unit_test::label("portable")) {
    check_scan({3, 50, 20}, 1);
    check_scan({5, 301}, 1);
    check_scan({3000, 2}, 0);
}

BOOST_AUTO_TEST_CASE(scans_of_any_shape, *boost::unit_test::label("each_shape")) {
    for (int round = 0; round < rounds(4); ++round) {
        const vx::extents shape = random_shape(between(1, 3));
        check_scan(shape, between(0, shape.size() - 1));
    }
    check_scan({1, 100003}, 1);
    check_scan({9001, 19}, 0);
    const auto tenths = vx::full(ctx, {100000, 8}, 0.1F);
    BOOST_TEST(close(vx::array(vx::cumsum(tenths, {.axes = {0}})).at({-1, 7}), 100000.0L * 0.1F, 1e-6));
    BOOST_TEST(equals(vx::cumsum(vx::full(ctx, {2, 2}, 1)), {{4}, {1, 2, 3, 4}}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::cumsum(tenths, {}); }, {"one axis"}));
}

BOOST_AUTO_TEST_CASE(transforms_take_and_give_shapes, *boost::unit_test::label("each_shape")) {
    const table a = random_table({9, 16});
    const vx::array<float> x = a.on<float>(ctx);
    const auto cosine_sums = tabulate({16, 5}, [&](const place& at) {
        return model::total(tabulate({9}, [&](const place& j) {
                                return a({j[0], at[0]}) * std::cos(2 * std::acos(-1.0L) * j[0] * at[1] / 9);
                            }).values);
    });
    const auto spectrum = vx::rfft(vx::transpose(x), {.axes = {1}});
    BOOST_TEST(equals(real(spectrum), cosine_sums, 1e-4));
    auto back = vx::zeros<float>(ctx, {9, 16});
    vx::transpose(back) = vx::irfft(spectrum, {.shape = {16, 9}, .axes = {1}});
    BOOST_TEST(equals(back, a, 1e-4));
    BOOST_TEST(vx::irfft(vx::rfft(x)).shape() == x.shape());
    BOOST_TEST(throws<vx::size_error>(
        [&] {
            vx::irfft(spectrum, {.shape = {16, 12}});
        },
        {"{16, 7}", "{16, 5}"}));
}

BOOST_AUTO_TEST_SUITE_END()
