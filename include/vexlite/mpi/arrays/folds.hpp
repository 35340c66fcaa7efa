#pragma once

// Reductions and running sums along axis 0. Each rank folds its rows into one. Those rows are transposed, so
// that each rank combines some of the columns.

#include <vector>

#include <vexlite/mpi/arrays/fused.hpp>

namespace vexlite::detail::ranks {

/// The matrix of `width` columns with a row for each rank that has a part.
class partial_rows {
public:
    partial_rows(world& ranks, const std::vector<block>& parts, std::uint64_t width)
        : world_(ranks),
          width_(width),
          rows_(end_to_end(parts, [](const block& each) { return each.size > 0 ? 1 : 0; })) {}

    bool has_own() const { return rows_[world_.rank()].size > 0; }
    memory_handle lease_own(type element) const { return world_.lease(element, has_own() ? width_ : 0); }

    template <type T>
    transposition turn() const {
        return {world_, purpose_of(width_, "partial rows", T, rows_), kind_for<T>, rows_,
                world_.blocks().of_all(width_)};
    }

    /// All rows of this rank's columns.
    template <type T>
    auto columns_in(const memory_handle& memory) const {
        return view_of<T>(memory, row_major({rows_.back().end(), world_.own_block(width_).size}));
    }

    /// The result of `combine`, which gives this rank's columns.
    template <type T, std::invocable Combine>
    handle<slab> combined(const Combine& combine) const {
        const handle<slab> result = scratch_slab(world_, kind_for<T>, world_.blocks().of_all(width_));
        world_.attempt([&] { store(local_array<T>{result->memory}, combine()); });
        return result;
    }

