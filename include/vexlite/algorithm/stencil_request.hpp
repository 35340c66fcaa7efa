#pragma once

// A stencil as a stage. It is always inline, so it fuses with whatever its statement does. Where it may store
// the targets, it does so from a kernel of its own, which computes blocks of neighbouring packs.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <vexlite/algorithm/stencil_options.hpp>
#include <vexlite/algorithm/stencil_text.hpp>
#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/runtime/stage.hpp>

namespace vexlite::detail {

template <element Weight>
class stencil_request final : public stage {
public:
    template <std::derived_from<stencil_options> Options, class Given>
    stencil_request(const Options& options, std::span<const Given> weights)
        : stencil_request(options, nullptr, weights.size()) {
        for (std::size_t place = 0; place < weights.size(); ++place) {
            const auto weight = static_cast<Weight>(weights[place]);
            if (class_of(weight) == number_class::zero) continue;
            places_.push_back(static_cast<std::uint32_t>(place));
            weights_.push_back(weight);
        }
    }

    template <std::derived_from<stencil_options> Options>
    stencil_request(const Options& options, handle<storage> table, std::size_t weights)
        : options_(checked_options(options, weights)),
          is_line_(std::same_as<Options, line_options>),
          table_(std::move(table)) {}

    const stencil_options& options() const { return options_; }
    bool is_line() const { return is_line_; }

    /// The same stencil on a grid of `rows` rows. A line takes its length from its operand.
    std::shared_ptr<const stage_request> with_rows(std::size_t rows) const {
        auto copy = std::make_shared<stencil_request>(*this);
        if (!is_line_) copy->options_.shape[0] = rows;
        return copy;
    }

    std::pair<std::uint64_t, std::uint64_t> sizes(std::uint64_t given) const override {
        const std::uint64_t size = is_line_ ? given : options_.shape[0] * options_.shape[1];
        if (given == size || given == unsized) return {size, size};
        throw size_error(concat("vexlite: a stencil's shape of ", options_.shape[0], " by ",
                                options_.shape[1], " has ", size, " elements, and its operand has ", given));
    }

    bool equals(const stage_request& request) const override {
        const auto& other = static_cast<const stencil_request&>(request);
        return options_ == other.options_ && is_line_ == other.is_line_ && table_ == other.table_ &&
               places_ == other.places_ &&
               std::ranges::equal(std::as_bytes(std::span(weights_)),
                                  std::as_bytes(std::span(other.weights_)));
    }

    /// The plan is the table of weights, or null if they are unrolled.
    void plan(bound_statement& statement, int k) const override {
        argument& own = statement.arguments[k];
        own.is_inline = true;
        if (table_) {
            own.plan = &protected_table(statement);
        } else {
            own.plan = can_unroll(statement) ? nullptr : &uploaded_table(statement);
        }
    }

    pack_reading reads_packs(int /*width*/) const override { return pack_reading::aligned; }

    std::string settings(const bound_statement& statement, int k) const override {
        const std::string macros = stage_macros(k, {{"WRAPS", options_.boundary == boundary::periodic},
                                                    {"CLAMPS", options_.boundary == boundary::clamp},
                                                    {"HAS_ROWS", !is_line_},
                                                    {"ROW_SKEW", row_skew()},
                                                    {"UP", before(0)},
                                                    {"DOWN", after(0)},
                                                    {"LEFT", before(1)},
                                                    {"RIGHT", after(1)}});
        if (statement.arguments[k].plan == nullptr)
            return concat(macros, weight_struct(statement, k), tap_list(k), read_ahead(statement, k));
        const std::string pointer =
            concat("global const vx_stored_", name_of(type_of<Weight>), "* vx_restrict");
        return macros + stage_macros(k, {{"WEIGHTS", pointer}});
    }

    void append_key(std::string& key, const bound_statement& statement, int k) const override {
        const bool is_unrolled = statement.arguments[k].plan == nullptr;
        const std::size_t taps = is_unrolled ? places_.size() : 0;
        const std::size_t facts[] = {static_cast<std::size_t>(options_.boundary),
                                     is_line_,
                                     is_unrolled,
                                     is_streamed(statement, k),
                                     taps,
                                     row_skew(),
                                     before(0),
                                     after(0),
                                     before(1),
                                     after(1)};
        key.append(reinterpret_cast<const char*>(facts), sizeof facts);
        key.append(reinterpret_cast<const char*>(places_.data()), taps * sizeof places_[0]);
    }

