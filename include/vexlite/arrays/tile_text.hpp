#pragma once

// A statement's loop over tiles. Its positions are seen as slabs of rows of columns, on each of which every
// map is linear, so an item divides once and then only adds strides.
//
// A group is ACROSS by DOWN by SLABS items, and an item takes blocks of HEIGHT rows by PACKS packs. A block
// that crosses an edge goes element by element.

#include <vexlite/runtime/kernel_inputs.hpp>

namespace vexlite::detail {

inline constexpr pattern tile_loop = R"(#define VX_HAS_EDGES 1
#define TILE_PLACE(h, c) \
    const vx_index down = top + (h), across = left + (c), i = corner + down * tile_pitch + across;
#define VX_OPEN_PACKS \
    const vx_index band = VX_QUOTIENT_$k_1_1(group), layer = VX_QUOTIENT_$k_1_2(group); \
    const vx_index slab = layer * SLABS + member / (ACROSS * DOWN); \
    if (slab >= n) return; \
    const vx_index corner = VX_MAP_$k_0(slab); \
    const vx_index first_left = ((group - band * tiles_across) * STEPS_ACROSS * PACKS * ACROSS + member % ACROSS) * VX_WIDTH; \
    vx_index top = ((band - layer * tiles_down) * STEPS_DOWN * DOWN + member / ACROSS % DOWN) * HEIGHT; \
    for (vx_index step_down = 0; step_down < STEPS_DOWN && top < tile_rows; ++step_down, top += HEIGHT) \
    for (vx_index step = 0, left = first_left; step < STEPS_ACROSS && left < tile_columns; ++step, left += PACKS * VX_WIDTH) { \
        if (top + HEIGHT <= tile_rows && left + ((PACKS - 1) * ACROSS + 1) * VX_WIDTH <= tile_columns) { \
            TURN_ALL \
            vx_rolled for (uint held = 0; held < HEIGHT * PACKS; held += VX_UNROLL) {
#define VX_READ_AT TILE_PLACE((held + u) / PACKS, (held + u) % PACKS * ACROSS * VX_WIDTH)
#define VX_WRITE_AT VX_READ_AT
#define VX_CLOSE_PACKS } continue; }
#define VX_OPEN_ELEMENTS \
    vx_rolled for (uint edge = 0; edge < HEIGHT * PACKS * VX_WIDTH; ++edge) { \
        TILE_PLACE(edge / (PACKS * VX_WIDTH), edge / VX_WIDTH % PACKS * ACROSS * VX_WIDTH + edge % VX_WIDTH) \
        if (down >= tile_rows || across >= tile_columns) continue;
#define VX_CLOSE }
)";

/// For a node whose neighbours in memory lie down the columns: squares of packs are transposed in registers.
inline constexpr pattern turn_pattern = R"(#undef VX_VALUE_${k}n
#define VX_VALUE_${k}n(x) turned$k[held + u]
#define SPILL_$k(lane) square[l * VX_WIDTH + 0x##lane] = vx_lane_$pack(column, lane);
#define PICK_$k(lane) square[0x##lane * VX_WIDTH + l]
#define TURN_$k \
    vx_$pack turned$k[HEIGHT * PACKS]; \
    vx_unroll for (uint c = 0; c < PACKS; ++c) vx_unroll for (uint h = 0; h < HEIGHT; h += VX_WIDTH) { \
        $T square[VX_WIDTH * VX_WIDTH]; \
        vx_unroll for (uint l = 0; l < VX_WIDTH; ++l) { \
            TILE_PLACE(h, c * ACROSS * VX_WIDTH + l) \
            const vx_$pack column = VX_PACK_$k(VX_HERE_$k(0)); \
            vx_each_lane(SPILL_$k) \
        } \
        vx_unroll for (uint l = 0; l < VX_WIDTH; ++l) turned$k[(h + l) * PACKS + c] = vx_lanes_$pack(PICK_$k); \
    }
)";

}  // namespace vexlite::detail
