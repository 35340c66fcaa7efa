#pragma once

// How a work-group of a GPU does a pass: Stockham's algorithm, with the values in registers, and local
// memory only to exchange them between stages.

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <vector>

#include <vexlite/fft/factors.hpp>
#include <vexlite/fft/pass.hpp>

namespace vexlite::detail {

struct group_budget {
    std::size_t max_items;
    std::uint64_t local_bytes;
    std::size_t element_bytes;
    /// The points that a group should take from contiguous lines, and may take from strided ones.
    std::uint64_t contiguous_points;
    std::uint64_t strided_points;
    /// The bytes of neighbouring strided lines that a group should take.
    std::uint64_t run_bytes;
    int preferred_radix;
    /// The points that a work-item should hold.
    std::uint64_t item_points;
    /// The points that keep the whole device busy. A smaller job is spread over more groups and work-items.
    std::uint64_t device_points = 0;

    /// Whether a work-item may hold twice its points: they are floats, and nothing has lowered the radix.
    bool has_registers_to_spare() const { return element_bytes == 8 && preferred_radix == 16; }
};

/// Lines of reals take half the bytes, and a reflected line's runs start anywhere: either wants twice as
/// many.
VEXLITE_LAZY std::uint64_t wanted_run(const fft_pass& pass, const group_budget& budget) {
    const bool is_doubled =
        pass.in.holds_reals || pass.out.holds_reals || pass.out.form == port_form::reflected;
    return budget.run_bytes / budget.element_bytes * (is_doubled ? 2 : 1);
}

/// Where value p of a line lies in local memory between two stages.
struct exchange_layout {
    std::uint64_t block = 1;
    std::uint64_t padding = 0;
    std::uint64_t pitch = 0;

    std::uint64_t slot(std::uint64_t p) const { return p + p / block * padding; }
};

/// The last three pair a value with its mirror image; see `fft_pass`.
enum class stage_role : std::uint8_t { butterfly, tangle, untangle, interleave };

struct group_stage {
    /// Radix 1 only moves values, to make short lines coalesce.
    int radix = 1;
    /// The length of the transforms that earlier stages have finished.
    std::uint64_t done = 1;
    /// For each line.
    std::uint64_t butterflies = 1;
    /// Whether neighbouring work-items take neighbouring lines, rather than neighbouring butterflies.
    bool lines_fastest = false;
    /// The first stage of a second transform, whose values are in registers already.
    bool restarts = false;
    stage_role role = stage_role::butterfly;
    /// Twiddles count in steps of this: the rows of a plane, once its columns are transformed.
    std::uint64_t unit = 1;
    /// Whether it ends a plane, which the stages leave transposed.
    bool transposes = false;
    /// How its inputs arrive, unless it is the first or restarts.
    exchange_layout arrival = {};
};

struct group_schedule {
    std::uint64_t lines = 1;
    std::size_t items = 1;
    std::vector<group_stage> stages = {};
    /// Real and imaginary parts take turns in local memory, which halves its size.
    bool exchanges_parts = false;
    std::uint64_t local_slots = 0;

    std::uint64_t turns(const group_stage& stage) const {
        return divide_up(lines * stage.butterflies, items);
    }

