#pragma once

// Checking that a statement's operands agree, and working out every size.

#include <algorithm>
#include <vector>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/array_steps.hpp>
#include <vexlite/runtime/node_plan.hpp>
#include <vexlite/runtime/scalars.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite::detail {

inline bool adopts_size(const binding& target) {
    return target.owner != nullptr && (target.memory == nullptr || target.memory->size == 0);
}

inline void size_frames(node_list nodes, const binding& bound, std::span<node_plan> plans, int k) {
    std::array<std::uint64_t, max_operands> all = {};
    const std::span sizes(all.data(), std::min(nodes[k].arity, nodes[k].description().frames));
    for (int which = 0; which < std::ssize(sizes); ++which)
        sizes[which] = plans[operand_of(nodes, k, which)].size;
    const bool is_stage = nodes[k].description().size == sized_by::stage;
    if (is_stage) plans[k].size = bound.request->size(sizes);
    if (nodes[k].description().size == sized_by::last_operand) plans[k].size = plans[k - 1].size;
    for (int which = 0; which < std::ssize(sizes); ++which) {
        plans[operand_of(nodes, k, which)].size = sizes[which];
        if (sizes[which] != unsized) continue;
        throw size_error(
            "vexlite: reverse, tile, gather, stencil and their kin need an operand with a size, as "
            "element_index(n) has; a name from vx::let has none");
    }
    if (!is_stage) return;
    plans[k].elements = plans[k].size;
    plans[k].map = bound.request->map_over(sizes[0]);
}

/// Gives node `k` all of its plan that does not follow from an element-wise operation's operands.
inline void start_plan(node_list nodes, const binding& bound, std::span<node_plan> plans, int k) {
    node_plan& own = plans[k];
    own.memory = bound.memory;
    own.number = bound.number;
    own.elements = bound.elements;
    if (nodes[k].description().size == sized_by::memory && !adopts_size(bound))
        own.elements = own.memory == nullptr ? 0 : own.memory->size;
    own.size = own.elements.size();
    if (nodes[k].kind == node_kind::operation) fit_scalars(nodes, plans, k);
    if (nodes[k].opens_frame()) size_frames(nodes, bound, plans, k);
}

/// Starts the plan of every node, and returns the size of the main frame, which may be `unsized`.
inline std::uint64_t resolve_sizes(node_list nodes, std::span<const binding> bindings,
                                   std::vector<node_plan>& plans) {
    std::uint64_t size = unsized;
    plans.resize(nodes.size());
    for (int k = 0; k < length_of(nodes); ++k) {
        const node& n = nodes[k];
        node_plan& own = plans[k];
        start_plan(nodes, bindings[k], plans, k);
        for (int which = 0; which < n.arity && !n.opens_frame(); ++which)
            own.size = common_size(own.size, plans[operand_of(nodes, k, which)].size);
        if (n.kind == node_kind::reduce || n.is_target()) size = common_size(size, own.size);
        if (n.kind == node_kind::reduce) own.size = unsized;
    }
    return size;
}

/// Starts the plans of a whole statement. Refuses what has no value when a frame is empty or has no size.
inline std::uint64_t checked_size(const statement_code& code, std::span<const binding> bindings,
                                  std::vector<node_plan>& plans, map_handle& shape) {
    const node_list nodes = code.nodes;
    const bool is_shaped = std::any_of(nodes.begin(), nodes.end(), [](const node& n) { return n.is_shaped; });
    if (is_shaped) shape = code.arrays->resolve_shapes(nodes, bindings, plans);
    const std::uint64_t size = !is_shaped ? resolve_sizes(nodes, bindings, plans)
                               : shape    ? shape->chain[0].size()
                                          : unsized;
    for (int k = 0; k < length_of(nodes); ++k) {
        const node& n = nodes[k];
        if (n.kind == node_kind::gather && plans[operand_of(nodes, k, 0)].size == 0 && plans[k].size != 0 &&
            size != 0)
            throw size_error("vexlite: gather reads from an empty vector, so every index is out of range");
        if (n.kind != node_kind::reduce) continue;
        if (size == unsized)
            throw size_error("vexlite: a reduction needs an operand with a size, as element_index(n) has; a "
                             "name from vx::let has none");
        if (size == 0 && n.folds >= reducer::min)
            throw size_error("vexlite: 0 elements have no minimum or maximum; at least 1 is needed");
    }
    return size == unsized ? 0 : size;
}

}  // namespace vexlite::detail
