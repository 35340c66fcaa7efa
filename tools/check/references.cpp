// Conversions, complex values, and what all types share.

#include "references.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <vexlite/codegen/operations.hpp>

namespace check {

namespace {

expectation expect_conversion(type to, type from, const number& x) {
    if (to == type::boolean) return {real(x != real(0))};
    if (!is_integer(to)) return {x, 0.5};
    if (is_integer(from)) return {narrowed(to, x)};
    if (std::isnan(x.real())) return {};
    return {std::clamp(std::trunc(x.real()), lowest_integer(to), highest_integer(to))};
}

/// Both parts are judged against the modulus.
expectation by_modulus(const number& value, real ulps, real least = 0) {
    return {value, ulps, std::max(std::abs(value), least), false};
}

std::optional<expectation> expect_of_complex(std::string_view name, const number& x, const number& y) {
    if (name == "add") return expectation{x + y, 0.5};
    if (name == "subtract") return expectation{x - y, 0.5};
    if (name == "negate") return expectation{-x};
    if (name == "conj") return expectation{std::conj(x)};
    if (name == "multiply") return by_modulus(x * y, 3);
    if (name == "abs") return expectation{std::abs(x), 4};
    if (name == "abs2") return expectation{std::norm(x), 2};
    if (name == "arg") return expectation{std::arg(x), 6};
    if (name == "sqrt") return by_modulus(std::sqrt(x), 8);
    if (name == "divide" && y != real(0)) return by_modulus(x / y, 8);
    if (name == "log" && x != real(0)) return by_modulus(std::log(x), 8, 1);
    if (name == "exp" && std::fabs(x.real()) < 40) return by_modulus(std::exp(x), 12);
    const bool is_moderate = std::abs(x) < 40;
    if (name == "sin" && is_moderate) return by_modulus(std::sin(x), 16);
    if (name == "cos" && is_moderate) return by_modulus(std::cos(x), 16);
    if (name == "tan" && is_moderate) return by_modulus(std::tan(x), 32);
    if (name == "sinh" && is_moderate) return by_modulus(std::sinh(x), 16);
    if (name == "cosh" && is_moderate) return by_modulus(std::cosh(x), 16);
    if (name == "tanh" && is_moderate) return by_modulus(std::tanh(x), 32);
    // The exponent magnifies the error of the logarithm.
    if (name == "pow" && x != real(0) && std::abs(y * std::log(x)) < 8)
        return by_modulus(std::pow(x, y), 256);
    if (name == "isnan") return expectation{real(std::isnan(x.real()) || std::isnan(x.imag()))};
    if (name == "isinf") return expectation{real(std::isinf(x.real()) || std::isinf(x.imag()))};
    if (name == "isfinite") return expectation{real(std::isfinite(x.real()) && std::isfinite(x.imag()))};
    if (name == "divide" || vexlite::detail::find_builtin(name) != nullptr) return std::nullopt;
    throw std::logic_error("no reference for complex " + std::string(name));
}

std::optional<expectation> expect_ordering(std::string_view name, real x, real y, real z) {
    if (name == "less") return expectation{real(x < y)};
    if (name == "less_equal") return expectation{real(x <= y)};
    if (name == "greater") return expectation{real(x > y)};
    if (name == "greater_equal") return expectation{real(x >= y)};
    const auto extreme = [](real value, bool has_nan) {
        return expectation{.value = has_nan ? not_a_number : value, .has_signed_zero = false};
    };
    if (name == "min") return extreme(std::min(x, y), std::isunordered(x, y));
    if (name == "max") return extreme(std::max(x, y), std::isunordered(x, y));
    if (name == "clamp") return extreme(std::min(std::max(x, y), z), std::isunordered(x, y) || std::isnan(z));
    return std::nullopt;
}

}  // namespace

std::optional<expectation> expect(const probe& subject, const operands& given) {
    const std::string_view name = subject.operation;
    const auto& [x, y, z] = given;
    if (name.starts_with("to_")) {
        return expect_conversion(vexlite::detail::type_named(name.substr(3)), subject.on, x);
    }
    if (name == "where") return expectation{x != real(0) ? y : z};
    if (name == "equal") return expectation{real(x == y)};
    if (name == "not_equal") return expectation{real(x != y)};
    if (name == "real") return expectation{x.real()};
    if (name == "imag") return expectation{x.imag()};
    if (is_complex(subject.on)) return expect_of_complex(name, x, y);
    if (name == "conj") return expectation{x};
    if (name == "complex") return expectation{number(x.real(), y.real())};
    if (name == "polar") {
        if (!std::isfinite(x.real()) || !std::isfinite(y.real())) return std::nullopt;
        return by_modulus(x.real() * std::exp(number(0, y.real())), 8);
    }
    if (const auto ordered = expect_ordering(name, x.real(), y.real(), z.real())) return ordered;
    const auto of_reals = is_integer(subject.on) ? expect_of_integers : expect_of_floats;
    return of_reals(name, subject.on, x.real(), y.real(), z.real());
}

}  // namespace check
