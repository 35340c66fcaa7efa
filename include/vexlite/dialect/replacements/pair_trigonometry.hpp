#pragma once

// Circular functions on pairs. Angles of any size are reduced exactly, by Payne and Hanek's method.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook pair_trigonometry[] = {
    {"half_pi", only(type::f32), "#define $self ((float2)(0x1.921fb6p+0f, -0x1.777a5cp-25f))"},
    {"half_pi", only(type::f64), "#define $self ((double2)(0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54))"},
    {"pi", floats, "#define $self (vx_half_pi_$type * 2.0$f)"},

    // 1 / (2 pi), with the point after the third word.
    {"turns_per_radian", untyped, R"(constant ulong $self[22] = {0, 0, 0,
    0x28be60db9391054aUL, 0x7f09d5f47d4d3770UL, 0x36d8a5664f10e410UL, 0x7f9458eaf7aef158UL, 0x6dc91b8e909374b8UL,
    0x01924bba82746487UL, 0x3f877ac72c4a69cfUL, 0xba208d7d4baed121UL, 0x3a671c09ad17df90UL, 0x4e64758e60d4ce7dUL,
    0x272117e2ef7e4a0eUL, 0xc7fe25fff7816603UL, 0xfbcbc462d6829b47UL, 0xdb4d9fb3c9f2c26dUL, 0xd3d18fd9a797fa8bUL,
    0x5d49eeb1faf97c5eUL, 0xcf41ce7de294a4baUL, 0x9afed7ec47e35742UL, 0x1580cc11bf1edaeaUL};)"},
    // The 64 bits of `high` and `low` that start `shift` bits in.
    {"window", untyped, "#define $self(high, low, shift) ((high) << (shift) | (low) >> 1 >> (63 - (shift)))"},

    // 128-bit integers, with .x the high half.
    {"wide_sum", untyped, R"(vx_inline ulong2 $self(ulong2 a, ulong2 b) {
    const ulong low = a.y + b.y;
    return (ulong2)(a.x + b.x + vx_to_ulong_bool(low < a.y), low);
})"},
    {"wide_flipped", untyped, R"(vx_inline ulong2 $self(ulong2 a, int flips) {
    return flips ? (ulong2)(~a.x + vx_to_ulong_bool(a.y == 0), -a.y) : a;
})"},

    // The fraction of a turn that a finite angle leaves, in 128 bits.
    {"turns", floats, R"(vx_inline ulong2 $self($base angle) {
    const int position = vx_max_int(vx_quantum_$type(angle) + 192, 0), word = position / 64, shift = position % 64;
    const ulong w0 = vx_turns_per_radian[word], w1 = vx_turns_per_radian[word + 1];
    const ulong w2 = vx_turns_per_radian[word + 2], w3 = vx_turns_per_radian[word + 3];
    const ulong m = vx_significand_$type(angle), middle = vx_window(w1, w2, shift);
    const ulong2 ends = (ulong2)(m * vx_window(w0, w1, shift), vx_product_high(m, vx_window(w2, w3, shift)));
    return vx_wide_flipped(vx_wide_sum(ends, (ulong2)(vx_product_high(m, middle), m * middle)), angle < 0);
})"},
    // The angle from the nearest multiple of pi / 2, which is counted in `quadrant`.
    {"pair_reduced", floats, R"(vx_inline $base2 $self($base2 a, int* quadrant) {
    *quadrant = 0;
    if (vx_fabs_$type(a.x) < 0.785$f) return a;
    if (!vx_isfinite_$type(a.x)) return vx_pair_$type(NAN);
    // Only pairs of floats come here with a second part.
    const ulong2 turns = $bits == 32 ? vx_wide_sum(vx_turns_$type(a.x), vx_turns_$type(a.y)) : vx_turns_$type(a.x);
    const int is_short = (int)(turns.x >> 61 & 1);
    *quadrant = (int)(turns.x >> 62) + is_short;
    const ulong2 rest = vx_wide_flipped((ulong2)(vx_window(turns.x, turns.y, 2), turns.y << 2), is_short);
    const int zeros = (int)vx_clz_ulong(rest.x | 1);
    const $base2 quarters = vx_pair_from_ulong_$type(vx_window(rest.x, rest.y, zeros)) * 0x1p-64$f;
    return vx_pair_flipped_$type(vx_pair_multiply_$type(quarters, vx_half_pi_$type) * vx_power_of_two_$type(-zeros), is_short);
})"},

    // The sine in .lo and the cosine in .hi, of r + quadrant * pi / 2 with |r| <= pi / 4.
    {"pair_turned", floats, R"(vx_inline $base4 $self($base2 r, int quadrant) {
    const $base2 z = -vx_pair_multiply_$type(r, r);
    const $base t = z.x;
    const $base sine_tail = t * (8910720 + t * (57120 + t * (272 + t))) / 980179200;
    $base2 sine = vx_pair_horner_$type(vx_pair_horner_$type(vx_ordered_sum_$type(1, sine_tail), z, 72), z, 3024);
    sine = vx_pair_horner_$type(vx_pair_horner_$type(sine, z, 60480), z, 362880);
    sine = vx_pair_multiply_$type(r, vx_pair_divide_$type(sine, vx_pair_$type(362880)));
    if (vx_fabs_$type(r.x) < 0x1p-40$f) sine = r;
    const $base cosine_tail = 1 + t * (13366080 + t * (73440 + t * (306 + t))) / 1764322560;
    $base2 cosine = vx_pair_horner_$type(vx_pair_horner_$type(vx_ordered_sum_$type(90, t * cosine_tail), z, 5040), z, 151200);
    cosine = vx_pair_horner_$type(vx_pair_horner_$type(cosine, z, 1814400), z, 3628800);
    cosine = vx_pair_divide_$type(cosine, vx_pair_$type(3628800));
    const $base4 both = quadrant & 1 ? ($base4)(cosine, -sine) : ($base4)(sine, cosine);
    return quadrant & 2 ? -both : both;
})"},
    {"pair_sine_cosine", floats, R"(vx_inline $base4 $self($base2 a) {
    int quadrant;
    const $base2 r = vx_pair_reduced_$type(a, &quadrant);
    return vx_pair_turned_$type(r, quadrant);
})"},
    {"pair_sin", floats, "#define $self(a) vx_pair_sine_cosine_$type(a).lo"},
    {"pair_cos", floats, "#define $self(a) vx_pair_sine_cosine_$type(a).hi"},
    {"pair_tan", floats, R"(vx_inline $base2 $self($base2 a) {
    const $base4 both = vx_pair_sine_cosine_$type(a);
    return vx_pair_quotient_$type(both.lo, both.hi);
})"},
    // sinpi in .x and cospi in .y, with the signs that OpenCL gives their zeros.
    {"half_turned", floats, R"(vx_inline $base2 $self($base x) {
    if (!vx_isfinite_$type(x)) return ($base2)(NAN, NAN);
    const $base quarters = 2 * (x - 2 * vx_trunc_$type(x * 0.5$f));
    const $base quadrant = vx_round_$type(quarters);
    const $base4 both = vx_pair_turned_$type(vx_pair_times_$type(vx_half_pi_$type, quarters - quadrant), (int)quadrant);
    return ($base2)(both.x == 0 ? vx_copysign_$type(both.x, x) : both.x, both.z == 0 ? vx_fabs_$type(both.z) : both.z);
})"},

    {"pair_atan2", floats, R"(vx_inline $base2 $self($base2 rise, $base2 run) {
    if (vx_isnan_$type(rise.x) || vx_isnan_$type(run.x)) return vx_pair_$type(NAN);
    const int is_steep = vx_fabs_$type(rise.x) > vx_fabs_$type(run.x);
    $base2 t = vx_pair_fabs_$type(vx_pair_quotient_$type(is_steep ? run : rise, is_steep ? rise : run));
    if (rise.x == 0 && run.x == 0) t = vx_pair_$type(0);
    if (vx_isinf_$type(rise.x) && vx_isinf_$type(run.x)) t = vx_pair_$type(1);
    // Halving the angle twice brings it within reach of the series.
    const $base2 square = vx_pair_multiply_$type(t, t);
    const $base2 u = vx_pair_plus_$type(vx_pair_sqrt_$type(vx_pair_plus_$type(square, 1)), 1);
    const $base2 v = vx_pair_add_$type(vx_pair_sqrt_$type(vx_pair_add_$type(square, vx_pair_multiply_$type(u, u))), u);
    const $base2 s = vx_pair_divide_$type(t, v);
    $base2 angle = t.x < 0x1p-40$f ? t : vx_pair_odd_series_$type(s, -vx_pair_multiply_$type(s, s)) * 4.0$f;
    if (is_steep) angle = vx_pair_add_$type(vx_half_pi_$type, -angle);
    if (vx_signbit_$type(run.x)) angle = vx_pair_add_$type(vx_pi_$type, -angle);
    return vx_pair_flipped_$type(angle, vx_signbit_$type(rise.x));
})"},
    {"pair_atan", floats, "#define $self(a) vx_pair_atan2_$type(a, vx_pair_$type(1))"},
    // sqrt(1 - a^2), without cancellation.
    {"pair_other_leg", floats, R"(vx_inline $base2 $self($base2 a) {
    return vx_pair_sqrt_$type(vx_pair_multiply_$type(vx_pair_plus_$type(a, 1), vx_pair_plus_$type(-a, 1)));
})"},
    {"pair_asin", floats,
     "vx_inline $base2 $self($base2 a) { return vx_pair_atan2_$type(a, vx_pair_other_leg_$type(a)); }"},
    {"pair_acos", floats,
     "vx_inline $base2 $self($base2 a) { return vx_pair_atan2_$type(vx_pair_other_leg_$type(a), a); }"},
};

}  // namespace vexlite::detail
