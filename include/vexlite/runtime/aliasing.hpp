#pragma once

// Making every right side read the values from before the statement.
//
// An operand that is read only at the position being written is safe as it is. Any other overlap with
// a target is resolved by reading from a snapshot in scratch.

#include <vexlite/codegen/overlap.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/bound_statement.hpp>

namespace vexlite::detail {

inline bool same_array(const storage& a, const storage& b) {
    return a.handle() == b.handle() && a.element == b.element;
}

inline bool same_elements(const node_plan& a, const node_plan& b) {
    return same_array(*a.memory, *b.memory) && a.elements == b.elements && key_of(a.map) == key_of(b.map);
}

/// OpenCL leaves it undefined to write through one of these while the other is in use, whichever the
/// elements: a buffer and its sub-buffer, or two sub-buffers that overlap.
inline bool are_nested(const storage& a, const storage& b) {
    return a.root == b.root && a.handle() != b.handle() &&
           a.root_offset < b.root_offset + b.buffer.handle.size() &&
           b.root_offset < a.root_offset + a.buffer.handle.size();
}

inline bool overlap(const node_plan& a, const node_plan& b) {
    if (a.memory == nullptr || b.memory == nullptr || a.memory->root != b.memory->root) return false;
    // An empty target has the size that it is about to take.
    if (a.size == 0 || b.size == 0 || a.memory->size == 0) return false;
    const auto begin = [](const node_plan& x) {
        return x.memory->root_offset + x.elements.offset * bytes_of(x.memory->element);
    };
    const auto end = [&](const node_plan& x) {
        return begin(x) + x.elements.span() * bytes_of(x.memory->element);
    };
    if (end(a) <= begin(b) || end(b) <= begin(a)) return false;
    const auto axes = [](const node_plan& x) {
        return x.map ? std::span<const axis>(x.map->chain.back().axes) : x.elements.axes;
    };
    return !same_array(*a.memory, *b.memory) || same_elements(a, b) ||
           step_sum().add(axes(a)).add(axes(b)).reaches(b.elements.offset + b.elements.span() - 1 -
                                                        a.elements.offset);
}

inline void check_targets_apart(const bound_statement& statement) {
    const node_list nodes = statement.nodes;
    for (int k = statement.length() - 1; k >= 0; k = nodes[k].first - 1) {
        for (int earlier = nodes[k].first - 1; earlier >= 0; earlier = nodes[earlier].first - 1) {
            const binding &a = statement.bindings[k], &b = statement.bindings[earlier];
            const bool same_vector = a.owner != nullptr && a.owner == b.owner;
            if (same_vector ||
                (nodes[k].is_vector()
                     ? nodes[earlier].is_vector() && overlap(statement.plans[k], statement.plans[earlier])
                     : a.memory == b.memory))
                throw_targets_overlap();
            if (a.memory != nullptr && b.memory != nullptr && are_nested(*a.memory, *b.memory))
                throw argument_error(
                    "vexlite: OpenCL forbids writing a buffer and its sub-buffer in one kernel; assign them "
                    "in two statements, or use two slices of the buffer");
        }
    }
}

inline bool is_vector_operand(const node& n) { return n.is_vector() && !n.is_target(); }

/// Whether operand `k` shares memory with a target. One that is read `in_step`, each position before that
/// position is stored, may be the target itself.
inline bool meets_target(const bound_statement& statement, int k, bool in_step) {
    const node_plan& read = statement.plans[k];
    for (int t = statement.length() - 1; t >= 0 && is_vector_operand(statement.nodes[k]);
         t = statement.nodes[t].first - 1) {
        const node_plan& written = statement.plans[t];
        if (!statement.nodes[t].is_vector() || read.size == 0 || written.size == 0) continue;
        if (overlap(read, written) ? !(in_step && same_elements(read, written))
                                   : are_nested(*read.memory, *written.memory))
            return true;
    }
    return false;
}

/// Points operand `k` at a copy of its elements. One copy serves it and the endangered operands around it.
inline void snapshot(bound_statement& statement, int k) {
    const node_plan original = statement.plans[k];
    const auto end_of = [](const node_plan& each) { return each.elements.offset + each.elements.span(); };
    const auto joins = [&](int other) {
        const node_plan& each = statement.plans[other];
        return is_vector_operand(statement.nodes[other]) && each.memory != nullptr &&
               same_array(*each.memory, *original.memory) && each.elements.offset < end_of(original) &&
               original.elements.offset < end_of(each) &&
               (same_elements(each, original) || meets_target(statement, other, true));
    };
    std::uint64_t first = original.elements.offset, end = end_of(original);
    for (int other = 0; other < statement.length(); ++other) {
        if (!joins(other)) continue;
        first = std::min(first, statement.plans[other].elements.offset);
        end = std::max(end, end_of(statement.plans[other]));
    }
    storage& copy = statement.copy_of(*original.memory, first, end - first);
    for (int other = 0; other < statement.length(); ++other) {
        if (!joins(other)) continue;
        statement.plans[other].memory = &copy;
        statement.plans[other].elements.offset -= first;
    }
}

/// The nearest stage whose own kernels evaluate node `k`, or -1 if the statement's do.
inline int stage_around(const bound_statement& statement, int k) {
    for (int frame = statement.nodes[k].frame; frame >= 0; frame = statement.nodes[frame].frame) {
        if (statement.nodes[frame].kind == node_kind::stage && !statement.plans[frame].is_inline)
            return frame;
    }
    return -1;
}

/// The input of a stage with kernels of its own is left to the stage, which knows when it reads it.
inline void protect_operands(bound_statement& statement) {
    for (int k = 0; k < statement.length(); ++k) {
        const int frame = statement.nodes[k].frame;
        if (!statement.repeats(k) && stage_around(statement, k) < 0 &&
            meets_target(statement, k, frame < 0 || statement.plans[frame].reads_in_step))
            snapshot(statement, k);
    }
}

/// Whether an operand of stage `reader` would be overwritten if the stage stored the targets.
inline bool input_meets_target(const bound_statement& statement, int reader, bool reads_in_step) {
    for (int k = statement.nodes[reader].first; k < reader; ++k) {
        if (stage_around(statement, k) == reader &&
            meets_target(statement, k, reads_in_step && statement.nodes[k].frame == reader))
            return true;
    }
    return false;
}

}  // namespace vexlite::detail
