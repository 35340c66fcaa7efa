// Emulated doubles as a program sees them, with operands that have all 53 digits.

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include "support/checks.hpp"

namespace {

using complex = std::complex<double>;
using support::close;
using support::matches;
using support::throws;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

const vx::context& emulating() {
    static const vx::context ctx({.fp64 = vx::fp64_mode::emulate});
    const std::vector<vx::shim_info> shims = ctx.shims();
    BOOST_REQUIRE(std::ranges::count(shims, "emulate-fp64", &vx::shim_info::name) == 1);
    return ctx;
}

std::vector<double> uniform(std::size_t count, double low, double high) {
    std::mt19937_64 engine(count + static_cast<std::uint64_t>(high));
    std::uniform_real_distribution<double> pick(low, high);
    std::vector<double> values(count);
    for (double& value : values) value = pick(engine);
    return values;
}

std::vector<double> doubled(const std::vector<double>& values) {
    vx::vector<double> x(emulating(), values);
    x = x + x;
    return x.to_host();
}

VEXLITE_FUNCTION(double, halved, (double x), return x / 2;);

}  // namespace

BOOST_AUTO_TEST_CASE(doubles_are_refused_unless_emulation_is_asked_for) {
    const vx::context plain;
    BOOST_TEST_REQUIRE(!plain.device().has_fp64());
    const auto add_doubles = [&] {
        vx::vector<double> x(plain, 4, 1.0);
        x = x + x;
    };
    BOOST_TEST(throws<vx::unsupported_error>(add_doubles, {plain.device().name(), "fp64_mode::emulate"}));
}

BOOST_AUTO_TEST_SUITE(emulated)

BOOST_AUTO_TEST_CASE(arithmetic_keeps_thirteen_digits) {
    const std::vector<double> a = uniform(5003, 1, 9), b = uniform(5003, 1, 1e6);
    const vx::vector<double> x(emulating(), a);
    vx::vector<double> y(emulating(), b);
    y = fma(x, 0.1, y) * sqrt(x) / (x - 0.3);
    BOOST_TEST(matches(
        y, a.size(), [&](std::size_t i) { return (a[i] * 0.1 + b[i]) * std::sqrt(a[i]) / (a[i] - 0.3); },
        1e-13));
}

BOOST_AUTO_TEST_CASE(functions_keep_twelve_digits) {
    const std::vector<double> a = uniform(2001, 0.001, 50);
    const vx::vector<double> x(emulating(), a), y = exp(x) * (sin(x) + 2) / (cos(x) + 2) * log(x + 2);
    const auto exact = [&](std::size_t i) {
        return std::exp(a[i]) * (std::sin(a[i]) + 2) / (std::cos(a[i]) + 2) * std::log(a[i] + 2);
    };
    BOOST_TEST(matches(y, a.size(), exact, 1e-12));
}

BOOST_AUTO_TEST_CASE(values_out_of_range_become_infinite_or_zero) {
    const std::vector<double> got =
        doubled({1e39, -1e300, 1e-50, -5e-324, -0.0, -infinity, not_a_number, 2e38});
    const std::vector<double> wanted = {infinity,  -infinity,    0,       -0.0, -0.0,
                                        -infinity, not_a_number, infinity};
    BOOST_TEST(matches(got, [&](std::size_t i) { return wanted[i]; }));
    BOOST_TEST(!std::signbit(got[2]));
    BOOST_TEST((std::signbit(got[3]) && std::signbit(got[4])));
}

BOOST_AUTO_TEST_CASE(the_ends_of_the_range_keep_their_digits) {
    const std::vector<double> ends = {1.2345678901234567e-23, -4.1234567890123456e37, 1 - 0x1p-53,
                                      1 + 0x1p-52};
    const std::vector<double> got = doubled(ends);
    BOOST_TEST(close(got[0] / ends[0], 2, 1e-14));
    BOOST_TEST(close(got[1] / ends[1], 2, 1e-14));
    BOOST_TEST(got[2] == 2 * ends[2]);
    BOOST_TEST(got[3] == 2 * ends[3]);
}

