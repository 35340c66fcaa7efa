#pragma once

// A reduction along axes as a stage, and the passes that run it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <vexlite/algorithm/axis_layout.hpp>
#include <vexlite/algorithm/axis_text.hpp>
#include <vexlite/expr/expression.hpp>
#include <vexlite/runtime/stage.hpp>

namespace vexlite::detail {

template <reducer Folds>
struct axis_reduction_tag {
    static constexpr typed_node typed(operand_types operands) {
        typed_node typed = type_reduction(Folds, operands[0].value);
        if (typed.error != type_error::none) return typed;
        typed.value.kind = node_kind::stage;
        typed.value.stage = &axis_reduction_text;
        return typed;
    }
};

class axis_reduction_runner {
public:
    axis_reduction_runner(bound_statement& statement, int k, bool stores_targets)
        : statement_(statement),
          home_(statement.home),
          k_(k),
          stores_targets_(stores_targets),
          result_(stores_targets ? &home_.commands.unused_buffer() : &borrow_result(statement, k)),
          long_indices_(needs_long_indices(statement)) {}

    void run(const axis_layout& operand) {
        if (operand.outputs == 0) return;
        share_pointers(statement_);
        // Several long rows side by side are the hardware's to prefetch; hints slow them by a tenth.
        constexpr std::uint64_t long_row = 128;
        if (operand.along_rows || operand.innermost().length < long_row) choose_streaming(statement_, k_);
        for (run_pass(operand); chunks_ > 1;) run_pass(layout_of_states(operand.outputs, chunks_));
    }

private:
    bool combines() const { return states_ != nullptr; }

    std::size_t value_bytes() const { return bytes_of(statement_.nodes[k_].works_on); }

    std::size_t extra_bytes() const { return bytes_of(extra_type_of(statement_.nodes[k_])); }

    /// Also traces the operands' alignment for the width that it returns.
    int choose_width(const axis_layout& layout) {
        const auto operand = statement_.nodes.first(k_).subspan(statement_.nodes[k_].first);
        const int width = combines() ? 1 : pack_width(home_, operand);
        const std::uint64_t row = layout.innermost().length;
        const bool is_whole = row % width == 0;
        const bool is_aligned = trace_alignment(statement_, width, false, is_whole, k_) && is_whole;
        // Only the one row of an output can end in single elements.
        const bool may_be_ragged = row >= 2U * width && (!layout.along_rows || layout.folded.size() == 1);
        return is_aligned || (!home_.tuned.is_gpu_shaped && (is_whole || may_be_ragged)) ? width : 1;
    }

    /// On a CPU the loops around a short row cost more than its elements, so many such are worth a build for
    /// their length.
    bool has_fixed_length(const axis_layout& layout) const {
        return !home_.tuned.is_gpu_shaped && layout.along_rows && layout.length <= 64 &&
               layout.outputs >= 1 << 16;
    }

    axis_budget budget_for(const axis_layout& layout) {
        const device_habits& habits = home_.compiler.habits();
        const device_facts& device = home_.device.facts();
        const bool is_gpu = home_.tuned.is_gpu_shaped;
        const std::size_t gpu_group_size =
            std::min<std::size_t>(256, group_limit_of(home_, statement_.builds()));
        constexpr std::uint64_t groups_per_unit = 4;
        constexpr std::size_t max_trips = 8192;
        axis_budget budget = {.is_gpu_shaped = is_gpu,
                              .width = choose_width(layout),
                              .unroll = std::min(4, habits.max_unroll),
                              .group_size = is_gpu ? gpu_group_size : 1,
                              .wanted_groups = groups_per_unit * device.compute_units,
                              .max_trips = std::min(max_trips, habits.max_trips),
                              .counts_trips = habits.loop_budget != no_limit,
                              .state_bytes = value_bytes() + extra_bytes()};
        if (has_fixed_length(layout))
            budget.unroll = std::min(budget.unroll, static_cast<int>(layout.length) / budget.width);
        if (!combines() && needs_whole_loop_budget(statement_))
            budget.max_trips = budget.width = budget.unroll = 1;
        // Half, because drivers keep some for themselves.
        const std::uint64_t fitting = device.local_memory / 2 / (budget.state_bytes * budget.width);
        budget.group_size = std::clamp<std::uint64_t>(fitting, 1, budget.group_size);
        return budget;
    }

