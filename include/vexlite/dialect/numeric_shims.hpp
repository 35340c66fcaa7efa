#pragma once

// Shims for builtins that return wrong numbers, and the emulation of doubles.
// A reason gives one example; `devlist --check` shows the rest.

#include <algorithm>
#include <array>
#include <string_view>

#include <vexlite/dialect/emulation/operations.hpp>
#include <vexlite/dialect/replacements/all.hpp>
#include <vexlite/dialect/replacements/conversions.hpp>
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

inline constexpr shim numeric_shims[] = {
    {.name = emulation_shim,
     .reason = "doubles run on pairs of floats, with 48 digits and a float's range",
     .hooks = emulation_hooks,
     .adjust =
         [](device_habits& habits) {
             habits.emulates_fp64 = true;
             habits.max_width = 1;
         }},

    {.name = "clover-trigonometry",
     .reason = "Clover's double sin, cos and tan are inexact from 100 and garbage from 3e7; atan(-0) is +0",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "sin", "cos", "tan", "sinpi", "cospi", "tanpi", "atan", "atanpi">},
    {.name = "clover-rounding",
     .reason = "Clover's double rint(5.5) is 5, and trunc and round leave fractions above 2^24",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "rint", "round", "trunc">},
    {.name = "clover-conversions",
     .reason = "Clover converts a double NaN to the lowest integer, not 0",
     .applies = is_clover_on_llvmpipe,
     .hooks = double_to_integers},
    {.name = "clover-fma",
     .reason = "Clover's double fma rounds its product, so fmod(1000.3, 0.7) is 0",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "fma", "fmod", "remainder">},
    {.name = "clover-powers",
     .reason = "Clover's double pow and exp10 are up to 450 ulp off, and ldexp(NaN, -2) is a number",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "pow", "powr", "pown", "rootn", "exp10", "expm1", "ldexp">},
    {.name = "clover-gamma",
     .reason = "Clover's double tgamma is hundreds of ulp off, and lgamma(-16777217.25) is infinite",
     .applies = is_clover_on_llvmpipe,
     .hooks = replacing<doubles, "tgamma", "lgamma", "erf">},
    {.name = "mesa-widening",
     .reason = "Mesa compares an int that was widened to long as unsigned: (long)-1 < 0 is false",
     .applies = is_llvmpipe,
     .hooks = widening_by_halves},
    {.name = "mesa-signed-zeros",
     .reason = "Mesa's sign(-0) is +0, and its nextafter(-0, 0) is -0",
     .applies = is_llvmpipe,
     .hooks = replacing<floats, "sign", "nextafter">},

    {.name = "pocl-vector-trigonometry",
     .reason = "in PoCL's sin, cos and tan of a float vector, a lane near 1e7 or above spoils the others",
     .applies = is_pocl,
     .hooks = large_angles_apart},
    {.name = "pocl-signed-zeros",
     .reason = "PoCL's sinpi(1) and cospi(0.5) are -0, so their reciprocals are negative",
     .applies = is_pocl,
     .hooks = half_turn_zeros},

    {.name = "intel-mad-sat",
     .reason = "Intel's mad_sat wraps instead of saturating",
     .applies = is_intel_cpu,
     .hooks = replacing<integers, "mad_sat">},
};

}  // namespace vexlite::detail
