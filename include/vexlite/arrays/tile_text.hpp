#pragma once

// A statement's loop over tiles. Its positions are seen as slabs of rows of columns, on each of which every
// map is linear, so an item divides once and then only adds strides.
//
// A group is ACROSS by DOWN by SLABS items, and an item takes blocks of HEIGHT rows by PACKS packs. What an
// edge leaves of a block goes element by element; where blocks are LARGE, only what is less than a pack. A
// CPU takes the same rows of one slab after another, and so finds a neighbouring slab in its cache. Blocks
// start SKEW columns early where that aligns their stores: a GPU reads a sector before it writes part of it.
// Where evaluating an element twice does no harm, a CPU's last pack of a row STEPS_BACK to end with the row.

#include <vexlite/runtime/kernel_inputs.hpp>

namespace vexlite::detail {

inline constexpr pattern tile_loop = R"(#define VX_HAS_EDGES 1
#define TILE_PLACE(h, c) \
    const vx_index down = top + (h), across = left + (c) - SKEW, row_start = corner + down * tile_pitch, i = row_start + across;
#if MIRRORS
// Square tiles go in shells, each next to its mirror image, which reads the same memory in `a + transpose(a)`.
#define REORDER \
    const vx_index in_slab = group - VX_QUOTIENT_$k_1_2(group) * tiles_across * tiles_down; \
    vx_index shell = (vx_index)(vx_sqrt_float((float)in_slab) + 0.5f); \
    if (shell * shell > in_slab) --shell; \
    const vx_index turn = in_slab - shell * shell; \
    tile += (turn % 2 ? shell * tiles_across + turn / 2 : turn / 2 * tiles_across + shell) - in_slab;
#elif SLABS_FIRST
#define REORDER tile = group % n * tiles_across * tiles_down + group / n;
#else
#define REORDER
#endif
#define VX_OPEN_PACKS \
    vx_index tile = group; \
    REORDER \
    const vx_index band = VX_QUOTIENT_$k_1_1(tile), layer = VX_QUOTIENT_$k_1_2(tile); \
    const vx_index slab = layer * SLABS + member / (ACROSS * DOWN); \
    if (slab >= n) return; \
    const vx_index corner = VX_MAP_$k_0(slab); \
    const vx_index first_left = ((tile - band * tiles_across) * STEPS_ACROSS * PACKS * ACROSS + member % ACROSS) * VX_WIDTH; \
    vx_index top = ((band - layer * tiles_down) * STEPS_DOWN * DOWN + member / ACROSS % DOWN) * HEIGHT; \
    for (vx_index step_down = 0; step_down < STEPS_DOWN && top < tile_rows; ++step_down, top += HEIGHT) \
    for (vx_index step = 0, left = first_left; step < STEPS_ACROSS && left < tile_columns + SKEW; ++step, left += PACKS * VX_WIDTH) { \
        if (STEPS_BACK && left + VX_WIDTH > tile_columns) left = tile_columns - VX_WIDTH; \
        const bool is_whole = top + HEIGHT <= tile_rows && left + 1 > SKEW && \
            left + ((PACKS - 1) * ACROSS + 1) * VX_WIDTH <= tile_columns + SKEW; \
        const uint height = !LARGE || top + HEIGHT <= tile_rows ? HEIGHT : (uint)(tile_rows - top) / VX_WIDTH * VX_WIDTH; \
        const uint packs = !LARGE || left + PACKS * VX_WIDTH <= tile_columns ? PACKS : (uint)(tile_columns - left) / VX_WIDTH; \
        if (LARGE || is_whole) { \
            TURN_ALL \
            vx_rolled for (uint held = 0; held < height * PACKS; held += VX_UNROLL) { \
                if (held % PACKS >= packs) continue;
#define VX_WRITE_AT TILE_PLACE((held + u) / PACKS, (held + u) % PACKS * ACROSS * VX_WIDTH)
#define VX_READ_AT FETCH_AHEAD VX_WRITE_AT
#define VX_CLOSE_PACKS } if (is_whole) continue; }
#define VX_OPEN_ELEMENTS \
    vx_rolled for (uint h = 0; h < HEIGHT && top + h < tile_rows; ++h) \
    vx_rolled for (uint c = LARGE && h < height ? packs * VX_WIDTH : 0; c < PACKS * VX_WIDTH; ++c) { \
        TILE_PLACE(h, c / VX_WIDTH * ACROSS * VX_WIDTH + c % VX_WIDTH) \
        if (across >= tile_columns) { if (LARGE) break; continue; }
#if LARGE
#define TURN_LOOP vx_rolled
#else
#define TURN_LOOP vx_unroll
#endif
#define VX_CLOSE }
)";

/// For a node whose neighbours in memory lie down the columns: squares of packs are transposed in registers.
inline constexpr pattern turn_pattern = R"(#undef VX_VALUE_${k}n
#define VX_VALUE_${k}n(x) turned$k[held + u]
#define SPILL_$k(lane) square[l * VX_WIDTH + 0x##lane] = vx_lane_$pack(column, lane);
#define PICK_$k(lane) square[0x##lane * VX_WIDTH + l]
#define TURN_$k \
    vx_$pack turned$k[HEIGHT * PACKS]; \
    TURN_LOOP for (uint c = 0; c < packs; ++c) TURN_LOOP for (uint h = 0; h < height; h += VX_WIDTH) { \
        $T square[VX_WIDTH * VX_WIDTH]; \
        vx_unroll for (uint l = 0; l < VX_WIDTH; ++l) { \
            TILE_PLACE(h, c * ACROSS * VX_WIDTH + l) \
            FETCH_TURNED_$k \
            const vx_$pack column = VX_PACK_$k(VX_HERE_$k(0)); \
            vx_each_lane(SPILL_$k) \
        } \
        vx_unroll for (uint l = 0; l < VX_WIDTH; ++l) turned$k[(h + l) * PACKS + c] = vx_lanes_$pack(PICK_$k); \
    }
)";

}  // namespace vexlite::detail