    void add_arguments(built_kernel& kernel, const bound_statement& statement, int k,
                       bool long_indices) const override {
        const argument& own = statement.arguments[k];
        const Weight none = {};
        if (own.plan != nullptr) {
            kernel.add(static_cast<const storage*>(own.plan)->buffer);
        } else {
            kernel.add(weights_.empty() ? &none : weights_.data(), member_count() * sizeof(Weight));
        }
        const auto [rows, cols, first, last] = grid_of(own.size);
        for (const std::uint64_t index : {rows, cols, first, last}) kernel.add_index(index, long_indices);
    }

    bool run(bound_statement& statement, int k, bool may_store_targets) const override {
        return may_store_targets && suits_blocks(statement, k) && try_blocks(statement, k);
    }

private:
    /// How far the window reaches along an axis.
    std::size_t before(int axis) const { return options_.center[axis]; }
    std::size_t after(int axis) const { return options_.window[axis] - 1 - options_.center[axis]; }

    /// The arguments after the weights in `stencil_parameters`.
    std::array<std::uint64_t, 4> grid_of(std::uint64_t size) const {
        const std::uint64_t cols = is_line_ ? size : options_.shape[1];
        return {options_.shape[0], cols, std::min<std::uint64_t>(before(0) * cols + before(1), size),
                size - std::min<std::uint64_t>(after(0) * cols + after(1), size)};
    }

    /// A GPU gains only from rows that share their loads. A block would repeat the text of other inline
    /// stages.
    bool suits_blocks(const bound_statement& statement, int k) const {
        const auto inline_stages = std::count_if(statement.arguments.begin(), statement.arguments.end(),
                                                 [](const argument& each) { return each.is_inline; });
        return statement.arguments[k].plan == nullptr && inline_stages == 1 &&
               !needs_whole_loop_budget(statement) &&
               (options_.window[0] > 1 || !statement.home.tuned.is_gpu_shaped);
    }

    /// False if the grid is too small for blocks to cover nearly all of it.
    bool try_blocks(bound_statement& statement, int k) const {
        const bool is_gpu = statement.home.tuned.is_gpu_shaped;
        // With 64 bits, a CPU's compiler folds each term's offset into its load.
        const kernel_layout layout = {pack_width(statement.home, statement.nodes),
                                      !is_gpu || needs_long_indices(statement)};
        if (layout.width == 1 || (!trace_alignment(statement, layout.width) && is_gpu)) return false;

        const std::uint64_t width = layout.width;
        // A CPU's sums fill 8 registers of 32 bytes.
        const std::uint64_t packs = is_gpu ? 4 : 32 / bytes_of(statement.nodes[k].result);
        const auto [rows, cols, first, last] = grid_of(statement.size);
        // Blocks start on cache lines, leave room for the aligned packs around a window, and meet one side
        // each.
        constexpr std::uint64_t widest_block = 64;
        const std::uint64_t begin = divide_up(first + 2 * width, 32) * 32;
        if (cols < widest_block + options_.window[1] || last < begin + 2 * width) return false;
        const std::uint64_t band = packs * (is_gpu ? cols - row_skew() : width);
        const std::uint64_t covered = (last - 2 * width - begin) / band * band;
        const std::uint64_t edges = statement.size - covered;
        if (edges > statement.size / 12) return false;

        for (int j = statement.nodes[k].first; j < k; ++j) statement.arguments[j].aligned &= is_gpu;
        share_pointers(statement);
        choose_streaming(statement);
        const std::uint64_t trips = is_gpu ? 1 : 256;
        const std::uint64_t edge_items = divide_up(edges, trips);
        const std::string macros = concat("#define VX_IS_UPRIGHT ", is_gpu, "\n#define VX_PACKS ", packs,
                                          "\n#define VX_TRIPS ", trips, "\n");
        launch_items(statement, k, "sweep_blocks", layout, macros,
                     edge_items + divide_up(covered, trips * packs * width), [&](built_kernel& kernel) {
                         for (const std::uint64_t index : {begin, begin + covered, edge_items})
                             kernel.add_index(index, layout.long_indices);
                     });
        return true;
    }

    static bool is_streamed(const bound_statement& statement, int k) {
        return statement.arguments[k].size * bytes_of(statement.nodes[k].result) >=
               statement.home.tuned.streaming_bytes;
    }

