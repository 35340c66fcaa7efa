#pragma once

// The hooks as a healthy OpenCL C 1.1 device gets them. The first entry that matches is used.
// Nothing here uses `static`, `vloadN`, atomics or builtins with pointer arguments: Clover fails on each.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook language_hooks[] = {
    // Without always_inline, C99's rules leave a plain `inline` function undefined.
    {"inline", untyped,
     "#if defined(__clang__) || defined(__NV_CL_C_VERSION)\n#define $self inline "
     "__attribute__((always_inline))\n"
     "#else\n#define $self\n#endif"},
    {"restrict", untyped, "#define $self restrict"},
    {"unroll", untyped, "#define $self _Pragma(\"unroll\")"},
    {"rolled", untyped, "#define $self _Pragma(\"unroll 1\")"},
    // For a loop that seldom does its work: with AVX-512, PoCL would do it on every iteration, under masks.
    {"unvectorised", untyped, R"hook(#if defined(__x86_64__) && __clang_major__ >= 7
#define $self _Pragma("clang loop vectorize(disable)")
#else
#define $self
#endif)hook"},
    {"fixed_group", untyped, "#define $self __attribute__((reqd_work_group_size(VX_GROUP_SIZE, 1, 1)))"},
    {"get_global_id", untyped, "#define $self(d) get_global_id(d)"},
};

inline constexpr hook memory_hooks[] = {
    {"", all_types, "typedef $native $self;"},
    {"stored", all_types, "typedef $native $self;"},
    {"let", all_types, "#define $self(value, declaration, body) (body)"},
    {"decode", all_types, "#define $self(x) (x)"},
    {"encode", all_types, "#define $self(x) (x)"},
    {"argument", all_types, "#define $self(x) vx_spread_$type(vx_decode_$scalar(x))"},

    {"spread", reals, "#define $self(x) (x)", "#define $self(x) (($T)(x))"},
    {"spread", complexes, "#define $self(x) (x)",
     "vx_inline $T $self(vx_$scalar x) { return ($T)((vx_$part)(x.lo), (vx_$part)(x.hi)); }"},
    {"lane", reals, "#define $self(x, lane) (x)", "#define $self(x, lane) ((x).s##lane)"},
    {"lane", complexes, "#define $self(x, lane) (x)",
     "#define $self(x, lane) ((vx_$scalar)((x).lo.s##lane, (x).hi.s##lane))"},
    {"lanes", all_types, "#define $self(F) F(0)", "#define $self(F) vx_split_$type(($T)(vx_lane_list(F)))"},
    {"reverse", reals, "#define $self(x) (x)", "#define $self(x) vx_reversed_lanes(x)"},
    {"reverse", complexes, "#define $self(x) (x)",
     "vx_inline $T $self($T x) { return ($T)(vx_reverse_$part(x.lo), vx_reverse_$part(x.hi)); }"},
    {"positions", only(type::index), "#define $self(i) (i)",
     "#define $self(i) (($T)(i) + vx_lanes_$type(vx_lane_number))"},
    // An index that would be negative if the condition before it had not held.
    {"guarded", only(type::index), "#define $self(i) (i)"},
    // Where `at + offset` lies on an axis; `edge` is a `boundary`, and a constant one clamps. Without
    // `is_far` it must lie within one length of the axis.
    {"fold", only(type::index),
     R"(vx_inline $T $self(const $T at, const $T offset, const $T size, const int edge, const int is_far) {
    const $T moved = at + offset;
    if (is_far && moved < size) return moved;
    const int is_before = as_$signed(offset) < 0 && moved > at;
    if (edge == 0 || edge == 2) return moved < size ? moved : is_before ? 0 : size - 1;
    if (edge == 1 && is_far) return is_before ? size - 1 - ~moved % size : moved % size;
    if (edge == 1) return moved < size ? moved : is_before ? moved + size : moved - size;
    const $T twice = edge == 4 ? 1 : 0, period = 2 * (size - 1 + twice);
    $T mirrored = is_before ? 0 - moved - twice : moved;
    if (is_far) mirrored %= period == 0 ? 1 : period;
    return mirrored < size ? mirrored : period - twice - mirrored;
})"},
    {"quotient", only(type::index), "#define $self(i, factor, shift) (($T)((ulong)(i) * factor >> shift))"},
    {"high", only(type::u64), "#define $self(x) ((uint)((x) >> 32))"},
    {"lane_number", untyped, "#define $self(lane) ((vx_index)0x##lane)"},

    // Memory interleaves real and imaginary parts; a pack keeps them apart.
    {"split", reals, "#define $self(x) (x)"},
    {"split", complexes, "vx_inline $T $self($T x) { return ($T)(x.even, x.odd); }"},
    {"interleave", reals, "#define $self(x) (x)"},
    {"interleave", complexes,
     "vx_inline $T $self($T x) { $T y = x; y.even = x.lo; y.odd = x.hi; return y; }"},

    // Any address will do, even one past the buffer.
    {"fetch_early", untyped, R"(#if defined(__x86_64__) && __clang_major__ >= 7
#define $self(p) __builtin_prefetch((const void*)(size_t)(p))
#else
#define $self(p) ((void)0)
#endif)"},
    // An `aligned` of 2 marks a vector too large for the caches: loads read ahead, and stores bypass them.
    {"read_ahead", untyped, "#define $self(p) vx_fetch_early((size_t)(p) + 2048)"},
    {"stream", untyped, R"(#if defined(__x86_64__) && __clang_major__ >= 7
#define $self(p, x) __builtin_nontemporal_store(x, p)
#else
#define $self(p, x) (*(p) = (x))
#endif)"},
    {"element", untyped, "#define $self(lane) p[0x##lane * (size_t)step]"},
    {"load", all_types, "#define $self(p, step, aligned) vx_decode_$scalar(*(p))",
     R"(vx_inline $T $self(global const vx_$scalar* p, vx_index step, int aligned) {
    if (aligned == 2) vx_read_ahead(p);
    if (aligned) return vx_split_$type(*(global const $T*)p);
#if defined(__x86_64__) && __clang_major__ >= 7
    // One unaligned load. The compiler would share the elements of overlapping packs, and shuffle them.
    $T whole;
    if (step == 1) return __builtin_memcpy(&whole, p, sizeof whole), vx_split_$type(whole);
#endif
    return vx_lanes_$type(vx_element);
})"},
    // Of what no other work-item reads.
    {"load_once", all_types, "#define $self(p, aligned) vx_load_$type(p, 1, aligned)"},
    {"store", all_types, "#define $self(p, step, aligned, x) (*(p) = vx_encode_$scalar(x))",
     R"(#define STORE_$type(lane) vx_element(lane) = vx_lane_$type(x, lane);
vx_inline void $self(global vx_$scalar* p, vx_index step, int aligned, $T x) {
    if (aligned == 2) {
        vx_stream((global $T*)p, vx_interleave_$type(x));
    } else if (aligned) {
        *(global $T*)p = vx_interleave_$type(x);
#if defined(__x86_64__) && __clang_major__ >= 7
    } else if (step == 1) {
        const $T whole = vx_interleave_$type(x);
        __builtin_memcpy(p, &whole, sizeof whole);
#endif
    } else {
        vx_each_lane(STORE_$type)
    }
})"},
};

