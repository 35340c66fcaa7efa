#pragma once

// A statement's loop over rows, for reductions of a row that are broadcast back over it. A team of TEAM items
// folds its row once for each reduction, and then evaluates the statement on it, so memory is read once.
//
// EACH_KEPT lists the reductions whose operands are needed again. Those stay in an item's own memory: STEPS
// packs.

#include <vexlite/runtime/kernel_inputs.hpp>

namespace vexlite::detail {

inline constexpr pattern row_loop = R"(
#if IS_UNROLLED
#define EACH_STEP(by) vx_unroll for (uint step = 0; step < STEPS; step += by)
#else
#define EACH_STEP(by) for (uint step = 0; lane + step * TEAM < packs; step += by)
#endif
#if VX_GROUP_SIZE > 1
#define EACH_ROW const vx_index row = group * (VX_GROUP_SIZE / TEAM) + member / TEAM;
#else
#define EACH_ROW for (vx_index row = group * iterations; row < n && row < (group + 1) * iterations; ++row)
#endif
#if TEAM > 1
#define DECLARE_SHARED(k) local value_type##k group_value##k[VX_GROUP_SIZE]; local extra_type##k group_extra##k[VX_GROUP_SIZE];
// Its barriers also keep every store of the row after every load.
#define FOLD_TEAM(k) \
    for (uint active = TEAM / 2; active > 0; active /= 2) { \
        if (lane >= active && lane < 2 * active) group_value##k[member] = total, group_extra##k[member] = total_extra; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        if (lane < active) merge##k(&total, &total_extra, group_value##k[member + active], group_extra##k[member + active]); \
    } \
    if (lane == 0) group_value##k[member] = total, group_extra##k[member] = total_extra; \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \
    total = group_value##k[member - lane], total_extra = group_extra##k[member - lane];
#else
#define DECLARE_SHARED(k)
#define FOLD_TEAM(k)
#endif
#define DECLARE(k, x) DECLARE_SHARED(k) NO_RESULT_##k(folded##k);
#define DECLARE_KEPT(k, x) value_type##k##n stash##k[STEPS], kept##k; { extra_type##k##n unused; START_##k##n(kept##k, unused); }
#define RECALL(k, reader) if (k < reader) kept##k = stash##k[step + u];
// Past the end an item repeats its first pack, so that no branch parts the loads.
#define PLACE ((lane + (step + u) * TEAM < packs ? lane + (step + u) * TEAM : lane) * VX_WIDTH)

#define FOLD_ROW(k, x) { \
    value_type##k##n value; \
    extra_type##k##n extra; \
    START_##k##n(value, extra); \
    if (lane < packs) { EACH_STEP(VX_UNROLL) { \
        value_type##k##n few; \
        extra_type##k##n few_extra; \
        int taken = 1; \
        vx_unroll for (uint u = 0; u < VX_UNROLL; ++u) { \
            EACH_KEPT(RECALL, k) \
            if (k == LAST_FOLD) { FETCH(start + row_length + PLACE) } \
            const value_type##k##n other = frame##k##n(VX_ARGUMENTS, start + PLACE); \
            KEEP_##k \
            if (u == 0) few = other, BEGIN_RUN_##k(few_extra, TAG_##k##n(PLACE)); \
            else if (lane + (step + u) * TEAM < packs) EXTEND_RUN_##k(&few, &few_extra, other, TAG_##k##n(PLACE)), ++taken; \
        } \
        END_RUN_##k(&few, &few_extra, taken); \
        if (lane + step * TEAM >= packs) continue; \
        if (IS_UNROLLED) merge_few##k##n(&value, &extra, few, few_extra); \
        else merge##k##n(&value, &extra, few, few_extra); \
    } } \
    value_type##k total; \
    extra_type##k total_extra; \
    fold_lanes##k(&total, &total_extra, value, extra); \
    for (vx_index at = packs * VX_WIDTH; RAGGED && at < row_length; ++at) \
        merge##k(&total, &total_extra, frame##k(VX_ARGUMENTS, start + at), TAG_##k(at)); \
    FOLD_TEAM(k) \
    folded##k = finish##k(total, total_extra); }

#define VX_OPEN_PACKS \
    EACH_FOLD(DECLARE, 0) \
    EACH_KEPT(DECLARE_KEPT, 0) \
    const uint lane = member % TEAM; \
    EACH_ROW { \
        const vx_index start = row * row_length, packs = row < n ? row_length / VX_WIDTH : 0; \
        EACH_FOLD(FOLD_ROW, 0) \
        if (lane < packs) { EACH_STEP(VX_UNROLL) {
#define VX_READ_AT EACH_KEPT(RECALL, $k) const vx_index i = start + PLACE;
#define VX_WRITE_AT if (lane + (step + u) * TEAM >= packs) continue; const vx_index i = start + PLACE;
#define VX_CLOSE_PACKS } }
#define VX_OPEN_ELEMENTS for (vx_index i = start + packs * VX_WIDTH; RAGGED && i < start + row_length; ++i) {
#define VX_CLOSE }
)";

}  // namespace vexlite::detail
