#pragma once

// The product on any GPU.

#include <string_view>

namespace vexlite::detail {

/// A group makes a square TILE of results, and an item ITEM_0 by ITEM_1, in registers. The factors pass
/// through local memory DEPTH terms at a time, in two buffers, so that the next are loaded meanwhile.
inline constexpr std::string_view tiled_product_text = R"(
#define DOWN (TILE / ITEM_0)
#define ACROSS (TILE / ITEM_1)
#define ROW_PACKS (ITEM_1 / VX_WIDTH)
#define COLUMN_PACKS (ITEM_0 / VX_WIDTH)
// The extra pack spreads a transposing store over the banks.
#define PITCH (TILE / VX_WIDTH + 1)
#define ALL_PACKS (TILE * DEPTH / VX_WIDTH)
#define OWN_PACKS ((ALL_PACKS + VX_GROUP_SIZE - 1) / VX_GROUP_SIZE)
// An item's first pack, and the constant way from there to its others, which so need no address of their own.
#define LINE_OF(pack) (OF(side, ALONG_DEPTH) ? (pack) * VX_WIDTH / DEPTH : (pack) * VX_WIDTH % TILE)
#define DEEP_OF(pack) (OF(side, ALONG_DEPTH) ? (pack) * VX_WIDTH % DEPTH : (pack) * VX_WIDTH / TILE)
#define SLOT(pack) (DEEP_OF(pack) * PITCH * VX_WIDTH + LINE_OF(pack))
#define EACH_OWN_PACK EACH(side, 2) EACH(p, OWN_PACKS) if (ALL_PACKS >= VX_GROUP_SIZE || MEMBER < ALL_PACKS)
#define FETCH(done) EACH_OWN_PACK next[side][p] = fetch(VX_ARGUMENTS, own, side, OF(side, ALONG_DEPTH), \
    LINE_OF(MEMBER) + LINE_OF(p * VX_GROUP_SIZE), done + DEEP_OF(MEMBER) + DEEP_OF(p * VX_GROUP_SIZE));
#define TURN_LANE(lane) to[0x##lane * PITCH * VX_WIDTH] = LANE_OF(next[side][p], lane);
// Rows go back and forth, so that each product shares a factor with the one before.
#define TIMES_ROW(lane) EACH(turn, ROW_PACKS) { \
    const uint c = 0x##lane % 2 ? ROW_PACKS - 1 - turn : turn, at = (r * VX_WIDTH + 0x##lane) * ROW_PACKS + c; \
    sums[at] = ADD_PRODUCTS(sums[at], SPREAD(LANE_OF(left[r], lane)), right[c]); }

kernel void vx_fixed_group multiply_tiles(VX_PARAMETERS) {
    local PACK room[4 * DEPTH * PITCH];
    const share own = locate(VX_ARGUMENTS, TILE, TILE);
    const uint down = MEMBER / ACROSS, across = MEMBER % ACROSS;
    PACK sums[ITEM_0 * ROW_PACKS], next[2][OWN_PACKS];
    EACH(at, ITEM_0 * ROW_PACKS) sums[at] = ZEROS;
    FETCH(0)
    vx_rolled for (vx_index done = 0; done < own.depth; done += DEPTH) {
        local PACK* buffer = room + done / DEPTH % 2 * 2 * DEPTH * PITCH;
        EACH_OWN_PACK {
            local VALUE* to = (local VALUE*)(buffer + side * DEPTH * PITCH) + SLOT(MEMBER) + SLOT(p * VX_GROUP_SIZE);
            if (OF(side, ALONG_DEPTH)) { vx_each_lane(TURN_LANE) }
            else *(local PACK*)to = next[side][p];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        FETCH(done + DEPTH)
#if VX_UNROLL > 1
        vx_unroll
#else
        vx_rolled
#endif
        for (uint deep = 0; deep < DEPTH; ++deep) {
            PACK left[COLUMN_PACKS], right[ROW_PACKS];
            EACH(r, COLUMN_PACKS) left[r] = (buffer + down)[deep * PITCH + r * DOWN];
            EACH(c, ROW_PACKS) right[c] = (buffer + across)[(DEPTH + deep) * PITCH + c * ACROSS];
            EACH(r, COLUMN_PACKS) { vx_each_lane(TIMES_ROW) }
        }
    }

    // A copy, so that a rolled loop does not force the sums out of the registers from the start.
    PACK results[ITEM_0 * ROW_PACKS];
    EACH(at, ITEM_0 * ROW_PACKS) results[at] = sums[at];
#if UNROLLS_STORES
    vx_unroll
#else
    vx_rolled
#endif
    for (uint at = 0; at < ITEM_0 * ROW_PACKS; ++at) {
        const uint row = at / ROW_PACKS;
        deliver(VX_ARGUMENTS, own, (row / VX_WIDTH * DOWN + down) * VX_WIDTH + row % VX_WIDTH,
                (at % ROW_PACKS * ACROSS + across) * VX_WIDTH, results[at]);
    }
}
)";

}  // namespace vexlite::detail
