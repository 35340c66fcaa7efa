#pragma once

// What a reduction along axes knows at compile time: its state, under names that end in its node's number.
// The kernels are constant, and paste those names for each reduction that EACH_FOLD(F, x) lists.

#include <vexlite/codegen/emit_reductions.hpp>
#include <vexlite/codegen/stage.hpp>
#include <vexlite/codegen/typing.hpp>

namespace vexlite::detail {

/// In a reduction's placeholders. `i` is the position among the folded elements.
inline constexpr std::string_view fold_state_pattern = R"(typedef vx_$work$n value_type$k$n;
typedef vx_$extra$n extra_type$k$n;
#define START_$k$n(value, extra) value = vx_$identity_$work$n, extra = vx_$blank_$extra$n
#define TAG_$k$n(i) $tag
)";

inline constexpr std::string_view fold_ends_pattern =
    R"(#define COLUMN_TAG_$k(i) vx_spread_${extra}n(TAG_$k(i))
#define VALUE_LANE_$k vx_lane_${work}n
#define EXTRA_LANE_$k vx_lane_${extra}n
#define FOLD_LANE_$k(lane) merge_few$k(total, total_extra, VALUE_LANE_$k(value, lane), EXTRA_LANE_$k(extra, lane));
vx_inline void fold_lanes$k(vx_$work* total, vx_$extra* total_extra, const vx_${work}n value, const vx_${extra}n extra) {
#if defined(ADD_HALVES_$k) && VX_WIDTH == 8
    *total = ADD_HALVES_$k(ADD_HALVES_$k(ADD_HALVES_$k(value)));
    *total_extra = ADD_HALVES_$k(ADD_HALVES_$k(ADD_HALVES_$k(extra)));
#else
    START_$k(*total, *total_extra);
    vx_each_lane(FOLD_LANE_$k)
#endif
}

vx_inline vx_$scalar finish$k(const vx_$work value$k, const vx_$extra extra$k) { return $result; }
#define NO_RESULT_$k(name) vx_$scalar name = vx_zero_$scalar
#define STORE_RESULT_$k(at, x) vx_store_$scalar(VX_BUFFER_$k + (at), 1, 1, x)

)";

/// A run of a few packs is folded first, and then merged as one.
inline constexpr std::string_view run_pattern = R"(#define BEGIN_RUN_$k(extra, tag) extra = tag
#define EXTEND_RUN_$k merge_few${k}n
#define END_RUN_$k(value, extra, taken)
)";

inline constexpr std::string_view variance_run_pattern =
    R"(#define BEGIN_RUN_$k(extra, tag) extra = vx_zero_${work}n
#define EXTEND_RUN_$k(value, extra, x, tag) vx_extend_run_${work}n(value, extra, x)
#define END_RUN_$k vx_end_run_${work}n
)";

constexpr void write_fold_state(text_writer& out, node_list nodes, int k) {
    const reduction_emitter reduction(out, nodes);
    reduction.merge_functions(k);
    // A few values are added plainly, which spares a sum most of its compensation.
    const std::string_view merge_few =
        nodes[k].folds == reducer::sum
            ? "#define merge_few$k$n(value, extra, x, y) "
              "(*(value) = vx_add_$work$n(*(value), x), *(extra) = vx_add_$work$n(*(extra), y))\n"
            : "#define merge_few$k$n merge$k$n\n";
    for (const lanes width : {lanes::one, lanes::pack}) {
        for (const std::string_view pattern : {merge_few, fold_state_pattern})
            reduction.fill(pattern, k, 0, width);
    }
    if (nodes[k].folds == reducer::sum && is_floating(nodes[k].works_on))
        reduction.fill("#define ADD_HALVES_$k(x) ((x).lo + (x).hi)\n", k);
    reduction.fill(fold_ends_pattern, k);
    reduction.fill(nodes[k].folds == reducer::variance ? variance_run_pattern : run_pattern, k);
}

/// It is inline only in a loop over rows, which carries its value; see rows.hpp.
inline constexpr std::string_view folded_row_pattern =
    R"(vx_inline $T stage$k(VX_PARAMETERS, const vx_index i) { return VX_FOLDED_$k; }
vx_inline vx_$pack stage${k}n(VX_PARAMETERS, const vx_index i) { return vx_spread_$pack(VX_FOLDED_$k); }
)";

inline constexpr stage_text axis_reduction_text = {write_fold_state, write_pattern<folded_row_pattern>};

template <reducer Folds>
struct axis_reduction_tag {
    static constexpr typed_node typed(operand_types operands) {
        typed_node typed = type_reduction(Folds, operands[0].value);
        if (typed.error != type_error::none) return typed;
        typed.value.kind = node_kind::stage;
        typed.value.stage = &axis_reduction_text;
        return typed;
    }
};

}  // namespace vexlite::detail
