#pragma once

// A stencil is always inline, so it fuses with whatever its statement does. Where it may store the targets,
// it does so from a kernel of its own, which computes blocks of neighbouring packs.

#include <algorithm>
#include <any>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include <vexlite/runtime/launcher.hpp>
#include <vexlite/stencil/options.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class stencil_stage final : public stage_with<stencil_taps> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return "stencil"; }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        const std::uint64_t needed =
            options.is_line ? operands[0] : options.grids * grid_.shape.rows * grid_.shape.cols;
        if (operands[0] == needed || operands[0] == unsized) return operands[0] = needed;
        throw size_error(concat("vexlite: a stencil's shape of ", grid_.shape.rows, " by ", grid_.shape.cols,
                                " has ", needed, " elements, and its operand has ", operands[0]));
    }

    bool is_inline() const override { return true; }
    bool reads_nearby_rows() const override { return has_planes(); }

    pack_reading reads_packs(const node_plan& /*plan*/, int width) const override {
        return !has_planes() || grid_.shape.cols % width == 0 ? pack_reading::aligned : pack_reading::singly;
    }

    /// Notes the table of weights, unless they are unrolled.
    void plan(bound_statement& statement, int k) const override {
        if (statement.repeats(k) || (!options.table && can_unroll(statement, k))) return;
        statement.plans[k].notes =
            &std::as_const(options.table ? protected_table(statement) : uploaded_table(statement, k)).buffer;
    }

    void describe(kernel_inputs& inputs, const bound_statement& statement, int k) const override {
        const node_plan& own = statement.plans[k];
        for (int axis = 0; axis < 3; ++axis) {
            const border edge = axis == 0 && !has_planes() ? border() : options.edges[axis];
            describe_edge(inputs, axis, static_cast<int>(edge.kind), {edge.value, statement.nodes[k].result});
        }
        inputs.define("VX_HAS_ROWS_$k", !options.is_line).define("VX_ROW_SKEW_$k", row_skew());
        inputs.define("VX_UP_$k", before(0))
            .define("VX_DOWN_$k", after(0))
            .define("VX_LEFT_$k", before(1))
            .define("VX_RIGHT_$k", after(1));
        const auto [cols, first, last] = interior_of(own.elements.size());
        describe_planes(inputs, own, cols);
        inputs.pass("const vx_index", "rows$k", grid_.shape.rows).pass("const vx_index", "cols$k", cols);
        inputs.pass("const vx_index", "first$k", first).pass("const vx_index", "last$k", last);
        if (own.notes.has_value())
            return void(inputs.pass("global const vx_stored_$work* vx_restrict", "weights$k",
                                    std::any_cast<const numbered_buffer*>(own.notes)));

        // Mesa crashes on an array in an argument, and a struct cannot be empty.
        inputs.write("typedef struct { vx_stored_$work w0");
        for (std::size_t tap = 1; tap < options.places.size(); ++tap) inputs.write(", w$a", tap);
        inputs.write("; } VX_WEIGHTS_$k;\n");
        inputs.pass("VX_WEIGHTS_$k", "weights$k",
                    options.weights.empty() ? kernel_value({}, statement.nodes[k].works_on)
                                            : kernel_value(options.weights));
        list_taps(inputs);
        // Near an edge each tap has branches, so many build far sooner as a loop over a list. llvmpipe would
        // run that loop for every element.
        const context_state& context = statement.context;
        if (options.places.size() > (context.tuned.is_gpu_shaped && !options.is_line ? 25U : 9U) &&
            context.limits().loop_budget == no_limit)
            inputs.define("VX_LISTED_$k", options.places.size());
        // Once for each cache line: the loads' own read-ahead would repeat for every row of the window.
        inputs.write("#define VX_READ_AHEAD_$k(i)");
        own.elements.size() * bytes_of(statement.nodes[k].result) >= statement.context.tuned.streaming_bytes
            ? write_fetches(inputs, statement, k, true)
            : void(inputs.write("\n"));
    }

    /// Launches nothing unless blocks pay, and cover nearly all of the grid.
    void run(launcher& kernels) const override {
        bound_statement& statement = kernels.statement;
        const bool is_gpu = kernels.is_gpu();
        // A GPU gains only from rows that share their loads.
        if (has_planes() || !suits_blocks(statement, kernels.k) || (is_gpu && grid_.window.rows == 1)) return;
        // With 64 bits, a CPU's compiler folds each term's offset into its load.
        const program_shape shape = {.width = pack_width(kernels.context, statement.nodes),
                                     .long_indices = !is_gpu,
                                     .operands_aligned = is_gpu,
                                     .streams_results = true};
        if (shape.width == 1 || (is_gpu && !trace_alignment(statement, shape))) return;
        const std::uint64_t width = shape.width;
        // A CPU's sums fill 8 registers of 32 bytes, or 4 where many taps would make that slow to build.
        const std::uint64_t packs =
            is_gpu ? 4 : (options.places.size() > 32 ? 16 : 32) / bytes_of(kernels.own().result);
        const auto [cols, first, last] = interior_of(statement.size);
        // Blocks start on cache lines, leave room for the aligned packs around a window, and meet one side
        // each.
        constexpr std::uint64_t widest_block = 64;
        const std::uint64_t begin = divide_up(first + 2 * width, 32) * 32;
        if (cols < widest_block + grid_.window.cols || last < begin + 2 * width) return;
        const std::uint64_t band = packs * (is_gpu ? cols - row_skew() : width);
        const std::uint64_t covered = (last - 2 * width - begin) / band * band;
        if (statement.size - covered > statement.size / 12) return;

        const std::uint64_t iterations = is_gpu ? 1 : 256;
        const std::uint64_t edge_items = divide_up(statement.size - covered, iterations);
        kernels.begin(shape)
            .define("VX_IS_UPRIGHT", is_gpu)
            .define("VX_PACKS", packs)
            .define("VX_ITERATIONS", iterations);
        kernels.launch("sweep_blocks", edge_items + divide_up(covered, iterations * packs * width),
                       {begin, begin + covered, edge_items});
    }

