#pragma once

// Shaping and launching the passes of a sort. Its operands, keys and perhaps values, are also its targets.

#include <algorithm>
#include <bit>
#include <memory>

#include <vexlite/runtime/launcher.hpp>
#include <vexlite/scan/team_text.hpp>
#include <vexlite/sort/options.hpp>
#include <vexlite/sort/text.hpp>
#include <vexlite/sort/tile_text.hpp>

namespace vexlite::detail {

struct sort_shape {
    std::size_t group_size = 1;
    std::size_t team = 1;
    int digit_bits = 8;
    /// The keys that an item holds at once.
    std::size_t unroll = 1;
    std::uint64_t groups_per_unit = 1;
    /// The fewest keys that are worth a group.
    std::uint64_t min_chunk = 1;
    /// The loop iterations of an item for one tile, at most.
    std::uint64_t tile_iterations = 1;

    std::uint64_t tile() const { return group_size * unroll; }
    std::uint64_t digits() const { return std::uint64_t{1} << digit_bits; }
};

inline constexpr sort_shape sorting_alone = {
    .groups_per_unit = 4, .min_chunk = 1 << 15, .tile_iterations = 2};

/// `value_bytes` is 0 without values. Measured on an H100 and with PoCL.
VEXLITE_LAZY sort_shape choose_sort_shape(const context_state& context, std::size_t group_limit,
                                          std::size_t key_bytes, std::size_t value_bytes) {
    if (!context.tuned.is_gpu_shaped) return sorting_alone;
    const device_facts& device = context.device.facts();
    const std::size_t bytes = std::max<std::size_t>({key_bytes, value_bytes, 4});
    if (context.limits().has_warps && group_limit >= 256) {
        return {.group_size = 256,
                .team = warp_size,
                .digit_bits = 8,
                .unroll = (value_bytes > 0 ? 96 : 128) / bytes,
                .groups_per_unit = 8};
    }
    // An item's share of the tile is odd, which spreads the items over the banks.
    const std::size_t unroll = context.limits().has_few_registers ? 1 : 32 / bytes + 1;
    constexpr std::size_t local_bytes_per_item = 128;
    const std::size_t group = std::bit_floor(
        std::min<std::uint64_t>({128, group_limit, device.local_memory / local_bytes_per_item}));
    const sort_shape tiled = {.group_size = group,
                              .digit_bits = 4,
                              .unroll = unroll,
                              .groups_per_unit = 16,
                              .tile_iterations = 256};
    return group >= tiled.digits() ? tiled : sorting_alone;
}

/// The vectors always hold their elements in some order, so a sort can start again after any pass.
VEXLITE_LAZY class sort_passes {
public:
    explicit sort_passes(launcher& kernels)
        : kernels_(kernels),
          keys_(with_copy(0)),
          values_(kernels.own().arity > 1 ? with_copy(1) : column{}),
          shape_(choose_sort_shape(kernels.context, kernels.group_limit(), keys_.bytes, values_.bytes)) {}

    void run(bool descending, std::uint64_t row) {
        if (row > shape_.tile()) shape_ = sorting_alone;
        if (row > 0 && shape_.team > 1)
            shape_.unroll =
                std::min<std::size_t>(shape_.unroll, std::bit_ceil(divide_up(row, shape_.group_size)));
        const bool sweeps = shape_.team > 1 && row == 0;
        // With no more keys than this, three groups fit a multiprocessor's registers.
        if (sweeps) shape_.unroll = std::min<std::size_t>(shape_.unroll, 24);
        // A sweep's entry spends two bits on its state, and the last tile also counts its filling.
        kernels_
            .begin({.group_size = shape_.group_size,
                    .unroll = static_cast<int>(shape_.unroll),
                    .long_indices = sweeps && kernels_.size() + shape_.tile() >= short_index_limit / 2})
            .define("VX_TEAM", shape_.team)
            .define("VX_DESCENDING", descending)
            .define("VX_ROWS", row > 0)
            .define("VX_DIGIT_BITS", shape_.digit_bits)
            .define("VX_STRIDED", keys_.elements.stride() != 1 || values_.elements.stride() != 1);
        kernels_.build([&] {
            const std::string common = concat(scan_team_text, sort_common_text);
            if (row > 0)
                return shape_.group_size == 1 ? concat(common, sort_alone_rows_text)
                                              : concat(common, sort_tile_text, sort_tile_rows_text);
            if (sweeps) return concat(common, sort_tile_text, sort_sweep_text);
            return shape_.group_size == 1 ? concat(common, sort_table_text, sort_alone_text)
                                          : concat(common, sort_table_text, sort_tile_text, sort_chunks_text);
        });
        if (row > 0) return launch_on_keys("sort_rows", 0, row);
        sweeps ? run_sweeps() : run_passes();
    }

private:
    /// The user's elements, and the scratch that every other pass moves them to.
    struct column {
        line elements;
        const numbered_buffer* own = nullptr;
        const numbered_buffer* copy = nullptr;
        std::size_t bytes = 0;

        const numbered_buffer* buffer(std::uint64_t pass) const { return pass % 2 == 0 ? own : copy; }
        std::uint64_t start(std::uint64_t pass) const { return pass % 2 == 0 ? elements.offset : 0; }
        std::int64_t step(std::uint64_t pass) const { return pass % 2 == 0 ? elements.stride() : 1; }
    };

    column with_copy(int which) const {
        const node_plan& operand =
            kernels_.statement.plans[operand_of(kernels_.statement.nodes, kernels_.k, which)];
        const std::size_t bytes = bytes_of(operand.memory->element);
        return {operand.elements, &operand.memory->buffer,
                &kernels_.context.memory.borrow(operand.size, bytes), bytes};
    }

    /// Whole tiles, few enough for 32-bit counters and for a driver that limits loops.
    std::uint64_t chunk_size() const {
        const std::uint64_t wanted_groups =
            shape_.groups_per_unit * kernels_.context.device.facts().compute_units;
        const std::uint64_t wanted =
            std::clamp(divide_up(kernels_.size(), wanted_groups), shape_.min_chunk, short_index_limit / 2);
        return shape_.tile() *
               std::min<std::uint64_t>(divide_up(wanted, shape_.tile()),
                                       kernels_.context.limits().loop_budget / shape_.tile_iterations);
    }

    /// The last pass must end in the vectors, so a single byte gets a second one.
    std::uint64_t passes() const { return std::max<std::uint64_t>(8 * keys_.bytes / shape_.digit_bits, 2); }

    void borrow_table(std::uint64_t entries) {
        table_ = &kernels_.context.memory.borrow(entries, kernels_.context.inputs.shape.long_indices ? 8 : 4);
    }

    void launch_on_keys(std::string_view name, std::uint64_t pass, std::uint64_t chunk) {
        const std::uint64_t groups = divide_up(kernels_.size(), chunk), next = pass + 1;
        kernels_.launch(name, groups * shape_.group_size,
                        {kernels_.size(), chunk, groups, pass * shape_.digit_bits, table_, keys_.buffer(pass),
                         keys_.start(pass), keys_.step(pass), keys_.buffer(next), keys_.start(next),
                         keys_.step(next), values_.buffer(pass), values_.start(pass), values_.step(pass),
                         values_.buffer(next), values_.start(next), values_.step(next)});
    }

    void run_passes() {
        const std::uint64_t chunk = chunk_size(), groups = divide_up(kernels_.size(), chunk);
        borrow_table(shape_.digits() * (groups + 1));
        for (std::uint64_t pass = 0; pass < passes(); ++pass) {
            launch_on_keys("count", pass, chunk);
            kernels_.launch("accumulate", shape_.digits() * shape_.group_size, {groups, table_});
            launch_on_keys("scatter", pass, chunk);
        }
    }

    void run_sweeps() {
        const std::uint64_t entries =
            shape_.digits() * (passes() + 1 + divide_up(kernels_.size(), shape_.tile()));
        borrow_table(entries);
        kernels_.launch("clear", entries, {entries, table_});
        launch_on_keys("survey", 0, chunk_size());
        for (std::uint64_t pass = 0; pass < passes(); ++pass) launch_on_keys("sweep", pass, shape_.tile());
    }

    launcher& kernels_;
    column keys_;
    column values_;
    sort_shape shape_;
    const numbered_buffer* table_ = nullptr;
};

template <class Lazy>
stage_setting sort_stage(bool descending, std::uint64_t row) {
    struct sorter final : stage_with<std::pair<bool, std::uint64_t>> {
        using stage_with::stage_with;

        std::string_view name() const override { return "sort"; }
        void run(launcher& kernels) const override {
            sort_passes<Lazy>(kernels).run(options.first, options.second);
        }
    };
    return {std::make_shared<sorter>(std::pair(descending, row))};
}

/// Short rows would spend their time on the counters, and a few long ones would leave the device idle.
template <class>
bool sorts_rows(context_state& context, std::uint64_t row, std::uint64_t size, std::size_t key_bytes,
                std::size_t value_bytes) {
    const context_lock lock(context);
    const device_facts& device = context.device.facts();
    const sort_shape shape = choose_sort_shape(context, device.max_group_size, key_bytes, value_bytes);
    if (shape.group_size > 1) return row >= shape.group_size / 2 && row <= shape.tile();
    return row >= 16 && (size / row >= device.compute_units || row <= shape.min_chunk) &&
           context.limits().loop_budget == no_limit;
}

}  // namespace vexlite::detail
