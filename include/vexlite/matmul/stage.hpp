#pragma once

// Launching a product.

#include <memory>

#include <vexlite/matmul/schedule.hpp>
#include <vexlite/matmul/text.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class product_runner {
public:
    product_runner(launcher& kernels, product_geometry geometry)
        : kernels_(kernels),
          context_(kernels.context),
          job_(std::move(geometry)),
          value_(kernels.own().result),
          units_(context_.device.facts().compute_units),
          is_capped_(context_.limits().loop_budget != no_limit),
          most_terms_(is_capped_ ? 512 : 1 << 16) {}

    void run() {
        const std::uint64_t shorter = std::min(job_.rows(), job_.columns());
        const bool is_gpu = kernels_.is_gpu() || is_capped_;
        // A CPU streams a row-major matrix behind a vector best as blocks.
        const bool is_thin = is_gpu ? shorter <= 4 || kernels_.group_limit() < 16
                                    : shorter == 1 && longer_factor().lies_along_depth();
        if (is_thin || job_.rows() * job_.columns() <= (is_gpu ? 256 : 64)) {
            multiply_thin();
        } else if (!is_gpu) {
            multiply_blocks();
        } else if (!try_tensor_cores()) {
            multiply_tiles();
        }
        if (slices_ > 1) add_slices();
    }

