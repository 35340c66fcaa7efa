// Sizes at which a loop gains a pack, a trip or a group, and indices beyond 32 bits.

#include <algorithm>
#include <set>

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(sizes, on_device)

namespace {

/// Every size to 35, and those around each power of two and three times it, up to 2^`last`.
std::set<std::size_t> edges(int first, int last) {
    std::set<std::size_t> sizes;
    for (std::size_t n = 1; n <= 35; ++n) sizes.insert(n);
    for (int exponent = first; exponent <= last; ++exponent) {
        const std::size_t power = std::size_t{1} << exponent;
        sizes.insert({power - 1, power, power + 1, power / 4 * 3 - 1, power / 4 * 3 + 1});
    }
    return sizes;
}

/// The data is small integers, so every result is exact, and one element missed or repeated shows.
template <class T>
void check_sizes(const vx::context& ctx, const std::set<std::size_t>& sizes) {
    for (const std::size_t n : sizes) {
        const std::vector<int> values = random_values<int>(n, n, 1, 9);
        const vx::vector x(ctx, std::vector<T>(values.begin(), values.end()));
        // The target stops short of its vector, whose last element must stay as it is.
        vx::vector<T> y(ctx, n + 1, T(99));
        y.slice(0, n) = x + x;
        BOOST_TEST_CONTEXT(n << " elements") {
            BOOST_TEST(matches(y, n + 1, [&](std::size_t i) { return i < n ? 2 * values[i] : 99; }));
            BOOST_TEST(close(vx::sum(x), std::accumulate(values.begin(), values.end(), 0), 0));
        }
    }
}

constexpr std::int64_t two_to_32 = std::int64_t{1} << 32;

}  // namespace

using widths = std::tuple<std::uint8_t, std::int16_t, float, double, cdouble>;

BOOST_AUTO_TEST_CASE_TEMPLATE(around_every_width_and_group, T, widths) { check_sizes<T>(ctx, edges(6, 12)); }

BOOST_AUTO_TEST_CASE(around_every_chunk, *boost::unit_test::label("long")) {
    check_sizes<std::uint8_t>(ctx, edges(13, 18));
    check_sizes<float>(ctx, edges(13, 20));
}

BOOST_AUTO_TEST_CASE(the_last_element_is_found) {
    for (const std::size_t n : edges(6, 12)) BOOST_TEST(vx::argmax(vx::element_index(ctx, n)) == n - 1);
}

BOOST_AUTO_TEST_CASE(an_empty_statement_launches_nothing) {
    vx::vector<float> x(ctx), y;
    const auto launches = ctx.stats().launches;
    x = 2 * x + y;
    y = vx::reverse(x);
    x = 1;
    BOOST_TEST((x.empty() && y.empty()));
    BOOST_TEST(ctx.stats().launches == launches);
}

BOOST_AUTO_TEST_CASE(the_option_chooses_the_shape) {
    for (const vx::kernel_shape shape : {vx::kernel_shape::cpu, vx::kernel_shape::gpu}) {
        check_sizes<float>(vx::context(ctx.device(), {.shape = shape}), {3, 1029});
    }
}

BOOST_AUTO_TEST_SUITE_END()

#if SIZE_MAX > UINT32_MAX
BOOST_FIXTURE_TEST_SUITE(beyond_32_bits, on_device, *boost::unit_test::disabled())

using sizes::two_to_32;

BOOST_AUTO_TEST_CASE(positions) {
    constexpr std::int64_t n = two_to_32 + 1003;
    BOOST_TEST(vx::sum(vx::element_index(ctx, n) >> 31) == two_to_32 / 2 + 2 * std::int64_t{1003});
}

BOOST_AUTO_TEST_CASE(a_vector_of_bytes) {
    constexpr std::size_t n = two_to_32 + 1003;
    if (ctx.device().facts().max_allocation < n) {
        BOOST_TEST(throws<vx::size_error>([&] { vx::vector<std::uint8_t>(ctx, n); }, {"4294968299"}));
        return;
    }
    vx::vector<std::uint8_t> x = vx::element_index(ctx, n) >> 31;
    x.slice(n - 500, n - 499) = 9;
    BOOST_TEST(x.at(0) == 0);
    BOOST_TEST(x.at(two_to_32 - 1) == 1);
    BOOST_TEST(x.at(two_to_32) == 2);
    BOOST_TEST(x.at(n - 1) == 2);
    BOOST_TEST(vx::argmax(x) == n - 500);
}

BOOST_AUTO_TEST_SUITE_END()
#endif
