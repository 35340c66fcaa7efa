#pragma once

// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), and the values that are made of its words.
//
// The key is the seed. The counter holds a block's number, then a stream: 0 for uniform values, 1 for normal.
// A block of four words serves four 32-bit elements or two 64-bit ones.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr type_set philox_words = only(type::u32);

inline constexpr hook random_hooks[] = {
    {"block", philox_words, "typedef struct { $T a, b, c, d; } $self;"},
    // PoCL puts mul_hi together from four products, and NVIDIA's compiler makes a 64-bit product the slower.
    {"high_product", philox_words, R"(#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION)
#define $self(a, b) mul_hi(a, b)
#else
#define $self(a, b) vx_high_ulong(vx_multiply_ulong(vx_to_ulong_uint(a), vx_to_ulong_uint(b)))
#endif)"},
    {"philox", philox_words, R"(#define PHILOX_ROUND(r) { \
    const uint a = x.a, c = x.c; \
    x.a = vx_high_product_uint(c, 0xcd9e8d57U) ^ x.b ^ (vx_to_uint_ulong(key) + r * 0x9e3779b9U); x.b = c * 0xcd9e8d57U; \
    x.c = vx_high_product_uint(a, 0xd2511f53U) ^ x.d ^ (vx_high_ulong(key) + r * 0xbb67ae85U); x.d = a * 0xd2511f53U; }
vx_inline vx_block_uint $self(vx_ulong low, vx_ulong high, vx_ulong key) {
    vx_block_uint x;
    x.a = vx_to_uint_ulong(low); x.b = vx_high_ulong(low); x.c = vx_to_uint_ulong(high); x.d = vx_high_ulong(high);
    PHILOX_ROUND(0) PHILOX_ROUND(1) PHILOX_ROUND(2) PHILOX_ROUND(3) PHILOX_ROUND(4)
    PHILOX_ROUND(5) PHILOX_ROUND(6) PHILOX_ROUND(7) PHILOX_ROUND(8) PHILOX_ROUND(9)
    return x;
})"},
    {"is_odd", only(type::u64), "#define $self(index) (vx_to_int_$type(index) & 1)"},
    // The block of an element of `size` words. Its own first word comes as a, and word (own ^ k) k places on.
    // A pack of consecutive indices computes each of its blocks once.
    {"draw", philox_words,
     R"(vx_inline vx_block_uint $self(vx_ulong index, uint size, uint stream, vx_ulong seed) {
    const vx_block_uint x = vx_philox_uint(vx_shift_right_ulong(index, vx_to_ulong_uint(3 - size)), vx_to_ulong_uint(stream), seed);
    const uint own = vx_to_uint_ulong(index) * size;
    const uint a = own & 2 ? x.c : x.a, b = own & 2 ? x.d : x.b, c = own & 2 ? x.a : x.c, d = own & 2 ? x.b : x.d;
    vx_block_uint y;
    y.a = own & 1 ? b : a; y.b = own & 1 ? a : b; y.c = own & 1 ? d : c; y.d = own & 1 ? c : d;
    return y;
})",
     R"(#define OUT_OF_STEP(lane) | (index.s##lane - index.s0 - 0x##lane)
#define DRAW_ALONE(lane) { \
    const vx_block_uint one = vx_draw_uint(index.s##lane, size, stream, seed.s0); \
    x.a.s##lane = one.a; x.b.s##lane = one.b; x.c.s##lane = one.c; x.d.s##lane = one.d; }
#define DRAW_IN_STEP(lane) if (0x##lane * size % 4 == 0) { \
        const vx_block_uint one = vx_philox_uint((index.s0 >> (3 - size)) + 0x##lane * size / 4, stream, seed.s0); \
        words[0] = one.a; words[1] = one.b; words[2] = one.c; words[3] = one.d; } \
    x.a.s##lane = words[0x##lane * size % 4]; x.b.s##lane = words[0x##lane * size % 4 ^ 1]; \
    x.c.s##lane = words[0x##lane * size % 4 ^ 2]; x.d.s##lane = words[0x##lane * size % 4 ^ 3];
vx_inline vx_block_$type $self(vx_ulongn index, uint size, uint stream, vx_ulongn seed) {
    vx_block_$type x;
    x.a = x.b = x.c = x.d = vx_zero_$type;
    if (((index.s0 * size & 3) vx_each_lane(OUT_OF_STEP)) == 0) {
        uint words[4];
        vx_each_lane(DRAW_IN_STEP)
    } else {
        vx_each_lane(DRAW_ALONE)
    }
    return x;
})"},
    {"unit", only(type::f32), "#define $self(word) (vx_to_float_uint$n((word) >> 8) * 0x1p-24f)"},
    // 48 bits, which emulated doubles hold exactly.
    {"unit", only(type::f64),
     R"(#define $self(high, low) vx_add_$type(vx_to_double_float$n(vx_unit_float$n(high)), \
    vx_to_double_float$n(vx_unit_float$n(low) * 0x1p-24f)))"},

    {"uniform", only(type::u32) | only(type::i32), R"(vx_inline $T $self(vx_ulong$n index, vx_ulong$n seed) {
    return as_$native(vx_draw_uint$n(index, 1, 0, seed).a);
})"},
    {"uniform", only(type::u64) | only(type::i64), R"(vx_inline $T $self(vx_ulong$n index, vx_ulong$n seed) {
    const vx_block_uint$n x = vx_draw_uint$n(index, 2, 0, seed);
    return as_$native(vx_to_ulong_uint$n(x.b) << 32 | vx_to_ulong_uint$n(x.a));
})"},
    {"uniform", integers, "#define $self(index, seed) vx_to_$scalar_uint$n(vx_uniform_uint$n(index, seed))"},
    {"uniform", only(type::f32), "#define $self(index, seed) vx_unit_$type(vx_uniform_uint$n(index, seed))"},
    {"uniform", only(type::f64), R"(vx_inline $T $self(vx_ulong$n index, vx_ulong$n seed) {
    const vx_block_uint$n x = vx_draw_uint$n(index, 2, 0, seed);
    return vx_unit_$type(x.b, x.a);
})"},

    // Box and Muller's: an even element takes the cosine of its pair, and the odd one the sine.
    {"box_muller", floats, R"(vx_inline $T $self($T above_zero, $T turn, vx_bool$n is_odd) {
    const $T radius = vx_sqrt_$type(vx_multiply_$type(vx_constant_$type(-2), vx_log_$type(above_zero)));
    const $T quarter = vx_where_$type(is_odd, vx_constant_$type(0.25f), vx_zero_$type);
    const $T two_pi = vx_spread_$type(vx_literal_$scalar(6.283185307179586, 6.28318548f, -1.74845553e-7f));
    return vx_multiply_$type(radius, vx_cos_$type(vx_multiply_$type(two_pi, vx_subtract_$type(turn, quarter))));
})"},
    {"normal", only(type::f32), R"(vx_inline $T $self(vx_ulong$n index, vx_ulong$n seed) {
    const vx_block_uint$n x = vx_draw_uint$n(index, 1, 1, seed);
    const vx_bool$n is_odd = vx_is_odd_ulong$n(index);
    const $T above_zero = vx_to_float_uint$n(vx_where_uint$n(is_odd, x.b, x.a) | 1) * 0x1p-32f;
    return vx_box_muller_$type(above_zero, vx_unit_$type(vx_where_uint$n(is_odd, x.a, x.b)), is_odd);
})"},
    {"normal", only(type::f64), R"(vx_inline $T $self(vx_ulong$n index, vx_ulong$n seed) {
    const vx_block_uint$n x = vx_draw_uint$n(index, 2, 1, seed);
    const vx_bool$n is_odd = vx_is_odd_ulong$n(index);
    const $T above_zero = vx_unit_$type(vx_where_uint$n(is_odd, x.d, x.b), vx_where_uint$n(is_odd, x.c, x.a) | 0x100);
    const $T turn = vx_unit_$type(vx_where_uint$n(is_odd, x.b, x.d), vx_where_uint$n(is_odd, x.a, x.c));
    return vx_box_muller_$type(above_zero, turn, is_odd);
})"},
};

}  // namespace vexlite::detail