    /// Once for each cache line: the loads' own read-ahead would repeat for every row of the window.
    static std::string read_ahead(const bound_statement& statement, int k) {
        return concat("#define VX_READ_AHEAD_", k, "(i)",
                      is_streamed(statement, k) ? for_each_address(statement, k, "vx_read_ahead") : "", "\n");
    }

    /// The length of a row modulo that of the widest pack: all that the text needs to know of the shape.
    std::size_t row_skew() const { return options_.window[0] > 1 ? options_.shape[1] % 16 : 0; }

    /// A struct cannot be empty.
    std::size_t member_count() const { return std::max<std::size_t>(weights_.size(), 1); }

    /// A statement's stages share half the room for kernel arguments.
    bool can_unroll(const bound_statement& statement) const {
        constexpr std::size_t max_taps = 81;
        std::size_t bytes = 0;
        for (const node& n : statement.nodes)
            bytes += n.stage == &stencil_text ? weights_.size() * sizeof(Weight) : 0;
        return weights_.size() <= max_taps && bytes <= statement.home.device.facts().max_parameter_bytes / 2;
    }

    /// A new buffer, because a write to scratch would wait for the device.
    storage& uploaded_table(bound_statement& statement) const {
        std::vector<Weight> table(options_.window[0] * options_.window[1]);
        for (std::size_t tap = 0; tap < places_.size(); ++tap) table[places_[tap]] = weights_[tap];
        return statement.view(type_of<Weight>, table.size(),
                              statement.home.memory.allocate(table.size(), sizeof(Weight), table.data()));
    }

    /// The vector of weights, or a copy if the statement writes to it.
    storage& protected_table(bound_statement& statement) const {
        table_->check_allows(access::kernel_read);
        statement.suspects |= table_->checked_suspects();
        for (int t = length_of(statement.nodes) - 1; t >= 0; t = statement.nodes[t].first - 1) {
            const storage* written = statement.arguments[t].memory;
            if (written == nullptr || written->root != table_->root) continue;
            storage& copy = statement.borrow(table_->element, table_->size);
            statement.home.commands.copy(table_->handle(), 0, copy.handle(), 0, copy.bytes());
            return copy;
        }
        return *table_;
    }

    /// Settings come before the hooks, so the type is spelled out. Mesa crashes on an array in an argument.
    std::string weight_struct(const bound_statement& statement, int k) const {
        constexpr type weight = type_of<Weight>;
        const bool is_emulated = is_double(weight) && statement.home.compiler.habits().emulates_fp64;
        std::string members =
            is_emulated ? (is_complex(weight) ? "ulong2" : "ulong") : native_name(weight, 1, {});
        for (std::size_t tap = 0; tap < member_count(); ++tap) members += concat(tap > 0 ? ", w" : " w", tap);
        return concat("typedef struct { ", members, "; } VX_WEIGHTS_", k, ";\n");
    }

    /// Taps that are this close in a row read the same packs, and so belong to one run.
    static constexpr std::uint32_t widest_gap = 4;

    std::string tap_list(int k) const {
        const std::size_t width = options_.window[1];
        const auto offset = [&](std::size_t place, int axis) {
            return static_cast<std::int64_t>(axis == 0 ? place / width : place % width) -
                   static_cast<std::int64_t>(before(axis));
        };
        std::string list;
        std::uint32_t longest = 0;
        for (std::size_t first = 0, last = 0; first < places_.size(); first = ++last) {
            while (last + 1 < places_.size() && places_[last + 1] / width == places_[first] / width &&
                   places_[last + 1] - places_[last] <= widest_gap)
                ++last;
            const std::uint32_t length = places_[last] - places_[first] + 1;
            longest = std::max(longest, length);
            list += concat(" \\\n    RUN(", offset(places_[first], 0), ", ", offset(places_[first], 1), ", ",
                           length, ")");
            for (std::size_t tap = first; tap <= last; ++tap)
                list += concat(" TAP(", tap, ", ", places_[tap] - places_[first], ")");
        }
        return concat("#define VX_TAPS_", k, "(RUN, TAP)", list, "\n",
                      stage_macros(k, {{"LONGEST_RUN", longest}}));
    }

    stencil_options options_;
    bool is_line_;
    /// Weights on the device, or else those other than 0 with their places in the window.
    handle<storage> table_;
    std::vector<Weight> weights_;
    std::vector<std::uint32_t> places_;
};

}  // namespace vexlite::detail
