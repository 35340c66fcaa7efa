#pragma once

// Shims for a driver's limits, and for what it does at run time.

#include <algorithm>
#include <cstdlib>

#include <vexlite/dialect/miscompile_shims.hpp>
#include <vexlite/dialect/shim.hpp>
#include <vexlite/dialect/source_editor.hpp>

namespace vexlite::detail {

// Once the budget is spent every loop ends after one iteration, this one too. Word 1 is always 0.
inline constexpr hook canary_hooks[] = {
    {"check_loops", untyped, R"(vx_inline void $self(volatile global uint* faults) {
    uint iterations = 0;
    while (iterations < 3 + faults[1]) ++iterations;
    if (iterations < 3) faults[2] = 1;
})"},
};

/// Ends every path through each kernel with a loop that tells whether loops still work.
inline void add_canaries(source_editor& source) {
    for (const source_editor::function& f : source.functions()) {
        if (!f.is_kernel() ||
            !source.add_parameter(f, "global uint* vx_faults", hidden_parameter::fault_word))
            continue;
        for (std::size_t at = f.body; at < source.end_of(f); ++at) {
            if (source.word(at) == "return" && source.word(at + 1) == ";")
                source.replace(at, {"do { vx_check_loops(vx_faults); return; } while (0)"});
        }
        source.replace(source.end_of(f), {"vx_check_loops(vx_faults); }"});
    }
}

/// The value of a decimal literal, or of a macro defined as one. Anything else counts as 1.
inline double factor_at(const source_editor& source, std::size_t at) {
    std::string_view word = source.word(at);
    for (const std::size_t macro : source.macros()) {
        if (source.word(macro) == word) word = source.word(macro + (source.word(macro + 1) == "(" ? 2 : 1));
    }
    double value = 0;
    for (; !word.empty() && is_digit(word[0]); word.remove_prefix(1)) value = 10 * value + (word[0] - '0');
    return std::max(value, 1.0);
}

/// The elements of the array whose first bracket is at `open`, or 0 unless its sizes are plain products.
inline double array_elements(const source_editor& source, std::size_t open) {
    double elements = 1;
    for (; source.word(open) == "[" && source[open].partner > 0; open = source[open].partner + 1) {
        for (std::size_t at = open + 1; at < source[open].partner; at += 2) {
            if (source.word(at + 1) != "*" && source.word(at + 1) != "]") return 0;
            elements *= factor_at(source, at);
        }
    }
    return elements;
}

/// PoCL keeps a whole group's private arrays on one thread's stack, and reports nothing of their size.
inline void limit_private_arrays(source_editor& source) {
    // A thread's stack is usually 8 MiB, but 2 MiB where its size is "unlimited".
    constexpr double group_budget = 1 << 20;
    constexpr double item_budget = 4 << 20;
    double most = 1;
    std::size_t largest = 0;
    for (const source_editor::function& f : source.functions()) {
        double bytes = 0;
        std::size_t element_bytes = 0;
        for (std::size_t at = f.body; source[f.body].is_users && at < source.end_of(f); ++at) {
            const bool follows_type = bytes_of_type(source.word(at - 1)) > 0 && source.word(at) != ")";
            if (follows_type) element_bytes = bytes_of_type(source.word(at - 1));
            if (source.word(at) == ";") element_bytes = 0;
            if (source.word(at + 1) != "[" || (!follows_type && source.word(at - 1) != ",")) continue;
            if (has_word(source, start_of_statement(source, at), at, "local __local constant __constant"))
                continue;
            bytes += static_cast<double>(element_bytes) * array_elements(source, at + 1);
            if (bytes <= most) continue;
            most = bytes;
            largest = at;
        }
    }
    source.notes.safe_group_size = static_cast<std::size_t>(std::max(group_budget / most, 1.0));
    if (most > item_budget)
        source.refuse(largest + 2, "private arrays above 4 MiB crash the driver. Keep the data in a vector");
}

// NVIDIA's compiler derives guarded addresses from one shared base, even where that base's index wrapped
// below zero. It cannot see through the assembly.
inline constexpr hook guarded_index_hooks[] = {
    {"guarded", only(type::index), R"(vx_inline $T $self($T i) {
#if $bits == 32 && (defined(__NVPTX__) || defined(__NV_CL_C_VERSION))
    __asm__("mov.u32 %0, %0;" : "+r"(i));
#endif
    return i;
})"},
};

inline constexpr shim driver_shims[] = {
    {.name = "opaque-mirrored-index",
     .reason = "reading backwards with a 32-bit index, as a real FFT does, reaches outside the buffer",
     .applies = is_nvidia,
     .hooks = guarded_index_hooks},
    {.name = "loop-cap",
     .reason = "llvmpipe silently ends a work-item's loops after 65,535 iterations in all",
     .applies = is_llvmpipe,
     .hooks = canary_hooks,
     .adjust =
         [](device_limits& limits) {
             limits.loop_budget = 65535;
             limits.max_iterations = 8;
         },
     .edit = add_canaries},
    {.name = "finish-by-reading",
     .reason = "rusticl's clFinish can return before the work is done",
     .applies = is_rusticl,
     .adjust = [](device_limits& limits) { limits.finishes_by_reading = true; }},
    {.name = "host-clock",
     .reason = "rusticl's events report false times",
     .applies = is_rusticl,
     .adjust = [](device_limits& limits) { limits.has_event_times = false; }},
    {.name = "no-optimiser",
     .reason = "Oclgrind misreads optimised code: switches give wrong values and rotations fail to load",
     .applies = is_oclgrind,
     .adjust = [](device_limits& limits) { limits.build_options += " -cl-opt-disable"; }},
    {.name = "small-kernels",
     .reason = "the compiler refuses wide vectors, or takes seconds for each copy of a function such as sin",
     .applies = is_clover_on_llvmpipe,
     .adjust = [](device_limits& limits) { limits.max_width = limits.max_unroll = 1; },
     .is_conservative = true},
    {.name = "narrow-heavy-kernels",
     .reason = "the compiler takes seconds over a pack of sines, and runs work-items in SIMD lanes anyway",
     .applies = is_llvmpipe,
     .adjust = [](device_limits& limits) { limits.max_heavy_width = 1; }},
    {.name = "await-first-launch",
     .reason =
         "PoCL ends a build at the first launch, on a thread that crashes if the process exits meanwhile",
     .applies = is_pocl,
     .adjust = [](device_limits& limits) { limits.awaits_first_launch = true; }},
    {.name = "eager-allocation",
     .reason = "PoCL allocates a buffer at its first use, and aborts if the system refuses",
     .applies = is_pocl,
     .adjust = [](device_limits& limits) { limits.allocates_eagerly = true; }},
    {.name = "pocl-no-recomputing",
     .reason = "PoCL 7 computes a value again after a barrier, from variables that have changed since",
     .applies =
         [](const device_facts& device) {
             return is_pocl(device) && std::atoi(device.driver_version.c_str()) >= 7;
         },
     .adjust =
         [](device_limits& limits) {
             limits.switched_off = "POCL_PREGION_VALUE_REMAT";
             // PoCL's own cache ignores the variable, and may hold the kernel from before.
             limits.build_options += " -DVX_NO_RECOMPUTING";
         }},
    {.name = "private-limit",
     .reason = "PoCL crashes on 8 MiB of private arrays in one group",
     .applies = is_pocl,
     .edit = limit_private_arrays},
};

}  // namespace vexlite::detail
