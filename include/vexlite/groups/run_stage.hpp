#pragma once

// Shaping and launching the kernels that fold runs.

#include <algorithm>
#include <bit>
#include <memory>

#include <vexlite/groups/fold_stage.hpp>
#include <vexlite/groups/run_text.hpp>
#include <vexlite/scan/board.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class run_folder final : public stage_with<run_options> {
public:
    using stage_with::stage_with;

    std::string_view name() const override {
        constexpr std::string_view names[] = {"scan_runs", "scan_runs", "reduce_runs", "scatter", "compress"};
        return names[static_cast<int>(options.output)];
    }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        size_fold_operands(operands, options.size);
        return scans() ? operands[0] : options.size;
    }

    void run(launcher& kernels) const override {
        bound_statement& statement = kernels.statement;
        const type element = kernels.own().result;
        const std::uint64_t size = statement.operand_size(kernels.k);
        const bool has_marks =
            statement.nodes[operand_of(statement.nodes, kernels.k, 0)].kind != node_kind::host_value;
        // No state is larger than three of its widest member.
        const std::size_t state_bytes =
            3 * std::max<std::size_t>(bytes_of(element), needs_long_indices(statement) ? 8 : 4);
        protect_fold_operands(kernels, scans());
        if (!scans()) keep_suspects(statement);

        const program_shape shape = shape_for(kernels, state_bytes);

        const bool sums = options.kind == fold_kind::sum;
        begin_scan(kernels, shape)
            .define("OUTPUT", static_cast<int>(options.output))
            .define("COUNTS", has_marks)
            .define("FOLDS", options.kind != fold_kind::last)
            .define("SUMS", sums)
            .define("COMPENSATES", sums && !is_integer(element))
            .define("TELLS_COUNT", options.count != nullptr);
        kernels.build([&] {
            return concat(fold_state_text, scan_team_text, scan_board_text, run_common_text,
                          shape.group_size == 1 ? run_alone_text : run_group_text, run_kernel_text);
        });
        const auto [iterations, groups, board] = prepare_board(kernels, size, state_bytes, 0);
        // A single total needs only the last chunk, once the board has those before it.
        const std::uint64_t skipped =
            !has_marks && !scans() && team_size(kernels, shape) == 1 ? groups - 1 : 0;
        const std::vector<numbered_buffer>& direct = kernels.context.host_results;
        if (options.count != nullptr)
            statement.counted =
                direct.empty() ? &kernels.context.memory.borrow(1, sizeof *options.count) : direct.data();
        kernels.launch("fold_runs", (groups - skipped) * shape.group_size,
                       {size, iterations, groups, skipped, kernels.size(), board, statement.counted});
        statement.host_count = options.count;
    }

private:
    bool scans() const { return options.output <= run_output::exclusive; }

    program_shape shape_for(launcher& kernels, std::size_t state_bytes) const {
        const std::size_t value_bytes = std::max<std::size_t>(bytes_of(kernels.own().result), 4);
        // Measured on an H200.
        const auto [unroll, group_size] = scans()                              ? std::pair(8, 256U)
                                          : options.output == run_output::kept ? std::pair(8, 128U)
                                                                               : std::pair(4, 512U);
        program_shape shape = fold_shape(kernels, unroll);
        if (kernels.is_gpu()) shape.width = std::min(shape.width, static_cast<int>(16 / value_bytes));

        shape.streams_results = scans();
        // Local memory holds two states for each team, and a tile.
        const std::size_t item_bytes = (kernels.context.limits().has_warps ? 0 : 3 * state_bytes) +
                                       (shape.unroll + 1) * shape.width * value_bytes;
        const std::size_t fitting = kernels.context.device.facts().local_memory / (item_bytes + 16);
        shape.group_size = std::bit_floor(
            std::clamp<std::size_t>(fitting, 1,
                                    std::min<std::size_t>(!kernels.is_gpu()                    ? 1
                                                          : kernels.context.limits().has_warps ? group_size
                                                                                               : 128,
                                                          kernels.group_limit())));
        if (shape.group_size == 1) shape.unroll = 1;
        return shape;
    }
};

template <class>
stage_setting make_stage(const run_options& options) {
    return {std::make_shared<run_folder<>>(options)};
}

}  // namespace vexlite::detail
