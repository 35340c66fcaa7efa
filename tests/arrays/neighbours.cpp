// Rolls, shifts, pads, concatenations and stencils, on random shapes.

#include <algorithm>

#include "model.hpp"

struct with_windows : with_dice {
    /// Random weights, a center and borders on the last axes of `shape`.
    void check_stencil(const vx::extents& shape, const vx::extents& window, bool has_device_weights) {
        const table u = random_table(shape);
        const table weights = tabulate(window, [&](const place&) { return one_in(3) ? between(-3, 3) : 0; });
        const std::size_t batch = shape.size() - window.size();
        std::vector<vx::border> edges(shape.size());
        vx::extents center;
        for (std::size_t a = 0; a < window.size(); ++a) {
            edges[batch + a] = random_border();
            center.push_back(between(0, window[a] - 1));
        }
        const table expected = tabulate(shape, [&](const place& at) {
            return model::total(tabulate(window, [&](const place& tap) {
                                    place from = at;
                                    for (std::size_t a = 0; a < tap.size(); ++a)
                                        from[batch + a] += tap[a] - static_cast<std::int64_t>(center[a]);
                                    return weights(tap) == 0 ? 0
                                                             : weights(tap) * model::beyond(u, from, edges);
                                }).values);
        });
        edges.erase(edges.begin(), edges.begin() + batch);
        vx::array<float> values = u.on<float>(ctx);
        if (has_device_weights) {
            values = vx::stencil(values, weights.on<float>(ctx), {.center = center, .boundary = edges});
        } else {
            values = vx::stencil(values, std::vector<float>(weights.values.begin(), weights.values.end()),
                                 {window, center, edges});
        }
        BOOST_TEST_CONTEXT(window << " on " << shape) { BOOST_TEST(equals(values, expected)); }
    }
};

BOOST_FIXTURE_TEST_SUITE(neighbours, with_windows)

BOOST_AUTO_TEST_CASE(shifts_go_any_distance, *boost::unit_test::label("portable")) {
    for (int round = 0; round < rounds(6); ++round) {
        const table u = random_table(random_shape(between(1, 3)));
        std::vector<vx::border> edges(u.shape.size()), listed;
        place axes, by;
        for (std::size_t a = 0; a < u.shape.size(); ++a) {
            if (one_in(2) && (a + 1 < u.shape.size() || !axes.empty())) continue;
            axes.push_back(a);
            by.push_back(one_in(4) ? between(-200, 200) : between(-3, 3));
            listed.push_back(edges[a] = random_border());
        }
        vx::array<int> values = u.on<int>(ctx);
        values = vx::shift(values, by, axes, listed);
        BOOST_TEST_CONTEXT("round " << round << ", " << u.shape) {
            BOOST_TEST(equals(values, tabulate(u.shape, [&](place at) {
                                  for (std::size_t j = 0; j < axes.size(); ++j) at[axes[j]] -= by[j];
                                  return model::beyond(u, at, edges);
                              })));
        }
    }
}

BOOST_AUTO_TEST_CASE(pads_may_be_wider_than_the_array, *boost::unit_test::label("portable")) {
    for (int round = 0; round < rounds(6); ++round) {
        const table u = random_table(random_shape(between(1, 3)));
        std::vector<vx::border> edges;
        std::vector<vx::padding> widths;
        vx::extents shape;
        for (const std::size_t length : u.shape) {
            edges.push_back(length == 0 ? 7 : random_border());
            widths.push_back(one_in(4) ? vx::padding(0, 0) : vx::padding(between(0, 9), between(0, 3)));
            shape.push_back(length + widths.back().before + widths.back().after);
        }
        BOOST_TEST_CONTEXT("round " << round << ", " << u.shape << " to " << shape) {
            BOOST_TEST(equals(vx::pad(u.on<int>(ctx), widths, edges), tabulate(shape, [&](place at) {
                                  for (std::size_t a = 0; a < at.size(); ++a) at[a] -= widths[a].before;
                                  return model::beyond(u, at, edges);
                              })));
        }
    }
}

BOOST_AUTO_TEST_CASE(borders_are_numpys) {
    const vx::array<int> x(ctx, {3}, {1, 2, 3});
    BOOST_TEST(equals(vx::pad(x, {{2, 1}}, vx::boundary::reflect), {{6}, {3, 2, 1, 2, 3, 2}}));
    BOOST_TEST(equals(vx::pad(x, {{2, 1}}, vx::boundary::symmetric), {{6}, {2, 1, 1, 2, 3, 3}}));
    BOOST_TEST(equals(vx::pad(x, 1, 9), {{5}, {9, 1, 2, 3, 9}}));
    BOOST_TEST(equals(vx::shift(x, 1, 0), {{3}, {0, 1, 2}}));
    const vx::array<int> a(ctx, {2, 3}, {0, 1, 2, 3, 4, 5});
    BOOST_TEST(equals(vx::roll(a, 1, -1), {{2, 3}, {2, 0, 1, 5, 3, 4}}));
    BOOST_TEST(equals(vx::roll(a, 1), {{2, 3}, {5, 0, 1, 2, 3, 4}}));
    BOOST_TEST(equals(vx::fftshift(a), {{2, 3}, {5, 3, 4, 2, 0, 1}}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::pad(x, 1, 0.5); }, {"border", "int"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::pad(x, -1); }, {"width"}));
    BOOST_TEST(
        throws<vx::size_error>([&] { vx::pad(x(vx::range(0, 0)), 1, vx::boundary::clamp); }, {"empty"}));
}

