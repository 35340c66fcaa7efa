#pragma once

// Fitting passes to a device.

#include <algorithm>
#include <optional>
#include <utility>

#include <vexlite/fft/group_text.hpp>
#include <vexlite/fft/lane_text.hpp>
#include <vexlite/fft/planner.hpp>
#include <vexlite/runtime/context_state.hpp>

namespace vexlite::detail {

inline constexpr int widest_fft_pack = 8;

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

VEXLITE_LAZY fft_limits limits_of(const context_state& context, type element) {
    const fft_tuning& tuned = context.tuned.fft;
    // A line in a work-item's loops takes up to some 16 iterations a value.
    std::uint64_t most = context.compiler.limits().loop_budget / 16;
    if (context.tuned.is_gpu_shaped) {
        constexpr std::uint64_t item_points = 32;
        most = std::min<std::uint64_t>(usable_local_memory(context) / bytes_of(real_of(element)) * 15 / 16,
                                       fft_group_limit(context) * item_points);
    }
    // A pack of doubles on a CPU has half the lanes, so the same lengths fit.
    const type sized_as = context.tuned.is_gpu_shaped ? element : type::c32;
    const std::uint64_t contiguous = std::min(most, scaled_points(tuned.max_contiguous, sized_as));
    const std::uint64_t strided = std::min(most / (context.tuned.is_gpu_shaped ? 4 : 1), tuned.max_strided);
    return {std::max<std::uint64_t>(contiguous, max_radix),
            std::max<std::uint64_t>(std::min(strided, contiguous), max_radix)};
}

VEXLITE_LAZY pass_program write_pass(const context_state& context, pass_text text, std::size_t group_limit) {
    const fft_tuning& tuned = context.tuned.fft;
    const type element = text.binding.element;
    const int max_width = context.compiler.limits().max_width;
    if (!context.tuned.is_gpu_shaped) {
        constexpr std::uint64_t cache_line = 64;
        const int width = std::min(max_width, static_cast<int>(scaled_points(widest_fft_pack, element)));
        return lane_emitter(std::move(text), {width, tuned.radix, tuned.run_bytes / cache_line,
                                              tuned.contiguous_points / widest_fft_pack,
                                              tuned.strided_points / widest_fft_pack})
            .write();
    }
    // A tangled load reads two values and a root for each point, so an item has registers for half as many.
    const int share =
        text.pass.in.form == port_form::tangled && text.pass.work_length <= 8 * group_limit ? 2 : 1;
    const group_budget budget = {group_limit,
                                 usable_local_memory(context),
                                 bytes_of(element),
                                 scaled_points(tuned.contiguous_points, element),
                                 scaled_points(tuned.strided_points, element),
                                 tuned.run_bytes,
                                 tuned.radix / share,
                                 scaled_points(tuned.item_points, element) / share};
    const auto schedule = group_limit > 1 ? schedule_group(text.pass, budget) : std::nullopt;
    if (schedule) return group_emitter(std::move(text), *schedule, max_width).write();
    // Groups this small cannot hold a line in registers, and need no barrier if each item works alone.
    return lane_emitter(std::move(text), {1, 8, 1, 1, 1}).write();
}

}  // namespace vexlite::detail
