#pragma once

// The passes of a reduction along axes.

#include <algorithm>
#include <memory>

#include <vexlite/axes/schedule.hpp>
#include <vexlite/codegen/emit_reductions.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class fold_passes {
public:
    explicit fold_passes(launcher& kernels) : kernels_(kernels), context_(kernels.context) {}

    void run(const axis_layout& operand) {
        for (run_pass(operand); chunks_ > 1;) run_pass(layout_of_states(operand.outputs, chunks_));
    }

private:
    bool combines() const { return states_ != nullptr; }
    std::size_t value_bytes() const { return bytes_of(kernels_.own().works_on); }
    std::size_t extra_bytes() const { return bytes_of(extra_type_of(kernels_.own())); }

    program_shape shape_for(const axis_layout& layout) const {
        const int width =
            combines() ? 1
                       : pack_width(context_,
                                    kernels_.statement.nodes.first(kernels_.k).subspan(kernels_.own().first));
        const bool is_whole = layout.row() % width == 0;
        // Several long rows side by side are the hardware's to prefetch; hints slow them by a tenth.
        constexpr std::uint64_t long_row = 128;
        program_shape shape = {.width = width,
                               .unroll = std::min(4, max_unroll(kernels_.statement)),
                               .results_aligned = false,
                               .operands_aligned = is_whole,
                               .streams_operands = layout.along_rows || layout.row() < long_row};
        // Only the one row of an output can end in single elements.
        const bool may_be_ragged =
            layout.row() >= 2U * width && (!layout.along_rows || layout.folded.axes.size() == 1);
        if (kernels_.is_gpu() ? !is_whole || !trace_alignment(kernels_.statement, shape, kernels_.k)
                              : !is_whole && !may_be_ragged)
            shape.width = 1;
        if (has_fixed_length(layout))
            shape.unroll = std::min(shape.unroll, static_cast<int>(layout.length) / shape.width);
        if (takes_one()) shape.width = shape.unroll = 1;
        return shape;
    }

    bool takes_one() const { return !combines() && needs_whole_loop_budget(kernels_.statement); }

    /// On a CPU the loops around a short row cost more than its elements, so many such are worth a build for
    /// their length.
    bool has_fixed_length(const axis_layout& layout) const {
        return !kernels_.is_gpu() && layout.along_rows && layout.length <= 64 && layout.outputs >= 1 << 16;
    }

    axis_budget budget_for(const program_shape& shape) const {
        const device_facts& device = context_.device.facts();
        constexpr std::uint64_t groups_per_unit = 4;
        const std::size_t state_bytes = value_bytes() + extra_bytes();
        // Half, because drivers keep some for themselves.
        const std::size_t fitting = device.local_memory / 2 / (state_bytes * shape.width);
        return {
            .is_gpu_shaped = kernels_.is_gpu(),
            .width = shape.width,
            .unroll = shape.unroll,
            .group_size = std::clamp<std::size_t>(
                fitting, 1, std::min<std::size_t>(kernels_.is_gpu() ? 256 : 1, kernels_.group_limit())),
            .wanted_groups = groups_per_unit * device.compute_units,
            .max_iterations = std::min<std::size_t>(takes_one() ? 1 : 8192, context_.limits().max_iterations),
            .counts_iterations = context_.limits().loop_budget != no_limit,
            .state_bytes = state_bytes};
    }

    void run_pass(const axis_layout& layout) {
        program_shape shape = shape_for(layout);
        const axis_schedule plan = schedule_axes(layout, budget_for(shape));
        const bool leaves_states = plan.chunks > 1;
        shape.group_size = plan.team * plan.teams;
        kernel_inputs& inputs = kernels_.begin(shape);
        inputs.define_map(0, layout.kept);
        inputs.define_map(1, layout.folded);
        inputs.define("TEAM", plan.team).define("TEAMS", plan.teams).define("STRIP", plan.strip);
        inputs.define("ALONG_ROWS", layout.along_rows).define("RAGGED", layout.row() % shape.width != 0);
        inputs.define("COMBINES", combines()).define("LEAVES_STATES", leaves_states);
        if (has_fixed_length(layout) && !leaves_states) inputs.define("FIXED_LENGTH", layout.length);

        constexpr std::size_t unit = 16;
        const std::uint64_t states = plan.chunks * layout.outputs;
        const std::uint64_t extras = divide_up(states * value_bytes(), unit);
        const numbered_buffer* sink =
            leaves_states ? &context_.memory.borrow(extras + divide_up(states * extra_bytes(), unit), unit)
                          : nullptr;
        kernels_.launch("fold_axes", plan.blocks * plan.chunks * shape.group_size,
                        {layout.length, plan.chunk, layout.outputs, layout.row(), plan.strips, plan.tasks,
                         plan.blocks, plan.turns, states_, extras_, sink, extras});
        states_ = sink;
        extras_ = extras;
        chunks_ = plan.chunks;
    }

    launcher& kernels_;
    context_state& context_;
    // What the last pass left.
    const numbered_buffer* states_ = nullptr;
    std::uint64_t extras_ = 0;
    std::uint64_t chunks_ = 0;
};

VEXLITE_LAZY class axis_stage final : public stage_with<chosen_axes> {
public:
    using stage_with::stage_with;

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        const std::uint64_t needed = layout_.outputs * layout_.length;
        if (operands[0] != unsized && operands[0] != needed) {
            throw size_error(concat("vexlite: the reduction's operand has ", operands[0],
                                    " elements, but its shape ", detail::describe(options.shape), " needs ",
                                    needed));
        }
        operands[0] = needed;
        return layout_.outputs;
    }

    void run(launcher& kernels) const override { fold_passes(kernels).run(layout_); }

private:
    axis_layout layout_ = lay_out(options);
};

template <class>
stage_setting fold_stage(const chosen_axes& folded) {
    return {std::make_shared<axis_stage<>>(folded)};
}

}  // namespace vexlite::detail
