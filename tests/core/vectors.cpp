#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(vectors, on_device)

using element_types = std::tuple<std::int8_t, std::uint16_t, std::int64_t, float, cdouble>;

BOOST_AUTO_TEST_CASE_TEMPLATE(construction, T, element_types) {
    // Fills double a block of 64 KiB, so the longest crosses that with every type.
    for (const std::size_t n : {0, 1, 7, 150'001}) {
        const std::vector<T> values = random_values<T>(n, n, 0, 100);
        BOOST_TEST(holds(vx::vector<T>(ctx, n), std::vector<T>(n)));
        BOOST_TEST(holds(vx::vector<T>(ctx, n, T(3)), std::vector<T>(n, T(3))));
        BOOST_TEST(holds(vx::vector<T>(ctx, values), values));
    }
}

BOOST_AUTO_TEST_CASE(any_contiguous_range_will_do) {
    const std::array<int, 3> array = {1, 2, 3};
    const int plain[] = {4, 5};
    BOOST_TEST(holds(vx::vector(ctx, array), {1, 2, 3}));
    BOOST_TEST(holds(vx::vector(ctx, plain), {4, 5}));
    BOOST_TEST(holds(vx::vector<int>(ctx, std::span(array).last(2)), {2, 3}));
    BOOST_TEST(holds(vx::vector<int>(ctx, {6}), {6}));
    BOOST_TEST(holds(vx::vector<long long>(ctx, {7, 8}), {7, 8}));
}

BOOST_AUTO_TEST_CASE(a_buffer_is_shared) {
    vx::vector<int> x(ctx, {1, 2, 3});
    const vx::vector<int> alias(ctx, x.buffer());
    x += x;
    BOOST_TEST(holds(alias, {2, 4, 6}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::vector<double>(ctx, x.buffer()); }, {"12", "8"}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::vector<int>(vx::context(ctx.device()), x.buffer()); }));
}

BOOST_AUTO_TEST_CASE(a_buffer_over_host_memory_need_not_be_aligned_to_a_pack) {
    alignas(128) std::array<int, 41> host = {};
    std::iota(host.begin(), host.end(), -1);
    const boost::compute::buffer buffer(ctx.queue().get_context(), 40 * sizeof(int),
                                        CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, &host[1]);
    vx::vector<int> x(ctx, buffer);
    x += x;
    BOOST_TEST(matches(x, 40, [](std::size_t i) { return 2 * i; }));
}

