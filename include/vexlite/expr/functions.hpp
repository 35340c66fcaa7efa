#pragma once

// The element-wise functions, under OpenCL C's names.

#include <tuple>

#include <vexlite/expr/expression.hpp>

namespace vexlite {

/// The expression that applies the named operation. Clang forms a result type before it checks the function's
/// own constraints, so without this one `min(x, axes)` would not compile.
template <detail::literal Name, class... Operands>
requires((operand<Operands> || detail::host_container<Operands>)&&...) using applied =
    detail::node_expression<detail::operation_tag<Name>, Operands...>;

#define VEXLITE_DETAIL_OFFER_AS(function, operation)                                                        \
    template <class... Operands>                                                                            \
    requires(operands<Operands...> && sizeof...(Operands) == detail::operation_tag<operation>::entry.arity) \
        applied<operation, Operands...>                                                                     \
        function(const Operands&... values) {                                                               \
        return detail::make_node<detail::operation_tag<(operation)>>(values...);                            \
    }
#define VEXLITE_DETAIL_OFFER(function) VEXLITE_DETAIL_OFFER_AS(function, #function)
#define VEXLITE_DETAIL_OFFER_NATIVE(function) VEXLITE_DETAIL_OFFER_AS(function, "native_" #function)

// clang-format off
VEXLITE_DETAIL_OFFER(acos) VEXLITE_DETAIL_OFFER(acosh) VEXLITE_DETAIL_OFFER(acospi)
VEXLITE_DETAIL_OFFER(asin) VEXLITE_DETAIL_OFFER(asinh) VEXLITE_DETAIL_OFFER(asinpi)
VEXLITE_DETAIL_OFFER(atan) VEXLITE_DETAIL_OFFER(atanh) VEXLITE_DETAIL_OFFER(atanpi)
VEXLITE_DETAIL_OFFER(atan2) VEXLITE_DETAIL_OFFER(atan2pi)
VEXLITE_DETAIL_OFFER(cos) VEXLITE_DETAIL_OFFER(cosh) VEXLITE_DETAIL_OFFER(cospi)
VEXLITE_DETAIL_OFFER(sin) VEXLITE_DETAIL_OFFER(sinh) VEXLITE_DETAIL_OFFER(sinpi)
VEXLITE_DETAIL_OFFER(tan) VEXLITE_DETAIL_OFFER(tanh) VEXLITE_DETAIL_OFFER(tanpi)
VEXLITE_DETAIL_OFFER(exp) VEXLITE_DETAIL_OFFER(exp2) VEXLITE_DETAIL_OFFER(exp10) VEXLITE_DETAIL_OFFER(expm1)
VEXLITE_DETAIL_OFFER(log) VEXLITE_DETAIL_OFFER(log2) VEXLITE_DETAIL_OFFER(log10) VEXLITE_DETAIL_OFFER(log1p)
VEXLITE_DETAIL_OFFER(logb) VEXLITE_DETAIL_OFFER(ilogb) VEXLITE_DETAIL_OFFER(ldexp)
VEXLITE_DETAIL_OFFER(sqrt) VEXLITE_DETAIL_OFFER(rsqrt) VEXLITE_DETAIL_OFFER(cbrt) VEXLITE_DETAIL_OFFER(hypot)
VEXLITE_DETAIL_OFFER(pow) VEXLITE_DETAIL_OFFER(powr) VEXLITE_DETAIL_OFFER(pown) VEXLITE_DETAIL_OFFER(rootn)
VEXLITE_DETAIL_OFFER(erf) VEXLITE_DETAIL_OFFER(erfc) VEXLITE_DETAIL_OFFER(lgamma) VEXLITE_DETAIL_OFFER(tgamma)
VEXLITE_DETAIL_OFFER(ceil) VEXLITE_DETAIL_OFFER(floor) VEXLITE_DETAIL_OFFER(rint) VEXLITE_DETAIL_OFFER(round)
VEXLITE_DETAIL_OFFER(trunc) VEXLITE_DETAIL_OFFER(fmod) VEXLITE_DETAIL_OFFER(remainder)
VEXLITE_DETAIL_OFFER(fabs) VEXLITE_DETAIL_OFFER(copysign) VEXLITE_DETAIL_OFFER(nextafter)
VEXLITE_DETAIL_OFFER(fdim) VEXLITE_DETAIL_OFFER(fmax) VEXLITE_DETAIL_OFFER(fmin)
VEXLITE_DETAIL_OFFER(maxmag) VEXLITE_DETAIL_OFFER(minmag) VEXLITE_DETAIL_OFFER(fma) VEXLITE_DETAIL_OFFER(mad)
VEXLITE_DETAIL_OFFER_AS(fract, "fraction")

VEXLITE_DETAIL_OFFER(min) VEXLITE_DETAIL_OFFER(max) VEXLITE_DETAIL_OFFER(clamp) VEXLITE_DETAIL_OFFER(sign)
VEXLITE_DETAIL_OFFER(degrees) VEXLITE_DETAIL_OFFER(radians)
VEXLITE_DETAIL_OFFER(mix) VEXLITE_DETAIL_OFFER(step) VEXLITE_DETAIL_OFFER(smoothstep)

VEXLITE_DETAIL_OFFER(isnan) VEXLITE_DETAIL_OFFER(isinf) VEXLITE_DETAIL_OFFER(isfinite)
VEXLITE_DETAIL_OFFER(isnormal) VEXLITE_DETAIL_OFFER(signbit)

VEXLITE_DETAIL_OFFER(abs) VEXLITE_DETAIL_OFFER(abs_diff) VEXLITE_DETAIL_OFFER(upsample)
VEXLITE_DETAIL_OFFER(add_sat) VEXLITE_DETAIL_OFFER(sub_sat) VEXLITE_DETAIL_OFFER(mad_sat)
VEXLITE_DETAIL_OFFER(hadd) VEXLITE_DETAIL_OFFER(rhadd) VEXLITE_DETAIL_OFFER(mul_hi) VEXLITE_DETAIL_OFFER(mad_hi)
VEXLITE_DETAIL_OFFER(mul24) VEXLITE_DETAIL_OFFER(mad24)
VEXLITE_DETAIL_OFFER(clz) VEXLITE_DETAIL_OFFER(popcount) VEXLITE_DETAIL_OFFER(rotate)

VEXLITE_DETAIL_OFFER(where)
VEXLITE_DETAIL_OFFER(real) VEXLITE_DETAIL_OFFER(imag) VEXLITE_DETAIL_OFFER(conj) VEXLITE_DETAIL_OFFER(arg)
VEXLITE_DETAIL_OFFER(abs2) VEXLITE_DETAIL_OFFER(polar) VEXLITE_DETAIL_OFFER_AS(make_complex, "complex")

/// Fast and rough on floats, with an accuracy that the device decides. Doubles get the full function.
namespace native {
VEXLITE_DETAIL_OFFER_NATIVE(cos) VEXLITE_DETAIL_OFFER_NATIVE(sin) VEXLITE_DETAIL_OFFER_NATIVE(tan)
VEXLITE_DETAIL_OFFER_NATIVE(exp) VEXLITE_DETAIL_OFFER_NATIVE(exp2) VEXLITE_DETAIL_OFFER_NATIVE(exp10)
VEXLITE_DETAIL_OFFER_NATIVE(log) VEXLITE_DETAIL_OFFER_NATIVE(log2) VEXLITE_DETAIL_OFFER_NATIVE(log10)
VEXLITE_DETAIL_OFFER_NATIVE(sqrt) VEXLITE_DETAIL_OFFER_NATIVE(rsqrt) VEXLITE_DETAIL_OFFER_NATIVE(recip)
VEXLITE_DETAIL_OFFER_NATIVE(divide) VEXLITE_DETAIL_OFFER_NATIVE(powr)
}  // namespace native
// clang-format on

#undef VEXLITE_DETAIL_OFFER_NATIVE
#undef VEXLITE_DETAIL_OFFER
#undef VEXLITE_DETAIL_OFFER_AS

// For operands of one type the standard library's templates would win, wherever ADL or `using` finds them.

template <device_value E>
applied<"min", E, E> min(const E& a, const E& b) {
    return detail::make_node<detail::operation_tag<"min">>(a, b);
}

template <device_value E>
applied<"max", E, E> max(const E& a, const E& b) {
    return detail::make_node<detail::operation_tag<"max">>(a, b);
}

template <device_value E>
applied<"clamp", E, E, E> clamp(const E& x, const E& low, const E& high) {
    return detail::make_node<detail::operation_tag<"clamp">>(x, low, high);
}

template <device_value E>
applied<"polar", E, E> polar(const E& magnitude, const E& phase) {
    return detail::make_node<detail::operation_tag<"polar">>(magnitude, phase);
}

// The builtins with two results return a tuple, for `tie`.

template <device_value E>
std::tuple<applied<"sin", E>, applied<"cos", E>> sincos(const E& x) {
    return {vexlite::sin(x), vexlite::cos(x)};
}

/// The mantissa in [0.5, 1), and the exponent.
template <device_value E>
std::tuple<applied<"frexp_mantissa", E>, applied<"frexp_exponent", E>> frexp(const E& x) {
    return {detail::make_node<detail::operation_tag<"frexp_mantissa">>(x),
            detail::make_node<detail::operation_tag<"frexp_exponent">>(x)};
}

/// The fractional and the whole part, both with the sign of `x`.
template <device_value E>
std::tuple<applied<"modf_fraction", E>, applied<"trunc", E>> modf(const E& x) {
    return {detail::make_node<detail::operation_tag<"modf_fraction">>(x), vexlite::trunc(x)};
}

namespace detail {

template <class T>
using cast_to = cast_tag<std::same_as<T, bool> ? type::boolean : stored_type<T>>;

}  // namespace detail

/// Converts each element. Floating values are truncated to integers and saturate; NaN gives 0.
template <host_scalar T, device_value E>
detail::node_expression<detail::cast_to<T>, E> cast(const E& e) {
    return detail::make_node<detail::cast_to<T>>(e);
}

}  // namespace vexlite
