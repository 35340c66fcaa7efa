#pragma once

// Reductions along axes, which give expressions.

#include <memory>
#include <tuple>
#include <utility>

#include <vexlite/axes/text.hpp>
#include <vexlite/reductions.hpp>
#include <vexlite/views.hpp>

namespace vexlite {

/// The expression that folds `E` along axes.
template <detail::reducer Folds, class E>
using reduced_along = detail::node_expression<detail::axis_reduction_tag<Folds>, E, detail::stage_setting>;

namespace detail {

/// A number near its floating operand that is safe to divide by.
struct divisor_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type real = operands[0].value;
        return {.value = {.result = real, .works_on = real, .effort = cost::moderate, .name = "divisor_near"},
                .operands = {real}};
    }
};

/// A hook of scaling_hooks.hpp, on pairs of reals.
template <literal Name, bool GivesPair>
struct pair_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type pair = complex_of(operands[0].value);
        return {.value = {.result = GivesPair ? pair : real_of(pair),
                          .works_on = pair,
                          .effort = cost::moderate,
                          .name = Name.view()},
                .operands = {pair, pair}};
    }
};

VEXLITE_LAZY stage_setting fold_stage(const chosen_axes& folded);

/// The axes that a reduction folds. With the name of a `result` that no elements would have, they must span
/// some.
template <device_value E>
chosen_axes folded_axes(const E& e, const axis_options& options, const char* result = nullptr) {
    chosen_axes folded = axes_of(e, options, "the reduction");
    if (result != nullptr) check_not_empty(folded.span(), result);
    std::sort(folded.axes.begin(), folded.axes.end());
    return folded;
}

template <reducer Folds, device_value E>
reduced_along<Folds, E> reduce_along(const E& e, const axis_options& options, const char* result = nullptr) {
    const chosen_axes folded = folded_axes(e, options, result);
    extents kept;
    for (std::size_t axis = 0; axis < folded.shape.size(); ++axis) {
        if (!folded.has(axis) || options.keep_dims) kept.push_back(folded.has(axis) ? 1 : folded.shape[axis]);
    }
    return make_node<axis_reduction_tag<Folds>>(e, shaped_like<E>(fold_stage(folded), kept));
}

}  // namespace detail

template <device_value E>
reduced_along<detail::reducer::sum, E> sum(const E& e, const axis_options& options) {
    return detail::reduce_along<detail::reducer::sum>(e, options);
}

template <device_value E>
reduced_along<detail::reducer::prod, E> prod(const E& e, const axis_options& options) {
    return detail::reduce_along<detail::reducer::prod>(e, options);
}

template <device_value E>
reduced_along<detail::reducer::min, E> min(const E& e, const axis_options& options) {
    return detail::reduce_along<detail::reducer::min>(e, options, "minimum");
}

template <device_value E>
reduced_along<detail::reducer::max, E> max(const E& e, const axis_options& options) {
    return detail::reduce_along<detail::reducer::max>(e, options, "maximum");
}

/// A pair of expressions, for `tie`.
template <device_value E>
std::tuple<reduced_along<detail::reducer::min, E>, reduced_along<detail::reducer::max, E>> minmax(
    const E& e, const axis_options& options) {
    return {vexlite::min(e, options), vexlite::max(e, options)};
}

/// Positions count the folded elements, in row-major order.
template <device_value E>
reduced_along<detail::reducer::argmin, E> argmin(const E& e, const axis_options& options) {
    return detail::reduce_along<detail::reducer::argmin>(e, options, "minimum");
}

template <device_value E>
reduced_along<detail::reducer::argmax, E> argmax(const E& e, const axis_options& options) {
    return detail::reduce_along<detail::reducer::argmax>(e, options, "maximum");
}

template <device_value E>
auto count(const E& e, const axis_options& options) -> decltype(vexlite::sum(cast<bool>(e), options)) {
    return vexlite::sum(cast<bool>(e), options);
}

template <device_value E>
auto any(const E& e, const axis_options& options) -> decltype(cast<bool>(vexlite::count(e, options))) {
    return cast<bool>(vexlite::count(e, options));
}

template <device_value E>
auto all(const E& e, const axis_options& options) -> decltype(!vexlite::count(!e, options)) {
    return !vexlite::count(!e, options);
}

template <device_value A, device_value B>
auto dot(const A& a, const B& b, const axis_options& options)
    -> decltype(vexlite::sum(detail::dot_terms(a, b), options)) {
    return vexlite::sum(detail::dot_terms(a, b), options);
}

/// An expression of `mean_t<E>`. It is right even where the sum overflows.
template <device_value E>
device_value auto mean(const E& e, const axis_options& options) {
    using namespace detail;
    const auto count = static_cast<magnitude_t<E>>(folded_axes(e, options, "mean").span());
    if constexpr (is_complex(type_of<mean_t<E>>)) {
        return make_complex(vexlite::mean(real(e), options), vexlite::mean(imag(e), options));
    } else if constexpr (std::integral<value_type_t<E>>) {
        return vexlite::sum(cast<double>(e), options) / count;
    } else {
        const auto sums = vexlite::sum(make_node<pair_tag<"mean_terms", true>>(e), options);
        return make_node<pair_tag<"mean_from", false>>(sums, count);
    }
}

/// An expression of `magnitude_t<E>`. It takes one pass, in which nothing cancels or overflows.
template <device_value E>
device_value auto variance(const E& e, const axis_options& options) {
    if constexpr (detail::is_complex(detail::type_of<mean_t<E>>)) {
        return vexlite::variance(real(e), options) + vexlite::variance(imag(e), options);
    } else {
        return detail::reduce_along<detail::reducer::variance>(cast<mean_t<E>>(e) * 0.125, options,
                                                               "variance");
    }
}

/// An expression of `magnitude_t<E>`. A first pass finds a scale, so that no square overflows or underflows.
template <device_value E>
device_value auto norm(const E& e, const axis_options& options) {
    using namespace detail;
    const auto values = cast<mean_t<E>>(e);
    const auto scale = [&](const axis_options& along) {
        return make_node<divisor_tag>(reduce_along<reducer::max>(abs(values), along));
    };
    const auto spread_scale = [&] {
        if constexpr (shaped<E>) {
            return scale({.axes = options.axes, .keep_dims = true});
        } else {
            return spread_over(scale(options), other_axes(folded_axes(e, options)));
        }
    };
    return scale(options) * sqrt(vexlite::sum(abs2(values / spread_scale()), options));
}

// NumPy takes an axis in this place. `min` and `max` have another meaning for a number there.
#define VEXLITE_DETAIL_REFUSE_AXIS(name)                                               \
    template <shaped E, std::integral Axis,                                            \
              detail::literal Why = "vexlite: give axes by name, as in {.axes = {1}}"> \
    void name(const E&, Axis) = delete;
// clang-format off
VEXLITE_DETAIL_REFUSE_AXIS(sum) VEXLITE_DETAIL_REFUSE_AXIS(prod) VEXLITE_DETAIL_REFUSE_AXIS(mean)
VEXLITE_DETAIL_REFUSE_AXIS(variance) VEXLITE_DETAIL_REFUSE_AXIS(argmin) VEXLITE_DETAIL_REFUSE_AXIS(argmax)
VEXLITE_DETAIL_REFUSE_AXIS(cumsum)
// clang-format on
#undef VEXLITE_DETAIL_REFUSE_AXIS

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/axes/stage.hpp>
#endif
