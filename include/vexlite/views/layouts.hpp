#pragma once

// NumPy's views, as changes to a layout.

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include <vexlite/expr/range.hpp>
#include <vexlite/expr/shape.hpp>

namespace vexlite::detail {

/// Applies indices to the axes in turn.
VEXLITE_LAZY class indexer {
public:
    explicit indexer(const layout& whole) : whole_(whole), part_(whole.offset) {}

    void take(newaxis_t /*none*/) { part_.axes.push_back({1, 0}); }

    void take(const range& given) {
        if (given.step == 0) throw size_error("vexlite: a range's step is 0");
        const auto [extent, stride] = next_axis();
        const auto length = static_cast<std::int64_t>(extent);
        const std::int64_t low = given.step > 0 ? 0 : -1, high = length + low;
        const auto clipped = [&](const range::end& end, std::int64_t usual) {
            return end ? std::clamp(*end < 0 ? *end + length : *end, low, high) : usual;
        };
        const std::int64_t start = clipped(given.start, given.step > 0 ? low : high),
                           stop = clipped(given.stop, given.step > 0 ? high : low);
        const std::int64_t step = std::clamp(given.step, -length - 1, length + 1);
        const std::uint64_t count =
            divide_up(std::max<std::int64_t>(step > 0 ? stop - start : start - stop, 0), std::abs(step));
        part_.offset += count > 0 ? start * stride : 0;
        part_.axes.push_back({count, count > 1 ? stride * step : stride});
    }

    template <std::integral T>
    void take(T given) {
        const auto [extent, stride] = next_axis();
        const std::int64_t index = *range::end(given);
        const std::uint64_t at = index < 0 ? index + extent : index;
        if (at >= extent) {
            throw size_error(concat("vexlite: the index ", given, " is outside axis ", taken_ - 1,
                                    " of the shape ", describe(shape_of(whole_))));
        }
        part_.offset += at * stride;
    }

    layout finish() {
        part_.axes.insert(part_.axes.end(), whole_.axes.begin() + static_cast<std::ptrdiff_t>(taken_),
                          whole_.axes.end());
        return part_;
    }

private:
    axis next_axis() {
        if (taken_ == whole_.axes.size())
            throw size_error(concat("vexlite: too many indices for the shape ", describe(shape_of(whole_))));
        return whole_.axes[taken_++];
    }

    const layout& whole_;
    layout part_;
    std::size_t taken_ = 0;
};

/// `shape`, with a length of -1 replaced by the one that keeps the size.
VEXLITE_LAZY extents completed(const std::vector<std::size_t>& given, const extents& old) {
    extents shape(given.begin(), given.end());
    const auto free = std::find(given.begin(), given.end(), ~std::size_t{0}) - given.begin();
    if (free < std::ssize(shape)) shape[free] = 1;
    check_shape_fits(shape, "the reshape");
    const std::uint64_t size = product_of(old), known = product_of(shape);
    if (free < std::ssize(shape) && known > 0) shape[free] = size / known;
    if (product_of(shape) == size && (known > 0 || free == std::ssize(shape))) return shape;
    throw size_error(concat("vexlite: the shape ", describe(old), " has ", size,
                            " elements, so it cannot become ",
                            describe(integer_list<std::ptrdiff_t>(given))));
}

/// Cuts the runs of the first layout into the new axes or, where they do not divide so, puts another before
/// it.
VEXLITE_LAZY void reshape_chain(std::vector<layout>& chain, const extents& shape) {
    layout runs = merged(chain[0]), cut = row_major(shape);
    if (chain.size() > 1 && runs == layout{0, {{chain[1].size(), 1}}}) {
        chain.erase(chain.begin());
        return reshape_chain(chain, shape);
    }
    cut.offset = runs.offset;
    for (std::size_t a = cut.size() == 0 ? 0 : shape.size(); a-- > 0;) {
        axis& run = runs.axes.back();
        if (run.extent % shape[a] != 0) return void(chain.insert(chain.begin(), row_major(shape)));
        cut.axes[a].stride = run.stride;
        run = {run.extent / shape[a], run.stride * static_cast<std::int64_t>(shape[a])};
        if (run.extent == 1 && runs.axes.size() > 1) runs.axes.pop_back();
    }
    chain[0] = cut;
}

/// Without an order, the axes are reversed.
VEXLITE_LAZY layout transposed(const layout& whole, const std::vector<std::ptrdiff_t>& given) {
    std::vector<std::size_t> order = resolve_axes(given, shape_of(whole), "the transpose");
    if (given.empty()) std::reverse(order.begin(), order.end());
    if (order.size() == whole.axes.size()) return select_axes(whole, order);
    throw size_error(concat("vexlite: the transpose is given ", order.size(), " axes for the shape ",
                            describe(shape_of(whole)), "; list each once"));
}

VEXLITE_LAZY layout flipped(layout whole, const std::vector<std::ptrdiff_t>& axes) {
    for (const std::size_t a : resolve_axes(axes, shape_of(whole), "the flip")) {
        axis& each = whole.axes[a];
        whole.offset += (std::max<std::uint64_t>(each.extent, 1) - 1) * each.stride;
        each.stride = -each.stride;
    }
    return whole;
}

/// Of the first two axes. It becomes the last.
VEXLITE_LAZY layout diagonal_of(const layout& whole, std::int64_t above) {
    if (whole.axes.size() < 2)
        throw size_error(
            concat("vexlite: a diagonal needs two axes, and the shape is ", describe(shape_of(whole))));
    indexer corner(whole);
    corner.take(range(above < 0 ? 0 - static_cast<std::uint64_t>(above) : 0, {}));
    corner.take(range(std::max<std::int64_t>(above, 0), {}));
    layout part = corner.finish();
    part.axes.push_back(
        {std::min(part.axes[0].extent, part.axes[1].extent), part.axes[0].stride + part.axes[1].stride});
    part.axes.erase(part.axes.begin(), part.axes.begin() + 2);
    return part;
}

VEXLITE_LAZY layout broadcast_layout(const layout& whole, const extents& shape) {
    if (whole.axes.size() <= shape.size() && stretches_to(shape_of(whole), shape))
        return stretched(whole, shape);
    throw size_error(
        concat("vexlite: the shape ", describe(shape_of(whole)), " does not broadcast to ", describe(shape)));
}

VEXLITE_LAZY layout windows_of(layout whole, std::uint64_t length, std::uint64_t hop) {
    if (whole.axes.empty() || length > whole.axes.back().extent || hop == 0 || hop > max_elements) {
        throw size_error(concat("vexlite: windows of ", static_cast<std::int64_t>(length), " with a hop of ",
                                static_cast<std::int64_t>(hop), " do not fit the last axis of ",
                                describe(shape_of(whole)),
                                hop == 0 || hop > max_elements ? "; the hop must be at least 1" : ""));
    }
    const auto [extent, stride] = whole.axes.back();
    whole.axes.back() = {(extent - length) / hop + 1,
                         stride * static_cast<std::int64_t>(std::min(hop, extent))};
    whole.axes.push_back({length, stride});
    return whole;
}

}  // namespace vexlite::detail
