#pragma once

// Scaling by powers of two, which is exact, so that a result that fits does not overflow on its way.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook scaling_hooks[] = {
    // 2 to this power and its reciprocal are both normal.
    {"top_exponent", floats, "#define $self ($bits == 32 ? 126 : 1022)"},
    // The binary exponent, within those bounds. No scale changes 0, infinity or NaN, so theirs is any.
    {"magnitude", floats, R"(vx_inline vx_int$n $self($T x) {
    const int top = vx_top_exponent_$real;
    return vx_clamp_int$n(convert_int$width(as_$unsigned(x) << 1 >> ($bits == 32 ? 24 : 53)) - top - 1, -top, top);
})"},
    {"magnitude", complexes,
     "#define $self(x) vx_max_int$n(vx_magnitude_$part((x).lo), vx_magnitude_$part((x).hi))"},
    // x * 2^n, for n within the bounds.
    {"rescaled", floats, R"(vx_inline $T $self($T x, vx_int$n n) {
    return x * as_$native(convert_$unsigned(n + vx_top_exponent_$real + 1) << ($bits == 32 ? 23 : 52));
})"},
    {"rescaled", complexes,
     "#define $self(x, n) vx_multiply_real_$type(x, vx_rescaled_$part(vx_one_$part, n))"},
    // The same for any n, if x is far from the ends of the range.
    {"unscaled", floats | complexes, R"(vx_inline $T $self($T x, vx_int$n n) {
    n = vx_clamp_int$n(n, -2 * vx_top_exponent_$real, 2 * vx_top_exponent_$real);
    const $T halfway = vx_rescaled_$type(x, n / 2);
    return vx_rescaled_$type(halfway, n - n / 2);
})"},
    // How far x lies outside the middle half of the exponents.
    {"excess", complexes, R"(vx_inline vx_int$n $self($T x) {
    const vx_int$n n = vx_magnitude_$type(x);
    return n - vx_clamp_int$n(n, vx_top_exponent_$real / -2, vx_top_exponent_$real / 2);
})"},
    {"divisor_near", floats, "#define $self(x) vx_rescaled_$type(vx_one_$type, vx_magnitude_$type(x))"},

    // Means and variances along axes sum two terms in one pass, as the parts of a complex value. No 2^40
    // values overflow once they are shrunk.
    {"shrunk", floats, "#define $self(x) $times(x, $number(0x1p-42f))"},
    {"mean_terms", complexes, "#define $self(x) ($T)((x).lo, vx_shrunk_$part((x).lo))"},
    {"mean_from", complexes, R"(vx_inline vx_$part $self($T sums, $T count) {
    const vx_bool$n fits = vx_isfinite_$part(sums.lo);
    return $times($over($where(fits, sums.lo, sums.hi), count.lo), $where(fits, vx_one_$part, $number(0x1p42f)));
})"},
    // The first pass finds the mean and the size of the values, in whose units the second one works.
    {"size_terms", complexes,
     "#define $self(x) ($T)(vx_shrunk_$part((x).lo), vx_fabs_$part(vx_shrunk_$part((x).lo)))"},
    {"moment_terms", complexes, R"(vx_inline $T $self($T x, $T first) {
    const vx_$part deviation = vx_rescaled_$part($subtract(vx_shrunk_$part(x.lo), first.lo), -vx_magnitude_$part(first.hi));
    return ($T)($times(deviation, deviation), deviation);
})"},
    // The deviations' own mean is the rounding error of the first pass.
    {"variance_from", complexes, R"(vx_inline vx_$part $self($T second, $T first) {
    const vx_$part in_units = vx_max_$part($subtract(second.lo, $times(second.hi, second.hi)), vx_zero_$part);
    return vx_unscaled_$part(in_units, 2 * (vx_magnitude_$part(first.hi) + 42));
})"},
};

}  // namespace vexlite::detail
