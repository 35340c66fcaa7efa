#pragma once

// The kernels that fold runs of equal marks: a scan of the states of fold_text.hpp, by the steps of
// scan/board_text.hpp. Neighbours are always joined in their order, so the function need not commute.

#include <string_view>

namespace vexlite::detail {

/// OUTPUT is a `run_output`. An element is a head if it starts a run, or is kept.
inline constexpr std::string_view run_common_text = R"(
#define EXCLUSIVE 1
#define TOTALS 2
#define BINS 3
#define KEPT 4
#define SCANS (OUTPUT <= EXCLUSIVE)
#if OUTPUT == KEPT
#define IS_HEAD(i, mark, previous) (mark)
#define MARK_BEFORE(i) 0
#else
#define IS_HEAD(i, mark, previous) (COUNTS & (((i) == 0) | DIFFER(mark, previous)))
#define MARK_BEFORE(i) MARK_AT((i) > 0 ? vx_guarded_index((i) - 1) : 0)
#endif

// `state` has come to the end of a run, whose last element is i.
vx_inline void end_run(VX_PARAMETERS, const vx_index size, const SUM state, const vx_index i) {
#if OUTPUT == TOTALS && COUNTS
    if (state.count > size) return;
    VX_WRITE(state.count - 1, RESULT(state));
    STORE_MARK(state.count - 1, MARK_AT(i));
#elif OUTPUT == TOTALS
    VX_WRITE(0, RESULT(state));
#elif OUTPUT == BINS && FOLDS
    if (MARK_AT(i) < size) VX_WRITE(MARK_AT(i), RESULT(state));
#elif OUTPUT == BINS
    if (MARK_AT(i) < size) VX_WRITE(MARK_AT(i), VALUE_AT(i));
#endif
}

// Moves `state` past element i, and returns what a scan has there.
vx_inline VALUE visit(VX_PARAMETERS, const vx_index size, SUM* state, const vx_index i, const uint is_head, const VALUE x) {
    const SUM before = *state;
    *state = ADD(before, state_of(is_head, x));
#if SCANS
    return OUTPUT != EXCLUSIVE ? RESULT(*state) : is_head ? IDENTITY : RESULT(before);
#else
    if (size > 0 && is_head && i > 0) end_run(VX_ARGUMENTS, size, before, vx_guarded_index(i - 1));
    return x;
#endif
}

// The elements behind the last whole pack, and the end of the last run.
vx_inline void finish(VX_PARAMETERS, const vx_index n, const vx_index size, SUM state, global vx_stored_ulong* counted) {
#if VX_WIDTH > 1
    for (vx_index i = n / VX_WIDTH * VX_WIDTH; i < n; ++i) {
        const uint is_head = IS_HEAD(i, MARK_AT(i), MARK_BEFORE(i));
        const VALUE x = visit(VX_ARGUMENTS, size, &state, i, is_head, VALUE_AT(i));
        if (SCANS) VX_WRITE(i, x);
#if OUTPUT == KEPT
        if (is_head && state.count <= size) VX_WRITE(state.count - 1, x);
#endif
    }
#endif
    end_run(VX_ARGUMENTS, size, state, n - 1);
#if TELLS_COUNT
    *counted = vx_to_ulong_index(state.count);
#endif
}
)";

