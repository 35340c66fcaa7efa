#pragma once

// Replacements for the exponential, circular and hyperbolic builtins. Few of them call another builtin of
// their kind: a driver that gets one wrong often gets its neighbours wrong too.

#include <string_view>

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

/// The function of the same name on pairs, rounded.
inline constexpr std::string_view rounded_unary = "$H { return vx_pair_$N_$S(vx_pair_$S(x)).x; }";
inline constexpr std::string_view rounded_binary =
    "$H { return vx_pair_$N_$S(vx_pair_$S(x), vx_pair_$S(y)).x; }";

inline constexpr hook transcendental_replacements[] = {
    scalar_hook("exp", floats, rounded_unary),
    scalar_hook("exp2", floats, rounded_unary),
    scalar_hook("exp10", floats, rounded_unary),
    scalar_hook("expm1", floats, rounded_unary),
    scalar_hook("log", floats, rounded_unary),
    scalar_hook("log2", floats, rounded_unary),
    scalar_hook("log10", floats, rounded_unary),
    scalar_hook("log1p", floats, rounded_unary),
    scalar_hook("cbrt", floats, rounded_unary),
    scalar_hook("hypot", floats, rounded_binary),
    scalar_hook("pow", floats, rounded_binary),
    scalar_hook("pown", floats, "$H { return vx_pair_pow_$S(vx_pair_$S(x), vx_pair_from_long_$S(y)).x; }"),
    scalar_hook("powr", floats, R"($H {
    return vx_pair_exp_$S(vx_pair_product_$S(vx_pair_$S(y), vx_pair_log_$S(vx_pair_$S(x)))).x;
})"),
    scalar_hook("rootn", floats, "$H { return vx_pair_root_$S(vx_pair_$S(x), y).x; }"),

    // Heron's method on [1, 4), the last step with an exact residual.
    scalar_hook("sqrt", floats, R"($H {
    if (x < 0 || !vx_is_regular_$S(x)) return x < 0 ? NAN : x;
    const int exponent = vx_exponent_$S(x);
    const $T m = vx_mantissa_$S(x) * (1 + (exponent & 1));
    $T root = (m + 2) / 3;
    root = (root + m / root) * 0.5$f;
    root = (root + m / root) * 0.5$f;
    root = (root + m / root) * 0.5$f;
    root += vx_pair_residual_$S(vx_pair_$S(m), vx_exact_product_$S(root, root)) / (2 * root);
    return root * vx_power_of_two_$S(exponent >> 1);
})"),
    {"rsqrt", floats, "$H { return 1.0$f / vx_sqrt_$S(x); }"},

    scalar_hook("sin", floats, rounded_unary),
    scalar_hook("cos", floats, rounded_unary),
    scalar_hook("tan", floats, rounded_unary),
    scalar_hook("asin", floats, rounded_unary),
    scalar_hook("acos", floats, rounded_unary),
    scalar_hook("atan", floats, rounded_unary),
    scalar_hook("atan2", floats, rounded_binary),
    scalar_hook("sinpi", floats, "$H { return vx_half_turned_$S(x).x; }"),
    scalar_hook("cospi", floats, "$H { return vx_half_turned_$S(x).y; }"),
    scalar_hook("tanpi", floats, "$H { const $B2 both = vx_half_turned_$S(x); return both.x / both.y; }"),
    {"asinpi", floats, "$H { return vx_asin_$S(x) / vx_pi_$s.x; }"},
    {"acospi", floats, "$H { return vx_acos_$S(x) / vx_pi_$s.x; }"},
    {"atanpi", floats, "$H { return vx_atan_$S(x) / vx_pi_$s.x; }"},
    {"atan2pi", floats, "$H { return vx_atan2_$S(x, y) / vx_pi_$s.x; }"},

    scalar_hook("sinh", floats, rounded_unary),
    scalar_hook("cosh", floats, rounded_unary),
    scalar_hook("tanh", floats, rounded_unary),
    scalar_hook("asinh", floats, R"($H {
    const $T size = vx_fabs_$S(x);
    const int is_large = size > 0x1p60$f;
    const $T step = is_large ? size : size + size * size / (1 + vx_sqrt_$S(1 + size * size));
    return vx_copysign_$S(vx_log1p_$S(step) + is_large * vx_ln2_$S.x, x);
})"),
    scalar_hook("acosh", floats, R"($H {
    const $T t = x - 1;
    const int is_large = x > 0x1p60$f;
    return x < 1 ? NAN : vx_log1p_$S(is_large ? t : t + vx_sqrt_$S(t * (t + 2))) + is_large * vx_ln2_$S.x;
})"),
    scalar_hook("atanh", floats, R"($H {
    const $T size = vx_fabs_$S(x);
    return size > 1 ? NAN : vx_copysign_$S(0.5$f * vx_log1p_$S(2 * size / (1 - size)), x);
})"),
};

/// The full function stands in for the rough one.
inline constexpr hook native_replacements[] = {
    {"native_cos", floats, "#define $F(x) vx_cos_$S(x)"},
    {"native_sin", floats, "#define $F(x) vx_sin_$S(x)"},
    {"native_tan", floats, "#define $F(x) vx_tan_$S(x)"},
    {"native_exp", floats, "#define $F(x) vx_exp_$S(x)"},
    {"native_exp2", floats, "#define $F(x) vx_exp2_$S(x)"},
    {"native_exp10", floats, "#define $F(x) vx_exp10_$S(x)"},
    {"native_log", floats, "#define $F(x) vx_log_$S(x)"},
    {"native_log2", floats, "#define $F(x) vx_log2_$S(x)"},
    {"native_log10", floats, "#define $F(x) vx_log10_$S(x)"},
    {"native_sqrt", floats, "#define $F(x) vx_sqrt_$S(x)"},
    {"native_rsqrt", floats, "#define $F(x) vx_rsqrt_$S(x)"},
    {"native_powr", floats, "#define $F(x, y) vx_powr_$S(x, y)"},
    {"native_recip", floats, "$H { return vx_divide_$S(vx_one_$S, x); }"},
    {"native_divide", floats, "$H { return vx_divide_$S(x, y); }"},
};

}  // namespace vexlite::detail
