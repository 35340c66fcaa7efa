#pragma once

// The kernel of reductions along the same axes, which share a pass over memory.
//
// Packs always lie along the innermost axis, so loads coalesce whether that axis is folded (ALONG_ROWS) or
// kept. A team of TEAM items shares a task: one row, or a strip of STRIP packs of neighbouring columns. A
// group holds TEAMS teams. Where tasks are too few, each is cut into chunks, whose states a further pass
// (COMBINES) folds as columns. The order depends on the sizes alone, so every run gives the same bits.

#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

inline constexpr std::string_view fold_pass_text = R"(
#if STRIP > 1
#define EACH_PACK for (uint s = 0; s < used; ++s)
#else
#define EACH_PACK
#endif
// A buffer of states has two regions for each reduction: its values, and its extras.
#define VALUE_IN(k, states, at) ((global value_type##k*)(states + 2 * PLACE_##k * states##_region))[at]
#define EXTRA_IN(k, states, at) ((global extra_type##k*)(states + (2 * PLACE_##k + 1) * states##_region))[at]
#define READ(k, i) frame##k##n(VX_ARGUMENTS, base + FOLDED(i) + COLUMN(s))
#define TAG(k, i) (ALONG_ROWS ? TAG_##k##n(i) : COLUMN_TAG_##k(i))

#define DECLARE_SHARED(k, x) local value_type##k##n group_value##k[VX_GROUP_SIZE]; local extra_type##k##n group_extra##k[VX_GROUP_SIZE];
#define DECLARE(k, x) value_type##k##n value##k[STRIP]; extra_type##k##n extra##k[STRIP]; EACH_PACK START_##k##n(value##k[s], extra##k[s]);
#define MERGE_SEVERAL(k, x) { \
    value_type##k##n few = READ(k, next); \
    extra_type##k##n BEGIN_RUN_##k(few_extra, TAG(k, next)); \
    vx_unroll for (uint u = 1; u < VX_UNROLL; ++u) { \
        const value_type##k##n other = READ(k, next + u * advance); \
        EXTEND_RUN_##k(&few, &few_extra, other, TAG(k, next + u * advance)); \
    } \
    END_RUN_##k(&few, &few_extra, VX_UNROLL); \
    merge##k##n(&value##k[s], &extra##k[s], few, few_extra); }
#if COMBINES
#define MERGE_ONE(k, at) merge##k##n(&value##k[s], &extra##k[s], VALUE_IN(k, source, at), EXTRA_IN(k, source, at));
#else
#define MERGE_ONE(k, at) merge##k##n(&value##k[s], &extra##k[s], frame##k##n(VX_ARGUMENTS, at), TAG(k, i));
#endif
#define OFFER(k, x) group_value##k[item] = value##k[0]; group_extra##k[item] = extra##k[0];
#define MERGE_OFFERED(k, partner) merge##k##n(&value##k[0], &extra##k[0], group_value##k[partner], group_extra##k[partner]);

#if LEAVES_STATES
#define DELIVER(k, at, value, extra) VALUE_IN(k, sink, at) = value; EXTRA_IN(k, sink, at) = extra;
#elif IS_ALONE
#define DELIVER(k, at, value, extra) VX_WRITE(at, finish##k(value, extra));
#else
#define DELIVER(k, at, value, extra) STORE_RESULT_##k(at, finish##k(value, extra));
#endif
#define DELIVER_ROW(k, x) { \
    value_type##k total; \
    extra_type##k total_extra; \
    fold_lanes##k(&total, &total_extra, value##k[0], extra##k[0]); \
    for (vx_index i = packs_stop; RAGGED && i < stop; ++i) \
        merge##k(&total, &total_extra, frame##k(VX_ARGUMENTS, base + FOLDED(i)), TAG_##k(i)); \
    DELIVER(k, part * outputs + task, total, total_extra) }
