#pragma once

// How the groups of a scan work together. Each takes a chunk of tiles, and needs the sum of all that precedes
// it.
//
// On most devices `sum_chunks` and `scan_chunks` find those sums first. On NVIDIA a chunk is one tile, and
// its group waits for the totals of earlier ones, so the operand is read once. Either way only the sizes
// decide the order of the additions, and every run gives the same bits.

#include <string_view>

namespace vexlite::detail {

inline constexpr std::string_view scan_board_text = R"(
#define TILE (VX_GROUP_SIZE * VX_UNROLL)
#define EACH(u) vx_unroll for (uint u = 0; u < VX_UNROLL; ++u)
#define EACH_TILE \
    vx_index first = group * iterations * TILE; \
    for (vx_index iteration = 0; iteration < iterations && first < packs; ++iteration, first += TILE)

#if VX_TEAM > 1
// Each word of a published sum shares 64 bits with a flag, so that the two arrive together without a fence.
#define BOARD volatile global ulong*
kernel void vx_fixed_group clear_board(const vx_index n, global ulong* board) {
    if (vx_get_global_id(0) < n) board[vx_get_global_id(0)] = 0;
}

vx_inline void publish(BOARD board, const vx_index entry, const SUM x) {
    sum_words sent;
    sent.value = x;
    vx_unroll for (uint w = 0; w < WORDS; ++w) board[entry * WORDS + w] = 1UL << 32 | sent.words[w];
}

vx_inline SUM await(BOARD board, const vx_index entry) {
    sum_words got;
    for (uint arrived = 0; arrived < WORDS;) {
        arrived = 0;
        vx_unroll for (uint w = 0; w < WORDS; ++w) {
            const ulong word = board[entry * WORDS + w];
            got.words[w] = (uint)word;
            arrived += (uint)(word >> 32);
        }
    }
    return got.value;
}

// The sum of `init` and all earlier tiles. 32 tiles make a run, and 32 runs a span. The board has the total of
// each tile and each run, and the running total with its rounding error after each span. One warp fetches each.
// Groups start in the order of their numbers, so those that are awaited are running.
vx_inline SUM look_back(SCAN_PARAMETERS BOARD board, const vx_index groups, const vx_index group, const uint member,
        const SUM init, const SUM own, local SUM* parts) {
    const uint warp = member / 32, lane = member % 32;
    const vx_index runs = groups, spans = runs + groups / 32, run = group / 32, span = run / 32;
    if (member == 0 && group + 1 < groups) publish(board, group, own);
#if VX_CAN_SLEEP
    // The tiles just before this one are still at work, and asking for their sums would only delay them.
    if (warp < 3 && group > 0) __asm__ volatile("nanosleep.u32 600;");
#endif
    if (warp < 2) {
        const uint count = (warp == 0 ? group : run) % 32;
        SUM x = ZERO, sum;
        if (lane < count) x = await(board, (warp == 0 ? group : runs + run) - count + lane);
        scan_team(SCAN_ARGUMENTS x, lane, &sum);
        if (member == 0 && count == 31) publish(board, runs + run, ADD(sum, own));
        if (lane == 0) parts[warp] = sum;
    } else if (warp == 2 && lane < 2) {
        parts[2 + lane] = span > 0 ? await(board, spans + 2 * (span - 1) + lane) : lane == 0 ? init : NO_ERROR;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const SUM in_span = ADD(parts[1], parts[0]);
    SUM total = parts[2], lost = parts[3];
    const SUM before = ADD(total, SUBTRACT(in_span, lost));
    if (member == 0 && group % 1024 == 1023) {
        advance(&total, &lost, ADD(in_span, own));
        publish(board, spans + 2 * span, total);
        publish(board, spans + 2 * span + 1, lost);
    }
    return before;
}
#else
#define BOARD global SUM*
// One group replaces the sum of each chunk with that of all chunks up to its end.
kernel void vx_fixed_group scan_chunks(const vx_index n, const STORED init, BOARD board, VX_PARAMETERS) {
    local SUM room[2 * TEAMS];
    IDENTIFY;
    SUM carry = DECODE(init), lost = NO_ERROR;
    for (vx_index first = group; first < n; first += VX_GROUP_SIZE) {
        SUM own = ZERO, total;
        if (first + member < n) own = board[first + member];
        const SUM before = scan_group(SCAN_ARGUMENTS own, member, room, &total);
        if (first + member < n) board[first + member] = ADD(carry, ADD(before, own));
        advance(&carry, &lost, total);
#if TEAMS > 1
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
}
#endif
)";

}  // namespace vexlite::detail
