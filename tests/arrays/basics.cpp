// Making, assigning and passing arrays; their errors; and what their statements cost.

#include <array>
#include <sstream>

#include "model.hpp"

using vx::range;

BOOST_FIXTURE_TEST_SUITE(basics, with_dice)

BOOST_AUTO_TEST_CASE(arrays_are_made_copied_and_read) {
    vx::array<float> a(ctx, {2, 3}, {1, 2, 3, 4, 5, 6});
    const vx::array copy = a;
    a.set({-1, 0}, 9);
    BOOST_TEST(a.at({1, 0}) == 9);
    BOOST_TEST(copy.at({1, -3}) == 4);
    BOOST_TEST((a.shape() == vx::extents{2, 3} && a.rank() == 2 && a.size() == 6));
    BOOST_TEST(((a + a(0)).shape() == a.shape() && (a + 1).size() == 6 && (a * 2).context() == ctx));
    BOOST_TEST(equals(vx::full(ctx, {}, 2.5), {{}, {2.5}}));
    BOOST_TEST(vx::zeros<int>(ctx, {1, 1, 1, 1, 1, 1, 1, 2}).rank() == 8U);
    std::ostringstream text;
    text << a.shape();
    BOOST_TEST(text.str() == "{2, 3}");

    std::vector<float> host = {6, 5, 4, 3, 2, 1};
    vx::copy_async(host, a).wait();
    vx::copy_async(copy, host).wait();
    BOOST_TEST((a.at({0, 0}) == 6 && host == copy.to_host()));
}

BOOST_AUTO_TEST_CASE(an_empty_array_takes_the_shape_of_its_value) {
    const vx::vector<float> x(ctx, {1, 2, 3});
    vx::array<float> outer;
    outer = vx::reshape(x, {-1, 1}) * x;
    BOOST_TEST(equals(outer, {{3, 3}, {1, 2, 3, 2, 4, 6, 3, 6, 9}}));
    auto none = vx::zeros<float>(ctx, {0, 3});
    none = x;
    BOOST_TEST(none.shape() == (vx::extents{0, 3}));
    none = outer * 1;
    BOOST_TEST(none.shape() == outer.shape());
    BOOST_TEST(holds(vx::vector(vx::diagonal(outer, 1)), {2, 6}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::array<float>(vx::coordinate(0)); }, {"broadcast_to"}));
}

BOOST_AUTO_TEST_CASE(positions_take_the_shape_of_their_statement) {
    auto a = vx::zeros<int>(ctx, {3, 20});
    for (const int axis : {0, -1}) {
        a = 100 * vx::coordinate(axis) + vx::element_index();
        BOOST_TEST(equals(
            a, tabulate({3, 20}, [&](const place& at) { return 100 * at[-axis] + 20 * at[0] + at[1]; })));
    }
    vx::transpose(a) = vx::element_index();
    BOOST_TEST(equals(a, tabulate({3, 20}, [](const place& at) { return 3 * at[1] + at[0]; })));
    BOOST_TEST(equals(vx::array<int>(ctx, {2, 2}, vx::transpose(vx::broadcast_to(vx::coordinate(0), {2, 2}))),
                      {{2, 2}, {0, 1, 0, 1}}));
    const vx::array<float> line(ctx, vx::linspace<float>(0.1, 0.7, 13));
    BOOST_TEST(equals(line, tabulate({13}, [](const place& at) { return 0.1L + at[0] * 0.05L; }), 1e-7));
    BOOST_TEST((line.at({0}) == 0.1F && line.at({12}) == 0.7F));
}

