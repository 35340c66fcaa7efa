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
    // x + y + gap * gap * weight, where a negative sum stands for a shrunk one.
    {"squares_sum", floats,
     R"(#define SMALL_$type(x) $where($less(x, vx_zero_$type), vx_negate_$type(x), vx_shrunk_$type(x))
vx_inline $T $self($T x, $T y, $T gap, $T weight) {
    const $T plain = $add($add(x, y), $times($times(gap, weight), gap));
    const $T small = $add($add(SMALL_$type(x), SMALL_$type(y)), $times($times(vx_shrunk_$type(gap), weight), gap));
    const vx_bool$n fits = vx_less_equal_$type(vx_zero_$type, x) & vx_less_equal_$type(vx_zero_$type, y) & $less(plain, vx_highest_$type);
    return $where(fits, plain, vx_negate_$type(small));
})"},
    {"variance_from", complexes, R"(vx_inline vx_$part $self($T value, $T extra) {
    const vx_bool$n is_shrunk = $less(value.hi, vx_zero_$part);
    const vx_$part mean_square = $over(value.hi, extra.hi), scaled = $times(mean_square, $where(is_shrunk, $number(-0x1p44f), $number(4)));
    // Of one infinite value, only the mean tells.
    return $add($where(vx_isinf_$part(mean_square), vx_highest_$part, scaled), $subtract(value.lo, value.lo));
})"},
};

}  // namespace vexlite::detail
