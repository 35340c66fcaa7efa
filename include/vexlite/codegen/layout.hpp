#pragma once
// Where the elements of an array lie in a flat sequence: an offset, and an extent and a stride for each axis.
//
// Of 6 elements, a 2 by 3 matrix is {0, {{2, 3}, {3, 1}}}, its transpose {0, {{3, 1}, {2, 3}}}, the reversed
// sequence {5, {{6, -1}}}, and two copies of it {0, {{2, 0}, {6, 1}}}.

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

/// The size of a value that is the same at every position, or takes its size from its neighbours.
inline constexpr std::uint64_t unsized = std::numeric_limits<std::uint64_t>::max();

/// The most elements of any expression. A negative count that wrapped around is far beyond it.
inline constexpr std::uint64_t max_elements = std::uint64_t{1} << 40;

/// The most axes of an array.
inline constexpr std::size_t max_rank = 8;

constexpr std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) { return (a + b - 1) / b; }

using extents = std::vector<std::uint64_t>;

struct axis {
    std::uint64_t extent;
    std::int64_t stride;

    bool operator==(const axis&) const = default;
};

template <class Axes>
struct basic_layout {
    std::uint64_t offset = 0;
    /// The outermost is first.
    Axes axes = {};

    std::uint64_t size() const {
        std::uint64_t count = 1;
        for (const axis& each : axes) count *= each.extent;
        return count;
    }

    /// The elements from the lowest that it reaches up to the highest.
    std::uint64_t span() const {
        std::uint64_t count = 1;
        for (const axis& each : axes) count += (each.extent - 1) * std::max(each.stride, -each.stride);
        return size() == 0 ? 0 : count;
    }

    std::uint64_t lowest() const {
        std::uint64_t least = offset;
        for (const axis& each : axes) least += (each.extent - 1) * std::min<std::int64_t>(each.stride, 0);
        return least;
    }

    /// The element at a row-major position.
    std::uint64_t at(std::uint64_t position) const {
        std::uint64_t element = offset;
        for (std::size_t a = axes.size(); a-- > 0; position /= axes[a].extent)
            element += position % axes[a].extent * axes[a].stride;
        return element;
    }

    bool operator==(const basic_layout&) const = default;
};

struct layout : basic_layout<std::vector<axis>> {
    layout(std::uint64_t start = 0, std::vector<axis> all = {}) : basic_layout{start, std::move(all)} {}
};

/// A layout of one axis, which needs no allocation.
struct line : basic_layout<std::array<axis, 1>> {
    line(std::uint64_t size = unsized, std::uint64_t start = 0, std::int64_t step = 1)
        : basic_layout{start, {{{size, step}}}} {}
    std::int64_t stride() const { return axes[0].stride; }
};

VEXLITE_LAZY layout row_major(const extents& shape) {
    layout dense = {0, std::vector<axis>(shape.size())};
    std::uint64_t stride = 1;
    for (std::size_t a = shape.size(); a-- > 0; stride *= shape[a])
        dense.axes[a] = {shape[a], static_cast<std::int64_t>(stride)};
    return dense;
}

/// The `listed` axes of `whole`, in that order.
VEXLITE_LAZY layout select_axes(const layout& whole, std::span<const std::size_t> listed) {
    layout part = {whole.offset};
    for (const std::size_t a : listed) part.axes.push_back(whole.axes[a]);
    return part;
}

/// Drops axes of one element, and joins each axis to the one before it if it `continues(inner, outer)` that.
/// The innermost is first here. An axis may have strides in several arrays, which are then merged jointly.
template <class Axis, std::predicate<const Axis&, const Axis&> Continues>
void merge_axes(std::vector<Axis>& axes, const Continues& continues) {
    std::size_t kept = 0;
    for (const Axis& each : axes) {
        if (each.extent == 1) continue;
        kept > 0 && continues(axes[kept - 1], each) ? void(axes[kept - 1].extent *= each.extent)
                                                    : void(axes[kept++] = each);
    }
    axes.resize(kept);
}

/// The same elements in the same order, on the fewest axes: one at least.
VEXLITE_LAZY layout merged(layout whole) {
    std::reverse(whole.axes.begin(), whole.axes.end());
    merge_axes(whole.axes, [](const axis& inner, const axis& outer) {
        return outer.stride == inner.stride * static_cast<std::int64_t>(inner.extent);
    });
    std::reverse(whole.axes.begin(), whole.axes.end());
    if (whole.axes.empty()) whole.axes.push_back({1, 1});
    return whole;
}

}  // namespace vexlite::detail
