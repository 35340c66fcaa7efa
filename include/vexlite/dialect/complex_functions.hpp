#pragma once

// Complex division and the elementary functions. Special values follow Annex G of the C standard.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook complex_functions[] = {
    // The direction of an infinite value, with parts of 0 or 1.
    {"boxed", floats,
     "#define $self(x) vx_copysign_$part($where(vx_isinf_$part(x), vx_one_$part, vx_zero_$part), x)"},
    // Smith's method: the squared magnitude of the divisor would overflow long before the quotient does.
    {"divide", complexes, R"($head {
    const vx_bool$n grows = vx_isinf_$type(x) & vx_isfinite_$type(y), vanishes = vx_isfinite_$type(x) & vx_isinf_$type(y);
    if (!vx_every_bool$n(1 ^ (grows | vanishes))) {
        x = vx_where_$type(grows, ($T)(vx_boxed_$part(x.lo), vx_boxed_$part(x.hi)), x);
        y = vx_where_$type(vanishes, ($T)(vx_boxed_$part(y.lo), vx_boxed_$part(y.hi)), y);
    }
    const vx_int$n above = vx_excess_$type(x), below = vx_excess_$type(y);
    const vx_bool$n turns = $less(vx_fabs_$part(y.lo), vx_fabs_$part(y.hi));
    const $T a = vx_rescaled_$type(vx_where_$type(turns, vx_turned_$type(x), x), -above);
    const $T b = vx_rescaled_$type(vx_where_$type(turns, vx_turned_$type(y), y), -below);
    const vx_$part ratio = $where($equal(b.hi, vx_zero_$part), vx_zero_$part, $over(b.hi, b.lo));
    const $T scaled = ($T)($add(a.lo, $times(a.hi, ratio)), $subtract(a.hi, $times(a.lo, ratio)));
    const $T quotient = vx_divide_real_$type(scaled, $add(b.lo, $times(b.hi, ratio)));
    return vx_unscaled_$type(quotient, above - below + 8192 * (grows - vanishes));
})"},
    {"sqrt", complexes, R"($head {
    const vx_int$n shift = vx_excess_$type(x) / 2;
    const $T z = vx_rescaled_$type(x, -2 * shift);
    const vx_$part root = vx_sqrt_$part($times($add(vx_fabs_$part(z.lo), vx_abs_$type(z)), $number(0.5f)));
    const vx_$part large = vx_rescaled_$part(root, shift);
    const vx_$part small = $where($equal(large, vx_zero_$part), large, $over(vx_fabs_$part(x.hi), $add(large, large)));
    const vx_bool$n is_left = $less(x.lo, vx_zero_$part);
    const $T value = ($T)($where(is_left, small, large), vx_copysign_$part($where(is_left, large, small), x.hi));
    return vx_where_$type(vx_isinf_$part(x.hi), ($T)(vx_highest_$part, x.hi), value);
})"},
    // Near the unit circle |x|^2 - 1 cancels, so it is summed with the rounding errors of its terms.
    {"log", complexes, R"($head {
    const vx_int$n shift = vx_excess_$type(x);
    const vx_$part size = vx_abs_$type(vx_rescaled_$type(x, -shift));
    const vx_$part ln2 = vx_spread_$part(vx_literal_$real(0.6931471805599453, 0.693147182f, -1.90465421e-9f));
    vx_$part value = $add(vx_log_$part(size), $times(vx_to_${real}_int$n(shift), ln2));
    const vx_bool$n is_near = $less($number(0.7f), size) & $less(size, $number(1.4f));
    if (!vx_every_bool$n(1 ^ is_near)) {
        const vx_bool$n is_steep = $less(vx_fabs_$part(x.lo), vx_fabs_$part(x.hi));
        const vx_$part large = $where(is_steep, x.hi, x.lo), small = $where(is_steep, x.lo, x.hi);
        const vx_$part rest = vx_fma_$part(small, small, $number(-1));
        const vx_$part excess = $add(vx_fma_$part(large, large, rest), vx_fma_$part(small, small, $subtract($number(-1), rest)));
        value = $where(is_near, $times(vx_log1p_$part(excess), $number(0.5f)), value);
    }
    return ($T)(value, vx_arg_$type(x));
})"},
    // exp(t) overflows before its product with a sine does, so from here on it is applied in four factors.
    {"is_steep", floats, "#define $self(t) $less($number(vx_top_exponent_$real * 2 / 3), t)"},
    {"quartered", floats,
     "#define $self(t) vx_exp_$part($where(vx_is_steep_$part(t), $times(t, $number(0.25f)), t))"},
    // (size.lo cos x.hi, size.hi sin x.hi) times the cube of `factor`.
    {"wave", complexes, R"(vx_inline $T $self($T x, $T size, vx_$part factor) {
    $T z = ($T)($times(size.lo, vx_cos_$part(x.hi)), $times(size.hi, vx_sin_$part(x.hi)));
    z = vx_multiply_real_$type(vx_multiply_real_$type(vx_multiply_real_$type(z, factor), factor), factor);
    const vx_bool$n has_no_phase = (1 ^ vx_isfinite_$part(x.hi)) & (vx_isinf_$part(x.lo) | $equal(x.lo, vx_zero_$part));
    const vx_$part real = $where(has_no_phase & (vx_isinf_$part(size.lo) | $equal(size.lo, vx_zero_$part)), size.lo, z.lo);
    const vx_$part imaginary = $where(has_no_phase & $equal(size.hi, vx_zero_$part), size.hi, z.hi);
    return ($T)(real, $where($equal(x.hi, vx_zero_$part), $times(x.hi, vx_copysign_$part(vx_one_$part, size.hi)), imaginary));
})"},
    {"exp", complexes, R"($head {
    const vx_$part size = vx_quartered_$part(x.lo);
    return vx_wave_$type(x, ($T)(size, size), $where(vx_is_steep_$part(x.lo), size, vx_one_$part));
})"},
    {"hyperbolic", complexes, R"(vx_inline $T $self($T x, int is_cosine) {
    const vx_$part t = vx_fabs_$part(x.lo), size = vx_quartered_$part(t), halved = $times(size, $number(0.5f));
    const vx_bool$n is_steep = vx_is_steep_$part(t);
    const vx_$part even = $where(is_steep, halved, vx_cosh_$part(t));
    const vx_$part odd = vx_copysign_$part($where(is_steep, halved, vx_sinh_$part(t)), x.lo);
    return vx_wave_$type(x, is_cosine ? ($T)(even, odd) : ($T)(odd, even), $where(is_steep, size, vx_one_$part));
})"},
    {"cosh", complexes, "#define $self(x) vx_hyperbolic_$type(x, 1)"},
    {"sinh", complexes, "#define $self(x) vx_hyperbolic_$type(x, 0)"},
    // From 22 on the real part is 1 in every precision.
    {"tanh", complexes, R"($head {
    const vx_$part t = vx_fabs_$part(x.lo), cosine = vx_cos_$part(x.hi), sine = vx_sin_$part(x.hi);
    const vx_$part odd = vx_sinh_$part(x.lo), twice = $times(vx_exp_$part(vx_negate_$part(t)), $number(2));
    const $T inner = vx_divide_real_$type(($T)($times(odd, vx_cosh_$part(t)), $times(sine, cosine)),
                                          $add($times(odd, odd), $times(cosine, cosine)));
    const vx_bool$n has_phase = vx_isfinite_$part(x.hi);
    const vx_$part tail = $where(has_phase, $times($times($times(sine, cosine), twice), twice), vx_zero_$part);
    const vx_bool$n is_flat = $less($number(22), t) & (has_phase | vx_isinf_$part(t));
    const $T z = vx_where_$type(is_flat, ($T)(vx_copysign_$part(vx_one_$part, x.lo), tail), inner);
    return ($T)($where($equal(t, vx_zero_$part), x.lo, z.lo), $where($equal(x.hi, vx_zero_$part), x.hi, z.hi));
})"},
    {"cos", complexes, "#define $self(x) vx_cosh_$type(vx_negate_$type(vx_turned_$type(x)))"},
    {"sin", complexes,
     "#define $self(x) vx_turned_$type(vx_sinh_$type(vx_negate_$type(vx_turned_$type(x))))"},
    {"tan", complexes,
     "#define $self(x) vx_turned_$type(vx_tanh_$type(vx_negate_$type(vx_turned_$type(x))))"},
    // As in NumPy, small whole powers are products, so that i^2 is exactly -1.
    {"pow", complexes, R"(#define SQUARING_$type(bit) \
    power = vx_where_$type(count >> bit & 1, vx_multiply_$type(power, square), power); square = vx_multiply_$type(square, square);
$head {
    const vx_$part size = vx_fabs_$part(y.lo);
    const vx_int$n count = vx_to_int_$part(size);
    $T power = vx_one_$type, square = x;
    SQUARING_$type(0) SQUARING_$type(1) SQUARING_$type(2) SQUARING_$type(3) SQUARING_$type(4) SQUARING_$type(5) SQUARING_$type(6)
    const vx_bool$n is_inverse = $less(y.lo, vx_zero_$part);
    if (!vx_every_bool$n(1 ^ is_inverse)) power = vx_where_$type(is_inverse, vx_divide_$type(vx_one_$type, power), power);
    const vx_bool$n is_product = $equal(y.hi, vx_zero_$part) & $less(size, $number(100)) &
                                 $equal(vx_to_${real}_int$n(count), size) & vx_isfinite_$type(power);
    if (vx_every_bool$n(is_product)) return power;
    const vx_bool$n is_zero = vx_equal_$type(x, vx_zero_$type) & $less(vx_zero_$part, y.lo);
    const $T general = vx_exp_$type(vx_multiply_$type(y, vx_log_$type(x)));
    return vx_where_$type(is_product, power, vx_where_$type(is_zero, vx_zero_$type, general));
})"},
};

}  // namespace vexlite::detail
