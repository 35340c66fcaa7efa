#pragma once

// The text of a stencil. A 1-D one is a grid of one row; a 3-D one, or one on a batch of grids, has planes.
//
// A small window is unrolled: VX_TAPS_k lists its weights other than 0, in runs along its rows, and they are
// a kernel argument. Any other is a table in memory. Away from the edges a pack reads only aligned packs, and
// shifts their lanes in registers.

#include <vexlite/terms/weighted_sum.hpp>

namespace vexlite::detail {

/// From `firstK` up to `lastK` the window lies within the operand, though it may cross the end of a row.
inline constexpr std::string_view stencil_element_pattern = R"(
#define FOLD_$k(axis, at, offset, size) vx_fold_index(at, (vx_index)(offset), size, VX_EDGE_$k_##axis, VX_IS_FAR_$k)
#define BEYOND_$k(axis, at, offset, size) (VX_EDGE_$k_##axis == 2 && (at) + (vx_index)(offset) >= size)
#define LOCATE_$k \
    const vx_index line = VX_QUOTIENT_$k_0_1(i), grid = VX_QUOTIENT_$k_0_2(i); \
    const vx_index column = i - line * cols$k, row = line - grid * rows$k, plane = grid - VX_QUOTIENT_$k_0_3(i) * planes$k; \
    vx_index start; \
    int is_beyond; \
    $T outside;
// Sets where a row of the window starts, and whether it is a constant border.
#define FIND_ROW_$k(deep, down) \
    start = (((deep) == 0 ? grid : grid - plane + FOLD_$k(0, plane, deep, planes$k)) * rows$k + \
             ((down) == 0 ? row : FOLD_$k(1, row, down, rows$k))) * cols$k; \
    is_beyond = BEYOND_$k(0, plane, deep, planes$k) || BEYOND_$k(1, row, down, rows$k); \
    outside = BEYOND_$k(1, row, down, rows$k) ? VX_BORDER_$k_1 : VX_BORDER_$k_0;
// It has no branch, so that the loads of a window overlap.
vx_inline $T element$k(VX_PARAMETERS, const vx_index start, const int is_beyond, const $T outside, const vx_index column, const int across) {
    const $T inside = frame$k(VX_ARGUMENTS, vx_guarded_index(start + FOLD_$k(2, column, across, cols$k)));
    return BEYOND_$k(2, column, across, cols$k) ? VX_BORDER_$k_2 : is_beyond ? outside : inside;
}
#define ELEMENT_$k(column, across) element$k(VX_ARGUMENTS, start, is_beyond, outside, column, across)

// Whether the windows of `width` positions from `i` on meet no edge, with `margin` elements to spare.
vx_inline bool is_inside$k(VX_PARAMETERS, const vx_index i, const uint width, const uint margin) {
    LOCATE_$k
    return (VX_HAS_PLANES_$k ? (plane + 1 > VX_FRONT_$k) & (plane + VX_BACK_$k < planes$k) & (row + 1 > VX_UP_$k) & (row + VX_DOWN_$k < rows$k)
                             : (i >= first$k + margin) & (i + width + margin <= last$k)) &
           (column + 1 > VX_LEFT_$k) & (column + width + VX_RIGHT_$k <= cols$k);
}

#define OFFSET_$k(down, across) ((vx_index)(down) * cols$k + (vx_index)(across))
#define WEIGHT_$k(j) vx_decode_$work(weights$k.w##j)
#define INNER_RUN_$k(deep, down, across, length) start = i + OFFSET_$k((vx_index)(deep) * rows$k + (vx_index)(down), across);
#define INNER_TAP_$k(j, step) ADD_TERM_$k(total, frame$k(VX_ARGUMENTS, vx_guarded_index(start + step)), WEIGHT_$k(j));
#define EDGE_RUN_$k(deep, down, across, length) FIND_ROW_$k(deep, down) shift = across;
#define EDGE_TAP_$k(j, step) ADD_TERM_$k(total, ELEMENT_$k(column, shift + step), WEIGHT_$k(j));
#define LIST_RUN_$k(deep, down, across, length) run_plane = deep; run_row = down; shift = across;
#define LIST_TAP_$k(j, step) listed[j] = WEIGHT_$k(j); deeps[j] = run_plane; downs[j] = run_row; acrosses[j] = shift + step;
#define EACH_ROW_$k \
    global const vx_stored_$work* table = weights$k; \
    vx_rolled for (int deep = -VX_FRONT_$k; deep <= VX_BACK_$k; ++deep) \
        for (int down = -VX_UP_$k; down <= VX_DOWN_$k; ++down, table += VX_LEFT_$k + 1 + VX_RIGHT_$k)

vx_inline $T stage$k(VX_PARAMETERS, const vx_index i) {
    $T total = vx_zero_$scalar;
    LOCATE_$k
#if defined(VX_TAPS_$k) && (VX_WIDTH == 1 || !VX_LISTED_$k)
    if (is_inside$k(VX_ARGUMENTS, i, 1, 0)) {
        VX_TAPS_$k(INNER_RUN_$k, INNER_TAP_$k)
        return total;
    }
#endif
#if VX_LISTED_$k
    vx_$work listed[VX_LISTED_$k];
    int deeps[VX_LISTED_$k], downs[VX_LISTED_$k], acrosses[VX_LISTED_$k], run_plane, run_row, shift;
    VX_TAPS_$k(LIST_RUN_$k, LIST_TAP_$k)
    vx_rolled for (int j = 0; j < VX_LISTED_$k; ++j) {
        FIND_ROW_$k(VX_HAS_PLANES_$k ? deeps[j] : 0, downs[j])
        ADD_TERM_$k(total, ELEMENT_$k(column, acrosses[j]), listed[j]);
    }
#elif defined(VX_TAPS_$k)
    int shift;
    VX_TAPS_$k(EDGE_RUN_$k, EDGE_TAP_$k)
#else
    EACH_ROW_$k {
        FIND_ROW_$k(deep, down)
        vx_rolled for (int across = -VX_LEFT_$k; across <= VX_RIGHT_$k; ++across) {
            const vx_$work weight = vx_load_$work(table + (across + VX_LEFT_$k), 1, 0);
            if (vx_not_equal_$work(weight, vx_zero_$work)) ADD_TERM_$k(total, ELEMENT_$k(column, across), weight);
        }
    }
#endif
    return total;
}
)";

