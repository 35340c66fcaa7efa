#pragma once

// Replacements for the exponential, circular and hyperbolic builtins. Few of them call another builtin of
// their kind: a driver that gets one wrong often gets its neighbours wrong too.

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

/// The function of the same name on pairs, rounded.
inline constexpr std::string_view rounded_unary = "$head { return vx_pair_$name_$type(vx_pair_$type(x)).x; }";
inline constexpr std::string_view rounded_binary =
    "$head { return vx_pair_$name_$type(vx_pair_$type(x), vx_pair_$type(y)).x; }";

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
    scalar_hook("pown", floats,
                "$head { return vx_pair_pow_$type(vx_pair_$type(x), vx_pair_from_long_$type(y)).x; }"),
    scalar_hook("powr", floats, R"($head {
    return vx_pair_exp_$type(vx_pair_product_$type(vx_pair_$type(y), vx_pair_log_$type(vx_pair_$type(x)))).x;
})"),
    scalar_hook("rootn", floats, "$head { return vx_pair_root_$type(vx_pair_$type(x), y).x; }"),

    // Heron's method on [1, 4), the last step with an exact residual.
    scalar_hook("sqrt", floats, R"($head {
    if (x < 0 || !vx_is_regular_$type(x)) return x < 0 ? NAN : x;
    const int exponent = vx_exponent_$type(x);
    const $T m = vx_mantissa_$type(x) * (1 + (exponent & 1));
    $T root = (m + 2) / 3;
    root = (root + m / root) * 0.5$f;
    root = (root + m / root) * 0.5$f;
    root = (root + m / root) * 0.5$f;
    root += vx_pair_residual_$type(vx_pair_$type(m), vx_exact_product_$type(root, root)) / (2 * root);
    return root * vx_power_of_two_$type(exponent >> 1);
})"),
    {"rsqrt", floats, "$head { return 1.0$f / vx_sqrt_$type(x); }"},

    scalar_hook("sin", floats, rounded_unary),
    scalar_hook("cos", floats, rounded_unary),
    scalar_hook("tan", floats, rounded_unary),
    scalar_hook("asin", floats, rounded_unary),
    scalar_hook("acos", floats, rounded_unary),
    scalar_hook("atan", floats, rounded_unary),
    scalar_hook("atan2", floats, rounded_binary),
    scalar_hook("sinpi", floats, "$head { return vx_half_turned_$type(x).x; }"),
    scalar_hook("cospi", floats, "$head { return vx_half_turned_$type(x).y; }"),
    scalar_hook("tanpi", floats,
                "$head { const $base2 both = vx_half_turned_$type(x); return both.x / both.y; }"),
    {"asinpi", floats, "$head { return vx_asin_$type(x) / vx_pi_$scalar.x; }"},
    {"acospi", floats, "$head { return vx_acos_$type(x) / vx_pi_$scalar.x; }"},
    {"atanpi", floats, "$head { return vx_atan_$type(x) / vx_pi_$scalar.x; }"},
    {"atan2pi", floats, "$head { return vx_atan2_$type(x, y) / vx_pi_$scalar.x; }"},

    scalar_hook("sinh", floats, rounded_unary),
    scalar_hook("cosh", floats, rounded_unary),
    scalar_hook("tanh", floats, rounded_unary),
    scalar_hook("asinh", floats, R"($head {
    const $T size = vx_fabs_$type(x);
    const int is_large = size > 0x1p60$f;
    const $T step = is_large ? size : size + size * size / (1 + vx_sqrt_$type(1 + size * size));
    return vx_copysign_$type(vx_log1p_$type(step) + is_large * vx_ln2_$type.x, x);
})"),
    scalar_hook("acosh", floats, R"($head {
    const $T t = x - 1;
    const int is_large = x > 0x1p60$f;
    return x < 1 ? NAN : vx_log1p_$type(is_large ? t : t + vx_sqrt_$type(t * (t + 2))) + is_large * vx_ln2_$type.x;
})"),
    scalar_hook("atanh", floats, R"($head {
    const $T size = vx_fabs_$type(x);
    return size > 1 ? NAN : vx_copysign_$type(0.5$f * vx_log1p_$type(2 * size / (1 - size)), x);
})"),
};

/// The full function stands in for the rough one.
inline constexpr hook native_replacements[] = {
    {"native_cos", floats, "#define $self(x) vx_cos_$type(x)"},
    {"native_sin", floats, "#define $self(x) vx_sin_$type(x)"},
    {"native_tan", floats, "#define $self(x) vx_tan_$type(x)"},
    {"native_exp", floats, "#define $self(x) vx_exp_$type(x)"},
    {"native_exp2", floats, "#define $self(x) vx_exp2_$type(x)"},
    {"native_exp10", floats, "#define $self(x) vx_exp10_$type(x)"},
    {"native_log", floats, "#define $self(x) vx_log_$type(x)"},
    {"native_log2", floats, "#define $self(x) vx_log2_$type(x)"},
    {"native_log10", floats, "#define $self(x) vx_log10_$type(x)"},
    {"native_sqrt", floats, "#define $self(x) vx_sqrt_$type(x)"},
    {"native_rsqrt", floats, "#define $self(x) vx_rsqrt_$type(x)"},
    {"native_powr", floats, "#define $self(x, y) vx_powr_$type(x, y)"},
    {"native_recip", floats, "$head { return vx_divide_$type(vx_one_$type, x); }"},
    {"native_divide", floats, "$head { return vx_divide_$type(x, y); }"},
};

}  // namespace vexlite::detail
