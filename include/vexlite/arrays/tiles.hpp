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
        return statement_.shape && statement_.nodes[k].frame == main_frame && statement_.plans[k].is_inline &&
               !statement_.plans[k].map && statement_.bindings[k].request->reads_nearby_rows();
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

    std::uint64_t target_start() const {
        const node_plan& target = statement_.plans.back();
        return target.elements.offset + (target.map ? target.map->chain[0].offset : 0);
    }

    bool reads_a_target() const {
        for (int k = 0; k < statement_.length(); ++k) {
            if (stage_around(statement_, k) < 0 && meets_target(statement_, k, false)) return true;
        }
        return false;
    }

    /// Whether an array is read both turned and as it is.
    bool meets_mirror_image() const {
        const auto is_read = [&](int k) {
            return statement_.nodes[k].frame == main_frame && is_vector_operand(statement_.nodes[k]);
        };
        for (int k = 0; k < statement_.length(); ++k) {
            for (int other = 0; other < statement_.length() && is_read(k) && turns(k, shape_.tile_pitch);
                 ++other) {
                if (is_read(other) && !turns(other, shape_.tile_pitch) &&
                    statement_.plans[other].memory == statement_.plans[k].memory)
                    return true;
            }
        }
        return false;
    }

    /// Marks the nodes that are turned, and returns whether all packs are aligned.
    bool try_width(int width) {
        shape_ = {.width = width,
                  .results_aligned = columns_ % width == 0 && (!is_turned_ || rows_.extent % width == 0),
                  .streams_results = true,
                  .tile_columns = columns_,
                  .tile_pitch = static_cast<std::uint64_t>(rows_.stride),
                  .walks_down = is_turned_};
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
            tile = width == 1 ? tile_shape{.across = TUNE("UA", 16),
                                           .down = TUNE("UD", 16),
                                           .height = TUNE("UH", 1),
                                           .packs = TUNE("UP", 4)}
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

    /// A turned block is large, so that memory is read and written in long runs, but stays in the caches.
    tile_shape on_cpu() const {
        std::uint64_t bytes = 0, side = 128;
        for (int k = 0; k < statement_.length(); ++k)
            bytes += statement_.plans[k].is_turned ? bytes_of(statement_.nodes[k].result) : 0;
        while (side > 16 && side * side * bytes > 128 << 10) side /= 2;
        return is_turned_ ? tile_shape{.height = side, .packs = side / shape_.width} : tile_shape{};
    }

    void launch_if_it_pays() {
        const bool is_gpu = kernels_.is_gpu();
        if (!try_width(TUNE("W", pack_width(kernels_.context, statement_.nodes))) && is_gpu) try_width(1);
        // A GPU's flat loop hides the divisions of aligned packs.
        if (is_gpu && !is_turned_ && !wants_neighbours_ && (shape_.width > 1 || TUNE("FLAT", 0))) return;
        const tile_shape tile = is_gpu ? on_gpu() : on_cpu();
        const std::uint64_t block_columns = tile.across * tile.packs * shape_.width,
                            block_rows = tile.down * tile.height;
        const bool is_skewed = !is_turned_ && is_gpu && shape_.width == 1 && TUNE("K", 1);
        const std::uint64_t skew = is_skewed ? target_start() % TUNE("KM", 8) : 0;
        const std::uint64_t blocks_across = divide_up(columns_ + skew, block_columns),
                            blocks_down = divide_up(rows_.extent, block_rows);
        const bool is_large = is_turned_ && !is_gpu;
        // Tiles that are mostly empty lose to the flat loop.
        const bool is_filled = is_large ? columns_ >= 8
                                        : 3 * columns_ * rows_.extent >=
                                              2 * blocks_across * block_columns * blocks_down * block_rows;
        if (!is_filled && !(is_turned_ && blocks_across > 1 && blocks_down > 1)) return;

        constexpr std::uint64_t cpu_packs = 4096;
        const std::uint64_t steps_across = is_gpu || is_large ? 1 : std::min(blocks_across, cpu_packs);
        const std::uint64_t steps_down =
            is_gpu ? 1 : divide_up(cpu_packs, steps_across * tile.height * tile.packs);

        const std::uint64_t tiles_across = divide_up(blocks_across, steps_across),
                            tiles_down = divide_up(blocks_down, steps_down);
        shape_.group_size = tile.across * tile.down * tile.slabs;
        shape_.unroll = static_cast<int>(std::min<std::uint64_t>(
            tile.height * tile.packs, is_gpu && max_unroll(statement_) > 1 ? TUNE("TU", 8) : 1));

        kernel_inputs& inputs =
            kernels_.begin(shape_)
                .define("LARGE", is_large)
                .define("SLABS_FIRST", TUNE("SF", !is_gpu && !is_large))
                .define("MIRRORS", TUNE("M", is_gpu && block_columns == block_rows &&
                                                 tiles_across == tiles_down && meets_mirror_image()))
                .write(tile_loop);
        inputs.define("ACROSS", tile.across).define("DOWN", tile.down).define("SLABS", tile.slabs);
        inputs
            .define("STEPS_BACK", !is_gpu && !is_large && !shape_.results_aligned &&
                                      columns_ >= block_columns && !reads_a_target())
            .define("HEIGHT", tile.height)
            .define("PACKS", tile.packs);
        is_gpu ? inputs.define("STEPS_ACROSS", 1).define("STEPS_DOWN", 1)
               : inputs.write("#define STEPS_ACROSS iterations\n#define STEPS_DOWN groups\n");
        inputs.pass("const vx_index", "tile_columns", columns_)
            .pass("const vx_index", "tile_rows", rows_.extent);
        is_skewed ? inputs.write("#define SKEW skew\n").pass("const vx_index", "skew", skew)
                  : inputs.define("SKEW", 0);
        inputs.pass("const vx_index", "tile_pitch", rows_.stride);
        inputs.pass("const vx_index", "tiles_across", tiles_across)
            .pass("const vx_index", "tiles_down", tiles_down);
        inputs.define_map(0, slabs_);
        inputs.define_quotient(1, 1, tiles_across, false);
        inputs.define_quotient(1, 2, tiles_across * tiles_down, false);
        describe_nodes(inputs.carry("const vx_index", "row_start"));
        kernels_.launch("evaluate",
                        tiles_across * tiles_down * divide_up(slabs_.size(), tile.slabs) * shape_.group_size,
                        {slabs_.size(), steps_across, steps_down});
    }

    /// Whether it is too large for a CPU's caches, and neither aligned packs nor a nearby view fetch it
    /// ahead.
    bool needs_fetching(int k) const {
        const auto is_stream = [&](int each) {
            const node& n = statement_.nodes[each];
            return n.frame == main_frame && n.is_vector() && !statement_.repeats(each) &&
                   statement_.plans[each].elements.span() * bytes_of(n.result) >=
                       kernels_.context.tuned.streaming_bytes;
        };
        const node_plan& own = statement_.plans[k];
        if (!is_stream(k) || (own.aligned && (!is_turned_ || statement_.nodes[k].is_target()))) return false;
        for (int other = 0; other < statement_.length() && !is_turned_; ++other) {
            const node_plan& ahead = statement_.plans[other];
            if (is_stream(other) && ahead.memory == own.memory &&
                ahead.elements.offset - own.elements.offset - 1 < own.elements.span() / 8)
                return false;
        }
        return true;
    }

    void describe_nodes(kernel_inputs& inputs) const {
        const auto for_each = [&](bool is_turned, const auto& describe) {
            for (inputs.k = 0; inputs.k < statement_.length(); ++inputs.k) {
                if (statement_.plans[inputs.k].is_turned == is_turned) describe(inputs.k);
            }
            inputs.k = kernels_.k;
            inputs.write("\n");
        };
        for_each(true, [&](int k) {
            inputs.write(turn_pattern).write("#define FETCH_TURNED_$k");
            needs_fetching(k) ? inputs.write(" vx_fetch_early(VX_BUFFER_$k + VX_HERE_$k(VX_WIDTH));\n")
                              : inputs.write("\n");
        });
        inputs.write("#define TURN_ALL");
        for_each(true, [&](int /*k*/) { inputs.write(" TURN_$k"); });
        inputs.write("#define FETCH_AHEAD");
        for_each(false, [&](int k) {
            if (!needs_fetching(k)) return;
            is_turned_ ? inputs.write(" { TILE_PLACE(held / PACKS + 2, held % PACKS * VX_WIDTH) "
                                      "vx_fetch_early(VX_BUFFER_$k + ")
                       : inputs.write(" { TILE_PLACE(0, 0) vx_read_ahead(VX_BUFFER_$k + ");
            statement_.plans[k].map                   ? inputs.write("VX_HERE_$k(0)); }")
            : statement_.nodes[k].takes(takes_stride) ? inputs.write("VX_START_$k + i * VX_STEP_$k); }")
                                                      : inputs.write("i); }");
        });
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
