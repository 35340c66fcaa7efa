#pragma once

// The type of each node, and what its operands are converted to.

#include <algorithm>

#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/operations.hpp>
#include <vexlite/codegen/signs.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

enum class type_error : std::uint8_t {
    none,
    foreign_operand,
    needs_integers,
    needs_reals,
    floating_to_integer,
    complex_to_real,
    too_wide,
};

struct typed_node {
    node value;
    std::array<type, max_operands> operands = {};
    type_error error = type_error::none;
};

constexpr type promoted(type t) { return t < type::i32 ? type::i32 : t; }

constexpr type floating(type t) { return is_integer(t) ? type::f64 : t; }

/// As for C++'s conditional operator: equal types stay, others meet by the usual conversions.
constexpr type common_type(type a, type b) {
    if (a == b) return a;
    const type real = std::max(promoted(real_of(a)), promoted(real_of(b)));
    return is_complex(a) || is_complex(b) ? complex_of(real) : real;
}

/// The common type of the operands that are not host scalars, or `invalid` if there is none.
constexpr type device_type(operand_types operands) {
    type common = type::invalid;
    for (const operand_type& operand : operands) {
        if (!operand.weak)
            common = common == type::invalid ? operand.value : common_type(common, operand.value);
    }
    return common;
}

constexpr type common_type(operand_types operands) {
    const type beside = device_type(operands);
    const bool sets_precision = is_floating(real_of(beside));
    type common = beside == type::invalid ? operands[0].value : beside;
    for (const operand_type& operand : operands) {
        if (!operand.weak) continue;
        if (!sets_precision) {
            common = common_type(common, operand.value);
        } else if (is_complex(operand.value)) {
            common = complex_of(common);
        }
    }
    return common;
}

/// Why `from` does not become `to` without a cast.
constexpr type_error implicit_conversion_error(type from, type to) {
    from = computed_as(from), to = computed_as(to);
    if (is_complex(from) && !is_complex(to)) return type_error::complex_to_real;
    if (is_floating(from) && is_integer(to)) return type_error::floating_to_integer;
    return type_error::none;
}

constexpr type_error domain_error(rule typing, type common) {
    switch (typing) {
        case rule::integer_arithmetic:
        case rule::shift:
        case rule::integer:
        case rule::integer_24:
        case rule::distance:
        case rule::upsample: return is_integer(common) ? type_error::none : type_error::needs_integers;
        case rule::ordering:
        case rule::real:
        case rule::real_and_int:
        case rule::exponent:
        case rule::classify:
        case rule::numeric:
        case rule::compose: return is_complex(common) ? type_error::needs_reals : type_error::none;
        default: return type_error::none;
    }
}

/// The type that an operation computes in.
constexpr type working_type(rule typing, operand_types operands) {
    const type common = common_type(operands);
    // Saturation and bit counts depend on the width, so a literal must not widen the operand.
    const type exact = device_type(operands) == type::boolean ? type::i32 : device_type(operands);
    switch (typing) {
        case rule::arithmetic:
        case rule::integer_arithmetic:
        case rule::ordering:
        case rule::equality:
        case rule::absolute: return promoted(common);
        case rule::shift: return promoted(operands[0].value);
        case rule::logical: return type::boolean;
        case rule::choice: return common_type(operands.subspan(1));
        case rule::real_and_int: return floating(operands[0].value);
        case rule::integer:
        case rule::distance: return exact;
        case rule::integer_24: return promoted(exact);
        case rule::upsample: return operands[0].weak ? exact : operands[0].value;
        case rule::numeric:
        case rule::part:
        case rule::same: return common;
        default: return floating(common);
    }
}

constexpr type result_type(rule typing, type working) {
    switch (typing) {
        case rule::ordering:
        case rule::equality:
        case rule::classify:
        case rule::finiteness: return type::boolean;
        case rule::exponent: return type::i32;
        case rule::distance: return integer_of(bytes_of(working), false);
        case rule::upsample: return integer_of(2 * bytes_of(working), is_signed_integer(working));
        case rule::absolute:
        case rule::part:
        case rule::phase: return real_of(working);
        case rule::compose: return complex_of(working);
        default: return working;
    }
}