BOOST_AUTO_TEST_CASE(reductions_see_digits_that_floats_lack) {
    std::vector<double> a = uniform(100003, 1, 2);
    a[70001] = 3;
    a[90001] = 3 + 1e-12;
    const long double total = std::accumulate(a.begin(), a.end(), 0.0L), mean = total / a.size();
    long double spread = 0;
    for (const double value : a) spread += (value - mean) * (value - mean) / a.size();

    const vx::vector<double> x(emulating(), a);
    BOOST_TEST(close(vx::sum(x), total, 1e-13));
    BOOST_TEST(close(vx::variance(x) / spread, 1, 1e-12));
    BOOST_TEST(close(vx::norm(x), std::sqrt((spread + mean * mean) * a.size()), 1e-13));
    BOOST_TEST(vx::argmax(x) == 90001U);
    BOOST_TEST(close(vx::max(x), 3 + 1e-12, 1e-14));
}

BOOST_AUTO_TEST_CASE(reductions_keep_special_values) {
    const auto on_device = [](const std::vector<double>& values) {
        return vx::vector<double>(emulating(), values);
    };
    BOOST_TEST(vx::sum(on_device({1, infinity, 2})) == infinity);
    BOOST_TEST(std::isnan(vx::sum(on_device({-infinity, infinity}))));
    BOOST_TEST(std::isnan(vx::max(on_device({1, not_a_number, 2}))));
    BOOST_TEST(vx::argmax(on_device({1, not_a_number, infinity})) == 1U);
    // The squares leave the range of a float.
    BOOST_TEST(close(vx::norm(on_device({3e30, 4e30})), 5e30, 1e-13));
    BOOST_TEST(close(vx::norm(on_device({3e-22, 4e-22})) / 5e-22, 1, 1e-13));
}

BOOST_AUTO_TEST_CASE(complex_values_and_casts) {
    const vx::vector<int> counts(emulating(), std::vector{-16777217, 3, 2147483647});
    const vx::vector<complex> z = vx::cast<double>(counts) * complex(0.1, -0.7);
    const double sum = -16777217.0 + 3 + 2147483647;
    BOOST_TEST(close(vx::sum(z / complex(0.3, 0.9)), sum * complex(0.1, -0.7) / complex(0.3, 0.9), 1e-13));
    const vx::vector<std::int64_t> whole = vx::cast<std::int64_t>(real(z) * 101);
    BOOST_TEST(support::holds(whole, {-169449891, 30, 21689584834}));
}

BOOST_AUTO_TEST_CASE(a_real_transform_and_its_inverse) {
    const std::vector<double> a = uniform(120, -1, 1);
    const vx::vector<double> x(emulating(), a);
    const vx::vector<complex> spectrum = vx::rfft(x);
    const auto bin = [&](std::size_t k) {
        complex sum = 0;
        for (std::size_t j = 0; j < 120; ++j)
            sum += a[j] * std::polar(1.0, -std::numbers::pi * (j * k % 120) / 60);
        return sum;
    };
    BOOST_TEST(matches(spectrum, 61, bin, 1e-12));
    BOOST_TEST(support::holds(vx::vector<double>(vx::irfft(spectrum)), a, 1e-12));
}

BOOST_AUTO_TEST_CASE(what_is_not_emulated_is_refused_by_name) {
    vx::vector<double> x(emulating(), std::vector{0.25, 0.5});
    BOOST_TEST(throws<vx::unsupported_error>([&] { x = erf(x) + 1; }, {"erf", "emulated"}));
    BOOST_TEST(throws<vx::unsupported_error>([&] { x = fmod(x, 0.2); }, {"fmod", "emulated"}));
    BOOST_TEST(throws<vx::unsupported_error>([&] { x = halved(x); }, {"double"}));
    BOOST_TEST(support::holds(x, {0.25, 0.5}));
}

BOOST_AUTO_TEST_SUITE_END()
