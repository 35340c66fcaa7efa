#pragma once

// What the kernels of a product share. Side 0 is the left factor, and side 1 the right.

#include <vexlite/codegen/stage.hpp>
#include <vexlite/matmul/block_text.hpp>
#include <vexlite/matmul/tensor_text.hpp>
#include <vexlite/matmul/thin_text.hpp>
#include <vexlite/matmul/tile_text.hpp>

namespace vexlite::detail {

/// With SPLITS, groups take slices of the depth and leave their sums in `slice_sums`, for a second kernel.
inline constexpr std::string_view product_vocabulary = R"(
#define VALUE $T
#define PACK vx_$pack
#define ZERO vx_zero_$scalar
#define ZEROS vx_zero_$pack
#define ADD vx_add_$scalar
#define ADD_PACKS vx_add_$pack
#define ADD_PRODUCT vx_add_product_$scalar
#define ADD_PRODUCTS vx_add_product_$pack
#define SPREAD vx_spread_$pack
#define LANE_OF vx_lane_$pack
#define FROM_LANES vx_lanes_$pack
#define EACH(i, count) vx_unroll for (uint i = 0; i < (count); ++i)
#define GROUP ((vx_index)(vx_get_global_id(0) / VX_GROUP_SIZE))
#define MEMBER ((uint)(vx_get_global_id(0) % VX_GROUP_SIZE))
#define LEAST(a, b) ((a) < (b) ? (a) : (b))

#define OF(side, name) ((side) ? name##_1 : name##_0)
#define START_0 VX_MAP_$k_0
#define START_1 VX_MAP_$k_1
#define OVER_COLUMNS VX_QUOTIENT_$k_2_1
#define OVER_MATRICES VX_QUOTIENT_$k_2_2
#define READ(side, i) ((side) != SWAPS ? frame$k_1(VX_ARGUMENTS, vx_guarded_index(i)) : frame$k(VX_ARGUMENTS, vx_guarded_index(i)))
#define READ_PACK(side, i) ((side) != SWAPS ? frame$k_1n(VX_ARGUMENTS, vx_guarded_index(i)) : frame${k}n(VX_ARGUMENTS, vx_guarded_index(i)))
#define SLICE_SUMS(i) vx_load_$pack(slice_sums + (i), 1, 1)
#if SPLITS
#define DELIVER(slice, i, x) vx_store_$scalar(slice_sums + (slice) * product_size + (i), 1, 1, x)
#define DELIVER_PACK(slice, i, x) vx_store_$pack(slice_sums + (slice) * product_size + (i), 1, WRITES_PACKS, x)
#else
#define DELIVER(slice, i, x) VX_WRITE(i, x)
#define DELIVER_PACK(slice, i, x) VX_WRITE_PACK(i, x)
#endif

// A group's part: the lines that are left from its first, and the positions at which they and its results start.
typedef struct { vx_index lines_0, lines_1, start_0, start_1, depth, slice, result; } share;
#define POSITION(side, line, deep) (OF(side, own.start) + (line) * OF(side, line_stride) + (deep) * OF(side, depth_stride))

// Tiles go down bands of 8, so that those which run together share lines in the cache.
vx_inline share locate(VX_PARAMETERS, const vx_index tile_rows, const vx_index tile_columns) {
    const vx_index down = (product_rows + tile_rows - 1) / tile_rows, across = (product_columns + tile_columns - 1) / tile_columns;
    const vx_index layer = GROUP / (down * across), tile = GROUP - layer * down * across, batch = SPLITS ? layer / slice_count : layer;
    const vx_index band = tile / (8 * across) * 8, height = LEAST(down - band, 8), in_band = tile - band * across;
    const vx_index row = (band + in_band % height) * tile_rows, column = in_band / height * tile_columns;
    share own;
    own.slice = SPLITS ? layer - batch * slice_count : 0;
    const vx_index first = own.slice * slice_depth;
    own.lines_0 = product_rows - row;
    own.lines_1 = product_columns - column;
    own.start_0 = START_0(batch) + row * line_stride_0 + first * depth_stride_0;
    own.start_1 = START_1(batch) + column * line_stride_1 + first * depth_stride_1;
    own.depth = LEAST(product_depth - first, slice_depth);
    own.result = (batch * product_rows + row) * product_columns + column;
    return own;
}

#define HELD_LANE(lane) held[0x##lane] = LANE_OF(x, lane);
vx_inline void deliver(VX_PARAMETERS, const share own, const vx_index row, const vx_index column, const PACK x) {
    if (row >= own.lines_0 || column >= own.lines_1) return;
    const vx_index i = own.result + row * product_columns + column;
    if (WRITES_PACKS || (VX_GROUP_SIZE == 1 && column + VX_WIDTH <= own.lines_1)) {
        DELIVER_PACK(own.slice, i, x);
        return;
    }
    VALUE held[VX_WIDTH];
    vx_each_lane(HELD_LANE)
    vx_rolled for (uint lane = 0; lane < VX_WIDTH && column + lane < own.lines_1; ++lane) DELIVER(own.slice, i + lane, held[lane]);
}

// Neighbours along the depth or across the lines, with zeros beyond the factor's edges.
#define GUARDED(lane) \
    (line + (along_depth ? 0 : 0x##lane) < OF(side, own.lines) && deep + (along_depth ? 0x##lane : 0) < own.depth ? \
     READ(side, i + 0x##lane * (along_depth ? OF(side, depth_stride) : OF(side, line_stride))) : ZERO)
vx_inline PACK fetch(VX_PARAMETERS, const share own, const int side, const int along_depth, const vx_index line, const vx_index deep) {
    const vx_index i = POSITION(side, line, deep);
    if (!OF(side, READS_PACKS)) return FROM_LANES(GUARDED);
    if (line + (along_depth ? 1 : VX_WIDTH) <= OF(side, own.lines) && deep + (along_depth ? VX_WIDTH : 1) <= own.depth) return READ_PACK(side, i);
    // On a GPU only whole packs are read as packs.
    return VX_GROUP_SIZE == 1 ? FROM_LANES(GUARDED) : ZEROS;
}
)";

inline constexpr stage_text product_text = {.write_kernels = write_pattern<product_vocabulary>};

template <class Lazy>
struct shared_text<&product_text, Lazy> {
    static constexpr void write(text_writer& out) {
        out << thin_product_text << tiled_product_text << blocked_product_text << tensor_instructions_text
            << tensor_product_text;
    }
};

}  // namespace vexlite::detail
