#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>
#include <string_view>

#include "common.hpp"

namespace {

// A user's own operators, which vexlite's must leave alone.
template <class T>
std::ostream& operator<<(std::ostream& out, const vx::vector<T>& x) {
    for (const T& value : x.to_host()) out << value << ';';
    return out;
}

struct doubling {};

vx::vector<int> operator*(doubling /*matrix*/, const vx::vector<int>& x) { return x + x; }

template <class T>
const vx::vector<T>& some();

// Under UBSan, g++ cannot evaluate string_view::find at compile time.
constexpr bool contains(std::string_view text, std::string_view part) {
    return std::search(text.begin(), text.end(), part.begin(), part.end()) != text.end();
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(expressions, on_device)

constexpr std::size_t n = 37;

BOOST_AUTO_TEST_CASE(the_source_is_a_constant_and_is_what_gets_built) {
    const sample<float> x(ctx, n, 1);
    constexpr std::string_view source = vx::kernel_source<float, decltype(2 * x + sin(x))>;
    static_assert(contains(source, "kernel") && contains(source, "sin") && !contains(source, "cos"));
    static_assert(!contains(vx::kernel_source<float, decltype(0.5 * pow(x, 2.0) + max(x, 0))>, "double"));
    static_assert(contains(vx::kernel_source<double, decltype(2 * x)>, "double"));

    const auto launches = ctx.stats().launches;
    const vx::vector<float> y = 2 * x + sin(x);
    BOOST_TEST(ctx.stats().launches == launches + 1);
    BOOST_TEST(matches(
        y, n, [&](std::size_t i) { return 2 * x[i] + std::sin(x[i]); }, 1e-6));
}

// Beside a floating operand a host scalar takes its type; otherwise C++'s rules hold.
static_assert(yields<cfloat, decltype(some<cfloat>() * 0.5)>);
static_assert(yields<cfloat, decltype(some<float>() * cdouble())>);
static_assert(yields<cdouble, decltype(some<cfloat>() + some<double>())>);
static_assert(yields<double, decltype(some<float>() + some<double>())>);
static_assert(yields<double, decltype(some<int>() * 0.5)>);
static_assert(yields<float, decltype(some<std::int64_t>() * 0.5F)>);
static_assert(yields<double, decltype(sqrt(some<int>()))>);
static_assert(yields<int, decltype(some<std::uint8_t>() + some<std::uint8_t>())>);
static_assert(yields<unsigned, decltype(some<int>() + 1U)>);
static_assert(yields<bool, decltype(some<float>() < 1)>);
static_assert(yields<float, decltype(abs(some<cfloat>()))>);
static_assert(yields<std::int64_t, decltype(vx::element_index())>);
static_assert(std::is_pointer_v<decltype(&some<float>())>);

BOOST_AUTO_TEST_CASE(host_scalars_stay_float_beside_floats) {
    const sample<float> x(ctx, n, 2);
    static_assert(yields<float, decltype(pow(x, 2.0))> && yields<float, decltype(max(x, 0))> &&
                  yields<float, decltype(0.5 * x)>);
    vx::vector<float> square, positive, half;
    vx::tie(square, positive, half) = std::tuple(pow(x, 2.0), max(x, 0), 0.5 * x);
    BOOST_TEST(matches(
        square, n, [&](std::size_t i) { return x[i] * x[i]; }, 2e-6));
    BOOST_TEST(matches(positive, n, [&](std::size_t i) { return std::max(x[i], 0.0L); }));
    BOOST_TEST(matches(half, n, [&](std::size_t i) { return x[i] / 2; }));
}

BOOST_AUTO_TEST_CASE(the_element_index_is_signed) {
    vx::vector<float> x(ctx, 3);
    x = vx::element_index() - 2;
    BOOST_TEST(holds(x, {-2, -1, 0}));
    BOOST_TEST(holds(vx::vector<float>(ctx, vx::element_index(4) - 2), {-2, -1, 0, 1}));
    BOOST_TEST(throws<vx::size_error>([&] { x = vx::element_index(4) - 2; }, {"3", "4"}));
}

BOOST_AUTO_TEST_CASE(a_comparison_gives_0_or_1) {
    const sample<float> x(ctx, n, 3);
    const sample<std::int8_t> k(ctx, n, 4);
    vx::vector<int> total;
    vx::vector<double> weighted;
    vx::tie(total, weighted) = std::tuple((x < 0) + (k >= 0) + (k && x > 0.5) + !k + isnan(x), (x > k) * 2.5);
    BOOST_TEST(matches(total, n, [&](std::size_t i) {
        return int{x[i] < 0} + int{k[i] >= 0} + int{k[i] != 0 && x[i] > 0.5} + int{k[i] == 0};
    }));
    BOOST_TEST(matches(weighted, n, [&](std::size_t i) { return x[i] > k[i] ? 2.5 : 0; }));
}

BOOST_AUTO_TEST_CASE(what_is_undefined_in_cpp_has_a_value) {
    constexpr int least = std::numeric_limits<int>::min();
    constexpr int most = std::numeric_limits<int>::max();
    // Three times over, to reach whole packs and the elements after them.
    const auto thrice = [](auto... values) { return std::vector{values..., values..., values...}; };
    const vx::vector x(ctx, thrice(-2.9F, 1e20F, -infinity, not_a_number, 2.9F));
    const vx::vector a(ctx, thrice(7, least, -7, 0, 7));
    const vx::vector b(ctx, thrice(0, -1, 2, 0, -2));
    vx::vector<int> whole, quotient, rest;
    vx::tie(whole, quotient, rest) = std::tuple(vx::cast<int>(x), a / b, a % b);
    BOOST_TEST(holds(whole, thrice(-2, most, least, 0, 2)));
    BOOST_TEST(holds(quotient, thrice(0, least, -3, 0, -3)));
    BOOST_TEST(holds(rest, thrice(0, 0, -1, 0, 1)));
}

BOOST_AUTO_TEST_CASE(host_integers_keep_all_their_bits) {
    const vx::vector<std::uint64_t> x(ctx, n, 1);
    vx::vector<std::uint64_t> large;
    vx::vector<std::int8_t> small;
    vx::tie(large, small) = std::tuple(x + 0xffff'ffff'ffff'fff1U, x * 200);
    BOOST_TEST(holds(large, std::vector(n, 0xffff'ffff'ffff'fff2U)));
    BOOST_TEST(holds(small, std::vector(n, -56)));
}

BOOST_AUTO_TEST_CASE(complex_product) {
    const vx::vector<cfloat> a(ctx, n, {1, 2});
    BOOST_TEST(holds(vx::vector(a * vx::vector<cfloat>(ctx, n, {3, 4})), std::vector(n, cfloat(-5, 10))));
}

using real_types = std::tuple<float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(complex_functions, T, real_types) {
    const sample<std::complex<T>> z(ctx, n, 5, -2, 2), w(ctx, n, 6, 1, 2);
    const sample<T> r(ctx, n, 7, 0, 2);
    vx::vector<std::complex<T>> mixed, exponential, root, turned;
    vx::vector<T> length, angle, parts;
    vx::tie(mixed, exponential, root, turned, length, angle, parts) =
        std::tuple(conj(z) / w - r * z + 1 / w + cdouble(0, 1), exp(z), sqrt(z), polar(r, real(w)), abs(z),
                   arg(z), real(z) - imag(z) + (z == w) + (z != w));
    const auto agrees = [](const auto& got, const auto& expected) {
        return matches(got, n, expected, 16 * std::numeric_limits<T>::epsilon());
    };
    using std::size_t;
    BOOST_TEST(
        agrees(mixed, [&](size_t i) { return (conj(z[i]) + 1.0L) / w[i] - r[i] * z[i] + exact(0, 1); }));
    BOOST_TEST(agrees(exponential, [&](size_t i) { return exp(z[i]); }));
    BOOST_TEST(agrees(root, [&](size_t i) { return sqrt(z[i]); }));
    BOOST_TEST(agrees(turned, [&](size_t i) { return std::polar(r[i], real(w[i])); }));
    BOOST_TEST(agrees(length, [&](size_t i) { return abs(z[i]); }));
    BOOST_TEST(agrees(angle, [&](size_t i) { return arg(z[i]); }));
    BOOST_TEST(agrees(parts, [&](size_t i) { return real(z[i]) - imag(z[i]) + 1; }));
}

BOOST_AUTO_TEST_CASE(builtins_of_every_kind) {
    const sample<float> x(ctx, n, 8, 0.5, 3);
    const sample<std::uint8_t> k(ctx, n, 9, 0, 255);
    vx::vector<float> maths, rough, mantissa;
    vx::vector<int> integers, exponent;
    vx::tie(maths, rough, integers) =
        std::tuple(vx::fma(x, 2, vx::floor(x)) + vx::ldexp(x, 3) + vx::mix(1, 3.0, x), vx::native::sin(x),
                   vx::add_sat(k, 100) + vx::popcount(k));
    vx::tie(mantissa, exponent) = frexp(x);
    BOOST_TEST(matches(
        maths, n, [&](std::size_t i) { return 12 * x[i] + std::floor(x[i]) + 1; }, 1e-6));
    BOOST_TEST(matches(
        rough, n, [&](std::size_t i) { return std::sin(x[i]); }, 1e-3));
    BOOST_TEST(
        matches(integers, n, [&](std::size_t i) { return std::min(k[i] + 100, 255) + std::popcount(k[i]); }));
    BOOST_TEST(matches(exponent, n, [&](std::size_t i) { return std::ilogb(x[i]) + 1; }));
    BOOST_TEST(matches(mantissa, n, [&](std::size_t i) { return std::ldexp(x[i], -std::ilogb(x[i]) - 1); }));
}

BOOST_AUTO_TEST_CASE(an_expression_outlives_its_operands) {
    const auto axpy = [](const auto& a, const auto& x, const auto& y) { return a * x + y; };
    const auto made = [&] {
        const vx::vector<float> x(ctx, {1, 2, 3});
        float a = 2;
        auto e = axpy(a, x, vx::vector<float>(ctx, 3, 10));
        a = 100;
        return axpy(a, e, x);
    }();
    BOOST_TEST(holds(vx::vector(made), {1201, 1402, 1603}));
}

BOOST_AUTO_TEST_CASE(an_expression_reads_its_vectors_when_it_is_assigned) {
    vx::vector<int> x(ctx, {1, 2});
    const auto twice = x + x;
    x = twice;
    x = twice;
    BOOST_TEST(holds(x, {4, 8}));
}

BOOST_AUTO_TEST_CASE(the_standard_library_does_not_capture_calls) {
    using namespace std;
    const vx::vector<float> x(ctx, {-4, 1, 9}), y(ctx, {0, 2, 3});
    const vx::vector<cfloat> z(ctx, 3, {0, 1});
    const vx::vector<float> result =
        max(x, y) + min(x * 1, y * 1) + clamp(x, y, y) + sqrt(abs(x)) + imag(conj(z)) + isnan(x) + fmax(x, 0);
    BOOST_TEST(holds(result, {-3, 6, 26}, 1e-6));
    BOOST_TEST(max(x) == 9);
    BOOST_TEST(close(norm(z), sqrt(3), 1e-6));
    static_assert(yields<cfloat, decltype(polar(x, y) * complex<float>() + complex<float>() * z)>);
}

BOOST_AUTO_TEST_CASE(host_arithmetic_survives_using_the_namespace) {
    using namespace vexlite;
    static_assert(std::is_same_v<decltype(sqrt(2.0) + abs(-1) + pow(2.0, 3)), double>);
    const std::string text = std::string("a") + "b";
    BOOST_TEST((text + text == "abab" && cfloat(1, 2) * 2.0F == cfloat(2, 4)));
}

BOOST_AUTO_TEST_CASE(users_can_define_operators) {
    vx::vector<int> x(ctx, {1, 2});
    std::ostringstream text;
    text << x << doubling{} * x;
    BOOST_TEST(text.str() == "1;2;2;4;");
}

BOOST_AUTO_TEST_CASE(tie_swaps) {
    sample<float> a(ctx, n, 10), b(ctx, n, 11);
    vx::tie(a, b) = std::tuple(b, a);
    BOOST_TEST(holds(a, b.host));
    BOOST_TEST(holds(b, a.host));
    vx::tie(a, b) = std::tie(b, a);
    BOOST_TEST(holds(a, a.host));
    vx::tie(a, b) = std::tuple(a + b, a - b);
    BOOST_TEST(matches(
        a, n, [&](std::size_t i) { return a[i] + b[i]; }, 1e-7));
    BOOST_TEST(matches(
        b, n, [&](std::size_t i) { return a[i] - b[i]; }, 1e-7));
}

BOOST_AUTO_TEST_CASE(two_transforms_in_one_statement_keep_their_own_results,
                     *boost::unit_test::label("long")) {
    const vx::vector<cfloat> a(ctx, {1, 0, 0, 0}), b(ctx, {0, 10, 0, 0});
    BOOST_TEST(holds(vx::vector(vx::fft(a) + vx::fft(b)), {{11, 0}, {1, -10}, {-9, 0}, {1, 10}}, 1e-6));
}

BOOST_AUTO_TEST_CASE(one_statement_serves_repeated_and_distinct_operands) {
    const vx::vector<int> x(ctx, n, 3), z(ctx, n, 5);
    vx::vector<int> y(ctx, n, 7);
    const auto multiply = [&](const vx::vector<int>& a, const vx::vector<int>& b) {
        return (y = a * b).at(n / 2);
    };
    BOOST_TEST(multiply(x, x) == 9);
    BOOST_TEST(multiply(x, z) == 15);
    BOOST_TEST(multiply(y, z) == 75);
    BOOST_TEST(multiply(z, z) == 25);
}

BOOST_AUTO_TEST_SUITE_END()
