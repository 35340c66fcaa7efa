#pragma once

// Joining arrays along an axis.

#include <tuple>
#include <utility>
#include <vector>

#include <vexlite/array_view.hpp>
#include <vexlite/joining/text.hpp>

namespace vexlite {

namespace detail {

using joining_tag = moving_tag<joining_text, cost::moderate, true>;

VEXLITE_LAZY stage_setting joined_along(std::ptrdiff_t given, const std::vector<extents>& shapes) {
    extents whole = shapes[0], lengths;
    const std::size_t axis = resolve_axis(given, whole, "the concatenation");
    whole[axis] = 0;
    for (const extents& own : shapes) {
        extents rest = own;
        if (rest.size() == whole.size()) rest[axis] = whole[axis];
        if (rest != whole) {
            throw size_error(concat("vexlite: the shapes ", describe(shapes[0]), " and ", describe(own),
                                    " cannot be joined along axis ", axis,
                                    "; all their other lengths must be equal"));
        }
        whole[axis] += own[axis];
        lengths.push_back(own[axis] * row_major(own).axes[axis].stride);
    }
    const map_handle map = checked_map(whole);
    whole.resize(axis);
    stage_setting setting = joining_stage(product_of(whole), lengths);
    setting.map = map;
    return setting;
}

VEXLITE_LAZY void check_stackable(const std::vector<extents>& shapes) {
    for (const extents& own : shapes) {
        if (own != shapes[0])
            throw size_error(concat("vexlite: the shapes ", describe(shapes[0]), " and ", describe(own),
                                    " cannot be stacked; they must be equal"));
    }
}

VEXLITE_LAZY layout with_new_axis(layout whole, std::ptrdiff_t given) {
    extents longer = shape_of(whole);
    longer.push_back(1);
    whole.axes.insert(
        whole.axes.begin() + static_cast<std::ptrdiff_t>(resolve_axis(given, longer, "the stack")), {1, 0});
    return whole;
}

}  // namespace detail

/// The values one after the other along an axis that they have, in their common type.
template <device_value... E>
requires(sizeof...(E) > 0) shaped auto concatenate(std::ptrdiff_t axis, const E&... values) {
    if constexpr (sizeof...(E) < detail::max_operands) {
        return detail::make_node<detail::joining_tag>(
            detail::for_moving(values)..., detail::joined_along(axis, {detail::shape_of(values)...}));
    } else {
        // A node has room for nine operands.
        return [&](const auto& a, const auto& b, const auto& c, const auto& d, const auto&... rest) {
            return vexlite::concatenate(axis, vexlite::concatenate(axis, a, b, c, d), rest...);
        }(values...);
    }
}

/// Values of one shape, along a new axis.
template <device_value... E>
requires(sizeof...(E) > 0) shaped auto stack(std::ptrdiff_t axis, const E&... values) {
    detail::check_stackable({detail::shape_of(values)...});
    const auto widen = [&](const detail::layout& whole) { return detail::with_new_axis(whole, axis); };
    return vexlite::concatenate(axis, detail::relaid(values, widen)...);
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/joining/stage.hpp>
#endif
