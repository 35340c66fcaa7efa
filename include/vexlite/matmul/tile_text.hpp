#pragma once

// The product on any GPU.

#include <string_view>

namespace vexlite::detail {

/// A group makes a square TILE of results, and an item a square of ITEM, in registers. The factors pass
/// through local memory DEPTH terms at a time, in two buffers, so that the next are loaded meanwhile.
inline constexpr std::string_view tiled_product_text = R"(
#define SIDE_ITEMS (TILE / ITEM)
#define ITEM_PACKS (ITEM / VX_WIDTH)
// The extra pack spreads a transposing store over the banks.
#define PITCH (TILE / VX_WIDTH + 1)
#define ALL_PACKS (TILE * DEPTH / VX_WIDTH)
#define OWN_PACKS ((ALL_PACKS + VX_GROUP_SIZE - 1) / VX_GROUP_SIZE)
#define EACH_OWN_PACK EACH(side, 2) EACH(p, OWN_PACKS) { \
    const uint first = (p * VX_GROUP_SIZE + MEMBER) * VX_WIDTH; \
    const uint line = OF(side, ALONG_DEPTH) ? first / DEPTH : first % TILE, deep = OF(side, ALONG_DEPTH) ? first % DEPTH : first / TILE; \
    if (ALL_PACKS >= VX_GROUP_SIZE || first < TILE * DEPTH)
#define FETCH(done) EACH_OWN_PACK next[side][p] = fetch(VX_ARGUMENTS, own, side, OF(side, ALONG_DEPTH), line, done + deep); }
#define TURN_LANE(lane) ((local VALUE*)(room + ((buffer * 2 + side) * DEPTH + deep + 0x##lane) * PITCH))[line] = LANE_OF(next[side][p], lane);
#define TIMES_ROW(lane) EACH(c, ITEM_PACKS) { \
    const uint at = (r * VX_WIDTH + 0x##lane) * ITEM_PACKS + c; \
    sums[at] = ADD_PRODUCTS(sums[at], SPREAD(LANE_OF(left[r], lane)), right[c]); }

kernel void vx_fixed_group multiply_tiles(VX_PARAMETERS) {
    local PACK room[4 * DEPTH * PITCH];
    const share own = locate(VX_ARGUMENTS, TILE, TILE);
    const uint down = MEMBER / SIDE_ITEMS, across = MEMBER % SIDE_ITEMS;
    PACK sums[ITEM * ITEM_PACKS], next[2][OWN_PACKS];
    EACH(at, ITEM * ITEM_PACKS) sums[at] = ZEROS;
    FETCH(0)
    vx_rolled for (vx_index done = 0; done < own.depth; done += DEPTH) {
        const uint buffer = done / DEPTH % 2;
        EACH_OWN_PACK {
            if (OF(side, ALONG_DEPTH)) { vx_each_lane(TURN_LANE) }
            else room[((buffer * 2 + side) * DEPTH + deep) * PITCH + line / VX_WIDTH] = next[side][p];
        } }
        barrier(CLK_LOCAL_MEM_FENCE);
        FETCH(done + DEPTH)
#if VX_UNROLL > 1
        vx_unroll
#else
        vx_rolled
#endif
        for (uint deep = 0; deep < DEPTH; ++deep) {
            PACK left[ITEM_PACKS], right[ITEM_PACKS];
            EACH(r, ITEM_PACKS) left[r] = room[(buffer * 2 * DEPTH + deep) * PITCH + r * SIDE_ITEMS + down];
            EACH(c, ITEM_PACKS) right[c] = room[((buffer * 2 + 1) * DEPTH + deep) * PITCH + c * SIDE_ITEMS + across];
            EACH(r, ITEM_PACKS) { vx_each_lane(TIMES_ROW) }
        }
    }

    // A copy, so that a rolled loop does not force the sums out of the registers from the start.
    PACK results[ITEM * ITEM_PACKS];
    EACH(at, ITEM * ITEM_PACKS) results[at] = sums[at];
#if UNROLLS_STORES
    vx_unroll
#else
    vx_rolled
#endif
    for (uint at = 0; at < ITEM * ITEM_PACKS; ++at) {
        const uint row = at / ITEM_PACKS;
        deliver(VX_ARGUMENTS, own, (row / VX_WIDTH * SIDE_ITEMS + down) * VX_WIDTH + row % VX_WIDTH,
                (at % ITEM_PACKS * SIDE_ITEMS + across) * VX_WIDTH, results[at]);
    }
}
)";

}  // namespace vexlite::detail
