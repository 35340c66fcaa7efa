#pragma once

// Expressions read in another order, or several times over. Nothing is copied.

#include <vexlite/array_view.hpp>
#include <vexlite/expr/views.hpp>

namespace vexlite {

namespace detail {

using reverse_tag = moving_tag<view_text, cost::linear>;
using repeat_tag = moving_tag<view_text, cost::moderate>;

}  // namespace detail

template <class E>
using broadcasted = detail::node_expression<detail::repeat_tag, E, detail::stage_setting>;

namespace detail {

template <device_value E>
broadcasted<E> spread_over(const E& e, const chosen_axes& spanned) {
    return make_node<repeat_tag>(e, make_stage(view_options{spanned}));
}

}  // namespace detail

/// Of an array, it is `flip`.
template <shaped E>
device_value auto reverse(const E& e) {
    return vexlite::flip(e);
}

template <device_value E>
detail::node_expression<detail::reverse_tag, E, detail::stage_setting> reverse(const E& e) {
    return detail::make_node<detail::reverse_tag>(e, make_stage(detail::view_options{.direction = -1}));
}

/// `e`, repeated `times` times.
template <device_value E>
broadcasted<E> tile(const E& e, std::size_t times) {
    return detail::make_node<detail::repeat_tag>(
        e, make_stage(detail::view_options{.times = detail::checked_count(times, "the count of a tile")}));
}

/// An array of `options.shape` that varies only along `options.axes`. `e` is the row-major array of those
/// axes, in the order listed, so `{.shape = {n, m}, .axes = {1, 0}}` transposes an m by n matrix.
template <device_value E>
broadcasted<E> broadcast(const E& e, const axis_options& options) {
    return detail::spread_over(e, {options, "the broadcast"});
}

}  // namespace vexlite
