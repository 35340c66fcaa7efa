#pragma once

// Replacements for the floating builtins that have one right answer, and for the common functions.

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

inline constexpr hook exact_replacements[] = {
    scalar_hook("fabs", floats, "$head { return as_$native(as_$unsigned(x) & ~vx_sign_mask_$type); }"),
    scalar_hook("copysign", floats,
                "$head { return as_$native((as_$unsigned(x) & ~vx_sign_mask_$type) | (as_$unsigned(y) & "
                "vx_sign_mask_$type)); }"),
    scalar_hook("signbit", floats, "$head { return as_$signed(x) < 0; }"),
    scalar_hook("isnan", floats,
                "$head { return as_$unsigned(x) << 1 > as_$unsigned(($base)INFINITY) << 1; }"),
    scalar_hook("isinf", floats,
                "$head { return (as_$unsigned(x) & ~vx_sign_mask_$type) == as_$unsigned(($base)INFINITY); }"),
    scalar_hook("isfinite", floats, "$head { return vx_exponent_field_$type(x) <= 2 * vx_bias_$type; }"),
    scalar_hook("isnormal", floats,
                "$head { return vx_exponent_field_$type(x) != 0 && vx_isfinite_$type(x); }"),

    scalar_hook("trunc", floats, R"($head {
    const int exponent = vx_exponent_field_$type(x) - vx_bias_$type;
    if (exponent >= vx_fraction_bits_$type) return x;
    return as_$native(as_$unsigned(x) & (exponent < 0 ? vx_sign_mask_$type : ~(vx_fraction_mask_$type >> exponent)));
})"),
    scalar_hook("floor", floats,
                "$head { const $T whole = vx_trunc_$type(x); return whole > x ? whole - 1 : whole; }"),
    scalar_hook("ceil", floats,
                "$head { const $T whole = vx_trunc_$type(x); return whole < x ? whole + 1 : whole; }"),
    scalar_hook("round", floats, R"($head {
    const $T whole = vx_trunc_$type(x);
    return vx_fabs_$type(x - whole) >= 0.5$f ? whole + vx_copysign_$type(1, x) : whole;
})"),
    scalar_hook("rint", floats, R"($head {
    const $T whole = vx_trunc_$type(x), rest = vx_fabs_$type(x - whole);
    const int goes_out = rest > 0.5$f || (rest == 0.5$f && !vx_is_whole_$type(whole * 0.5$f));
    return goes_out ? whole + vx_copysign_$type(1, x) : whole;
})"),

    scalar_hook("ilogb", floats, R"($head {
    if (vx_is_regular_$type(x)) return vx_exponent_$type(x);
    if (x == 0) return FP_ILOGB0;
    return vx_isnan_$type(x) ? FP_ILOGBNAN : INT_MAX;
})"),
    scalar_hook("logb", floats, R"($head {
    if (vx_is_regular_$type(x)) return ($T)vx_exponent_$type(x);
    return x == 0 ? -INFINITY : vx_fabs_$type(x);
})"),
    scalar_hook("ldexp", floats, R"($head {
    if (!vx_is_regular_$type(x)) return x;
    return vx_scaled_$type(vx_mantissa_$type(x), vx_exponent_$type(x) + vx_clamp_int(y, -4096, 4096));
})"),
    scalar_hook("nextafter", floats, R"($head {
    if (vx_isnan_$type(x) || vx_isnan_$type(y)) return NAN;
    if (x == y) return y;
    if (x == 0) return as_$native((as_$unsigned(y) & vx_sign_mask_$type) | 1);
    return as_$native(as_$signed(x) + ((x < y) == (x > 0) ? 1 : -1));
})"),

    scalar_hook("fmod", floats, R"($head {
    if (y == 0 || vx_isnan_$type(y) || !vx_isfinite_$type(x)) return NAN;
    if (vx_fabs_$type(x) < vx_fabs_$type(y)) return x;
    const ulong rest = vx_residue_$type(x, y) % vx_significand_$type(y);
    return vx_copysign_$type(vx_scaled_$type(($T)rest, vx_quantum_$type(y)), x);
})"),
    scalar_hook("remainder", floats, R"($head {
    if (y == 0 || vx_isnan_$type(y) || !vx_isfinite_$type(x)) return NAN;
    $T over = vx_fabs_$type(x);
    int is_odd = 0;
    if (over >= vx_fabs_$type(y)) {
        const ulong residue = vx_residue_$type(x, y), unit = vx_significand_$type(y);
        is_odd = residue >= unit;
        over = vx_scaled_$type(($T)(is_odd ? residue - unit : residue), vx_quantum_$type(y));
    }
    const $T under = vx_fabs_$type(y) - over;
    const $T nearest = over > under || (over == under && is_odd) ? -under : over;
    return vx_signbit_$type(x) ? -nearest : nearest;
})"),

    // Boldo and Melquiond: summing the two errors with rounding to odd leaves a single rounding.
    scalar_hook("fma", floats, R"($head {
    if (!vx_is_regular_$type(x) || !vx_is_regular_$type(y)) return x * y + z;
    if (z == 0) return x * y;
    const int exponent = vx_exponent_$type(x) + vx_exponent_$type(y), gap = vx_exponent_$type(z) - exponent;
    if (!vx_isfinite_$type(z) || gap > vx_fraction_bits_$type + 5) return z;
    const $base2 product = vx_exact_product_$type(vx_mantissa_$type(x), vx_mantissa_$type(y));
    const $base addend = vx_mantissa_$type(z) * vx_power_of_two_$type(vx_max_int(gap, -2 * vx_fraction_bits_$type - 4));
    const $base2 rounded = vx_ordered_sum_$type(product.x, product.y);
    const $base2 high = vx_exact_sum_$type(addend, rounded.x), low = vx_exact_sum_$type(high.y, rounded.y);
    $signed odd = as_$signed(low.x);
    if (low.y != 0 && (odd & 1) == 0) odd += (low.x < 0) == (low.y < 0) ? 1 : -1;
    return vx_scaled_$type(high.x + as_$native(odd), exponent);
})"),
    {"mad", floats, "$head { return x * y + z; }"},

    scalar_hook("fdim", floats, "$head { return x <= y ? 0 : x - y; }"),
    scalar_hook("fmax", floats, "$head { return x < y || vx_isnan_$type(x) ? y : x; }"),
    scalar_hook("fmin", floats, "$head { return y < x || vx_isnan_$type(x) ? y : x; }"),
    scalar_hook("maxmag", floats, R"($head {
    if (vx_fabs_$type(x) > vx_fabs_$type(y)) return x;
    return vx_fabs_$type(y) > vx_fabs_$type(x) ? y : vx_fmax_$type(x, y);
})"),
    scalar_hook("minmag", floats, R"($head {
    if (vx_fabs_$type(x) < vx_fabs_$type(y)) return x;
    return vx_fabs_$type(y) < vx_fabs_$type(x) ? y : vx_fmin_$type(x, y);
})"),

    {"min", reals, "$head { return vx_where_$type(vx_less_$type(x, y) | vx_not_equal_$type(x, x), x, y); }"},
    {"max", reals, "$head { return vx_where_$type(vx_less_$type(y, x) | vx_not_equal_$type(x, x), x, y); }"},
    {"clamp", reals, "$head { return vx_min_$type(z, vx_max_$type(y, x)); }"},
    {"degrees", floats, "$head { return x * 57.295779513082320877$f; }"},
    {"radians", floats, "$head { return x * 0.017453292519943295769$f; }"},
    {"mix", floats, "$head { return x + (y - x) * z; }"},
    {"step", floats, "$head { return y < x ? vx_zero_$type : vx_one_$type; }"},
    scalar_hook("sign", floats, R"($head {
    if (vx_isnan_$type(x)) return 0;
    return x == 0 ? x : vx_copysign_$type(1, x);
})"),
    {"smoothstep", floats, R"($head {
    const $T t = vx_clamp_$type((z - x) / (y - x), vx_zero_$type, vx_one_$type);
    return t * t * (3.0$f - 2.0$f * t);
})"},
};

}  // namespace vexlite::detail
