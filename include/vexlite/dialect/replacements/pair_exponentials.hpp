#pragma once

// Exponentials, logarithms and what follows from them, on pairs. Each is a Taylor series scaled to whole
// coefficients, with its leading terms in pairs: about 45 bits for floats and 64 for doubles.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook pair_exponentials[] = {
    {"ln2", only(type::f32), "#define $F ((float2)(0x1.62e43p-1f, -0x1.05c61p-29f))"},
    {"ln2", only(type::f64), "#define $F ((double2)(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56))"},
    {"ln10", only(type::f32), "#define $F ((float2)(0x1.26bb1cp+1f, -0x1.12aabap-25f))"},
    {"ln10", only(type::f64), "#define $F ((double2)(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53))"},

    // exp(a) = 2^doublings * (1 + result). Beyond the limit every format has overflowed or underflowed.
    {"pair_exp_parts", floats, R"(vx_inline $B2 $F($B2 a, int* doublings) {
    const $B limit = vx_bias_$S;
    if (!(vx_fabs_$S(a.x) < limit)) a = vx_pair_$S(vx_copysign_$S(limit, a.x));
    *doublings = (int)(a.x * 1.442695$f + vx_copysign_$S(0.5$f, a.x));
    const $B2 near = vx_pair_add_$S(a, vx_exact_product_$S(vx_ln2_$S.x, ($B)-*doublings));
    const $B2 r = vx_pair_add_$S(near, vx_exact_product_$S(vx_ln2_$S.y, ($B)-*doublings));
    const $B t = r.x;
    const $B tail = t * (2162160 + t * (240240 + t * (24024 + t * (2184 + t * (182 + t * (14 + t)))))) / 17297280;
    $B2 sum = vx_pair_horner_$S(vx_ordered_sum_$S(1, tail), r, 7);
    sum = vx_pair_horner_$S(vx_pair_horner_$S(sum, r, 42), r, 210);
    sum = vx_pair_horner_$S(vx_pair_horner_$S(sum, r, 840), r, 2520);
    return vx_pair_multiply_$S(r, vx_pair_divide_$S(vx_pair_horner_$S(sum, r, 5040), vx_pair_$S(5040)));
})"},
    {"pair_exp", floats, R"(vx_inline $B2 $F($B2 a) {
    int doublings;
    const $B2 near_one = vx_pair_plus_$S(vx_pair_exp_parts_$S(a, &doublings), 1);
    return vx_isnan_$S(a.x) ? a : vx_pair_rescaled_$S(near_one, doublings);
})"},
    {"pair_expm1", floats, R"(vx_inline $B2 $F($B2 a) {
    int doublings;
    const $B2 small = vx_pair_exp_parts_$S(a, &doublings);
    if (!(vx_fabs_$S(a.x) > 0x1p-60$f)) return a;
    const $B2 power = vx_pair_rescaled_$S(vx_pair_plus_$S(small, 1), doublings);
    return doublings == 0 ? small : vx_pair_sum_$S(power, vx_pair_$S(-1));
})"},
    {"pair_exp2", floats, "#define $F(a) vx_pair_exp_$S(vx_pair_product_$S(a, vx_ln2_$S))"},
    {"pair_exp10", floats, "#define $F(a) vx_pair_exp_$S(vx_pair_product_$S(a, vx_ln10_$S))"},

    // s (1 + z/3 + z^2/5 + ...) for |z| < 0.04: atanh(s) if z = s^2, and atan(s) if z = -s^2.
    {"pair_odd_series", floats, R"(vx_inline $B2 $F($B2 s, $B2 z) {
    const $B t = z.x;
    const $B far = 1.0$f / 19 + t * (1.0$f / 21 + t * (1.0$f / 23 + t * (1.0$f / 25 + t * (1.0$f / 27))));
    const $B tail = 1.0$f / 9 + t * (1.0$f / 11 + t * (1.0$f / 13 + t * (1.0$f / 15 + t * (1.0$f / 17 + t * far))));
    $B2 sum = vx_pair_horner_$S(vx_ordered_sum_$S(15, 105 * t * tail), z, 21);
    sum = vx_pair_horner_$S(vx_pair_horner_$S(sum, z, 35), z, 105);
    return vx_pair_multiply_$S(s, vx_pair_divide_$S(sum, vx_pair_$S(105)));
})"},
    // log(a + offset), for an offset of 0 or 1.
    {"pair_offset_log", floats, R"(vx_inline $B2 $F($B2 a, $B offset) {
    const $B2 whole = vx_pair_sum_$S(a, vx_pair_$S(offset));
    if (whole.x == 0) return vx_pair_$S(-INFINITY);
    if (whole.x < 0 || !vx_isfinite_$S(whole.x)) return vx_pair_$S(whole.x < 0 ? NAN : whole.x);
    const int exponent = vx_exponent_$S(whole.x) + (vx_mantissa_$S(whole.x) > 1.4142135$f);
    const $B2 step = vx_pair_plus_$S(exponent == 0 ? a : vx_pair_scaled_$S(whole, -exponent),
                                     exponent == 0 ? offset - 1 : -1);
    const $B2 s = vx_pair_divide_$S(step, vx_pair_plus_$S(step, 2));
    const $B2 half_log = vx_pair_odd_series_$S(s, vx_pair_multiply_$S(s, s));
    return vx_pair_add_$S(half_log + half_log, vx_pair_times_$S(vx_ln2_$S, ($B)exponent));
})"},
    {"pair_log", floats, "#define $F(a) vx_pair_offset_log_$S(a, 0)"},
    {"pair_log1p", floats,
     "vx_inline $B2 $F($B2 a) { return vx_fabs_$S(a.x) < 0x1p-60$f ? a : vx_pair_offset_log_$S(a, 1); }"},
    {"pair_log2", floats, "#define $F(a) vx_pair_quotient_$S(vx_pair_log_$S(a), vx_ln2_$S)"},
    {"pair_log10", floats, "#define $F(a) vx_pair_quotient_$S(vx_pair_log_$S(a), vx_ln10_$S)"},

    {"pair_pow", floats, R"(vx_inline $B2 $F($B2 a, $B2 b) {
    const int is_whole = vx_pair_is_whole_$S(b), is_unit = vx_fabs_$S(a.x) == 1 && a.y == 0;
    if (b.x == 0 || (is_unit && (a.x > 0 || vx_isinf_$S(b.x)))) return vx_pair_$S(1);
    if (a.x < 0 && vx_isfinite_$S(a.x) && !is_whole) return vx_pair_$S(NAN);
    const $B2 size = vx_pair_exp_$S(vx_pair_product_$S(b, vx_pair_log_$S(vx_pair_fabs_$S(a))));
    return vx_pair_flipped_$S(size, vx_signbit_$S(a.x) && is_whole && !vx_pair_is_whole_$S(b * 0.5$f));
})"},
    {"pair_root", floats, R"(vx_inline $B2 $F($B2 a, int n) {
    if (n == 0 || (a.x < 0 && n % 2 == 0)) return vx_pair_$S(NAN);
    const $B2 logarithm = vx_pair_quotient_$S(vx_pair_log_$S(vx_pair_fabs_$S(a)), vx_pair_from_long_$S(n));
    return vx_pair_flipped_$S(vx_pair_exp_$S(logarithm), vx_signbit_$S(a.x) && n % 2 != 0);
})"},
    {"pair_cbrt", floats, "#define $F(a) vx_pair_root_$S(a, 3)"},

    // sinh|a| for a sign of 1, and cosh(a) - 1 for -1. Halving before the exponential puts off overflow.
    {"pair_hyperbolic", floats, R"(vx_inline $B2 $F($B2 a, $B sign) {
    const $B2 size = vx_pair_fabs_$S(a);
    const int is_large = !(size.x < 45);
    const $B2 grown = vx_pair_expm1_$S(is_large ? vx_pair_sum_$S(size, -vx_ln2_$S) : size);
    if (is_large) return grown;
    return vx_pair_add_$S(grown, vx_pair_divide_$S(grown, vx_pair_plus_$S(grown, 1)) * sign) * 0.5$f;
})"},
    {"pair_sinh", floats, R"(vx_inline $B2 $F($B2 a) {
    return vx_fabs_$S(a.x) < 0x1p-40$f ? a : vx_pair_flipped_$S(vx_pair_hyperbolic_$S(a, 1), a.x < 0);
})"},
    {"pair_cosh", floats, "#define $F(a) vx_pair_sum_$S(vx_pair_hyperbolic_$S(a, -1), vx_pair_$S(1))"},
    {"pair_tanh", floats, R"(vx_inline $B2 $F($B2 a) {
    if (!(vx_fabs_$S(a.x) > 0x1p-40$f)) return a;
    const $B2 grown = vx_pair_expm1_$S(vx_fabs_$S(a.x) < 25 ? vx_pair_fabs_$S(a + a) : vx_pair_$S(50));
    return vx_pair_flipped_$S(vx_pair_divide_$S(grown, vx_pair_plus_$S(grown, 2)), a.x < 0);
})"},
};

}  // namespace vexlite::detail
