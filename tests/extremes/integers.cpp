// Integers at the ends of their ranges, against the host's arithmetic in 128 bits.

#include <algorithm>
#include <utility>

#include "core/common.hpp"

namespace {

__extension__ using wide = __int128;

/// Odd, so that every value also lands after the last whole pack of some run.
constexpr std::size_t integer_count = 515;

template <class T>
sample<T> near_the_ends(const vx::context& ctx, std::uint64_t seed) {
    std::mt19937_64 engine(seed);
    const std::uint64_t ends[] = {0, std::uint64_t(std::numeric_limits<T>::max()), 1ULL << (4 * sizeof(T))};
    std::vector<T> values(integer_count);
    for (T& value : values) value = T(engine() % 4 == 0 ? engine() : ends[engine() % 3] + engine() % 5 - 2);
    return {ctx, values};
}

/// Widening on the device shows bits that a compiler has kept above the type's own.
template <class T, class Reference>
support::verdict wraps_as(const vx::vector<std::int64_t>& got, const Reference& expected) {
    return matches(got, integer_count, [&](std::size_t i) { return std::int64_t(T(expected(i))); });
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(integers, on_device)

using integer_types = std::tuple<std::uint16_t, int, unsigned, std::int64_t>;

BOOST_AUTO_TEST_CASE_TEMPLATE(every_operation_wraps, T, integer_types) {
    using R = decltype(T() + T());
    const sample<T> x = near_the_ends<T>(ctx, 1), y = near_the_ends<T>(ctx, 2);
    vx::vector<std::int64_t> sum, difference, product, negative, size, quotient, rest, left, right, order;
    vx::tie(sum, difference, product, negative, size, quotient, rest, left, right, order) =
        std::tuple(x + y, x - y, x * y, -x, abs(x), x / y, x % y, x << y, x >> y,
                   (x + 1 > x) + 2 * (abs(x) >= 0) + 4 * (x * 2 / 2 == x));
    const auto a = [&](std::size_t i) { return wide(x[i]); };
    const auto b = [&](std::size_t i) { return wide(y[i]); };
    const auto places = [&](std::size_t i) { return y[i] & (8 * sizeof(R) - 1); };
    using std::size_t;
    BOOST_TEST(wraps_as<R>(sum, [&](size_t i) { return a(i) + b(i); }));
    BOOST_TEST(wraps_as<R>(difference, [&](size_t i) { return a(i) - b(i); }));
    BOOST_TEST(wraps_as<R>(product, [&](size_t i) { return a(i) * b(i); }));
    BOOST_TEST(wraps_as<R>(negative, [&](size_t i) { return -a(i); }));
    BOOST_TEST(wraps_as<R>(size, [&](size_t i) { return std::max(a(i), -a(i)); }));
    BOOST_TEST(wraps_as<R>(quotient, [&](size_t i) { return b(i) == 0 ? 0 : a(i) / b(i); }));
    BOOST_TEST(wraps_as<R>(rest, [&](size_t i) { return b(i) == 0 ? 0 : a(i) % b(i); }));
    BOOST_TEST(wraps_as<R>(left, [&](size_t i) { return a(i) << places(i); }));
    BOOST_TEST(wraps_as<R>(right, [&](size_t i) { return a(i) >> places(i); }));
    BOOST_TEST(wraps_as<int>(order, [&](size_t i) {
        return (R(a(i) + 1) > a(i)) + 2 * (wide(R(std::max(a(i), -a(i)))) >= 0) +
               4 * (R(a(i) * 2) / 2 == a(i));
    }));
}

BOOST_AUTO_TEST_CASE(builtins_sums_and_scans_wrap) {
    const sample<int> x = near_the_ends<int>(ctx, 3), y = near_the_ends<int>(ctx, 4);
    vx::vector<std::int64_t> short_product, high;
    vx::tie(short_product, high) = std::tuple(mad24(x, y, x), mad_hi(x, y, x));
    BOOST_TEST(wraps_as<int>(short_product, [&](std::size_t i) { return wide(x[i]) * y[i] + x[i]; }));
    BOOST_TEST(wraps_as<int>(high, [&](std::size_t i) { return (wide(x[i]) * y[i] >> 32) + x[i]; }));

    const sample<std::int64_t> z = near_the_ends<std::int64_t>(ctx, 5);
    wide total = 0;
    BOOST_TEST(wraps_as<std::int64_t>(vx::cumsum(z), [&](std::size_t i) { return total += z[i]; }));
    BOOST_TEST(vx::sum(z) == std::int64_t(total));
}

using vector_and_scalar_types =
    std::tuple<std::pair<int, std::size_t>, std::pair<int, unsigned>, std::pair<unsigned, int>,
               std::pair<std::uint64_t, int>, std::pair<std::int64_t, std::uint64_t>>;

BOOST_AUTO_TEST_CASE_TEMPLATE(a_host_integer_compares_by_its_value, Types, vector_and_scalar_types) {
    using T = typename Types::first_type;
    using Scalar = typename Types::second_type;
    const sample<T> x = near_the_ends<T>(ctx, 6);
    vx::vector<int> order;
    for (const Scalar c : {Scalar(0), Scalar(2), Scalar(-1), std::numeric_limits<Scalar>::min()}) {
        order = (x < c) + 2 * (c <= x) + 4 * (x == c) + 8 * (x != c);
        BOOST_TEST(matches(order, integer_count, [&](std::size_t i) {
            return (std::cmp_less(x[i], c) ? 1 : 2) + (std::cmp_equal(x[i], c) ? 4 : 8);
        }));
    }
}

BOOST_AUTO_TEST_CASE(a_count_keeps_its_neighbours_sign) {
    const vx::vector<int> k(ctx, {-3, 0, 2, 100});
    const std::size_t n = k.size();
    const auto i = vx::element_index(ctx, n);
    vx::vector<float> centred, shifted, scaled, bounded, quotient, chosen;
    vx::tie(centred, shifted, scaled, bounded, quotient, chosen) = std::tuple(
        (i - n / 2) * 0.5F, abs(i - n + n / 2), (i - 2) * n + (k + n), clamp(k, 0, n - 1) + min(k, SIZE_MAX),
        (k - 1U) / n + k % 2U + ((i - n) >> 1), where(k < n, k, n));
    BOOST_TEST(holds(centred, {-1, -0.5, 0, 0.5}));
    BOOST_TEST(holds(shifted, {2, 1, 0, 1}));
    BOOST_TEST(holds(scaled, {-7, 0, 6, 108}));
    BOOST_TEST(holds(bounded, {-3, 0, 4, 103}));
    BOOST_TEST(holds(quotient, {-4, -2, -1, 23}));
    BOOST_TEST(holds(chosen, {-3, 0, 2, 4}));
    BOOST_TEST(vx::min(i - n + n / 2) == -2);
}

BOOST_AUTO_TEST_CASE(a_negative_bound_leaves_an_unsigned_vector_alone) {
    vx::vector<unsigned> u(ctx, {1, 200, UINT_MAX});
    BOOST_TEST(throws<vx::argument_error>([&] { u = min(u, -5); }, {"-5", "does not fit"}));
    BOOST_TEST(throws<vx::argument_error>([&] { u = u / -2; }, {"-2", "does not fit"}));
    u = clamp(u, -5, 100);
    BOOST_TEST(holds(u, {1, 100, 100}));
}

BOOST_AUTO_TEST_CASE(hashes_keep_the_bits_of_cpp) {
    const sample<int> x = near_the_ends<int>(ctx, 7);
    const auto i = vx::element_index(ctx, integer_count);
    const auto golden = [](const auto& k) { return (k * 0x9E3779B97F4A7C15ULL) >> 32; };
    const auto knuth = [](const auto& k) { return k * 2654435761U; };
    const auto congruential = [](const auto& k) { return ((k * 1664525U + 1013904223U) >> 8) % 1000; };
    const auto split_mix = [](const auto& k) {
        const auto z = k + std::uint64_t{0x9E3779B97F4A7C15};
        return (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
    };
    const auto bucket = [](const auto& k) {
        return (k * 6364136223846793005ULL + 1) % 1009 + k % 4294967291U;
    };
    vx::vector<std::uint64_t> a, b, c, d, e;
    vx::tie(a, b, c, d, e) = std::tuple(golden(i), knuth(x), congruential(x), split_mix(i), bucket(x));
    BOOST_TEST(matches(a, integer_count, [&](std::int64_t k) { return golden(k); }));
    BOOST_TEST(matches(b, integer_count, [&](std::size_t k) { return knuth(x[k]); }));
    BOOST_TEST(matches(c, integer_count, [&](std::size_t k) { return congruential(x[k]); }));
    BOOST_TEST(matches(d, integer_count, [&](std::int64_t k) { return split_mix(k); }));
    BOOST_TEST(matches(e, integer_count, [&](std::size_t k) { return bucket(x[k]); }));

    // One statement, whose reading follows its scalar.
    vx::vector<float> unit;
    for (const std::uint64_t factor : {0x9E3779B97F4A7C15ULL, 3ULL, 0x9E3779B97F4A7C15ULL}) {
        unit = (i - 9) * factor;
        const auto expected = [&](std::int64_t k) {
            return factor == 3 ? wide(3 * (k - 9)) : (k - 9) * factor;
        };
        BOOST_TEST(matches(
            unit, integer_count, [&](std::size_t k) { return 1.0L * expected(k); }, 1e-6));
    }
}

BOOST_AUTO_TEST_CASE(wide_counts_saturate_and_stay_odd_or_even) {
    constexpr std::int64_t far = std::int64_t{1} << 32;
    const vx::vector<std::int64_t> n(ctx, {far, -far, far + 1, -far - 1, 3});
    const vx::vector<float> one(ctx, 5, 1);
    BOOST_TEST(holds(vx::vector(ldexp(one, n)), {infinity, 0, infinity, 0, 8}));
    BOOST_TEST(holds(vx::vector(pown(-2 * one, n)), {infinity, 0, -infinity, 0, -8}, 1e-6));
    BOOST_TEST(holds(vx::vector(rootn(8 * one, n)), {1, 1, 1, 1, 2}, 1e-6));
    BOOST_TEST(vx::min(ldexp(one, far)) == infinity);
    BOOST_TEST(vx::min(ldexp(one, vx::vector<unsigned>(ctx, 5, UINT_MAX))) == infinity);
}

BOOST_AUTO_TEST_SUITE_END()
