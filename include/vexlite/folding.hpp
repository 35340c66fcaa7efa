#pragma once

// Making the stages that fold groups of elements.

#include <vexlite/flat.hpp>
#include <vexlite/groups/fold_text.hpp>
#include <vexlite/groups/options.hpp>

namespace vexlite {

namespace detail {

template <type T, literal Name>
struct parameter_terminal {
    static constexpr node leaf = {.kind = node_kind::parameter, .result = T, .name = Name.view()};

    void bind(binding& /*to*/) const {}
};

template <class T>
using left_value = expression_of<parameter_terminal<type_of<T>, "left">>;
template <class T>
using right_value = expression_of<parameter_terminal<type_of<T>, "right">>;

template <class Function, class T>
concept makes_expression = std::invocable<const Function&, left_value<T>, right_value<T>> &&
    device_value<std::invoke_result_t<const Function&, left_value<T>, right_value<T>>>;

template <type T>
struct fold_groups_tag {
    static constexpr typed_node typed(operand_types operands) {
        for (const operand_type& each : operands.subspan(1)) {
            const type_error error = implicit_conversion_error(each.value, T);
            if (error != type_error::none) return {.value = {}, .error = error};
        }
        return {.value = {.kind = node_kind::stage, .result = T, .works_on = T, .stage = &fold_groups_text},
                .operands = {operands[0].value, T, T, T}};
    }
};

/// How values of type `T` are folded.
template <element T, class Function>
struct fold {
    fold_kind kind;
    T identity;
    const Function& function;

    template <operand Marks, operand Values>
    auto of(const Marks& marks, const Values& values, const stage_setting& setting) const {
        return make_node<fold_groups_tag<type_of<T>>>(marks, values, identity,
                                                      function(left_value<T>(), right_value<T>()), setting);
    }
};

inline constexpr auto add_values = [](const auto& a, const auto& b) { return a + b; };
inline constexpr auto take_right = [](const auto& /*a*/, const auto& b) { return b; };

/// Only -0 leaves every sum as it is.
template <element T>
fold<T, decltype(add_values)> summing() {
    return {fold_kind::sum, static_cast<T>(-T()), add_values};
}

template <element T>
fold<T, decltype(take_right)> keeping_last() {
    return {fold_kind::last, T(), take_right};
}

}  // namespace detail

/// A VEXLITE_FUNCTION of two values, or a generic lambda that makes an expression of two. It must be
/// associative.
template <class Function, class T>
concept combines = detail::holds < detail::makes_expression<Function, T>,
"vexlite: an operation is a VEXLITE_FUNCTION of two values, or a lambda of (auto a, auto b)" > ;

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/groups/run_stage.hpp>
#endif
