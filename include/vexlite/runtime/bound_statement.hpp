#pragma once

#include <algorithm>
#include <forward_list>
#include <vector>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/runtime/context_state.hpp>
#include <vexlite/runtime/node_plan.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite::detail {

/// More streams than a CPU's write-combining buffers hold, or a GPU's registers unroll.
inline bool has_many_targets(node_list nodes) {
    return std::count_if(nodes.begin(), nodes.end(), [](const node& n) { return n.is_target(); }) > 4;
}

/// A statement while it runs. It holds its context, and gives the scratch back afterwards.
struct bound_statement {
    ~bound_statement() { context.end_call(); }

    const statement_code& code;
    node_list nodes;
    std::span<const binding> bindings;
    context_state& context;
    std::vector<node_plan> plans = {};
    /// The number of positions in the main frame.
    std::uint64_t size = 0;
    /// Their shape, if an array takes part.
    map_handle shape = {};
    context_lock lock{context};
    /// Views of scratch that stand in for operands.
    std::forward_list<storage> borrowed = {};
    int gather_slot = -1;
    /// The stage that launches the statement's own kernel, if any.
    int leader = -1;
    /// Whether the last target holds what a stage has not finished.
    bool has_half_written = false;
    std::uint64_t suspects = 0;
    /// Whether its launches are recorded, to be repeated.
    bool is_repeatable = false;
    std::vector<recorded_launch> launches = {};
    /// Where a stage leaves a count, and where on the host that is wanted.
    const numbered_buffer* counted = nullptr;
    std::uint64_t* host_count = nullptr;

    int length() const { return length_of(nodes); }
    std::uint64_t operand_size(int k, int which = 0) const { return plans[operand_of(nodes, k, which)].size; }

    /// Whether node `k` takes its value from an earlier one of its frame.
    bool repeats(int k) const {
        const int first = plans[k].same_as;
        return first >= 0 && nodes[first].shares_frame(nodes[k]) &&
               key_of(plans[first].map) == key_of(plans[k].map);
    }

    storage& view(type element, std::uint64_t count, const numbered_buffer& buffer) {
        return borrowed.emplace_front(storage{{}, nullptr, element, count, buffer, buffer.handle.get()});
    }

    storage& borrow(type element, std::uint64_t count) {
        return count == 0 ? view(element, 0, {})
                          : view(element, count, context.memory.borrow(count, bytes_of(element)));
    }

    /// A copy in scratch of `count` elements of `memory`.
    storage& copy_of(const storage& memory, std::uint64_t first, std::uint64_t count) {
        storage& copy = borrow(memory.element, count);
        context.commands.copy(memory.handle(), first * bytes_of(memory.element), copy.handle(), 0,
                              copy.bytes());
        return copy;
    }
};

}  // namespace vexlite::detail
