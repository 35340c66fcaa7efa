#pragma once

// Shims for what the embedded profile leaves optional: 64-bit integers, infinities, and rounding to nearest.

#include <vexlite/dialect/shim.hpp>
#include <vexlite/dialect/source_editor.hpp>

namespace vexlite::detail {

inline constexpr type_set longs = only(type::i64) | only(type::u64);

inline constexpr std::string_view lacks_longs =
    "#error the device has no 64-bit integers. They are emulated only for +, -, *, bit operations, "
    "comparisons and "
    "conversions; use vx::cast<int> first, as in vx::cast<int>(vx::element_index()) % 3";

/// A long is its low and its high word. This is enough for positions, counts and random numbers.
inline constexpr hook word_pair_hooks[] = {
    {"", longs, "typedef uint2 $self;"},
    {"stored", longs, "typedef uint2 $self;"},
    {"constant", longs, "#define $self(a) vx_to_long_int(a)"},
    {"high", longs, "#define $self(a) (a).y"},
    {"highest", only(type::i64), "#define $self ((uint2)(~0U, ~0U >> 1))"},
    {"quotient", only(type::index),
     "#define $self(i, factor, shift) (mul_hi((uint)(i) << 1, factor) >> (shift - 31))"},

    {"to_long", longs, "#define $self(a) (a)"},
    {"to_ulong", longs, "#define $self(a) (a)"},
    {"to_long", signed_integers, "$head { return (uint2)((uint)x, x < 0 ? ~0U : 0U); }"},
    {"to_long", integers, "$head { return (uint2)((uint)x, 0U); }"},
    {"to_ulong", integers, "#define $self(a) vx_to_long_$type(a)"},
    {"to_bool", longs, "$head { return (x.x | x.y) != 0; }"},
    {"to_index", longs, "$head { return x.x; }"},
    {"to_uint", longs, "$head { return x.x; }"},
    {"to_int", longs, "$head { return (int)x.x; }"},
    {"to_float", only(type::u64), "$head { return (float)x.y * 0x1p32f + (float)x.x; }"},
    {"to_float", only(type::i64),
     "$head { return (int)x.y < 0 ? -vx_to_float_ulong(vx_negate_long(x)) : vx_to_float_ulong(x); }"},

    {"promote", longs, "#define $self(a) (a)"},
    {"narrowed", longs, R"(vx_inline int $self($T x) {
    const $T least = vx_min_$type(vx_zero_$type, vx_constant_$type(-0x7fffffff));
    return (int)((vx_clamp_$type(x, least, vx_constant_$type(0x7fffffff)).x & ~1U) | (x.x & 1));
})"},
    {"add", longs, "$head { return (uint2)(x.x + y.x, x.y + y.y + (x.x + y.x < x.x)); }"},
    {"subtract", longs, "$head { return (uint2)(x.x - y.x, x.y - y.y - (x.x < y.x)); }"},
    {"negate", longs, "$head { return vx_subtract_$type(vx_zero_$type, x); }"},
    {"multiply", longs, "$head { return (uint2)(x.x * y.x, mul_hi(x.x, y.x) + x.x * y.y + x.y * y.x); }"},
    {"shift_left", longs, R"($head {
    return y.x & 32 ? (uint2)(0U, x.x << y.x) : (uint2)(x.x << y.x, x.y << y.x | x.x >> 1 >> ~y.x);
})"},
    {"shift_right", longs, R"($head {
    const uint fill = vx_less_$type(x, vx_zero_$type) ? ~0U : 0U, high = x.y >> y.x | fill << 1 << ~y.x;
    return y.x & 32 ? (uint2)(high, fill) : (uint2)(x.x >> y.x | x.y << 1 << ~y.x, high);
})"},

    {"equal", longs, "$head { return x.x == y.x && x.y == y.y; }"},
    {"not_equal", longs, "$head { return !vx_equal_$type(x, y); }"},
    {"less", only(type::u64), "$head { return x.y == y.y ? x.x < y.x : x.y < y.y; }"},
    {"less", only(type::i64), "$head { return x.y == y.y ? x.x < y.x : (int)x.y < (int)y.y; }"},
    {"less_equal", longs, "$head { return !vx_less_$type(y, x); }"},
    {"greater", longs, "$head { return vx_less_$type(y, x); }"},
    {"greater_equal", longs, "$head { return !vx_less_$type(x, y); }"},
    {"where", longs, "$head { return x ? y : z; }"},
    {"min", longs, "$head { return vx_less_$type(x, y) ? x : y; }"},
    {"max", longs, "$head { return vx_less_$type(x, y) ? y : x; }"},
    {"clamp", longs, "$head { return vx_min_$type(vx_max_$type(x, y), z); }"},
    {any_operation, longs, lacks_longs},
};

/// Whether `word` is a type of 64-bit integers, or a conversion to one.
inline bool names_longs(std::string_view word) {
    return names_type(word, "long") || names_type(word, "ulong");
}

inline void refuse_longs(source_editor& source) {
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (names_longs(source.word(at))) source.refuse(at, lacks_longs.substr(refusal_mark.size()));
    }
}

inline constexpr std::string_view lacks_infinities =
    "#error floats have no infinities or NaN, by which reductions and complex functions notice an overflow. "
    "If your values stay far from the end of the range, set VEXLITE_SHIMS=-refuse-infinities";

inline constexpr hook infinity_hooks[] = {{"highest", only(type::f32), lacks_infinities},
                                          {"lowest", only(type::f32), lacks_infinities},
                                          {"isfinite", only(type::f32), lacks_infinities},
                                          {"isinf", only(type::f32), lacks_infinities}};

inline constexpr std::string_view lacks_rounding =
    "#error floats round toward zero, so a pair of them cannot stand for a double. Use float";

inline constexpr hook exact_sum_hooks[] = {{"exact_sum", only(type::f32), lacks_rounding},
                                           {"ordered_sum", only(type::f32), lacks_rounding}};

inline constexpr shim embedded_shims[] = {
    {.name = "emulate-int64",
     .reason = "the device has no 64-bit integers",
     .applies = [](const device_facts& device) { return !device.has_int64; },
     .hooks = word_pair_hooks,
     .adjust =
         [](device_limits& limits) {
             limits.emulates_int64 = true;
             limits.max_width = 1;
         },
     .edit = refuse_longs,
     .narrows_what_runs = true},
    {.name = "refuse-infinities",
     .reason = "floats have no infinities or NaN, so an overflow would pass unnoticed",
     .applies = [](const device_facts& device) { return !device.has_infinities; },
     .hooks = infinity_hooks,
     .narrows_what_runs = true},
    {.name = "refuse-float-pairs",
     .reason = "floats round toward zero, so the error of a sum is not a float",
     .applies = [](const device_facts& device) { return !device.rounds_to_nearest; },
     .hooks = exact_sum_hooks,
     .narrows_what_runs = true},
};

}  // namespace vexlite::detail
