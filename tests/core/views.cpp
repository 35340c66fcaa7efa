#include <algorithm>

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(views, on_device)

BOOST_AUTO_TEST_CASE(slices_at_every_alignment) {
    constexpr std::size_t n = 100;
    const sample<std::int16_t> x(ctx, n, 1, -1000, 1000);
    for (std::size_t from = 0; from <= 16; ++from) {
        for (std::size_t to = 0; to <= 16; ++to) {
            const std::size_t length = 60 + from;
            vx::vector<std::int16_t> y(ctx, n, 7);
            y.slice(to, to + length) = x.slice(from, from + length);
            BOOST_TEST(matches(y, n, [&](std::size_t i) { return i - to < length ? x[i - to + from] : 7; }),
                       "from " << from << " to " << to);
        }
    }
}

BOOST_AUTO_TEST_CASE(slices_with_steps) {
    vx::vector<int> x(ctx, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    BOOST_TEST(x.slice(1, 10, 3).size() == 3U);
    BOOST_TEST(x.slice(1, 2, 1000).size() == 1U);
    BOOST_TEST(x.slice(10, 10).empty());
    BOOST_TEST(holds(vx::vector(x.slice(1, 10, 2).slice(1, 5, 2)), {3, 7}));
    x.slice(0, 10, 2) += x.slice(1, 10, 2);
    x.slice(4, 4) = 100;
    BOOST_TEST(holds(x, {1, 1, 5, 3, 9, 5, 13, 7, 17, 9}));
}

BOOST_AUTO_TEST_CASE(a_slice_outside_the_vector_is_refused) {
    const vx::vector<int> x(ctx, 10);
    BOOST_TEST(throws<vx::size_error>([&] { x.slice(2, 11); }, {"11", "10"}));
    BOOST_TEST(throws<vx::size_error>([&] { x.slice(5, 4); }, {"5", "4"}));
    BOOST_TEST(throws<vx::size_error>([&] { x.slice(0, 4, 0); }, {"positive"}));
    BOOST_TEST(throws<vx::size_error>([&] { x.slice(0, 4, -1); }, {"positive"}));
}

BOOST_AUTO_TEST_CASE(overlapping_slices_read_the_old_values) {
    constexpr std::size_t length = 3000;
    constexpr std::size_t n = 2 * length + 16;
    using span = std::pair<std::size_t, std::size_t>;
    const span spans[] = {{0, 1}, {1, 1}, {16, 1}, {0, 2}, {1, 2}};
    for (const span& source : spans) {
        for (const span& target : spans) {
            sample<int> x(ctx, n, 2, 0, 1e6);
            const auto part = [&](const span& s) {
                return x.slice(s.first, s.first + length * s.second, static_cast<std::ptrdiff_t>(s.second));
            };
            part(target) = part(source);
            std::vector<int> expected = x.host;
            for (std::size_t i = 0; i < length; ++i)
                expected[target.first + i * target.second] = x[source.first + i * source.second];
            BOOST_TEST(holds(x, expected));
        }
    }
}

BOOST_AUTO_TEST_CASE(overlapping_sub_buffers_read_the_old_values) {
    const std::size_t shift =
        ctx.device().handle().get_info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8 / sizeof(int);
    const std::size_t length = 4 * shift + 3;
    const sample<int> whole(ctx, length + shift, 3, 0, 1e6);
    const auto part = [&](std::size_t start) {
        return vx::vector<int>(ctx, whole.buffer().create_subbuffer(CL_MEM_READ_WRITE, start * sizeof(int),
                                                                    length * sizeof(int)));
    };
    vx::vector<int> head = part(0), tail = part(shift);
    tail += head;
    BOOST_TEST(matches(tail, length, [&](std::size_t i) { return whole[i + shift] + whole[i]; }));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::tie(head, tail) = std::tuple(1, 2); }, {"overlap"}));
}

