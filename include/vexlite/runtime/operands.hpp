#pragma once

// How a statement's nodes reach its kernels, by the inputs that their kinds take.

#include <vexlite/runtime/aliasing.hpp>
#include <vexlite/runtime/array_steps.hpp>
#include <vexlite/runtime/bound_statement.hpp>
#include <vexlite/runtime/kernel_inputs.hpp>

namespace vexlite::detail {

/// Writes a call of vx_read_ahead, or of vx_fetch_early, for position `i` in each array of `frame`.
inline void write_fetches(kernel_inputs& inputs, const bound_statement& statement, int frame, bool is_ahead) {
    for (int k = 0; k < statement.length(); ++k) {
        const node& n = statement.nodes[k];
        if (n.frame != frame || !n.description().varies || statement.plans[k].memory == nullptr ||
            statement.plans[k].map || statement.repeats(k))
            continue;
        is_ahead ? inputs.write(" vx_read_ahead") : inputs.write(" vx_fetch_early");
        n.takes(takes_stride) ? inputs.write("(VX_BUFFER_$a + VX_START_$a + VX_STEP_$a * (i));", k)
                              : inputs.write("(VX_BUFFER_$a + (i));", k);
    }
    inputs.write("\n");
}

/// Defines VX_EDGE_k_`axis` for vx_fold_index, and VX_BORDER_k_`axis` as the value of a constant border.
VEXLITE_LAZY void describe_edge(kernel_inputs& inputs, int axis, int edge, const kernel_value& constant) {
    inputs.write("#define VX_EDGE_$k_$a $b\n", axis, edge);
    if (edge != 2) return void(inputs.write("#define VX_BORDER_$k_$a vx_zero_$scalar\n", axis));
    inputs.write("#define VX_BORDER_$k_$a vx_decode_$scalar(border$k_$a)\n", axis);
    inputs.pass("const vx_stored_$scalar", "border$k_$a", constant, axis);
}

/// They are too many to describe at each launch, so the key takes only those that repeat.
inline std::string value_macros(const bound_statement& statement) {
    std::string text;
    for (int k = 0; k < statement.length(); ++k)
        text += concat("#define VX_VALUE_", k, "(x) ",
                       statement.repeats(k) ? concat("t", statement.plans[k].same_as) : "x",
                       "\n#define VX_VALUE_", k, "n VX_VALUE_", k, "\n");
    return text;
}

/// Describes every node for the kernels of node `owner`: a stage, or for the statement's own the last target.
class operand_describer {
public:
    operand_describer(kernel_inputs& inputs, const bound_statement& statement, int owner)
        : inputs_(inputs), statement_(statement), owner_(owner) {}

