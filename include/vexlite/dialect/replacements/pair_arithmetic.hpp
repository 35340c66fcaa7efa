#pragma once

// Arithmetic on pairs: unevaluated sums `.x + .y` of two floats or two doubles, with twice the digits.
// Emulated doubles are pairs of floats, and the hard replacements work in pairs and round once.
//
// No step depends on a product being rounded, or on fma being fused, so contraction changes nothing.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook pair_arithmetic[] = {
    {"pair", floats, "#define $F(a) (($B2)(($B)(a), ($B)0))"},

    // Knuth's error-free sum, and Dekker's for |a| >= |b|.
    {"exact_sum", floats, R"(vx_inline $B2 $F($B a, $B b) {
    const $B sum = a + b;
    const $B taken = sum - a;
    return ($B2)(sum, (a - (sum - taken)) + (b - taken));
})"},
    {"ordered_sum", floats, R"(vx_inline $B2 $F($B a, $B b) {
    const $B sum = a + b;
    return ($B2)(sum, b - (sum - a));
})"},
    // The leading half of the digits, rounded, so that products of halves are exact.
    {"leading_half", floats, R"(vx_inline $B $F($B a) {
    const $U dropped = ($U)1 << (vx_fraction_bits_$S / 2 + 1);
    return as_$V((as_$U(a) + dropped / 2) & ~(dropped - 1));
})"},
    {"exact_product", floats, R"(vx_inline $B2 $F($B a, $B b) {
    const $B a1 = vx_leading_half_$S(a), a0 = a - a1;
    const $B b1 = vx_leading_half_$S(b), b0 = b - b1;
    const $B2 most = vx_ordered_sum_$S(a1 * b1, a1 * b0 + a0 * b1);
    return ($B2)(most.x, most.y + a0 * b0);
})"},

    // These take and give finite values.
    {"pair_plus", floats, R"(vx_inline $B2 $F($B2 a, $B b) {
    const $B2 sum = vx_exact_sum_$S(a.x, b);
    return vx_ordered_sum_$S(sum.x, sum.y + a.y);
})"},
    {"pair_add", floats, R"(vx_inline $B2 $F($B2 a, $B2 b) {
    const $B2 high = vx_exact_sum_$S(a.x, b.x);
    const $B2 low = vx_exact_sum_$S(a.y, b.y);
    const $B2 sum = vx_ordered_sum_$S(high.x, high.y + low.x);
    return vx_ordered_sum_$S(sum.x, sum.y + low.y);
})"},
    {"pair_times", floats, R"(vx_inline $B2 $F($B2 a, $B b) {
    const $B2 product = vx_exact_product_$S(a.x, b);
    return vx_ordered_sum_$S(product.x, product.y + a.y * b);
})"},
    {"pair_multiply", floats, R"(vx_inline $B2 $F($B2 a, $B2 b) {
    const $B2 product = vx_exact_product_$S(a.x, b.x);
    return vx_ordered_sum_$S(product.x, product.y + (a.x * b.y + a.y * b.x));
})"},
    {"pair_horner", floats, "#define $F(sum, a, term) vx_pair_plus_$S(vx_pair_multiply_$S(sum, a), term)"},
    // The leading part of a - b, for a b that is close to a.
    {"pair_residual", floats, "vx_inline $B $F($B2 a, $B2 b) { return (a.x - b.x) + (a.y - b.y); }"},
    {"pair_divide", floats, R"(vx_inline $B2 $F($B2 a, $B2 b) {
    // OpenCL lets a float division be 2.5 ulp off, so the first guess is corrected on its own.
    $B first = a.x / b.x;
    if ($b == 32) first += vx_pair_residual_$S(a, vx_pair_times_$S(b, first)) / b.x;
    return vx_ordered_sum_$S(first, vx_pair_residual_$S(a, vx_pair_times_$S(b, first)) / b.x);
})"},
    {"pair_scaled", floats,
     "vx_inline $B2 $F($B2 a, int n) { return ($B2)(vx_scaled_$S(a.x, n), vx_scaled_$S(a.y, n)); }"},
    {"pair_from_ulong", floats, R"(vx_inline $B2 $F(ulong n) {
    const $B high = ($B)(int)(n >> 44) * 0x1p44$f, middle = ($B)(int)(n >> 22 & 0x3fffff) * 0x1p22$f;
    return vx_pair_plus_$S(vx_ordered_sum_$S(high, middle), ($B)(int)(n & 0x3fffff));
})"},
    // Mesa would find `n < 0` false for a widened int.
    {"pair_from_long", floats, R"(vx_inline $B2 $F(long n) {
    const int is_negative = (int)((ulong)n >> 63);
    return vx_pair_flipped_$S(vx_pair_from_ulong_$S(is_negative ? -(ulong)n : (ulong)n), is_negative);
})"},

    // Infinities make NaNs of the error terms, and zeros lose their signs: then the plain result is right.
    {"pair_or", floats, R"(vx_inline $B2 $F($B2 result, $B plain) {
    const int holds = vx_is_regular_$S(result.x);
    return ($B2)(holds ? result.x : plain, holds ? result.y : 0);
})"},
    {"pair_sum", floats,
     "vx_inline $B2 $F($B2 a, $B2 b) { return vx_pair_or_$S(vx_pair_add_$S(a, b), a.x + b.x); }"},
    {"pair_product", floats,
     "vx_inline $B2 $F($B2 a, $B2 b) { return vx_pair_or_$S(vx_pair_multiply_$S(a, b), a.x * b.x); }"},
    {"pair_quotient", floats,
     "vx_inline $B2 $F($B2 a, $B2 b) { return vx_pair_or_$S(vx_pair_divide_$S(a, b), a.x / b.x); }"},
    {"pair_flipped", floats, "vx_inline $B2 $F($B2 a, int flips) { return flips ? -a : a; }"},
    {"pair_fabs", floats, "vx_inline $B2 $F($B2 a) { return vx_pair_flipped_$S(a, vx_signbit_$S(a.x)); }"},
    {"pair_is_whole", floats,
     "vx_inline int $F($B2 a) { return vx_is_whole_$S(a.x) && vx_is_whole_$S(a.y); }"},
    {"pair_sqrt", floats, R"(vx_inline $B2 $F($B2 a) {
    const $B root = vx_sqrt_$S(a.x);
    const $B step = vx_pair_residual_$S(a, vx_exact_product_$S(root, root)) / (2 * root);
    return vx_pair_or_$S(vx_ordered_sum_$S(root, step), root);
})"},
    {"pair_hypot", floats, R"(vx_inline $B2 $F($B2 a, $B2 b) {
    if (vx_isinf_$S(a.x) || vx_isinf_$S(b.x)) return vx_pair_$S(INFINITY);
    const int exponent = vx_exponent_$S(vx_fabs_$S(a.x) < vx_fabs_$S(b.x) ? b.x : a.x);
    const $B2 u = vx_pair_scaled_$S(a, -exponent), v = vx_pair_scaled_$S(b, -exponent);
    const $B2 root = vx_pair_sqrt_$S(vx_pair_add_$S(vx_pair_multiply_$S(u, u), vx_pair_multiply_$S(v, v)));
    return vx_pair_rescaled_$S(root, exponent);
})"},
    // As pair_scaled, for a result that may leave the range.
    {"pair_rescaled", floats, R"(vx_inline $B2 $F($B2 a, int n) {
    const $B2 result = vx_pair_scaled_$S(a, n);
    return vx_pair_or_$S(result, result.x);
})"},
};

}  // namespace vexlite::detail
