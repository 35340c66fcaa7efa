#pragma once

// The types that a probed operation takes and gives, by the library's own rules.

#include <array>
#include <cstddef>
#include <span>

#include <vexlite/dialect/hook.hpp>

#include "probe.hpp"

namespace check {

using signature = vexlite::detail::hook_signature;

inline signature signature_of(const probe& subject) {
    return vexlite::detail::signature_of({.full_name = {}, .name = subject.operation, .on = subject.on})
        .value_or(signature{});
}

/// What an expression makes of `op` on operands of type `on`.
inline vexlite::detail::typed_node typed_operation(const vexlite::detail::operation& op, type on) {
    std::array<vexlite::detail::operand_type, 3> operands = {};
    for (int i = 0; i < op.arity; ++i) operands[i] = {i == 0 ? on : argument_type(op.typing, on, i)};
    if (op.typing == vexlite::detail::rule::upsample) operands[1] = {on};
    return type_operation(op, std::span(operands).first(static_cast<std::size_t>(op.arity)));
}

}  // namespace check