BOOST_AUTO_TEST_CASE(a_wrong_shape_names_both_and_writes_nothing) {
    const table values = random_table({2, 3});
    vx::array<int> a = values.on<int>(ctx);
    vx::vector<int> x(ctx, 6), one(ctx, 1);
    BOOST_TEST(throws<vx::size_error>([&] { a = a + vx::transpose(a); }, {"{2, 3}", "{3, 2}"}));
    BOOST_TEST(throws<vx::size_error>([&] { a(0) = a; }, {"{2, 3}", "{3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { a = x; }, {"{6}", "{2, 3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { x = a; }, {"{6}", "{2, 3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::vector<int>{a}; }, {"{2, 3}", "flatten"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::tie(a, x) = 0; }, {"{6}", "{2, 3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { x = vx::tile(a, 1); }, {"{2, 3}", "flatten"}));
    BOOST_TEST(throws<vx::size_error>([&] { x = x + one; }, {"sizes 6 and 1"}));
    BOOST_TEST(throws<vx::size_error>([&] { a(2); }, {"index 2", "{2, 3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { a(0, 0, 0); }, {"too many"}));
    BOOST_TEST(throws<vx::size_error>([&] { a.at({0}); }, {"{2, 3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { a(range({}, {}, 0)); }, {"step"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::reshape(a, {4, -1}); }, {"{2, 3}", "{4, -1}"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::zeros<int>(ctx, {2, -3}); }, {"negative"}));
    BOOST_TEST(throws<vx::size_error>(
        [&] {
            vx::zeros<int>(ctx, {1, 1, 1, 1, 1, 1, 1, 1, 1});
        },
        {"at most 8"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::array<int>(ctx, {2, 2}, {1, 2, 3}); }, {"{2, 2}", "3"}));
    BOOST_TEST(equals(a, values));
}

BOOST_AUTO_TEST_CASE(only_views_that_overlap_need_a_temporary) {
    const table old = random_table({40, 40});
    vx::array<int> a = old.on<int>(ctx);
    const auto buffers_for = [&](const auto& statement) {
        ctx.release_scratch();
        const auto before = ctx.stats().allocations;
        statement();
        return ctx.stats().allocations - before;
    };
    auto left = a(range(), range(0, 20)), right = a(range(), range(20, {}));
    BOOST_TEST(buffers_for([&] { vx::tie(left, right) = std::tuple(right, left); }) == 0U);
    BOOST_TEST(buffers_for([&] { swap(left, right); }) == 0U);
    BOOST_TEST(buffers_for([&] { a = vx::transpose(a); }) == 1U);
    BOOST_TEST(buffers_for([&] { a -= a(1); }) == 1U);
    BOOST_TEST(equals(a, tabulate({40, 40}, [&](const place& at) {
                          return old({at[1], at[0]}) - old({at[1], 1});
                      })));
    BOOST_TEST(buffers_for([&] { a(range(1, -1)) = a(range(2, {})) + a(range(0, -2)); }) == 1U);
}

BOOST_AUTO_TEST_CASE(new_extents_offsets_and_shifts_build_nothing) {
    const auto run = [&](int rows, int cols, int by) {
        auto a = vx::zeros<float>(ctx, {rows, cols}), b = a;
        const vx::vector<float> x(ctx, rows);
        b(range(by, {}), range(by, {})) = a(range(0, -by), range(0, -by)) + 1;
        b = vx::roll(a, by - 3, 1);
        vx::flatten(b) = vx::broadcast(x, {.shape = {rows, cols}, .axes = {0}});
    };
    run(390, 485, 1);
    const auto before = ctx.stats().source_builds;
    for (const int by : {3, 5, 7}) run(400 + by, 500 + by, by);
    BOOST_TEST(ctx.stats().source_builds == before);
}

BOOST_AUTO_TEST_CASE(a_repeated_statement_follows_its_shapes) {
    vx::vector<int> memory(ctx, 6);
    for (const vx::extents& shape : {vx::extents{2, 3}, {3, 2}, {2, 3}}) {
        for (const int by : {0, 1}) {
            vx::array<int> a(ctx, shape, memory.buffer());
            a = vx::roll(vx::broadcast_to(vx::coordinate(1), shape), by, 1);
            a += vx::coordinate(0);
            BOOST_TEST(equals(a, tabulate(shape, [&](const place& at) {
                                  return (at[1] + shape[1] - by) % shape[1] + at[0];
                              })));
        }
    }
}

BOOST_AUTO_TEST_CASE(tie_takes_lists_one_value_and_compound_assignments) {
    std::array f = {vx::zeros<float>(ctx, {2, 2}), vx::zeros<float>(ctx, {2, 2})};
    vx::scalar<float> total(ctx);
    vx::tie(f) = 1;
    vx::tie(f) += std::array{f[1] * 2, f[0] * 4};
    vx::tie(f[0], total) = std::tuple(f[0] * f[1](0), vx::sum_of(f[1]));
    vx::tie(f) /= total;
    BOOST_TEST(equals(f[0], {{2, 2}, {0.75, 0.75, 0.75, 0.75}}, 1e-6));
    BOOST_TEST(equals(f[1], {{2, 2}, {0.25, 0.25, 0.25, 0.25}}, 1e-6));
}

BOOST_AUTO_TEST_CASE(kernels_take_arrays_and_contiguous_views) {
    const vx::kernel add(
        ctx,
        "kernel void add(global int* y, global const int* x) { y[get_global_id(0)] += x[get_global_id(0)]; }",
        "add");
    vx::array<int> a(ctx, {3, 2}, {1, 2, 3, 4, 5, 6});
    add(6, a, vx::full(ctx, {3, 2}, 10));
    add(2, a(1), a(0));
    add(2, a(0), std::as_const(a)(2));
    BOOST_TEST(equals(a, {{3, 2}, {26, 28, 24, 26, 15, 16}}));
    BOOST_TEST(throws<vx::argument_error>([&] { add(3, a(range(), 0), a); }, {"contiguous"}));
    BOOST_TEST(throws<vx::argument_error>([&] { add(2, a(1), a); }, {"overlaps"}));
}

BOOST_AUTO_TEST_SUITE_END()
