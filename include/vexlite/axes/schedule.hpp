#pragma once

// Where the elements of a reduction along axes lie, and how work-items share them.

#include <algorithm>
#include <bit>

#include <vexlite/expr/shape.hpp>

namespace vexlite::detail {

struct axis_layout {
    layout kept;
    layout folded;
    /// Whether the innermost axis is folded.
    bool along_rows;
    std::uint64_t outputs;
    std::uint64_t length;

    /// The extent of the innermost axis.
    std::uint64_t row() const { return (along_rows ? folded : kept).axes.back().extent; }
};

VEXLITE_LAZY axis_layout lay_out(chosen_axes chosen) {
    const chosen_axes rest = other_axes(chosen);
    const std::uint64_t length = chosen.span();
    // Where there is nothing to fold, the outputs still have their places.
    std::replace(chosen.shape.begin(), chosen.shape.end(), 0, 1);
    std::sort(chosen.axes.begin(), chosen.axes.end());
    const layout whole = row_major(chosen.shape);
    const layout folded = merged(select_axes(whole, chosen.axes));
    return {merged(select_axes(whole, rest.axes)), folded,
            folded.size() > 1 && folded.axes.back().stride == 1, rest.span(), length};
}

/// The states that a pass leaves, one row for each chunk.
VEXLITE_LAZY axis_layout layout_of_states(std::uint64_t outputs, std::uint64_t chunks) {
    return lay_out(chosen_axes({.shape = {chunks, outputs}, .axes = {0}}, "the reduction"));
}

/// What the device allows a pass, and what suits it.
struct axis_budget {
    bool is_gpu_shaped;
    int width;
    int unroll;
    std::size_t group_size;
    /// The groups that fill the device.
    std::uint64_t wanted_groups;
    /// The most packs that an item folds into one state.
    std::uint64_t max_iterations;
    /// Whether an item's loops are capped in all, as on llvmpipe.
    bool counts_iterations;
    std::size_t state_bytes;
    /// Neighbouring columns that a GPU's group reads together, in packs.
    std::uint64_t gpu_columns = 16;
};

/// The constants of text.hpp.
struct axis_schedule {
    std::uint64_t team = 1;
    std::uint64_t teams = 1;
    std::uint64_t strip = 1;
    /// Strips in a row of columns.
    std::uint64_t strips = 1;
    std::uint64_t tasks = 0;
    /// Tasks that a group of one item does in turn.
    std::uint64_t turns = 1;
    /// Groups for each chunk.
    std::uint64_t blocks = 0;
    std::uint64_t chunk = 0;
    std::uint64_t chunks = 1;
};

VEXLITE_LAZY axis_schedule schedule_axes(const axis_layout& layout, const axis_budget& budget) {
    // Fewer packs than this do not repay an item's share of folding the team.
    constexpr std::uint64_t gpu_packs = 8;
    // A CPU streams whole rows past states that stay in its caches.
    constexpr std::uint64_t cpu_columns = 8192, cpu_strip_bytes = 256 << 10;
    constexpr std::uint64_t cpu_packs = 4096;

    const auto width = static_cast<std::uint64_t>(budget.width);
    const std::uint64_t lanes = layout.along_rows ? width : 1;
    const std::uint64_t steps = std::max<std::uint64_t>(divide_up(layout.length, lanes), 1);
    const std::uint64_t row_packs = layout.along_rows ? 1 : divide_up(layout.row(), width);
    axis_schedule plan;
    if (!budget.is_gpu_shaped && !budget.counts_iterations && !layout.along_rows)
        plan.strip = std::min(std::min(cpu_columns, cpu_strip_bytes / budget.state_bytes) / width,
                              std::bit_ceil(row_packs));
    plan.strips = divide_up(row_packs, plan.strip);
    plan.tasks = layout.along_rows ? layout.outputs : layout.outputs / layout.row() * plan.strips;

    const std::uint64_t item_packs =
        std::min(budget.is_gpu_shaped ? gpu_packs : cpu_packs, budget.max_iterations);
    if (budget.is_gpu_shaped) {
        const std::uint64_t beside = layout.along_rows ? 1 : std::min(budget.gpu_columns, plan.tasks);
        const std::uint64_t room = std::max<std::uint64_t>(budget.group_size / beside, 1);
        plan.team = std::min(std::bit_floor(room), std::bit_ceil(divide_up(steps, item_packs)));
        plan.teams = budget.group_size / plan.team;
        if (plan.tasks < budget.gpu_columns) plan.teams = std::min(plan.teams, plan.tasks);
    } else if (!budget.counts_iterations) {
        plan.turns =
            std::max(divide_up(cpu_packs, steps * plan.strip), plan.tasks / (4 * budget.wanted_groups));
    }
    plan.blocks = divide_up(plan.tasks, plan.teams * plan.turns);

    // Each chunk leaves a state, so a chunk must be long for the states to be few.
    constexpr std::uint64_t least_iterations = 32;
    const std::uint64_t all_iterations = divide_up(steps, plan.team);
    const std::uint64_t least =
        budget.is_gpu_shaped ? gpu_packs : std::max(cpu_packs / plan.strip, least_iterations);
    const std::uint64_t filling =
        divide_up(all_iterations, std::max<std::uint64_t>(budget.wanted_groups / plan.blocks, 1));
    const std::uint64_t iterations =
        std::min({std::max(filling, least), all_iterations, budget.max_iterations});
    plan.chunks = divide_up(all_iterations, iterations);
    plan.chunk = iterations * plan.team * lanes;
    return plan;
}

}  // namespace vexlite::detail