/// For groups of one item, which streams through its chunk.
inline constexpr std::string_view run_alone_text = R"(
#define ROOM
#define DECLARE_ROOM
#define FROM_ARRAY(lane) out[0x##lane]
#define OR_LANE(lane) | vx_lane_booln(differs, lane)
#define VISIT_LANE(lane) { \
    const uint is_head = IS_HEAD(i + 0x##lane, MARK_LANE(marks, lane), previous); \
    KEEP(LANE_OF(x, lane)); \
    out[0x##lane] = visit(VX_ARGUMENTS, size, &state, i + 0x##lane, is_head, LANE_OF(x, lane)); \
    previous = MARK_LANE(marks, lane); }
#if OUTPUT == KEPT
// A value that is not kept is overwritten by the next, which needs no branch.
#define KEEP(x) if (size > 0) staged[state.count - stored] = x
#define STAGED 256
#else
#define KEEP(x)
#endif
#if COMPENSATES
#define JOIN_LANE(lane) { SUM own = state_of(0, LANE_OF(sums, lane)); own.lost = LANE_OF(lost, lane); state = ADD(state, own); }
#else
#define JOIN_LANE(lane) state = ADD(state, state_of(0, LANE_OF(sums, lane)));
#endif
#define JOIN_SUMS if (summed > 0) { vx_each_lane(JOIN_LANE) sums = ZEROS, lost = SPREAD(NOTHING_LOST), summed = 0; }

// Returns `state` at the end of the group's chunk. With a `size` of 0 it stores nothing.
vx_inline SUM walk(VX_PARAMETERS, const vx_index n, const vx_index iterations, const vx_index group, const uint member,
        const vx_index size, SUM state, BOARD board, const vx_index groups) {
    vx_index begin = group * iterations * VX_WIDTH;
    const vx_index whole = n / VX_WIDTH * VX_WIDTH;
    const vx_index end = whole - begin < iterations * VX_WIDTH ? whole : begin + iterations * VX_WIDTH;
    // A scan carries only a chunk's last run into the next.
    if ((SCANS & COUNTS) != 0 && size == 0) {
        vx_index head = end - 1;
        while (head > begin && !DIFFER(MARK_AT(head), MARK_BEFORE(head))) --head;
        begin = head / VX_WIDTH * VX_WIDTH;
    }
    MARK previous = MARK_BEFORE(begin);
    PACK sums = ZEROS, lost = SPREAD(NOTHING_LOST);
    uint summed = 0;
#if OUTPUT == KEPT
    VALUE staged[STAGED + VX_WIDTH];
    vx_index stored = state.count;
#endif
    for (vx_index i = begin; i < end; i += VX_WIDTH) {
        const MARKS marks = MARKS_AT(i);
        const PACK x = VALUES_AT(i);
#if SUMS && VX_WIDTH > 1
        // Within a run, a sum takes whole packs.
        const vx_booln differs = DIFFER_FROM(marks, previous);
        const int goes_on = i > 0 && !(0 vx_each_lane(OR_LANE));
        if (SCANS && goes_on && size > 0) {
            const PACK in_pack = scan_pack(x);
            VX_WRITE_PACK(i, ADD_PACKS(SPREAD(RESULT(state)), OUTPUT == EXCLUSIVE ? shifted(in_pack, 1) : in_pack));
            state = ADD(state, state_of(0, last_lane(in_pack)));
            if (i % 1024 == 0) state = settled(state);
            continue;
        }
        if (goes_on && summed < 256) {
            add_termn(&sums, &lost, x);
            ++summed;
            continue;
        }
        JOIN_SUMS
#endif
        VALUE out[VX_WIDTH];
        vx_each_lane(VISIT_LANE)
        state = settled(state);
        if (SCANS && size > 0) VX_WRITE_PACK(i, FROM_LANES(FROM_ARRAY));
#if OUTPUT == KEPT
        if (size == 0 || (state.count - stored < STAGED && i + VX_WIDTH < end)) continue;
        const vx_index stop = state.count < size ? state.count : size;
        for (vx_index place = stored; place < stop; ++place) VX_WRITE(place, staged[place - stored]);
        stored = state.count;
#endif
    }
#if SUMS && VX_WIDTH > 1
    JOIN_SUMS
#endif
    return state;
}
)";

