#pragma once

// Histograms of distributed arrays. Every rank gets all the bins.

#include <vexlite/histogram.hpp>
#include <vexlite/mpi/array.hpp>

namespace vexlite::detail::ranks {

/// The sum over the ranks of `count(values, weights)`.
template <element T, class Count, device_value E, operand Weights>
vector<T> add_up_bins(std::size_t bins, const Count& count, const E& e, const Weights& weights) {
    constexpr type sum = stored_type<T>;
    world& ranks = world_in(e, weights);
    const extents shape =
        broadcast_shapes(shape_of(e), find_shape(as_expression(weights)).value_or(extents()));
    const auto add_up = [&](const auto&... given) -> vector<T> {
        row_graph graph = graph_over(ranks, shape, given...);
        const division parts = nearest_division(ranks, graph);
        const partial_rows partials(ranks, parts.indices, bins);
        memory_handle own = partials.lease_own(sum);
        try_visit(
            ranks, graph, parts, [&](const auto&... part) { store(local_array<sum>{own}, count(part...)); },
            given...);
        return as_expression(
            slab_terminal<sum>{{}, partials.folded<reducer::sum, sum>(own), dense_map({bins})});
    };
    return std::apply(add_up,
                      std::tuple{staged(ranks, as_expression(e)), staged(ranks, as_expression(weights))});
}

template <element T, device_value E, operand Weights>
vector<T> histogram_across(const E& e, const histogram_options& options, const Weights& weights) {
    const equal_bins bins = bins_for(e, options);
    const auto count = [&](const auto& values, const auto& terms) {
        return weighted_histogram<T>(values, {options.bins, {bins.low, bins.high}}, terms);
    };
    return add_up_bins<T>(options.bins, count, e, weights);
}

}  // namespace vexlite::detail::ranks

namespace vexlite {

template <device_value E>
requires detail::ranks::distributed_array<E> vector<std::uint64_t> histogram(
    const E& e, const histogram_options& options = {}) {
    return detail::ranks::histogram_across<std::uint64_t>(e, options, std::uint64_t{1});
}

template <device_value E, device_value Weights>
requires detail::ranks::distributed_array<E> vector<total_t<Weights>> histogram(
    const E& e, const histogram_options& options, const Weights& weights) {
    return detail::ranks::histogram_across<total_t<Weights>>(e, options, weights);
}

template <device_value E>
requires detail::ranks::distributed_array<E> std::vector<double> histogram_edges(
    const E& e, const histogram_options& options = {}) {
    return edges_of(detail::bins_for(e, options));
}

template <device_value Indices, operand Weights>
requires detail::ranks::distributed_array<Indices> vector<total_t<expression_of<Weights>>> bincount(
    const Indices& indices, std::size_t bins, const Weights& weights, const scatter_options& options = {}) {
    const auto count = [&](const auto& own, const auto& terms) {
        return vexlite::bincount(own, bins, terms, options);
    };
    return detail::ranks::add_up_bins<total_t<expression_of<Weights>>>(detail::checked_bins(bins, "bincount"),
                                                                       count, indices, weights);
}

template <device_value Indices>
requires detail::ranks::distributed_array<Indices> vector<std::uint64_t> bincount(const Indices& indices,
                                                                                  std::size_t bins) {
    return vexlite::bincount(indices, bins, std::uint64_t{1});
}

}  // namespace vexlite