BOOST_AUTO_TEST_CASE(copies_are_deep) {
    vx::vector<int> x(ctx, {1, 2, 3});
    const vx::vector<int> constructed = x;
    vx::vector<int> was_empty;
    vx::vector<int> was_full(ctx, 3);
    was_empty = x;
    was_full = x;
    x += x;
    BOOST_TEST(holds(constructed, {1, 2, 3}));
    BOOST_TEST(holds(was_empty, {1, 2, 3}));
    BOOST_TEST(holds(was_full, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(moves_take_the_buffer_and_leave_a_usable_vector) {
    static_assert(std::is_nothrow_move_constructible_v<vx::vector<int>>);
    std::array<vx::vector<int>, 2> pair = {vx::vector<int>(ctx, {1, 2, 3})};
    cl_mem buffer = pair[0].buffer().get();
    pair[1] = std::move(pair[0]);
    BOOST_TEST(pair[1].buffer().get() == buffer);
    BOOST_TEST(pair[0].to_host().empty());
    BOOST_TEST(pair[0].map().empty());
    BOOST_TEST(vx::sum(pair[0]) == 0);
    BOOST_TEST(throws<vx::size_error>([&] { pair[1] += pair[0]; }, {"3", "0"}));
    pair[0] = pair[1] + pair[1];
    BOOST_TEST(holds(pair[0], {2, 4, 6}));
    std::swap(pair[0], pair[1]);
    BOOST_TEST(pair[0].buffer().get() == buffer);
}

BOOST_AUTO_TEST_CASE(vectors_live_in_standard_containers) {
    std::vector<vx::vector<int>> rows(2, vx::vector<int>(ctx, 4, 1));
    for (const int size : {3, 1, 2}) rows.emplace_back(ctx, size, size);
    rows[1] += rows[1];
    rows.erase(rows.begin());
    std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.size() < b.size(); });
    const std::vector<vx::vector<int>> copies = rows;
    BOOST_TEST(holds(copies.front(), {1}));
    BOOST_TEST(holds(copies.back(), {2, 2, 2, 2}));
}

BOOST_AUTO_TEST_CASE(an_empty_vector_takes_the_size_and_context_of_an_expression) {
    const vx::vector<int> x(ctx, {1, 2, 3});
    vx::vector<int> without_context;
    vx::vector<int> elsewhere{vx::context(ctx.device())};
    without_context = x + x;
    elsewhere = x + x;
    const vx::vector deduced = x + x;
    BOOST_TEST((elsewhere.context() == ctx));
    BOOST_TEST(holds(without_context, {2, 4, 6}));
    BOOST_TEST(holds(elsewhere, {2, 4, 6}));
    BOOST_TEST(holds(deduced, {2, 4, 6}));
}

BOOST_AUTO_TEST_CASE(resize_keeps_what_fits) {
    vx::vector<short> x(ctx, {1, 2, 3});
    x.resize(5);
    BOOST_TEST(holds(x, {1, 2, 3, 0, 0}));
    x.resize(2);
    x.resize(3, 9);
    BOOST_TEST(holds(x, {1, 2, 9}));
    x.resize(0);
    BOOST_TEST(x.empty());
    x.resize(1);
    BOOST_TEST(holds(x, {0}));
    BOOST_TEST(throws<vx::argument_error>([] { vx::vector<short>().resize(1); }, {"context"}));
}

BOOST_AUTO_TEST_CASE(at_reads_one_element) {
    const vx::vector<cfloat> x(ctx, {{1, 2}, {3, 4}});
    BOOST_TEST(x.at(1) == cfloat(3, 4));
    BOOST_TEST(throws<vx::size_error>([&] { x.at(7); }, {"7", "2"}));
}

BOOST_AUTO_TEST_CASE(copy_goes_both_ways) {
    vx::vector<int> x(ctx, 3);
    std::array<int, 3> host = {1, 2, 3};
    vx::copy(host, x);
    host.fill(0);
    vx::copy(x, host);
    BOOST_TEST((host == std::array{1, 2, 3}));
    std::vector<int> longer(5);
    BOOST_TEST(throws<vx::size_error>([&] { vx::copy(x, longer); }, {"3", "5"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::copy(longer, x); }, {"3", "5"}));
    BOOST_TEST(holds(x, {1, 2, 3}));
}

BOOST_AUTO_TEST_CASE(a_mapping_reads_and_writes) {
    vx::vector<int> x(ctx, {1, 2, 3});
    x += x;
    for (int& value : x.map()) value += 1;
    x += x;
    {
        const auto mapped = std::as_const(x).map();
        BOOST_TEST(std::ranges::equal(mapped, std::array{6, 10, 14}));
        BOOST_TEST(throws<vx::argument_error>([&] { x += x; }, {"mapped"}));
    }
    BOOST_TEST(holds(x, {6, 10, 14}));
    const auto outlives_its_vector = vx::vector<int>(ctx, {4, 5}).map();
    BOOST_TEST(outlives_its_vector[1] == 5);
}

BOOST_AUTO_TEST_CASE(every_compound_assignment) {
    sample<int> x(ctx, 37, 1, 0, 1000);
    const sample<int> y(ctx, 37, 2, 1, 5);
    const auto update = [](auto& a, const auto& b) {
        a += b, a *= b, a -= 3, a <<= b, a ^= 0x55, a /= b, a |= b, a %= 1001, a >>= 1, a &= 0x1fd;
    };
    update(x, y);
    BOOST_TEST(matches(x, 37, [&](std::size_t i) {
        int value = x[i];
        update(value, y[i]);
        return value;
    }));
    x = 7;
    BOOST_TEST(holds(x, std::vector(37, 7)));
}

BOOST_AUTO_TEST_SUITE_END()