// A block is several packs above each other, which share their loads once the compiler has unrolled it. They
// lie VX_ROW_SKEW_k less than a row apart, so that all are aligned. Inline, a block is one pack.
inline constexpr std::string_view stencil_pack_pattern = R"(
#if VX_WIDTH == 1
#define stage${k}n stage$k
#else
#define UNPACK_$k(lane) window[at + 0x##lane] = vx_lane_$pack(pack, lane);
#define REPACK_$k(lane) window[at + 0x##lane]
#define READ_$k(place, position) { \
    const int at = place; \
    const vx_$pack pack = frame${k}n(VX_ARGUMENTS, vx_guarded_index(position)); \
    vx_each_lane(UNPACK_$k) }
#define APPLY_$k(total, place, weight) { \
    const int at = place; \
    ADD_TERM_${k}n(total, vx_lanes_$pack(REPACK_$k), vx_spread_${work}n(weight)); }
#define SINGLY_$k { \
    $T window[VX_WIDTH]; \
    const int at = 0; \
    vx_rolled for (uint lane = 0; lane < VX_WIDTH; ++lane) window[lane] = stage$k(VX_ARGUMENTS, i + lane); \
    return vx_lanes_$pack(REPACK_$k); }

#if VX_HAS_PLANES_$k
// Short rows have many edges, so these cost nothing extra: a row of the window is the pack in the middle, and
// single elements beside it.
#define FILL_ROW_$k(deep, down, across, length, unrolling) { \
    FIND_ROW_$k(deep, down) \
    const int at = VX_LEFT_$k; \
    const vx_$pack inside = frame${k}n(VX_ARGUMENTS, vx_guarded_index(start + column)), pack = is_beyond ? vx_spread_$pack(outside) : inside; \
    vx_each_lane(UNPACK_$k) \
    unrolling for (int p = across; p < 0; ++p) window[at + p] = ELEMENT_$k(column, p); \
    unrolling for (int p = 1; p < across + length; ++p) window[at + VX_WIDTH - 1 + p] = ELEMENT_$k(column + (VX_WIDTH - 1), p); }
#define ROW_RUN_$k(deep, down, across, length) FILL_ROW_$k(deep, down, across, length, vx_unroll) shift = VX_LEFT_$k + across;
#define ROW_TAP_$k(j, step) APPLY_$k(total, shift + step, WEIGHT_$k(j))