private:
    const factor_layout& longer_factor() const { return job_.factors[job_.rows() > job_.columns() ? 0 : 1]; }
    int operand(int side) const { return operand_of(kernels_.statement.nodes, kernels_.k, side); }

    /// That of a whole register on a CPU, and of one access on a GPU.
    int widest_pack() const {
        const std::size_t bytes = kernels_.is_gpu() ? 16 : context_.tuned.register_bytes;
        const int allowed =
            count_costing(kernels_.statement, cost::heavy) > 0 ? context_.limits().max_heavy_width : 16;
        const bool has_complex =
            std::any_of(kernels_.statement.nodes.begin(), kernels_.statement.nodes.end(),
                        [](const node& n) { return is_complex(n.result) || is_complex(n.used_as); });
        if ((kernels_.is_gpu() || is_capped_) && is_complex(value_)) return 1;
        return std::min({static_cast<int>(bytes / bytes_of(real_of(value_))), has_complex ? 8 : 16, allowed,
                         context_.limits().max_width});
    }

    /// Sets `slices_` to about `wanted`, and describes the job. A GPU reads and writes only aligned packs.
    kernel_inputs& begin(program_shape shape, std::uint64_t wanted, std::array<bool, 2> along_depth) {
        const std::uint64_t slice_depth =
            divide_up(divide_up(std::max<std::uint64_t>(job_.depth(), 1), wanted), slice_granule) *
            slice_granule;
        slices_ = std::max<std::uint64_t>(divide_up(job_.depth(), slice_depth), 1);
        if (slices_ > 1) sums_ = &context_.memory.borrow(slices_ * job_.results(), bytes_of(value_));
        shape.long_indices = needs_long_sums_ |=
            slices_ * job_.results() >= short_index_limit || job_.depth() >= short_index_limit;
        shape.results_aligned = job_.columns() % shape.width == 0;
        shape.operands_aligned = shape.group_size > 1;
        kernel_inputs& inputs = kernels_.begin(shape);
        for (int side = 0; side < 2; ++side) {
            const factor_layout& factor = job_.factors[side];
            const bool is_run = (along_depth[side] ? factor.depth : factor.lines).stride == 1;
            inputs.define_map(side, factor.batches);
            inputs
                .write("#define ALONG_DEPTH_$a $b\n#define READS_PACKS_$a $c\n", side, along_depth[side],
                       shape.group_size == 1 ? is_run : factor.has_packs(shape.width, along_depth[side]))
                .pass("const vx_index", "line_stride_$a", factor.lines.stride, side)
                .pass("const vx_index", "depth_stride_$a", factor.depth.stride, side);
        }
        return inputs.define("SPLITS", slices_ > 1)
            .define("SWAPS", swaps_)
            .define("WRITES_PACKS", shape.results_aligned)
            .pass("const vx_index", "product_rows", job_.rows())
            .pass("const vx_index", "product_columns", job_.columns())
            .pass("const vx_index", "product_depth", job_.depth())
            .pass("const vx_index", "product_size", job_.results())
            .pass("const vx_index", "slice_depth", slice_depth)
            .pass("const vx_index", "slice_count", slices_)
            .pass("global vx_stored_$scalar*", "slice_sums", sums_);
    }

    kernel_inputs& begin(const program_shape& shape, std::uint64_t wanted) {
        return begin(shape, wanted, {job_.factors[0].lies_along_depth(), job_.factors[1].lies_along_depth()});
    }

    void launch(std::string_view text, std::string_view name, std::uint64_t groups,
                std::initializer_list<kernel_value> arguments = {}) {
        kernels_.build([&] { return std::string(text); });
        kernels_.launch(name, groups * slices_ * context_.inputs.shape.group_size, arguments);
    }

    void multiply_thin(bool adds_slices = false) {
        // A matrix times a vector is that vector times the transposed matrix.
        swaps_ = job_.columns() == 1;
        if (swaps_) std::swap(job_.factors[0], job_.factors[1]);
        const factor_layout &left = job_.factors[0], &right = job_.factors[1];
        const bool along_depth = !adds_slices && longer_factor().lies_along_depth() && job_.depth() >= 32;
        // Across the lines, large groups fill a GPU without slices, which would cost a second launch.
        const std::size_t wanted = !kernels_.is_gpu() ? 1 : along_depth || job_.depth() < 256 ? 256 : 1024;
        const std::size_t group_size =
            std::bit_floor(std::min(wanted, kernels_.group_limit(widest_pack() * bytes_of(value_))));
        const auto fits = [&](int width) {
            if (!along_depth)
                return group_size == 1 ? right.lines.stride == 1 && job_.columns() % width == 0
                                       : right.has_packs(width, false);
            return group_size == 1 ? left.depth.stride == 1 && right.depth.stride == 1
                                   : left.has_packs(width, true) && right.has_packs(width, true);
        };
        int width = widest_pack();
        while (width > 1 && !fits(width)) width /= 2;

        const std::uint64_t sums = job_.results() / (along_depth ? 1 : width),
                            steps = job_.depth() / (along_depth ? width : 1);
        const std::uint64_t busy = units_ * (group_size > 256 ? 1024 / group_size : 4);
        // Eight neighbouring packs make a line of the cache.
        const std::uint64_t across = std::min(
            {2 * busy * group_size / sums, group_size / std::min<std::uint64_t>(sums, 8), steps / 16});
        const std::uint64_t along = steps >= 1024 ? 256 : steps >= 64 ? 32 : 4;
        const std::uint64_t team =
            std::bit_floor(std::clamp<std::uint64_t>(along_depth ? along : across, 1, group_size));
        const std::uint64_t iterations = group_size > 1 || is_capped_ ? 1 : divide_up(1 << 14, steps + 4);
        const std::uint64_t groups = divide_up(sums, iterations * (group_size / team));
        const std::uint64_t least = (group_size > 1 ? 16 : 1 << 13) * team * (along_depth ? width : 1);
        const std::uint64_t slices =
            adds_slices ? 1 : slices_for(job_.depth(), groups, busy, least, most_terms_ * team);

        kernel_inputs& inputs = begin({.width = width,
                                       .group_size = group_size,
                                       .unroll = std::min<int>(4, context_.limits().max_unroll)},
                                      slices, {along_depth, along_depth});
        inputs.define("TEAM", static_cast<std::int64_t>(team))
            .define("ALONG_DEPTH", along_depth)
            .define("ADDS_SLICES", adds_slices);
        inputs.define_quotient(2, 1, job_.columns());
        inputs.define_quotient(2, 2, job_.rows() * job_.columns());
        launch(thin_product_text, "multiply_thin", groups, {groups, iterations});
    }

    /// As a row of ones times the matrix of the slices' sums, in a fixed order.
    void add_slices() {
        const layout one = {0, {{1, 1}}};
        const auto size = static_cast<std::int64_t>(job_.results());
        job_.factors = {factor_layout{one, {1, 0}, {slices_, 0}},
                        {one, {job_.results(), 1}, {slices_, size}}};
        multiply_thin(true);
    }

    void multiply_tiles() {
        const product_tile tile = quickest(portable_tiles(context_, bytes_of(value_), kernels_.group_limit()),
                                           job_, units_, most_terms_);
        const int width = std::min(widest_pack(), static_cast<int>(tile.own_columns));
        // Simulated devices take long to build a large kernel, and gain nothing by it.
        const bool unrolls = context_.limits().max_heavy_width > 1 && !context_.device.is_cpu() &&
                             !context_.limits().emulates_fp64;
        begin({.width = width, .group_size = host_size(tile.parts()), .unroll = unrolls ? 2 : 1}, tile.slices)
            .write("#define TILE $a\n#define DEPTH $b\n", tile.rows, tile.depth)
            .write("#define ITEM_0 $a\n#define ITEM_1 $b\n", tile.own_rows, tile.own_columns)
            .define("UNROLLS_STORES", unrolls && job_.columns() % width == 0 &&
                                          count_costing(kernels_.statement, cost::heavy) +
                                                  count_costing(kernels_.statement, cost::looping) ==
                                              0);
        launch(tiled_product_text, "multiply_tiles", tile.count_in(job_));
    }

    void multiply_blocks() {
        const matmul_tuning& tuned = context_.tuned.matmul;
        const int width = widest_pack();
        // Three quarters of the registers hold sums. A complex pack takes two.
        const std::uint64_t panel_packs = is_complex(value_) ? 1 : 2, panel = panel_packs * width;
        const std::uint64_t strip = context_.tuned.register_bytes > 32 ? 12 : is_complex(value_) ? 4 : 6;
        const std::uint64_t panels = divide_up(tuned.row_bytes, panel * bytes_of(value_)),
                            strips = divide_up(tuned.tile, strip);
        // Blocks are of one size, and as many as keep all cores busy to the end.
        const auto evenly = [](std::uint64_t lines, std::uint64_t unit, std::uint64_t most) {
            return divide_up(divide_up(lines, unit), divide_up(lines, unit * most)) * unit;
        };
        product_tile block = {evenly(job_.rows(), strip, strips), evenly(job_.columns(), panel, panels), 1, 1,
                              1};
        while (block.count_in(job_) < 4 * units_ && block.count_in(job_) % units_ != 0 &&
               block.rows > 8 * strip)
            block.rows = evenly(job_.rows(), strip, block.rows / strip - 1);
        begin({.width = width, .group_size = 1},
              slices_for(job_.depth(), block.count_in(job_), units_, 4096, most_terms_))
            .write("#define STRIP $a\n#define STRIPS $b\n#define DEPTH $c\n", strip, strips, tuned.depth)
            .write("#define PANEL_PACKS $a\n#define PANELS $b\n", panel_packs, panels);
        launch(blocked_product_text, "multiply_blocks", block.count_in(job_), {block.rows, block.columns});
    }

    std::optional<tensor_input> input_for_tensor_cores() const {
        const type left = kernels_.statement.nodes[operand(0)].result,
                   right = kernels_.statement.nodes[operand(1)].result;
        if (left == right && left == type::f16) return tensor_input::half;
        if (left == right && left == type::bf16) return tensor_input::bfloat;
        if (value_ == type::f32 && job_.precision == matmul_precision::tf32) return tensor_input::tf32;
        // Elsewhere three products of parts are slower than a plain one, and this size of doubles is missing.
        const unsigned generation = context_.device.facts().nvidia_generation;
        if (!is_floating(value_) || context_.limits().emulates_fp64 || (generation != 9 && generation != 10))
            return std::nullopt;
        return value_ == type::f32 ? tensor_input::split_float : tensor_input::real_double;
    }

    /// The elements that one asynchronous copy takes from a factor, which must be memory of the right type.
    std::int64_t copied_at_once(int side, type element) const {
        const node_plan& own = kernels_.statement.plans[operand(side)];
        if (own.memory == nullptr || own.map || own.elements.stride() != 1 || own.memory->element != element)
            return 0;
        const factor_layout& factor = job_.factors[side];
        const std::uint64_t chunk = 16 / bytes_of(element);
        const bool is_aligned = own.memory->is_aligned && own.elements.offset % chunk == 0 &&
                                factor.has_packs(chunk, factor.lies_along_depth());
        return is_aligned ? static_cast<std::int64_t>(chunk) : is_narrow(element) ? 0 : 1;
    }

    bool try_tensor_cores() {
        const std::optional<tensor_input> input = input_for_tensor_cores();
        if (!context_.limits().has_tensor_cores || !input || std::min(job_.rows(), job_.columns()) <= 32 ||
            job_.depth() < 128)
            return false;
        const std::vector<product_tile> tiles =
            tensor_tiles(*input, context_.most_local_memory(), kernels_.group_limit());
        if (tiles.empty()) return false;
        const product_tile tile = quickest(tiles, job_, units_, most_terms_);
        kernel_inputs& inputs =
            begin({.width = widest_pack(), .group_size = host_size(32 * tile.parts())}, tile.slices);
        inputs
            .write("#define LINES_0 $a\n#define LINES_1 $b\n#define STAGES $c\n", tile.rows, tile.columns,
                   tile.depth)
            .write("#define WARP_LINES_0 $a\n#define WARP_LINES_1 $b\n#define INPUT $c\n", tile.own_rows,
                   tile.own_columns, static_cast<int>(*input));
        for (int side = 0; side < 2; ++side) {
            const node& factor = kernels_.statement.nodes[operand(side)];
            const std::int64_t copies =
                copied_at_once(side, *input < tensor_input::tf32 ? factor.result : value_);
            inputs.write("#define COPIES_$a $b\n#define MEMORY_$a (global const void*)", side, copies);
            copies == 0                  ? inputs.write("0\n")
            : factor.takes(takes_stride) ? inputs.write("(VX_BUFFER_$a + VX_START_$a)\n", operand(side))
                                         : inputs.write("VX_BUFFER_$a\n", operand(side));
        }
        launch(concat(tensor_instructions_text, tensor_product_text), "multiply_tensors",
               tile.count_in(job_));
        return true;
    }

    launcher& kernels_;
    context_state& context_;
    product_geometry job_;
    type value_;
    std::uint64_t units_;
    bool is_capped_;
    std::uint64_t most_terms_;
    std::uint64_t slices_ = 1;
    const numbered_buffer* sums_ = nullptr;
    bool swaps_ = false, needs_long_sums_ = false;
};

template <class Lazy>
struct matmul_stage final : stage_with<product_geometry> {
    using stage_with::stage_with;

    std::string_view name() const override { return "matmul"; }

    std::uint64_t size(std::span<std::uint64_t> /*operands*/) const override { return options.results(); }

    bool identify(digest& key) const override {
        for (const auto& [batches, lines, depth] : options.factors) {
            key << batches.offset << batches.axes.size() << lines.extent << lines.stride << depth.extent
                << depth.stride;
            for (const axis& each : batches.axes) key << each.extent << each.stride;
        }
        return key << static_cast<int>(options.precision), true;
    }

    void run(launcher& kernels) const override { product_runner<Lazy>(kernels, options).run(); }
};

template <class Lazy>
stage_setting make_stage(const product_geometry& geometry) {
    return {std::make_shared<matmul_stage<Lazy>>(geometry)};
}

}  // namespace vexlite::detail
