#pragma once

// The text of a sparse product, for the layout that sliced_ell.hpp describes.

#include <vexlite/terms/weighted_sum.hpp>

namespace vexlite::detail {

// No branch parts the loads of a batch: past the end it repeats the last entries, as padding. Padding reads
// element 0 and drops it, since its weight of 0 would not cancel an infinity.
inline constexpr std::string_view lane_sum_pattern =
    R"(#define GATHER_$k$n(lane) frame$k(VX_ARGUMENTS, vx_guarded_index(vx_lane_index$n(position, lane)))
vx_inline vx_$type lane_sum$k$n(VX_PARAMETERS, const vx_index i) {
    const vx_index slice = i / VX_HEIGHT_$k;
    const size_t top = VX_DEPTH_$k ? (size_t)slice * VX_DEPTH_$k : slice_starts$k[slice];
    const uint depth = VX_DEPTH_$k ? VX_DEPTH_$k : slice_starts$k[slice + 1] - (uint)top;
    vx_$type total = vx_zero_$type;
    for (uint batch = 0; batch < depth; batch += VX_BATCH_$k) {
        vx_unroll for (uint u = 0; u < VX_BATCH_$k; ++u) {
            const bool is_past = u > 0 && batch + u >= depth;
            const size_t at = (top + (is_past ? depth - 1 : batch + u)) * VX_HEIGHT_$k + i % VX_HEIGHT_$k;
#if VX_SHORT_COLUMNS_$k
            const vx_index$n code = vx_to_index_ushort$n(vx_load_ushort$n((global const ushort*)columns$k + at, 1, VX_READS_$k));
            const vx_index$n column = code + vx_positions_index$n(i) - VX_BIAS_$k;
#else
            const vx_index$n code = vx_to_index_uint$n(vx_load_once_uint$n(columns$k + at, VX_READS_$k));
            const vx_index$n column = code;
#endif
            const vx_bool$n is_entry = vx_less_index$n(code, vx_constant_index$n(is_past ? 0 : VX_PADDING_$k));
            const vx_index$n position = vx_where_index$n(is_entry, column, vx_zero_index$n);
            const vx_$type element = vx_lanes_$type(GATHER_$k$n);
            const vx_$work$n weight = vx_load_once_$work$n(entries$k + at, VX_READS_$k);
            ADD_TERM_$k$n(total, vx_where_$type(is_entry, element, vx_zero_$type), is_past ? vx_zero_$work$n : weight);
        }
    }
    return total;
}

)";

inline constexpr std::string_view regular_product_pattern = R"(#define stage$k lane_sum$k
#define ROW_$k(lane) lane_sum$k(VX_ARGUMENTS, i + 0x##lane)
vx_inline vx_$pack stage${k}n(VX_PARAMETERS, const vx_index i) {
#if VX_ALIGNED_$k && VX_WIDTH <= VX_HEIGHT_$k
    return lane_sum${k}n(VX_ARGUMENTS, i);
#else
    return vx_lanes_$pack(ROW_$k);
#endif
}
)";

// The first `shared` additions of a round are long, and take a group each.
inline constexpr std::string_view piece_kernel_pattern =
    R"(vx_inline void deliver(VX_PARAMETERS, global vx_stored_$scalar* sums, const vx_index rows, const uint destination,
        const $T sum) {
    if (destination < rows) VX_WRITE(destination, sum);
    else vx_store_$scalar(sums + (destination - rows), 1, 0, sum);
}

#define DELIVER(lane) deliver(VX_ARGUMENTS, sums, rows, table[i + 0x##lane], vx_lane_$pack(sum, lane));
kernel void vx_fixed_group sum_pieces(const vx_index count, const vx_index rows, global const uint* vx_restrict table,
        global const uint* vx_restrict chunk_starts, global vx_stored_$scalar* sums, VX_PARAMETERS) {
    const vx_index item = (vx_index)vx_get_global_id(0);
    if (item >= count) return;
    const vx_index end = VX_HAS_CHUNKS ? chunk_starts[item + 1] : item + 1;
    for (vx_index i = VX_HAS_CHUNKS ? chunk_starts[item] : item; i < end; i += VX_WIDTH) {
        const vx_$pack sum = lane_sum${k}n(VX_ARGUMENTS, i);
        vx_each_lane(DELIVER)
    }
}

kernel void vx_fixed_group add_pieces(const vx_index count, const vx_index shared, const vx_index rows,
        global const uint4* vx_restrict table, global vx_stored_$scalar* sums, VX_PARAMETERS) {
#if VX_GROUP_SIZE > 1
    local $T room[VX_GROUP_SIZE];
#endif
    const vx_index item = (vx_index)vx_get_global_id(0);
    const uint member = item % VX_GROUP_SIZE, team = item / VX_GROUP_SIZE < shared ? VX_GROUP_SIZE : 1, part = member & (team - 1);
    for (uint turn = 0; turn < VX_ADDITIONS; ++turn) {
        const vx_index a = (team > 1 ? item / VX_GROUP_SIZE : item - shared * (VX_GROUP_SIZE - 1)) * VX_ADDITIONS + turn;
        const uint4 addition = table[a < count ? a : count];
        $T total = vx_zero_$scalar;
        for (uint batch = part; batch < addition.y; batch += 16 * team) {
            vx_unroll for (uint u = 0; u < 16; ++u) {
                const bool is_past = batch + u * team >= addition.y;
                const $T sum = vx_load_$scalar(sums + addition.x + (is_past ? 0 : batch + u * team), 1, 0);
                total = vx_add_$scalar(total, is_past ? vx_zero_$scalar : sum);
            }
        }
#if VX_GROUP_SIZE > 1
        for (uint active = VX_GROUP_SIZE / 2; active > 0; active /= 2) {
            if (member >= active && member < 2 * active) room[member] = total;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (team > 1 && member < active) total = vx_add_$scalar(total, room[member + active]);
        }
#endif
        if (a < count && part == 0) deliver(VX_ARGUMENTS, sums, rows, addition.z, total);
    }
}
)";

constexpr void write_lane_sum(text_writer& out, node_list nodes, int k, lanes width) {
    fill_terms(out, add_term_pattern, nodes, k, width);
    fill_terms(out, lane_sum_pattern, nodes, k, width);
}

constexpr void write_regular_product(text_writer& out, node_list nodes, int k) {
    write_lane_sum(out, nodes, k, lanes::one);
    write_lane_sum(out, nodes, k, lanes::pack);
    fill_node(out, regular_product_pattern, nodes, k);
}

constexpr void write_piece_kernel(text_writer& out, node_list nodes, int k) {
    write_lane_sum(out, nodes, k, lanes::pack);
    fill_node(out, piece_kernel_pattern, nodes, k);
}

inline constexpr stage_text csr_text = {write_piece_kernel, write_regular_product};

}  // namespace vexlite::detail
