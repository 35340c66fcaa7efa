#pragma once

// Cutting a scan into chunks, and launching what comes before its last kernel. See board_text.hpp.

#include <algorithm>

#include <vexlite/runtime/launcher.hpp>
#include <vexlite/scan/team_text.hpp>

namespace vexlite::detail {

VEXLITE_LAZY std::size_t team_size(const launcher& kernels, const program_shape& shape) {
    return kernels.context.limits().has_warps && shape.group_size >= 4 * warp_size ? warp_size : 1;
}

/// Starts a program with the steps of board_text.hpp.
VEXLITE_LAZY kernel_inputs& begin_scan(launcher& kernels, const program_shape& shape) {
    return kernels.begin(shape)
        .define("VX_TEAM", team_size(kernels, shape))
        .define("VX_CAN_SLEEP", kernels.context.device.facts().nvidia_generation >= 7);
}

/// Enough to fill the device with groups, and no more than a driver's loops allow.
VEXLITE_LAZY std::uint64_t tiles_per_group(const launcher& kernels, std::uint64_t tiles) {
    if (needs_whole_loop_budget(kernels.statement)) return 1;
    const loop_tuning& tuned = (kernels.is_gpu() ? gpu_tuning : cpu_tuning).reduction;
    const std::uint64_t filling =
        divide_up(tiles, tuned.groups_per_unit * kernels.context.device.facts().compute_units);
    return std::min<std::uint64_t>(std::max<std::uint64_t>(filling, tuned.min_iterations),
                                   kernels.context.limits().max_iterations);
}

VEXLITE_LAZY std::uint64_t count_tiles(std::uint64_t size, const program_shape& shape) {
    return std::max<std::uint64_t>(divide_up(size / shape.width, shape.group_size * shape.unroll), 1);
}

struct scan_chunks {
    std::uint64_t iterations, groups;
    const numbered_buffer* board;
};

/// For the program that was begun last. A sum takes at most `sum_bytes`.
VEXLITE_LAZY scan_chunks prepare_board(launcher& kernels, std::uint64_t size, std::size_t sum_bytes,
                                       const kernel_value& init) {
    const program_shape shape = kernels.context.inputs.shape;
    const bool has_warps = team_size(kernels, shape) > 1;
    const std::uint64_t tiles = count_tiles(size, shape);
    const std::uint64_t iterations = has_warps ? 1 : tiles_per_group(kernels, tiles);
    const std::uint64_t groups = divide_up(tiles, iterations);
    const numbered_buffer* board = nullptr;
    if (groups > 1 && has_warps) {
        const std::uint64_t words = (groups + groups / 32 + groups / 1024 * 2) * divide_up(sum_bytes, 4);
        board = &kernels.context.memory.borrow(words, sizeof(std::uint64_t));
        kernels.launch("clear_board", words, {words, board});
    } else if (groups > 1) {
        board = &kernels.context.memory.borrow(groups - 1, sum_bytes);
        kernels.launch("sum_chunks", (groups - 1) * shape.group_size, {size, iterations, board});
        kernels.launch("scan_chunks", 1, {groups - 1, init, board});
    }
    return {iterations, groups, board};
}

}  // namespace vexlite::detail
