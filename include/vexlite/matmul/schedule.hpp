#pragma once

// Choosing a product's kernel, the sizes of its tiles, and the slices of its depth.

#include <algorithm>
#include <bit>
#include <optional>
#include <vector>

#include <vexlite/matmul/geometry.hpp>
#include <vexlite/matmul/tensor_text.hpp>
#include <vexlite/runtime/context_state.hpp>

namespace vexlite::detail {

/// Slices start at multiples of this, which keeps packs aligned.
inline constexpr std::uint64_t slice_granule = 64;

/// How many slices give a device `wanted` groups, if none is shallower than `least`. They also bound a plain
/// sum's terms, for its rounding error and for drivers that limit loops.
VEXLITE_LAZY std::uint64_t slices_for(std::uint64_t depth, std::uint64_t groups, std::uint64_t wanted,
                                      std::uint64_t least, std::uint64_t most) {
    return std::max({std::min(wanted / groups, depth / least), divide_up(depth, most), std::uint64_t{1}});
}

struct product_tile {
    std::uint64_t rows, columns;
    /// Those of a warp on tensor cores, and otherwise of an item.
    std::uint64_t own_rows, own_columns;
    /// Its buffers on tensor cores, and otherwise the terms in each.
    std::uint64_t depth;
    /// Its speed beside the others', and the groups that keep a compute unit busy.
    double merit = 1;
    std::uint64_t groups_per_unit = 1;
    std::uint64_t slices = 1;

    std::uint64_t parts() const { return rows / own_rows * (columns / own_columns); }

    std::uint64_t count_in(const product_geometry& job) const {
        return job.batches() * divide_up(job.rows(), rows) * divide_up(job.columns(), columns);
    }
};

/// Large tiles load least, but waste most at the edges and leave compute units idle.
VEXLITE_LAZY product_tile quickest(std::vector<product_tile> tiles, const product_geometry& job,
                                   std::uint64_t units, std::uint64_t most_terms) {
    for (product_tile& each : tiles)
        each.slices =
            slices_for(job.depth(), each.count_in(job), units * each.groups_per_unit, 512, most_terms);
    const auto time = [&](const product_tile& tile) {
        // Starting and storing a tile, in terms.
        const std::uint64_t overhead = tile.slices > 1 ? 256 : 64;
        return static_cast<double>(divide_up(tile.count_in(job) * tile.slices, units) * tile.rows *
                                   tile.columns) *
               static_cast<double>(divide_up(job.depth(), tile.slices) + overhead) / tile.merit;
    };
    return *std::min_element(tiles.begin(), tiles.end(),
                             [&](const auto& a, const auto& b) { return time(a) < time(b); });
}

/// The tuned tile and two smaller ones, within the device's limits.
VEXLITE_LAZY std::vector<product_tile> portable_tiles(const context_state& context, std::size_t value_bytes,
                                                      std::size_t group_limit) {
    const matmul_tuning& tuned = context.tuned.matmul;
    const std::uint64_t item = context.limits().has_few_registers ? 2 : tuned.item;
    const std::uint64_t lesser = std::min<std::uint64_t>(item, 4), depth = tuned.depth;
    // Sums take at most half of an item's registers, and of a compute unit's.
    constexpr std::uint64_t item_bytes = 512, unit_bytes = 128 << 10;
    const std::uint64_t rows = std::min<std::uint64_t>(item, value_bytes > 4 ? 8 : 16);
    std::vector<product_tile> tiles = {
        {tuned.tile, 0, rows, std::min({item, item_bytes / (rows * value_bytes), std::uint64_t{8}}), depth, 1,
         2},
        {std::min<std::uint64_t>(tuned.tile, 64), 0, lesser, lesser, depth, 0.7, 4},
        {32, 0, lesser, lesser, depth, 0.5, 8}};
    for (product_tile& tile : tiles) {
        const auto is_too_large = [&] {
            return 4 * tile.depth * (tile.rows + 4) * value_bytes + 256 >
                   std::min<std::uint64_t>(context.device.facts().local_memory, 48 << 10);
        };
        while (tile.rows * tile.rows * value_bytes > unit_bytes) tile.rows /= 2;
        while (tile.depth > 4 && is_too_large()) tile.depth /= 2;
        for (tile.columns = tile.rows;
             tile.rows > tile.own_rows && (tile.parts() > group_limit || is_too_large());)
            tile.columns = tile.rows /= 2;
    }
    return tiles;
}

/// Measured on an H200.
VEXLITE_LAZY std::vector<product_tile> tensor_tiles(tensor_input input, std::uint64_t local_bytes,
                                                    std::size_t group_limit) {
    std::vector<product_tile> tiles = {{128, 128, 64, 32, 3, 1, 1}, {64, 64, 32, 32, 3, 0.87, 4}};
    if (input < tensor_input::split_float)
        tiles = {{256, 128, 64, 64, 3, 1, 1}, {128, 128, 64, 64, 3, 0.95, 2}, {64, 64, 32, 32, 3, 0.65, 4}};
    std::erase_if(tiles, [&](const product_tile& tile) {
        return (tile.rows + tile.columns) * 128 * tile.depth + 256 > local_bytes ||
               32 * tile.parts() > group_limit;
    });
    return tiles;
}

}  // namespace vexlite::detail
