#pragma once

// Stencils across ranks. A rank applies the stencil to its whole rows while the halo travels, then to a
// short strip around each end of its block, and replaces the values near the ends by those from the strips.

#include <algorithm>
#include <utility>
#include <vector>

#include <vexlite/mpi/localize.hpp>
#include <vexlite/mpi/relocation.hpp>
#include <vexlite/reductions.hpp>
#include <vexlite/stencil.hpp>

namespace vexlite::detail::ranks {

/// How one rank's block is cut up. A line counts as rows of one element.
class strip_plan {
public:
    struct grid {
        std::int64_t rows;
        std::int64_t width;
        /// The rows that the window reaches.
        std::int64_t before;
        std::int64_t after;
        bool wraps;
    };

    /// Elements whose values lie at `place` in the stencil of the strips.
    struct patch {
        block elements;
        std::uint64_t place;
    };

    strip_plan(const grid& shape, const block& own) : grid_(shape) {
        if (own.size == 0) return;
        const auto first = static_cast<std::int64_t>(divide_up(own.offset, grid_.width));
        const auto end = static_cast<std::int64_t>(own.end() / grid_.width);
        if (first + grid_.before >= end - grid_.after) {
            add_strip(own);
            return;
        }
        whole_rows = between(first * grid_.width, end * grid_.width);
        // At an edge of the grid that does not wrap, the whole rows are right already.
        if (first > 0 || grid_.wraps) add_strip(between(own.offset, (first + grid_.before) * grid_.width));
        if (end < grid_.rows || grid_.wraps) add_strip(between((end - grid_.after) * grid_.width, own.end()));
    }

    block whole_rows;
    /// What the strips are made of, end to end.
    std::vector<block> runs;
    std::uint64_t strip_size = 0;
    std::vector<patch> patches;

private:
    /// A strip that is cut short by an edge of the grid is also at that edge of the strips, where the local
    /// stencil applies the boundary.
    void add_strip(const block& elements) {
        if (elements.size == 0) return;
        std::int64_t row = static_cast<std::int64_t>(elements.offset / grid_.width) - grid_.before;
        std::int64_t end = static_cast<std::int64_t>(divide_up(elements.end(), grid_.width)) + grid_.after;
        if (!grid_.wraps) {
            row = std::max<std::int64_t>(row, 0);
            end = std::min(end, grid_.rows);
        }
        patches.push_back({elements, strip_size + elements.offset - row * grid_.width});
        while (row < end) {
            const std::int64_t wrapped = (row % grid_.rows + grid_.rows) % grid_.rows;
            const std::int64_t count = std::min(end - row, grid_.rows - wrapped);
            runs.push_back(scaled(between(wrapped, wrapped + count), grid_.width));
            strip_size += runs.back().size;
            row += count;
        }
    }

    grid grid_;
};

template <type Weight>
struct collective<weighted_sum_tag<stencil_text, Weight>> : keeps_its_node {
    template <class E>
    static std::pair<std::uint64_t, std::uint64_t> sizes(const E& e, std::uint64_t given) {
        const auto both = keeps_its_node::sizes(e, given);
        if (both.first == unsized)
            throw size_error(
                "vexlite: a stencil needs an operand with a size, as element_index(world, n) has");
        return both;
    }

    template <class E, class Local>
    static memory_handle evaluate(const E& e, const Local& operand, world& ranks, std::uint64_t size,
                                  const memory_handle& destination) {
        constexpr type in = fetched_type<Local>;
        constexpr type out = E::root.value.result;
        const stencil_taps& taps = options_of<stencil_taps>(e);
        const strip_plan::grid grid = grid_of(taps.grid, taps.is_line, size);
        const std::vector<block> held = ranks.blocks().of_all(size);
        const block own = held[ranks.rank()];
        const strip_plan plan(grid, own);
        const auto apply = [&](const memory_handle& from, const memory_handle& to, const block& part) {
            stencil_taps on_part = taps;
            if (!taps.is_line) on_part.grid.shape.rows = part.size / grid.width;
            const stage_setting setting = make_stage(std::move(on_part));
            store(local_slice<out>(to, part.offset, part.size),
                  make_node<typename E::proto_tag>(local_slice<in>(from, part.offset, part.size), setting));
        };

        const memory_handle values = ranks.materialize<in>(operand, own.size);
        const memory_handle result = ranks.result_apart_from(values, destination, out, own.size);
        const memory_handle strips = ranks.lease(in, plan.strip_size);
        relocation halo(
            ranks, values, held, [&](int rank) { return strip_plan(grid, held[rank]).runs; }, strips);
        if (plan.whole_rows.size > 0)
            ranks.attempt([&] {
                apply(values, result, {plan.whole_rows.offset - own.offset, plan.whole_rows.size});
            });
        const stencil_options& options = taps.grid;
        halo.finish(
            purpose_of(size, "stencil", in, options.shape, options.window, options.center, options.boundary));

        const memory_handle patched = ranks.lease(out, plan.strip_size);
        ranks.attempt([&] {
            if (plan.strip_size > 0) apply(strips, patched, between(0, plan.strip_size));
            for (const auto& [elements, place] : plan.patches)
                copy_range(*patched, place, *result, elements.offset - own.offset, elements.size);
        });
        return result;
    }

private:
    static strip_plan::grid grid_of(const stencil_options& options, bool is_line, std::uint64_t size) {
        const int axis = is_line ? 1 : 0;
        const auto width = static_cast<std::int64_t>(is_line || size == 0 ? 1 : options.shape[1]);
        const auto before = static_cast<std::int64_t>(options.center[axis]);
        const auto after = static_cast<std::int64_t>(options.window[axis]) - 1 - before;
        // What a mirror shows on one side lies on the other.
        const std::int64_t least = options.boundary >= boundary::reflect ? std::max(before, after) : 0;
        return {static_cast<std::int64_t>(size) / width, width, std::max(before, least),
                std::max(after, least), options.boundary == boundary::periodic};
    }
};

/// The operand of a stencil that is too costly to evaluate for each weight. It needs no other rank.
template <>
struct collective<stored_operand_tag> : keeps_its_node {
    template <class E, class Local>
    static memory_handle evaluate(const E& /*e*/, const Local& operand, world& ranks, std::uint64_t size,
                                  const memory_handle& /*destination*/) {
        return ranks.materialize<E::root.value.result>(operand, ranks.own_block(size).size);
    }
};

}  // namespace vexlite::detail::ranks