/// Narrower ones are promoted, and so cannot overflow.
inline constexpr type_set wide_signed = only(type::i32) | only(type::i64);

inline constexpr hook real_hooks[] = {
    {"constant", reals, "#define $self(x) (($T)(($base)(x)))"},
    {"literal", only(type::f32), "#define $self(exact, high, low) (high)"},
    {"literal", only(type::f64), "#define $self(exact, high, low) (exact)"},
    {"zero", reals, "#define $self vx_constant_$type(0)"},
    {"one", reals, "#define $self vx_constant_$type(1)"},
    {"highest", floats, "#define $self vx_constant_$type(INFINITY)"},
    {"lowest", floats, "#define $self vx_constant_$type(-INFINITY)"},
    {"highest", unsigned_integers, "#define $self vx_constant_$type(-1)"},
    {"lowest", unsigned_integers, "#define $self vx_constant_$type(0)"},
    {"highest", integers, "#define $self vx_constant_$type(~(($base)1 << ($bits - 1)))"},
    {"lowest", integers, "#define $self (~vx_highest_$type)"},

    // Signed overflow is undefined, and one compiler's loops and their tails then disagree.
    {"add", wide_signed, "#define $self(x, y) as_$native(as_$unsigned(x) + as_$unsigned(y))"},
    {"subtract", wide_signed, "#define $self(x, y) as_$native(as_$unsigned(x) - as_$unsigned(y))"},
    {"multiply", wide_signed, "#define $self(x, y) as_$native(as_$unsigned(x) * as_$unsigned(y))"},
    {"negate", wide_signed, "#define $self(x) as_$native(-as_$unsigned(x))"},
    {"shift_left", wide_signed, "#define $self(x, y) as_$native(as_$unsigned(x) << as_$unsigned(y))"},
    {"shift_left", integers, "#define $self(x, y) ((x) << (y))"},
    {"shift_right", integers, "#define $self(x, y) ((x) >> (y))"},
    {"abs", wide_signed, "$head { return x < 0 ? vx_negate_$type(x) : x; }"},
    {"mad_hi", wide_signed, "$head { return vx_add_$type(vx_mul_hi_$type(x, y), z); }"},
    // Beyond 24 bits each driver's own has another result.
    {"mul24", integers, "$head { return vx_multiply_$type(x, y); }"},
    {"mad24", integers, "$head { return vx_add_$type(vx_multiply_$type(x, y), z); }"},
    // To an int. It stays odd or even, which decides the sign of a power.
    {"narrowed", integers, R"(vx_inline vx_int$n $self($T x) {
    const $T bounded = vx_clamp_$type(x, ($base)-1 < 0 ? vx_constant_$type(-0x7fffffff) : vx_zero_$type, vx_constant_$type(0x7fffffff));
    return convert_int$width(bounded ^ ((bounded ^ x) & 1));
})"},
    {"add", reals, "#define $self(x, y) ((x) + (y))"},
    {"subtract", reals, "#define $self(x, y) ((x) - (y))"},
    {"multiply", reals, "#define $self(x, y) ((x) * (y))"},
    // In one expression, which a compiler may fuse.
    {"add_product", reals, "#define $self(sum, x, y) $add(sum, $times(x, y))"},
    {"divide", floats, "#define $self(x, y) ((x) / (y))"},
    {"negate", reals, "#define $self(x) (-(x))"},
    {"promote", all_types, "#define $self(x) (x)"},

    // Division by zero gives 0 and the overflow of MIN / -1 wraps. CPUs trap on both, even in an unused lane.
    {"divide", unsigned_integers,
     "$head { return y == 0 ? vx_zero_$type : x / (y == 0 ? vx_one_$type : y); }"},
    {"divide", integers,
     "$head { return y == 0 || y == -1 ? as_$native(as_$unsigned(x) * as_$unsigned(y)) : x / (y == 0 || y == "
     "-1 ? vx_one_$type : y); "
     "}"},
    {"modulo", unsigned_integers, "$head { return x % (y == 0 ? vx_one_$type : y); }"},
    {"modulo", integers, "$head { return x % (y == 0 || y == -1 ? vx_one_$type : y); }"},

    // A comparison of packs gives -1 for true, in integers as wide as its operands.
    {"truth", only(type::boolean), "#define $self(mask) ((mask) != 0)",
     "#define $self(mask) (convert_int$width(mask) & 1)"},
    {"less", reals, "#define $self(x, y) vx_truth_bool$n((x) < (y))"},
    {"less_equal", reals, "#define $self(x, y) vx_truth_bool$n((x) <= (y))"},
    {"equal", reals, "#define $self(x, y) vx_truth_bool$n((x) == (y))"},
    {"greater", reals, "#define $self(x, y) vx_less_$type(y, x)"},
    {"greater_equal", reals, "#define $self(x, y) vx_less_equal_$type(y, x)"},
    {"not_equal", all_types, "#define $self(x, y) (1 ^ vx_equal_$type(x, y))"},
    {"where", reals, "$head { return x ? y : z; }", "$head { return convert_$signed(-x) ? y : z; }"},

    // OpenCL C leaves min and max of NaN undefined; here NaN propagates.
    {"min", floats, "$head { return vx_where_$type(vx_less_$type(x, y) | vx_isnan_$type(x), x, y); }"},
    {"max", floats, "$head { return vx_where_$type(vx_less_$type(y, x) | vx_isnan_$type(x), x, y); }"},
    {"clamp", reals, "$head { return vx_min_$type(vx_max_$type(x, y), z); }"},
    {"abs", floats, "#define $self(x) vx_fabs_$type(x)"},
    {"abs", integers, "$head { return as_$native(abs(x)); }"},

    {"real", reals, "#define $self(x) (x)"},
    {"imag", reals, "#define $self(x) vx_zero_$type"},
    {"conj", reals, "#define $self(x) (x)"},
    {"arg", floats, "$head { return vx_atan2_$type(vx_zero_$type, x); }"},
    {"abs2", floats, "$head { return vx_multiply_$type(x, x); }"},

    // An infinite sum has a NaN for its rounding error. A test of y would become a masked load of 0 with
    // AVX-512, which takes 60 ns each time if nothing else touches the constant's page.
    {"corrected", floats, R"(vx_inline $T $self($T x, $T y) {
    const $T sum = vx_add_$type(x, y);
    return vx_where_$type(vx_isfinite_$type(sum), sum, x);
})"},

    {"fraction", floats, R"($head {
    const $T below_one = ($T)($bits == 32 ? ($base)0x1.fffffep-1f : ($base)1 - ($base)0x1p-53f);
    return vx_where_$type(vx_isinf_$type(x), vx_copysign_$type(vx_zero_$type, x), vx_min_$type(x - vx_floor_$type(x), below_one));
})"},
    {"modf_fraction", floats, R"($head {
    return vx_copysign_$type(vx_where_$type(vx_isinf_$type(x), vx_zero_$type, vx_subtract_$type(x, vx_trunc_$type(x))), x);
})"},
    {"frexp_exponent", floats, R"($head {
    const vx_bool$n is_regular = vx_isfinite_$type(x) & vx_not_equal_$type(x, vx_zero_$type);
    return is_regular * (vx_ilogb_$type(vx_where_$type(is_regular, x, vx_one_$type)) + 1);
})"},
    {"frexp_mantissa", floats, "$head { return vx_ldexp_$type(x, -vx_frexp_exponent_$type(x)); }"},

    // Every driver computes native functions of doubles in float precision, or fails to link them.
    {"native_recip", only(type::f64), "#define $self(x) vx_divide_$type(vx_one_$type, x)"},
};

}  // namespace vexlite::detail