/// A tile goes through local memory: neighbouring items load and store neighbouring packs, but each folds
/// consecutive ones, so that its team joins states only once.
inline constexpr std::string_view run_group_text = R"(
#define DECLARE_ROOM local SUM room[2 * TEAMS + 4]; local PACK tile[TILE + VX_GROUP_SIZE]; local uchar flags[TILE]
#define ROOM , room, tile, flags
#define STRIPED(u) ((u) * VX_GROUP_SIZE + member)
#define OWN(u) (member * VX_UNROLL + (u))
// A gap after each item's packs spreads the items over the banks.
#define SLOT(place) tile[(place) + (place) / VX_UNROLL]
#define HEAD(lane) (heads >> (u * VX_WIDTH + 0x##lane) & 1)
#define FROM_ARRAY(lane) out[0x##lane]
#define MARK_HEAD(lane) \
    bits |= (uint)IS_HEAD(i + 0x##lane, MARK_LANE(marks, lane), previous) << 0x##lane; \
    previous = MARK_LANE(marks, lane);
#define JOIN_LANE(lane) own = ADD(own, state_of(HEAD(lane), LANE_OF(x, lane)));
#define KEEP_LANE(lane) if (HEAD(lane)) ((local VALUE*)tile)[state.count++] = LANE_OF(held[u], lane);
#define VISIT_LANE(lane) \
    out[0x##lane] = visit(VX_ARGUMENTS, size, &state, (first + OWN(u)) * VX_WIDTH + 0x##lane, HEAD(lane), LANE_OF(x, lane));

// Returns `carry` at the end of the group's chunk. With a `size` of 0 it stores nothing.
vx_inline SUM walk(VX_PARAMETERS, const vx_index n, const vx_index iterations, const vx_index group, const uint member,
        const vx_index size, SUM carry, BOARD board, const vx_index groups, local SUM* room, local PACK* tile, local uchar* flags) {
    const vx_index packs = n / VX_WIDTH;
    EACH_TILE {
        const uint filled = packs - first < TILE ? (uint)(packs - first) : TILE;
        PACK held[VX_UNROLL];
        uint found[VX_UNROLL], heads = 0;
        EACH(u) {
            const vx_index i = (first + (STRIPED(u) < filled ? STRIPED(u) : 0)) * VX_WIDTH;
            const MARKS marks = MARKS_AT(i);
            MARK previous = MARK_BEFORE(i);
            uint bits = 0;
            held[u] = VALUES_AT(i);
            vx_each_lane(MARK_HEAD)
            found[u] = STRIPED(u) < filled ? bits : 0;
        }
        EACH(u) SLOT(STRIPED(u)) = held[u], flags[STRIPED(u)] = (uchar)found[u];
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(u) held[u] = SLOT(OWN(u)), heads |= (uint)flags[OWN(u)] << u * VX_WIDTH;
        SUM own = ZERO, of_tile;
#if OUTPUT == KEPT
        own.count = vx_popcount_uint(heads);
#else
#if VX_UNROLL > 4
        // Unrolled, it would take so many registers that fewer groups fit a compute unit.
        vx_rolled
#else
        vx_unroll
#endif
        for (uint u = 0; u < VX_UNROLL; ++u) {
            const PACK x = SLOT(OWN(u));
            if (OWN(u) < filled) { vx_each_lane(JOIN_LANE) }
        }
#endif
        SUM state = scan_group(VX_ARGUMENTS, own, member, room, &of_tile);
#if OUTPUT == KEPT
        if (size > 0) EACH(u) { vx_each_lane(KEEP_LANE) }
#endif
#if VX_TEAM > 1
        carry = look_back(VX_ARGUMENTS, board, groups, group, member, carry, of_tile, room + 2 * TEAMS);
#else
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
#if OUTPUT == KEPT
        const vx_index left = size > carry.count ? size - carry.count : 0, count = of_tile.count < left ? of_tile.count : left;
        for (vx_index k = member; k < count; k += VX_GROUP_SIZE) VX_WRITE(carry.count + k, ((local VALUE*)tile)[k]);
#else
        state = ADD(carry, state);
        vx_rolled for (uint u = 0; u < VX_UNROLL && size > 0 && OWN(u) < filled; ++u) {
            if (!SCANS && heads >> u * VX_WIDTH == 0) break;
            const PACK x = SLOT(OWN(u));
            VALUE out[VX_WIDTH];
            vx_each_lane(VISIT_LANE)
            if (SCANS) SLOT(OWN(u)) = FROM_LANES(FROM_ARRAY);
        }
#endif
#if SCANS
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        EACH(u) if (size > 0 && STRIPED(u) < filled) VX_WRITE_PACK((first + STRIPED(u)) * VX_WIDTH, SLOT(STRIPED(u)));
#endif
        advance(&carry, 0, of_tile);
#if VX_TEAM > 1
        break;
#else
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
    return carry;
}
)";

inline constexpr std::string_view run_kernel_text = R"(
#if VX_TEAM == 1
kernel void vx_fixed_group sum_chunks(const vx_index n, const vx_index iterations, BOARD board, VX_PARAMETERS) {
    DECLARE_ROOM;
    IDENTIFY;
    const SUM total = walk(VX_ARGUMENTS, n, iterations, group, member, 0, ZERO, board, 0 ROOM);
    if (member == 0) board[group] = total;
}
#endif

// It stores no more than `size` elements. The first `skipped` groups are not launched.
kernel void vx_fixed_group fold_runs(const vx_index n, const vx_index iterations, const vx_index groups,
        const vx_index skipped, const vx_index size, BOARD board, global vx_stored_ulong* counted, VX_PARAMETERS) {
    DECLARE_ROOM;
    IDENTIFY;
    SUM state = ZERO;
#if VX_TEAM == 1
    if (skipped + group > 0) state = board[skipped + group - 1];
#endif
    // `size` is never 0 here, which the compiler cannot know.
    state = walk(VX_ARGUMENTS, n, iterations, skipped + group, member, size > 0 ? size : 1, state, board, groups ROOM);
    if (skipped + group + 1 == groups && member == 0) finish(VX_ARGUMENTS, n, size, state, counted);
}
)";

}  // namespace vexlite::detail
