#pragma once

// A view reads its operand through an index map. VX_ROW_STEP_k is the stride of its innermost axis, or 2 for
// any but -1, 0 and 1.

#include <vexlite/codegen/stage.hpp>

namespace vexlite::detail {

inline constexpr std::string_view view_functions = R"(vx_inline $T stage$k(VX_PARAMETERS, const vx_index i) {
    return frame$k(VX_ARGUMENTS, VX_ROW_STEP_$k < 0 ? vx_guarded_index(VX_MAP_$k_0(i)) : VX_MAP_$k_0(i));
}

#define VIEW_$k(lane) stage$k(VX_ARGUMENTS, i + 0x##lane)
vx_inline vx_$pack stage${k}n(VX_PARAMETERS, const vx_index i) {
#if !VX_PACKS_FIT_$k
    if (VX_QUOTIENT_$k_0_1(i) != VX_QUOTIENT_$k_0_1(i + VX_WIDTH - 1)) return vx_lanes_$pack(VIEW_$k);
#endif
#if VX_ROW_STEP_$k == 0
    return vx_spread_$pack(stage$k(VX_ARGUMENTS, i));
#elif VX_ROW_STEP_$k == 1
    return frame${k}n(VX_ARGUMENTS, VX_MAP_$k_0(i));
#elif VX_ROW_STEP_$k == -1
    return vx_reverse_$pack(frame${k}n(VX_ARGUMENTS, vx_guarded_index(VX_MAP_$k_0(i) - (VX_WIDTH - 1))));
#else
    return vx_lanes_$pack(VIEW_$k);
#endif
}
)";

inline constexpr stage_text view_text = {.write_functions = write_pattern<view_functions>,
                                         .fuses = fusion::never};

}  // namespace vexlite::detail
