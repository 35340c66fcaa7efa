#pragma once

// From the positions of a shaped value to the elements that it stands for.

#include <vector>

#include <vexlite/codegen/handle.hpp>
#include <vexlite/codegen/layout.hpp>

namespace vexlite::detail {

/// A chain of layouts: the first has the value's shape, and each gives positions in the next. There are
/// several only where strides cannot describe a reshape, as in `flatten(transpose(a))`.
struct index_map : counted {
    std::vector<layout> chain;
    digest key;
};

using map_handle = handle<const index_map>;

VEXLITE_LAZY map_handle make_map(std::vector<layout> chain) {
    digest key;
    for (const layout& each : chain) {
        key << each.offset << each.axes.size();
        for (const auto& [extent, stride] : each.axes) key << extent << stride;
    }
    return new index_map{{}, std::move(chain), key};
}

VEXLITE_LAZY map_handle dense_map(const extents& shape) { return make_map({row_major(shape)}); }

inline digest key_of(const map_handle& map) { return map ? map->key : digest(); }

VEXLITE_LAZY extents shape_of(const layout& whole) {
    extents shape;
    for (const axis& each : whole.axes) shape.push_back(each.extent);
    return shape;
}

/// Repeats `whole` to fill a shape that it broadcasts to.
VEXLITE_LAZY layout stretched(const layout& whole, const extents& shape) {
    layout filled = {whole.offset, std::vector<axis>(shape.size())};
    for (std::size_t back = 1; back <= shape.size(); ++back) {
        const axis own = back <= whole.axes.size() ? whole.axes.end()[-back] : axis{1, 0};
        filled.axes.end()[-back] = {shape.end()[-back], own.extent == 1 ? 0 : own.stride};
    }
    return filled;
}

}  // namespace vexlite::detail
