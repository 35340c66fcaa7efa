#pragma once

// Shaping and launching the kernels of a scan.

#include <algorithm>
#include <bit>
#include <memory>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/launcher.hpp>
#include <vexlite/scan/options.hpp>
#include <vexlite/scan/team_text.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class scan_stage final : public stage_with<scan_options> {
public:
    using stage_with::stage_with;

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        if (operands[0] == unsized) operands[0] = options.size;
        if (operands[0] != unsized) return operands[0];
        throw size_error("vexlite: cumsum needs an operand with a size. Use inclusive_scan(e, out), which "
                         "takes the size of out");
    }

    void run(launcher& kernels) const override {
        const program_shape shape = shape_for(kernels);
        const bool has_warps = uses_warps(kernels, shape);
        kernels.begin(shape)
            .define("VX_TEAM", has_warps ? warp_size : 1)
            .define("VX_EXCLUSIVE", options.is_exclusive);

        const std::size_t sum_bytes = bytes_of(kernels.own().result);
        const kernel_value init(options.init, kernels.own().result);
        const std::uint64_t tiles = std::max<std::uint64_t>(
            divide_up(kernels.size() / shape.width, shape.group_size * shape.unroll), 1);
        const std::uint64_t iterations = has_warps ? 1 : tiles_per_group(kernels, tiles);
        const std::uint64_t groups = divide_up(tiles, iterations);
        const numbered_buffer* board = nullptr;
        if (groups > 1 && has_warps) {
            const std::uint64_t words = (groups + groups / 32 + groups / 1024 * 2) * divide_up(sum_bytes, 4);
            board = &kernels.context.memory.borrow(words, sizeof(std::uint64_t));
            kernels.launch("clear_board", words, {words, board});
        } else if (groups > 1) {
            board = &kernels.context.memory.borrow(groups - 1, sum_bytes);
            kernels.launch("sum_chunks", (groups - 1) * shape.group_size,
                           {kernels.size(), iterations, board});
            kernels.launch("scan_chunks", 1, {groups - 1, init, board});
        }
        kernels.launch("scan", groups * shape.group_size, {kernels.size(), iterations, groups, init, board});
    }

private:
    static bool uses_warps(const launcher& kernels, const program_shape& shape) {
        return kernels.context.limits().has_warps && shape.group_size >= 4 * warp_size;
    }

    static program_shape shape_for(launcher& kernels) {
        bound_statement& statement = kernels.statement;
        const std::size_t sum_bytes = bytes_of(kernels.own().result);
        // Local memory holds two sums for each item.
        const std::size_t fitting =
            std::max<std::size_t>(kernels.context.device.facts().local_memory / (4 * sum_bytes), 1);
        const node_list evaluated = kernels.stores_targets
                                        ? statement.nodes
                                        : statement.nodes.first(kernels.k + 1).subspan(kernels.own().first);
        program_shape shape = {.width = pack_width(kernels.context, evaluated),
                               .group_size = std::bit_floor(std::min<std::size_t>(
                                   {kernels.is_gpu() ? 256U : 1U, kernels.group_limit(), fitting})),
                               .streams_results = kernels.stores_targets,
                               .streams_operands = true};
        // Packs that are put together from single elements would not coalesce on a GPU.
        if (kernels.is_gpu() && !(trace_alignment(statement, shape, kernels.k) &&
                                  (!kernels.stores_targets || trace_alignment(statement, shape))))
            shape.width = 1;
        shape.unroll = std::min(kernels.is_gpu() && shape.width > 1 ? 2 : 4, max_unroll(statement));
        // Long tiles hide the wait for earlier ones, as long as two groups fit an H100's registers.
        if (uses_warps(kernels, shape)) shape.unroll = sum_bytes <= 4 && evaluated.size() <= 8 ? 16 : 8;
        if (needs_whole_loop_budget(statement)) shape.width = shape.unroll = 1;
        return shape;
    }

    static std::uint64_t tiles_per_group(const launcher& kernels, std::uint64_t tiles) {
        if (needs_whole_loop_budget(kernels.statement)) return 1;
        const loop_tuning& tuned = (kernels.is_gpu() ? gpu_tuning : cpu_tuning).reduction;
        const std::uint64_t filling =
            divide_up(tiles, tuned.groups_per_unit * kernels.context.device.facts().compute_units);
        return std::min<std::uint64_t>(std::max<std::uint64_t>(filling, tuned.min_iterations),
                                       kernels.context.limits().max_iterations);
    }
};

template <class>
stage_setting make_stage(const scan_options& options) {
    return {std::make_shared<scan_stage<>>(options)};
}

}  // namespace vexlite::detail