vx_inline vx_$pack stage${k}n(VX_PARAMETERS, const vx_index i) {
    LOCATE_$k
    if (!VX_PACKS_FIT_$k && column + VX_WIDTH > cols$k) SINGLY_$k
    vx_$pack total = vx_zero_$pack;
    $T window[VX_LEFT_$k + VX_WIDTH + VX_RIGHT_$k];
    int shift;
#ifdef VX_TAPS_$k
    VX_READ_AHEAD_$k(i + OFFSET_$k(VX_BACK_$k * rows$k + VX_DOWN_$k, 0))
    VX_TAPS_$k(ROW_RUN_$k, ROW_TAP_$k)
#else
    EACH_ROW_$k {
        FILL_ROW_$k(deep, down, -VX_LEFT_$k, VX_LEFT_$k + 1 + VX_RIGHT_$k, )
        for (shift = 0; shift <= VX_LEFT_$k + VX_RIGHT_$k; ++shift) {
            const vx_$work weight = vx_load_$work(table + shift, 1, 0);
            if (vx_not_equal_$work(weight, vx_zero_$work)) APPLY_$k(total, shift, weight)
        }
    }
#endif
    return total;
}
#else
// How far a run starts after an aligned pack does.
#define SKEW_$k(down, across) (((down) * VX_ROW_SKEW_$k + (across)) & (VX_WIDTH - 1))
#define PITCH_$k (cols$k - VX_ROW_SKEW_$k)
#define ROOM_$k (VX_LONGEST_RUN_$k + 3 * VX_WIDTH)
#define BLOCK_RUN_$k(deep, down, across, length) \
    skew = SKEW_$k(down, across); \
    vx_unroll for (int b = 0; b < block_packs; ++b) { \
        const vx_index start = i + (vx_index)(b + down) * PITCH_$k; \
        vx_unroll for (int p = 0; p < SKEW_$k(down, across) + length + VX_WIDTH - 1; p += VX_WIDTH) \
            READ_$k(b * ROOM_$k + p, start + (vx_index)(down * VX_ROW_SKEW_$k + across - skew + p)) \
    }
#define BLOCK_TAP_$k(j, step) \
    vx_unroll for (int b = 0; b < block_packs; ++b) APPLY_$k(totals[b], b * ROOM_$k + skew + step, WEIGHT_$k(j))
#define SUM_BLOCK_$k(packs) { \
    const int block_packs = packs; \
    $T window[packs * ROOM_$k]; \
    int skew; \
    VX_TAPS_$k(BLOCK_RUN_$k, BLOCK_TAP_$k) }

vx_inline vx_$pack stage${k}n(VX_PARAMETERS, const vx_index i) {
    if (!is_inside$k(VX_ARGUMENTS, i, VX_WIDTH, 2 * VX_WIDTH)) SINGLY_$k
#ifdef VX_TAPS_$k
    vx_$pack totals[1];
    totals[0] = vx_zero_$pack;
    VX_READ_AHEAD_$k(i + OFFSET_$k(VX_DOWN_$k, 0))
    SUM_BLOCK_$k(1)
    return totals[0];
#else
    vx_$pack total = vx_zero_$pack;
    $T window[2 * VX_WIDTH];
    const int length = VX_LEFT_$k + 1 + VX_RIGHT_$k;
    EACH_ROW_$k {
        const vx_index start = i + OFFSET_$k(down, -VX_LEFT_$k);
        const int skew = SKEW_$k(down, -VX_LEFT_$k);
        READ_$k(VX_WIDTH, start - (vx_index)skew)
        for (int p = -skew; p < length; p += VX_WIDTH) {
            vx_unroll for (int step = 0; step < VX_WIDTH; ++step) window[step] = window[VX_WIDTH + step];
            READ_$k(VX_WIDTH, start + (vx_index)(p + VX_WIDTH))
            vx_unroll for (int step = 0; step < VX_WIDTH; ++step) {
                if (p + step < 0 || p + step >= length) continue;
                const vx_$work weight = vx_load_$work(table + (p + step), 1, 0);
                if (vx_not_equal_$work(weight, vx_zero_$work)) APPLY_$k(total, step, weight)
            }
        }
    }
    return total;
#endif
}
#endif
#endif
)";

