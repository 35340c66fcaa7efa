#pragma once

// Shims for what a driver does at run time.

#include <algorithm>
#include <cstddef>

#include <vexlite/dialect/shim.hpp>

namespace vexlite::detail {

inline constexpr shim driver_shims[] = {
    {.name = "loop-cap",
     .reason = "llvmpipe silently ends a work-item's loops after 65,535 trips in all",
     .applies = is_llvmpipe,
     .adjust =
         [](device_habits& habits) {
             habits.loop_budget = 65535;
             habits.max_trips = 8;
         }},
    {.name = "finish-by-reading",
     .reason = "rusticl's clFinish can return before the work is done",
     .applies = is_rusticl,
     .adjust = [](device_habits& habits) { habits.finishes_by_reading = true; }},
    {.name = "no-optimiser",
     .reason = "Oclgrind misreads optimised code: switches give wrong values and rotations fail to load",
     .applies = [](const device_facts& device) { return mentions(device.platform, "Oclgrind"); },
     .adjust = [](device_habits& habits) { habits.build_options += " -cl-opt-disable"; }},
    {.name = "small-kernels",
     .reason = "Clover on llvmpipe takes many seconds to build each copy of a function such as sin",
     .applies = is_clover_on_llvmpipe,
     .adjust = [](device_habits& habits) { habits.max_width = habits.max_unroll = 1; }},
};

}  // namespace vexlite::detail
