#pragma once

// Shaping and launching the tiles of a statement with index maps.

#include <algorithm>
#include <utility>

#include <vexlite/arrays/tile_axes.hpp>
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
        if (tiles.axes_.columns > 0) tiles.kernels_.fit([&] { tiles.launch_if_it_pays(); }, digest() << 1);
        for (node_plan& each : statement.plans) each.is_turned = false;
        return tiles.kernels_.has_launched;
    }

private:
    explicit tile_launch(bound_statement& statement)
        : kernels_(statement, statement.length() - 1, true), statement_(statement), axes_(statement) {}

    /// Marks the nodes that are turned, and returns whether all packs are aligned.
    bool try_width(int width) {
        shape_ = {.width = width,
                  .results_aligned =
                      axes_.columns % width == 0 && (!axes_.has_turned || axes_.rows.extent % width == 0),
                  .streams_results = true,
                  .tile_columns = axes_.columns,
                  .tile_pitch = static_cast<std::uint64_t>(axes_.rows.stride),
                  .walks_down = axes_.has_turned};
        turned_bytes_ = 0;
        for (int k = 0; k < statement_.length(); ++k) {
            if ((statement_.plans[k].is_turned = axes_.is_turned(k)))
                turned_bytes_ += bytes_of(statement_.nodes[k].result);
        }
        return trace_alignment(statement_, shape_);
    }

    /// Measured on an H100 and an H200. A turned tile reads and writes runs of 256 bytes; any other is a
    /// brick, whose items find each other's rows in the cache.
    tile_shape on_gpu() const {
        const std::uint64_t width = shape_.width;
        tile_shape tile = {.across = 32, .down = 2, .slabs = 4, .height = 2};
        if (axes_.has_turned) {
            tile = width > 1 ? tile_shape{.across = 16, .down = 16, .height = 4}
                             : tile_shape{.across = 64, .down = 4, .height = 8};
        } else if (width == 1) {
            tile.height = single_unroll(statement_) > 1 ? 8 : 1;
            if (axes_.columns >= 384) tile = {.across = 128, .slabs = 2, .height = tile.height};
        }
        if (axes_.slabs.size() < 4 * tile.slabs) tile.down *= std::exchange(tile.slabs, 1);
        const auto is_too_large = [&] {
            return tile.across * tile.down * tile.slabs > kernels_.group_limit() ||
                   tile.across * width * tile.down * tile.height * turned_bytes_ >
                       kernels_.context.device.facts().local_memory / 2;
        };
        while (is_too_large() && tile.across * tile.down * tile.slabs > 1)
            (tile.slabs > 1 ? tile.slabs : tile.down >= tile.across ? tile.down : tile.across) /= 2;
        if (axes_.has_turned) tile.height = std::max(tile.height, width / tile.down);
        return tile;
    }

    /// A turned block is large, so that memory is read and written in long runs, but stays in the caches.
    tile_shape on_cpu() const {
        std::uint64_t side = 128;
        while (side > 16 && side * side * turned_bytes_ > 128 << 10) side /= 2;
        return axes_.has_turned ? tile_shape{.height = side, .packs = side / shape_.width} : tile_shape{};
    }

    void launch_if_it_pays() {
        const bool is_gpu = kernels_.is_gpu(), is_large = axes_.has_turned && !is_gpu;
        const bool stores_lines = !axes_.has_turned && has_many_targets(statement_.nodes);
        if (!try_width(pack_width(kernels_.context, statement_.nodes, stores_lines)) && is_gpu) try_width(1);
        // A GPU's flat loop hides the divisions of aligned packs.
        if (is_gpu && !axes_.has_turned && !axes_.has_nearby_rows && shape_.width > 1) return;
        const tile_shape tile = is_gpu ? on_gpu() : on_cpu();
        const bool is_skewed = is_gpu && !axes_.has_turned && shape_.width == 1;
        const node_plan& target = statement_.plans.back();
        const std::uint64_t skew =
            is_skewed ? (target.elements.offset + (target.map ? target.map->chain[0].offset : 0)) % 8 : 0;
        const std::uint64_t columns = tile.across * tile.packs * shape_.width, rows = tile.down * tile.height;
        const std::uint64_t blocks_across = divide_up(axes_.columns + skew, columns),
                            blocks_down = divide_up(axes_.rows.extent, rows);
        // Tiles that are mostly empty lose to the flat loop, sooner if that reads memory in order.
        const std::uint64_t used = axes_.columns * axes_.rows.extent,
                            room = blocks_across * columns * blocks_down * rows;
        if (is_large ? axes_.columns < 8 : (axes_.has_turned ? 8 : 3) * used < 2 * room) return;

        constexpr std::uint64_t cpu_packs = 4096;
        const std::uint64_t steps_across = is_gpu || is_large ? 1 : std::min(blocks_across, cpu_packs);
        const std::uint64_t steps_down =
            is_gpu ? 1 : divide_up(cpu_packs, steps_across * tile.height * tile.packs);
        const std::uint64_t tiles_across = divide_up(blocks_across, steps_across),
                            tiles_down = divide_up(blocks_down, steps_down);
        shape_.group_size = tile.across * tile.down * tile.slabs;
        shape_.unroll = is_gpu && max_unroll(statement_) > 1
                            ? static_cast<int>(std::min<std::uint64_t>(tile.height, 8))
                            : 1;

        kernel_inputs& inputs = kernels_.begin(shape_).carry("const vx_index", "row_start");
        inputs.define("ACROSS", tile.across)
            .define("DOWN", tile.down)
            .define("SLABS", tile.slabs)
            .define("HEIGHT", tile.height)
            .define("PACKS", tile.packs);
        inputs.define("LARGE", is_large).define("SLABS_FIRST", !is_gpu && !is_large);
        inputs.define("MIRRORS",
                      is_gpu && columns == rows && tiles_across == tiles_down && meets_mirror_image());
        inputs.define("STEPS_BACK", !is_gpu && !is_large && !shape_.results_aligned &&
                                        axes_.columns >= columns && !reads_a_target());
        is_gpu ? inputs.define("STEPS_ACROSS", 1).define("STEPS_DOWN", 1)
               : inputs.write("#define STEPS_ACROSS iterations\n#define STEPS_DOWN groups\n");
        is_skewed ? inputs.pass("const vx_index", "SKEW", skew) : inputs.define("SKEW", 0);
        inputs.pass("const vx_index", "tile_columns", axes_.columns)
            .pass("const vx_index", "tile_rows", axes_.rows.extent);
        inputs.pass("const vx_index", "tile_pitch", axes_.rows.stride);
        inputs.pass("const vx_index", "tiles_across", tiles_across)
            .pass("const vx_index", "tiles_down", tiles_down);
        inputs.define_map(0, axes_.slabs);
        inputs.define_quotient(1, 1, tiles_across, false);
        inputs.define_quotient(1, 2, tiles_across * tiles_down, false);
        describe_nodes(inputs.write(tile_loop));
        kernels_.launch(
            "evaluate",
            tiles_across * tiles_down * divide_up(axes_.slabs.size(), tile.slabs) * shape_.group_size,
            {axes_.slabs.size(), steps_across, steps_down});
    }

    bool is_in_memory(int k) const {
        return statement_.nodes[k].frame == main_frame && statement_.nodes[k].is_vector() &&
               !statement_.repeats(k);
    }

    bool reads_a_target() const {
        for (int k = 0; k < statement_.length(); ++k) {
            if (stage_around(statement_, k) < 0 && meets_target(statement_, k, false)) return true;
        }
        return false;
    }

    /// Whether an array is read both turned and as it is.
    bool meets_mirror_image() const {
        const std::vector<node_plan>& plans = statement_.plans;
        for (int k = 0; k < statement_.length(); ++k) {
            for (int other = 0; other < statement_.length() && plans[k].is_turned; ++other) {
                if (is_in_memory(other) && !plans[other].is_turned && plans[other].memory == plans[k].memory)
                    return true;
            }
        }
        return false;
    }

    /// Whether it is too large for a CPU's caches, and neither aligned packs nor a nearby view fetch it
    /// ahead.
    bool needs_fetching(int k) const {
        const node_plan& own = statement_.plans[k];
        if (!is_in_memory(k) ||
            own.elements.span() * bytes_of(statement_.nodes[k].result) <
                kernels_.context.tuned.streaming_bytes ||
            (own.aligned && (!axes_.has_turned || statement_.nodes[k].is_target())))
            return false;
        for (int other = 0; other < statement_.length() && !axes_.has_turned; ++other) {
            const node_plan& ahead = statement_.plans[other];
            if (is_in_memory(other) && ahead.memory == own.memory &&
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
        };
        const bool shares = kernels_.is_gpu() && axes_.has_turned;
        for_each(true, [&](int k) {
            inputs.write(shares ? share_pattern : turn_pattern).write("#define FETCH_TURNED_$k");
            needs_fetching(k) ? inputs.write(" vx_fetch_early(VX_BASE_$k + VX_HERE_$k(VX_WIDTH));\n")
                              : inputs.write("\n");
        });
        shares ? inputs.write("#define TURN_ALL\n#define SHARE_ALL")
               : inputs.write("#define SHARE_ALL\n#define TURN_ALL");
        for_each(true, [&](int /*k*/) { inputs.write(" TURN_$k"); });
        if (shares) inputs.write(" barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
        inputs.write("\n#define FETCH_AHEAD");
        for_each(false, [&](int k) {
            if (!needs_fetching(k)) return;
            axes_.has_turned
                ? inputs.write(" { TILE_PLACE(held / PACKS + 2, held % PACKS * VX_WIDTH) vx_fetch_early(")
                : inputs.write(" { TILE_PLACE(0, 0) vx_read_ahead(");
            statement_.plans[k].map ? inputs.write("VX_BASE_$k + VX_HERE_$k(0)); }")
            : statement_.nodes[k].takes(takes_stride)
                ? inputs.write("VX_BUFFER_$k + VX_START_$k + i * VX_STEP_$k); }")
                : inputs.write("VX_BUFFER_$k + i); }");
        });
        inputs.write("\n");
    }

    launcher kernels_;
    bound_statement& statement_;
    tile_axes<> axes_;
    program_shape shape_;
    /// For one position.
    std::uint64_t turned_bytes_ = 0;
};

}  // namespace vexlite::detail
