#include <algorithm>
#include <cmath>

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(reductions, on_device)

constexpr std::size_t n = 5003;

namespace {

template <std::invocable<std::size_t> Term>
auto host_sum(const Term& term) {
    decltype(term(0)) total = 0;
    for (std::size_t i = 0; i < n; ++i) total += term(i);
    return total;
}

}  // namespace

using floating_types = std::tuple<float, cdouble>;

BOOST_AUTO_TEST_CASE_TEMPLATE(sums_and_their_kin, T, floating_types) {
    const sample<T> x(ctx, n, 1, -1, 2), y(ctx, n, 2, -1, 2);
    const double tolerance = 4 * std::numeric_limits<vx::magnitude_t<vx::vector<T>>>::epsilon();
    const auto total = host_sum([&](std::size_t i) { return x[i]; });
    const auto mean = total / static_cast<long double>(n);
    BOOST_TEST(close(vx::sum(x), total, tolerance));
    BOOST_TEST(close(vx::mean(x), mean, tolerance));
    BOOST_TEST(
        close(vx::dot(x, y), host_sum([&](std::size_t i) { return std::conj(x[i]) * y[i]; }), tolerance));
    BOOST_TEST(
        close(vx::norm(x), std::sqrt(host_sum([&](std::size_t i) { return std::norm(x[i]); })), tolerance));
    BOOST_TEST(close(vx::variance(x), host_sum([&](std::size_t i) { return std::norm(x[i] - mean); }) / n,
                     tolerance));
}

BOOST_AUTO_TEST_CASE(products) {
    const sample<cfloat> z(ctx, 21, 3, 0.5, 1.5);
    exact product = 1;
    for (std::size_t i = 0; i < z.size(); ++i) product *= z[i];
    BOOST_TEST(close(vx::prod(z), product, 1e-5));
    BOOST_TEST(vx::prod(vx::vector<std::int8_t>(ctx, 41, -2)) == -(std::int64_t{1} << 41));
}

BOOST_AUTO_TEST_CASE(a_hundred_million_tenths, *boost::unit_test::label("long")) {
    BOOST_TEST(close(vx::sum(vx::vector<float>(ctx, 100'000'000, 0.1F)), 1e8L * 0.1F, 1e-6));
}

BOOST_AUTO_TEST_CASE(the_same_bits_on_every_run, *boost::unit_test::label("long")) {
    const sample<float> x(ctx, 1'000'003, 4, -1e6, 1e6);
    const float first = vx::sum(x);
    for (int run = 0; run < 20; ++run) BOOST_TEST(vx::sum(x) == first);
}

BOOST_AUTO_TEST_CASE(infinities_survive_compensation) {
    std::vector<float> values(n, 1);
    values[100] = infinity;
    BOOST_TEST(vx::sum(vx::vector(ctx, values)) == infinity);
    values[n - 1] = -infinity;
    BOOST_TEST(std::isnan(vx::sum(vx::vector(ctx, values))));
    BOOST_TEST(vx::sum(vx::vector<float>(ctx, n, 3e38F)) == infinity);
}

BOOST_AUTO_TEST_CASE(norm_and_variance_of_awkward_values) {
    for (const float scale : {1e30F, 1e-30F}) {
        BOOST_TEST(close(vx::norm(vx::vector<float>(ctx, {3 * scale, 4 * scale})) / scale, 5, 1e-6));
    }
    BOOST_TEST(vx::norm(vx::vector<float>(ctx, 3)) == 0);
    BOOST_TEST(close(vx::variance(vx::vector<float>(ctx, {1e7F, 1e7F + 1, 1e7F + 1, 1e7F})), 0.25, 1e-6));
}