// Blocks cover the positions from `begin` up to `end`, and the first work-items take the others one by one.
// A block is summed as if rows had no sides; any element near one is then computed again.
//
// On a CPU a block's packs lie side by side instead, and each term is an unaligned load: shifts cost it three
// times the instructions, and stores that bypass the caches are slow unless they follow each other.
inline constexpr std::string_view stencil_kernel_pattern = R"(#define SIDES (VX_LEFT_$k + VX_RIGHT_$k)
#define STRIDE (VX_IS_UPRIGHT ? PITCH_$k : VX_WIDTH)
#define COLUMN_STRIDE (VX_IS_UPRIGHT ? -VX_ROW_SKEW_$k : VX_WIDTH)
#define FLAT_RUN(deep, down, across, length) start = i + OFFSET_$k(down, across);
#define FLAT_TAP(j, step) \
    vx_unroll for (int b = 0; b < VX_PACKS; ++b) \
        ADD_TERM_${k}n(totals[b], frame${k}n(VX_ARGUMENTS, start + (b * VX_WIDTH + step)), vx_spread_${work}n(WEIGHT_$k(j)));

kernel void vx_fixed_group sweep_blocks(const vx_index begin, const vx_index end, const vx_index edge_items,
        VX_PARAMETERS) {
    const vx_index item = (vx_index)vx_get_global_id(0);
    if (item < edge_items) {
        const vx_index edges = rows$k * cols$k - (end - begin);
        for (vx_index edge = item * VX_ITERATIONS; edge < edges && edge < (item + 1) * VX_ITERATIONS; ++edge) {
            const vx_index i = edge < begin ? edge : edge + (end - begin);
            VX_WRITE(i, stage$k(VX_ARGUMENTS, i));
        }
        return;
    }

    const vx_index block = (item - edge_items) * VX_ITERATIONS;
#if VX_IS_UPRIGHT
    vx_index i = begin + block * VX_WIDTH + block * VX_WIDTH / PITCH_$k * (VX_PACKS - 1) * PITCH_$k;
    const uint to_left = (VX_PACKS - 1) * VX_ROW_SKEW_$k, to_right = VX_WIDTH;
#else
    vx_index i = begin + block * VX_PACKS * VX_WIDTH;
    const uint to_left = 0, to_right = VX_PACKS * VX_WIDTH;
#endif
    vx_index column = i % cols$k;
    for (uint iteration = 0; iteration < VX_ITERATIONS && i < end; ++iteration, i += to_right) {
        vx_$pack totals[VX_PACKS];
        vx_unroll for (int b = 0; b < VX_PACKS; ++b) {
            totals[b] = vx_zero_$pack;
            if (b * sizeof(vx_$pack) % 64 == 0) { VX_READ_AHEAD_$k(i + OFFSET_$k(VX_DOWN_$k, b * VX_WIDTH)) }
        }
#if VX_IS_UPRIGHT
        SUM_BLOCK_$k(VX_PACKS)
#else
        vx_index start;
        VX_TAPS_$k(FLAT_RUN, FLAT_TAP)
#endif
#if VX_HAS_ROWS_$k && SIDES > 0
        if (column + 1 <= VX_LEFT_$k + to_left || column + to_right + VX_RIGHT_$k > cols$k) {
            $T window[VX_PACKS * VX_WIDTH];
            vx_unroll for (int b = 0; b < VX_PACKS; ++b) {
                const int at = b * VX_WIDTH;
                const vx_$pack pack = totals[b];
                vx_each_lane(UNPACK_$k)
            }
            vx_unvectorised for (int at = 0; at < VX_PACKS * VX_WIDTH; ++at) {
                const int b = at / VX_WIDTH, lane = at % VX_WIDTH;
                // The sides of this row, or of the one above or below.
                const vx_index side = column + (vx_index)(b * COLUMN_STRIDE + lane + VX_RIGHT_$k);
                if (side < SIDES || side - cols$k < SIDES || side + cols$k < SIDES)
                    window[at] = stage$k(VX_ARGUMENTS, i + b * STRIDE + lane);
            }
            vx_unroll for (int b = 0; b < VX_PACKS; ++b) {
                const int at = b * VX_WIDTH;
                totals[b] = vx_lanes_$pack(REPACK_$k);
            }
        }
        column += to_right;
        if (column >= cols$k) column -= cols$k;
#endif
        vx_unroll for (int b = 0; b < VX_PACKS; ++b) VX_WRITE_PACK(i + b * STRIDE, totals[b]);
    }
}
)";

constexpr void write_stencil(text_writer& out, node_list nodes, int k) {
    fill_terms(out, add_term_pattern, nodes, k, lanes::one);
    fill_terms(out, add_term_pattern, nodes, k, lanes::pack);
    fill_node(out, stencil_element_pattern, nodes, k);
    fill_node(out, stencil_pack_pattern, nodes, k);
}

inline constexpr stage_text stencil_text = {write_pattern<stencil_kernel_pattern>, write_stencil,
                                            fusion::always};

}  // namespace vexlite::detail
