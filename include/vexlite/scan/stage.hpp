#pragma once

// Shaping and launching the kernels of a scan.

#include <algorithm>
#include <bit>
#include <memory>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/launcher.hpp>
#include <vexlite/scan/board.hpp>
#include <vexlite/scan/options.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class scan_stage final : public stage_with<scan_options> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return "scan"; }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        if (operands[0] == unsized) operands[0] = options.size;
        if (operands[0] != unsized) return operands[0];
        throw size_error("vexlite: cumsum needs an operand with a size. Use inclusive_scan(e, out), which "
                         "takes the size of out");
    }

    void run(launcher& kernels) const override {
        const program_shape shape = shape_for(kernels);
        begin_scan(kernels, shape).define("VX_EXCLUSIVE", options.is_exclusive);
        const kernel_value init(options.init, kernels.own().result);
        const auto [iterations, groups, board] =
            prepare_board(kernels, kernels.size(), bytes_of(kernels.own().result), init);
        kernels.launch("scan", groups * shape.group_size, {kernels.size(), iterations, groups, init, board});
    }

private:
    static program_shape shape_for(launcher& kernels) {
        bound_statement& statement = kernels.statement;
        const std::size_t sum_bytes = bytes_of(kernels.own().result);
        // Local memory holds two sums for each item.
        const std::size_t fitting = kernels.group_limit(2 * sum_bytes);
        const node_list evaluated = kernels.stores_targets
                                        ? statement.nodes
                                        : statement.nodes.first(kernels.k + 1).subspan(kernels.own().first);
        program_shape shape = {
            .width = pack_width(kernels.context, evaluated),
            .group_size = std::bit_floor(std::min<std::size_t>(kernels.is_gpu() ? 256 : 1, fitting)),
            .streams_results = kernels.stores_targets,
            .streams_operands = true};
        // Packs that are put together from single elements would not coalesce on a GPU.
        if (kernels.is_gpu() && !(trace_alignment(statement, shape, kernels.k) &&
                                  (!kernels.stores_targets || trace_alignment(statement, shape))))
            shape.width = 1;
        shape.unroll = std::min(kernels.is_gpu() && shape.width > 1 ? 2 : 4, max_unroll(statement));
        // Long tiles hide the wait for earlier ones, as long as two groups fit an H100's registers.
        if (team_size(kernels, shape) > 1) shape.unroll = sum_bytes <= 4 && evaluated.size() <= 8 ? 16 : 8;
        if (needs_whole_loop_budget(statement)) shape.width = shape.unroll = 1;
        return shape;
    }
};

template <class>
stage_setting make_stage(const scan_options& options) {
    return {std::make_shared<scan_stage<>>(options)};
}

}  // namespace vexlite::detail