    void run_pass(const axis_layout& layout) {
        while (!try_pass(layout)) {
        }
    }

    bool try_pass(const axis_layout& layout) {
        const axis_budget budget = budget_for(layout);
        const axis_schedule plan = schedule_axes(layout, budget);
        const std::size_t group_size = plan.team * plan.teams;
        const bool leaves_states = plan.chunks > 1;

        std::string parameters;
        std::string settings = offset_macro("KEPT", layout.kept, parameters);
        settings += offset_macro("FOLDED", layout.folded, parameters);
        const bool is_ragged = layout.innermost().length % budget.width != 0;
        settings += concat("#define SHAPE_PARAMETERS", parameters, "\n#define VX_GROUP_SIZE ", group_size,
                           "\n#define VX_UNROLL ", budget.unroll, "\n#define TEAM ", plan.team,
                           "\n#define TEAMS ", plan.teams, "\n#define STRIP ", plan.strip,
                           "\n#define ALONG_ROWS ", layout.along_rows, "\n#define RAGGED ", is_ragged,
                           "\n#define COMBINES ", combines(), "\n#define LEAVES_STATES ", leaves_states,
                           "\n#define STORES_TARGETS ", stores_targets_, "\n");
        if (has_fixed_length(layout) && !leaves_states)
            settings += concat("#define FIXED_LENGTH ", layout.length, "\n");
        built_kernel& kernel =
            build_stage_kernel(statement_, k_, "fold_axes", {budget.width, long_indices_}, settings);

        constexpr std::size_t unit = 16;
        const std::uint64_t states = plan.chunks * layout.outputs;
        const std::uint64_t extras = divide_up(states * value_bytes(), unit);
        const numbered_buffer* sink =
            leaves_states ? &home_.memory.borrow(extras + divide_up(states * extra_bytes(), unit), unit)
                          : result_;
        const auto add_index = [&](std::uint64_t value) { kernel.add_index(value, long_indices_); };
        kernel.rewind();
        for (const std::uint64_t value : {layout.length, plan.chunk, layout.outputs, layout.kept[0].length,
                                          plan.strips, plan.tasks, plan.blocks}) {
            add_index(value);
        }
        kernel.add_uint(plan.turns);
        kernel.add(combines() ? *states_ : home_.commands.unused_buffer());
        add_index(extras_);
        kernel.add(*sink);
        add_index(extras);
        for (const auto* runs : {&layout.kept, &layout.folded}) {
            for (const axis_run& each : *runs) {
                add_index(each.length);
                add_index(each.step);
            }
        }
        set_operands(kernel, statement_, long_indices_);
        if (!home_.commands.try_launch_groups(kernel, plan.blocks * plan.chunks, group_size)) {
            note_refused_group(home_, statement_.builds(), group_size, kernel.group_limit());
            return false;
        }
        states_ = sink;
        extras_ = extras;
        chunks_ = plan.chunks;
        return true;
    }

    bound_statement& statement_;
    context_state& home_;
    int k_;
    bool stores_targets_;
    const numbered_buffer* result_;
    bool long_indices_;
    // What the last pass left.
    const numbered_buffer* states_ = nullptr;
    std::uint64_t extras_ = 0;
    std::uint64_t chunks_ = 0;
};

class axis_reduction_request final : public stage {
public:
    explicit axis_reduction_request(chosen_axes folded)
        : folded_(std::move(folded)), layout_(lay_out(folded_)) {}

    std::pair<std::uint64_t, std::uint64_t> sizes(std::uint64_t given) const override {
        const std::uint64_t size = layout_.outputs * layout_.length;
        if (given != unsized && given != size) {
            throw size_error(concat("vexlite: the reduction's operand has ", given,
                                    " elements, but its shape ", describe(folded_.shape), " needs ", size));
        }
        return {size, layout_.outputs};
    }

    bool run(bound_statement& statement, int k, bool may_store_targets) const override {
        const bool stores_targets = may_store_targets && !input_meets_target(statement, k);
        axis_reduction_runner(statement, k, stores_targets).run(layout_);
        return stores_targets;
    }

    bool equals(const stage_request& other) const override {
        return folded_ == static_cast<const axis_reduction_request&>(other).folded_;
    }

private:
    chosen_axes folded_;
    axis_layout layout_;
};

}  // namespace vexlite::detail
