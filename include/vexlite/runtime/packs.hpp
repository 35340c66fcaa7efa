#pragma once

// How wide a statement's packs can be, and which of them are aligned.

#include <algorithm>

#include <vexlite/runtime/bound_statement.hpp>

namespace vexlite::detail {

/// Half the range of 32 bits, so that an index just past the end does not wrap around.
inline constexpr std::uint64_t short_index_limit = std::uint64_t{1} << 31;

inline bool needs_long_indices(const bound_statement& statement) {
    return statement.size >= short_index_limit ||
           std::any_of(statement.plans.begin(), statement.plans.end(), [](const node_plan& each) {
               return (each.size != unsized && each.size >= short_index_limit) ||
                      (each.map && each.elements.size() != unsized &&
                       each.elements.size() >= short_index_limit) ||
                      (each.memory != nullptr && each.memory->size >= short_index_limit);
           });
}

/// The elements in a pack of these nodes, if their memory is aligned.
inline int pack_width(const context_state& context, node_list nodes, bool fills_registers = false) {
    std::size_t widest = 1;
    int most = context.limits().max_width;
    for (const node& n : nodes) {
        if (n.frame != final_frame && (n.takes(takes_buffer) || n.kind == node_kind::position))
            widest = std::max(widest, n.kind == node_kind::position ? 4 : bytes_of(n.result));
        // A complex pack has twice the lanes, and OpenCL's vectors end at 16.
        if (is_complex(n.result) || is_complex(n.used_as)) most = std::min(most, 8);
        if (n.price() == cost::heavy) most = std::min(most, context.limits().max_heavy_width);
    }
    constexpr int access_bytes = 16;
    const int cpu_width = fills_registers && context.tuned.register_bytes >= 16 * widest ? 16 : 8;
    return std::min(context.tuned.is_gpu_shaped ? access_bytes / static_cast<int>(widest) : cpu_width, most);
}

/// How many values of this cost the kernels compute, leaving out stages with kernels of their own.
inline int count_costing(const bound_statement& statement, cost price) {
    int count = 0;
    for (int k = 0; k < statement.length(); ++k) {
        const node& n = statement.nodes[k];
        count += n.price() == price && !statement.repeats(k) &&
                         (n.kind != node_kind::stage || statement.plans[k].is_inline)
                     ? 1
                     : 0;
    }
    return count;
}

/// Unrolling keeps loads in flight. It gains nothing where arithmetic takes the time, and each copy of a
/// function such as sin is slow to build. A GPU computes about one of those while it waits for a load.
inline int max_unroll(const bound_statement& statement) {
    const context_state& context = statement.context;
    const int hidden = context.tuned.is_gpu_shaped && context.limits().max_heavy_width > 1 ? 1 : 0;
    return count_costing(statement, cost::heavy) > hidden ? 1 : context.limits().max_unroll;
}

/// Where a work-item's loops are capped, each value that loops gets a work-item to itself.
inline bool needs_whole_loop_budget(const bound_statement& statement) {
    return statement.context.limits().loop_budget != no_limit && count_costing(statement, cost::looping) > 0;
}

/// How the map of a node reads its memory or stage for a pack that `fits`.
inline pack_reading map_reading(const node_plan& own, int width) {
    if (!own.map) return pack_reading::aligned;
    if (own.map->chain.size() > 1 || !own.fits) return pack_reading::singly;
    const layout& map = own.map->chain[0];
    const axis& row = map.axes.back();
    if (row.stride == 0) return pack_reading::scattered;
    bool is_aligned =
        (own.elements.offset + map.offset + (row.stride == -1 && !own.is_turned ? 1 : 0)) % width == 0;
    int runs = 0;
    for (const axis& each : map.axes) {
        const bool is_run =
            own.is_turned ? each.stride == 1 : &each == &row && each.stride * each.stride == 1;
        is_run ? void(++runs) : void(is_aligned &= each.stride % width == 0);
    }
    return is_aligned && runs == 1 ? pack_reading::aligned : pack_reading::singly;
}

/// Sets each node's `aligned` and `fits` for a program of this shape, which is that of stage `owner` or of
/// the statement. Returns whether every access of `frame` to memory is one aligned pack.
inline bool trace_alignment(bound_statement& statement, const program_shape& shape, int frame = main_frame,
                            int owner = -1) {
    const auto reading = [&](int k) {
        const node_plan& own = statement.plans[k];
        if (statement.nodes[k].kind != node_kind::stage || own.reads_in_step) return pack_reading::aligned;
        if (!own.is_inline) return pack_reading::scattered;
        const pack_reading mapped = map_reading(own, shape.width);
        return mapped != pack_reading::aligned ? mapped
                                               : statement.bindings[k].request->reads_packs(own, shape.width);
    };
    bool all_aligned = true;
    for (int k = statement.length() - 1; k >= 0; --k) {
        const node& n = statement.nodes[k];
        node_plan& own = statement.plans[k];
        own.aligned = shape.results_aligned;
        if (n.frame >= 0 && !statement.plans[n.frame].reads_in_step) {
            const node_plan& outer = statement.plans[n.frame];
            const bool is_apart = statement.nodes[n.frame].kind == node_kind::stage && !outer.is_inline;
            own.aligned = is_apart ? shape.operands_aligned
                                   : outer.aligned && reading(n.frame) == pack_reading::aligned &&
                                         (n.frame != owner || shape.operands_aligned);
        }
        if (n.kind == node_kind::gather) own.aligned = false;
        if (own.map) {
            const std::vector<axis>& axes = own.map->chain[0].axes;
            own.fits = axes.size() == 1 || (n.frame == main_frame && shape.tile_pitch > 0) ||
                       (own.aligned && axes.back().extent % shape.width == 0);
        }
        const pack_reading mapped = map_reading(own, shape.width);
        own.aligned &= mapped == pack_reading::aligned;
        if (own.memory != nullptr)
            own.aligned &= own.memory->is_aligned && own.elements.stride() == 1 &&
                           (own.map || own.elements.offset % shape.width == 0);
        if (mapped == pack_reading::scattered ||
            (own.aligned && !(own.is_inline && reading(k) == pack_reading::singly)))
            continue;
        // It matters only if the packs of `frame` reach it as they are.
        int inner = n.frame;
        while (inner >= 0 && inner != frame && reading(inner) == pack_reading::aligned)
            inner = statement.nodes[inner].frame;
        all_aligned &= inner != frame && (inner >= 0 || frame >= 0);
    }
    // Otherwise each offset of each view could be another kernel.
    for (int k = 0; k < statement.length() && !all_aligned; ++k) {
        const node& n = statement.nodes[k];
        if (n.kind == node_kind::slice && n.is_shaped && !n.is_target()) statement.plans[k].aligned = false;
    }
    return all_aligned;
}

/// The elements that a GPU's work-item takes at once where it cannot take packs.
inline int single_unroll(const bound_statement& statement) {
    return has_many_targets(statement.nodes) ? 1 : 4;
}

}  // namespace vexlite::detail
