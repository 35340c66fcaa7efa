#pragma once

// Shims for builtins that return wrong numbers, and the emulation of doubles.
// A reason gives one example; `devlist --check` shows the rest.

#include <algorithm>

#include <vexlite/dialect/emulation/operations.hpp>
#include <vexlite/dialect/replacements/all.hpp>
#include <vexlite/dialect/replacements/corrections.hpp>
#include <vexlite/dialect/shim.hpp>

namespace vexlite::detail {

/// The replacements of the named builtins, for these types alone.
template <type_set Types, literal... Names>
inline constexpr std::array<hook, sizeof...(Names)> replacing = {[](std::string_view name) {
    hook found = *std::ranges::find(builtin_replacements, name, &hook::name);
    found.types &= Types;
    return found;
}(Names.view())...};

inline bool is_intel_cpu(const device_facts& device) {
    return device.is_cpu && mentions(device.platform, "Intel");
}

inline bool saturates_wrongly(const device_facts& device) {
    return is_intel_cpu(device) || is_llvmpipe(device) || is_oclgrind(device) || is_nvidia(device);
}

inline constexpr shim numeric_shims[] = {
    {.name = emulation_shim,
     .reason = "doubles run on pairs of floats, with 48 digits and a float's range",
     .hooks = emulation_hooks,
     .adjust =
         [](device_limits& limits) {
             limits.emulates_fp64 = true;
             // Pairs keep a device busy as it is, and copies of their long code only slow the build.
             limits.max_width = limits.max_unroll = 1;
         },
     .narrows_what_runs = true},

    {.name = "clover-trigonometry",
     .reason = "Clover's double sin, cos and tan are inexact from 100 and garbage from 3e7; atan(-0) is +0",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "sin", "cos", "tan", "sinpi", "cospi", "tanpi", "atan", "atanpi">},
    {.name = "clover-rounding",
     .reason = "Clover's double rint(5.5) is 5, and trunc and round leave fractions above 2^24",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "rint", "round", "trunc">},
    {.name = "clover-fma",
     .reason = "Clover's double fma rounds its product, so fmod(1000.3, 0.7) is 0",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "fma", "fmod", "remainder">},
    {.name = "clover-powers",
     .reason = "Clover's double pow and exp10 are up to 450 ulp off, and ldexp(NaN, -2) is a number",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "pow", "powr", "pown", "exp10", "expm1", "ldexp">},

    {.name = "mesa-special-functions",
     .reason = "Mesa's tgamma is hundreds of ulp off or infinite, and rootn(FLT_MIN, 1) is 0",
     .applies = is_llvmpipe,
     .hooks = replacing<floats, "tgamma", "lgamma", "rootn">},
    {.name = "mesa-late-inlining",
     .reason = "Mesa takes minutes to link long inlined code, such as an FFT on emulated doubles",
     .applies = is_llvmpipe,
     .hooks = late_inlining},
    {.name = "mesa-widening",
     .reason = "Mesa compares an int that was widened to long as unsigned: (long)-1 < 0 is false",
     .applies = is_llvmpipe,
     .hooks = widening_by_halves},
    {.name = "mesa-signed-zeros",
     .reason = "Mesa's sign(-0) and erf(-0) are +0, and its nextafter(-0, 0) and fma(1, -0, 0) are -0",
     .applies = is_llvmpipe,
     .hooks = joined_hooks<replacing<floats, "sign", "erf", "nextafter">, replacing<only(type::f32), "fma">>},

    {.name = "pocl-vector-trigonometry",
     .reason = "in PoCL's sin, cos and tan of a float vector, a lane near 1e7 or above spoils the others",
     .applies = is_pocl,
     .hooks = large_angles_apart},
    {.name = "pocl-wide-doubles",
     .reason = "with AVX-512, PoCL's fmod of 8 doubles can loop forever, and its pow can give infinity for 0",
     .applies = is_pocl,
     .hooks = narrower_doubles},
    {.name = "oclgrind-builtins",
     .reason =
         "Oclgrind's sinpi is garbage for large arguments, sign(0) is -0, and add_sat of longs can wrap",
     .applies = is_oclgrind,
     .hooks = joined_hooks<replacing<floats, "sinpi", "cospi", "tanpi", "cbrt", "sign", "isnormal">,
                           replacing<only(type::i64), "add_sat", "sub_sat">>},
    {.name = "nvidia-builtins",
     .reason = "NVIDIA's double smoothstep has float precision, its lgamma is 24 ulp off, and sign(-0) is +0",
     .applies = is_nvidia,
     .hooks = joined_hooks<replacing<floats, "sign", "tanpi">, replacing<doubles, "smoothstep", "lgamma">>},
    {.name = "intel-step",
     .reason = "Intel's step gives 0 for a NaN, not 1",
     .applies = is_intel_cpu,
     .hooks = replacing<floats, "step">},

    {.name = "half-turn-zeros",
     .reason = "on PoCL and Mesa sinpi(1) and cospi(0.5) are -0, so their reciprocals are negative",
     .applies = [](const device_facts& device) { return is_pocl(device) || is_llvmpipe(device); },
     .hooks = half_turn_zeros},
    {.name = "wrapping-mad-sat",
     .reason = "Intel's mad_sat wraps, and for longs other drivers' saturate at the wrong end",
     .applies = saturates_wrongly,
     .hooks = replacing<integers, "mad_sat">},
};

}  // namespace vexlite::detail