BOOST_AUTO_TEST_CASE(small_integers_accumulate_in_64_bits) {
    const vx::vector<int> x(ctx, n, -2'000'000'000);
    const vx::vector<std::uint16_t> y(ctx, n, 65535);
    BOOST_TEST(vx::sum(x) == -2'000'000'000 * std::int64_t{n});
    BOOST_TEST(vx::dot(y, y) == std::int64_t{65535} * 65535 * std::int64_t{n});
    BOOST_TEST(vx::mean(vx::vector<int>(ctx, {1, 2})) == 1.5);
}

BOOST_AUTO_TEST_CASE(extremes_are_the_first_of_their_equals) {
    const sample<std::int8_t> x(ctx, n, 5, -128, 127);
    const auto least = std::min_element(x.host.begin(), x.host.end());
    const auto greatest = std::max_element(x.host.begin(), x.host.end());
    BOOST_TEST((vx::minmax(x) == std::pair(*least, *greatest)));
    BOOST_TEST(vx::argmin(x) == static_cast<std::size_t>(least - x.host.begin()));
    BOOST_TEST(vx::argmax(x) == static_cast<std::size_t>(greatest - x.host.begin()));
}

BOOST_AUTO_TEST_CASE(nan_propagates_wherever_it_sits) {
    BOOST_TEST(std::isnan(vx::max(vx::vector<float>(ctx, {4, 3, not_a_number, 1}))));
    for (const std::size_t at : {0, 1, 7, 8, 255, 256, 4096, 5000, 5002}) {
        std::vector<float> values = random_values<float>(n, 6);
        values[at] = not_a_number;
        values[std::min(at + 9, n - 1)] = not_a_number;
        const vx::vector x(ctx, values);
        BOOST_TEST_CONTEXT("NaN at " << at) {
            BOOST_TEST((std::isnan(vx::min(x)) && std::isnan(vx::max(x))));
            BOOST_TEST((std::isnan(vx::sum(x)) && std::isnan(vx::norm(x))));
            BOOST_TEST(vx::argmin(x) == at);
            BOOST_TEST(vx::argmax(x) == at);
        }
    }
}

BOOST_AUTO_TEST_CASE(extremes_of_infinities) {
    for (const float value : {-infinity, infinity}) {
        const vx::vector<float> x(ctx, n, value);
        BOOST_TEST(vx::max(x) == value);
        BOOST_TEST(vx::min(x) == value);
        BOOST_TEST(vx::argmax(x) == 0U);
        BOOST_TEST(vx::argmin(x) == 0U);
    }
}

BOOST_AUTO_TEST_CASE(truth_values) {
    const sample<float> x(ctx, n, 7);
    BOOST_TEST(vx::count(x > 0.5) == host_sum([&](std::size_t i) { return std::size_t{x[i] > 0.5}; }));
    BOOST_TEST((vx::any(x > 0.99) && !vx::any(x > 1)));
    BOOST_TEST((vx::all(x > -2) && !vx::all(x > -0.99)));
    BOOST_TEST(vx::count(vx::vector<float>(ctx, {0.25F, 0, -0.0F, not_a_number})) == 2U);
}

BOOST_AUTO_TEST_CASE(reductions_of_nothing) {
    for (const vx::vector<float>& x : {vx::vector<float>(ctx), vx::vector<float>()}) {
        BOOST_TEST(vx::sum(x) == 0);
        BOOST_TEST(vx::prod(x) == 1);
        BOOST_TEST(vx::norm(x) == 0);
        BOOST_TEST((vx::all(x > 0) && !vx::any(x > 0)));
        BOOST_TEST(throws<vx::size_error>([&] { vx::max(x); }));
        BOOST_TEST(throws<vx::size_error>([&] { vx::minmax(x); }));
        BOOST_TEST(throws<vx::size_error>([&] { vx::argmin(x); }));
        BOOST_TEST(throws<vx::size_error>([&] { vx::mean(x); }));
        BOOST_TEST(throws<vx::size_error>([&] { vx::variance(x); }));
    }
}

BOOST_AUTO_TEST_CASE(a_scalar_stays_on_the_device) {
    const vx::vector<float> p(ctx, {1, 2, 3});
    vx::scalar<float> s(ctx);
    BOOST_TEST(s.get() == 0);
    s = vx::sum_of(p * p);
    const vx::scalar<float> before = s;
    s = vx::max_of(p * s) / s + 1;
    BOOST_TEST(before.get() == 14);
    BOOST_TEST(close(s.get(), 4, 1e-6));
    s *= before;
    BOOST_TEST(holds(vx::vector(p + s), {57, 58, 59}, 1e-6));
}

BOOST_AUTO_TEST_CASE(updates_and_a_reduction_share_one_pass) {
    // Long enough for several groups, each of which must read the old value of `a`.
    constexpr std::size_t length = 20'011;
    sample<int> x(ctx, length, 8, -9, 9), r(ctx, length, 9, -9, 9);
    vx::scalar<int> a(ctx, 3);
    vx::tie(x, r, a) = std::tuple(x + a * r, r - a * x, vx::sum_of(x * r));
    BOOST_TEST(matches(x, length, [&](std::size_t i) { return x[i] + 3 * r[i]; }));
    BOOST_TEST(matches(r, length, [&](std::size_t i) { return r[i] - 3 * x[i]; }));
    BOOST_TEST(a.get() == std::inner_product(x.host.begin(), x.host.end(), r.host.begin(), 0));
}

BOOST_AUTO_TEST_SUITE_END()
