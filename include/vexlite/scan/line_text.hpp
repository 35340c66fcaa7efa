#pragma once

// The kernel of a scan along one axis. Teams, tasks, strips and chunks are those of axes/pass_text.hpp.
//
// A team goes along its task in tiles, of which each item holds VX_UNROLL consecutive packs. If lines are cut
// into chunks, a pass that only finds TOTALS puts those on a board, which the same kernel scans (ON_BOARD)
// first.

#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

inline constexpr std::string_view line_scan_kernel = R"(
#define LANES (ALONG_ROWS ? VX_WIDTH : 1)
#define EACH(u) vx_unroll for (uint u = 0; u < VX_UNROLL; ++u)
#define FROM_ARRAY(lane) lanes[0x##lane]
#if ON_BOARD
#define LOAD(at) board[at]
#define LOAD_PACK LOAD
#define STORE(at, x) board[at] = x
#define STORE_PACK STORE
#else
#define LOAD READ
#define LOAD_PACK READ_PACK
#define STORE VX_WRITE
#define STORE_PACK VX_WRITE_PACK
#endif
// A CPU's last pack of a row may have only `count` elements.
#define FILL(x, at, count, WHOLE, ONE) \
    if (!RAGGED || (count) >= VX_WIDTH) { \
        x = WHOLE(at); \
    } else { \
        SUM lanes[VX_WIDTH]; \
        vx_rolled for (uint l = 0; l < VX_WIDTH; ++l) lanes[l] = l < (count) ? ONE((at) + l) : ZERO; \
        x = FROM_LANES(FROM_ARRAY); \
    }
#define SPILL_TO(ONE, at, count) { \
    SUM lanes[VX_WIDTH]; \
    vx_each_lane(SPILL) \
    vx_rolled for (uint l = 0; l < VX_WIDTH && l < (count); ++l) ONE((at) + l, lanes[l]); }
#define PUT_TOTAL(at, x) totals[at] = x

kernel void vx_fixed_group scan_lines(const vx_index length, const vx_index row, const vx_index chunk,
        const vx_index chunks, const vx_index strips, const vx_index tasks, const vx_index blocks, const vx_index turns,
        global SUM* board, global SUM* totals, VX_PARAMETERS) {
#if TEAM > 1 && ALONG_ROWS
    local SUM room[2 * VX_GROUP_SIZE];
#elif TEAM > 1
    local PACK room[2 * VX_GROUP_SIZE];
#endif
    const vx_index group = (vx_index)(vx_get_global_id(0) / VX_GROUP_SIZE);
    const uint item = (uint)(vx_get_global_id(0) % VX_GROUP_SIZE);
    const uint member = ALONG_ROWS ? item % TEAM : item / TEAMS, apart = ALONG_ROWS ? 1 : TEAMS;
    const vx_index part = group / blocks;
    const vx_index stop = length - part * chunk < chunk ? length : (part + 1) * chunk;
#if VX_GROUP_SIZE > 1
    {
        const vx_index task = group % blocks * TEAMS + (ALONG_ROWS ? item / TEAM : item % TEAMS);
#else
    for (vx_index task = group % blocks * turns; task < (group % blocks + 1) * turns && task < tasks; ++task) {
#endif
        // Along rows, `row` is 1.
        const vx_index line = task / strips, column = task % strips * (STRIP * VX_WIDTH);
        const vx_index base = line * length * row + column, total_at = (line * chunks + part) * row + column;
        const vx_index own_stop = task < tasks ? stop : 0;
#if STRIP > 1
#define EACH_PACK for (uint s = 0; s < STRIP && column + s * VX_WIDTH < row; ++s)
#else
#define EACH_PACK
        const uint s = 0;
#endif
#define COLUMNS (row - column - s * VX_WIDTH)
#define EARLIER_TOTAL(lane) totals[total_at - row + s * VX_WIDTH + (0x##lane < COLUMNS ? 0x##lane : 0)]
        PACK carry[STRIP], lost[STRIP];
        EACH_PACK {
            carry[s] = ZEROS;
            lost[s] = SPREAD(NO_ERROR);
            if (!TOTALS && part > 0 && task < tasks) carry[s] = FROM_LANES(EARLIER_TOTAL);
        }
        for (vx_index first = part * chunk; first < stop; first += TEAM * VX_UNROLL * LANES) EACH_PACK {
#define PLACE(u) (first + (member * VX_UNROLL + u) * LANES)
#define AT(u) (base + PLACE(u) * row + s * VX_WIDTH)
#define COUNT(u) (ALONG_ROWS ? stop - PLACE(u) : COLUMNS)
            PACK held[VX_UNROLL];
            if (PLACE(VX_UNROLL - 1) + LANES <= own_stop) {
                EACH(u) { FILL(held[u], AT(u), ALONG_ROWS ? VX_WIDTH : COLUMNS, LOAD_PACK, LOAD) }
            } else {
                EACH(u) {
                    held[u] = ZEROS;
                    if (PLACE(u) < own_stop) { FILL(held[u], AT(u), COUNT(u), LOAD_PACK, LOAD) }
                }
            }
            PACK of_tile = ZEROS, before = ZEROS;
            EACH(u) {
                held[u] = ADD_PACKS(of_tile, ALONG_ROWS ? scan_pack(held[u]) : held[u]);
                of_tile = ALONG_ROWS ? SPREAD(last_lane(held[u])) : held[u];
            }
#if TEAM > 1
#if ALONG_ROWS
#define OFFERED(x) last_lane(x)
#define TAKEN(x) SPREAD(x)
#else
#define OFFERED(x) (x)
#define TAKEN(x) (x)
#endif
            uint side = 0;
            room[item] = OFFERED(of_tile);
            barrier(CLK_LOCAL_MEM_FENCE);
            for (uint distance = 1; distance < TEAM; distance *= 2) {
                if (member >= distance) of_tile = ADD_PACKS(TAKEN(room[side + item - distance * apart]), of_tile);
                side = VX_GROUP_SIZE - side;
                room[side + item] = OFFERED(of_tile);
                barrier(CLK_LOCAL_MEM_FENCE);
            }
            if (member > 0) before = TAKEN(room[side + item - apart]);
            of_tile = TAKEN(room[side + item + (TEAM - 1 - member) * apart]);
            barrier(CLK_LOCAL_MEM_FENCE);
#endif
            before = ADD_PACKS(carry[s], before);
            EACH(u) {
                if (TOTALS || PLACE(u) >= own_stop) continue;
                const PACK x = ADD_PACKS(before, held[u]);
                if (!RAGGED || COUNT(u) >= VX_WIDTH) STORE_PACK(AT(u), x);
                else SPILL_TO(STORE, AT(u), COUNT(u))
            }
            advancen(&carry[s], &lost[s], of_tile);
        }
        if (TOTALS && member == 0 && task < tasks) EACH_PACK {
            const PACK x = carry[s];
            SPILL_TO(PUT_TOTAL, total_at + s * VX_WIDTH, COLUMNS)
        }
    }
}
)";

}  // namespace vexlite::detail
