#pragma once

// Stencils as expressions.

#include <utility>

#include <vexlite/array.hpp>
#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/stencil/options.hpp>
#include <vexlite/stencil/text.hpp>

namespace vexlite {

/// An `array`, a `vector`, or contiguous host memory that holds numbers.
template <class Weights>
concept stencil_weights = std::derived_from<Weights, vector<typename Weights::value_type>> ||
    std::derived_from<Weights, array<typename Weights::value_type>> ||
    (host_range<Weights, detail::range_value<Weights>>&& host_scalar<detail::range_value<Weights>>);

namespace detail {

/// The type in which weights reach the device. Those on the host adapt to the operand, as host scalars do.
template <class E, class Weights>
constexpr type weight_type() {
    if constexpr (device_value<Weights>) {
        return stored_type<value_type_t<Weights>>;
    } else {
        constexpr type given = type_of<range_value<Weights>>;
        constexpr operand_type both[] = {{type_of<value_type_t<E>>}, {given, true}};
        const type common = promoted(common_type(both));
        return is_complex(given) ? common : real_of(common);
    }
}

/// Neighbouring terms find their vectors in the cache, so a few cost less than a pass through scratch.
inline constexpr int stencil_vectors = 4;

}  // namespace detail

/// The expression that applies a stencil to `E`.
template <device_value E, stencil_weights Weights>
using stencil_expression =
    detail::weighted_sum<detail::stencil_text, detail::weight_type<E, Weights>(), detail::stencil_vectors, E>;

namespace detail {

/// `geometry` checks the options. It is given the type of the result.
template <device_value E, stencil_weights Weights, std::invocable<type> Geometry>
stencil_expression<E, Weights> make_stencil(const E& e, const Weights& weights, const Geometry& geometry) {
    constexpr type weight = weight_type<E, Weights>();
    stencil_taps taps;
    const auto check = [&] { taps = geometry(stencil_expression<E, Weights>::root.value.result); };
    if constexpr (across_ranks<E>::value) {
        across_ranks<E>::refuse_together(e, check);
    } else {
        check();
    }
    if constexpr (device_value<Weights>) {
        taps.table = weights.terminal().memory;
    } else {
        for (std::uint32_t place = 0; place < std::size(weights); ++place) {
            const auto value = static_cast<host_type<weight>>(std::data(weights)[place]);
            if (class_of(value) == number_class::zero) continue;
            const auto bytes = std::as_bytes(std::span(&value, 1));
            taps.weights.insert(taps.weights.end(), bytes.begin(), bytes.end());
            taps.places.push_back(place);
        }
    }
    const std::uint64_t size =
        taps.is_line ? unsized : taps.grids * taps.grid.shape.rows * taps.grid.shape.cols;
    stage_setting setting = make_stage(std::move(taps));
    if constexpr (shaped<E>) setting.map = dense_map(shape_of(e));
    return make_node<weighted_sum_tag<stencil_text, weight>>(
        for_many_reads<stencil_vectors>(e, size, setting.map), setting);
}

template <device_value E, stencil_weights Weights, std::derived_from<stencil_options> Options>
stencil_expression<E, Weights> flat_stencil(const E& e, const Weights& weights, const Options& options,
                                            const border& edge) {
    return make_stencil(e, weights, [&](type result) {
        const border checked = checked_border(edge, 0, 1, result);
        return stencil_taps{checked_options(options, std::size(weights)),
                            std::same_as<Options, line_options>,
                            {checked, checked, checked}};
    });
}

}  // namespace detail

/// Element i is the sum over j of `weights[j] * e[i + j - center]`. A weight of 0 reads nothing.
/// The default type takes a braced list that mixes integers with floating values.
template <device_value E, stencil_weights Weights = std::initializer_list<double>>
stencil_expression<E, Weights> stencil(const E& e, const Weights& weights, std::size_t center,
                                       const border& edges = {}) {
    if constexpr (shaped<E>) {
        const window_options along_rows = {.center = {center}, .boundary = edges};
        return detail::make_stencil(e, weights, [&](detail::type result) {
            return detail::window_on(detail::shape_of(e), along_rows, std::size(weights), result);
        });
    } else {
        return detail::flat_stencil(e, weights, detail::line_options(std::size(weights), center, edges.kind),
                                    edges);
    }
}

template <device_value E, host_scalar Weight>
stencil_expression<E, std::span<const Weight>> stencil(const E& e, std::initializer_list<Weight> weights,
                                                       std::size_t center, const border& edges = {}) {
    return vexlite::stencil(e, std::span<const Weight>(weights), center, edges);
}

/// The same on a vector that holds a grid, along both axes.
template <device_value E, stencil_weights Weights = std::initializer_list<double>>
requires(!shaped<E>) stencil_expression<E, Weights> stencil(const E& e, const Weights& weights,
                                                            const stencil_options& options) {
    return detail::flat_stencil(e, weights, options, options.boundary);
}

template <device_value E, host_scalar Weight>
requires(!shaped<E>) stencil_expression<E, std::span<const Weight>> stencil(
    const E& e, std::initializer_list<Weight> weights, const stencil_options& options) {
    return vexlite::stencil(e, std::span<const Weight>(weights), options);
}

/// The same on the last axes of an array. Weights that are an array are their own window.
template <shaped E, stencil_weights Weights = std::initializer_list<double>>
stencil_expression<E, Weights> stencil(const E& e, const Weights& weights, window_options options = {}) {
    if constexpr (shaped<Weights>) {
        if (options.window.empty()) options.window = weights.shape();
    }
    return detail::make_stencil(e, weights, [&](detail::type result) {
        return detail::window_on(detail::shape_of(e), options, std::size(weights), result);
    });
}

/// Weights that are a view or an expression, as `flip(k)` for a convolution, are computed first.
template <shaped E, shaped Weights>
requires(!stencil_weights<Weights>) stencil_expression<E, array<value_type_t<Weights>>> stencil(
    const E& e, const Weights& weights, const window_options& options = {}) {
    return vexlite::stencil(e, array<value_type_t<Weights>>(weights), options);
}

template <shaped E, host_scalar Weight>
stencil_expression<E, std::span<const Weight>> stencil(const E& e, std::initializer_list<Weight> weights,
                                                       const window_options& options = {}) {
    return vexlite::stencil(e, std::span<const Weight>(weights), options);
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/stencil/stage.hpp>
#endif
