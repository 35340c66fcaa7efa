#pragma once

// Pointers as arguments of functions.

#include <vexlite/expr/expression.hpp>

namespace vexlite {

/// What `pointer` returns. It is no expression, as only a function can read through it.
template <device_value Node>
struct device_pointer {
    Node node;
};

namespace detail {

/// Its operand has memory of its own: it is a whole vector, or a stage that stores its result.
struct pointer_tag {
    static constexpr typed_node typed(operand_types operands) {
        return {.value = {.kind = node_kind::pointer, .result = operands[0].value},
                .operands = {operands[0].value}};
    }
};

template <class T>
inline constexpr type pointee_of = type::invalid;
template <class Node>
inline constexpr type pointee_of<device_pointer<Node>> = Node::root.value.result;

template <class T>
concept argument = pointee_of<T>
!= type::invalid || operand<T>;

template <argument T>
const auto& node_of(const T& value) {
    if constexpr (operand<T>) {
        return value;
    } else {
        return value.node;
    }
}

}  // namespace detail
}  // namespace vexlite