    std::uint64_t values_per_item() const {
        std::uint64_t most = 1;
        for (const group_stage& stage : stages) most = std::max(most, turns(stage) * stage.radix);
        return most;
    }
};

/// The bank cycles in which the first warps write `from`'s first outputs and read `to`'s first inputs.
VEXLITE_LAZY std::uint64_t bank_cycles(const group_schedule& schedule, const group_stage& from,
                                       const group_stage& to, const exchange_layout& layout,
                                       std::size_t slot_bytes) {
    constexpr std::size_t bank_row_bytes = 128;
    const std::uint64_t banks = bank_row_bytes / slot_bytes;
    std::uint64_t cycles = 0;
    for (const group_stage* stage : {&from, &to}) {
        const std::uint64_t count = std::min<std::uint64_t>(schedule.lines * stage->butterflies, 8 * banks);
        for (std::uint64_t first = 0; first < count; first += banks) {
            int hits[bank_row_bytes / sizeof(float)] = {};
            int worst = 0;
            for (std::uint64_t id = first; id < std::min(first + banks, count); ++id) {
                const std::uint64_t line =
                    stage->lines_fastest ? id % schedule.lines : id / stage->butterflies;
                std::uint64_t j = stage->lines_fastest ? id / schedule.lines : id % stage->butterflies;
                const std::uint64_t columns = stage->butterflies / stage->unit;
                if (stage->transposes) j = j % columns * stage->unit + j / columns;
                const std::uint64_t p =
                    stage == &from ? j / from.done * from.done * from.radix + j % from.done : j;
                worst = std::max(worst, ++hits[(line * layout.pitch + layout.slot(p)) % banks]);
            }
            cycles += static_cast<std::uint64_t>(worst);
        }
    }
    return cycles;
}

/// Pads each exchange for the fewest bank conflicts within `capacity` slots. False if one does not fit.
VEXLITE_LAZY bool lay_out_exchanges(group_schedule& schedule, std::uint64_t length, std::uint64_t capacity,
                                    std::size_t slot_bytes) {
    constexpr std::uint64_t max_padding = 32;
    schedule.local_slots = 0;
    for (std::size_t s = 1; s < schedule.stages.size(); ++s) {
        const group_stage& from = schedule.stages[s - 1];
        group_stage& to = schedule.stages[s];
        if (to.restarts) continue;
        std::pair<std::uint64_t, std::uint64_t> best = {std::numeric_limits<std::uint64_t>::max(), 0};
        exchange_layout layout = {to.transposes ? to.unit : from.done * from.radix};
        for (; layout.padding < (layout.block < length ? std::min(layout.block, max_padding) : 1);
             ++layout.padding) {
            for (std::uint64_t extra = 0; extra < (schedule.lines > 1 ? max_padding : 1); ++extra) {
                layout.pitch = layout.slot(length - 1) + 1 + extra;
                if (layout.pitch * schedule.lines > capacity) break;
                const std::pair cost = {bank_cycles(schedule, from, to, layout, slot_bytes), layout.pitch};
                if (cost >= best) continue;
                best = cost;
                to.arrival = layout;
            }
        }
        if (to.arrival.pitch == 0) return false;
        schedule.local_slots = std::max(schedule.local_slots, to.arrival.pitch * schedule.lines);
    }
    return true;
}

VEXLITE_LAZY std::vector<group_stage> make_stages(const fft_pass& pass, const group_budget& budget,
                                                  std::uint64_t lines) {
    const std::uint64_t length = pass.work_length;
    std::vector<int> chosen = radices_of(pass, budget.preferred_radix);
    // Large radices save an exchange. That is free where a work-item holds so many values anyway, and pays
    // for the registers unless the values are doubles or are transformed twice.
    const std::vector<int> larger = radices_of(pass, 2 * budget.preferred_radix);
    const bool is_light =
        budget.has_registers_to_spare() && !pass.transforms_twice() &&
        (std::has_single_bit(length) ? lines * length >= 8192 : !pass.tangles && length % 27 != 0);
    if (larger.size() < chosen.size() &&
        (is_light || lines * length > budget.max_items * budget.preferred_radix))
        chosen = larger;
    if (chosen.empty()) chosen = {1};

    const bool in_strided = pass.is_strided(pass.in);
    const bool out_strided = pass.is_strided(pass.out);
    std::vector<group_stage> stages;
    const auto add_transform = [&](bool restarts) {
        std::uint64_t done = 1;
        for (const int radix : chosen) {
            stages.push_back({radix, done, length / radix, in_strided, restarts && done == 1});
            if (done >= pass.plane_rows) stages.back().unit = pass.plane_rows;
            done *= radix;
        }
    };
    constexpr std::uint64_t cache_line = 128;
    const auto is_scattered = [&](int radix, std::uint64_t row) {
        return row / radix * budget.element_bytes < cache_line && length > 2;
    };
    if (pass.tangles) {
        stages.push_back({2, length, divide_up(length, 2), in_strided, false, stage_role::tangle});
    } else if (!in_strided && is_scattered(chosen.front(), length)) {
        stages.push_back({1, 1, length});
    }
    add_transform(false);
    if (pass.transforms_twice()) {
        std::reverse(chosen.begin(), chosen.end());
        add_transform(true);
    }
    if (pass.untangles) {
        stages.push_back({2, length, divide_up(pass.length, 2), out_strided, false, stage_role::untangle});
    } else if (pass.interleaves) {
        stages.push_back({2, length, length, out_strided, false, stage_role::interleave});
    } else if (!out_strided &&
               is_scattered(chosen.back(), length / pass.plane_rows * (pass.plane_rows > 1 ? 4 : 1))) {
        stages.push_back({.done = length, .butterflies = length, .unit = pass.plane_rows});
    } else if (chosen.size() > 1) {
        stages.back().lines_fastest = out_strided;
    }
    stages.back().transposes = pass.plane_rows > 1;
    return stages;
}

/// The work-items for the stages: whole warps, each item with about the wanted number of points.
VEXLITE_LAZY std::size_t choose_items(const group_schedule& schedule, const fft_pass& pass,
                                      const group_budget& budget) {
    constexpr std::uint64_t warp = 32;
    std::uint64_t widest = 1;
    for (const group_stage& stage : schedule.stages) widest = std::max<std::uint64_t>(widest, stage.radix);
    const std::uint64_t points = schedule.lines * pass.work_length, butterflies = divide_up(points, widest);
    // Half as many work-items need fewer registers in all, so that two large groups fit a compute unit and
    // one computes while the other loads.
    const bool is_large = points >= 8192 || (pass.transforms_twice() && pass.work_length >= 4096);
    const bool is_deep =
        budget.has_registers_to_spare() && (pass.tangles || (is_large && std::has_single_bit(points)));
    for (std::uint64_t turns = std::max<std::uint64_t>(budget.item_points * (is_deep ? 2 : 1) / widest, 1);;
         ++turns) {
        const std::uint64_t items = divide_up(butterflies, turns);
        if (items <= budget.max_items)
            return std::min<std::size_t>(divide_up(items, warp) * warp, budget.max_items);
    }
}

/// The share of work-items' time that is spent on butterflies, in percent.
VEXLITE_LAZY std::uint64_t busy_percent(const group_schedule& schedule) {
    std::uint64_t busy = 0;
    std::uint64_t all = 0;
    for (const group_stage& stage : schedule.stages) {
        if (stage.role != stage_role::butterfly) continue;
        busy += schedule.lines * stage.butterflies * stage.radix;
        all += schedule.turns(stage) * schedule.items * stage.radix;
    }
    return 100 * busy / all;
}

/// Nothing if one line is too much for the group.
VEXLITE_LAZY std::optional<group_schedule> schedule_group(const fft_pass& pass, group_budget budget) {
    constexpr std::uint64_t max_values_per_item = 64;
    const std::uint64_t length = pass.work_length;
    const bool is_small = pass.line_count() * length < budget.device_points;
    if (4 * pass.line_count() * length < budget.device_points && length <= 8 * budget.max_items) {
        budget.preferred_radix = std::min(budget.preferred_radix, 8);
        budget.item_points = std::min<std::uint64_t>(budget.item_points, 8);
    }
    const auto with_lines = [&](std::uint64_t lines) {
        group_schedule schedule = {lines, 1, make_stages(pass, budget, lines)};
        schedule.items = choose_items(schedule, pass, budget);
        return schedule;
    };
    // A plane's many small stages need more than the fewest warps.
    std::uint64_t lines = std::max<std::uint64_t>(
        (pass.plane_rows > 1 ? budget.strided_points / 4 : budget.contiguous_points) / length, 1);
    if (pass.is_strided(pass.in) || pass.is_strided(pass.out)) {
        const std::uint64_t most = budget.strided_points / length,
                            run = std::min(wanted_run(pass, budget), most);
        lines = std::bit_floor(
            std::max(lines, is_small ? std::min<std::uint64_t>(run, 4) : std::max(run, most / 4)));
    } else if ((lines + 1) * length <= 2 * budget.contiguous_points &&
               busy_percent(with_lines(lines + 1)) > busy_percent(with_lines(lines)) + 5) {
        ++lines;
    }
    // Both are bounded by the number of lines, which a small batch would otherwise leave idle.
    for (lines = std::min(lines, std::bit_ceil(pass.line_count())); lines > 0; lines /= 2) {
        group_schedule schedule = with_lines(lines);
        if (schedule.values_per_item() > max_values_per_item) continue;
        // Whole values are exchanged only if there is room left for padding.
        schedule.exchanges_parts = lines * length * budget.element_bytes * 9 / 8 > budget.local_bytes;
        const std::size_t slot_bytes = budget.element_bytes / (schedule.exchanges_parts ? 2 : 1);
        if (lay_out_exchanges(schedule, length, budget.local_bytes / slot_bytes, slot_bytes)) return schedule;
    }
    return std::nullopt;
}

}  // namespace vexlite::detail
