#pragma once

// Elements that are stored narrower than they are computed. Any hook that they lack here is that of the type
// they are computed in. They convert by integer arithmetic: Clover aborts on vload_half, and some GPUs flush
// the subnormal floats that a shorter way needs.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr type_set narrow_floats = only(type::f16) | only(type::bf16);
inline constexpr type_set narrow_types = narrow_floats | only(type::flag);

inline constexpr hook narrow_hooks[] = {
    {"stored", narrow_floats, "typedef ushort$width $self;"},
    {"stored", only(type::flag), "typedef uchar$width $self;"},
    {"argument", narrow_types, "#define $self(x) vx_spread_$type(vx_decode_$scalar(x))"},
    {"load", narrow_floats,
     "#define $self(p, step, aligned) vx_decode_$type(vx_load_ushort$n(p, step, aligned))"},
    {"load", only(type::flag),
     "#define $self(p, step, aligned) vx_decode_$type(vx_load_uchar$n(p, step, aligned))"},
    {"load_once", narrow_types, "#define $self(p, aligned) vx_load_$type(p, 1, aligned)"},
    {"store", narrow_floats,
     "#define $self(p, step, aligned, x) vx_store_ushort$n(p, step, aligned, vx_encode_$type(x))"},
    {"store", only(type::flag),
     "#define $self(p, step, aligned, x) vx_store_uchar$n(p, step, aligned, vx_encode_$type(x))"},

    {"decode", only(type::flag), "#define $self(x) vx_to_bool_uchar$n(x)"},
    {"encode", only(type::flag), "#define $self(x) vx_to_uchar_bool$n(x)"},
    {"decode", only(type::bf16), "#define $self(x) as_float$width(vx_to_uint_ushort$n(x) << 16)"},
    {"encode", only(type::bf16), R"(vx_inline vx_ushort$n $self(vx_float$n x) {
    const vx_uint$n bits = as_uint$width(x);
    return vx_to_ushort_uint$n(((bits & 0x7fffffffU) > 0x7f800000U ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16 & 1U)) >> 16);
})"},
    // A subnormal is given the least normal exponent, whose leading 1 is then subtracted.
    {"decode", only(type::f16), R"(vx_inline vx_float$n $self(vx_ushort$n x) {
    const vx_uint$n bits = vx_to_uint_ushort$n(x), magnitude = bits & 0x7fffU, moved = (magnitude << 13) + 0x38000000U;
    const vx_uint$n subnormal = as_uint$width(as_float$width(moved + 0x800000U) - 0x1p-14f);
    return as_float$width((bits ^ magnitude) << 16 | (magnitude < 0x400U ? subnormal : magnitude < 0x7c00U ? moved : moved | 0x7f800000U));
})"},
    {"encode", only(type::f16), R"(vx_inline vx_ushort$n $self(vx_float$n x) {
    const vx_uint$n bits = as_uint$width(x), magnitude = bits & 0x7fffffffU, one = 1U;
    const vx_uint$n digits = magnitude < 0x38800000U ? (magnitude & 0x7fffffU) | 0x800000U : magnitude - 0x38000000U;
    const vx_uint$n shift = 126U - vx_clamp_uint$n(magnitude >> 23, 101U * one, 113U * one);
    const vx_uint$n nearest = (digits + (one << (shift - 1U)) - 1U + (digits >> shift & 1U)) >> shift;
    return vx_to_ushort_uint$n((bits ^ magnitude) >> 16 | (magnitude > 0x7f800000U ? 0x7e00U * one : vx_min_uint$n(nearest, 0x7c00U * one)));
})"},

    // To a float whose last bit tells that more followed, so that rounding it again is as good as rounding
    // once.
    {"shortened", only(type::f64) | only(type::i32) | only(type::u32) | only(type::i64) | only(type::u64),
     R"(vx_inline vx_float$n $self($T x) {
    const vx_float$n near = vx_to_float_$type(x);
    const $T back = vx_to_$scalar_float$n(near);
    const vx_bool$n is_negative = vx_less_$type(x, vx_zero_$type), is_above = vx_less_$type(x, back), is_below = vx_less_$type(back, x);
    return as_float$width((as_int$width(near) - vx_where_int$n(is_negative, is_below, is_above)) | is_above | is_below);
})"},
    {"shortened", reals, "#define $self(x) vx_to_float_$type(x)"},
    {"to_half", reals, "#define $self(x) vx_decode_half$n(vx_encode_half$n(vx_shortened_$type(x)))"},
    {"to_bfloat", reals, "#define $self(x) vx_decode_bfloat$n(vx_encode_bfloat$n(vx_shortened_$type(x)))"},
    {"to_flag", all_types, "#define $self(x) vx_to_bool_$type(x)"},
};

inline constexpr hook nvidia_half_hooks[] = {
    {"decode", only(type::f16),
     R"(vx_inline float $self(ushort x) { float y; __asm__("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(x)); return y; })",
     "#define WIDENED(lane) vx_decode_half(x.s##lane)\n"
     "vx_inline vx_floatn $self(vx_ushortn x) { return vx_lanes_floatn(WIDENED); }"},
    {"encode", only(type::f16),
     R"(vx_inline ushort $self(float x) { ushort y; __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(y) : "f"(x)); return y; })",
     "#define NARROWED(lane) vx_encode_half(x.s##lane)\n"
     "vx_inline vx_ushortn $self(vx_floatn x) { return vx_lanes_ushortn(NARROWED); }"},
};

}  // namespace vexlite::detail
