#pragma once

// The kernels of a sort on a GPU. A group sorts a tile of keys by one digit in local memory, so that
// neighbouring items write neighbouring elements. It has at least DIGITS items.

#include <string_view>

namespace vexlite::detail {

/// The steps for one tile. They are macros because they use the kernel's local variables.
inline constexpr std::string_view sort_tile_text = R"(
#define TILE (VX_GROUP_SIZE * VX_UNROLL)
#define EACH(k) vx_unroll for (uint k = 0; k < VX_UNROLL; ++k)
// Constant distances from one address take no registers.
#define AFTER(name, i, distance) (&AT(name, i))[(distance) * (size_t)(VX_STRIDED ? name##_step : 1)]
// Each team counts each digit. Rows have an odd number of words, which spreads them over the banks.
#define COUNTER(digit, team) counters[(digit) * (TEAMS + 2) + (team)]
#define FIRST_SLOT(digit) ((digit) < DIGITS ? COUNTER(digit, 0) : TILE)
#define RAKE (DIGITS / VX_TEAM)

// A team holds consecutive elements of the tile, and takes VX_TEAM of them at a time.
#define LOAD_TILE(held, name, filling) \
    EACH(k) held[k] = (int)(k * VX_TEAM) < size - own ? AFTER(name, first + own, k * VX_TEAM) : filling
#define IS_INSIDE(k) ((int)((k) * VX_GROUP_SIZE) < size - (int)member)

// `offsets` has what to add to a key's slot in the sorted tile to get its place in the result.
#define DECLARE_TILE \
    local WIDEST tile[TILE]; \
    local ushort counters[DIGITS * (TEAMS + 2)]; \
    local vx_index offsets[DIGITS]; \
    local vx_index room[2 * TEAMS]; \
    FIND_CHUNK; \
    const uint team = member / VX_TEAM, lane = member % VX_TEAM; \
    const int own = team * VX_TEAM * VX_UNROLL + lane

#if VX_TEAM > 1
// With both numbers from the global id, ptxas 13.0 runs out of predicate registers (C7600). With neither, it
// gives a sort with values so many registers that only one group fits a multiprocessor.
#undef GROUP_NUMBER
#define GROUP_NUMBER get_group_id(0)
#ifndef VALUE
#undef MEMBER_NUMBER
#define MEMBER_NUMBER get_local_id(0)
#endif

#define SYNC_TEAM __asm__ volatile("bar.warp.sync -1;" : : : "memory")
#define TAKE_TURN(counter, digit) take_turn(&counter, digit, lane)

// How many of the warp's keys with this digit come before the item's. Ballots beat the match instruction.
vx_inline uint take_turn(local ushort* counter, const uint digit, const uint lane) {
    uint peers = ~0U;
    vx_unroll for (uint bit = 1; bit < DIGITS; bit *= 2) {
        uint alike;
        __asm__ volatile("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0;"
                         "vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
                         : "=&r"(alike) : "r"(digit), "r"(bit));
        peers &= alike;
    }
    const uint turn = *counter + popcount(peers & ((1U << lane) - 1));
    SYNC_TEAM;
    if (peers >> lane == 1) *counter = (ushort)(turn + 1);
    SYNC_TEAM;
    return turn;
}
#else
#define SYNC_TEAM
#define TAKE_TURN(counter, digit) counter++
#endif

// Turns each counter into the first slot of the keys that it counted.
vx_inline void scan_counters(local ushort* counters, local vx_index* room, const uint member) {
    local ushort* raked = &COUNTER(member * RAKE / TEAMS, member * RAKE % TEAMS);
    vx_index sum = 0, total;
    barrier(CLK_LOCAL_MEM_FENCE);
    vx_unroll for (uint k = 0; k < RAKE; ++k) sum += raked[k];
    sum = scan_group(sum, member, room, &total);
    vx_unroll for (uint k = 0; k < RAKE; ++k) {
        const uint counted = raked[k];
        raked[k] = (ushort)sum;
        sum += counted;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// The last tile is filled up with the largest key, so its own keys stay in front.
#define LOAD_KEYS \
    const int size = end - first < TILE ? (int)(end - first) : TILE; \
    WORD held[VX_UNROLL]; \
    uint slots[VX_UNROLL]; \
    LOAD_TILE(held, keys, (KEY)~FLIP)

#define RANK_KEYS \
    vx_unroll for (uint k = 0; k < RAKE; ++k) COUNTER(k * VX_TEAM + lane, team) = 0; \
    SYNC_TEAM; \
    EACH(k) slots[k] = TAKE_TURN(COUNTER(DIGIT(held[k]), team), DIGIT(held[k])); \
    scan_counters(counters, room, member)

#define ORDER_KEYS \
    EACH(k) ((local KEY*)tile)[slots[k] += COUNTER(DIGIT(held[k]), team)] = (KEY)held[k]

#define STORE_KEYS \
    vx_index places[VX_UNROLL]; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    EACH(k) { \
        const uint slot = k * VX_GROUP_SIZE + member; \
        const KEY key = ((local KEY*)tile)[slot]; \
        places[k] = offsets[DIGIT(key)] + slot; \
        if (IS_INSIDE(k)) AT(new_keys, places[k]) = key; \
    }

#ifdef VALUE
#define STORE_VALUES \
    VALUE carried[VX_UNROLL]; \
    LOAD_TILE(carried, values, (VALUE)0); \
    barrier(CLK_LOCAL_MEM_FENCE); \
    EACH(k) ((local VALUE*)tile)[slots[k]] = carried[k]; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    EACH(k) if (IS_INSIDE(k)) AT(new_values, places[k]) = ((local VALUE*)tile)[k * VX_GROUP_SIZE + member]
#else
#define STORE_VALUES
#endif
)";

/// For rows that fit a tile, which stays on chip through all the passes.
inline constexpr std::string_view sort_tile_rows_text = R"(
#define RELOAD(held, TYPE) \
    barrier(CLK_LOCAL_MEM_FENCE); \
    EACH(k) held[k] = ((local TYPE*)tile)[own + k * VX_TEAM]
#define STORE_TILE(held, name, TYPE) \
    EACH(k) if ((int)(k * VX_TEAM) < size - own) AFTER(name, first + own, k * VX_TEAM) = (TYPE)held[k]

kernel void vx_fixed_group sort_rows(ROWS) {
    DECLARE_TILE;
    const vx_index first = begin;
    LOAD_KEYS;
#ifdef VALUE
    VALUE carried[VX_UNROLL];
    LOAD_TILE(carried, values, (VALUE)0);
#endif
    vx_rolled for (uint shift = 0; shift < 8 * sizeof(KEY); shift += VX_DIGIT_BITS) {
        RANK_KEYS;
        ORDER_KEYS;
        RELOAD(held, KEY);
#ifdef VALUE
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(k) ((local VALUE*)tile)[slots[k]] = carried[k];
        RELOAD(carried, VALUE);
#endif
    }
    STORE_TILE(held, keys, KEY);
#ifdef VALUE
    STORE_TILE(carried, values, VALUE);
#endif
}
)";

/// For any GPU: each item has counters of its own, so nothing is atomic.
inline constexpr std::string_view sort_chunks_text = R"(
#define COUNT(digit, item) counts[(digit) * (VX_GROUP_SIZE + 1) + (item)]

kernel void vx_fixed_group count(PASS) {
    local uint counts[DIGITS * (VX_GROUP_SIZE + 1)];
    FIND_CHUNK;
    for (uint d = 0; d < DIGITS; ++d) COUNT(d, member) = 0;
    vx_index first = begin;
    for (; first + TILE <= end; first += TILE) {
        KEY held[VX_UNROLL];
        EACH(k) held[k] = AFTER(keys, first + member, k * VX_GROUP_SIZE);
        EACH(k) ++COUNT(DIGIT(held[k]), member);
    }
    for (vx_index i = first + member; i < end; i += VX_GROUP_SIZE) ++COUNT(DIGIT(AT(keys, i)), member);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member < DIGITS) {
        uint sum = 0;
        for (uint item = 0; item < VX_GROUP_SIZE; ++item) sum += COUNT(member, item);
        ENTRY(member, group) = sum;
    }
}

