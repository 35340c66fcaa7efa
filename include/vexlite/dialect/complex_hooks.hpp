#pragma once

// Complex arithmetic, written on the real hooks so that it serves every width and emulated doubles.
// `.lo` is the real part and `.hi` the imaginary.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook complex_hooks[] = {
    {"complex", floats, "#define $F(x, y) ((vx_c$S)(x, y))"},
    {"polar", floats,
     "$H { return vx_complex_$S(vx_multiply_$S(x, vx_cos_$S(y)), vx_multiply_$S(x, vx_sin_$S(y))); }"},
    {"zero", complexes, "#define $F vx_complex_$r(vx_zero_$r, vx_zero_$r)"},
    {"one", complexes, "#define $F vx_complex_$r(vx_one_$r, vx_zero_$r)"},
    {"real", complexes, "$H { return x.lo; }"},
    {"imag", complexes, "$H { return x.hi; }"},
    {"conj", complexes, "$H { return ($T)(x.lo, vx_negate_$r(x.hi)); }"},
    {"negate", complexes, "$H { return ($T)(vx_negate_$r(x.lo), vx_negate_$r(x.hi)); }"},
    {"add", complexes, "$H { return ($T)(vx_add_$r(x.lo, y.lo), vx_add_$r(x.hi, y.hi)); }"},
    {"subtract", complexes, "$H { return ($T)(vx_subtract_$r(x.lo, y.lo), vx_subtract_$r(x.hi, y.hi)); }"},
    {"equal", complexes, "$H { return vx_equal_$r(x.lo, y.lo) & vx_equal_$r(x.hi, y.hi); }"},
    {"where", complexes, "$H { return ($T)(vx_where_$r(x, y.lo, z.lo), vx_where_$r(x, y.hi, z.hi)); }"},
    {"corrected", complexes,
     "vx_inline $T $F($T x, $T y) { return ($T)(vx_corrected_$r(x.lo, y.lo), vx_corrected_$r(x.hi, y.hi)); "
     "}"},

    {"multiply", complexes, R"($H {
    return ($T)(vx_subtract_$r(vx_multiply_$r(x.lo, y.lo), vx_multiply_$r(x.hi, y.hi)),
                vx_add_$r(vx_multiply_$r(x.lo, y.hi), vx_multiply_$r(x.hi, y.lo)));
})"},
    {"multiply_real", complexes,
     "vx_inline $T $F($T x, $R y) { return ($T)(vx_multiply_$r(x.lo, y), vx_multiply_$r(x.hi, y)); }"},
    {"real_multiply", complexes, "#define $F(x, y) vx_multiply_real_$S(y, x)"},
    {"divide_real", complexes,
     "vx_inline $T $F($T x, $R y) { return ($T)(vx_divide_$r(x.lo, y), vx_divide_$r(x.hi, y)); }"},

    // Smith's method: the squared magnitude of the divisor would overflow long before the quotient does.
    {"divide", complexes, R"($H {
    const vx_bool$n turns = vx_less_$r(vx_fabs_$r(y.lo), vx_fabs_$r(y.hi));
    const $T a = vx_where_$S(turns, ($T)(x.hi, vx_negate_$r(x.lo)), x);
    const $T b = vx_where_$S(turns, ($T)(y.hi, vx_negate_$r(y.lo)), y);
    const $R ratio = vx_where_$r(vx_equal_$r(b.hi, vx_zero_$r), vx_zero_$r, vx_divide_$r(b.hi, b.lo));
    const $T scaled = ($T)(vx_add_$r(a.lo, vx_multiply_$r(a.hi, ratio)), vx_subtract_$r(a.hi, vx_multiply_$r(a.lo, ratio)));
    return vx_divide_real_$S(scaled, vx_add_$r(b.lo, vx_multiply_$r(b.hi, ratio)));
})"},

    {"abs2", complexes, "$H { return vx_add_$r(vx_multiply_$r(x.lo, x.lo), vx_multiply_$r(x.hi, x.hi)); }"},
    // hypot is slow, and needed only where the squares leave the range.
    {"abs", complexes, R"($H {
    const $R square = vx_abs2_$S(x);
    const vx_bool$n is_safe = vx_less_$r(vx_constant_$r(0x1p-60f), square) & vx_isfinite_$r(square);
    const vx_bool$n is_zero = vx_equal_$S(x, vx_zero_$S);
    const $R root = vx_sqrt_$r(square);
    if (vx_every_bool$n(is_safe | is_zero)) return root;
    return vx_where_$r(is_safe, root, vx_hypot_$r(x.lo, x.hi));
})"},
    {"every", only(type::boolean), "#define $F(x) (x)", "#define $F(x) all(-(x))"},
    {"arg", complexes, "$H { return vx_atan2_$r(x.hi, x.lo); }"},
    {"log", complexes, "$H { return ($T)(vx_log_$r(vx_abs_$S(x)), vx_arg_$S(x)); }"},
    {"exp", complexes, R"($H {
    const $T value = vx_polar_$r(vx_exp_$r(x.lo), x.hi);
    return ($T)(value.lo, vx_where_$r(vx_equal_$r(x.hi, vx_zero_$r), x.hi, value.hi));
})"},
    {"sqrt", complexes, R"($H {
    const $T halved = vx_multiply_real_$S(x, vx_constant_$r(0.5f));
    const $R large = vx_sqrt_$r(vx_add_$r(vx_fabs_$r(halved.lo), vx_abs_$S(halved)));
    const $R small = vx_where_$r(vx_equal_$r(x.hi, vx_zero_$r), vx_zero_$r, vx_divide_$r(vx_fabs_$r(halved.hi), large));
    const vx_bool$n is_left = vx_less_$r(x.lo, vx_zero_$r);
    const $T root = ($T)(vx_where_$r(is_left, small, large), vx_copysign_$r(vx_where_$r(is_left, large, small), x.hi));
    return vx_where_$S(vx_isinf_$r(x.hi), ($T)(vx_highest_$r, x.hi), root);
})"},
};

}  // namespace vexlite::detail
