#pragma once

// Copies of a view that are cheaper to fetch from: without the gaps between its elements, or divided along
// another axis.

#include <numeric>
#include <utility>
#include <vector>

#include <vexlite/mpi/arrays/slab.hpp>
#include <vexlite/views/layouts.hpp>

namespace vexlite::detail::ranks {

/// Each element once.
inline layout without_repeats(layout view) {
    for (axis& each : view.axes)
        each.extent = each.stride == 0 ? std::min<std::uint64_t>(each.extent, 1) : each.extent;
    return view;
}

/// Replaces `memory` by a dense copy of what `view` shows, and `view` by the same view of that. With
/// `new_axis`, ranks exchange the copy so that it is divided along that. False if nothing has changed.
inline bool regroup(handle<slab>& memory, layout& view, std::optional<std::size_t> new_axis) {
    world& ranks = *memory->owner;
    const element_kind kind = memory->kind;
    const std::size_t outer = outer_axis(view);
    const bool is_reversed = view.axes[outer].stride < 0;
    const auto forwards = [&](const layout& given) {
        return is_reversed ? flipped(given, {static_cast<std::ptrdiff_t>(outer)}) : given;
    };
    std::vector<std::size_t> order(view.axes.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_partition(order.begin(), order.end(), [&](std::size_t a) { return a == new_axis; });
    std::stable_partition(order.begin(), order.end(), [&](std::size_t a) { return a == outer; });
    const layout source = select_axes(forwards(without_repeats(view)), order);
    const std::optional<division> parts = division_of(source, memory->held);
    if (!parts) return false;

    extents shape = shape_of(source);
    const std::vector<block> rows = end_to_end(parts->indices, &block::size);
    const block own = rows[ranks.rank()];
    handle<slab> copy = memory;
    if (merged(source) != layout{0, {{memory->size(), 1}}}) {
        copy = scratch_slab(ranks, kind, scaled(rows, row_size(shape)));
        ranks.attempt([&] {
            kind.copy(memory->memory,
                      part_of(source, 0, own, static_cast<std::int64_t>(memory->own().offset)), copy->memory,
                      row_major(with_rows(shape, own.size)));
        });
    }
    if (new_axis) {
        const std::uint64_t rest = row_size(shape) / shape[1];
        const transposition turn(ranks, purpose_of(source.size(), "transpose", kind.element, shape), kind,
                                 rows, ranks.blocks().of_all(shape[1], rest));
        const memory_handle columns = turn.to_columns(std::exchange(copy, nullptr)->memory);
        layout received = row_major({shape[0], ranks.own_block(shape[1]).size, rest});
        std::swap(received.axes[0], received.axes[1]);
        std::swap(shape[0], shape[1]);
        std::swap(order[0], order[1]);
        copy = scratch_slab(ranks, kind, rows_of_all(ranks, shape));
        ranks.attempt([&] { kind.copy(columns, received, copy->memory, row_major(shape_of(received))); });
    }
    const layout dense = row_major(shape);
    for (std::size_t a = 0; a < order.size(); ++a)
        view.axes[order[a]].stride = shape[a] == 1 ? 0 : dense.axes[a].stride;
    view.offset = 0;
    view = forwards(view);
    memory = copy;
    return true;
}

}  // namespace vexlite::detail::ranks
