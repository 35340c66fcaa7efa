#pragma once

// The kernels that fold values into bins without sorting them. All share one loop, which hands each term to
// TAKE.

#include <string_view>

namespace vexlite::detail {

inline constexpr std::string_view bin_loop_text = R"(
#define EACH(u) vx_unroll for (uint u = 0; u < VX_UNROLL; ++u)
#define TILE (VX_GROUP_SIZE * VX_UNROLL)
#define PLACE(u) (pack + (u) * VX_GROUP_SIZE)
#define TAKE_LANE(lane) if (MARK_LANE(marks[u], lane) < bins) { TAKE(MARK_LANE(marks[u], lane), LANE_OF(values[u], lane)); }
#define TERMS const vx_index n, const vx_index iterations, const vx_index groups, const vx_index bins, const vx_index tables
#define IDENTIFY \
    const vx_index group = (vx_index)vx_get_global_id(0) / VX_GROUP_SIZE; \
    const uint member = (uint)vx_get_global_id(0) % VX_GROUP_SIZE
#define TAKE_TERMS \
    const vx_index packs = n / VX_WIDTH; \
    vx_index pack = group * iterations * TILE + member; \
    for (vx_index iteration = 0; iteration < iterations && pack < packs; ++iteration, pack += TILE) { \
        MARKS marks[VX_UNROLL]; \
        PACK values[VX_UNROLL]; \
        EACH(u) marks[u] = MARKS_AT((PLACE(u) < packs ? PLACE(u) : pack) * VX_WIDTH); \
        EACH(u) values[u] = VALUES_AT((PLACE(u) < packs ? PLACE(u) : pack) * VX_WIDTH); \
        EACH(u) if (PLACE(u) < packs) { vx_each_lane(TAKE_LANE) } \
    } \
    for (vx_index i = packs * VX_WIDTH; VX_WIDTH > 1 && group + 1 == groups && member == 0 && i < n; ++i) { \
        const uint bin = MARK_AT(i); \
        if (bin < bins) { TAKE(bin, VALUE_AT(i)); } \
    }
)";

/// One work-item takes the terms in their order, and updates the target with each.
inline constexpr std::string_view bin_in_order_text = R"(
#define TAKE(bin, x) VX_WRITE(bin, x)
kernel void vx_fixed_group deposit(TERMS, global uint* unused, VX_PARAMETERS) {
    IDENTIFY;
    TAKE_TERMS
}
)";

/// Each work-item has a table of its own.
inline constexpr std::string_view bin_tables_text = R"(
#if WIDENS
// A double has the digits of a float and its error, and takes one addition.
#define CELL double
#define EMPTY -0.0
#define JOIN(cell, other) (cell) += (other)
#define TAKE(bin, x) table[bin] += (x)
#define VALUE_OF(cell) (float)(cell)
#else
#define CELL SUM
#define EMPTY ZERO
#define JOIN(cell, other) advance(&(cell), 0, other)
#define TAKE(bin, x) JOIN(table[bin], state_of(0, x))
#define VALUE_OF RESULT
#endif

kernel void vx_fixed_group deposit(TERMS, global CELL* vx_restrict cells, VX_PARAMETERS) {
    IDENTIFY;
    global CELL* table = cells + group * bins;
    for (vx_index bin = 0; bin < bins; ++bin) table[bin] = EMPTY;
    TAKE_TERMS
}

kernel void vx_fixed_group deliver(const vx_index bins, const vx_index tables, const vx_index share, global const CELL* cells,
        VX_PARAMETERS) {
    const vx_index begin = (vx_index)vx_get_global_id(0) * share;
    for (vx_index bin = begin; bin < begin + share && bin < bins; ++bin) {
        CELL total = cells[bin];
        for (vx_index table = 1; table < tables; ++table) JOIN(total, cells[table * bins + bin]);
        VX_WRITE(bin, VALUE_OF(total));
    }
}
)";

/// Atomic sums. Groups take turns among some tables, so that fewer of them meet at one address.
///
/// Sums of integers do not depend on the order, so a repeatable sum of floats is made of those. A float is a
/// 24-bit integer times a power of two. The powers are cut into windows of WINDOW each, and a bin has a
/// 64-bit cell for each window, which holds the exact sum of its terms. Two more cells count the infinities;
/// NaN is both.
inline constexpr std::string_view bin_atomics_text = R"(
#if CELLS == 0
#define CELL uint
#define ADD_TO(cell, x) atomic_add(cell, x)
#elif CELLS <= 2
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define CELL ulong
#define ADD_TO(cell, x) atom_add(cell, x)
#elif CELLS == 3
#define CELL float
#define ADD_TO(cell, x) __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(cell), "f"(x) : "memory")
#else
#define CELL double
#define ADD_TO(cell, x) __asm__ volatile("red.global.add.f64 [%0], %1;" : : "l"(cell), "d"(x) : "memory")
#endif
#define IS_EXACT (CELLS == 2)
#define WINDOWS (PLANES - 2)