BOOST_AUTO_TEST_CASE(concatenations_along_any_axis, *boost::unit_test::label("portable")) {
    for (int round = 0; round < rounds(4); ++round) {
        const table a = random_table(random_shape(between(1, 3)));
        const std::size_t axis = between(0, a.shape.size() - 1);
        vx::extents shape = a.shape;
        shape[axis] = between(0, 12);
        const table b = random_table(shape);
        shape[axis] += 2 * a.shape[axis];
        const auto first = a.on<int>(ctx);
        BOOST_TEST(
            equals(vx::concatenate(axis, first, b.on<float>(ctx), -first), tabulate(shape, [&](place at) {
                       if (at[axis] < static_cast<std::int64_t>(a.shape[axis])) return a(at);
                       if ((at[axis] -= a.shape[axis]) < static_cast<std::int64_t>(b.shape[axis]))
                           return b(at);
                       at[axis] -= b.shape[axis];
                       return -a(at);
                   })));
    }
}

BOOST_AUTO_TEST_CASE(stacks_take_any_number_of_values) {
    const vx::vector<int> x(ctx, {1, 2}), y(ctx, {3, 4});
    BOOST_TEST(equals(vx::stack(-1, x, y), {{2, 2}, {1, 3, 2, 4}}));
    BOOST_TEST(equals(vx::stack(0, x, x, x, y, x, x, x, x, x, y, y), tabulate({11, 2}, [](const place& at) {
                          return at[1] + (at[0] == 3 || at[0] > 8 ? 3 : 1);
                      })));
    BOOST_TEST(throws<vx::size_error>([&] { vx::stack(0, x, y(vx::range(0, 1))); }, {"{2} and {1}"}));
}

BOOST_AUTO_TEST_CASE(stencils_of_three_axes, *boost::unit_test::label("portable")) {
    check_stencil({17, 6, 128}, {3, 3, 3}, false);
    check_stencil({3, 5, 19}, {2, 3, 3}, true);
}

BOOST_AUTO_TEST_CASE(stencils_of_any_rank_and_reach, *boost::unit_test::label("each_shape")) {
    for (int round = 0; round < rounds(6); ++round) {
        const vx::extents shape = random_shape(between(1, 4));
        vx::extents window;
        for (std::int64_t axes = between(1, std::min<std::size_t>(shape.size(), 3)); axes > 0; --axes)
            window.push_back(between(1, 4));
        check_stencil(shape, window, one_in(3));
    }
    check_stencil({130, 300}, {3, 3}, false);
}

BOOST_AUTO_TEST_CASE(a_stencil_under_views_and_rolls_is_computed_once,
                     *boost::unit_test::label("each_shape")) {
    const table u = random_table({9, 9});
    const auto kernel = vx::array<float>(ctx, {2}, {1, 2});
    const auto t =
        vx::stencil(u.on<float>(ctx), vx::flip(kernel), {.center = {0}, .boundary = vx::boundary::periodic});
    const auto at = [&](std::int64_t row, std::int64_t column) {
        return 2 * u({row % 9, column % 9}) + u({row % 9, (column + 1) % 9});
    };
    vx::array<float> sum = vx::zeros<float>(ctx, {9, 9});
    const std::uint64_t before = ctx.stats().launches;
    sum = vx::roll(t, -1, 0) + vx::roll(t, -1, 1) - vx::transpose(t);
    BOOST_TEST(ctx.stats().launches - before == 2U);
    BOOST_TEST(equals(sum, tabulate({9, 9}, [&](const place& p) {
                          return at(p[0] + 1, p[1]) + at(p[0], p[1] + 1) - at(p[1], p[0]);
                      })));
}

BOOST_AUTO_TEST_CASE(a_wrong_window_is_refused) {
    const auto u = vx::zeros<float>(ctx, {4, 5});
    BOOST_TEST(throws<vx::size_error>(
        [&] {
            vx::stencil(u, {1, 2, 3}, {.window = {2, 2}});
        },
        {"{2, 2}", "3 weights"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::stencil(u, {1}, {.window = {1, 1, 1}}); }, {"{4, 5}"}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::stencil(u, {1, 2}, {.center = {2}}); }, {"center"}));
    BOOST_TEST(throws<vx::argument_error>(
        [&] {
            vx::stencil(u, {1, 2}, {.boundary = {1, 2}});
        },
        {"boundaries"}));
}

BOOST_AUTO_TEST_SUITE_END()
