#pragma once

// Emulated doubles: IEEE doubles in memory and in kernel arguments, pairs of floats in between.
// A pair has 48 digits and a float's range. Beyond it values become infinite, and below it zero.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr type_set doubles = only(type::f64);
inline constexpr type_set complex_doubles = only(type::c64);

inline constexpr std::string_view no_emulated_packs =
    "#error emulated doubles come one at a time, not in packs";

inline constexpr hook emulated_representation[] = {
    {"", doubles, "typedef float2 $self;", no_emulated_packs},
    {"", complex_doubles, "typedef float4 $self;", no_emulated_packs},
    {"stored", doubles, "typedef ulong $self;"},
    {"stored", complex_doubles, "typedef ulong2 $self;"},
    {"constant", doubles, "#define $self(a) vx_pair_float(a)"},
    {"literal", doubles, "#define $self(whole, high, low) ((float2)(high, low))"},

    {"decode", doubles, R"(vx_inline $T $self(ulong bits) {
    const int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    const long digits = (long)(bits & 0xfffffffffffffUL) | 1L << 52;
    const long leading = (digits + (1L << 28)) >> 29;
    const float2 mantissa =
        vx_ordered_sum_float((float)(int)leading * 0x1p-23f, (float)(int)(digits - (leading << 29)) * 0x1p-52f);
    if (bits << 1 > 0xffe0000000000000UL) return vx_pair_float(NAN);
    return vx_pair_flipped_float(vx_pair_rescaled_float(mantissa, exponent), (int)(bits >> 63));
})"},
    // The second float is added to the first one's bits, in units of the double's last place.
    {"encode", doubles, R"(vx_inline ulong $self($T x) {
    const ulong sign = (ulong)(as_uint(x.x) >> 31) << 63;
    if (vx_isnan_float(x.x)) return 0x7ff8000000000000UL;
    if (!vx_is_regular_float(x.x)) return x.x == 0 ? sign : sign | 0x7ff0000000000000UL;
    const int exponent = vx_exponent_float(x.x);
    const ulong fraction = (ulong)(as_uint(vx_mantissa_float(x.x)) & 0x7fffff) << 29;
    const float outward = x.x < 0 ? -x.y : x.y;
    // Just under a power of two the last place is half as large.
    const float places = vx_scaled_float(outward, 52 - exponent + (fraction == 0 && outward < 0));
    return (sign | (ulong)(exponent + 1023) << 52 | fraction) + (ulong)(long)(int)vx_rint_float(places);
})"},
    {"decode", complex_doubles,
     "vx_inline $T $self(ulong2 bits) { return ($T)(vx_decode_double(bits.x), vx_decode_double(bits.y)); }"},
    {"encode", complex_doubles,
     "vx_inline ulong2 $self($T x) { return (ulong2)(vx_encode_double(x.lo), vx_encode_double(x.hi)); }"},

    {"to_double", only(type::f32) | only(type::boolean), "#define $self(a) vx_pair_float(a)"},
    {"to_double", unsigned_integers, "#define $self(a) vx_pair_from_ulong_float(a)"},
    {"to_double", integers, "#define $self(a) vx_pair_from_long_float(a)"},
    {"to_float", doubles, "$head { return x.x; }"},
    {"to_char", doubles, "#define $self(a) vx_from_ieee_char(vx_encode_double(a))"},
    {"to_uchar", doubles, "#define $self(a) vx_from_ieee_uchar(vx_encode_double(a))"},
    {"to_short", doubles, "#define $self(a) vx_from_ieee_short(vx_encode_double(a))"},
    {"to_ushort", doubles, "#define $self(a) vx_from_ieee_ushort(vx_encode_double(a))"},
    {"to_int", doubles, "#define $self(a) vx_from_ieee_int(vx_encode_double(a))"},
    {"to_uint", doubles, "#define $self(a) vx_from_ieee_uint(vx_encode_double(a))"},
    {"to_long", doubles, "#define $self(a) vx_from_ieee_long(vx_encode_double(a))"},
    {"to_ulong", doubles, "#define $self(a) vx_from_ieee_ulong(vx_encode_double(a))"},
};

}  // namespace vexlite::detail
