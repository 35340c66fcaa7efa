#include "judge.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "references.hpp"
#include "signature.hpp"

namespace check {

namespace {

using vexlite::detail::concat;

/// In ulps, or for emulated doubles relative to the value.
real error_of(real result, real wanted, const expectation& rule, const format& floating) {
    if (std::isnan(result) || std::isnan(wanted))
        return std::isnan(result) == std::isnan(wanted) ? 0 : infinity;
    if (result == 0 && wanted == 0) {
        return rule.has_signed_zero && std::signbit(result) != std::signbit(wanted) ? infinity : 0;
    }
    const real least = std::ldexp(1.0L, floating.min_exponent),
               beyond = std::ldexp(2.0L, floating.max_exponent);
    if (floating.may_flush_subnormals && !floating.is_emulated && result == 0 && std::fabs(wanted) < least)
        return 0;
    // An overflow counts as the first value out of range.
    const real target = std::clamp(wanted, -beyond, beyond);
    const real distance = std::fabs(std::clamp(result, -beyond, beyond) - target);
    const real size = std::max({std::fabs(target), rule.scale, least});
    if (floating.is_emulated) return distance / size;
    return std::ldexp(distance, floating.digits - 1 - std::min(std::ilogb(size), floating.max_exponent));
}

real bound_of(const probe& subject, const expectation& rule, const format& floating) {
    if (rule.ulps == 0) return 0;
    // The reference has a rounding error of its own.
    if (!floating.is_emulated) return rule.ulps + 0.001L;
    const bool is_arithmetic =
        rule.ulps < 1 || subject.operation == "multiply" || subject.operation == "divide";
    return is_arithmetic ? 1e-13L : 1e-12L;
}

std::string call_text(const probe& subject, const operands& given) {
    const signature types = signature_of(subject);
    std::string text = concat(subject.operation, "(");
    for (int which = 0; which < types.arity; ++which) {
        text += concat(which > 0 ? ", " : "", to_text(types.parameters[which], given[which]));
    }
    return text + ")";
}

}  // namespace

outcome judge(const probe& subject, const format& floating, std::span<const operands> inputs,
              std::span<const number> results) {
    const type gives = signature_of(subject).result;
    std::size_t judged = 0, misses = 0;
    real worst = 0, worst_miss = 0;
    std::string example;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        std::optional<expectation> rule = expect(subject, inputs[i]);
        if (!rule) continue;
        // The emulated fma rounds its product.
        if (floating.is_emulated && subject.operation == "fma") {
            const real product = std::abs(inputs[i][0].real() * inputs[i][1].real());
            if (std::isfinite(product) && product != 0 && std::abs(std::ilogb(product)) > 125) continue;
            rule->scale = std::isfinite(product) ? product : 0;
        }
        const number &result = results[i], &wanted = rule->value;
        real error = result == wanted ? 0 : infinity;
        if (!is_integer(gives)) {
            error = std::max(error_of(result.real(), wanted.real(), *rule, floating),
                             error_of(result.imag(), wanted.imag(), *rule, floating));
        }
        ++judged;
        worst = std::max(worst, error);
        if (error <= bound_of(subject, *rule, floating)) continue;
        ++misses;
        if (error <= worst_miss) continue;
        worst_miss = error;
        example = concat(call_text(subject, inputs[i]), " = ", to_text(gives, result), ", not ",
                         to_text(gives, is_integer(gives) ? wanted : narrowed(gives, wanted)));
        if (error < 1e6L)
            example += concat(" (", with_digits(error, 3), floating.is_emulated ? " off)" : " ulp)");
    }
    if (judged == 0) return {verdict::failed, 0, "no input was in the operation's domain; use more samples"};
    if (misses == 0) return {verdict::right, static_cast<double>(worst)};
    return {verdict::wrong, static_cast<double>(worst),
            concat(example, "; ", misses, " of ", judged, " wrong")};
}

}  // namespace check
