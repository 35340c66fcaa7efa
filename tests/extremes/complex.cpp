// Complex functions over the whole range and on special values, against the host's in long double.

#include <cmath>
#include <numbers>

#include "core/common.hpp"

namespace {

/// Every pair of special parts, then values of any exponent, of moderate size, and near the unit circle.
template <class T>
sample<std::complex<T>> all_over_the_plane(const vx::context& ctx, std::uint64_t seed) {
    using limits = std::numeric_limits<T>;
    std::mt19937_64 engine(seed);
    const T steep = std::log(limits::max()) + T(0.3);
    std::vector<T> parts = {limits::quiet_NaN()};
    for (const T part : {T(0), T(1), steep, limits::min(), limits::max(), limits::infinity()})
        parts.insert(parts.end(), {part, -part});
    std::vector<std::complex<T>> values;
    for (int round = 0; round < 3; ++round) {
        for (const T real : parts) {
            for (const T imaginary : parts) values.emplace_back(real, imaginary);
        }
    }
    std::shuffle(values.begin(), values.end(), engine);
    const auto draw = [&](double low, double high) { return support::random_value<T>(engine, low, high); };
    const auto anywhere = [&] {
        return std::ldexp(draw(-1, 1),
                          static_cast<int>(draw(limits::min_exponent + 20, limits::max_exponent)));
    };
    for (int round = 0; round < 300; ++round) {
        values.push_back({anywhere(), anywhere()});
        values.push_back({draw(-1, 1) * limits::max(), draw(-1, 1) * limits::max()});
        values.push_back({draw(-2, 2) * steep, draw(-5, 5)});
        values.push_back({draw(-3, 3), draw(-3, 3)});
        values.push_back(std::polar(1 + std::ldexp(draw(-1, 1), -round % 20), draw(-3, 3)));
    }
    return {ctx, values};
}

/// Annex G leaves some signs open where the argument is not finite.
template <class T>
bool part_agrees(T got, long double exact_part, long double scale, bool has_open_sign) {
    using limits = std::numeric_limits<T>;
    const auto expected = static_cast<T>(exact_part);
    if (std::isnan(expected) || std::isnan(got)) return std::isnan(expected) && std::isnan(got);
    if (has_open_sign && (exact_part == 0 || std::isinf(exact_part)))
        return std::abs(got) == std::abs(expected);
    if (exact_part == 0) return got == 0 && std::signbit(got) == std::signbit(expected);
    if (std::isinf(got) || std::isinf(exact_part))
        return std::abs(exact_part) > limits::max() * 0.99999L && (got < 0) == (expected < 0) &&
               std::isinf(got);
    // Devices may flush what is subnormal.
    return std::abs(got - exact_part) <= 24 * limits::epsilon() * scale + 2 * limits::min();
}

/// Each part is judged by its own size.
template <class T, class Function>
support::verdict follows_the_host(const sample<std::complex<T>>& z, const Function& f) {
    const std::vector<std::complex<T>> got = vx::vector(f(z)).to_host();
    for (std::size_t i = 0; i < got.size(); ++i) {
        const exact expected = f(z[i]);
        const bool is_open = !std::isfinite(z[i].real()) || !std::isfinite(z[i].imag());
        const bool has_nan = std::isnan(expected.real()) || std::isnan(expected.imag());
        const bool has_open_sign = is_open && (has_nan || !std::isfinite(std::arg(z[i])) ||
                                               std::isinf(z[i].imag()) || expected.real() == 0);
        if (!part_agrees(got[i].real(), expected.real(), std::abs(expected.real()), has_open_sign) ||
            !part_agrees(got[i].imag(), expected.imag(), std::abs(expected.imag()), has_open_sign))
            return support::failure("of ", z[i], " it is ", got[i], ", not ", expected);
    }
    return true;
}

template <class T>
void check_functions(const vx::context& ctx) {
    const auto z = all_over_the_plane<T>(ctx, 1);
#define CHECK_FUNCTION(f) BOOST_TEST(follows_the_host(z, [](const auto& x) { return f(x); }))
    CHECK_FUNCTION(sqrt);
    CHECK_FUNCTION(log);
    CHECK_FUNCTION(exp);
    CHECK_FUNCTION(sin);
    CHECK_FUNCTION(cos);
    CHECK_FUNCTION(tan);
    CHECK_FUNCTION(sinh);
    CHECK_FUNCTION(cosh);
    CHECK_FUNCTION(tanh);
    BOOST_TEST(matches(vx::vector(isnan(z) + 2 * isinf(z) + 4 * isfinite(z)), z.size(), [&](std::size_t i) {
        const long double x = z[i].real(), y = z[i].imag();
        return (std::isnan(x) || std::isnan(y)) + 2 * (std::isinf(x) || std::isinf(y)) +
               4 * std::isfinite(x + y);
    }));
}

template <class T>
void check_division(const vx::context& ctx) {
    const auto x = all_over_the_plane<T>(ctx, 2), y = all_over_the_plane<T>(ctx, 3);
    const std::vector<std::complex<T>> got = vx::vector(x / y).to_host();
    for (std::size_t i = 0; i < got.size(); ++i) {
        const exact expected = x[i] / y[i];
        const long double size = std::abs(expected), got_size = std::abs(support::widen(got[i]));
        const bool is_right =
            size > std::numeric_limits<T>::max() ? got_size > 0.99999L * std::numeric_limits<T>::max()
            : std::isnan(size)
                ? std::isnan(got_size)
                : std::abs(support::widen(got[i]) - expected) <=
                      8 * std::numeric_limits<T>::epsilon() * size + 2 * std::numeric_limits<T>::min();
        BOOST_TEST_REQUIRE(is_right, x[i] << " / " << y[i] << " is " << got[i] << ", not " << expected);
    }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(complex_values, on_device)

BOOST_AUTO_TEST_CASE(functions_of_floats) { check_functions<float>(ctx); }
BOOST_AUTO_TEST_CASE(functions_of_doubles, *boost::unit_test::label("doubles")) {
    check_functions<double>(ctx);
}
BOOST_AUTO_TEST_CASE(quotients_of_floats) { check_division<float>(ctx); }
BOOST_AUTO_TEST_CASE(quotients_of_doubles, *boost::unit_test::label("doubles")) {
    check_division<double>(ctx);
}

BOOST_AUTO_TEST_CASE(powers) {
    constexpr std::size_t n = 101;
    const sample<cfloat> z(ctx, n, 4, -2, 2), w(ctx, n, 5, -2, 2);
    BOOST_TEST(matches(
        vx::vector(pow(z, w)), n, [&](std::size_t i) { return std::pow(z[i], w[i]); }, 1e-5));
    const vx::vector<cfloat> base(ctx, {{0, 1}, {1, 1}, {2, 0}, {0, 0}, {0, 0}, {infinity, 0}});
    const vx::vector<cfloat> exponent(ctx, {2, 8, -3, 2.5, 0, 0});
    BOOST_TEST(holds(vx::vector(pow(base, exponent)), {-1, 16, 0.125, 0, 1, 1}));
    static_assert(yields<cfloat, decltype(pow(z, 2.0))> && yields<cfloat, decltype(pow(2, z))>);
}

BOOST_AUTO_TEST_SUITE_END()
