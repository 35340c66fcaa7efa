#pragma once

// Arithmetic on pairs: unevaluated sums `.x + .y` of two floats or two doubles, with twice the digits.
// Emulated doubles are pairs of floats, and the hard replacements work in pairs and round once.
//
// No step depends on a product being rounded, or on fma being fused, so contraction changes nothing.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook pair_arithmetic[] = {
    {"pair", floats, "#define $self(a) (($base2)(($base)(a), ($base)0))"},

    // Knuth's error-free sum, and Dekker's for |a| >= |b|.
    {"exact_sum", floats, R"(vx_inline $base2 $self($base a, $base b) {
    const $base sum = a + b;
    const $base taken = sum - a;
    return ($base2)(sum, (a - (sum - taken)) + (b - taken));
})"},
    {"ordered_sum", floats, R"(vx_inline $base2 $self($base a, $base b) {
    const $base sum = a + b;
    return ($base2)(sum, b - (sum - a));
})"},
    // The leading half of the digits, rounded, so that products of halves are exact.
    {"leading_half", floats, R"(vx_inline $base $self($base a) {
    const $unsigned dropped = ($unsigned)1 << (vx_fraction_bits_$type / 2 + 1);
    return as_$native((as_$unsigned(a) + dropped / 2) & ~(dropped - 1));
})"},
    {"exact_product", floats, R"(vx_inline $base2 $self($base a, $base b) {
    const $base a1 = vx_leading_half_$type(a), a0 = a - a1;
    const $base b1 = vx_leading_half_$type(b), b0 = b - b1;
    const $base2 most = vx_ordered_sum_$type(a1 * b1, a1 * b0 + a0 * b1);
    return ($base2)(most.x, most.y + a0 * b0);
})"},

    // These take and give finite values.
    {"pair_plus", floats, R"(vx_inline $base2 $self($base2 a, $base b) {
    const $base2 sum = vx_exact_sum_$type(a.x, b);
    return vx_ordered_sum_$type(sum.x, sum.y + a.y);
})"},
    {"pair_add", floats, R"(vx_inline $base2 $self($base2 a, $base2 b) {
    const $base2 high = vx_exact_sum_$type(a.x, b.x);
    const $base2 low = vx_exact_sum_$type(a.y, b.y);
    const $base2 sum = vx_ordered_sum_$type(high.x, high.y + low.x);
    return vx_ordered_sum_$type(sum.x, sum.y + low.y);
})"},
    {"pair_times", floats, R"(vx_inline $base2 $self($base2 a, $base b) {
    const $base2 product = vx_exact_product_$type(a.x, b);
    return vx_ordered_sum_$type(product.x, product.y + a.y * b);
})"},
    {"pair_multiply", floats, R"(vx_inline $base2 $self($base2 a, $base2 b) {
    const $base2 product = vx_exact_product_$type(a.x, b.x);
    return vx_ordered_sum_$type(product.x, product.y + (a.x * b.y + a.y * b.x));
})"},
    {"pair_horner", floats,
     "#define $self(sum, a, term) vx_pair_plus_$type(vx_pair_multiply_$type(sum, a), term)"},
    // The leading part of a - b, for a b that is close to a.
    {"pair_residual", floats,
     "vx_inline $base $self($base2 a, $base2 b) { return (a.x - b.x) + (a.y - b.y); }"},
    {"pair_divide", floats, R"(vx_inline $base2 $self($base2 a, $base2 b) {
    // OpenCL lets a float division be 2.5 ulp off, so the first guess is corrected on its own.
    $base first = a.x / b.x;
    if ($bits == 32) first += vx_pair_residual_$type(a, vx_pair_times_$type(b, first)) / b.x;
    return vx_ordered_sum_$type(first, vx_pair_residual_$type(a, vx_pair_times_$type(b, first)) / b.x);
})"},
    {"pair_scaled", floats,
     "vx_inline $base2 $self($base2 a, int n) { return ($base2)(vx_scaled_$type(a.x, n), "
     "vx_scaled_$type(a.y, n)); }"},
    {"pair_from_ulong", floats, R"(vx_inline $base2 $self(ulong n) {
    const $base high = ($base)(int)(n >> 44) * 0x1p44$f, middle = ($base)(int)(n >> 22 & 0x3fffff) * 0x1p22$f;
    return vx_pair_plus_$type(vx_ordered_sum_$type(high, middle), ($base)(int)(n & 0x3fffff));
})"},
    // Mesa would find `n < 0` false for a widened int.
    {"pair_from_long", floats, R"(vx_inline $base2 $self(long n) {
    const int is_negative = (int)((ulong)n >> 63);
    return vx_pair_flipped_$type(vx_pair_from_ulong_$type(is_negative ? -(ulong)n : (ulong)n), is_negative);
})"},

    // Infinities make NaNs of the error terms, and zeros lose their signs: then the plain result is right.
    {"pair_or", floats, R"(vx_inline $base2 $self($base2 result, $base plain) {
    const int holds = vx_is_regular_$type(result.x);
    return ($base2)(holds ? result.x : plain, holds ? result.y : 0);
})"},
    {"pair_sum", floats,
     "vx_inline $base2 $self($base2 a, $base2 b) { return vx_pair_or_$type(vx_pair_add_$type(a, b), a.x + "
     "b.x); }"},
    {"pair_product", floats,
     "vx_inline $base2 $self($base2 a, $base2 b) { return vx_pair_or_$type(vx_pair_multiply_$type(a, b), a.x "
     "* b.x); }"},
    {"pair_quotient", floats,
     "vx_inline $base2 $self($base2 a, $base2 b) { return vx_pair_or_$type(vx_pair_divide_$type(a, b), a.x / "
     "b.x); }"},
    {"pair_flipped", floats, "vx_inline $base2 $self($base2 a, int flips) { return flips ? -a : a; }"},
    {"pair_fabs", floats,
     "vx_inline $base2 $self($base2 a) { return vx_pair_flipped_$type(a, vx_signbit_$type(a.x)); }"},
    {"pair_is_whole", floats,
     "vx_inline int $self($base2 a) { return vx_is_whole_$type(a.x) && vx_is_whole_$type(a.y); }"},
    {"pair_sqrt", floats, R"(vx_inline $base2 $self($base2 a) {
    const $base root = vx_sqrt_$type(a.x);
    const $base step = vx_pair_residual_$type(a, vx_exact_product_$type(root, root)) / (2 * root);
    return vx_pair_or_$type(vx_ordered_sum_$type(root, step), root);
})"},
    {"pair_hypot", floats, R"(vx_inline $base2 $self($base2 a, $base2 b) {
    if (vx_isinf_$type(a.x) || vx_isinf_$type(b.x)) return vx_pair_$type(INFINITY);
    const int exponent = vx_exponent_$type(vx_fabs_$type(a.x) < vx_fabs_$type(b.x) ? b.x : a.x);
    const $base2 u = vx_pair_scaled_$type(a, -exponent), v = vx_pair_scaled_$type(b, -exponent);
    const $base2 root = vx_pair_sqrt_$type(vx_pair_add_$type(vx_pair_multiply_$type(u, u), vx_pair_multiply_$type(v, v)));
    return vx_pair_rescaled_$type(root, exponent);
})"},
    // As pair_scaled, for a result that may leave the range.
    {"pair_rescaled", floats, R"(vx_inline $base2 $self($base2 a, int n) {
    const $base2 result = vx_pair_scaled_$type(a, n);
    return vx_pair_or_$type(result, result.x);
})"},
};

}  // namespace vexlite::detail
