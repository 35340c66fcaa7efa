#pragma once

// For each stage that works across ranks: the rows of its operands that some rows of its result need, and the
// stage that computes the one from the other.

#include <algorithm>
#include <functional>
#include <optional>

#include <vexlite/axis_reductions.hpp>
#include <vexlite/fft_helpers.hpp>
#include <vexlite/matmul.hpp>
#include <vexlite/mpi/arrays/intervals.hpp>
#include <vexlite/scan.hpp>
#include <vexlite/stencil.hpp>

namespace vexlite::detail::ranks {

struct row_rule {
    /// Of the result.
    std::uint64_t rows = 0;
    /// The stage for these rows of the result. Without it, the stage stays as it is.
    std::function<stage_setting(const interval& part)> local = {};
    /// None if they are not one run, so that the part must be cut. Less of a part never needs other rows.
    std::function<std::optional<interval>(int which, const interval& part)> operand_rows =
        [](int /*which*/, const interval& part) { return part; };
    /// Whether each row needs all rows, which takes an algorithm of its own.
    bool crosses = false;
    /// Whether the local stage gives a row for each row of its operand, of which the part is some.
    bool keeps_halo = false;
};

/// Specialised by tag, with `of(request, operand's shape)`.
template <class Tag>
struct rule_for {};

template <class Options>
const Options& options_in(const stage& request) {
    return static_cast<const stage_with<Options>&>(request).options;
}

template <>
struct rule_for<view_tag> {
    static row_rule of(const stage& /*request*/, const extents& operand) { return {rows_in(operand)}; }
};

template <>
struct rule_for<stored_operand_tag> : rule_for<view_tag> {};

/// For a stage along chosen axes, which `make` makes anew.
inline row_rule rule_along(const chosen_axes& chosen, stage_setting (*make)(const chosen_axes&)) {
    return {.rows = rows_in(chosen.shape),
            .local =
                [chosen, make](const interval& part) {
                    chosen_axes own = chosen;
                    own.shape = with_rows(own.shape, part.size());
                    return make(own);
                },
            .crosses = chosen.has(0)};
}

template <reducer Folds>
struct rule_for<axis_reduction_tag<Folds>> {
    static row_rule of(const stage& request, const extents& /*operand*/) {
        return rule_along(options_in<chosen_axes>(request), fold_stage<>);
    }
};

template <type Sum>
struct rule_for<scan_tag<Sum, line_scan_text>> {
    static row_rule of(const stage& request, const extents& /*operand*/) {
        return rule_along(options_in<chosen_axes>(request), line_scan_stage<>);
    }
};

template <type Sum>
struct rule_for<scan_tag<Sum>> {
    static row_rule of(const stage& /*request*/, const extents& /*operand*/) { return {.crosses = true}; }
};

template <transform_kind Kind>
struct rule_for<transform_tag<Kind>> {
    static row_rule of(const stage& request, const extents& operand) {
        const fft_call& call = options_in<fft_call>(request);
        return {.rows = operand[0],
                .local =
                    [call](const interval& part) {
                        fft_call own = call;
                        own.options.shape[0] = host_size(part.size());
                        return make_stage(own);
                    },
                .crosses = chosen_axes(operand, call.options.axes, "the FFT").has(0)};
    }
};

template <>
struct rule_for<border_tag> {
    static row_rule of(const stage& request, const extents& operand) {
        const auto& joined = options_in<std::vector<moved_axis>>(request);
        const moved_axis outer = joined.back();
        const auto with_outer = [axes = std::vector(joined.rbegin(), joined.rend())](const moved_axis& own) {
            std::vector<moved_axis> all = axes;
            return all[0] = own, make_stage(std::move(all));
        };
        if (!outer.edge) {
            const std::uint64_t width = per_row(outer.length, rows_in(operand));
            return {rows_in(operand), [=](const interval& part) {
                        return with_outer({width * part.size(), width * part.size()});
                    }};
        }
        return {outer.extent,
                [=](const interval& part) {
                    const interval read = *source_of(outer, part);
                    const std::int64_t offset =
                        outer.edge->kind == boundary::periodic ? 0 : part.first + outer.offset - read.first;
                    return with_outer({part.size(), read.size(), offset, outer.edge, outer.is_far});
                },
                [=](int /*which*/, const interval& part) { return source_of(outer, part); }};
    }

private:
    static std::optional<interval> source_of(const moved_axis& outer, const interval& part) {
        const auto length = static_cast<std::int64_t>(outer.length);
        const std::int64_t first = part.first + outer.offset, end = part.end + outer.offset;
        if (part.empty() || length == 0) return interval();
        if (outer.edge->kind == boundary::periodic) {
            const std::int64_t start = floor_of(first, length) * length;
            return end - start <= length ? std::optional(interval(first - start, end - start)) : std::nullopt;
        }
        // It keeps the edge that it passes, and what a mirror there shows.
        const bool mirrors = outer.edge->kind >= boundary::reflect;
        return interval(std::min(first, mirrors && end > length ? 2 * length - end - 1 : length - 1),
                        std::max(end, mirrors && first < 0 ? 1 - first : 1))
            .clipped({0, length});
    }
};

template <>
struct rule_for<flat_border_tag> : rule_for<border_tag> {};

template <type Weight>
struct rule_for<weighted_sum_tag<stencil_text, Weight>> {
    static row_rule of(const stage& request, const extents& operand) {
        const stencil_taps& taps = options_in<stencil_taps>(request);
        const std::size_t rank = operand.size();
        const interval all(0, operand[0]);
        // How far the window reaches along axis 0.
        const std::uint64_t window = rank > 3    ? 1
                                     : rank == 3 ? taps.planes.window
                                                 : taps.grid.window[2 - rank];
        const std::uint64_t before = rank > 3    ? 0
                                     : rank == 3 ? taps.planes.center
                                                 : taps.grid.center[2 - rank];
        const std::uint64_t after = window - 1 - before;
        const boundary edge = rank > 3 ? boundary::clamp : taps.edges[3 - rank].kind;
        const auto with_halo = [=](const interval& part) {
            const std::uint64_t least = edge >= boundary::reflect ? std::max(before, after) : 0;
            const interval read(part.first - std::max(before, least), part.end + std::max(after, least));
            return part.empty() ? interval() : edge == boundary::periodic ? read : read.clipped(all);
        };
        return {.rows = all.size(),
                .local =
                    [=](const interval& part) {
                        stencil_taps own = taps;
                        const std::uint64_t rows = with_halo(part).size();
                        const auto scale = [&](auto& count) {
                            count = host_size(per_row(count, all.size()) * rows);
                        };
                        const bool has_grids = own.grids != 1 || own.planes.window > 1;
                        rank == 1   ? scale(own.grid.shape.cols)
                        : has_grids ? scale(own.grids)
                                    : scale(own.grid.shape.rows);
                        if (rank == 3 && has_grids) own.planes.count = rows;
                        return make_stage(std::move(own));
                    },
                .operand_rows = [=](int /*which*/, const interval& part) { return with_halo(part); },
                .keeps_halo = true};
    }
};

/// Its operands are flat, so their rows are elements.
template <>
struct rule_for<matmul_tag> {
    static row_rule of(const stage& request, const extents& /*operand*/) {
        const product_geometry& whole = options_in<product_geometry>(request);
        // Rows are the outermost axis of the batches, which both factors have, or else the left one's lines.
        const auto outermost = [](const factor_layout& factor) { return factor.batches.axes[0].extent; };
        const bool is_batch = whole.batches() > 1;
        const std::uint64_t rows =
            is_batch ? std::gcd(outermost(whole.factors[0]), outermost(whole.factors[1])) : whole.rows();
        const auto factor_for = [=](int which, const interval& part) {
            factor_layout own = whole.factors[which];
            axis& cut = is_batch ? own.batches.axes[0] : own.lines;
            if (is_batch || which == 0) {
                const std::uint64_t each = per_row(cut.extent, rows);
                own.batches.offset += part.first * each * cut.stride;
                cut.extent = part.size() * each;
            }
            layout all = own.batches;
            all.axes.insert(all.axes.end(), {own.lines, own.depth});
            const interval read = reach(all, 0, {0, all.axes[0].extent});
            own.batches.offset = read.empty() ? 0 : own.batches.offset - read.first;
            return std::pair(own, read);
        };
        return {rows,
                [=](const interval& part) {
                    return make_stage(product_geometry{{factor_for(0, part).first, factor_for(1, part).first},
                                                       whole.precision});
                },
                [=](int which, const interval& part) { return factor_for(which, part).second; },
                // The ranks divide a transposed left factor, or a vector, along the sum.
                !is_batch && whole.depth() > 1 && (rows == 1 || !whole.factors[0].lies_along_depth())};
    }
};

}  // namespace vexlite::detail::ranks
