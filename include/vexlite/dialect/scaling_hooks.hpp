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

    // A mean along axes sums two terms in one pass, as the parts of a complex value. No 2^40 values overflow
    // once
    // they are shrunk.
    {"shrunk", floats, "#define $self(x) $times(x, $number(0x1p-42f))"},
    {"mean_terms", complexes, "#define $self(x) ($T)((x).lo, vx_shrunk_$part((x).lo))"},
    {"mean_from", complexes, R"(vx_inline vx_$part $self($T sums, $T count) {
    const vx_bool$n fits = vx_isfinite_$part(sums.lo);
    return $times($over($where(fits, sums.lo, sums.hi), count.lo), $where(fits, vx_one_$part, $number(0x1p42f)));
})"},
    // A variance's sum of squares is kept 2^40 times larger or, where that overflows, negated and shrunk. So
    // it has
    // all its digits wherever the variance fits.
    {"grown", floats, "#define $self(x) $times(x, $number(0x1p40f))"},
    {"squares_of", floats,
     "#define $self(grown, shrunk) $where($less(grown, vx_highest_$type), grown, vx_negate_$type(shrunk))"},
    // x + y + gap * gap * weight.
    {"squares_sum", floats,
     R"(#define SHRUNK_$type(x) $where($less(x, vx_zero_$type), vx_negate_$type(x), $times(x, $number(0x1p-82f)))
vx_inline $T $self($T x, $T y, $T gap, $T weight) {
    const $T grown = $add($add(x, y), $times($times(gap, vx_grown_$type(weight)), gap));
    const $T shrunk = $add($add(SHRUNK_$type(x), SHRUNK_$type(y)), $times($times(gap, vx_shrunk_$type(weight)), gap));
    return $where($less(x, vx_zero_$type) | $less(y, vx_zero_$type), vx_negate_$type(shrunk), vx_squares_of_$type(grown, shrunk));
})"},
    // A run of a few values is summed around its first, which is quicker than merging each. Its value is that
    // one
    // and the grown squares; its extra, the distances over 8 and the shrunk squares.
    {"extend_run", complexes, R"(vx_inline void $self($T* value, $T* extra, $T x) {
    const vx_$part gap = $subtract(x.lo, (*value).lo);
    *value = ($T)((*value).lo, $add((*value).hi, $times(vx_grown_$part(gap), gap)));
    *extra = ($T)($add((*extra).lo, $times(gap, $number(0.125f))), $add((*extra).hi, $times(vx_shrunk_$part(gap), gap)));
})"},
    {"end_run", complexes, R"(#define LESS_$type(sum, mean) $where($less(sum, vx_highest_$part), \
    vx_max_$part($subtract(sum, $times($times(mean, offset), count)), vx_zero_$part), sum)
vx_inline void $self($T* value, $T* extra, const int taken) {
    const vx_$part count = vx_spread_$part(vx_to_$real_int(taken)), offset = $times((*extra).lo, $over($number(8), count));
    const vx_$part grown = LESS_$type((*value).hi, vx_grown_$part(offset)), shrunk = LESS_$type((*extra).hi, vx_shrunk_$part(offset));
    *value = ($T)((*value).lo, vx_squares_of_$part(grown, shrunk));
    *extra = ($T)(offset, count);
})"},
    {"variance_from", complexes, R"(vx_inline vx_$part $self($T value, $T extra) {
    const vx_$part scale = $where($less(value.hi, vx_zero_$part), $number(-0x1p48f), $number(0x1p-34f));
    // Of one infinite value, only the mean tells.
    return $add($where(vx_isinf_$part(value.hi), vx_highest_$part, $times($over(value.hi, extra.hi), scale)), $subtract(value.lo, value.lo));
})"},
};

}  // namespace vexlite::detail
