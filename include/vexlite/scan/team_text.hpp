#pragma once

// Prefix sums within a group, for the kernels of scans and sorts.
//
// A group is made of teams of VX_TEAM items that exchange values without a barrier: NVIDIA's warps, and
// elsewhere single items. The text before this one defines the type SUM, ADD(a, b) and ZERO. If those need
// the statement's parameters, it also defines SCAN_PARAMETERS and SCAN_ARGUMENTS.

#include <cstddef>
#include <string_view>

namespace vexlite::detail {

inline constexpr std::size_t warp_size = 32;

inline constexpr std::string_view scan_team_text = R"(
#define TEAMS (VX_GROUP_SIZE / VX_TEAM)
#ifndef SCAN_PARAMETERS
#define SCAN_PARAMETERS
#define SCAN_ARGUMENTS
#endif

#if VX_TEAM > 1
#define WORDS ((sizeof(SUM) + 3) / 4)
typedef union { SUM value; uint words[WORDS]; } sum_words;

vx_inline SUM from_lane(const SUM x, const uint lane) {
    sum_words moved;
    moved.value = x;
    vx_unroll for (uint w = 0; w < WORDS; ++w)
        __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(moved.words[w]) : "r"(lane));
    return moved.value;
}

// The sum of x in the team's earlier lanes.
vx_inline SUM scan_team(SCAN_PARAMETERS SUM x, const uint lane, SUM* total) {
    vx_unroll for (uint distance = 1; distance < VX_TEAM; distance *= 2) {
        const SUM earlier = from_lane(x, lane - distance);
        if (lane >= distance) x = ADD(earlier, x);
    }
    *total = from_lane(x, VX_TEAM - 1);
    x = from_lane(x, lane - 1);
    if (lane == 0) x = ZERO;
    return x;
}
#else
vx_inline SUM scan_team(SCAN_PARAMETERS const SUM x, const uint lane, SUM* total) {
    *total = x;
    return ZERO;
}
#endif

// The sum of x in the earlier teams. `room` holds 2 * TEAMS values, and is free again after a barrier.
vx_inline SUM scan_teams(SCAN_PARAMETERS SUM x, const uint member, local SUM* room, SUM* total) {
    const uint team = member / VX_TEAM;
#if TEAMS == 1
    *total = x;
    return ZERO;
#elif VX_TEAM > 1
    const uint lane = member % VX_TEAM;
    if (lane == 0) room[team] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = ZERO;
    if (lane < TEAMS) x = room[lane];
    return from_lane(scan_team(SCAN_ARGUMENTS x, lane, total), team);
#else
    uint side = 0;
    room[team] = x;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (uint distance = 1; distance < TEAMS; distance *= 2) {
        if (team >= distance) x = ADD(room[side + team - distance], x);
        side = TEAMS - side;
        room[side + team] = x;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    *total = room[side + TEAMS - 1];
    x = ZERO;
    if (team > 0) x = room[side + team - 1];
    return x;
#endif
}

// The sum of x in the group's earlier items.
vx_inline SUM scan_group(SCAN_PARAMETERS const SUM x, const uint member, local SUM* room, SUM* total) {
    SUM of_team;
    const SUM in_team = scan_team(SCAN_ARGUMENTS x, member % VX_TEAM, &of_team);
    const SUM before_team = scan_teams(SCAN_ARGUMENTS of_team, member, room, total);
    return ADD(before_team, in_team);
}

#define GROUP_NUMBER (vx_get_global_id(0) / VX_GROUP_SIZE)
#define MEMBER_NUMBER (vx_get_global_id(0) % VX_GROUP_SIZE)
#define IDENTIFY \
    const vx_index group = (vx_index)GROUP_NUMBER; \
    const uint member = (uint)MEMBER_NUMBER
)";

}  // namespace vexlite::detail
