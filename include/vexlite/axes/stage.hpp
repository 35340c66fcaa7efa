#pragma once

// The passes of reductions along axes.

#include <algorithm>
#include <memory>
#include <vector>

#include <vexlite/axes/pass_text.hpp>
#include <vexlite/axes/rows.hpp>
#include <vexlite/axes/schedule.hpp>
#include <vexlite/codegen/emit_reductions.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class fold_passes {
public:
    explicit fold_passes(launcher& kernels) : kernels_(kernels), context_(kernels.context) {
        bound_statement& statement = kernels.statement;
        constexpr std::size_t most = 4;
        for (int k = kernels.k + 1; k < statement.length() && folds_.size() < most; ++k) {
            if (!can_share_pass(k)) continue;
            folds_.push_back(k);
            node_plan& own = statement.plans[k];
            if (!own.is_absorbed) own.memory = &statement.borrow(statement.nodes[k].result, kernels.size());
            own.is_absorbed = true;
        }
        if (folds_.size() > 1 && kernels.stores_targets) kernels.store_in_scratch();
    }

    void run(const axis_layout& operand) {
        for (run_pass(operand); chunks_ > 1;) run_pass(layout_of_states(operand.outputs, chunks_));
    }

private:
    bool combines() const { return states_ != nullptr; }

    /// Whether a later node folds the same axes, and waits for no other stage.
    bool can_share_pass(int k) const {
        const bound_statement& statement = kernels_.statement;
        const node& n = statement.nodes[k];
        if (n.stage != kernels_.own().stage || statement.plans[k].same_as >= 0 ||
            statement.plans[k].is_inline ||
            axes_folded_by(statement, k) != axes_folded_by(statement, kernels_.k) ||
            context_.limits().loop_budget != no_limit)
            return false;
        for (int inner = n.first; inner < k; ++inner) {
            if (statement.nodes[inner].kind == node_kind::stage && !statement.plans[inner].is_inline)
                return false;
        }
        return true;
    }

    /// Of the states together, and of their widest part.
    std::pair<std::size_t, std::size_t> state_bytes() const {
        std::size_t all = 0, widest = 0;
        for (const int k : folds_) {
            const node& n = kernels_.statement.nodes[k];
            all += bytes_of(n.works_on) + bytes_of(extra_type_of(n));
            widest = std::max({widest, bytes_of(n.works_on), bytes_of(extra_type_of(n))});
        }
        return {all, widest};
    }

    program_shape shape_for(const axis_layout& layout) const {
        // On a GPU, wide packs of several states would leave too few items to hide the wait for memory.
        const bool is_costly = state_bytes().first > 2 * bytes_of(kernels_.own().result);
        int width = combines() ? 1 : kernels_.is_gpu() && state_bytes().first >= 32 ? 2 : 16;
        for (const int k : folds_)
            width = std::min(width, pack_width(context_, kernels_.statement.nodes.first(k).subspan(
                                                             kernels_.statement.nodes[k].first)));
        const bool is_whole = layout.row() % width == 0;
        // Several long rows side by side are the hardware's to prefetch; hints slow them by a tenth.
        constexpr std::uint64_t long_row = 128;
        // Not so for states that take long to merge.
        program_shape shape = {
            .width = width,
            .unroll = std::min(is_costly && layout.length >= 256 ? 8 : 4, max_unroll(kernels_.statement)),
            .results_aligned = false,
            .operands_aligned = is_whole,
            .streams_operands = layout.along_rows || layout.row() < long_row || is_costly};
        // Only the one row of an output can end in single elements.
        const bool may_be_ragged =
            layout.row() >= 2U * width && (!layout.along_rows || layout.folded.axes.size() == 1);
        const auto is_aligned = [&](int k) { return trace_alignment(kernels_.statement, shape, k); };
        if (kernels_.is_gpu() ? !is_whole || !std::all_of(folds_.begin(), folds_.end(), is_aligned)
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
        const std::size_t state_bytes = this->state_bytes().first;
        return {
            .is_gpu_shaped = kernels_.is_gpu(),
            .width = shape.width,
            .unroll = shape.unroll,
            .group_size = std::min<std::size_t>(kernels_.is_gpu() ? 256 : 1,
                                                kernels_.group_limit(state_bytes * shape.width)),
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

        list_folds(
            inputs.write("#define KEPT VX_MAP_$k_0\n#define FOLDED VX_MAP_$k_1\n#define EACH_FOLD(F, x)"),
            folds_);
        inputs.define("IS_ALONE", folds_.size() == 1);
        for (std::size_t place = 0; place < folds_.size(); ++place)
            inputs.write("#define PLACE_$a $b\n", folds_[place], place);
        kernels_.build(
            [&] { return concat(states_of(kernels_.statement.code, folds_, kernels_.k), fold_pass_text); });

        constexpr std::size_t unit = 16;
        const std::uint64_t region = divide_up(plan.chunks * layout.outputs * state_bytes().second, unit);
        const numbered_buffer* sink =
            leaves_states ? &context_.memory.borrow(2 * folds_.size() * region, unit) : nullptr;
        kernels_.launch("fold_axes", plan.blocks * plan.chunks * shape.group_size,
                        {layout.length, plan.chunk, layout.outputs, layout.row(), plan.strips, plan.tasks,
                         plan.blocks, plan.turns, states_, region_, sink, region});
        states_ = sink;
        region_ = region;
        chunks_ = plan.chunks;
    }

    launcher& kernels_;
    context_state& context_;
    std::vector<int> folds_ = {kernels_.k};
    // What the last pass left.
    const numbered_buffer* states_ = nullptr;
    std::uint64_t region_ = 0;
    std::uint64_t chunks_ = 0;
};

VEXLITE_LAZY class axis_stage final : public stage_with<chosen_axes> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return "reduction"; }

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

    void plan(bound_statement& statement, int k) const override {
        row_fusion(statement, k, layout_).try_to_lead();
    }
    void lead(launcher& kernels) const override {
        row_fusion(kernels.statement, kernels.statement.leader, layout_).launch(kernels);
    }

    void describe(kernel_inputs& inputs, const bound_statement& statement, int k) const override {
        const int first = statement.plans[k].same_as < 0 ? k : statement.plans[k].same_as;
        // The kernels of other stages are built without the loop that carries the value.
        statement.nodes[inputs.owner].is_target() ? inputs.write("#define VX_FOLDED_$k folded$a\n", first)
                                                  : inputs.write("#define VX_FOLDED_$k vx_zero_$scalar\n");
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
