#pragma once

// Reductions that wait for the device and return a host value.

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <tuple>
#include <utility>

#include <vexlite/assignment.hpp>
#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/expr/reductions.hpp>

namespace vexlite {

namespace detail {

/// A truth value is an int on the device.
template <class E>
inline constexpr type fetched_type = E::root.value.result == type::boolean ? type::i32 : E::root.value.result;

template <class... Values>
struct fetched {
    std::tuple<Values...> values;
    /// How many elements were reduced.
    std::uint64_t count = 0;
};

/// Evaluates reductions in one pass. Those of a vector that has no context yet are zero.
template <device_value... Reductions>
fetched<host_type<fetched_type<Reductions>>...> fetch(const Reductions&... reductions) {
    fetched<host_type<fetched_type<Reductions>>...> result = {};
    if constexpr (((fetched_type<Reductions> == type::invalid) || ...)) {
        return result;
    } else if constexpr (across_ranks<Reductions...>::value) {
        across_ranks<Reductions...>::fetch(result, reductions...);
    } else {
        using compiled = statement<assignment<scalar_terminal<fetched_type<Reductions>>, Reductions>...>;
        std::array<binding, compiled::node_count> bindings;
        binding* next = bindings.data();
        ((next = bind_value(reductions, next) + 1), ...);
        const auto addresses = std::apply(
            [](auto&... each) { return std::array<void*, sizeof...(Reductions)>{&each...}; }, result.values);
        result.count = execute_to_host(compiled::identified_code(), bindings, addresses);
    }
    return result;
}

template <device_value Reduction>
value_type_t<Reduction> fetch_one(const Reduction& reduction) {
    return static_cast<value_type_t<Reduction>>(std::get<0>(fetch(reduction).values));
}

inline void check_not_empty(std::uint64_t count, const char* what) {
    if (count == 0) throw size_error(concat("vexlite: 0 elements have no ", what, "; at least 1 is needed"));
}

}  // namespace detail

/// The type of a sum or product: 64 bits for integers.
template <device_value E>
using total_t = value_type_t<reduced<detail::reducer::sum, E>>;

/// The type of a mean: `double` for integers.
template <device_value E>
using mean_t = detail::host_type<detail::floating(detail::type_of<value_type_t<E>>)>;

/// The type of a norm or variance.
template <device_value E>
using magnitude_t = detail::host_type<detail::real_of(detail::type_of<mean_t<E>>)>;

template <device_value E>
total_t<E> sum(const E& e) {
    return detail::fetch_one(sum_of(e));
}

template <device_value E>
total_t<E> prod(const E& e) {
    const auto [values, count] = detail::fetch(prod_of(e));
    return count == 0 ? total_t<E>(1) : std::get<0>(values);
}

template <device_value E>
value_type_t<E> min(const E& e) {
    return detail::fetch_one(min_of(e));
}

template <device_value E>
value_type_t<E> max(const E& e) {
    return detail::fetch_one(max_of(e));
}

template <device_value E>
std::pair<value_type_t<E>, value_type_t<E>> minmax(const E& e) {
    const auto [least, greatest] = detail::fetch(min_of(e), max_of(e)).values;
    return {static_cast<value_type_t<E>>(least), static_cast<value_type_t<E>>(greatest)};
}

/// The position of the first NaN, or else of the first minimum.
template <device_value E>
std::size_t argmin(const E& e) {
    return detail::host_size(detail::fetch_one(argmin_of(e)));
}

/// The position of the first NaN, or else of the first maximum.
template <device_value E>
std::size_t argmax(const E& e) {
    return detail::host_size(detail::fetch_one(argmax_of(e)));
}

/// How many elements are not zero.
template <device_value E>
std::size_t count(const E& e) {
    return detail::host_size(detail::fetch_one(count_of(e)));
}

template <device_value E>
bool any(const E& e) {
    return vexlite::count(e) > 0;
}

template <device_value E>
bool all(const E& e) {
    return vexlite::count(!e) == 0;
}

/// The sum of `conj(a) * b`.
template <device_value A, device_value B>
auto dot(const A& a, const B& b) -> value_type_t<decltype(dot_of(a, b))> {
    return detail::fetch_one(dot_of(a, b));
}

/// The Euclidean norm. It is right even where the squares overflow or underflow.
template <device_value E>
magnitude_t<E> norm(const E& e) {
    using real = magnitude_t<E>;
    const auto scaled_squares = [&](real scale) { return vexlite::sum(abs2(cast<mean_t<E>>(e) * scale)); };
    const real squares = scaled_squares(1);
    // Bounds that floats, doubles and emulated doubles all hold with room to spare.
    if (detail::is_nan(squares)) return squares;
    if (detail::is_finite(squares) && squares > real(0x1p-40) && squares < real(0x1p120))
        return std::sqrt(squares);
    if (squares == 0 && !vexlite::any(e)) return 0;
    const real largest = vexlite::max(abs(cast<mean_t<E>>(e)));
    if (detail::class_of(largest) != detail::number_class::finite) return largest;
    const int limit = std::numeric_limits<real>::max_exponent - 2;
    const int exponent = std::clamp(std::ilogb(largest), -limit, limit);
    return std::ldexp(std::sqrt(scaled_squares(std::ldexp(real(1), -exponent))), exponent);
}

template <device_value E>
mean_t<E> mean(const E& e) {
    using real = magnitude_t<E>;
    const auto mean_of = [](const auto& terms) {
        const auto [values, count] = detail::fetch(sum_of(terms));
        detail::check_not_empty(count, "mean");
        return static_cast<mean_t<E>>(std::get<0>(values)) / static_cast<real>(count);
    };
    if constexpr (!std::integral<value_type_t<E>>) {
        const mean_t<E> plain = mean_of(e * real(1));
        // Shrunk like this, no 2^40 values overflow.
        return detail::is_finite(plain) ? plain : mean_of(e * real(0x1p-42)) * real(0x1p42);
    } else if constexpr (sizeof(value_type_t<E>) == 8) {
        return mean_of(cast<double>(e));
    } else {
        // Smaller integers sum exactly, and need no doubles on the device.
        return mean_of(e);
    }
}

/// The mean squared distance from the mean, as NumPy's `var`. It takes two passes, so it does not cancel.
template <device_value E>
magnitude_t<E> variance(const E& e) {
    using real = magnitude_t<E>;
    mean_t<E> center = vexlite::mean(e);
    const auto scaled_variance = [&](real scale) {
        const auto deviation = cast<mean_t<E>>(e) * scale - center * scale;
        const auto [sums, count] = detail::fetch(sum_of(abs2(deviation)), sum_of(deviation));
        const real squares = std::get<0>(sums) / real(count);
        if (!detail::is_finite(squares)) return squares;
        // The deviations' own mean is the rounding error of the center.
        const mean_t<E> error = std::get<1>(sums) / real(count);
        center += error / scale;
        return std::max(squares - std::norm(error), real(0));
    };
    const real result = scaled_variance(1);
    // The first is enough for the range of floats and emulated doubles.
    for (const int exponent : {90, 560}) {
        if (detail::is_finite(result) || !detail::is_finite(center)) break;
        const real scale = std::ldexp(real(1), -exponent);
        // Even the error of the center may overflow when squared, so the first pass only corrects that.
        if (detail::is_finite(scaled_variance(scale)))
            return std::ldexp(scaled_variance(scale), 2 * exponent);
    }
    return result;
}

}  // namespace vexlite
