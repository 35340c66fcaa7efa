#pragma once

// Exponentials, logarithms and what follows from them, on pairs. Each is a Taylor series scaled to whole
// coefficients, with its leading terms in pairs: about 45 bits for floats and 64 for doubles.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook pair_exponentials[] = {
    {"ln2", only(type::f32), "#define $self ((float2)(0x1.62e43p-1f, -0x1.05c61p-29f))"},
    {"ln2", only(type::f64), "#define $self ((double2)(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56))"},
    {"ln10", only(type::f32), "#define $self ((float2)(0x1.26bb1cp+1f, -0x1.12aabap-25f))"},
    {"ln10", only(type::f64), "#define $self ((double2)(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53))"},

    // exp(a) = 2^doublings * (1 + result). Beyond the limit every format has overflowed or underflowed.
    {"pair_exp_parts", floats, R"(vx_inline $base2 $self($base2 a, int* doublings) {
    const $base limit = vx_bias_$type;
    if (!(vx_fabs_$type(a.x) < limit)) a = vx_pair_$type(vx_copysign_$type(limit, a.x));
    *doublings = (int)(a.x * 1.442695$f + vx_copysign_$type(0.5$f, a.x));
    const $base2 near = vx_pair_add_$type(a, vx_exact_product_$type(vx_ln2_$type.x, ($base)-*doublings));
    const $base2 r = vx_pair_add_$type(near, vx_exact_product_$type(vx_ln2_$type.y, ($base)-*doublings));
    const $base t = r.x;
    const $base tail = t * (2162160 + t * (240240 + t * (24024 + t * (2184 + t * (182 + t * (14 + t)))))) / 17297280;
    $base2 sum = vx_pair_horner_$type(vx_ordered_sum_$type(1, tail), r, 7);
    sum = vx_pair_horner_$type(vx_pair_horner_$type(sum, r, 42), r, 210);
    sum = vx_pair_horner_$type(vx_pair_horner_$type(sum, r, 840), r, 2520);
    return vx_pair_multiply_$type(r, vx_pair_divide_$type(vx_pair_horner_$type(sum, r, 5040), vx_pair_$type(5040)));
})"},
    {"pair_exp", floats, R"(vx_inline $base2 $self($base2 a) {
    int doublings;
    const $base2 near_one = vx_pair_plus_$type(vx_pair_exp_parts_$type(a, &doublings), 1);
    return vx_isnan_$type(a.x) ? a : vx_pair_rescaled_$type(near_one, doublings);
})"},
    {"pair_expm1", floats, R"(vx_inline $base2 $self($base2 a) {
    int doublings;
    const $base2 small = vx_pair_exp_parts_$type(a, &doublings);
    if (!(vx_fabs_$type(a.x) > 0x1p-60$f)) return a;
    const $base2 power = vx_pair_rescaled_$type(vx_pair_plus_$type(small, 1), doublings);
    return doublings == 0 ? small : vx_pair_sum_$type(power, vx_pair_$type(-1));
})"},
    {"pair_exp2", floats, "#define $self(a) vx_pair_exp_$type(vx_pair_product_$type(a, vx_ln2_$type))"},
    {"pair_exp10", floats, "#define $self(a) vx_pair_exp_$type(vx_pair_product_$type(a, vx_ln10_$type))"},

    // s (1 + z/3 + z^2/5 + ...) for |z| < 0.04: atanh(s) if z = s^2, and atan(s) if z = -s^2.
    {"pair_odd_series", floats, R"(vx_inline $base2 $self($base2 s, $base2 z) {
    const $base t = z.x;
    const $base far = 1.0$f / 19 + t * (1.0$f / 21 + t * (1.0$f / 23 + t * (1.0$f / 25 + t * (1.0$f / 27))));
    const $base tail = 1.0$f / 9 + t * (1.0$f / 11 + t * (1.0$f / 13 + t * (1.0$f / 15 + t * (1.0$f / 17 + t * far))));
    $base2 sum = vx_pair_horner_$type(vx_ordered_sum_$type(15, 105 * t * tail), z, 21);
    sum = vx_pair_horner_$type(vx_pair_horner_$type(sum, z, 35), z, 105);
    return vx_pair_multiply_$type(s, vx_pair_divide_$type(sum, vx_pair_$type(105)));
})"},
    // log(a + offset), for an offset of 0 or 1.
    {"pair_offset_log", floats, R"(vx_inline $base2 $self($base2 a, $base offset) {
    const $base2 whole = vx_pair_sum_$type(a, vx_pair_$type(offset));
    if (whole.x == 0) return vx_pair_$type(-INFINITY);
    if (whole.x < 0 || !vx_isfinite_$type(whole.x)) return vx_pair_$type(whole.x < 0 ? NAN : whole.x);
    const int exponent = vx_exponent_$type(whole.x) + (vx_mantissa_$type(whole.x) > 1.4142135$f);
    const $base2 step = vx_pair_plus_$type(exponent == 0 ? a : vx_pair_scaled_$type(whole, -exponent),
                                     exponent == 0 ? offset - 1 : -1);
    const $base2 s = vx_pair_divide_$type(step, vx_pair_plus_$type(step, 2));
    const $base2 half_log = vx_pair_odd_series_$type(s, vx_pair_multiply_$type(s, s));
    return vx_pair_add_$type(half_log + half_log, vx_pair_times_$type(vx_ln2_$type, ($base)exponent));
})"},
    {"pair_log", floats, "#define $self(a) vx_pair_offset_log_$type(a, 0)"},
    {"pair_log1p", floats,
     "vx_inline $base2 $self($base2 a) { return vx_fabs_$type(a.x) < 0x1p-60$f ? a : "
     "vx_pair_offset_log_$type(a, 1); }"},
    {"pair_log2", floats, "#define $self(a) vx_pair_quotient_$type(vx_pair_log_$type(a), vx_ln2_$type)"},
    {"pair_log10", floats, "#define $self(a) vx_pair_quotient_$type(vx_pair_log_$type(a), vx_ln10_$type)"},

    {"pair_pow", floats, R"(vx_inline $base2 $self($base2 a, $base2 b) {
    const int is_whole = vx_pair_is_whole_$type(b), is_unit = vx_fabs_$type(a.x) == 1 && a.y == 0;
    if (b.x == 0 || (is_unit && (a.x > 0 || vx_isinf_$type(b.x)))) return vx_pair_$type(1);
    if (a.x < 0 && vx_isfinite_$type(a.x) && !is_whole) return vx_pair_$type(NAN);
    const $base2 size = vx_pair_exp_$type(vx_pair_product_$type(b, vx_pair_log_$type(vx_pair_fabs_$type(a))));
    return vx_pair_flipped_$type(size, vx_signbit_$type(a.x) && is_whole && !vx_pair_is_whole_$type(b * 0.5$f));
})"},
    {"pair_root", floats, R"(vx_inline $base2 $self($base2 a, int n) {
    if (n == 0 || (a.x < 0 && n % 2 == 0)) return vx_pair_$type(NAN);
    const $base2 logarithm = vx_pair_quotient_$type(vx_pair_log_$type(vx_pair_fabs_$type(a)), vx_pair_from_long_$type(n));
    return vx_pair_flipped_$type(vx_pair_exp_$type(logarithm), vx_signbit_$type(a.x) && n % 2 != 0);
})"},
    {"pair_cbrt", floats, "#define $self(a) vx_pair_root_$type(a, 3)"},

    // sinh|a| for a sign of 1, and cosh(a) - 1 for -1. Halving before the exponential puts off overflow.
    {"pair_hyperbolic", floats, R"(vx_inline $base2 $self($base2 a, $base sign) {
    const $base2 size = vx_pair_fabs_$type(a);
    const int is_large = !(size.x < 45);
    const $base2 grown = vx_pair_expm1_$type(is_large ? vx_pair_sum_$type(size, -vx_ln2_$type) : size);
    if (is_large) return grown;
    return vx_pair_add_$type(grown, vx_pair_divide_$type(grown, vx_pair_plus_$type(grown, 1)) * sign) * 0.5$f;
})"},
    {"pair_sinh", floats, R"(vx_inline $base2 $self($base2 a) {
    return vx_fabs_$type(a.x) < 0x1p-40$f ? a : vx_pair_flipped_$type(vx_pair_hyperbolic_$type(a, 1), a.x < 0);
})"},
    {"pair_cosh", floats,
     "#define $self(a) vx_pair_sum_$type(vx_pair_hyperbolic_$type(a, -1), vx_pair_$type(1))"},
    {"pair_tanh", floats, R"(vx_inline $base2 $self($base2 a) {
    if (!(vx_fabs_$type(a.x) > 0x1p-40$f)) return a;
    const $base2 grown = vx_pair_expm1_$type(vx_fabs_$type(a.x) < 25 ? vx_pair_fabs_$type(a + a) : vx_pair_$type(50));
    return vx_pair_flipped_$type(vx_pair_divide_$type(grown, vx_pair_plus_$type(grown, 2)), a.x < 0);
})"},
};

}  // namespace vexlite::detail
