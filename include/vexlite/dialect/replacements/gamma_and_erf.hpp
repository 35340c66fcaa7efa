#pragma once

// The gamma and error functions.

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

inline constexpr hook gamma_and_erf_helpers[] = {
    {"ln_root_two_pi", only(type::f32), "#define $self ((float2)(0x1.d67f1cp-1f, 0x1.0c97d6p-26f))"},
    {"ln_root_two_pi", only(type::f64),
     "#define $self ((double2)(0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55))"},

    // Stirling's series for log gamma(z), z >= 9.5.
    {"pair_stirling", floats, R"(vx_inline $base2 $self($base2 z) {
    const $base t = 1 / (z.x * z.x);
    const $base far = 1.0$f / 1188 + t * (-691.0$f / 360360 + t * (1.0$f / 156 + t * (-3617.0$f / 122400)));
    const $base series = (1.0$f / 12 + t * (-1.0$f / 360 + t * (1.0$f / 1260 + t * (-1.0$f / 1680 + t * far)))) / z.x;
    const $base2 most = vx_pair_product_$type(vx_pair_sum_$type(z, vx_pair_$type(-0.5$f)), vx_pair_sum_$type(vx_pair_log_$type(z), vx_pair_$type(-1)));
    return vx_pair_sum_$type(most, vx_pair_plus_$type(vx_pair_plus_$type(vx_ln_root_two_pi_$type, -0.5$f), series));
})"},
    // z (z + 1) ... (z + 9), whose factors pair up as (z + k) (z + 9 - k) = z (z + 9) + k (9 - k).
    {"pair_rising", floats, R"(vx_inline $base2 $self($base2 z) {
    const $base2 q = vx_pair_multiply_$type(z, vx_pair_plus_$type(z, 9));
    const $base2 outer = vx_pair_multiply_$type(vx_pair_plus_$type(q, 8), vx_pair_plus_$type(q, 14));
    const $base2 inner = vx_pair_multiply_$type(vx_pair_plus_$type(q, 18), vx_pair_plus_$type(q, 20));
    return vx_pair_multiply_$type(vx_pair_multiply_$type(outer, inner), q);
})"},
    // log|gamma(x)|, reflected below -1/2 and shifted up to where Stirling's series holds.
    {"pair_log_gamma", floats, R"(vx_inline $base2 $self($base x) {
    if (vx_isinf_$type(x) || (x <= 0 && vx_is_whole_$type(x))) return vx_pair_$type(INFINITY);
    if (x == 1 || x == 2) return vx_pair_$type(0);
    const int reflects = x < -0.5$f;
    const $base2 z = reflects ? vx_exact_sum_$type(1, -x) : vx_pair_$type(x);
    const int shifts = z.x < 10;
    $base2 divisor = shifts ? vx_pair_rising_$type(z) : vx_pair_$type(1);
    if (reflects) divisor = vx_pair_divide_$type(vx_pair_multiply_$type(divisor, vx_pi_$type), vx_pair_$type(vx_half_turned_$type(x).x));
    const $base2 shifted = vx_pair_stirling_$type(shifts ? vx_pair_plus_$type(z, 10) : z);
    return vx_pair_flipped_$type(vx_pair_sum_$type(shifted, -vx_pair_log_$type(vx_pair_fabs_$type(divisor))), reflects);
})"},

    // erf's Taylor series, for |x| < 1/2.
    {"erf_series", floats, R"(vx_inline $base $self($base x) {
    const $base t = -x * x;
    const $base last = 1.0$f / 6894720 + t * (1.0$f / 76204800 + t * (1.0$f / 918086400 + t * (1.0$f / 11975040000.0$f)));
    const $base far = 1.0$f / 1320 + t * (1.0$f / 9360 + t * (1.0$f / 75600 + t * (1.0$f / 685440 + t * last)));
    const $base tail = t * (1.0$f / 3 + t * (1.0$f / 10 + t * (1.0$f / 42 + t * (1.0$f / 216 + t * far))));
    return 1.1283791670955126$f * (x + x * tail);
})"},
    // erfc for x >= 1/2. The polynomial is a Chebyshev fit to (1 + 2x) exp(x^2) erfc(x) on t in [-0.78,
    // 0.76].
    {"erfc_tail", floats, R"(vx_inline $base $self($base x) {
    if (x > 28) return 0;
    const $base t = (x - 4) / (x + 4);
    $base p = 6.1353678238944915e-8$f + t * (7.3281271952024517e-8$f + t * -1.0186617086379087e-8$f);
    p = 5.6767016396085887e-6$f + t * (3.0624357480721222e-7$f + t * (-7.7957954530959424e-7$f + t * p));
    p = 1.5062419553038951e-4$f + t * (-2.438441585795578e-5$f + t * (-1.1229079260759789e-5$f + t * p));
    p = 5.0319707352493636e-3$f + t * (-7.5777385819964348e-4$f + t * (-1.9926091310355455e-4$f + t * p));
    p = -0.066330365818565104$f + t * (0.037167515455501699$f + t * (-0.016197733978591083$f + t * p));
    p = 0.068097054254558556$f + t * (-0.10103906603604642$f + t * (0.093732835003240839$f + t * p));
    p = 1.2329951186255525$f + t * (-0.13962111684056143$f + t * (0.0153796521026157$f + t * p));
    return p / (1 + 2 * x) * vx_pair_exp_$type(-vx_pair_times_$type(vx_pair_$type(x), x)).x;
})"},
};

inline constexpr hook gamma_and_erf_replacements[] = {
    scalar_hook("lgamma", floats, "$head { return vx_pair_log_gamma_$type(x).x; }"),
    scalar_hook("tgamma", floats, R"($head {
    if (vx_fabs_$type(x) < 0x1p-60$f) return 1 / x;
    if (x < 0 && vx_is_whole_$type(x)) return NAN;
    const $T size = vx_pair_exp_$type(vx_pair_log_gamma_$type(x)).x;
    return x < 0 && vx_is_whole_$type(vx_trunc_$type(x) * 0.5$f) ? -size : size;
})"),
    scalar_hook("erf", floats, R"($head {
    const $T size = vx_fabs_$type(x);
    return vx_copysign_$type(size < 0.5$f ? vx_erf_series_$type(size) : 1 - vx_erfc_tail_$type(size), x);
})"),
    scalar_hook("erfc", floats, R"($head {
    if (vx_fabs_$type(x) < 0.5$f) return 1 - vx_erf_series_$type(x);
    const $T tail = vx_erfc_tail_$type(vx_fabs_$type(x));
    return x < 0 ? 2 - tail : tail;
})"),
};

}  // namespace vexlite::detail
