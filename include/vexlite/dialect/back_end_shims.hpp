#pragma once

// Shims for the code generators of older processors. scripts/test-platforms has their controls.

#include <vexlite/dialect/numeric_shims.hpp>

namespace vexlite::detail {

// The optimiser makes llvm.is.fpclass of any test that it recognises, so the bits pass through a zero that it
// cannot see.
inline constexpr std::array opaque_exponents = {
    hook{"exponent_field", only(type::f32),
         "#define $self(a) ((int)((as_uint(a) ^ get_work_dim() >> 2) << 1 >> 24))"}};

inline constexpr hook opaque_truths[] = {
    scalar_hook("to_long", only(type::boolean), "$head { return (uint)x ^ get_work_dim() >> 2; }"),
    scalar_hook("to_ulong", only(type::boolean), "$head { return vx_to_long_bool(x); }"),
    scalar_hook("to_uchar", only(type::boolean), "$head { return (uint)x ^ get_work_dim() >> 2; }"),
    scalar_hook("to_char", only(type::boolean), "$head { return vx_to_uchar_bool(x); }")};

// A bit at a time. As everywhere, division by zero gives 0.
inline constexpr hook long_division[] = {
    scalar_hook("divide", only(type::u64), R"($head {
    ulong quotient = 0, rest = 0;
    vx_rolled for (int bit = 63; bit >= 0 && y != 0; --bit) {
        rest = rest << 1 | (x >> bit & 1);
        if (rest >= y) rest -= y, quotient |= 1UL << bit;
    }
    return quotient;
})"),
    scalar_hook("divide", only(type::i64), R"($head {
    const ulong quotient = vx_divide_ulong(x < 0 ? -(ulong)x : (ulong)x, y < 0 ? -(ulong)y : (ulong)y);
    return (long)((x ^ y) < 0 ? -quotient : quotient);
})"),
    scalar_hook(
        "modulo", only(type::i64) | only(type::u64),
        "$head { return y == 0 ? 0 : vx_subtract_$type(x, vx_multiply_$type(vx_divide_$type(x, y), y)); }")};

// Only a store rounds an x87 register.
inline constexpr hook stored_sums[] = {{"add", floats, R"($head {
#if defined(__i386__) && !defined(__SSE2__)
    volatile $T sum = x + y;
    return sum;
#else
    return x + y;
#endif
})"}};

inline constexpr shim back_end_shims[] = {
    {.name = "r600-classes",
     .reason = "with LLVM 19, isfinite and its kin abort the compiler: Cannot select: is_fpclass",
     .applies = is_clover_on_r600,
     .hooks = joined_hooks<opaque_exponents, replacing<only(type::f32), "isfinite", "isinf", "isnormal">>},
    {.name = "midgard-truths",
     .reason =
         "a comparison that is widened to 64 bits is left out of the program: Unhandled ALU op b2i64, b2i8",
     .applies = is_panfrost_on_midgard,
     .hooks = opaque_truths},
    {.name = "midgard-longs",
     .reason =
         "division and clz of 64-bit integers are left out of the program: Unhandled ALU op idiv, ufind_msb",
     .applies = is_panfrost_on_midgard,
     .hooks = joined_hooks<long_division, replacing<only(type::i64) | only(type::u64), "clz">>},
    {.name = "x87-sums",
     .reason = "a 32-bit PoCL keeps sums in wider registers, so their rounding errors are not carried",
     .applies = [](const device_facts& device) { return is_pocl(device) && device.address_bits == 32; },
     .hooks = stored_sums},
    {.name = "few-registers",
     .reason = "the compiler crashes, or reports success without a program, if it runs out of registers",
     .applies =
         [](const device_facts& device) {
             return is_clover_on_r600(device) || is_panfrost_on_midgard(device);
         },
     .adjust = [](device_limits& limits) { limits.has_few_registers = true; }},
};

}  // namespace vexlite::detail
