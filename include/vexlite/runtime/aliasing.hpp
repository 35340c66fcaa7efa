#pragma once

// Making every right side read the values from before the statement.
//
// An operand that is read only at the position being written is safe as it is. Any other overlap with
// a target is resolved by reading from a snapshot in scratch.

#include <cstdint>
#include <numeric>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/bound_statement.hpp>

namespace vexlite::detail {

/// Sets each node's `order`: how the positions it is read at follow the statement's.
inline void trace_orders(bound_statement& statement) {
    for (int k = length_of(statement.nodes) - 1; k >= 0; --k) {
        const int frame = statement.nodes[k].frame;
        if (frame < 0) continue;
        const traversal outer = statement.arguments[frame].order;
        traversal& order = statement.arguments[k].order;
        if (statement.nodes[frame].kind != node_kind::reverse || outer == traversal::scattered) {
            order = traversal::scattered;
        } else {
            order = outer == traversal::forward ? traversal::backward : traversal::forward;
        }
    }
}

inline bool is_vector_memory(const node& n) {
    return n.kind == node_kind::array || n.kind == node_kind::slice;
}

inline bool same_array(const storage& a, const storage& b) {
    return a.handle() == b.handle() && a.element == b.element;
}

inline bool same_elements(const argument& a, const argument& b) {
    return same_array(*a.memory, *b.memory) && a.start == b.start && a.step == b.step;
}

inline std::uint64_t span_of(const argument& a) { return (a.size - 1) * a.step + 1; }

inline bool overlap(const argument& a, const argument& b) {
    if (a.memory == nullptr || b.memory == nullptr || a.memory->root != b.memory->root) return false;
    if (a.size == 0 || b.size == 0) return false;
    const auto begin = [](const argument& x) {
        return x.memory->root_offset + x.start * bytes_of(x.memory->element);
    };
    const auto end = [&](const argument& x) { return begin(x) + span_of(x) * bytes_of(x.memory->element); };
    if (end(a) <= begin(b) || end(b) <= begin(a)) return false;
    // Interleaved slices, such as the even and the odd elements, never meet.
    const std::uint64_t period = std::gcd(a.step, b.step);
    return !same_array(*a.memory, *b.memory) || a.start % period == b.start % period;
}

inline void check_targets_apart(const bound_statement& statement) {
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        if (!statement.nodes[k].is_target()) continue;
        for (int earlier = statement.nodes[k].first - 1; earlier >= 0;
             earlier = statement.nodes[earlier].first - 1) {
            const argument& a = statement.arguments[k];
            const argument& b = statement.arguments[earlier];
            const bool same_vector = a.owner != nullptr && a.owner == b.owner;
            const bool same_scalar =
                statement.nodes[k].kind == node_kind::device_scalar && a.memory == b.memory;
            if (same_vector || same_scalar || (is_vector_memory(statement.nodes[k]) && overlap(a, b))) {
                throw argument_error(
                    "vexlite: two targets of one tie overlap, so the result has no one meaning");
            }
        }
    }
}

inline bool is_vector_operand(const node& n) { return is_vector_memory(n) && !n.is_target(); }

/// Whether operand `k` shares memory with a target. One that is read `in_step`, each position before that
/// position is stored, may be the target itself.
inline bool meets_target(const bound_statement& statement, int k, bool in_step) {
    const argument& read = statement.arguments[k];
    for (int t = length_of(statement.nodes) - 1; t >= 0; t = statement.nodes[t].first - 1) {
        const argument& written = statement.arguments[t];
        if (!is_vector_memory(statement.nodes[t]) || !overlap(read, written)) continue;
        if (!in_step || !same_elements(read, written)) return true;
    }
    return false;
}

/// Points operand `k`, and every operand that names the same elements, at a copy of them.
inline void snapshot(bound_statement& statement, int k) {
    const argument original = statement.arguments[k];
    const std::size_t element_bytes = bytes_of(original.memory->element);
    storage& copy = statement.borrow(original.memory->element, span_of(original));
    statement.home.commands.copy(original.memory->handle(), original.start * element_bytes, copy.handle(), 0,
                                 copy.bytes());
    for (int other = 0; other < length_of(statement.nodes); ++other) {
        argument& each = statement.arguments[other];
        if (!is_vector_operand(statement.nodes[other]) || each.memory == nullptr) continue;
        if (each.size != original.size || !same_elements(each, original)) continue;
        each.memory = &copy;
        each.start = 0;
    }
}

/// The nearest stage or transform whose own kernels evaluate node `k`, or -1 if the statement's do.
inline int stage_around(const bound_statement& statement, int k) {
    const node_list nodes = statement.nodes;
    for (int frame = nodes[k].frame; frame >= 0; frame = nodes[frame].frame) {
        if (nodes[frame].is_staged() && !statement.arguments[frame].is_inline) return frame;
    }
    return -1;
}

inline bool is_read(const bound_statement& statement, int target) {
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        if (is_vector_operand(statement.nodes[k]) &&
            overlap(statement.arguments[k], statement.arguments[target]))
            return true;
    }
    return false;
}

/// The input of a stage with kernels of its own is left to the stage, which knows when it reads it.
inline void protect_operands(bound_statement& statement) {
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        if (!is_vector_operand(statement.nodes[k]) || stage_around(statement, k) >= 0) continue;
        if (meets_target(statement, k, statement.arguments[k].order == traversal::forward))
            snapshot(statement, k);
    }
}

/// Gives all nodes on one buffer one pointer, a target's if there is one. That keeps `restrict` true, and
/// lets the device's compiler load a repeated operand once.
inline void share_pointers(bound_statement& statement) {
    const node_list nodes = statement.nodes;
    for (int k = 0; k < length_of(nodes); ++k) {
        argument& own = statement.arguments[k];
        own.pointer = k;
        if (!nodes[k].has_buffer() || own.memory == nullptr) continue;
        for (int other = length_of(nodes) - 1; other >= 0; --other) {
            const storage* memory = statement.arguments[other].memory;
            if (memory == nullptr || !same_array(*memory, *own.memory)) continue;
            own.pointer = other;
            if (nodes[other].is_target()) break;
        }
    }
}

}  // namespace vexlite::detail
