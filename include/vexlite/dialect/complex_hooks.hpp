#pragma once

// Complex arithmetic, written on the real hooks so that it serves every width and emulated doubles.
// `.lo` is the real part and `.hi` the imaginary.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook complex_hooks[] = {
    {"complex", floats, "#define $self(x, y) ((vx_c$type)(x, y))"},
    {"polar", floats,
     "$head { return vx_complex_$type(vx_multiply_$type(x, vx_cos_$type(y)), vx_multiply_$type(x, "
     "vx_sin_$type(y))); }"},
    {"zero", complexes, "#define $self vx_complex_$part(vx_zero_$part, vx_zero_$part)"},
    {"one", complexes, "#define $self vx_complex_$part(vx_one_$part, vx_zero_$part)"},
    {"real", complexes, "$head { return x.lo; }"},
    {"imag", complexes, "$head { return x.hi; }"},
    {"conj", complexes, "$head { return ($T)(x.lo, vx_negate_$part(x.hi)); }"},
    {"negate", complexes, "$head { return ($T)(vx_negate_$part(x.lo), vx_negate_$part(x.hi)); }"},
    {"add", complexes, "$head { return ($T)(vx_add_$part(x.lo, y.lo), vx_add_$part(x.hi, y.hi)); }"},
    {"subtract", complexes,
     "$head { return ($T)(vx_subtract_$part(x.lo, y.lo), vx_subtract_$part(x.hi, y.hi)); }"},
    {"equal", complexes, "$head { return vx_equal_$part(x.lo, y.lo) & vx_equal_$part(x.hi, y.hi); }"},
    {"where", complexes,
     "$head { return ($T)(vx_where_$part(x, y.lo, z.lo), vx_where_$part(x, y.hi, z.hi)); }"},
    {"corrected", complexes,
     "vx_inline $T $self($T x, $T y) { return ($T)(vx_corrected_$part(x.lo, y.lo), vx_corrected_$part(x.hi, "
     "y.hi)); "
     "}"},

    {"multiply", complexes, R"($head {
    return ($T)(vx_subtract_$part(vx_multiply_$part(x.lo, y.lo), vx_multiply_$part(x.hi, y.hi)),
                vx_add_$part(vx_multiply_$part(x.lo, y.hi), vx_multiply_$part(x.hi, y.lo)));
})"},
    {"multiply_real", complexes,
     "vx_inline $T $self($T x, vx_$part y) { return ($T)(vx_multiply_$part(x.lo, y), vx_multiply_$part(x.hi, "
     "y)); }"},
    {"real_multiply", complexes, "#define $self(x, y) vx_multiply_real_$type(y, x)"},
    {"divide_real", complexes,
     "vx_inline $T $self($T x, vx_$part y) { return ($T)(vx_divide_$part(x.lo, y), vx_divide_$part(x.hi, "
     "y)); }"},

    // Smith's method: the squared magnitude of the divisor would overflow long before the quotient does.
    {"divide", complexes, R"($head {
    const vx_bool$n turns = vx_less_$part(vx_fabs_$part(y.lo), vx_fabs_$part(y.hi));
    const $T a = vx_where_$type(turns, ($T)(x.hi, vx_negate_$part(x.lo)), x);
    const $T b = vx_where_$type(turns, ($T)(y.hi, vx_negate_$part(y.lo)), y);
    const vx_$part ratio = vx_where_$part(vx_equal_$part(b.hi, vx_zero_$part), vx_zero_$part, vx_divide_$part(b.hi, b.lo));
    const $T scaled = ($T)(vx_add_$part(a.lo, vx_multiply_$part(a.hi, ratio)), vx_subtract_$part(a.hi, vx_multiply_$part(a.lo, ratio)));
    return vx_divide_real_$type(scaled, vx_add_$part(b.lo, vx_multiply_$part(b.hi, ratio)));
})"},

    {"abs2", complexes,
     "$head { return vx_add_$part(vx_multiply_$part(x.lo, x.lo), vx_multiply_$part(x.hi, x.hi)); }"},
    // hypot is slow, and needed only where the squares leave the range.
    {"abs", complexes, R"($head {
    const vx_$part square = vx_abs2_$type(x);
    const vx_bool$n is_safe = vx_less_$part(vx_constant_$part(0x1p-60f), square) & vx_isfinite_$part(square);
    const vx_bool$n is_zero = vx_equal_$type(x, vx_zero_$type);
    const vx_$part root = vx_sqrt_$part(square);
    if (vx_every_bool$n(is_safe | is_zero)) return root;
    return vx_where_$part(is_safe, root, vx_hypot_$part(x.lo, x.hi));
})"},
    {"every", only(type::boolean), "#define $self(x) (x)", "#define $self(x) all(-(x))"},
    {"arg", complexes, "$head { return vx_atan2_$part(x.hi, x.lo); }"},
    {"log", complexes, "$head { return ($T)(vx_log_$part(vx_abs_$type(x)), vx_arg_$type(x)); }"},
    {"exp", complexes, R"($head {
    const $T value = vx_polar_$part(vx_exp_$part(x.lo), x.hi);
    return ($T)(value.lo, vx_where_$part(vx_equal_$part(x.hi, vx_zero_$part), x.hi, value.hi));
})"},
    {"sqrt", complexes, R"($head {
    const $T halved = vx_multiply_real_$type(x, vx_constant_$part(0.5f));
    const vx_$part large = vx_sqrt_$part(vx_add_$part(vx_fabs_$part(halved.lo), vx_abs_$type(halved)));
    const vx_$part small = vx_where_$part(vx_equal_$part(x.hi, vx_zero_$part), vx_zero_$part, vx_divide_$part(vx_fabs_$part(halved.hi), large));
    const vx_bool$n is_left = vx_less_$part(x.lo, vx_zero_$part);
    const $T root = ($T)(vx_where_$part(is_left, small, large), vx_copysign_$part(vx_where_$part(is_left, large, small), x.hi));
    return vx_where_$type(vx_isinf_$part(x.hi), ($T)(vx_highest_$part, x.hi), root);
})"},
};

}  // namespace vexlite::detail