private:
    bool has_planes() const { return options.grids != 1 || options.planes.window > 1; }

    void describe_planes(kernel_inputs& inputs, const node_plan& own, std::uint64_t cols) const {
        const auto [planes, window, center] = options.planes;
        inputs.define("VX_HAS_PLANES_$k", has_planes())
            .define("VX_FRONT_$k", center)
            .define("VX_BACK_$k", window - 1 - center);
        inputs.define("VX_IS_FAR_$k", !has_planes() || window > planes ||
                                          grid_.window.rows > grid_.shape.rows || grid_.window.cols > cols);
        options.is_line ? void(inputs.write("#define VX_QUOTIENT_$k_0_1(i) 0\n"))
                        : inputs.define_quotient(0, 1, cols);
        if (!has_planes())
            return void(inputs.write(
                "#define VX_QUOTIENT_$k_0_2(i) 0\n#define VX_QUOTIENT_$k_0_3(i) 0\n#define planes$k 1\n"));
        inputs.define_quotient(0, 2, grid_.shape.rows * cols);
        inputs.define_quotient(0, 3, planes * grid_.shape.rows * cols);
        inputs.pass("const vx_index", "planes$k", planes)
            .define("VX_PACKS_FIT_$k", own.aligned && cols % inputs.shape.width == 0);
    }

    /// How far the window reaches along an axis.
    std::size_t before(int axis) const { return grid_.center[axis]; }
    std::size_t after(int axis) const { return grid_.window[axis] - 1 - grid_.center[axis]; }

    /// The length of a row, and from where up to where the window lies within the operand.
    std::array<std::uint64_t, 3> interior_of(std::uint64_t size) const {
        const std::uint64_t cols = options.is_line ? size : grid_.shape.cols;
        const auto reach = [&](std::size_t down, std::size_t across) {
            const basic_layout<std::array<axis, 2>> corner = {
                0, {{{down + 1, static_cast<std::int64_t>(cols)}, {across + 1, 1}}}};
            return std::min(corner.span() - 1, size);
        };
        return {cols, reach(before(0), before(1)), size - reach(after(0), after(1))};
    }

    /// The length of a row modulo that of the widest pack: all that the text needs to know of the shape.
    std::size_t row_skew() const {
        return grid_.window.rows > 1 && !has_planes() ? grid_.shape.cols % 16 : 0;
    }

    /// A block would repeat the text of other inline stages.
    static bool suits_blocks(const bound_statement& statement, int k) {
        for (int other = 0; other < statement.length(); ++other) {
            if (other != k && statement.plans[other].is_inline &&
                statement.nodes[other].price() == cost::looping)
                return false;
        }
        return !statement.plans[k].notes.has_value() && !needs_whole_loop_budget(statement);
    }

    /// A statement's stencils share half the room for kernel arguments.
    bool can_unroll(const bound_statement& statement, int k) const {
        // llvmpipe runs every tap's branches for every element.
        const std::size_t max_taps = statement.context.limits().loop_budget == no_limit ? 81 : 25;
        std::size_t bytes = 0;
        for (const node& n : statement.nodes)
            bytes += n.stage == statement.nodes[k].stage ? options.weights.size() : 0;
        return options.places.size() <= max_taps &&
               bytes <= statement.context.device.facts().max_parameter_bytes / 2;
    }

    /// A new buffer, because a write to scratch would wait for the device.
    storage& uploaded_table(bound_statement& statement, int k) const {
        const type weight = statement.nodes[k].works_on;
        const std::size_t count = options.planes.window * grid_.window.rows * grid_.window.cols,
                          bytes = bytes_of(weight);
        std::vector<std::byte> table(count * bytes);
        for (std::size_t tap = 0; tap < options.places.size(); ++tap)
            std::memcpy(&table[options.places[tap] * bytes], &options.weights[tap * bytes], bytes);
        return statement.view(weight, count, statement.context.memory.allocate(count, bytes, table.data()));
    }

    /// The vector of weights, or a copy if the statement writes to it.
    storage& protected_table(bound_statement& statement) const {
        storage& table = *options.table;
        table.check_allows(access::kernel_read);
        statement.suspects |= table.checked_suspects();
        for (int t = statement.length() - 1; t >= 0; t = statement.nodes[t].first - 1) {
            const storage* written = statement.plans[t].memory;
            if (written != nullptr && written->root == table.root)
                return statement.copy_of(table, 0, table.size);
        }
        return table;
    }

    void list_taps(kernel_inputs& inputs) const {
        // Taps that are this close in a row read the same packs, and so belong to one run.
        constexpr std::uint32_t widest_gap = 4;
        const std::vector<std::uint32_t>& places = options.places;
        const std::size_t width = grid_.window.cols;
        std::uint32_t longest = 0;
        inputs.write("#define VX_TAPS_$k(RUN, TAP)");
        for (std::size_t first = 0, last = 0; first < places.size(); first = ++last) {
            while (last + 1 < places.size() && places[last + 1] / width == places[first] / width &&
                   places[last + 1] - places[last] <= widest_gap)
                ++last;
            const std::uint32_t length = places[last] - places[first] + 1;
            longest = std::max(longest, length);
            const std::uint64_t line = places[first] / width;
            inputs.write(" \\\n    RUN($a, $b,", line / grid_.window.rows - options.planes.center,
                         line % grid_.window.rows - before(0));
            inputs.write(" $a, $b)", std::uint64_t{places[first] % width} - before(1), length);
            for (std::size_t tap = first; tap <= last; ++tap)
                inputs.write(" TAP($a, $b)", tap, places[tap] - places[first]);
        }
        inputs.write("\n").define("VX_LONGEST_RUN_$k", longest);
    }

    const stencil_options& grid_ = options.grid;
};

template <class>
stage_setting make_stage(stencil_taps taps) {
    context_state* context = taps.table ? taps.table->context.get() : nullptr;
    return {std::make_shared<stencil_stage<>>(std::move(taps)), context};
}

}  // namespace vexlite::detail
