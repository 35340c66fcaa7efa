#pragma once

// Sorting on the device.

#include <vexlite/sort/text.hpp>
#include <vexlite/vector.hpp>

namespace vexlite {

/// A vector or slice of integers or real numbers.
template <class T>
concept sortable = writable_elements<T> && std::is_arithmetic_v<value_type_t<T>>;

namespace detail {

struct sort_tag {
    static constexpr typed_node typed(operand_types operands) {
        return {.value = {.kind = node_kind::stage, .result = operands[0].value, .stage = &sort_text},
                .operands = {operands[0].value, operands.back().value}};
    }
};

VEXLITE_LAZY stage_setting sort_stage();

}  // namespace detail

/// Sorts into ascending order, with every NaN last. Equal keys, such as -0.0 and 0.0, keep their order.
template <sortable Keys>
void sort(Keys&& keys) {
    if (!keys.empty()) keys = detail::make_node<detail::sort_tag>(keys, detail::sort_stage());
}

/// As `sort`, and moves each value with its key.
template <sortable Keys, writable_elements Values>
void sort_by_key(Keys&& keys, Values&& values) {
    if (values.size() != keys.size()) {
        throw size_error(detail::concat("vexlite: sort_by_key has ", keys.size(), " keys and ", values.size(),
                                        " values; the sizes must be equal"));
    }
    // The stage moves the values as it stores the keys.
    if (!keys.empty())
        detail::assign(std::tie(keys, values),
                       detail::make_node<detail::sort_tag>(keys, values, detail::sort_stage()), values);
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/sort/stage.hpp>
#endif
