#pragma once

// Choosing how a device folds values into bins, and launching that.

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>

#include <vexlite/groups/bin_text.hpp>
#include <vexlite/groups/fold_stage.hpp>
#include <vexlite/scan/board.hpp>

namespace vexlite::detail {

enum class bin_method : std::uint8_t { in_order, tables, atomics };

/// What an atomic sum is kept in.
enum class cell_kind : std::uint8_t { word, long_word, windows, loose_float, loose_double };

struct bin_plan {
    bin_job job;
    bin_method method;
    std::uint64_t tables = 1;
    cell_kind cells = cell_kind::word;

    /// The widest that leaves room for the sum of all the terms.
    int window() const { return job.terms < 1 << 27 ? 13 : 8; }
    /// The cells of one bin. Floats have 254 powers of two.
    std::uint64_t planes() const { return cells == cell_kind::windows ? divide_up(254, window()) + 2 : 1; }
    bool is_counting() const { return job.is_constant && is_integer(job.element); }

    bool operator==(const bin_plan&) const = default;
};

inline bool has_doubles(const context_state& context) {
    return context.device.facts().has_fp64 && !context.limits().emulates_fp64;
}

VEXLITE_LAZY std::optional<cell_kind> atomic_cells(const context_state& context, const bin_job& job) {
    const device_facts& device = context.device.facts();
    const device_limits& limits = context.limits();
    if (job.kind != fold_kind::sum || !limits.has_atomics || limits.emulates_int64 || job.terms >> 32 != 0)
        return {};
    const bool has_long_words =
        std::count(device.extensions.begin(), device.extensions.end(), "cl_khr_int64_base_atomics") > 0;

    if (is_integer(job.element) && (job.is_constant || bytes_of(job.element) <= 4)) return cell_kind::word;
    if (is_integer(job.element) && has_long_words) return cell_kind::long_word;
    if (!job.is_repeatable && limits.adds_floats_atomically && is_floating(job.element) &&
        has_doubles(context))
        return job.element == type::f32 ? cell_kind::loose_float : cell_kind::loose_double;
    if (job.element == type::f32 && has_long_words && has_doubles(context)) return cell_kind::windows;
    return {};
}

/// Tables never have much more room than the terms would need for a sort, so time and memory follow the
/// terms.
VEXLITE_LAZY std::optional<bin_plan> plan_bins(const context_state& context, const bin_job& job) {
    const std::uint64_t room = std::min(2 * job.terms + 4096, context.device.facts().max_allocation / 32);
    if (context.tuned.is_gpu_shaped) {
        const std::optional<cell_kind> cells = atomic_cells(context, job);
        if (!cells) return {};
        bin_plan plan = {job, bin_method::atomics, 1, *cells};
        plan.tables = std::bit_floor(
            std::clamp<std::uint64_t>(std::min<std::uint64_t>(1 << 16, job.terms >> 8) / job.bins, 1, 32));
        return job.bins * plan.planes() <= std::min<std::uint64_t>(room, max_bins) ? std::optional(plan)
                                                                                   : std::nullopt;
    }
    if (context.limits().loop_budget != no_limit) return {};
    const std::uint64_t tables = std::min<std::uint64_t>(
        {context.device.facts().compute_units, room / 2 / job.bins, divide_up(job.terms, 1 << 14)});
    const bool compensates = job.kind == fold_kind::sum && !is_integer(job.element) && job.is_repeatable;
    if (job.kind == fold_kind::last || (tables < 2 && !compensates))
        return bin_plan{job, bin_method::in_order};
    if (job.bins > 4 * room || job.bins > context.device.facts().max_allocation / 32) return {};
    return bin_plan{job, bin_method::tables, std::max<std::uint64_t>(tables, 1)};
}

VEXLITE_LAZY class bin_folder final : public stage_with<bin_plan> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return "scatter"; }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        size_fold_operands(operands, options.job.terms);
        return options.job.bins;
    }

    void run(launcher& kernels) const override {
        keep_suspects(kernels.statement);
        options.method == bin_method::atomics ? add_atomically(kernels) : fold_alone(kernels);
    }

