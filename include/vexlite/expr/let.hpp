#pragma once

#include <tuple>

#include <vexlite/expr/expression.hpp>

namespace vexlite {

namespace detail {

template <node_kind Kind, type T>
struct name_terminal {
    static constexpr node leaf = {.kind = Kind, .result = T};
    std::uint64_t token;

    void bind(binding& to) const { to.token = token; }
};

/// Of a value, its declaration and a body, the body.
struct let_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type result = operands[2].value;
        return {.value = {.result = result, .works_on = result, .effort = cost::linear, .name = "let"},
                .operands = {operands[0].value, operands[1].value, result}};
    }
};

}  // namespace detail

/// The name that `let` gives to a value of `E`.
template <device_value E>
using name_for =
    expression_of<detail::name_terminal<detail::node_kind::name, detail::type_of<value_type_t<E>>>>;

/// What `body` returns for a name of `e`: an expression, or a tuple of them for one `tie`. Unlike `e`, the
/// name is small, so many mentions of it compile quickly. It can be used only element by element.
template <device_value E, std::invocable<name_for<E>> Body>
auto let(const E& e, const Body& body) {
    using namespace detail;
    constexpr type value = type_of<value_type_t<E>>;
    const std::uint64_t token = new_token();
    const auto declared = [&](const auto& first) {
        return make_node<let_tag>(e, name_terminal<node_kind::declaration, value>{token}, first);
    };
    const auto result = body(as_expression(name_terminal<node_kind::name, value>{token}));
    if constexpr (operand<decltype(result)>) {
        return declared(result);
    } else {
        return std::apply(
            [&](const auto& first, const auto&... rest) { return std::tuple(declared(first), rest...); },
            result);
    }
}

}  // namespace vexlite