    template <reducer Folds, type T>
    handle<slab> folded(const memory_handle& own) const {
        const memory_handle columns = turn<T>().to_columns(own);
        return combined<T>([&] { return reduce_along<Folds>(columns_in<T>(columns), {.axes = {0}}); });
    }

private:
    world& world_;
    std::uint64_t width_;
    std::vector<block> rows_;
};

template <class E>
inline constexpr type stored_as = stored_type<value_type_t<E>>;

/// The operand has no distributed stage.
template <reducer Folds, class E>
handle<slab> fold_across(world& ranks, const E& operand, const chosen_axes& folded) {
    constexpr type result = stored_as<reduced_along<Folds, E>>;
    const division parts = by_rows(ranks, folded.shape);
    const partial_rows partials(ranks, parts.indices, other_axes(folded).span());
    row_graph graph = graph_over(ranks, folded.shape, operand);
    const auto fold_own = [&]<reducer Which>(const auto& part) {
        return vexlite::flatten(reduce_along<Which>(part, {.axes = folded.axes}));
    };
    const memory_handle own = partials.lease_own(result);
    if constexpr (Folds != reducer::argmin && Folds != reducer::argmax) {
        try_visit(
            ranks, graph, parts,
            [&](const auto& part) {
                store(local_array<result>{own}, fold_own.template operator()<Folds>(part));
            },
            operand);
        return partials.folded<Folds, result>(own);
    } else {
        constexpr reducer extreme = Folds == reducer::argmin ? reducer::min : reducer::max;
        constexpr type value = stored_as<reduced_along<extreme, E>>;
        const memory_handle own_values = partials.lease_own(value);
        const auto skipped = static_cast<host_type<result>>(parts.indices[ranks.rank()].offset *
                                                            folded.span() / folded.shape[0]);
        const auto find_own = [&](const auto& part) {
            store(local_array<value>{own_values}, fold_own.template operator()<extreme>(part));
            store(local_array<result>{own}, fold_own.template operator()<Folds>(part) + skipped);
        };
        try_visit(ranks, graph, parts, find_own, operand);
        const memory_handle values = partials.turn<value>().to_columns(own_values),
                            positions = partials.turn<result>().to_columns(own);
        return partials.combined<result>([&] {
            const auto all = partials.columns_in<value>(values);
            const auto winner = cast<std::int64_t>(reduce_along<Folds>(all, {.axes = {0}}));
            return vexlite::gather(local_array<result>{positions},
                                   winner * static_cast<std::int64_t>(all.shape()[1]) + element_index());
        });
    }
}

/// Around the mean, so that nothing cancels. See `reducer::variance` for the 8.
template <class E>
handle<slab> variance_across(world& ranks, const E& operand, const chosen_axes& folded) {
    constexpr type real = stored_as<E>;
    extents kept = folded.shape;
    for (const std::size_t axis : folded.axes) kept[axis] = 1;
    const auto mean_of = [&](const auto& terms) {
        return as_expression(slab_terminal<real>{
            {},
            fold_across<reducer::sum>(ranks, terms / static_cast<host_type<real>>(folded.span()), folded),
            dense_map(kept)});
    };
    const auto deviation = (operand - mean_of(operand)) * 8;
    const auto error = mean_of(deviation), squares = mean_of(deviation * deviation);
    return evaluated<real>(ranks, where(squares < error * error, 0, squares - error * error)).held;
}

/// A product whose sum runs across the ranks: each multiplies its own terms.
template <class E>
handle<slab> multiply_across(world& ranks, const E& product) {
    constexpr type result = stored_as<E>;
    const product_geometry& geometry = options_of<product_geometry>(product);
    const auto by_terms = [&]<class Flat>(const Flat& flat, const factor_layout& factor) {
        const auto view = [&](const layout& all) {
            return layout{all.offset + factor.batches.offset, {factor.depth, factor.lines}};
        };
        const memory_handle own =
            evaluated<stored_as<Flat>>(ranks, as_expression(relaid(flat, view))).held->memory;
        return view_of<stored_as<Flat>>(
            own, row_major({ranks.own_block(geometry.depth()).size, factor.lines.extent}));
    };
    const auto left = by_terms(proto::child_c<0>(product), geometry.factors[0]);
    const auto right = by_terms(proto::child_c<1>(product), geometry.factors[1]);
    const partial_rows partials(ranks, ranks.blocks().of_all(geometry.depth()), geometry.results());
    const memory_handle own = partials.lease_own(result);
    if (partials.has_own())
        ranks.attempt([&] {
            store(local_array<result>{own},
                  vexlite::flatten(vexlite::matmul(vexlite::transpose(left), right, {geometry.precision})));
        });
    // The sum of integers is wider, and narrows as the product's own would have wrapped.
    return partials.folded<reducer::sum, result>(own);
}

/// Running sums along axis 0 or, if `is_flat`, through all elements.
template <type Sum, class E>
handle<slab> scan_across(world& ranks, const E& operand, bool is_flat) {
    const extents shape = shape_of(operand);
    const std::uint64_t width = is_flat ? 1 : row_size(shape);
    const handle<slab> result = scratch_array<Sum>(ranks, shape).held;
    if (result->size() == 0) return result;
    const partial_rows partials(ranks, result->held, width);
    const auto sums = view_of<Sum>(result->memory, row_major({result->own().size / width, width}));
    const memory_handle total = partials.lease_own(Sum);
    row_graph graph = graph_over(ranks, shape, operand);
    const auto scan_own = [&](const auto& part) {
        store(sums, vexlite::cumsum(vexlite::reshape(part, sums.shape()), {.axes = {0}}));
        store(local_array<Sum>{total}, sums(-1));
    };
    try_visit(ranks, graph, by_rows(ranks, shape), scan_own, operand);

    const transposition turn = partials.turn<Sum>();
    const memory_handle columns = turn.to_columns(total);
    ranks.attempt([&] {
        const auto totals = partials.columns_in<Sum>(columns);
        store(totals, vexlite::shift(vexlite::cumsum(totals, {.axes = {0}}), 1, 0));
    });
    turn.to_rows(columns, total);
    if (partials.has_own()) ranks.attempt([&] { store(sums, sums + local_array<Sum>{total}); });
    return result;
}

}  // namespace vexlite::detail::ranks
