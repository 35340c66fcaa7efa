// Floating results that fit their type, although a step on the plain way to them does not.

#include <cmath>

#include "core/common.hpp"

namespace {

/// Checks the whole vector, and the same values as rows and as columns.
template <class T, class Reduce>
support::verdict reduces_to(const vx::context& ctx, const std::vector<T>& values, exact expected,
                            const Reduce& reduce) {
    const vx::vector<T> x(ctx, values);
    const std::size_t n = values.size();
    const vx::vector rows =
        reduce(vx::vector(vx::tile(x, 2)), vx::axis_options{.shape = {2, n}, .axes = {1}});
    const vx::vector columns = reduce(vx::vector(vx::broadcast(x, {.shape = {n, 3}, .axes = {0}})),
                                      vx::axis_options{.shape = {n, 3}, .axes = {0}});
    for (const exact got :
         {support::widen(reduce(x)), support::widen(rows.at(1)), support::widen(columns.at(2))}) {
        if (got != expected && !(std::abs(got - expected) <= 1e-5L * std::abs(expected)))
            return support::failure("got ", got, ", not ", expected);
    }
    return true;
}

constexpr auto take_mean = [](const auto&... given) { return vx::mean(given...); };
constexpr auto take_variance = [](const auto&... given) { return vx::variance(given...); };
constexpr auto take_product = [](const auto&... given) { return vx::prod(given...); };

template <class T>
std::vector<T> in_turns(std::size_t n, T even, T odd) {
    std::vector<T> values(n, even);
    for (std::size_t i = 1; i < n; i += 2) values[i] = odd;
    return values;
}

/// `large` is near the end of the range, and `root` near its square root.
template <class T>
void check_statistics(const vx::context& ctx, T large, T root) {
    BOOST_TEST(reduces_to(ctx, std::vector(1000, large), large, take_mean));
    BOOST_TEST(reduces_to(ctx, std::vector(1000, 1 / root / 1000), 1 / root / 1000, take_mean));
    for (const T constant : {large, large / T(7e10)})
        BOOST_TEST(reduces_to(ctx, std::vector(1000, constant), 0, take_variance));
    BOOST_TEST(reduces_to(ctx, in_turns(1000, root, -root), 1.0L * root * root, take_variance));
    BOOST_TEST(reduces_to(ctx, in_turns(1000, large, -large / 2), INFINITY, take_variance));
    BOOST_TEST(reduces_to(ctx, in_turns<T>(4096, 2, 0.5), 1, take_product));
    const T power = std::ldexp(T(1), std::ilogb(root));
    BOOST_TEST(reduces_to(ctx, in_turns(4097, -power, 1 / power), -power, take_product));
    BOOST_TEST(reduces_to(ctx, in_turns<T>(4096, large, 1), INFINITY, take_product));
    std::vector<T> with_zero(4096, large);
    with_zero[4000] = 0;
    BOOST_TEST(reduces_to(ctx, with_zero, 0, take_product));
}

bool is_negative_zero(float value) { return value == 0 && std::signbit(value); }

template <class Target, class Value>
constexpr bool can_assign = requires(Value value) {
    std::declval<Target>() = value;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(floats, on_device)

BOOST_AUTO_TEST_CASE(statistics_of_floats) { check_statistics(ctx, 3e38F, 1.5e19F); }
BOOST_AUTO_TEST_CASE(statistics_of_doubles, *boost::unit_test::label("doubles")) {
    check_statistics(ctx, 1.7e308, 1e154);
}
BOOST_AUTO_TEST_CASE(doubles_within_the_range_of_floats, *boost::unit_test::label("doubles")) {
    BOOST_TEST(reduces_to(ctx, std::vector(1000, 3e38), 3e38, take_mean));
    BOOST_TEST(reduces_to(ctx, in_turns(1000, 1.5e19, -1.5e19), 2.25e38, take_variance));
    BOOST_TEST(reduces_to(ctx, in_turns(4096, 2.0, 0.5), 1, take_product));
}

BOOST_AUTO_TEST_CASE(statistics_of_complex_values) {
    BOOST_TEST(reduces_to(ctx, std::vector(100, cfloat(3e38F, -1)), {3e38F, -1}, take_mean));
    BOOST_TEST(reduces_to(ctx, in_turns<cfloat>(100, {1e19F, 1e19F}, {-1e19F, -1e19F}), 2e38, take_variance));
    BOOST_TEST(reduces_to(ctx, in_turns<cfloat>(4098, {0, 2}, {0.5, 0}), {0, 1}, take_product));
}

BOOST_AUTO_TEST_CASE(real_transforms_reach_the_end_of_the_range_and_start_real) {
    // One pass, Bluestein's convolution of an odd and an even length, and a pass that only separates.
    for (const std::size_t n : {8, 101, 202, 1 << 16}) {
        BOOST_TEST_CONTEXT(n << " points") {
            sample<float> x(ctx, n, n, 0, 1);
            vx::vector<cfloat> spectrum = vx::rfft(x);
            BOOST_TEST(spectrum.at(0).imag() == 0);
            BOOST_TEST((n % 2 == 1 || spectrum.at(n / 2).imag() == 0));
            x = vx::where(vx::element_index() == 0, 2e38F, 0);
            spectrum = vx::rfft(x);
            BOOST_TEST(holds(spectrum, std::vector(n / 2 + 1, 2e38F), 1e-5));
        }
    }
}

BOOST_AUTO_TEST_CASE(scans_keep_the_sign_of_zero) {
    for (const std::size_t n : {1, 37, 100'003}) {
        const vx::vector<float> x(ctx, n, -0.0F);
        vx::vector<float> sums;
        vx::inclusive_scan(x, sums);
        BOOST_TEST(std::ranges::all_of(sums.to_host(), is_negative_zero));
        vx::inclusive_scan(vx::vector<float>(ctx, n, 0.0F), sums);
        BOOST_TEST(std::ranges::none_of(sums.to_host(), is_negative_zero));
        vx::exclusive_scan(x, sums);
        BOOST_TEST(std::ranges::none_of(sums.to_host(), is_negative_zero));
    }
}

BOOST_AUTO_TEST_CASE(views_and_helpers_of_nothing_are_empty) {
    for (const vx::vector<float>& x : {vx::vector<float>(ctx), vx::vector<float>()}) {
        const auto is_empty = [&](const auto& e) { return vx::vector<float>(ctx, e).empty(); };
        BOOST_TEST((is_empty(vx::reverse(x)) && is_empty(vx::tile(x, 3)) && is_empty(x.slice(0, 0))));
        BOOST_TEST((is_empty(vx::gather(x, vx::cast<int>(x))) && is_empty(vx::cumsum(x))));
        BOOST_TEST((is_empty(vx::fftshift(x)) && is_empty(vx::ifftshift(x, {.shape = {0, 4}}))));
        BOOST_TEST((is_empty(vx::fftfreq<float>(0)) && is_empty(vx::rfftfreq<float>(0))));
        BOOST_TEST(is_empty(vx::stencil(x, {1, 2}, 0)));
        BOOST_TEST(is_empty(vx::broadcast(x, {.shape = {3, 0}, .axes = {1}})));
    }
}

BOOST_AUTO_TEST_CASE(a_new_vector_needs_a_size) {
    BOOST_TEST(
        throws<vx::size_error>([&] { vx::vector<float>(ctx, vx::random::normal<float>(1)); }, {"(ctx, n)"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::vector<float>(2 * vx::scalar<float>(ctx)); }, {"size"}));
}

BOOST_AUTO_TEST_CASE(a_temporary_is_written_or_cannot_be_assigned) {
    vx::vector<int> x(ctx, {1, 2}), y(ctx, {3, 4});
    const vx::vector<cfloat> z(ctx, 2);
    using reversed = decltype(vx::reverse(x + 1));
    using const_slice = decltype(z.slice(0, 1));
    static_assert(!can_assign<reversed, reversed> && !can_assign<reversed, int>);
    static_assert(!can_assign<const_slice, const_slice> && !can_assign<decltype(conj(z)), decltype(conj(z))>);
    static_assert(!can_assign<decltype(z.at(0)), cfloat> && !can_assign<decltype(x.context()), vx::context>);
    static_assert(!std::is_assignable_v<decltype(x.map()), decltype(x.map())>);

    auto e = x + x;
    e = y + y;
    vx::vector<int>(ctx, x.buffer()) = vx::vector(e);
    BOOST_TEST(holds(x, {6, 8}));
}

BOOST_AUTO_TEST_SUITE_END()
