#pragma once

// Choosing and launching the tiles of a statement with index maps.

#include <algorithm>
#include <bit>
#include <vector>

#include <vexlite/arrays/tile_text.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

/// The constants of tile_text.hpp.
struct tile_shape {
    std::uint64_t across = 1, down = 1, slabs = 1, height = 1, packs = 1;
};

VEXLITE_LAZY class tile_launch {
public:
    static bool run(bound_statement& statement) {
        if (statement.size == 0 || has_final_frame(statement.nodes) || needs_whole_loop_budget(statement))
            return false;
        tile_launch tiles(statement);
        if (tiles.find_axes()) tiles.kernels_.fit([&] { tiles.launch_if_it_pays(); }, digest() << 1);
        for (node_plan& each : statement.plans) each.is_turned = false;
        return tiles.kernels_.has_launched;
    }

private:
    explicit tile_launch(bound_statement& statement)
        : kernels_(statement, statement.length() - 1, true), statement_(statement) {}

    /// Null for a node that the tiles do not address themselves.
    const layout* map_of(int k) const {
        const map_handle& map = statement_.plans[k].map;
        return statement_.nodes[k].frame == main_frame && !statement_.repeats(k) && map &&
                       map->chain.size() == 1
                   ? &map->chain[0]
                   : nullptr;
    }

    bool reads_nearby_rows(int k) const {
        return kernels_.is_gpu() && statement_.shape && statement_.nodes[k].frame == main_frame &&
               statement_.plans[k].is_inline && !statement_.plans[k].map &&
               statement_.bindings[k].request->reads_nearby_rows();
    }

    /// Whether the neighbours of a node in memory lie `pitch` positions apart.
    bool turns(int k, std::uint64_t pitch) const {
        const layout* map = statement_.nodes[k].is_target() ? nullptr : map_of(k);
        return map != nullptr && std::abs(map->axes.back().stride) > 1 && map->at(pitch) == map->offset + 1;
    }

    /// Cuts the positions wherever some map does, and chooses the rows. False if one axis is left.
    bool find_axes() {
        std::vector<std::uint64_t> cuts = {1};
        for (int k = 0; k < statement_.length(); ++k) {
            wants_neighbours_ |= reads_nearby_rows(k);
            const layout* map = reads_nearby_rows(k) ? &statement_.shape->chain[0] : map_of(k);
            std::uint64_t block = 1;
            for (std::size_t a = map ? map->axes.size() : 0; a-- > 0;) {
                const auto at = std::lower_bound(cuts.begin(), cuts.end(), block *= map->axes[a].extent);
                if (at == cuts.end() || *at != block) cuts.insert(at, block);
            }
        }
        std::size_t chosen = 1;
        for (std::size_t c = 1; c + 1 < cuts.size(); ++c) {
            if (cuts[c + 1] % cuts[c] != 0) return false;
            for (int k = 0; k < statement_.length() && !is_turned_ && cuts[c + 1] / cuts[c] >= 8; ++k) {
                if ((is_turned_ = turns(k, cuts[c]))) chosen = c;
            }
        }
        for (std::size_t c = cuts.size() - 1; c-- > 1;) {
            const axis each = {cuts[c + 1] / cuts[c], static_cast<std::int64_t>(cuts[c])};
            c == chosen ? void(rows_ = each) : slabs_.axes.push_back(each);
        }
        slabs_ = merged(slabs_);
        columns_ = cuts.size() > 2 ? cuts[1] : 0;
        return columns_ > 0;
    }

    /// Marks the nodes that are turned, and returns whether all packs are aligned.
    bool try_width(int width) {
        shape_ = {.width = width,
                  .results_aligned = columns_ % width == 0 && (!is_turned_ || rows_.extent % width == 0),
                  .streams_results = true,
                  .tile_pitch = static_cast<std::uint64_t>(rows_.stride)};
        for (int k = 0; k < statement_.length(); ++k)
            statement_.plans[k].is_turned = is_turned_ && width > 1 && turns(k, shape_.tile_pitch);
        return trace_alignment(statement_, shape_);
    }

    /// Measured on an H100. A turned group reads and writes runs of 256 bytes; any other is a brick, whose
    /// items find each other's rows in the cache.
    tile_shape on_gpu() const {
        const std::uint64_t width = shape_.width;
        tile_shape tile = {
            .across = TUNE("BA", 32),
            .down = TUNE("BD", 2),
            .slabs = TUNE("BS", 4),
            .height = TUNE("BH", std::min<std::uint64_t>(single_unroll(statement_), width == 1 ? 4 : 2)),
            .packs = TUNE("BP", 1)};
        if (is_turned_)
            tile = width == 1 ? tile_shape{.across = TUNE("UA", 8),
                                           .down = TUNE("UD", 32),
                                           .height = TUNE("UH", 1),
                                           .packs = TUNE("UP", 8)}
                              : tile_shape{.across = TUNE("TA", 16),
                                           .down = TUNE("TD", 16),
                                           .height = TUNE("TH", std::max<std::uint64_t>(width, 4)),
                                           .packs = TUNE("TP", 1)};
        if (slabs_.size() < 4 * tile.slabs) tile.down *= std::exchange(tile.slabs, 1);
        for (std::uint64_t* items : {&tile.slabs, &tile.down, &tile.across}) {
            while (*items > 1 && tile.across * tile.down * tile.slabs > kernels_.group_limit()) *items /= 2;
        }
        return tile;
    }

    /// A turned block reads and writes whole cache lines.
    tile_shape on_cpu() const {
        const std::uint64_t width = shape_.width;
        const std::uint64_t side = std::max<std::uint64_t>(64 / bytes_of(kernels_.own().result), width);
        const std::uint64_t packs = std::min<std::uint64_t>(side, 16) / std::min<std::uint64_t>(width, 16);
        return is_turned_ ? tile_shape{.height = TUNE("CH", packs * width), .packs = TUNE("CP", packs)}
                          : tile_shape{};
    }

    void launch_if_it_pays() {
        const bool is_gpu = kernels_.is_gpu();
        if (!try_width(pack_width(kernels_.context, statement_.nodes)) && is_gpu) try_width(1);
        // A GPU's flat loop hides the divisions of aligned packs.
        if (is_gpu && !is_turned_ && !wants_neighbours_ && (shape_.width > 1 || TUNE("FLAT", 0))) return;
        const tile_shape tile = is_gpu ? on_gpu() : on_cpu();
        const std::uint64_t block_columns = tile.across * tile.packs * shape_.width,
                            block_rows = tile.down * tile.height;
        const std::uint64_t blocks_across = divide_up(columns_, block_columns),
                            blocks_down = divide_up(rows_.extent, block_rows);
        // Tiles that are mostly empty lose to the flat loop.
        if (3 * columns_ * rows_.extent < 2 * blocks_across * block_columns * blocks_down * block_rows &&
            !(is_turned_ && blocks_across > 1 && blocks_down > 1))
            return;

        constexpr std::uint64_t cpu_packs = 4096;
        const std::uint64_t steps_across =
            is_gpu ? 1 : std::min(blocks_across, is_turned_ ? TUNE("CA", 4) : cpu_packs);
        const std::uint64_t steps_down =
            is_gpu ? 1 : divide_up(TUNE("CT", cpu_packs), steps_across * tile.height * tile.packs);
        const std::uint64_t tiles_across = divide_up(blocks_across, steps_across),
                            tiles_down = divide_up(blocks_down, steps_down);
        shape_.group_size = tile.across * tile.down * tile.slabs;
        shape_.unroll = static_cast<int>(std::min<std::uint64_t>(
            tile.height * tile.packs, is_gpu && max_unroll(statement_) > 1 ? TUNE("TU", 8) : 1));

        kernel_inputs& inputs = kernels_.begin(shape_).write(tile_loop);
        inputs.define("ACROSS", tile.across).define("DOWN", tile.down).define("SLABS", tile.slabs);
        inputs.define("HEIGHT", tile.height).define("PACKS", tile.packs);
        is_gpu ? inputs.define("STEPS_ACROSS", 1).define("STEPS_DOWN", 1)
               : inputs.write("#define STEPS_ACROSS iterations\n#define STEPS_DOWN groups\n");
        inputs.pass("const vx_index", "tile_columns", columns_)
            .pass("const vx_index", "tile_rows", rows_.extent);
        inputs.pass("const vx_index", "tile_pitch", rows_.stride);
        inputs.pass("const vx_index", "tiles_across", tiles_across)
            .pass("const vx_index", "tiles_down", tiles_down);
        inputs.define_map(0, slabs_);
        inputs.define_quotient(1, 1, tiles_across, false);
        inputs.define_quotient(1, 2, tiles_across * tiles_down, false);
        list_turned(inputs);
        kernels_.launch("evaluate",
                        tiles_across * tiles_down * divide_up(slabs_.size(), tile.slabs) * shape_.group_size,
                        {slabs_.size(), steps_across, steps_down});
    }

    void list_turned(kernel_inputs& inputs) const {
        inputs.write("#define TURN_ALL");
        for (inputs.k = 0; inputs.k < statement_.length(); ++inputs.k) {
            if (statement_.plans[inputs.k].is_turned) inputs.write(" TURN_$k");
        }
        inputs.k = kernels_.k;
        inputs.write("\n");
        for (inputs.k = 0; inputs.k < statement_.length(); ++inputs.k) {
            if (statement_.plans[inputs.k].is_turned) inputs.write(turn_pattern);
        }
    }

    launcher kernels_;
    bound_statement& statement_;
    program_shape shape_;
    /// All three count positions.
    std::uint64_t columns_ = 0;
    axis rows_ = {};
    layout slabs_;
    bool is_turned_ = false, wants_neighbours_ = false;
};

}  // namespace vexlite::detail