kernel void vx_fixed_group scatter(PASS, DESTINATIONS) {
    DECLARE_TILE;
    // Item d keeps the place of the chunk's next key with digit d.
    vx_index next = 0;
    if (member < DIGITS) {
        next = ENTRY(member, group);
        for (uint d = 0; d < member; ++d) next += ENTRY(d, groups);
    }
    vx_index first = begin;
    if (IS_IN_ORDER) {
        for (vx_index i = begin + member; i < end; i += VX_GROUP_SIZE) MOVE(i, i);
        first = end;
    }
    for (; first < end; first += TILE) {
        LOAD_KEYS;
        RANK_KEYS;
        if (member < DIGITS) {
            offsets[member] = next - FIRST_SLOT(member);
            next = offsets[member] + FIRST_SLOT(member + 1);
        }
        ORDER_KEYS;
        STORE_KEYS
        STORE_VALUES;
    }
}
)";

/// For NVIDIA. One `survey` counts the digits of all passes. A pass is then a single `sweep`, in which each
/// group has one tile and learns its places from earlier groups, which have always started before it.
inline constexpr std::string_view sort_sweep_text = R"(
// The table has each pass's counts, then for each two passes whether any digit varies, then the tiles' entries.
#define PASSES (sizeof(KEY) > 1 ? sizeof(KEY) : 2)
#define VARIES(pass) table[PASSES * DIGITS + (pass) / 2]
#define POSTED(group) ((volatile global vx_index*)table)[((group) + PASSES + 1) * DIGITS + member]
// An entry's two low bits advance once when it has the tile's count of a digit, and again when it has the
// place after the tile's last such key. They count on through the passes, so no pass clears the entries.
#define POST(group, value, news) POSTED(group) = (value) << 2 | ((2 * pass + (news)) & 3)
#define NEWS(entry) (((uint)(entry) - 2 * pass) & 3)

