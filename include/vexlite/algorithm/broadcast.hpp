#pragma once

// Reading an operand as an array of more axes, or of its own axes in another order.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vexlite/codegen/stage_text.hpp>
#include <vexlite/expr/expression.hpp>
#include <vexlite/expr/shape.hpp>
#include <vexlite/runtime/stage.hpp>

namespace vexlite::detail {

inline constexpr std::string_view broadcast_functions =
    R"(vx_inline $T stage$k(VX_PARAMETERS, const vx_index i) { return frame$k(VX_ARGUMENTS, VX_SOURCE_$k(i)); }

#define BROADCAST_$k(lane) stage$k(VX_ARGUMENTS, i + 0x##lane)
vx_inline vx_$pack stage${k}n(VX_PARAMETERS, const vx_index i) {
    const int is_in_one_row = i % VX_ROW_$k + VX_WIDTH <= VX_ROW_$k;
    if (VX_ROW_STEP_$k == 0 && is_in_one_row) return vx_spread_$pack(stage$k(VX_ARGUMENTS, i));
    if (VX_ROW_STEP_$k == 1 && is_in_one_row) return frame${k}n(VX_ARGUMENTS, VX_SOURCE_$k(i));
    return vx_lanes_$pack(BROADCAST_$k);
}
)";

inline constexpr stage_text broadcast_text = {.write_functions = write_pattern<broadcast_functions>};

struct broadcast_tag {
    static constexpr typed_node typed(operand_types operands) {
        return {.value = {.kind = node_kind::stage, .result = operands[0].value, .stage = &broadcast_text},
                .operands = {operands[0].value}};
    }
};

/// The shape is a constant of the kernel, because dividing by a variable would cost more than the load.
class broadcast_request final : public stage {
public:
    explicit broadcast_request(chosen_axes spanned) : spanned_(std::move(spanned)) {
        extents steps(spanned_.shape.size(), 0);
        std::uint64_t step = 1;
        for (auto axis = spanned_.axes.rbegin(); axis != spanned_.axes.rend(); ++axis) {
            steps[*axis] = step;
            step *= spanned_.shape[*axis];
        }
        for (std::size_t axis = steps.size(); axis-- > 0;) {
            if (spanned_.shape[axis] <= 1) continue;
            if (!runs_.empty() && steps[axis] == runs_.back().step * runs_.back().length) {
                runs_.back().length *= spanned_.shape[axis];
            } else {
                runs_.push_back({spanned_.shape[axis], steps[axis]});
            }
        }
        if (runs_.empty()) runs_.push_back({1, 0});
    }

    std::pair<std::uint64_t, std::uint64_t> sizes(std::uint64_t given) const override {
        if (given != unsized && given != spanned_.span()) {
            throw size_error(concat("vexlite: the broadcast's operand has ", given,
                                    " elements, but its .axes of ", describe(spanned_.shape), " span ",
                                    spanned_.span()));
        }
        return {spanned_.span(), product_of(spanned_.shape)};
    }

    void plan(bound_statement& statement, int k) const override { statement.arguments[k].is_inline = true; }

    bool equals(const stage_request& other) const override {
        return spanned_ == static_cast<const broadcast_request&>(other).spanned_;
    }

    pack_reading reads_packs(int width) const override {
        if (runs_[0].length % static_cast<std::uint64_t>(width) != 0 || runs_[0].step > 1)
            return pack_reading::singly;
        return runs_[0].step == 1 ? pack_reading::aligned : pack_reading::scattered;
    }

    std::string settings(const bound_statement& /*statement*/, int k) const override {
        std::string source = "0";
        std::uint64_t inside = 1;
        for (const axis_run& each : runs_) {
            if (each.step != 0) {
                source += concat(" + (i) / (vx_index)", inside, " % (vx_index)", each.length, " * (vx_index)",
                                 each.step);
            }
            inside *= each.length;
        }
        return concat("#define VX_SOURCE_", k, "(i) (", source, ")\n#define VX_ROW_", k, " ((vx_index)",
                      runs_[0].length, ")\n#define VX_ROW_STEP_", k, " ", runs_[0].step, "\n");
    }

private:
    chosen_axes spanned_;
    /// The innermost is first.
    std::vector<axis_run> runs_;
};

}  // namespace vexlite::detail