#define DELIVER_COLUMN(k, lane) DELIVER(k, part * outputs + first_output + COLUMN(s) + 0x##lane, \
    VALUE_LANE_##k(value##k[s], lane), EXTRA_LANE_##k(extra##k[s], lane))
#define DELIVER_LANE(lane) if (!RAGGED || COLUMN(s) + 0x##lane >= column + s * VX_WIDTH) { EACH_FOLD(DELIVER_COLUMN, lane) }

kernel void vx_fixed_group fold_axes(const vx_index length, const vx_index chunk, const vx_index outputs,
        const vx_index row, const vx_index strips, const vx_index tasks, const vx_index blocks,
        const vx_index turns, global uint4* source, const vx_index source_region, global uint4* sink,
        const vx_index sink_region, VX_PARAMETERS) {
#if TEAM > 1
    EACH_FOLD(DECLARE_SHARED, 0)
#endif
    const vx_index group = (vx_index)(vx_get_global_id(0) / VX_GROUP_SIZE);
    const uint item = (uint)(vx_get_global_id(0) % VX_GROUP_SIZE);
    const uint member = ALONG_ROWS ? item % TEAM : item / TEAMS;
    const uint team = ALONG_ROWS ? item / TEAM : item % TEAMS;
    const vx_index part = group / blocks;
    const uint advance = TEAM * (ALONG_ROWS ? VX_WIDTH : 1);
#ifdef FIXED_LENGTH
    const vx_index start = 0, stop = FIXED_LENGTH;
#else
    const vx_index start = part * chunk + member * (ALONG_ROWS ? VX_WIDTH : 1);
    const vx_index stop = length - part * chunk < chunk ? length : (part + 1) * chunk;
#endif
    const vx_index packs_stop = ALONG_ROWS ? stop / VX_WIDTH * VX_WIDTH : stop;
#if VX_GROUP_SIZE > 1
    {
        const vx_index task = group % blocks * TEAMS + team;
#else
    for (vx_index task = group % blocks * turns; task < (group % blocks + 1) * turns && task < tasks; ++task) {
#endif
#if ALONG_ROWS
        const vx_index first_output = task;
        const uint used = 1;
#define COLUMN(s) 0
#else
        const vx_index first_output = task / strips * row;
        const vx_index column = task % strips * (STRIP * VX_WIDTH);
        const uint used = STRIP == 1 || row - column >= STRIP * VX_WIDTH
            ? STRIP : (uint)(row - column + VX_WIDTH - 1) / VX_WIDTH;
        // A row's last pack steps back to end with the row.
#define COLUMN(s) (!RAGGED || column + ((s) + 1) * VX_WIDTH <= row ? column + (s) * VX_WIDTH : row - VX_WIDTH)
#endif
        const uint s = 0;
        const vx_index base = KEPT(first_output);
        EACH_FOLD(DECLARE, 0)
        vx_index next = task < tasks ? start : packs_stop;
#if !COMBINES && VX_UNROLL > 1
        for (; next + (VX_UNROLL - 1) * advance < packs_stop; next += VX_UNROLL * advance) {
            EACH_PACK { EACH_FOLD(MERGE_SEVERAL, 0) }
        }
#endif
        for (vx_index i = next; i < packs_stop; i += advance) {
            EACH_PACK { EACH_FOLD(MERGE_ONE, base + FOLDED(i) + COLUMN(s)) }
        }
#if TEAM > 1
        for (uint active = TEAM / 2; active > 0; active /= 2) {
            if (member >= active && member < 2 * active) { EACH_FOLD(OFFER, 0) }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (member < active) { EACH_FOLD(MERGE_OFFERED, item + active * (ALONG_ROWS ? 1 : TEAMS)) }
        }
#endif
        if (member == 0 && task < tasks) {
#if ALONG_ROWS
            EACH_FOLD(DELIVER_ROW, 0)
#else
            EACH_PACK { vx_each_lane(DELIVER_LANE) }
#endif
        }
    }
}
)";

}  // namespace vexlite::detail