vx_inline void tally(local uint* counts, const WORD key) {
    vx_unroll for (uint pass = 0; pass < PASSES; ++pass) {
        const uint address = (uint)(size_t)&counts[pass * DIGITS + DIGIT_AT(key, 8 * pass)];
        __asm__ volatile("red.shared.add.u32 [%0], 1;" : : "r"(address) : "memory");
    }
}

kernel void vx_fixed_group clear(const vx_index n, global vx_index* table) {
    if (vx_get_global_id(0) < n) table[vx_get_global_id(0)] = 0;
}

kernel void vx_fixed_group survey(PASS) {
    local uint counts[PASSES * DIGITS];
    FIND_CHUNK;
    for (uint at = member; at < PASSES * DIGITS; at += VX_GROUP_SIZE) counts[at] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    vx_index first = begin;
    for (; first + TILE <= end; first += TILE) {
        KEY held[VX_UNROLL];
        EACH(k) held[k] = AFTER(keys, first + member, k * VX_GROUP_SIZE);
        EACH(k) tally(counts, held[k]);
    }
    for (vx_index i = first + member; i < end; i += VX_GROUP_SIZE) tally(counts, AT(keys, i));
    barrier(CLK_LOCAL_MEM_FENCE);
    const KEY any_key = AT(keys, 0);
    for (uint at = member; at < PASSES * DIGITS; at += VX_GROUP_SIZE) {
        if (counts[at] == 0) continue;
        if (at % DIGITS != DIGIT_AT(any_key, at / DIGITS * 8)) VARIES(at / DIGITS) = 1;
        if (sizeof(vx_index) == 4)
            __asm__ volatile("red.global.add.u32 [%0], %1;" : : "l"(table + at), "r"(counts[at]) : "memory");
        else
            __asm__ volatile("red.global.add.u64 [%0], %1;" : : "l"(table + at), "l"((ulong)counts[at]) : "memory");
    }
}

#define LOOKS 4
// The place after the last key with the item's digit in all earlier tiles. Several entries are in flight.
vx_inline vx_index look_back(global vx_index* table, vx_index group, const uint member, const uint pass) {
    vx_index place = 0;
    for (;;) {
        vx_index entries[LOOKS];
        vx_unroll for (uint k = 0; k < LOOKS; ++k) entries[k] = POSTED(group > k ? group - 1 - k : 0);
        vx_unroll for (uint k = 0; k < LOOKS; ++k) {
            if (NEWS(entries[k]) == 0) break;
            place += entries[k] >> 2;
            if (NEWS(entries[k]) == 2) return place;
            --group;
        }
    }
}

kernel void vx_fixed_group sweep(PASS, DESTINATIONS) {
    DECLARE_TILE;
    const uint pass = shift / 8;
    // Two passes would bring the keys back to where they are.
    if (!VARIES(pass)) return;
    const vx_index first = begin;
    vx_index next = 0, total;
    if (group == 0) next = scan_group(member < DIGITS ? table[pass * DIGITS + member] : 0, member, room, &total);
    LOAD_KEYS;
    RANK_KEYS;
    const vx_index counted = member < DIGITS ? FIRST_SLOT(member + 1) - FIRST_SLOT(member) : 0;
    if (member < DIGITS && group > 0) POST(group, counted, 1);
    ORDER_KEYS;
    if (member < DIGITS) {
        if (group > 0) next = look_back(table, group, member, pass);
        POST(group, next + counted, 2);
        offsets[member] = next - FIRST_SLOT(member);
    }
    STORE_KEYS
    STORE_VALUES;
}
)";

}  // namespace vexlite::detail
