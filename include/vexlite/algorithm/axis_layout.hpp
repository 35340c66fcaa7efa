#pragma once

// Where the elements of a reduction along axes lie, and how work-items share them.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <vexlite/expr/shape.hpp>

namespace vexlite::detail {

/// The innermost run of each list is first, and neither list is empty.
struct axis_layout {
    std::vector<axis_run> kept;
    std::vector<axis_run> folded;
    /// Whether the innermost axis is folded.
    bool along_rows = false;
    std::uint64_t outputs = 1;
    std::uint64_t length = 1;

    const axis_run& innermost() const { return along_rows ? folded[0] : kept[0]; }
};

inline axis_layout lay_out(const chosen_axes& chosen) {
    axis_layout layout;
    std::uint64_t step = 1;
    const std::vector<axis_run>* previous = nullptr;
    for (std::size_t axis = chosen.shape.size(); axis-- > 0;) {
        const std::uint64_t length = chosen.shape[axis];
        std::vector<axis_run>& runs = chosen.has(axis) ? layout.folded : layout.kept;
        (chosen.has(axis) ? layout.length : layout.outputs) *= length;
        if (length <= 1) continue;
        if (previous == nullptr) layout.along_rows = chosen.has(axis);
        if (previous != &runs) runs.push_back({1, step});
        runs.back().length *= length;
        previous = &runs;
        step *= length;
    }
    if (layout.kept.empty()) layout.kept.push_back({1, 1});
    if (layout.folded.empty()) layout.folded.push_back({1, 1});
    return layout;
}

/// The states that a pass leaves, one row for each chunk.
inline axis_layout layout_of_states(std::uint64_t outputs, std::uint64_t chunks) {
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
    std::uint64_t max_trips;
    /// Whether an item's loops are capped in all, as on llvmpipe.
    bool counts_trips;
    std::size_t state_bytes;
};

/// The constants of axis_text.hpp.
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

inline axis_schedule schedule_axes(const axis_layout& layout, const axis_budget& budget) {
    // Fewer packs than this do not repay an item's share of folding the team.
    constexpr std::uint64_t gpu_packs = 8;
    // Neighbouring columns that a GPU's group reads together, in packs.
    constexpr std::uint64_t gpu_columns = 16;
    // A CPU streams whole rows past states that stay in its caches.
    constexpr std::uint64_t cpu_strip_bytes = 64 << 10;
    constexpr std::uint64_t cpu_packs = 4096;

    const auto width = static_cast<std::uint64_t>(budget.width);
    const std::uint64_t lanes = layout.along_rows ? width : 1;
    const std::uint64_t steps = std::max<std::uint64_t>(divide_up(layout.length, lanes), 1);
    const std::uint64_t row_packs = layout.along_rows ? 1 : divide_up(layout.kept[0].length, width);
    axis_schedule plan;
    if (!budget.is_gpu_shaped && !budget.counts_trips && !layout.along_rows)
        plan.strip = std::min(cpu_strip_bytes / (width * budget.state_bytes), std::bit_ceil(row_packs));
    plan.strips = divide_up(row_packs, plan.strip);
    plan.tasks = layout.along_rows ? layout.outputs : layout.outputs / layout.kept[0].length * plan.strips;

    const std::uint64_t item_packs = std::min(budget.is_gpu_shaped ? gpu_packs : cpu_packs, budget.max_trips);
    if (budget.is_gpu_shaped) {
        const std::uint64_t beside = layout.along_rows ? 1 : std::min(gpu_columns, plan.tasks);
        const std::uint64_t room = std::max<std::uint64_t>(budget.group_size / beside, 1);
        plan.team = std::min(std::bit_floor(room), std::bit_ceil(divide_up(steps, item_packs)));
        plan.teams = budget.group_size / plan.team;
        if (plan.tasks < gpu_columns) plan.teams = std::min(plan.teams, plan.tasks);
    } else if (!budget.counts_trips) {
        plan.turns =
            std::max(divide_up(cpu_packs, steps * plan.strip), plan.tasks / (4 * budget.wanted_groups));
    }
    plan.blocks = divide_up(plan.tasks, plan.teams * plan.turns);

    // Each chunk leaves a state, so a chunk must be long for the states to be few.
    constexpr std::uint64_t least_trips = 32;
    const std::uint64_t all_trips = divide_up(steps, plan.team);
    const std::uint64_t least =
        budget.is_gpu_shaped ? gpu_packs : std::max(cpu_packs / plan.strip, least_trips);
    const std::uint64_t filling =
        divide_up(all_trips, std::max<std::uint64_t>(budget.wanted_groups / plan.blocks, 1));
    const std::uint64_t trips = std::min({std::max(filling, least), all_trips, budget.max_trips});
    plan.chunks = divide_up(all_trips, trips);
    plan.chunk = trips * plan.team * lanes;
    return plan;
}

/// Defines `name(x)`, the offset of element x of these runs, on parameters that it appends to `parameters`.
inline std::string offset_macro(const char* name, const std::vector<axis_run>& runs,
                                std::string& parameters) {
    std::string offset;
    std::string rest = "(x)";
    for (std::size_t r = 0; r < runs.size(); ++r) {
        const std::string length = concat(name, "_length", r);
        const std::string step = concat(name, "_step", r);
        parameters += concat(" const vx_index ", length, ", const vx_index ", step, ",");
        offset += concat(r > 0 ? " + " : "", rest, r + 1 < runs.size() ? concat(" % ", length) : "",
                         runs[r].step == 1 ? "" : concat(" * ", step));
        rest += concat(" / ", length);
    }
    return concat("#define ", name, "(x) (", offset, ")\n");
}

}  // namespace vexlite::detail
