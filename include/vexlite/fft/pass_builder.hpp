#pragma once

// Fitting passes to a device.

#include <algorithm>
#include <optional>
#include <utility>

#include <vexlite/dialect/capabilities.hpp>
#include <vexlite/fft/group_numbers.hpp>
#include <vexlite/fft/lane_schedule.hpp>
#include <vexlite/fft/plans.hpp>
#include <vexlite/runtime/context_state.hpp>

namespace vexlite::detail {

inline constexpr int widest_fft_pack = 8;

VEXLITE_LAZY fft_tuning fft_tuning_of(const context_state& context, type element) {
    fft_tuning tuned = context.tuned.fft;
    // Each operation on emulated doubles is some thirty instructions, and Panfrost takes minutes over a large
    // butterfly.
    const bool is_small =
        context.limits().has_few_registers || (context.limits().emulates_fp64 && is_double(element));
    if (!is_small || !context.tuned.is_gpu_shaped) return tuned;
    tuned.max_contiguous = tuned.contiguous_points = tuned.strided_points = 512;
    tuned.max_strided = 64;
    tuned.item_points = tuned.radix = 4;
    return tuned;
}

VEXLITE_LAZY std::size_t fft_group_limit(const context_state& context) {
    const device_facts& device = context.device.facts();
    return std::min({context.tuned.fft.max_group_size, device.max_group_size, device.max_item_sizes[0]});
}

/// Drivers keep a little local memory for themselves.
VEXLITE_LAZY std::uint64_t usable_local_memory(const context_state& context) {
    constexpr std::uint64_t reserved = 256;
    const std::uint64_t reported =
        std::min(context.device.facts().local_memory, context.tuned.fft.max_local_bytes);
    return reported - std::min(reported, reserved);
}

/// The tuning counts points of single precision; a double takes the room of two.
VEXLITE_LAZY std::uint64_t scaled_points(std::uint64_t points, type element) {
    return points * 8 / bytes_of(element);
}

/// It is tried once, and only for a plan that gains by it.
VEXLITE_LAZY bool has_large_local_memory(context_state& context) {
    return context.limits().understates_local_memory && context.tuned.is_gpu_shaped &&
           context.most_local_memory() >= large_local_bytes;
}

VEXLITE_LAZY fft_limits limits_of(const context_state& context, type element,
                                  bool with_large_memory = false) {
    const fft_tuning tuned = fft_tuning_of(context, element);
    // A line in a work-item's loops takes up to some 16 iterations a value.
    std::uint64_t most = context.compiler.limits().loop_budget / 16;
    if (context.tuned.is_gpu_shaped) {
        constexpr std::uint64_t item_points = 32;
        const std::uint64_t local_bytes =
            with_large_memory ? large_local_bytes : usable_local_memory(context);
        most = std::min<std::uint64_t>(local_bytes / bytes_of(real_of(element)) * 15 / 16,
                                       fft_group_limit(context) * item_points);
    }
    // A pack of doubles on a CPU has half the lanes, so the same lengths fit.
    const type sized_as = context.tuned.is_gpu_shaped ? element : type::c32;
    // A tuning file that shortens the lines does so with any memory.
    const bool is_longer = with_large_memory && tuned.max_contiguous == gpu_tuning.fft.max_contiguous;
    const std::uint64_t contiguous =
        std::min(most, scaled_points(tuned.max_contiguous * (is_longer ? 2 : 1), sized_as));
    const std::uint64_t strided = std::min(most / (context.tuned.is_gpu_shaped ? 4 : 1), tuned.max_strided);
    return {std::max<std::uint64_t>(contiguous, max_radix),
            std::max<std::uint64_t>(std::min(strided, contiguous), max_radix),
            context.tuned.is_gpu_shaped ? 1U : widest_fft_pack};
}

/// Large local memory leaves room for fewer groups, so a plan takes it only if that saves a pass.
template <std::invocable<const fft_limits&> Plan>
pass_chain best_chain(context_state& context, type element, const Plan& plan) {
    pass_chain usual = plan(limits_of(context, element));
    if (!context.limits().understates_local_memory) return usual;
    pass_chain large = plan(limits_of(context, element, true));
    const bool is_shorter =
        !large.passes.empty() && (usual.passes.empty() || large.passes.size() < usual.passes.size());
    return is_shorter && has_large_local_memory(context) ? large : usual;
}

VEXLITE_LAZY std::optional<group_schedule> best_schedule(context_state& context, const fft_pass& pass,
                                                         type element, std::size_t group_limit) {
    const fft_tuning tuned = fft_tuning_of(context, element);
    // A tangled load reads two values and a root for each point, so an item has registers for half as many.
    const int share = pass.in.form == port_form::tangled && pass.work_length <= 8 * group_limit ? 2 : 1;
    group_budget budget = {group_limit,
                           usable_local_memory(context),
                           bytes_of(element),
                           scaled_points(tuned.contiguous_points, element),
                           scaled_points(tuned.strided_points, element),
                           tuned.run_bytes,
                           tuned.radix / share,
                           scaled_points(tuned.item_points, element) / share,
                           context.device.facts().compute_units * tuned.unit_points};
    std::optional<group_schedule> usual = schedule_group(pass, budget);
    // Runs of under half the wanted length waste more bandwidth than large groups do.
    const bool is_cramped = (pass.is_strided(pass.in) || pass.is_strided(pass.out)) &&
                            std::has_single_bit(pass.work_length) &&
                            tuned.strided_points == gpu_tuning.fft.strided_points &&
                            2 * budget.strided_points < wanted_run(pass, budget) * pass.work_length;
    if ((usual && !is_cramped) || !has_large_local_memory(context)) return usual;
    budget.local_bytes = large_local_bytes;
    if (is_cramped) budget.strided_points *= 2;
    return schedule_group(pass, budget);
}

/// NVIDIA's compiler folds a constant offset into a load only where the sum cannot wrap. With 32-bit indices
/// it keeps each address in registers instead, which these passes are short of.
VEXLITE_LAZY bool gains_by_long_indices(const context_state& context, const fft_pass& pass, type element) {
    const bool is_large = pass.plane_rows > 1 ? pass.length > 4096
                                              : pass.is_strided(pass.out) &&
                                                    std::has_single_bit(pass.length) && pass.length >= 512;
    return has_ptx(context.device.facts()) &&
           (pass.tangles || pass.untangles || pass.transforms_twice() ||
            pass.out.form == port_form::reflected || (is_large && element == type::c32));
}

VEXLITE_LAZY pass_program<> program_for(context_state& context, const fft_pass& pass, type element,
                                        std::size_t group_limit, bool with_tables) {
    const fft_tuning tuned = fft_tuning_of(context, element);
    const int max_width = context.limits().max_width;
    pass_program<> program = {pass, pass_tables(element, !with_tables)};
    if (!context.tuned.is_gpu_shaped) {
        constexpr std::uint64_t cache_line = 64;
        const int width = std::min(max_width, static_cast<int>(scaled_points(widest_fft_pack, element)));
        lane_schedule(program,
                      {width, tuned.radix, tuned.run_bytes / cache_line,
                       tuned.contiguous_points / widest_fft_pack, tuned.strided_points / widest_fft_pack})
            .define();
    } else if (const auto schedule =
                   group_limit > 1 ? best_schedule(context, pass, element, group_limit) : std::nullopt) {
        define_group(program, *schedule, max_width);
    } else {
        // Groups this small cannot hold a line in registers, and need no barrier if each item works alone.
        lane_schedule(program, {1, 8, 1, 1, 1}).define();
    }
    program.define_shared();
    return program;
}

}  // namespace vexlite::detail
