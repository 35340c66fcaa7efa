#pragma once

// A statement's loop over tiles. Its positions are seen as slabs of rows of columns, on each of which every
// map is linear, so an item divides once and then only adds strides.
//
// A group is ACROSS by DOWN by SLABS items, and an item takes blocks of HEIGHT rows by PACKS packs. What an
// edge leaves of a block goes element by element. A node is *turned* if its neighbours in memory lie down the
// columns.
//
//   SKEW         Blocks start this many columns early, to align their stores: a GPU reads a sector to write
//   part of it. STEPS_BACK   A row's last pack ends with the row, where evaluating an element twice does no
//   harm. LARGE        A block is a CPU's whole tile, so at an edge it keeps as many packs as fit.
//   SLABS_FIRST  A CPU takes the same rows of one slab after another, and so finds their neighbours in its
//   cache. MIRRORS      Square tiles go in shells, each next to its mirror image, which `a + transpose(a)`
//   reads too.

#include <vexlite/runtime/kernel_inputs.hpp>

namespace vexlite::detail {

inline constexpr pattern tile_loop = R"(#define VX_HAS_EDGES 1
#define TILE_PLACE(h, c) \
    const vx_index down = top + (h), across = left + (c) - SKEW, row_start = corner + down * tile_pitch, i = row_start + across;
#if MIRRORS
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
    if (SLABS > 1 && slab >= n) return; \
    const vx_index corner = VX_MAP_$k_0(slab); \
    const vx_index tile_left = (tile - band * tiles_across) * STEPS_ACROSS * PACKS * ACROSS * VX_WIDTH; \
    const vx_index tile_top = (band - layer * tiles_down) * STEPS_DOWN * DOWN * HEIGHT; \
    SHARE_ALL \
    for (vx_index step_down = 0, top = tile_top + member / ACROSS % DOWN * HEIGHT; \
         step_down < STEPS_DOWN && top < tile_rows; ++step_down, top += HEIGHT) \
    for (vx_index step = 0, left = tile_left + member % ACROSS * VX_WIDTH; \
         step < STEPS_ACROSS && left < tile_columns + SKEW; ++step, left += PACKS * VX_WIDTH) { \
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
#define VX_CLOSE }
)";

/// A CPU transposes a turned node's block in registers, a square of packs at a time.
inline constexpr pattern turn_pattern = R"(#undef VX_VALUE_${k}n
#define VX_VALUE_${k}n(x) turned$k[held + u]
#define SPILL_$k(lane) square[l * VX_WIDTH + 0x##lane] = vx_lane_$pack(column, lane);
#define PICK_$k(lane) square[0x##lane * VX_WIDTH + l]
#define TURN_$k \
    vx_$pack turned$k[HEIGHT * PACKS]; \
    vx_rolled for (uint c = 0; c < packs; ++c) vx_rolled for (uint h = 0; h < height; h += VX_WIDTH) { \
        $T square[VX_WIDTH * VX_WIDTH]; \
        vx_unroll for (uint l = 0; l < VX_WIDTH; ++l) { \
            TILE_PLACE(h, c * VX_WIDTH + l) \
            FETCH_TURNED_$k \
            const vx_$pack column = VX_PACK_$k(VX_HERE_$k(0)); \
            vx_each_lane(SPILL_$k) \
        } \
        vx_unroll for (uint l = 0; l < VX_WIDTH; ++l) turned$k[(h + l) * PACKS + c] = vx_lanes_$pack(PICK_$k); \
    }
)";

/// A GPU's group reads its tile down the columns into local memory, whose rows are padded to spread them over
/// the banks. Past an edge it repeats the tile's first row or column.
inline constexpr pattern share_pattern = R"(#undef VX_VALUE_${k}n
#define VX_VALUE_${k}n(x) vx_lanes_$pack(PICK_$k)
#define SHARED_$k(row, column) shared$k[(row) * (ACROSS * PACKS * VX_WIDTH + 1) + (column)]
#define PICK_$k(lane) SHARED_$k(down - tile_top, across - tile_left + 0x##lane)
#define SPILL_$k(lane) SHARED_$k(row + 0x##lane, column) = vx_lane_$pack(columns$k[s], lane);
#define EACH_SHARE_$k vx_unroll for (uint s = 0; s < HEIGHT * PACKS; ++s) { \
    const uint at = (s * VX_GROUP_SIZE + member) * VX_WIDTH, row = at % (DOWN * HEIGHT), column = at / (DOWN * HEIGHT);
#define TURN_$k \
    local $T shared$k[DOWN * HEIGHT * (ACROSS * PACKS * VX_WIDTH + 1)]; \
    vx_$pack columns$k[HEIGHT * PACKS]; \
    EACH_SHARE_$k \
        const vx_index down = tile_top + (tile_top + row < tile_rows ? row : 0), row_start = corner + down * tile_pitch; \
        const vx_index across = tile_left + (tile_left + column < tile_columns ? column : 0); \
        columns$k[s] = VX_PACK_$k(VX_HERE_$k(0)); \
    } \
    EACH_SHARE_$k vx_each_lane(SPILL_$k) }
)";

}  // namespace vexlite::detail
