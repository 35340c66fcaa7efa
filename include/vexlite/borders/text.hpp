#pragma once

// Reading an operand at an offset, with a border beyond its edges: `roll`, `shift` and `pad`.
//
// VX_AXES_k(F) lists the axes, down to the innermost, 0. Axis r has `extent` positions and `length` elements;
// VX_EDGE_k_r is its boundary, or -1 if it stays as it is.

#include <vexlite/codegen/stage.hpp>

namespace vexlite::detail {

inline constexpr std::string_view border_pattern = R"(
#define PLACE_$k(r) (VX_QUOTIENT_$k_0_##r(i) - VX_ABOVE_$k_##r * extent$k_##r)
#define SOURCE_$k(r, place) (VX_EDGE_$k_##r < 0 ? (place) : \
    vx_fold_index(place, offset$k_##r, length$k_##r, VX_EDGE_$k_##r, VX_IS_FAR_$k_##r))
#define AXIS_$k(r) \
    at = at * length$k_##r + SOURCE_$k(r, PLACE_$k(r)); \
    if (VX_EDGE_$k_##r == 2 && PLACE_$k(r) + offset$k_##r >= length$k_##r) is_beyond = 1, constant_value = VX_BORDER_$k_##r;
#define FIND_$k \
    vx_index at = 0; \
    int is_beyond = 0; \
    $T constant_value = vx_zero_$scalar; \
    VX_AXES_$k(AXIS_$k)

vx_inline $T stage$k(VX_PARAMETERS, const vx_index i) {
    FIND_$k
    if (is_beyond) return constant_value;
    return frame$k(VX_ARGUMENTS, vx_guarded_index(at));
}

vx_inline vx_$pack stage${k}n(VX_PARAMETERS, const vx_index i) {
    const vx_index column = PLACE_$k(0);
    if (VX_PACKS_FIT_$k || (column + VX_WIDTH <= extent$k_0 && (VX_EDGE_$k_0 != 2 || length$k_0 > 0) &&
            SOURCE_$k(0, column + (VX_WIDTH - 1)) - SOURCE_$k(0, column) == VX_WIDTH - 1)) {
        FIND_$k
        if (is_beyond) return vx_spread_$pack(constant_value);
        return frame${k}n(VX_ARGUMENTS, vx_guarded_index(at));
    }
)";

constexpr void write_border(text_writer& out, node_list nodes, int k) {
    for (const std::string_view pattern : {border_pattern, lane_by_lane_end})
        fill_node(out, pattern, nodes, k);
}

inline constexpr stage_text border_text = {.write_functions = write_border, .fuses = fusion::never};

}  // namespace vexlite::detail
