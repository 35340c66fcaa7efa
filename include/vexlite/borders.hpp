#pragma once

// Moving an array along its axes, and padding it.

#include <algorithm>
#include <utility>
#include <vector>

#include <vexlite/borders/options.hpp>
#include <vexlite/borders/text.hpp>
#include <vexlite/expr/library_function.hpp>
#include <vexlite/expr/views.hpp>
#include <vexlite/views.hpp>

namespace vexlite {

/// The elements added before and after an axis.
struct padding {
    padding(std::integral auto in_front, std::integral auto behind)
        : before(static_cast<std::int64_t>(in_front)), after(static_cast<std::int64_t>(behind)) {}

    std::int64_t before, after;
};

namespace detail {

using border_tag = moving_tag<border_text, cost::moderate, true>;

VEXLITE_LAZY std::vector<moved_axis> unmoved(const extents& shape) {
    std::vector<moved_axis> axes;
    for (const std::uint64_t length : shape) axes.push_back({length, length});
    return axes;
}

/// The same shift, by at most the length of the axis.
VEXLITE_LAZY void shift_axis(moved_axis& each, std::int64_t by, const border& edge) {
    const auto length = static_cast<std::int64_t>(each.length);
    const std::int64_t period = edge.kind == boundary::periodic  ? length
                                : edge.kind == boundary::reflect ? 2 * length - 2
                                                                 : 2 * length;
    each.edge = edge;
    if (edge.kind == boundary::clamp || edge.kind == boundary::zero) {
        each.offset = -std::clamp(by, -length, length);
    } else if (period > 0) {
        each.offset = -(by % period);
        each.offset += each.offset > period / 2 ? -period : each.offset < -period / 2 ? period : 0;
    }
}

template <device_value E>
auto moved(const E& e, std::vector<moved_axis> axes) {
    extents shape;
    for (const moved_axis& each : axes) shape.push_back(each.extent);
    const map_handle map = checked_map(shape);
    stage_setting setting = make_stage(std::move(axes));
    setting.map = map;
    return make_node<border_tag>(for_moving(e), setting);
}

}  // namespace detail

/// Moves the elements `by[j]` places up each of `axes[j]`. What comes in at the edge is the border's.
template <device_value E>
shaped auto shift(const E& e, const integer_list<std::ptrdiff_t>& by,
                  const integer_list<std::ptrdiff_t>& axes, const borders& edges = boundary::zero) {
    const detail::chosen_axes chosen(detail::shape_of(e), axes, "the shift");
    if (by.size() != chosen.axes.size()) {
        throw argument_error(detail::concat("vexlite: a shift is given ", by.size(), " distances for ",
                                            chosen.axes.size(), " axes"));
    }
    std::vector<detail::moved_axis> all = detail::unmoved(chosen.shape);
    for (std::size_t j = 0; j < by.size(); ++j)
        detail::shift_axis(all[chosen.axes[j]], by[j],
                           detail::checked_border(edges, j, by.size(), detail::type_of<value_type_t<E>>));
    return detail::moved(e, std::move(all));
}

template <device_value E, std::integral By, std::integral Axis>
shaped auto shift(const E& e, By by, Axis axis, const border& edge = boundary::zero) {
    return vexlite::shift(e, {by}, {axis}, edge);
}

/// The shift in which what leaves at one edge comes in at the other.
template <device_value E>
shaped auto roll(const E& e, const integer_list<std::ptrdiff_t>& by,
                 const integer_list<std::ptrdiff_t>& axes) {
    return vexlite::shift(e, by, axes, boundary::periodic);
}

template <device_value E, std::integral By, std::integral Axis>
shaped auto roll(const E& e, By by, Axis axis) {
    return vexlite::shift(e, by, axis, boundary::periodic);
}

/// Without an axis, it rolls the elements in row-major order.
template <device_value E, std::integral By>
shaped auto roll(const E& e, By by) {
    return reshape(vexlite::roll(flatten(e), by, 0), detail::shape_of(e));
}

/// One `padding` for all axes, or one for each. In a corner between constants, the later axis wins.
template <device_value E>
shaped auto pad(const E& e, const std::vector<padding>& widths, const borders& edges = boundary::zero) {
    const detail::extents shape = detail::shape_of(e);
    if (widths.size() != 1 && widths.size() != shape.size()) {
        throw size_error(detail::concat("vexlite: pad is given ", widths.size(),
                                        " pairs of widths for the shape ", detail::describe(shape),
                                        "; give one for all axes, or one for each"));
    }
    std::vector<detail::moved_axis> axes = detail::unmoved(shape);
    for (std::size_t a = 0; a < shape.size(); ++a) {
        const auto [before, after] = widths[widths.size() == 1 ? 0 : a];
        const border edge = detail::checked_border(edges, a, shape.size(), detail::type_of<value_type_t<E>>);
        if (before < 0 || after < 0)
            throw size_error("vexlite: the widths of pad cannot be negative; a range crops");
        if (before == 0 && after == 0) continue;
        axes[a] = {shape[a] + detail::checked_count(before, "a width of pad") +
                       detail::checked_count(after, "a width of pad"),
                   shape[a], -before, edge};
        axes[a].is_far = axes[a].extent + 1 >= 2 * shape[a];
        if (shape[a] == 0 && edge.kind != boundary::zero)
            throw size_error(detail::concat("vexlite: axis ", a, " of ", detail::describe(shape),
                                            " is empty, so only a constant can pad it"));
    }
    return detail::moved(e, std::move(axes));
}

template <device_value E, std::integral Width>
shaped auto pad(const E& e, Width width, const borders& edges = boundary::zero) {
    return vexlite::pad(e, {padding(width, width)}, edges);
}

namespace detail {

/// Where index x lies among `size` elements; `edge` is a `boundary`, and a constant one clamps.
inline constexpr std::string_view folded_index_pattern = R"(
vx_inline vx_long $self(const vx_long x, const vx_long size, const int edge) {
    if (x >= 0 && x < size) return x;
    if (edge == 0 || edge == 2) return x < 0 ? 0 : size - 1;
    const vx_long twice = edge == 4, period = edge == 1 || size + twice == 1 ? size : 2 * (size - 1 + twice);
    const vx_long rest = vx_modulo_long(x, period), place = rest < 0 ? rest + period : rest;
    return place < size ? place : period - twice - place;
}
)";

}  // namespace detail

/// As `gather`, but an index out of range reads what `outside` puts there, and is no error.
template <device_value E, device_value Indices>
requires std::integral<value_type_t<Indices>> device_value auto gather(const E& e, const Indices& indices,
                                                                       const border& outside) {
    using namespace detail;
    using T = value_type_t<E>;
    using folded = library_function<"folded_", folded_index_pattern, cost::moderate, type::i64, type::i64,
                                    type::i64, type::i32>;
    const border edge = checked_border(outside, 0, 1, type_of<T>);
    const auto place = make_node<folded>(indices, size_of(e), static_cast<int>(edge.kind));
    return where(edge.kind == boundary::zero && place != cast<std::int64_t>(indices),
                 edge.value.template as<computed_t<T>>(), vexlite::gather(e, place));
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/borders/stage.hpp>
#endif
