#pragma once

// Shims for the code generators of older GPUs. scripts/test-platforms has their controls.

#include <vexlite/dialect/numeric_shims.hpp>

namespace vexlite::detail {

// The optimiser makes llvm.is.fpclass of any test that it recognises, so the bits pass through a zero that it
// cannot see.
inline constexpr std::array opaque_exponents = {
    hook{"exponent_field", only(type::f32),
         "#define $self(a) ((int)((as_uint(a) ^ get_work_dim() >> 2) << 1 >> 24))"}};

inline constexpr hook opaque_truths[] = {
    scalar_hook("to_long", only(type::boolean), "$head { return (uint)x ^ get_work_dim() >> 2; }"),
    scalar_hook("to_ulong", only(type::boolean), "$head { return vx_to_long_bool(x); }")};

inline constexpr shim back_end_shims[] = {
    {.name = "r600-classes",
     .reason = "with LLVM 19, isfinite and its kin abort the compiler: Cannot select: is_fpclass",
     .applies = is_clover_on_r600,
     .hooks = joined_hooks<opaque_exponents, replacing<only(type::f32), "isfinite", "isinf", "isnormal">>},
    {.name = "midgard-truths",
     .reason = "a comparison that is widened to 64 bits is left out of the program: Unhandled ALU op b2i64",
     .applies = is_panfrost_on_midgard,
     .hooks = opaque_truths},
    {.name = "few-registers",
     .reason = "the compiler crashes, or reports success without a program, if it runs out of registers",
     .applies =
         [](const device_facts& device) {
             return is_clover_on_r600(device) || is_panfrost_on_midgard(device);
         },
     .adjust = [](device_limits& limits) { limits.has_few_registers = true; }},
};

}  // namespace vexlite::detail
