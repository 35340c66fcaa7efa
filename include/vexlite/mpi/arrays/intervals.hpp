#pragma once

// Which elements a part of a view reaches, and which part of a view each rank holds.

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include <vexlite/codegen/index_map.hpp>
#include <vexlite/expr/shape.hpp>
#include <vexlite/mpi/partition.hpp>

namespace vexlite::detail::ranks {

/// It is signed, as a periodic stencil reads before the first row.
struct interval {
    interval() = default;
    interval(std::integral auto from, std::integral auto to)
        : first(static_cast<std::int64_t>(from)), end(static_cast<std::int64_t>(to)) {}
    interval(const block& elements) : interval(elements.offset, elements.end()) {}

    bool empty() const { return end <= first; }
    std::uint64_t size() const { return empty() ? 0 : end - first; }
    bool contains(const interval& other) const {
        return other.empty() || (first <= other.first && other.end <= end);
    }
    interval clipped(const interval& to) const { return {std::max(first, to.first), std::min(end, to.end)}; }

    std::int64_t first = 0, end = 0;
};

inline std::int64_t floor_of(std::int64_t above, std::int64_t below) {
    return above / below - (above % below < 0 ? 1 : 0);
}

/// In order, with those that meet made one.
inline void unite(std::vector<interval>& all) {
    std::sort(all.begin(), all.end(), [](const interval& a, const interval& b) { return a.first < b.first; });
    std::size_t kept = 0;
    for (const interval& each : all) {
        kept > 0 && each.first <= all[kept - 1].end
            ? void(all[kept - 1].end = std::max(all[kept - 1].end, each.end))
            : void(all[kept++] = each);
    }
    all.resize(kept);
}

/// A value without axes counts as one row.
inline std::uint64_t length_along(const layout& view, std::size_t a) {
    return view.axes.empty() ? 1 : view.axes[a].extent;
}
inline std::uint64_t rows_in(const extents& shape) { return shape.empty() ? 1 : shape[0]; }
inline std::uint64_t per_row(std::uint64_t size, std::uint64_t rows) { return rows == 0 ? 0 : size / rows; }
inline std::uint64_t row_size(const extents& shape) {
    return shape.empty() ? 1 : product_of({shape.begin() + 1, shape.end()});
}

inline extents with_rows(extents shape, std::uint64_t rows) {
    if (!shape.empty()) shape[0] = rows;
    return shape;
}

inline interval rows_holding(const interval& elements, std::uint64_t width) {
    return elements.empty() ? interval() : interval(elements.first / width, divide_up(elements.end, width));
}

/// From the lowest to the highest element under the `indices` of axis `a`.
inline interval reach(const layout& view, std::size_t a, const interval& indices) {
    if (indices.empty() || view.size() == 0) return {};
    interval reached(view.offset, view.offset + 1);
    for (std::size_t each = 0; each < view.axes.size(); ++each) {
        const auto [extent, stride] = view.axes[each];
        const interval own = each == a ? indices : interval(0, extent);
        reached.first += std::min(own.first * stride, (own.end - 1) * stride);
        reached.end += std::max(own.first * stride, (own.end - 1) * stride);
    }
    return reached;
}

inline interval reach(const std::vector<layout>& chain, std::size_t a, const interval& indices) {
    interval reached = reach(chain[0], a, indices);
    for (auto link = chain.begin() + 1; link != chain.end(); ++link)
        reached = reach(*link, 0, rows_holding(reached, per_row(link->size(), length_along(*link, 0))));
    return reached;
}

/// The `indices` of axis `a`, for memory that starts at the element `origin`.
inline layout part_of(layout view, std::size_t a, const interval& indices, std::int64_t origin) {
    if (!view.axes.empty()) {
        view.offset += indices.first * view.axes[a].stride;
        view.axes[a].extent = indices.size();
    }
    view.offset = view.size() == 0 ? 0 : view.offset - origin;
    return view;
}

inline map_handle part_of(std::vector<layout> chain, std::size_t a, interval indices, std::int64_t origin) {
    for (std::size_t link = 0; link + 1 < chain.size(); ++link, a = 0) {
        const std::uint64_t width = per_row(chain[link + 1].size(), length_along(chain[link + 1], 0));
        const interval rows = rows_holding(reach(chain[link], a, indices), width);
        chain[link] = part_of(chain[link], a, indices, rows.first * static_cast<std::int64_t>(width));
        indices = rows;
    }
    chain.back() = part_of(chain.back(), a, indices, origin);
    return make_map(std::move(chain));
}

/// The axis with the longest steps.
inline std::size_t outer_axis(const layout& view) {
    const auto step = [](const axis& each) { return each.extent > 1 ? std::abs(each.stride) : 0; };
    const auto longest = std::max_element(view.axes.begin(), view.axes.end(),
                                          [&](const axis& a, const axis& b) { return step(a) < step(b); });
    return static_cast<std::size_t>(longest - view.axes.begin());
}

/// The indices of one axis that each rank has.
struct division {
    std::size_t axis = 0;
    std::vector<block> indices = {};

    bool operator==(const division&) const = default;
};

/// For a view of elements that are `held` so. There is none if an index of its outer axis spans two ranks.
inline std::optional<division> division_of(const layout& view, const std::vector<block>& held) {
    division made = {outer_axis(view)};
    const std::uint64_t length = length_along(view, made.axis);
    const std::int64_t stride = view.axes.empty() ? 0 : view.axes[made.axis].stride;
    const interval first = reach(view, made.axis, {0, 1});
    std::uint64_t total = 0;
    for (const interval own : held) {
        // The steps that keep both ends of `first` inside.
        const std::int64_t least = stride < 0 ? first.end - own.end : own.first - first.first,
                           most = stride < 0 ? first.first - own.first : own.end - first.end;
        const interval inside =
            stride == 0 ? interval(0, own.contains(first) ? length : 0)
                        : interval(-floor_of(-least, std::abs(stride)), floor_of(most, std::abs(stride)) + 1)
                              .clipped({0, length});
        made.indices.push_back(inside.empty() || first.empty() ? block() : between(inside.first, inside.end));
        total += made.indices.back().size;
    }
    return total == length || first.empty() ? std::optional(made) : std::nullopt;
}

}  // namespace vexlite::detail::ranks
