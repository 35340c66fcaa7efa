#pragma once

// A statement with its global shapes, and the elements of each node that a part of it needs.

#include <array>
#include <optional>
#include <vector>

#include <vexlite/arrays/shapes.hpp>
#include <vexlite/mpi/arrays/row_rules.hpp>
#include <vexlite/mpi/arrays/slab.hpp>

namespace vexlite::detail::ranks {

/// What a node has of other ranks: memory, or an operand.
struct node_source {
    handle<slab> memory = {};
    row_rule (*rule_of)(const stage&, const extents&) = nullptr;
};

/// Some assignments of a statement, as their nodes, and who computes which part of them.
struct job {
    interval nodes;
    division parts;
};

class row_graph {
public:
    struct vertex {
        handle<slab> memory = {};
        std::optional<row_rule> rule = {};
        /// Of a row of a stage's result.
        std::uint64_t width = 0;
        /// From the positions of its frame to its elements. Empty if it is not to be cut.
        std::vector<layout> chain = {};
        /// A stage's, in the latest walk.
        std::array<interval, 2> operand_rows = {};
    };

    row_graph(node_list all, std::span<const binding> bindings, std::span<const node_source> sources)
        : nodes(all), vertices(all.size()) {
        shape_pass<>::traced found = shape_pass<>::trace(nodes, bindings);
        shape = found.statement;
        for (int k = length_of(nodes) - 1; k >= 0; --k) {
            vertex& own = vertices[k];
            if (nodes[k].frame >= 0 && !vertices[nodes[k].frame].rule) continue;
            own.memory = sources[k].memory;
            own.chain = std::move(found.chains[k]);
            if (sources[k].rule_of == nullptr) continue;
            own.rule = sources[k].rule_of(*bindings[k].request, *found.shapes[operand_of(nodes, k, 0)]);
            own.width = per_row(found.plans[k].elements.size(), own.rule->rows);
        }
    }

    std::size_t axis_of(int k, const job& work) const { return nodes[k].frame < 0 ? work.parts.axis : 0; }

    /// Whether no rank would need much more of a stage's result than its own share.
    bool stages_follow(const job& work) const {
        for (auto k = static_cast<int>(work.nodes.first); k < work.nodes.end; ++k) {
            const vertex& own = vertices[k];
            if (!own.rule) continue;
            if (own.rule->crosses) return false;
            const std::size_t a = axis_of(k, work);
            if (rows_holding(reach(own.chain, a, {0, length_along(own.chain[0], a)}), own.width).size() <= 1)
                continue;
            for (const layout& link : own.chain) {
                if (outer_axis(link) != (&link == own.chain.data() ? a : 0)) return false;
            }
        }
        return true;
    }

    /// Calls `visit(k, indices, elements)` for each node, users first. False if `part` must be cut.
    template <std::invocable<int, interval, interval> Visit>
    bool walk(const job& work, const interval& part, const Visit& visit) {
        for (auto k = static_cast<int>(work.nodes.end) - 1; k >= work.nodes.first; --k) {
            vertex& own = vertices[k];
            if (own.chain.empty()) continue;
            const node& n = nodes[k];
            const interval indices = n.frame < 0 ? part : vertices[n.frame].operand_rows[n.branch];
            if (n.frame >= 0 && !interval(0, length_along(own.chain[0], 0)).contains(indices) &&
                !may_wrap(own))
                return false;
            const interval elements = reach(own.chain, axis_of(k, work), indices);
            for (int which = 0; own.rule && which < n.arity; ++which) {
                const std::optional<interval> rows =
                    own.rule->operand_rows(which, rows_holding(elements, own.width));
                if (!rows) return false;
                own.operand_rows[which] = *rows;
            }
            visit(k, indices, elements);
        }
        return true;
    }

    node_list nodes;
    std::vector<vertex> vertices;
    extents shape;

private:
    /// Only for all of an array in order is the row before the first the last of its memory.
    static bool may_wrap(const vertex& own) {
        return own.memory && own.chain.size() == 1 &&
               merged(own.chain[0]) == layout{0, {{own.memory->size(), 1}}};
    }
};

}  // namespace vexlite::detail::ranks
