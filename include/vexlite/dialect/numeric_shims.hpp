#pragma once

// Shims for builtins that return wrong numbers, and the emulation of doubles.

#include <vexlite/dialect/emulation/operations.hpp>
#include <vexlite/dialect/shim.hpp>

namespace vexlite::detail {

inline constexpr shim numeric_shims[] = {
    {.name = emulation_shim,
     .reason = "doubles run on pairs of floats, with 48 digits and a float's range",
     .hooks = emulation_hooks,
     .adjust =
         [](device_habits& habits) {
             habits.emulates_fp64 = true;
             habits.max_width = 1;
         }},
};

}  // namespace vexlite::detail
