#pragma once

// Shaping and launching a scan along one axis.

#include <algorithm>
#include <memory>

#include <vexlite/axes/schedule.hpp>
#include <vexlite/runtime/launcher.hpp>
#include <vexlite/scan/line_text.hpp>
#include <vexlite/scan/options.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class line_scan {
public:
    /// Scans `lines` blocks of `length` rows of `row` elements: those of the operand, or of a board in place.
    line_scan(launcher& kernels, std::uint64_t lines, std::uint64_t length, std::uint64_t row,
              const numbered_buffer* board = nullptr)
        : kernels_(kernels), lines_(lines), length_(length), row_(row), board_(board) {}

    void run() {
        schedule();
        const numbered_buffer* totals = nullptr;
        if (plan_.chunks > 1) {
            totals = &kernels_.context.memory.borrow(lines_ * plan_.chunks * row_, sum_bytes());
            launch(true, totals);
            line_scan(kernels_, lines_, plan_.chunks, row_, totals).run();
        }
        launch(false, totals);
    }

private:
    std::size_t sum_bytes() const { return bytes_of(kernels_.own().result); }
    bool along_rows() const { return row_ == 1; }
    std::uint64_t innermost() const { return along_rows() ? length_ : row_; }

    void schedule() {
        bound_statement& statement = kernels_.statement;
        const context_state& context = kernels_.context;
        const bool is_gpu = kernels_.is_gpu(),
                   takes_one = board_ == nullptr && needs_whole_loop_budget(statement);
        const int width = board_ != nullptr || takes_one ? 1 : pack_width(context, statement.nodes);
        const bool is_whole = innermost() % width == 0;
        shape_ = {.width = width,
                  .results_aligned = is_whole,
                  .operands_aligned = is_whole,
                  .streams_results = kernels_.stores_targets,
                  .streams_operands = true};
        if (is_gpu ? !is_whole || !trace_alignment(statement, shape_, kernels_.k) ||
                         (kernels_.stores_targets && !trace_alignment(statement, shape_))
                   : !is_whole && innermost() < 2U * width)
            shape_.width = 1;
        // Along rows an item's packs lie side by side, and a GPU coalesces only a few of those.
        const int unroll = is_gpu ? (along_rows() ? (shape_.width > 1 ? 1 : 2) : 8) : along_rows() ? 4 : 1;
        shape_.unroll = takes_one ? 1 : std::min(unroll, max_unroll(statement));

        const device_facts& device = context.device.facts();
        // A second pass costs half as much again, so lines are cut only where the device would be idle.
        plan_ = schedule_axes(
            {.kept = {0, {{row_, 1}}},
             .folded = {0, {{length_, 1}}},
             .along_rows = along_rows(),
             .outputs = lines_ * row_,
             .length = length_},
            {.is_gpu_shaped = is_gpu,
             .width = shape_.width,
             .unroll = shape_.unroll,
             .group_size = std::min<std::size_t>(is_gpu ? (along_rows() ? 256 : 512) : 1,
                                                 kernels_.group_limit(2 * sum_bytes() * shape_.width)),
             .wanted_groups = device.compute_units * (is_gpu ? 2 : 1),
             .max_iterations = takes_one ? 1 : std::max<std::size_t>(context.limits().max_iterations, 2),
             .counts_iterations = context.limits().loop_budget != no_limit,
             .state_bytes = 16 * sum_bytes(),
             .gpu_columns = 8});
        shape_.group_size = plan_.team * plan_.teams;
    }

    void launch(bool finds_totals, const numbered_buffer* totals) const {
        kernel_inputs& inputs =
            kernels_.begin(shape_).define("TOTALS", finds_totals).define("ON_BOARD", board_ != nullptr);
        inputs.define("TEAM", plan_.team).define("TEAMS", plan_.teams).define("STRIP", plan_.strip);
        inputs.define("ALONG_ROWS", along_rows()).define("RAGGED", innermost() % shape_.width != 0);
        kernels_.build([] { return std::string(line_scan_kernel); });
        kernels_.launch("scan_lines", plan_.blocks * plan_.chunks * shape_.group_size,
                        {length_, row_, plan_.chunk, plan_.chunks, plan_.strips, plan_.tasks, plan_.blocks,
                         plan_.turns, board_, totals});
    }

    launcher& kernels_;
    std::uint64_t lines_, length_, row_;
    const numbered_buffer* board_;
    program_shape shape_;
    axis_schedule plan_;
};

template <class Lazy>
stage_setting line_scan_stage(const chosen_axes& along) {
    struct scanner final : stage_with<chosen_axes> {
        using stage_with::stage_with;

        std::string_view name() const override { return "cumsum"; }

        std::uint64_t size(std::span<std::uint64_t> operands) const override {
            return operands[0] = common_size(operands[0], product_of(options.shape));
        }

        void run(launcher& kernels) const override {
            const auto [length, row] = row_major(options.shape).axes[options.axes[0]];
            line_scan<Lazy>(kernels, kernels.size() / length / row, length, row).run();
        }
    };
    return {std::make_shared<scanner>(along)};
}

}  // namespace vexlite::detail
