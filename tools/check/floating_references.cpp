#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "references.hpp"

namespace check {

namespace {

constexpr real pi = std::numbers::pi_v<real>;

bool is_odd(real n) { return std::fabs(std::fmod(n, 2)) == 1; }

real sin_pi(real x) {
    const real nearest = std::rint(x);
    if (x == nearest && std::isfinite(x)) return std::copysign(0.0L, x);
    return std::sin(pi * (x - nearest)) * (is_odd(nearest) ? -1 : 1);
}

real cos_pi(real x) { return std::sin(pi * (0.5L - std::fabs(std::remainder(x, 2)))); }

real root(real x, real n) {
    if (n == 0 || (x < 0 && !is_odd(n))) return not_a_number;
    const real size = std::pow(std::fabs(x), 1 / n);
    return is_odd(n) ? std::copysign(size, x) : size;
}

real power_of_positive(real x, real y) {
    const bool is_indeterminate = (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
    return x < 0 || std::isunordered(x, y) || is_indeterminate ? not_a_number : std::pow(std::fabs(x), y);
}

template <class Function>
struct reference {
    std::string_view name;
    real ulps;
    Function* exact;
};

// clang-format off
const reference<real(real)> unary[] = {
    {"acos", 4, acosl}, {"acosh", 4, acoshl}, {"asin", 4, asinl}, {"asinh", 4, asinhl},
    {"atan", 5, atanl}, {"atanh", 5, atanhl}, {"cos", 4, cosl}, {"cosh", 4, coshl},
    {"sin", 4, sinl}, {"sinh", 4, sinhl}, {"tan", 5, tanl}, {"tanh", 5, tanhl},
    {"exp", 3, expl}, {"exp2", 3, exp2l}, {"expm1", 3, expm1l}, {"cbrt", 2, cbrtl},
    {"log", 3, logl}, {"log2", 3, log2l}, {"log10", 3, log10l}, {"log1p", 2, log1pl}, {"logb", 0, logbl},
    {"erf", 16, erfl}, {"erfc", 16, erfcl},
    {"ceil", 0, ceill}, {"floor", 0, floorl}, {"rint", 0, rintl}, {"round", 0, roundl}, {"trunc", 0, truncl},
    {"fabs", 0, fabsl}, {"abs", 0, fabsl}, {"sinpi", 4, sin_pi}, {"cospi", 4, cos_pi},
    {"tanpi", 6, [](real x) { return sin_pi(x) / cos_pi(x); }},
    {"acospi", 5, [](real x) { return std::acos(x) / pi; }},
    {"asinpi", 5, [](real x) { return std::asin(x) / pi; }},
    {"atanpi", 5, [](real x) { return std::atan(x) / pi; }},
    {"exp10", 3, [](real x) { return std::pow(10.0L, x); }},
    {"rsqrt", 2, [](real x) { return 1 / std::sqrt(x); }},
    {"recip", 2.5, [](real x) { return 1 / x; }},
    {"negate", 0, [](real x) { return -x; }},
    {"abs2", 0.5, [](real x) { return x * x; }},
    {"arg", 6, [](real x) { return std::atan2(0.0L, x); }},
    {"degrees", 2, [](real x) { return x * 180 / pi; }},
    {"radians", 2, [](real x) { return x * pi / 180; }},
    {"sign", 0, [](real x) { return std::isnan(x) ? 0 : x == 0 ? x : std::copysign(1.0L, x); }},
    {"isnan", 0, [](real x) { return real(std::isnan(x)); }},
    {"isinf", 0, [](real x) { return real(std::isinf(x)); }},
    {"isfinite", 0, [](real x) { return real(std::isfinite(x)); }},
    {"modf_fraction", 0, [](real x) { return std::modf(x, &x); }},
    {"frexp_mantissa", 0, [](real x) { int exponent = 0; return std::frexp(x, &exponent); }},
    {"frexp_exponent", 0, [](real x) { return std::isfinite(x) && x != 0 ? std::logb(x) + 1 : 0; }},
};

const reference<real(real, real)> binary[] = {
    {"atan2", 6, atan2l}, {"hypot", 4, hypotl}, {"pow", 16, powl}, {"pown", 16, powl},
    {"powr", 16, power_of_positive}, {"rootn", 16, root}, {"fmod", 0, fmodl}, {"remainder", 0, remainderl},
    {"fdim", 0.5, fdiml},
    {"add", 0.5, [](real x, real y) { return x + y; }},
    {"subtract", 0.5, [](real x, real y) { return x - y; }},
    {"multiply", 0.5, [](real x, real y) { return x * y; }},
    {"atan2pi", 6, [](real x, real y) { return std::atan2(x, y) / pi; }},
    {"ldexp", 0.5, [](real x, real n) { return std::ldexp(x, static_cast<int>(n)); }},
    {"step", 0, [](real edge, real x) { return real(!(x < edge)); }},
};
// clang-format on

std::optional<expectation> if_defined(bool is_defined, const expectation& wanted) {
    return is_defined ? std::optional(wanted) : std::nullopt;
}

/// The answers that depend on the format.
template <class T>
std::optional<expectation> expect_in_format(std::string_view name, real x, real y) {
    constexpr bool is_float = sizeof(T) == 4;
    if (name == "divide") return expectation{x / y, is_float ? 2.5 : 0.5};
    if (name == "sqrt") return expectation{std::sqrt(x), is_float ? 3 : 0.5};
    if (name == "isnormal") return expectation{real(std::isnormal(T(x)))};
    if (name == "nextafter") return expectation{std::nextafter(T(x), T(y))};
    if (name != "fraction") throw std::logic_error("no reference for " + std::string(name));
    const real fraction = std::isinf(x) ? 0 : std::min<real>(x - std::floor(x), std::nextafter(T(1), T(0)));
    return expectation{fraction, 0.5, 0, false};
}

/// Either zero may come of choosing between two.
std::optional<expectation> expect_choice(std::string_view name, real x, real y) {
    const bool is_max = name == "fmax" || name == "maxmag";
    if (!is_max && name != "fmin" && name != "minmag") return std::nullopt;
    real chosen = is_max ? std::fmax(x, y) : std::fmin(x, y);
    if (name.ends_with("mag") && std::islessgreater(std::fabs(x), std::fabs(y))) {
        chosen = (std::fabs(x) > std::fabs(y)) == is_max ? x : y;
    }
    return expectation{.value = chosen, .has_signed_zero = false};
}

/// These may round, and so overflow, at any step.
std::optional<expectation> expect_formula(std::string_view name, real x, real y, real z) {
    const bool is_tame = std::ranges::all_of(std::array{x, y, z}, [](real value) {
        return value == 0 || (std::fabs(value) > 0x1p-30L && std::fabs(value) < 0x1p30L);
    });
    if (name == "mad") return if_defined(is_tame, {x * y + z, 2, std::fabs(x * y), false});
    if (name == "mix") {
        return if_defined(is_tame && z >= 0 && z <= 1,
                          {x + (y - x) * z, 4, std::fabs(x) + std::fabs(y), false});
    }
    const real t = std::clamp((z - x) / (y - x), 0.0L, 1.0L);
    return if_defined(is_tame && x < y, {t * t * (3 - 2 * t), 16, 1, false});
}

}  // namespace

std::optional<expectation> expect_of_floats(std::string_view operation, type on, real x, real y, real z) {
    if (operation.starts_with("native_")) {
        std::optional<expectation> full = expect_of_floats(operation.substr(7), on, x, y, z);
        if (!full || on == type::f64) return full;
        // The device chooses their range and accuracy; ten bits on small arguments is the least of use.
        const bool is_small = x > 0x1p-8L && x < 1.5L && (y == 0 || (y > 0x1p-8L && y < 4));
        return if_defined(is_small && std::isfinite(full->value.real()), {full->value, 8192, 1, false});
    }
    for (const auto& [name, ulps, exact] : unary) {
        if (name == operation) return expectation{exact(x), ulps};
    }
    for (const auto& [name, ulps, exact] : binary) {
        if (name == operation) return expectation{exact(x, y), ulps};
    }
    if (const auto chosen = expect_choice(operation, x, y)) return chosen;
    if (operation == "mad" || operation == "mix" || operation == "smoothstep")
        return expect_formula(operation, x, y, z);
    if (operation == "fma") return expectation{std::fma(x, y, z), 0.5};
    if (operation == "tgamma") return expectation{std::tgamma(x), 16, 0, false};
    if (operation == "lgamma") return expectation{std::lgamma(x), 16, 1, false};
    if (operation == "ilogb") return if_defined(std::isfinite(x) && x != 0, {std::logb(x)});
    // A NaN's sign is not kept.
    if (operation == "signbit") return if_defined(!std::isnan(x), {real(std::signbit(x))});
    if (operation == "copysign") return if_defined(!std::isnan(y), {std::copysign(x, y)});
    return on == type::f32 ? expect_in_format<float>(operation, x, y)
                           : expect_in_format<double>(operation, x, y);
}

}  // namespace check
