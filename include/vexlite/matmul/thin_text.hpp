#pragma once

// Products in which an element is used too seldom for tiles: of vectors, and of small matrices.

#include <string_view>

namespace vexlite::detail {

/// A TEAM of items shares a sum. ALONG_DEPTH they take neighbouring packs of terms, for one result; otherwise
/// neighbouring teams take neighbouring packs of results. With ADDS_SLICES the terms are `slice_sums`.
inline constexpr std::string_view thin_product_text = R"(
#define TEAMS (VX_GROUP_SIZE / TEAM)
#define TERMS (ALONG_DEPTH ? VX_WIDTH : 1)
#define RESULTS (ALONG_DEPTH ? 1 : VX_WIDTH)
#define TERM(side, deep) (OF(side, start) + (deep) * OF(side, depth_stride))
#if ADDS_SLICES
#define ADD_TERM(sum, deep) sum = ADD_PACKS(sum, SLICE_SUMS((deep) * product_size + i))
#else
#define ADD_TERM(sum, deep) \
    sum = ADD_PRODUCTS(sum, ALONG_DEPTH ? READ_PACK(0, TERM(0, deep)) : SPREAD(READ(0, TERM(0, deep))), READ_PACK(1, TERM(1, deep)))
#endif
#define ADD_LANE(lane) total = ADD(total, LANE_OF(sum, lane));

kernel void vx_fixed_group multiply_thin(const vx_index groups, const vx_index iterations, VX_PARAMETERS) {
#if TEAM > 1
    local PACK room[VX_GROUP_SIZE];
#endif
    const uint part = ALONG_DEPTH ? MEMBER % TEAM : MEMBER / TEAMS, team = ALONG_DEPTH ? MEMBER / TEAM : MEMBER % TEAMS;
    const vx_index slice = SPLITS ? GROUP / groups : 0, end = LEAST(product_depth, (slice + 1) * slice_depth);
    for (vx_index iteration = 0; iteration < (VX_GROUP_SIZE > 1 ? 1 : iterations); ++iteration) {
        const vx_index wanted = (((GROUP - slice * groups) * iterations + iteration) * TEAMS + team) * RESULTS;
        if (TEAM == 1 && wanted >= product_size) break;
        const vx_index i = wanted < product_size ? wanted : 0, batch = OVER_MATRICES(i), line = OVER_COLUMNS(i);
        const vx_index start_0 = START_0(batch) + (line - batch * product_rows) * line_stride_0;
        const vx_index start_1 = START_1(batch) + (i - line * product_columns) * line_stride_1;
        PACK sums[VX_UNROLL];
        EACH(u, VX_UNROLL) sums[u] = ZEROS;
        vx_index deep = slice * slice_depth + part * TERMS;
        vx_rolled for (; deep + ((VX_UNROLL - 1) * TEAM + 1) * TERMS <= end; deep += VX_UNROLL * TEAM * TERMS)
            EACH(u, VX_UNROLL) ADD_TERM(sums[u], deep + u * TEAM * TERMS);
        PACK sum = sums[0];
        EACH(u, VX_UNROLL - 1) sum = ADD_PACKS(sum, sums[u + 1]);
        vx_rolled for (; deep + TERMS <= end; deep += TEAM * TERMS) ADD_TERM(sum, deep);
#if TEAM > 1
        room[MEMBER] = sum;
        for (uint half_team = TEAM / 2; half_team > 0; half_team /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (part < half_team) room[MEMBER] = ADD_PACKS(room[MEMBER], room[MEMBER + half_team * (ALONG_DEPTH ? 1 : TEAMS)]);
        }
        sum = room[MEMBER];
#endif
        if (part > 0 || wanted >= product_size) break;
#if ALONG_DEPTH
        VALUE total = ZERO;
        vx_each_lane(ADD_LANE)
        vx_rolled for (deep = end - end % VX_WIDTH; deep < end; ++deep) total = ADD_PRODUCT(total, READ(0, TERM(0, deep)), READ(1, TERM(1, deep)));
        DELIVER(slice, i, total);
#else
        DELIVER_PACK(slice, i, sum);
#endif
    }
}
)";

}  // namespace vexlite::detail
