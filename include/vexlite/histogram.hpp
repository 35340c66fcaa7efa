#pragma once

// Counting values in bins.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <vexlite/expr/library_function.hpp>
#include <vexlite/pointer.hpp>
#include <vexlite/reductions.hpp>
#include <vexlite/scatter.hpp>

namespace vexlite {

/// The first edge of a histogram and its last. Without them it takes the least and the greatest value, and
/// waits for those.
struct histogram_range {
    histogram_range() = default;
    template <std::convertible_to<double> Low, std::convertible_to<double> High>
    histogram_range(Low low, High high)
        : ends(std::in_place, static_cast<double>(low), static_cast<double>(high)) {}

    std::optional<std::pair<double, double>> ends;
};

struct histogram_options {
    std::size_t bins = 10;
    histogram_range range = {};
};

namespace detail {

/// Arithmetic finds the bin of a value whose place is within `reach` of that bin's middle. Otherwise the
/// edges decide.
inline constexpr std::string_view bin_of_pattern = R"(
vx_inline uint $self(const vx_$A x, global const vx_stored_$A* edges, const vx_$A scale, const vx_$A offset,
        const float reach, const uint bins) {
    // Adding 1.5 * 2^23 rounds to an integer, which is then in the low bits.
    const float middle = vx_to_float_$A(vx_subtract_$A(vx_multiply_$A(x, scale), offset)), rounded = middle + 0x1.8p23f;
    if (vx_fabs_float(middle - (rounded - 0x1.8p23f)) < reach) return as_uint(rounded) - 0x4b400000U;
    if (!(vx_less_equal_$A(vx_decode_$A(edges[0]), x) && vx_less_equal_$A(x, vx_decode_$A(edges[bins])))) return ~0U;
    uint bin = vx_min_uint(vx_to_uint_float(middle), bins - 1);
    while (vx_less_$A(x, vx_decode_$A(edges[bin]))) --bin;
    while (bin + 1 < bins && vx_less_equal_$A(vx_decode_$A(edges[bin + 1]), x)) ++bin;
    return bin;
}
)";

template <type T>
using bin_of =
    library_function<"bin_of_", bin_of_pattern, cost::moderate, type::u32, T, T, T, T, type::f32, type::u32>;

template <device_value E>
equal_bins bins_for(const E& e, const histogram_options& options) {
    static_assert(real_valued<E>, "vexlite: a histogram is of real values; take real, imag or abs first");
    if (checked_bins(options.bins, "histogram") == 0)
        throw argument_error("vexlite: a histogram needs at least 1 bin");
    std::pair<double, double> ends = options.range.ends.value_or(std::pair(0.0, 1.0));
    if (!options.range.ends && size_of(e) > 0) ends = vexlite::minmax(e);
    const auto [low, high] = ends;
    if (!is_finite(low) || !is_finite(high) || low > high) {
        throw argument_error(
            options.range.ends
                ? "vexlite: a histogram's range must be finite, with its lower end first"
                : "vexlite: the values of a histogram include NaN or an infinity; give it a .range");
    }
    const double widening = low == high ? 0.5 : 0;
    return {floating(type_of<value_type_t<E>>), low - widening, high + widening, options.bins};
}

template <element T, device_value E, device_value Weights>
vector<T> zeros_beside(std::size_t bins, const E& e, const Weights& weights) {
    vector<T> zeros = vector_beside<T>(bins, e, weights);
    if (bins > 0) fill_from(*zeros.terminal().memory, 0, std::array<T, 1>().data());
    return zeros;
}

template <element T, device_value E, operand Weights>
vector<T> weighted_histogram(const E& e, const histogram_options& options, const Weights& weights) {
    constexpr type real = floating(type_of<value_type_t<E>>);
    const auto [values, terms] = flat_pair(e, weights);
    const equal_bins bins = bins_for(values, options);
    vector<T> sums = zeros_beside<T>(options.bins, values, terms);
    const array_terminal<real> edges = {edges_on_device(*state_of(sums.context()), bins)};
    const double scale = static_cast<double>(bins.count) / (bins.high - bins.low);
    // The place has five roundings of about the size of its terms. Emulated doubles keep 44 bits.
    const double error =
        (real == type::f32 ? 0x1p-24 : 0x1p-44) * 5 * (std::max(-bins.low, bins.high) * scale + 1) +
        0x1p-23 * static_cast<double>(bins.count);
    const auto marks = make_node<bin_of<real>>(values, vexlite::pointer(as_expression(edges)).node, scale,
                                               bins.low * scale + 0.5, 0.5 - error, bins.count);
    fold_into_bins(sums, marks, terms, summing<T>(), add_values, "histogram");
    return sums;
}

}  // namespace detail

/// The sum of the weights of each index from 0 to `bins` - 1.
template <device_value Indices, operand Weights>
vector<total_t<expression_of<Weights>>> bincount(const Indices& indices, std::size_t bins,
                                                 const Weights& weights,
                                                 const scatter_options& options = {}) {
    using T = total_t<expression_of<Weights>>;
    vector<T> sums = detail::zeros_beside<T>(detail::checked_bins(bins, "bincount"), indices,
                                             detail::as_expression(weights));
    detail::scatter(sums, indices, weights, detail::summing<T>(), detail::add_values, "bincount",
                    options.repeatable);
    return sums;
}

/// How often each index from 0 to `bins` - 1 occurs.
template <device_value Indices>
vector<std::uint64_t> bincount(const Indices& indices, std::size_t bins) {
    return vexlite::bincount(indices, bins, std::uint64_t{1});
}

/// How many values lie in each of equal bins. A bin includes its lower edge, and the last one both. Values
/// outside them, and NaN, are not counted.
template <device_value E>
vector<std::uint64_t> histogram(const E& e, const histogram_options& options = {}) {
    return detail::weighted_histogram<std::uint64_t>(e, options, std::uint64_t{1});
}

template <device_value E, device_value Weights>
vector<total_t<Weights>> histogram(const E& e, const histogram_options& options, const Weights& weights) {
    return detail::weighted_histogram<total_t<Weights>>(e, options, weights);
}

/// The `bins` + 1 edges that `histogram` uses.
template <device_value E>
std::vector<double> histogram_edges(const E& e, const histogram_options& options = {}) {
    return edges_of(detail::bins_for(detail::flat(e), options));
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/groups/edges.hpp>
#endif
