#pragma once

// The hooks as a healthy OpenCL C 1.1 device gets them. The first entry that matches is used.
// Nothing here uses `static`, `vloadN`, atomics or builtins with pointer arguments: Clover fails on each.

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr hook language_hooks[] = {
    // Without always_inline, C99's rules leave a plain `inline` function undefined.
    {"inline", untyped,
     "#if defined(__clang__) || defined(__NV_CL_C_VERSION)\n#define $F inline "
     "__attribute__((always_inline))\n"
     "#else\n#define $F\n#endif"},
    {"restrict", untyped, "#define $F restrict"},
    {"unroll", untyped, "#define $F _Pragma(\"unroll\")"},
    // For a loop that seldom does its work: with AVX-512, PoCL would do it on every trip, under masks.
    {"unvectorised", untyped, R"hook(#if defined(__x86_64__) && __clang_major__ >= 7
#define $F _Pragma("clang loop vectorize(disable)")
#else
#define $F
#endif)hook"},
    {"fixed_group", untyped, "#define $F __attribute__((reqd_work_group_size(VX_GROUP_SIZE, 1, 1)))"},
    {"get_global_id", untyped, "#define $F(d) get_global_id(d)"},
};

inline constexpr hook memory_hooks[] = {
    {"", all_types, "typedef $V $F;"},
    {"stored", all_types, "typedef $V $F;"},
    {"decode", all_types, "#define $F(x) (x)"},
    {"encode", all_types, "#define $F(x) (x)"},
    {"argument", all_types, "#define $F(x) vx_spread_$S(vx_decode_$s(x))"},

    {"spread", reals, "#define $F(x) (x)", "#define $F(x) (($T)(x))"},
    {"spread", complexes, "#define $F(x) (x)",
     "vx_inline $T $F(vx_$s x) { return ($T)(($R)(x.lo), ($R)(x.hi)); }"},
    {"lane", reals, "#define $F(x, lane) (x)", "#define $F(x, lane) ((x).s##lane)"},
    {"lane", complexes, "#define $F(x, lane) (x)",
     "#define $F(x, lane) ((vx_$s)((x).lo.s##lane, (x).hi.s##lane))"},
    {"lanes", all_types, "#define $F(F) F(0)", "#define $F(F) vx_split_$S(($T)(vx_lane_list(F)))"},
    {"reverse", reals, "#define $F(x) (x)", "#define $F(x) vx_reversed_lanes(x)"},
    {"reverse", complexes, "#define $F(x) (x)",
     "vx_inline $T $F($T x) { return ($T)(vx_reverse_$r(x.lo), vx_reverse_$r(x.hi)); }"},
    {"positions", only(type::index), "#define $F(i) (i)",
     "#define $F(i) (($T)(i) + vx_lanes_$S(vx_lane_number))"},
    // An index that would be negative if the condition before it had not held.
    {"guarded", only(type::index), "#define $F(i) (i)"},
    {"lane_number", untyped, "#define $F(lane) ((vx_index)0x##lane)"},

    // Memory interleaves real and imaginary parts; a pack keeps them apart.
    {"split", reals, "#define $F(x) (x)"},
    {"split", complexes, "vx_inline $T $F($T x) { return ($T)(x.even, x.odd); }"},
    {"interleave", reals, "#define $F(x) (x)"},
    {"interleave", complexes, "vx_inline $T $F($T x) { $T y = x; y.even = x.lo; y.odd = x.hi; return y; }"},

    // Any address will do, even one past the buffer.
    {"fetch_early", untyped, R"(#if defined(__x86_64__) && __clang_major__ >= 7
#define $F(p) __builtin_prefetch((const void*)(size_t)(p))
#else
#define $F(p) ((void)0)
#endif)"},
    // An `aligned` of 2 marks a vector too large for the caches: loads read ahead, and stores bypass them.
    {"read_ahead", untyped, "#define $F(p) vx_fetch_early((size_t)(p) + 2048)"},
    {"stream", untyped, R"(#if defined(__x86_64__) && __clang_major__ >= 7
#define $F(p, x) __builtin_nontemporal_store(x, p)
#else
#define $F(p, x) (*(p) = (x))
#endif)"},
    {"element", untyped, "#define $F(lane) p[0x##lane * (size_t)step]"},
    {"load", all_types, "#define $F(p, step, aligned) vx_decode_$s(*(p))",
     R"(vx_inline $T $F(global const vx_$s* p, vx_index step, int aligned) {
    if (aligned == 2) vx_read_ahead(p);
    if (aligned) return vx_split_$S(*(global const $T*)p);
#if defined(__x86_64__) && __clang_major__ >= 7
    // One unaligned load. The compiler would share the elements of overlapping packs, and shuffle them.
    $T whole;
    if (step == 1) return __builtin_memcpy(&whole, p, sizeof whole), vx_split_$S(whole);
#endif
    return vx_lanes_$S(vx_element);
})"},
    {"store", all_types, "#define $F(p, step, aligned, x) (*(p) = vx_encode_$s(x))",
     R"(#define STORE_$S(lane) vx_element(lane) = vx_lane_$S(x, lane);
vx_inline void $F(global vx_$s* p, vx_index step, int aligned, $T x) {
    if (aligned == 2) {
        vx_stream((global $T*)p, vx_interleave_$S(x));
    } else if (aligned) {
        *(global $T*)p = vx_interleave_$S(x);
#if defined(__x86_64__) && __clang_major__ >= 7
    } else if (step == 1) {
        const $T whole = vx_interleave_$S(x);
        __builtin_memcpy(p, &whole, sizeof whole);
#endif
    } else {
        vx_each_lane(STORE_$S)
    }
})"},
};

inline constexpr hook real_hooks[] = {
    {"constant", reals, "#define $F(x) (($T)(($B)(x)))"},
    {"literal", only(type::f32), "#define $F(exact, high, low) (high)"},
    {"literal", only(type::f64), "#define $F(exact, high, low) (exact)"},
    {"zero", reals, "#define $F vx_constant_$S(0)"},
    {"one", reals, "#define $F vx_constant_$S(1)"},
    {"highest", floats, "#define $F vx_constant_$S(INFINITY)"},
    {"lowest", floats, "#define $F vx_constant_$S(-INFINITY)"},
    {"highest", unsigned_integers, "#define $F vx_constant_$S(-1)"},
    {"lowest", unsigned_integers, "#define $F vx_constant_$S(0)"},
    {"highest", integers, "#define $F vx_constant_$S(0x7fffffffffffffffL >> (64 - $b))"},
    {"lowest", integers, "#define $F (~vx_highest_$S)"},

    {"add", reals, "#define $F(x, y) ((x) + (y))"},
    {"subtract", reals, "#define $F(x, y) ((x) - (y))"},
    {"multiply", reals, "#define $F(x, y) ((x) * (y))"},
    {"divide", floats, "#define $F(x, y) ((x) / (y))"},
    {"negate", reals, "#define $F(x) (-(x))"},
    {"promote", all_types, "#define $F(x) (x)"},

    // Division by zero gives 0 and the overflow of MIN / -1 wraps. CPUs trap on both, even in an unused lane.
    {"divide", unsigned_integers, "$H { return y == 0 ? vx_zero_$S : x / (y == 0 ? vx_one_$S : y); }"},
    {"divide", integers,
     "$H { return y == 0 || y == -1 ? as_$V(as_$U(x) * as_$U(y)) : x / (y == 0 || y == -1 ? vx_one_$S : y); "
     "}"},
    {"modulo", unsigned_integers, "$H { return x % (y == 0 ? vx_one_$S : y); }"},
    {"modulo", integers, "$H { return x % (y == 0 || y == -1 ? vx_one_$S : y); }"},

    // A comparison of packs gives -1 for true, in integers as wide as its operands.
    {"truth", only(type::boolean), "#define $F(mask) ((mask) != 0)",
     "#define $F(mask) (convert_int$W(mask) & 1)"},
    {"less", reals, "#define $F(x, y) vx_truth_bool$n((x) < (y))"},
    {"less_equal", reals, "#define $F(x, y) vx_truth_bool$n((x) <= (y))"},
    {"equal", reals, "#define $F(x, y) vx_truth_bool$n((x) == (y))"},
    {"greater", reals, "#define $F(x, y) vx_less_$S(y, x)"},
    {"greater_equal", reals, "#define $F(x, y) vx_less_equal_$S(y, x)"},
    {"not_equal", all_types, "#define $F(x, y) (1 ^ vx_equal_$S(x, y))"},
    {"where", reals, "$H { return x ? y : z; }", "$H { return convert_$I(-x) ? y : z; }"},

    // OpenCL C leaves min and max of NaN undefined; here NaN propagates.
    {"min", floats, "$H { return vx_where_$S(vx_less_$S(x, y) | vx_isnan_$S(x), x, y); }"},
    {"max", floats, "$H { return vx_where_$S(vx_less_$S(y, x) | vx_isnan_$S(x), x, y); }"},
    {"clamp", reals, "$H { return vx_min_$S(vx_max_$S(x, y), z); }"},
    {"abs", floats, "#define $F(x) vx_fabs_$S(x)"},
    {"abs", integers, "$H { return as_$V(abs(x)); }"},

    {"real", reals, "#define $F(x) (x)"},
    {"imag", reals, "#define $F(x) vx_zero_$S"},
    {"conj", reals, "#define $F(x) (x)"},
    {"arg", floats, "$H { return vx_atan2_$S(vx_zero_$S, x); }"},
    {"abs2", floats, "$H { return vx_multiply_$S(x, x); }"},

    // An infinite sum has a NaN for its rounding error. A test of y would become a masked load of 0 with
    // AVX-512, which takes 60 ns each time if nothing else touches the constant's page.
    {"corrected", floats, R"(vx_inline $T $F($T x, $T y) {
    const $T sum = vx_add_$S(x, y);
    return vx_where_$S(vx_isfinite_$S(sum), sum, x);
})"},

    // A number near x that any device can divide by. GPUs divide floats by way of the reciprocal.
    {"divisor_near", only(type::f32),
     R"(vx_inline $T $F($T x) {
    return vx_clamp_$S(as_$V(as_$U(x) & 0x7f800000U), ($T)(0x1p-125f), ($T)(0x1p125f));
})"},
    {"divisor_near", only(type::f64), R"(vx_inline $T $F($T x) {
    const vx_bool$n is_regular = vx_isfinite_$S(x) & vx_not_equal_$S(x, vx_zero_$S);
    return vx_where_$S(is_regular, x, vx_one_$S);
})"},
    {"fraction", floats, R"($H {
    const $T below_one = ($T)($b == 32 ? ($B)0x1.fffffep-1f : ($B)1 - ($B)0x1p-53f);
    return vx_where_$S(vx_isinf_$S(x), vx_copysign_$S(vx_zero_$S, x), vx_min_$S(x - vx_floor_$S(x), below_one));
})"},
    {"modf_fraction", floats, R"($H {
    return vx_copysign_$S(vx_where_$S(vx_isinf_$S(x), vx_zero_$S, vx_subtract_$S(x, vx_trunc_$S(x))), x);
})"},
    {"frexp_exponent", floats, R"($H {
    const vx_bool$n is_regular = vx_isfinite_$S(x) & vx_not_equal_$S(x, vx_zero_$S);
    return is_regular * (vx_ilogb_$S(vx_where_$S(is_regular, x, vx_one_$S)) + 1);
})"},
    {"frexp_mantissa", floats, "$H { return vx_ldexp_$S(x, -vx_frexp_exponent_$S(x)); }"},

    // Every driver computes native functions of doubles in float precision, or fails to link them.
    {"native_recip", only(type::f64), "#define $F(x) vx_divide_$S(vx_one_$S, x)"},
};

}  // namespace vexlite::detail