// Successive terms for one cell are added first, so that equal or sorted indices do not queue up.
vx_inline void add_to(global CELL* table, vx_index* waiting, CELL* sum, const vx_index cell, const CELL x) {
    if (cell == *waiting) {
        *sum += x;
        return;
    }
    if (*sum != 0) ADD_TO(table + *waiting, *sum);
    *waiting = cell;
    *sum = x;
}

#define ADDEND(x) (IS_COUNTING ? 1 : (CELL)(x))
#if LOCAL_BINS > 0
#define TAKE(bin, x) atomic_add(counts + (bin), ADDEND(x))
#elif IS_EXACT
#define TAKE(bin, x) add_exactly(table, &waiting, &sum, bins, bin, as_uint(x))
vx_inline void add_exactly(global CELL* table, vx_index* waiting, CELL* sum, const vx_index bins, const uint bin, const uint bits) {
    const uint exponent = bits >> 23 & 0xff, fraction = bits & 0x7fffff, is_negative = bits >> 31;
    if (exponent == 0xff) {
        ADD_TO(table + (WINDOWS + is_negative) * bins + bin, 1);
        if (fraction != 0) ADD_TO(table + (WINDOWS + 1 - is_negative) * bins + bin, 1);
        return;
    }
    const uint power = exponent - (exponent > 0);
    const ulong digits = (ulong)(fraction | (exponent > 0) << 23) << power % WINDOW;
    add_to(table, waiting, sum, power / WINDOW * bins + bin, is_negative ? -digits : digits);
}
#else
#define TAKE(bin, x) add_to(table, &waiting, &sum, bin, ADDEND(x))
#endif

kernel void vx_fixed_group clear_cells(const vx_index n, global CELL* cells) {
    if (vx_get_global_id(0) < n) cells[vx_get_global_id(0)] = 0;
}

kernel void vx_fixed_group deposit(TERMS, global CELL* cells, VX_PARAMETERS) {
    local uint counts[LOCAL_BINS + 1];
    IDENTIFY;
    global CELL* table = cells + (group & (tables - 1)) * PLANES * bins;
#if LOCAL_BINS > 0
    for (uint bin = member; bin < bins; bin += VX_GROUP_SIZE) counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    TAKE_TERMS
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = member; bin < bins; bin += VX_GROUP_SIZE) {
        if (counts[bin] != 0) ADD_TO(table + bin, counts[bin]);
    }
#else
    vx_index waiting = 0;
    CELL sum = 0;
    TAKE_TERMS
    if (sum != 0) ADD_TO(table + waiting, sum);
#endif
}

vx_inline CELL total_of(global const CELL* cells, const vx_index bins, const vx_index tables, const uint plane) {
    CELL total = 0;
    for (vx_index table = 0; table < tables; ++table) total += cells[(table * PLANES + plane) * bins];
    return total;
}

kernel void vx_fixed_group deliver(const vx_index bins, const vx_index tables, const vx_index share, global const CELL* cells,
        VX_PARAMETERS) {
    const vx_index bin = (vx_index)vx_get_global_id(0);
    if (bin >= bins) return;
#if IS_EXACT
    double total = 0, unit = 0x1p-149;
    vx_unroll for (uint window = 0; window < WINDOWS; ++window, unit *= 1 << WINDOW)
        total += (double)(long)total_of(cells + bin, bins, tables, window) * unit;
    const int rises = total_of(cells + bin, bins, tables, WINDOWS) != 0, falls = total_of(cells + bin, bins, tables, WINDOWS + 1) != 0;
    const float sum = rises && falls ? NAN : rises ? INFINITY : falls ? -INFINITY : (float)total;
#elif IS_COUNTING
    const VALUE sum = (VALUE)((ulong)total_of(cells + bin, bins, tables, 0) * (ulong)VALUE_AT(0));
#else
    const VALUE sum = (VALUE)total_of(cells + bin, bins, tables, 0);
#endif
    if (sum != 0) VX_WRITE(bin, sum);
}
)";

}  // namespace vexlite::detail
