#pragma once

// Replacements for the floating builtins that have one right answer, and for the common functions.

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

inline constexpr hook exact_replacements[] = {
    scalar_hook("fabs", floats, "$H { return as_$V(as_$U(x) & ~vx_sign_mask_$S); }"),
    scalar_hook("copysign", floats,
                "$H { return as_$V((as_$U(x) & ~vx_sign_mask_$S) | (as_$U(y) & vx_sign_mask_$S)); }"),
    scalar_hook("signbit", floats, "$H { return as_$I(x) < 0; }"),
    scalar_hook("isnan", floats, "$H { return as_$U(x) << 1 > as_$U(($B)INFINITY) << 1; }"),
    scalar_hook("isinf", floats, "$H { return (as_$U(x) & ~vx_sign_mask_$S) == as_$U(($B)INFINITY); }"),
    scalar_hook("isfinite", floats, "$H { return vx_exponent_field_$S(x) <= 2 * vx_bias_$S; }"),
    scalar_hook("isnormal", floats, "$H { return vx_exponent_field_$S(x) != 0 && vx_isfinite_$S(x); }"),

    scalar_hook("trunc", floats, R"($H {
    const int exponent = vx_exponent_field_$S(x) - vx_bias_$S;
    if (exponent >= vx_fraction_bits_$S) return x;
    return as_$V(as_$U(x) & (exponent < 0 ? vx_sign_mask_$S : ~(vx_fraction_mask_$S >> exponent)));
})"),
    scalar_hook("floor", floats,
                "$H { const $T whole = vx_trunc_$S(x); return whole > x ? whole - 1 : whole; }"),
    scalar_hook("ceil", floats,
                "$H { const $T whole = vx_trunc_$S(x); return whole < x ? whole + 1 : whole; }"),
    scalar_hook("round", floats, R"($H {
    const $T whole = vx_trunc_$S(x);
    return vx_fabs_$S(x - whole) >= 0.5$f ? whole + vx_copysign_$S(1, x) : whole;
})"),
    scalar_hook("rint", floats, R"($H {
    const $T whole = vx_trunc_$S(x), rest = vx_fabs_$S(x - whole);
    const int goes_out = rest > 0.5$f || (rest == 0.5$f && !vx_is_whole_$S(whole * 0.5$f));
    return goes_out ? whole + vx_copysign_$S(1, x) : whole;
})"),

    scalar_hook("ilogb", floats, R"($H {
    if (vx_is_regular_$S(x)) return vx_exponent_$S(x);
    if (x == 0) return FP_ILOGB0;
    return vx_isnan_$S(x) ? FP_ILOGBNAN : INT_MAX;
})"),
    scalar_hook("logb", floats, R"($H {
    if (vx_is_regular_$S(x)) return ($T)vx_exponent_$S(x);
    return x == 0 ? -INFINITY : vx_fabs_$S(x);
})"),
    scalar_hook("ldexp", floats, R"($H {
    if (!vx_is_regular_$S(x)) return x;
    return vx_scaled_$S(vx_mantissa_$S(x), vx_exponent_$S(x) + vx_clamp_int(y, -4096, 4096));
})"),
    scalar_hook("nextafter", floats, R"($H {
    if (vx_isnan_$S(x) || vx_isnan_$S(y)) return NAN;
    if (x == y) return y;
    if (x == 0) return as_$V((as_$U(y) & vx_sign_mask_$S) | 1);
    return as_$V(as_$I(x) + ((x < y) == (x > 0) ? 1 : -1));
})"),

    scalar_hook("fmod", floats, R"($H {
    if (y == 0 || vx_isnan_$S(y) || !vx_isfinite_$S(x)) return NAN;
    if (vx_fabs_$S(x) < vx_fabs_$S(y)) return x;
    const ulong rest = vx_residue_$S(x, y) % vx_significand_$S(y);
    return vx_copysign_$S(vx_scaled_$S(($T)rest, vx_quantum_$S(y)), x);
})"),
    scalar_hook("remainder", floats, R"($H {
    if (y == 0 || vx_isnan_$S(y) || !vx_isfinite_$S(x)) return NAN;
    $T over = vx_fabs_$S(x);
    int is_odd = 0;
    if (over >= vx_fabs_$S(y)) {
        const ulong residue = vx_residue_$S(x, y), unit = vx_significand_$S(y);
        is_odd = residue >= unit;
        over = vx_scaled_$S(($T)(is_odd ? residue - unit : residue), vx_quantum_$S(y));
    }
    const $T under = vx_fabs_$S(y) - over;
    const $T nearest = over > under || (over == under && is_odd) ? -under : over;
    return vx_signbit_$S(x) ? -nearest : nearest;
})"),

    // Boldo and Melquiond: summing the two errors with rounding to odd leaves a single rounding.
    scalar_hook("fma", floats, R"($H {
    if (!vx_is_regular_$S(x) || !vx_is_regular_$S(y)) return x * y + z;
    if (z == 0) return x * y;
    const int exponent = vx_exponent_$S(x) + vx_exponent_$S(y), gap = vx_exponent_$S(z) - exponent;
    if (!vx_isfinite_$S(z) || gap > vx_fraction_bits_$S + 5) return z;
    const $B2 product = vx_exact_product_$S(vx_mantissa_$S(x), vx_mantissa_$S(y));
    const $B addend = vx_mantissa_$S(z) * vx_power_of_two_$S(vx_max_int(gap, -2 * vx_fraction_bits_$S - 4));
    const $B2 rounded = vx_ordered_sum_$S(product.x, product.y);
    const $B2 high = vx_exact_sum_$S(addend, rounded.x), low = vx_exact_sum_$S(high.y, rounded.y);
    $I odd = as_$I(low.x);
    if (low.y != 0 && (odd & 1) == 0) odd += (low.x < 0) == (low.y < 0) ? 1 : -1;
    return vx_scaled_$S(high.x + as_$V(odd), exponent);
})"),
    {"mad", floats, "$H { return x * y + z; }"},

    scalar_hook("fdim", floats, "$H { return x <= y ? 0 : x - y; }"),
    scalar_hook("fmax", floats, "$H { return x < y || vx_isnan_$S(x) ? y : x; }"),
    scalar_hook("fmin", floats, "$H { return y < x || vx_isnan_$S(x) ? y : x; }"),
    scalar_hook("maxmag", floats, R"($H {
    if (vx_fabs_$S(x) > vx_fabs_$S(y)) return x;
    return vx_fabs_$S(y) > vx_fabs_$S(x) ? y : vx_fmax_$S(x, y);
})"),
    scalar_hook("minmag", floats, R"($H {
    if (vx_fabs_$S(x) < vx_fabs_$S(y)) return x;
    return vx_fabs_$S(y) < vx_fabs_$S(x) ? y : vx_fmin_$S(x, y);
})"),

    {"min", reals, "$H { return vx_where_$S(vx_less_$S(x, y) | vx_not_equal_$S(x, x), x, y); }"},
    {"max", reals, "$H { return vx_where_$S(vx_less_$S(y, x) | vx_not_equal_$S(x, x), x, y); }"},
    {"clamp", reals, "$H { return vx_min_$S(z, vx_max_$S(y, x)); }"},
    {"degrees", floats, "$H { return x * 57.295779513082320877$f; }"},
    {"radians", floats, "$H { return x * 0.017453292519943295769$f; }"},
    {"mix", floats, "$H { return x + (y - x) * z; }"},
    {"step", floats, "$H { return y < x ? vx_zero_$S : vx_one_$S; }"},
    scalar_hook("sign", floats, R"($H {
    if (vx_isnan_$S(x)) return 0;
    return x == 0 ? x : vx_copysign_$S(1, x);
})"),
    {"smoothstep", floats, R"($H {
    const $T t = vx_clamp_$S((z - x) / (y - x), vx_zero_$S, vx_one_$S);
    return t * t * (3.0$f - 2.0$f * t);
})"},
};

}  // namespace vexlite::detail