BOOST_AUTO_TEST_CASE(a_kernel_never_uses_a_buffer_beside_its_sub_buffer) {
    const std::size_t length = ctx.device().handle().get_info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    const vx::context fresh(ctx.queue());
    const std::vector<int> values = support::random_values<int>(2 * length, 4, 0, 1e6);
    vx::vector<int> whole(fresh, values);
    vx::vector<int> head(fresh, whole.buffer().create_subbuffer(CL_MEM_READ_WRITE, 0, length * sizeof(int)));
    const auto before = fresh.stats().allocations;
    head = whole.slice(length, 2 * length);
    BOOST_TEST(fresh.stats().allocations == before + 1, "the operand is copied first");
    BOOST_TEST(matches(head, length, [&](std::size_t i) { return values[length + i]; }));
    BOOST_TEST(throws<vx::argument_error>(
        [&] { vx::tie(head, whole.slice(length, 2 * length)) = std::tuple(1, 2); }, {"sub-buffer"}));
}

BOOST_AUTO_TEST_CASE(halves_swap_through_tie) {
    vx::vector<int> x(ctx, {1, 2, 3, 4, 5, 6});
    vx::tie(x.slice(0, 3), x.slice(3, 6)) = std::tuple(x.slice(3, 6), x.slice(0, 3));
    BOOST_TEST(holds(x, {4, 5, 6, 1, 2, 3}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::tie(x.slice(0, 3), x.slice(2, 5)) = std::tuple(1, 2); }));
}

BOOST_AUTO_TEST_CASE(reverse_in_place, *boost::unit_test::label("long")) {
    sample<float> x(ctx, std::size_t{1} << 20, 4);
    x = vx::reverse(x);
    BOOST_TEST(holds(x, std::vector(x.host.rbegin(), x.host.rend())));
}

BOOST_AUTO_TEST_CASE(views_nest) {
    for (const std::size_t period : {16, 5}) {
        const std::size_t n = 6 * period;
        const sample<cfloat> x(ctx, period, 5);
        const sample<std::uint8_t> order(ctx, n, 6, 0, static_cast<double>(period - 1));
        vx::vector<cfloat> tiled, picked;
        vx::vector<int> positions;
        vx::tie(tiled, picked, positions) =
            std::tuple(vx::reverse(vx::tile(vx::tile(-x, 2), 3)), vx::gather(vx::reverse(x), order),
                       vx::tile(vx::reverse(vx::element_index(period)), 6) + 100 * vx::element_index());
        BOOST_TEST(matches(tiled, n, [&](std::size_t i) { return -x[(n - 1 - i) % period]; }));
        BOOST_TEST(matches(picked, n, [&](std::size_t i) { return x[period - 1 - order[i]]; }));
        BOOST_TEST(matches(positions, n, [&](std::size_t i) { return period - 1 - i % period + 100 * i; }));
        BOOST_TEST(vx::vector(vx::tile(x, 0)).empty());
    }
}

BOOST_AUTO_TEST_CASE(a_vector_gathers_by_itself) {
    constexpr std::size_t n = 1001;
    sample<int> x(ctx, n, 7, 0, n - 1);
    x = vx::gather(x, x);
    BOOST_TEST(matches(x, n, [&](std::size_t i) { return x[x[i]]; }));
}

BOOST_AUTO_TEST_CASE(an_index_out_of_range_is_reported_at_the_next_synchronisation) {
    const vx::vector<int> x(ctx, {10, 20, 30});
    for (const int wrong : {3, -1, std::numeric_limits<int>::max()}) {
        for (const std::size_t at : {2, 36}) {
            std::vector<int> indices(37, 1), expected(37, 20);
            indices[at] = wrong;
            expected[at] = 0;
            const vx::vector<int> y = vx::gather(x, vx::vector(ctx, indices));
            BOOST_TEST(
                throws<vx::execution_error>([&] { at == 2 ? ctx.finish() : void(y.to_host()); }, {"gather"}));
            BOOST_TEST(holds(y, expected));
        }
    }
    BOOST_TEST(throws<vx::size_error>([&] { vx::vector(vx::gather(vx::vector<int>(ctx), x)); }, {"empty"}));
}

BOOST_AUTO_TEST_CASE(swapping_slices_exchanges_their_elements) {
    vx::vector<int> x(ctx, {1, 2, 3, 4});
    swap(x.slice(0, 2), x.slice(2, 4));
    BOOST_TEST(holds(x, std::vector{3, 4, 1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()
