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
    {"add", complexes, "$head { return ($T)($add(x.lo, y.lo), $add(x.hi, y.hi)); }"},
    {"subtract", complexes, "$head { return ($T)($subtract(x.lo, y.lo), $subtract(x.hi, y.hi)); }"},
    {"equal", complexes, "$head { return $equal(x.lo, y.lo) & $equal(x.hi, y.hi); }"},
    {"where", complexes, "$head { return ($T)($where(x, y.lo, z.lo), $where(x, y.hi, z.hi)); }"},
    {"corrected", complexes,
     "vx_inline $T $self($T x, $T y) { return ($T)(vx_corrected_$part(x.lo, y.lo), vx_corrected_$part(x.hi, "
     "y.hi)); "
     "}"},

    {"multiply", complexes, R"($head {
    return ($T)($subtract($times(x.lo, y.lo), $times(x.hi, y.hi)),
                $add($times(x.lo, y.hi), $times(x.hi, y.lo)));
})"},
    {"add_product", complexes, R"(vx_inline $T $self($T sum, $T x, $T y) {
    return ($T)($subtract($add(sum.lo, $times(x.lo, y.lo)), $times(x.hi, y.hi)),
                $add($add(sum.hi, $times(x.lo, y.hi)), $times(x.hi, y.lo)));
})"},
    {"multiply_real", complexes,
     "vx_inline $T $self($T x, vx_$part y) { return ($T)($times(x.lo, y), $times(x.hi, "
     "y)); }"},
    {"real_multiply", complexes, "#define $self(x, y) vx_multiply_real_$type(y, x)"},
    {"divide_real", complexes,
     "vx_inline $T $self($T x, vx_$part y) { return ($T)($over(x.lo, y), $over(x.hi, "
     "y)); }"},

    // Times -i.
    {"turned", complexes, "vx_inline $T $self($T x) { return ($T)(x.hi, vx_negate_$part(x.lo)); }"},
    {"isnan", complexes, "$head { return vx_isnan_$part(x.lo) | vx_isnan_$part(x.hi); }"},
    {"isinf", complexes, "$head { return vx_isinf_$part(x.lo) | vx_isinf_$part(x.hi); }"},
    {"isfinite", complexes, "$head { return vx_isfinite_$part(x.lo) & vx_isfinite_$part(x.hi); }"},
    {"abs2", complexes, "$head { return $add($times(x.lo, x.lo), $times(x.hi, x.hi)); }"},
    // hypot is slow, and needed only where the squares leave the range.
    {"abs", complexes, R"($head {
    const vx_$part square = vx_abs2_$type(x);
    const vx_bool$n is_safe = $less($number(0x1p-60f), square) & vx_isfinite_$part(square);
    const vx_bool$n is_zero = vx_equal_$type(x, vx_zero_$type);
    const vx_$part root = vx_sqrt_$part(square);
    if (vx_every_bool$n(is_safe | is_zero)) return root;
    return $where(is_safe, root, vx_hypot_$part(x.lo, x.hi));
})"},
    {"every", only(type::boolean), "#define $self(x) (x)", "#define $self(x) all(-(x))"},
    {"arg", complexes, "$head { return vx_atan2_$part(x.hi, x.lo); }"},
};

}  // namespace vexlite::detail
