#pragma once

// Sorting on the device.

#include <numeric>
#include <tuple>
#include <utility>

#include <vexlite/flat.hpp>
#include <vexlite/sort/options.hpp>
#include <vexlite/sort/text.hpp>

namespace vexlite {

/// A vector, array, slice or view of integers or real numbers.
template <class T>
concept sortable = (writable_elements<T> || writable_memory<T>)&&real_valued<T>;

namespace detail {

struct sort_tag {
    static constexpr typed_node typed(operand_types operands) {
        return {.value = {.kind = node_kind::stage, .result = operands[0].stored, .stage = &sort_text},
                .operands = {operands[0].stored, operands.back().stored}};
    }
};

/// Sorts vectors or slices. The stage moves the values, if any, as it stores the keys.
template <class Keys, class... Values>
void sort_flat(bool descending, std::uint64_t row, Keys& keys, Values&... values) {
    if (!keys.empty())
        assign(std::tie(keys, values...), make_node<sort_tag>(keys, values..., sort_stage(descending, row)),
               values...);
}

/// The positions of `keys`, as the start of a permutation.
template <device_value Keys>
vector<std::uint32_t> first_order(const Keys& keys) {
    if (std::uint64_t{keys.size()} >> 32 != 0)
        throw size_error(
            concat("vexlite: a sort by several keys or along an axis takes fewer than 2^32 elements, not ",
                   keys.size()));
    return cast<std::uint32_t>(element_index(keys.context(), keys.size()));
}

/// Sorts `order` by the keys that it names. Ties keep their order, so the last call decides most.
template <device_value Keys>
void refine_order(vector<std::uint32_t>& order, const Keys& keys, bool descending) {
    vector<value_type_t<Keys>> ordered = vexlite::gather(keys, order);
    sort_flat(descending, 0, ordered, order);
}

template <writable_memory... Targets>
void permute(const vector<std::uint32_t>& order, Targets&&... targets) {
    assign(std::tie(targets...), vexlite::gather(as_expression(targets), order)...);
}

template <element Key, element... Value>
void sort_rows(bool descending, std::size_t row, vector<Key>& keys, vector<Value>&... values) {
    if (row < 2 || keys.empty()) return;
    if (row == keys.size()) return sort_flat(descending, 0, keys, values...);
    if (sorts_rows(*state_of(keys.context()), row, keys.size(), sizeof(Key), (0 + ... + sizeof(Value))))
        return sort_flat(descending, row, keys, values...);
    vector<std::uint32_t> order = first_order(keys);
    refine_order(order, keys, descending);
    refine_order(order, cast<std::uint32_t>(element_index(keys.size())) / static_cast<std::uint32_t>(row),
                 false);
    permute(order, keys, values...);
}

VEXLITE_LAZY std::vector<std::ptrdiff_t> axes_with_last(std::size_t last, std::size_t rank) {
    std::vector<std::ptrdiff_t> axes(rank);
    std::iota(axes.begin(), axes.end(), 0);
    std::rotate(axes.begin() + static_cast<std::ptrdiff_t>(last),
                axes.begin() + static_cast<std::ptrdiff_t>(last) + 1, axes.end());
    return axes;
}

/// Only the rows of whole arrays lie as the sort needs them. Anything else goes through a copy.
template <class Keys, class... Values>
void sort_along(const sort_options& options, Keys& keys, Values&... values) {
    if constexpr (!shaped<Keys> && (!shaped<Values> && ...)) {
        resolve_axis(options.axis, {keys.size()}, "the sort");
        sort_flat(options.descending, 0, keys, values...);
    } else {
        const extents shape = shape_of(keys);
        const std::size_t axis = resolve_axis(options.axis, shape, "the sort"), row = host_size(shape[axis]);
        if constexpr (requires { elements_of(keys), (elements_of(values), ...); }) {
            if (axis + 1 == shape.size())
                return sort_rows(options.descending, row, elements_of(keys), elements_of(values)...);
        }
        if (keys.size() == 0) return;
        const std::vector<std::ptrdiff_t> axes = axes_with_last(axis, shape.size());
        const auto through_copies = [&](auto... lines) {
            std::tuple<array<typename decltype(lines)::value_type>...> copies(lines...);
            std::apply(
                [&](auto&... each) {
                    sort_rows(options.descending, row, elements_of(each)...);
                    assign(std::tie(lines...), each...);
                },
                copies);
        };
        through_copies(vexlite::transpose(keys, axes), vexlite::transpose(values, axes)...);
    }
}

template <class Keys, class Values>
void check_sorted_alike(const Keys& keys, const Values& values) {
    if (values.size() != keys.size()) {
        throw size_error(concat("vexlite: sort_by_key has ", keys.size(), " keys and ", values.size(),
                                " values; the sizes must be equal"));
    }
    if constexpr (shaped<Keys> || shaped<Values>) {
        if (shape_of(keys) == shape_of(values)) return;
        throw size_error(concat("vexlite: sort_by_key has the shapes ", describe(shape_of(keys)), " and ",
                                describe(shape_of(values)), "; they must be equal"));
    }
}

}  // namespace detail

/// Sorts into ascending order, with every NaN last. Equal keys, such as -0.0 and 0.0, keep their order.
template <sortable Keys>
void sort(Keys&& keys, const sort_options& options) {
    detail::sort_along(options, keys);
}

template <sortable Keys>
void sort(Keys&& keys) {
    vexlite::sort(keys, {});
}

/// As `sort`, and moves each value with its key.
template <sortable Keys, class Values>
requires writable_elements<Values> || writable_memory<Values>
void sort_by_key(Keys&& keys, Values&& values, const sort_options& options) {
    detail::check_sorted_alike(keys, values);
    detail::sort_along(options, keys, values);
}

template <sortable Keys, class Values>
requires writable_elements<Values> || writable_memory<Values>
void sort_by_key(Keys&& keys, Values&& values) { vexlite::sort_by_key(keys, values, {}); }

/// Sorts by the first key, then ties by the second, and so on. All have one axis.
template <sortable First, sortable... Keys, writable_memory... Values>
void sort_by_key(tied<First, Keys...> keys, tied<Values...> values, const sort_options& options = {}) {
    using namespace detail;
    const auto& first = std::get<0>(targets_of(keys));
    std::apply(
        [&](auto&&... all) {
            (check_sorted_alike(first, all), ...);
            if (first.rank() != 1)
                throw size_error(
                    "vexlite: a sort by several keys takes one axis; apply it to vx::flatten of each");
            resolve_axis(options.axis, {first.size()}, "the sort");
            if (first.empty()) return;
            vector<std::uint32_t> order = first_order(as_expression(first));
            [&]<std::size_t... K>(std::index_sequence<K...> /*keys*/) {
                (refine_order(order, as_expression(std::get<sizeof...(Keys) - K>(targets_of(keys))),
                              options.descending),
                 ...);
            }
            (std::index_sequence_for<First, Keys...>());
            permute(order, all...);
        },
        std::tuple_cat(targets_of(keys), targets_of(values)));
}

template <sortable Keys, writable_memory... Values>
void sort_by_key(Keys&& keys, const tied<Values...>& values, const sort_options& options = {}) {
    vexlite::sort_by_key(vexlite::tie(keys), values, options);
}

template <sortable... Keys, writable_memory Values>
void sort_by_key(const tied<Keys...>& keys, Values&& values, const sort_options& options = {}) {
    vexlite::sort_by_key(keys, vexlite::tie(values), options);
}

/// The indices that would sort `e`, as signed 64-bit integers: a vector, or for an array an array.
template <real_valued E>
std::conditional_t<shaped<E>, array<std::int64_t>, vector<std::int64_t>> argsort(
    const E& e, const sort_options& options = {}) {
    if constexpr (shaped<E>) {
        array<value_type_t<E>> keys = e;
        array<std::int64_t> order(keys.context(), keys.shape(), coordinate(options.axis));
        vexlite::sort_by_key(keys, order, options);
        return order;
    } else {
        vector<value_type_t<E>> keys = e;
        vector<std::int64_t> order = detail::vector_beside<std::int64_t>(keys.size(), keys);
        order = element_index(keys.size());
        vexlite::sort_by_key(keys, order, options);
        return order;
    }
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/sort/stage.hpp>
#endif