    void describe() {
        inputs_.owner = owner_;
        // Written ones first, so that the pointer which others share can write.
        for (const bool is_written : {true, false}) {
            for (int k = 0; k < statement_.length(); ++k) {
                const node_plan& own = statement_.plans[k];
                if ((statement_.nodes[k].is_target() || k == owner_ || (own.is_absorbed && own.memory)) ==
                    is_written)
                    describe(k, is_written);
            }
        }
        inputs_.k = owner_;
    }

private:
    void describe(int k, bool is_written) {
        const node& n = statement_.nodes[k];
        const node_plan& own = statement_.plans[k];
        const bool repeats = statement_.repeats(k);
        inputs_.k = k;
        if (repeats) inputs_.key << (std::uint64_t{1} << 32) * k + own.same_as;
        if (n.is_undecided || n.reads_signs) inputs_.define("VX_SIGNED_$k", own.is_signed);
        if (n.takes(takes_bounds)) {
            inputs_.pass("const vx_index", "size$k", statement_.operand_size(k));
            inputs_.pass("global uint*", "fault$k", statement_.context.commands.faults());
            inputs_.pass("const vx_index", "slot$k", fault_words::first_gather + statement_.gather_slot);
        }
        if (n.kind == node_kind::stage) inputs_.define("VX_INLINE_$k", own.is_inline && !repeats);
        if (repeats) return;
        if (n.bounds_scalars && compares(n)) inputs_.define("VX_VERDICT_$k", own.verdict);
        if (n.takes(takes_number)) {
            inputs_.write("#define VX_NUMBER_$k a$a\n", own.same_as < 0 ? k : own.same_as);
            if (own.same_as < 0) inputs_.pass("const vx_stored_$scalar", "a$k", {own.number, n.result});
        }
        if (n.takes(takes_stride) && !own.map) describe_stride(own, own.same_as < 0 ? k : own.same_as);
        if (n.takes(takes_buffer)) inputs_.define("VX_ALIGNED_$k", !own.aligned ? 0 : streams(k) ? 2 : 1);
        if (n.takes(takes_buffer) && !own.is_inline) describe_buffer(k, is_written);
        if (own.map) statement_.code.arrays->describe_map(inputs_, statement_, k);
        if (n.kind != node_kind::stage) return;
        own.is_inline ? inputs_.write("#define VX_STAGE_$k(computed, loaded) computed\n")
                      : inputs_.write("#define VX_STAGE_$k(computed, loaded) loaded\n");
        inputs_.stays_in_row = inputs_.shape.tile_pitch > 0 && n.frame == main_frame && !own.map;
        if (own.is_inline || k == owner_) statement_.bindings[k].request->describe(inputs_, statement_, k);
        inputs_.stays_in_row = false;
    }

    void describe_stride(const node_plan& own, int first) {
        inputs_.write("#define VX_START_$k start$a\n", first);
        own.elements.stride() == 1 ? inputs_.define("VX_STEP_$k", 1)
                                   : inputs_.write("#define VX_STEP_$k step$a\n", first);
        if (own.same_as >= 0) return;
        inputs_.pass("const vx_index", "start$k", own.elements.offset);
        if (own.elements.stride() != 1) inputs_.pass("const vx_index", "step$k", own.elements.stride());
    }

    /// All nodes on one buffer have one pointer, which keeps `restrict` true.
    void describe_buffer(int k, bool is_written) {
        const storage* memory = statement_.plans[k].memory;
        for (const kernel_inputs::entry& each : inputs_.parameters()) {
            const storage* other = statement_.plans[each.k].memory;
            if (memory != nullptr && other != nullptr && each.name == "x$k" && same_array(*memory, *other))
                return void(inputs_.write("#define VX_BUFFER_$k x$a\n", each.k));
        }
        const numbered_buffer* buffer = memory != nullptr && memory->size > 0 ? &memory->buffer : nullptr;
        inputs_.write("#define VX_BUFFER_$k x$k\n");
        is_written ? inputs_.pass("global vx_stored_$scalar* vx_restrict", "x$k", buffer)
                   : inputs_.pass("global const vx_stored_$scalar* vx_restrict", "x$k", buffer);
    }

    /// Whether it is a vector too large for a CPU's caches. A target that is also read is in them anyway.
    bool streams(int k) const {
        const node& n = statement_.nodes[k];
        const bool may = n.frame == main_frame ? inputs_.shape.streams_results
                                               : n.frame == owner_ && inputs_.shape.streams_operands;
        if (!may || !n.is_vector() || (inputs_.shape.walks_down && !n.is_target()) ||
            statement_.plans[k].size * bytes_of(n.result) < statement_.context.tuned.streaming_bytes)
            return false;
        // Halves of cache lines from many streams would each go to memory alone.
        constexpr std::size_t cache_line = 64;
        if (n.is_target() && inputs_.shape.width * bytes_of(n.result) < cache_line &&
            has_many_targets(statement_.nodes))
            return false;
        for (int other = 0; n.is_target() && other < statement_.length(); ++other) {
            if (is_vector_operand(statement_.nodes[other]) &&
                overlap(statement_.plans[other], statement_.plans[k]))
                return false;
        }
        return true;
    }

    kernel_inputs& inputs_;
    const bound_statement& statement_;
    int owner_;
};

}  // namespace vexlite::detail