/// The type of argument `which` of an operation that computes in `working`.
constexpr type argument_type(rule typing, type working, int which) {
    if (typing == rule::choice && which == 0) return type::boolean;
    if (typing == rule::real_and_int && which == 1) return type::i32;
    if (typing == rule::upsample && which == 1) return integer_of(bytes_of(working), false);
    return working;
}

/// Scaling by a real is cheaper than a complex product, and makes no NaN of infinity times a zero part.
constexpr void keep_real_factor(typed_node& typed, operand_types operands) {
    node& n = typed.value;
    const bool is_product = n.name == "multiply";
    if (!is_complex(n.works_on) || (!is_product && n.name != "divide")) return;
    if (!is_complex(operands[1].value)) {
        n.name = is_product ? "multiply_real" : "divide_real";
        typed.operands[1] = real_of(n.works_on);
    } else if (is_product && !is_complex(operands[0].value)) {
        n.name = "real_multiply";
        typed.operands[0] = real_of(n.works_on);
    }
}

constexpr typed_node type_operation(const operation& op, operand_types operands) {
    typed_node typed;
    typed.error = domain_error(op.typing, common_type(operands));
    if (op.typing == rule::real_and_int && !is_integer(operands[1].value))
        typed.error = type_error::needs_integers;
    if (typed.error != type_error::none) return typed;

    const type working = working_type(op.typing, operands);
    if (bytes_of(working) == 8 && (op.typing == rule::upsample || op.typing == rule::integer_24)) {
        return {.value = {}, .error = type_error::too_wide};
    }
    node& n = typed.value;
    n = {.result = result_type(op.typing, working),
         .works_on = working,
         .typing = op.typing,
         .effort = op.effort,
         .bounds_scalars = op.typing >= rule::integer && op.typing <= rule::upsample,
         .name = op.name};
    if (working >= type::i32 && is_integer(working) && !n.bounds_scalars && op.typing != rule::part &&
        op.typing != rule::same) {
        mix_signs(n, op.typing == rule::shift ? operands.first(1)
                                              : operands.subspan(op.typing == rule::choice ? 1 : 0));
    }
    // Signed integers must wrap, their division needs guards, and 64 bits may be emulated: hooks do those.
    const bool may_carry =
        bytes_of(working) == 8 && (op.typing == rule::arithmetic || op.typing == rule::shift);
    const bool may_overflow = is_signed_integer(n.works_on) && op.name != "promote" &&
                              (op.typing == rule::arithmetic || op.name == "shift_left");
    const bool is_infix =
        working == type::f32 || (is_integer(working) && !may_overflow && !may_carry && !divides(n));
    if (is_infix && !n.reads_signs) n.infix = op.infix;
    for (int which = 0; which < op.arity; ++which)
        typed.operands[which] = argument_type(op.typing, n.works_on, which);
    // A wider count saturates on the device.
    if (op.typing == rule::real_and_int) typed.operands[1] = promoted(operands[1].value);
    keep_real_factor(typed, operands);
    return typed;
}

constexpr typed_node type_cast(type to, type from) {
    if (is_complex(from) && !is_complex(to) && to != type::boolean) {
        return {.value = {}, .error = type_error::complex_to_real};
    }
    return {.value = {.kind = node_kind::cast, .result = to}, .operands = {to}};
}

constexpr typed_node type_reduction(reducer folds, type operand) {
    const bool is_total = folds < reducer::min;
    if (!is_total && is_complex(operand)) return {.value = {}, .error = type_error::needs_reals};
    type working = operand;
    if (is_total && is_integer(operand)) {
        working = is_signed_integer(operand) || operand == type::boolean ? type::i64 : type::u64;
    }
    if (folds == reducer::variance) working = complex_of(operand);
    const type result = folds == reducer::variance   ? operand
                        : folds >= reducer::argmin   ? type::u64
                        : folds == reducer::exponent ? type::i64
                                                     : working;
    return {.value = {.kind = node_kind::reduce, .result = result, .works_on = working, .folds = folds},
            .operands = {working}};
}

}  // namespace vexlite::detail
