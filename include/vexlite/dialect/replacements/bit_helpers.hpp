#pragma once

// Helpers that take IEEE numbers apart with integers, which every driver gets right.
// None has a loop: Mesa stops a work-item's loops after 65,535 iterations in all.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook bit_helpers[] = {
    {"fraction_bits", floats, "#define $self ($bits == 32 ? 23 : 52)"},
    {"bias", floats, "#define $self ($bits == 32 ? 127 : 1023)"},
    {"sign_mask", floats, "#define $self (($unsigned)1 << ($bits - 1))"},
    {"fraction_mask", floats, "#define $self ((($unsigned)1 << vx_fraction_bits_$type) - 1)"},
    {"exponent_field", floats,
     "#define $self(a) ((int)((as_$unsigned(a) & ~vx_sign_mask_$type) >> vx_fraction_bits_$type))"},
    {"power_of_two", floats,
     "#define $self(n) as_$native(($unsigned)((n) + vx_bias_$type) << vx_fraction_bits_$type)"},
    {"is_regular", floats,
     "#define $self(a) (((a) != 0) & (vx_exponent_field_$type(a) <= 2 * vx_bias_$type))"},
    {"is_whole", floats, "#define $self(a) (vx_trunc_$type(a) == (a))"},

    // |x| = significand * 2^quantum.
    {"significand", floats, R"(vx_inline ulong $self($T x) {
    return (as_$unsigned(x) & vx_fraction_mask_$type) | (($unsigned)(vx_exponent_field_$type(x) != 0) << vx_fraction_bits_$type);
})"},
    {"quantum", floats, R"(vx_inline int $self($T x) {
    return vx_exponent_field_$type(x) + (vx_exponent_field_$type(x) == 0) - vx_bias_$type - vx_fraction_bits_$type;
})"},

    // x = mantissa * 2^exponent with |mantissa| in [1, 2), for a regular x.
    {"exponent", floats, R"(vx_inline int $self($T x) {
    const int is_tiny = vx_exponent_field_$type(x) == 0;
    return vx_exponent_field_$type(is_tiny ? x * 0x1p64$f : x) - vx_bias_$type - 64 * is_tiny;
})"},
    {"mantissa", floats, R"(vx_inline $T $self($T x) {
    const $unsigned bits = as_$unsigned(vx_exponent_field_$type(x) == 0 ? x * 0x1p64$f : x);
    return as_$native((bits & (vx_sign_mask_$type | vx_fraction_mask_$type)) | as_$unsigned(1.0$f));
})"},
    // x * 2^n, in two steps so that the factors stay in range.
    {"scaled", floats, R"(vx_inline $T $self($T x, int n) {
    const int bounded = vx_clamp_int(n, 2 - 2 * vx_bias_$type, 2 * vx_bias_$type);
    return x * vx_power_of_two_$type(bounded / 2) * vx_power_of_two_$type(bounded - bounded / 2);
})"},

    // The high half of a 128-bit product.
    {"product_high", untyped, R"(vx_inline ulong $self(ulong x, ulong y) {
    const ulong x0 = (uint)x, x1 = x >> 32, y0 = (uint)y, y1 = y >> 32;
    const ulong first = x1 * y0 + (x0 * y0 >> 32);
    const ulong second = x0 * y1 + (uint)first;
    return x1 * y1 + (first >> 32) + (second >> 32);
})"},

    // The double with these bits, truncated and saturated; NaN gives 0.
    {"from_ieee", integers, R"(vx_inline $T $self(ulong bits) {
    const int exponent = (int)(bits >> 52 & 0x7ff) - 1023, is_negative = (int)(bits >> 63);
    const ulong whole = exponent > 63 ? ULONG_MAX : (bits << 11 | 1UL << 63) >> (63 - exponent);
    const ulong size = exponent < 0 || bits << 1 > 0xffe0000000000000UL ? 0 : whole;
    const ulong limit = is_negative ? -(ulong)vx_lowest_$type : (ulong)vx_highest_$type;
    const ulong bounded = size < limit ? size : limit;
    return ($T)(is_negative ? -bounded : bounded);
})"},

    // x * y modulo m, for factors up to twice a significand. With doubles the product is too long for
    // an integer, but an estimate of the quotient leaves a difference that is not.
    {"modular_product", only(type::f32), "#define $self(x, y, m) ((x) * (y) % (m))"},
    {"modular_product", only(type::f64), R"(vx_inline ulong $self(ulong x, ulong y, ulong m) {
    const ulong quotient = vx_from_ieee_ulong(as_ulong((double)x * (double)y / (double)m));
    return (x * y - quotient * m + 128 * m) % m;
})"},
    // |x| modulo 2|y| in units of y's last bit, for |x| >= |y|. The power of two between the two
    // quanta is built by squaring.
    {"residue", floats, R"(vx_inline ulong $self($T x, $T y) {
    const int gap = vx_quantum_$type(x) - vx_quantum_$type(y);
    const ulong m = 2 * vx_significand_$type(y);
    ulong power = (1UL << (gap >> 6)) % m;
    power = vx_modular_product_$type(power, power, m) << (gap >> 5 & 1);
    power = vx_modular_product_$type(power, power, m) << (gap >> 4 & 1);
    power = vx_modular_product_$type(power, power, m) << (gap >> 3 & 1);
    power = vx_modular_product_$type(power, power, m) << (gap >> 2 & 1);
    power = vx_modular_product_$type(power, power, m) << (gap >> 1 & 1);
    power = vx_modular_product_$type(power, power, m) << (gap & 1);
    return vx_modular_product_$type(power, vx_significand_$type(x) % m, m);
})"},
};

}  // namespace vexlite::detail