private:
    void fold_alone(launcher& kernels) const {
        const bin_job& job = options.job;
        const bool has_tables = options.method == bin_method::tables;
        const bool compensates =
            has_tables && job.kind == fold_kind::sum && !is_integer(job.element) && job.is_repeatable;
        if (!has_tables) protect_fold_operands(kernels, false);
        program_shape shape = fold_shape(kernels, 1);
        // Terms are taken one by one, so packs pay only for functions such as sin.
        if (count_costing(kernels.statement, cost::heavy) == 0) shape.width = 1;
        shape.long_indices = options.tables * job.bins >= short_index_limit;
        kernels.begin(shape)
            .define("COUNTS", 0)
            .define("FOLDS", 1)
            .define("COMPENSATES", compensates)
            .define("TABLES", has_tables)
            .define("WIDENS", compensates && job.element == type::f32 && has_doubles(kernels.context));
        kernels.build([&] {
            return concat(fold_state_text, bin_loop_text, has_tables ? bin_tables_text : bin_in_order_text);
        });
        const numbered_buffer* cells = nullptr;
        if (has_tables)
            cells = &kernels.context.memory.borrow(options.tables * job.bins,
                                                   bytes_of(job.element) * (compensates ? 2 : 1));
        kernels.launch("deposit", options.tables,
                       {job.terms, divide_up(job.terms / shape.width, options.tables), options.tables,
                        job.bins, options.tables, cells});
        constexpr std::uint64_t share = 1 << 14;
        if (has_tables)
            kernels.launch("deliver", divide_up(job.bins, share), {job.bins, options.tables, share, cells});
    }

    void add_atomically(launcher& kernels) const {
        const bin_job& job = options.job;
        const std::uint64_t local_bins = std::bit_ceil(std::max<std::uint64_t>(job.bins, 1024));
        const bool is_local =
            options.cells == cell_kind::word &&
            local_bins * 4 < std::min<std::uint64_t>(kernels.context.device.facts().local_memory, 48 << 10);
        program_shape shape = fold_shape(kernels, is_local ? 2 : 1);
        shape.group_size = std::bit_floor(
            std::min<std::size_t>(kernels.context.tuned.reduction.group_size, kernels.group_limit()));
        kernels.begin(shape)
            .define("CELLS", static_cast<int>(options.cells))
            .define("WINDOW", options.cells == cell_kind::windows ? options.window() : 1)
            .define("PLANES", static_cast<std::int64_t>(options.planes()))
            .define("IS_COUNTING", options.is_counting())
            .define("LOCAL_BINS", is_local ? static_cast<std::int64_t>(local_bins) : 0);
        kernels.build([] { return concat(bin_loop_text, bin_atomics_text); });

        const std::uint64_t tables = is_local ? 1 : options.tables,
                            count = tables * options.planes() * job.bins;
        const numbered_buffer& cells = kernels.context.memory.borrow(
            count, options.cells == cell_kind::word || options.cells == cell_kind::loose_float ? 4 : 8);
        const std::uint64_t tiles = count_tiles(job.terms, shape),
                            iterations = std::min<std::uint64_t>(tiles_per_group(kernels, tiles),
                                                                 is_local ? no_limit : 8);
        const std::uint64_t groups = divide_up(tiles, iterations);
        kernels.launch("clear_cells", count, {count, cells});
        kernels.launch("deposit", groups * shape.group_size,
                       {job.terms, iterations, groups, job.bins, tables, cells});
        kernels.launch("deliver", job.bins, {job.bins, tables, 1, cells});
    }
};

template <class>
stage_setting make_stage(context_state& context, const bin_job& job) {
    const context_lock lock(context);
    const std::optional<bin_plan> plan = plan_bins(context, job);
    return {plan ? std::make_shared<bin_folder<>>(*plan) : nullptr};
}

}  // namespace vexlite::detail
