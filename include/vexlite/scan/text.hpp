#pragma once

// The kernels of a prefix sum. See board_text.hpp for how its groups work together.

#include <vexlite/codegen/stage.hpp>
#include <vexlite/scan/board_text.hpp>
#include <vexlite/scan/team_text.hpp>

namespace vexlite::detail {

/// All that depends on the statement, as a stage's pattern. Only -0 leaves every sum as it is.
inline constexpr std::string_view scan_binding_pattern = R"(#define SUM vx_$scalar
#define ADD(a, b) vx_add_$scalar(a, b)
#define ZERO vx_negate_$scalar(vx_zero_$scalar)
#define NO_ERROR vx_zero_$scalar
#define SUBTRACT(a, b) vx_subtract_$scalar(a, b)
#define PACK vx_$pack
#define ADD_PACKS(a, b) vx_add_$pack(a, b)
#define ZEROS vx_negate_$pack(vx_zero_$pack)
#define SPREAD(x) vx_spread_$pack(x)
#define FROM_LANES(F) vx_lanes_$pack(F)
#define LANE_OF(x, lane) vx_lane_$pack(x, lane)
#define STORED vx_stored_$scalar
#define DECODE(x) vx_decode_$scalar(x)
#define READ(i) frame$k(VX_ARGUMENTS, i)
#define READ_PACK(i) frame${k}n(VX_ARGUMENTS, i)
)";

/// A running total, to which `advance` adds.
inline constexpr std::string_view exact_advance_pattern =
    R"(vx_inline void advance$n(vx_$type* total, vx_$type* lost, const vx_$type x) { *total = vx_add_$type(*total, x); }
)";

/// Kahan's sum: the rounding error of one addition joins the next. That of an infinite total is dropped.
inline constexpr std::string_view rounded_advance_pattern =
    R"(vx_inline void advance$n(vx_$type* total, vx_$type* lost, const vx_$type x) {
    const vx_$type step = vx_subtract_$type(x, *lost);
    const vx_$type sum = vx_add_$type(*total, step);
    *lost = vx_corrected_$type(vx_zero_$type, vx_subtract_$type(vx_subtract_$type(sum, *total), step));
    *total = sum;
}
)";

inline constexpr std::string_view scan_pack_text = R"(
// The array is only a way to name lanes by number; compilers make shuffles of it.
#define SPILL(lane) lanes[0x##lane] = LANE_OF(x, lane);
#define EARLIER(lane) (0x##lane >= distance ? lanes[(0x##lane - distance) % VX_WIDTH] : ZERO)
vx_inline PACK shifted(const PACK x, const uint distance) {
    SUM lanes[VX_WIDTH];
    vx_each_lane(SPILL)
    return FROM_LANES(EARLIER);
}

vx_inline SUM last_lane(const PACK x) {
    SUM lanes[VX_WIDTH];
    vx_each_lane(SPILL)
    return lanes[VX_WIDTH - 1];
}

vx_inline PACK scan_pack(PACK x) {
    if (VX_WIDTH > 1) x = ADD_PACKS(shifted(x, 1), x);
    if (VX_WIDTH > 2) x = ADD_PACKS(shifted(x, 2), x);
    if (VX_WIDTH > 4) x = ADD_PACKS(shifted(x, 4), x);
    if (VX_WIDTH > 8) x = ADD_PACKS(shifted(x, 8), x);
    return x;
}
)";

inline constexpr std::string_view scan_kernel_text = R"(
// Past the end an item reads the tile's first pack, so that no branch parts the loads.
#define LOAD_TILE(held, place) \
    EACH(u) held[u] = READ_PACK((first + (place) < packs ? first + (place) : first) * VX_WIDTH); \
    EACH(u) if (first + (place) >= packs) held[u] = ZEROS

#if VX_TEAM == 1
kernel void vx_fixed_group sum_chunks(const vx_index n, const vx_index iterations, BOARD board, VX_PARAMETERS) {
    local SUM room[2 * TEAMS];
    IDENTIFY;
    const vx_index packs = n / VX_WIDTH;
    PACK sums = ZEROS, lost = SPREAD(NO_ERROR);
    EACH_TILE {
        PACK held[VX_UNROLL], sum = ZEROS;
        LOAD_TILE(held, u * VX_GROUP_SIZE + member);
        EACH(u) sum = ADD_PACKS(sum, held[u]);
        advancen(&sums, &lost, sum);
    }
    SUM total;
    scan_group(last_lane(scan_pack(sums)), member, room, &total);
    if (member == 0) board[group] = total;
}
#endif

// A team holds consecutive packs of the tile, and takes VX_TEAM of them at a time.
#define HELD(u) ((team * VX_UNROLL + (u)) * VX_TEAM + lane)

kernel void vx_fixed_group scan(const vx_index n, const vx_index iterations, const vx_index groups, const STORED init,
        BOARD board, VX_PARAMETERS) {
    local SUM room[2 * TEAMS + 4];
    IDENTIFY;
    const uint team = member / VX_TEAM, lane = member % VX_TEAM;
    const vx_index packs = n / VX_WIDTH;
    SUM carry = DECODE(init), lost = NO_ERROR;
#if VX_TEAM == 1
    if (group > 0) carry = board[group - 1];
#endif
    EACH_TILE {
        PACK held[VX_UNROLL];
        LOAD_TILE(held, HELD(u));
        SUM of_team = ZERO, of_tile;
        EACH(u) {
            const PACK in_pack = scan_pack(held[u]);
            SUM of_row;
            const SUM in_row = scan_team(last_lane(in_pack), lane, &of_row);
            held[u] = ADD_PACKS(SPREAD(ADD(of_team, in_row)), VX_EXCLUSIVE ? shifted(in_pack, 1) : in_pack);
            of_team = ADD(of_team, of_row);
        }
        const SUM in_tile = scan_teams(of_team, member, room, &of_tile);
#if VX_TEAM > 1
        carry = look_back(board, groups, group, member, carry, of_tile, room + 2 * TEAMS);
#endif
        const PACK before = SPREAD(ADD(carry, in_tile));
        EACH(u) if (first + HELD(u) < packs) VX_WRITE_PACK((first + HELD(u)) * VX_WIDTH, ADD_PACKS(before, held[u]));
        advance(&carry, &lost, of_tile);
#if VX_TEAM > 1
        break;
#elif TEAMS > 1
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
#if VX_WIDTH > 1
    for (vx_index i = packs * VX_WIDTH; group + 1 == groups && member == 0 && i < n; ++i) {
        const SUM before = carry;
        advance(&carry, &lost, READ(i));
        VX_WRITE(i, VX_EXCLUSIVE ? before : carry);
    }
#endif
}
)";

constexpr void write_scan_basics(text_writer& out, node_list nodes, int k) {
    fill_node(out, scan_binding_pattern, nodes, k);
    const type sum = nodes[k].result;
    for (const lanes width : {lanes::one, lanes::pack}) {
        fill_node(out, is_integer(sum) ? exact_advance_pattern : rounded_advance_pattern, nodes, k, width);
    }
    out << scan_pack_text;
}

constexpr void write_scan_kernels(text_writer& out, node_list nodes, int k) {
    write_scan_basics(out, nodes, k);
    out << scan_team_text << scan_board_text << scan_kernel_text;
}

inline constexpr stage_text scan_text = {.write_kernels = write_scan_kernels, .fuses = fusion::in_step};

/// For a scan along an axis, whose kernel is in line_text.hpp.
inline constexpr stage_text line_scan_text = {.write_kernels = write_scan_basics, .fuses = fusion::in_step};

}  // namespace vexlite::detail
