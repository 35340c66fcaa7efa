#pragma once

// Reductions as expressions, to assign to a `scalar` without waiting for the device.

#include <utility>

#include <vexlite/expr/expression.hpp>
#include <vexlite/expr/functions.hpp>

namespace vexlite {

/// The expression that folds `E` into one value.
template <detail::reducer Folds, class E>
using reduced = detail::node_expression<detail::reduce_tag<Folds>, E>;

#define VEXLITE_DETAIL_OFFER_REDUCTION(name)                                    \
    template <device_value E>                                                   \
    reduced<detail::reducer::name, E> name##_of(const E& e) {                   \
        return detail::make_node<detail::reduce_tag<detail::reducer::name>>(e); \
    }
VEXLITE_DETAIL_OFFER_REDUCTION(sum)
VEXLITE_DETAIL_OFFER_REDUCTION(prod)
VEXLITE_DETAIL_OFFER_REDUCTION(min)
VEXLITE_DETAIL_OFFER_REDUCTION(max)
VEXLITE_DETAIL_OFFER_REDUCTION(argmin)
VEXLITE_DETAIL_OFFER_REDUCTION(argmax)
#undef VEXLITE_DETAIL_OFFER_REDUCTION

template <device_value E>
auto count_of(const E& e) -> decltype(sum_of(cast<bool>(e))) {
    return sum_of(cast<bool>(e));
}

namespace detail {

/// The type in which `sum` accumulates `E`.
template <device_value E>
inline constexpr type total_of = type_reduction(reducer::sum, type_of<value_type_t<E>>).value.result;

/// Integers are widened first, so that their products do not overflow before they are summed.
template <device_value A, device_value B>
auto dot_terms(const A& a, const B& b) {
    if constexpr (is_complex(type_of<value_type_t<A>>)) {
        return conj(a) * b;
    } else if constexpr (is_integer(type_of<value_type_t<A>>) && is_integer(type_of<value_type_t<B>>)) {
        using total = host_type<total_of<decltype(a * b)>>;
        return cast<total>(a) * cast<total>(b);
    } else {
        return a * b;
    }
}

}  // namespace detail

/// The sum of `conj(a) * b`.
template <device_value A, device_value B>
auto dot_of(const A& a, const B& b) -> decltype(sum_of(detail::dot_terms(a, b))) {
    return sum_of(detail::dot_terms(a, b));
}

}  // namespace vexlite
