#pragma once

// Vendors' fast paths. Each has a portable twin with the same meaning, which VEXLITE_SHIMS=-name selects.

#include <vexlite/dialect/narrow_hooks.hpp>
#include <vexlite/dialect/shim.hpp>

namespace vexlite::detail {

inline bool has_ptx(const device_facts& device) { return is_nvidia(device) && device.address_bits == 64; }

template <bool device_limits::*Flag>
constexpr shim nvidia_capability(std::string_view name, std::string_view benefit,
                                 std::string_view log_text = {}) {
    return {.name = name,
            .reason = benefit,
            .applies = has_ptx,
            .log_text = log_text,
            .adjust = [](device_limits& limits) { limits.*Flag = true; },
            .is_capability = true};
}

inline constexpr std::string_view assembly_complaints = "ptxas|inline asm|in asm";

inline constexpr hook nvidia_streaming_hooks[] = {
    {"load_once", only(type::u32) | only(type::f32), R"(vx_inline $T $self(global const $T* p, int aligned) {
    uint bits;
    __asm__("ld.global.cs.b32 %0, [%1];" : "=r"(bits) : "l"(p));
    return as_$base(bits);
})",
     "#define $self(p, aligned) vx_load_$type(p, 1, aligned)"},
};

inline constexpr shim capabilities[] = {
    nvidia_capability<&device_limits::combines_in_last_group>(
        "nvidia-last-group", "the group that finishes last ends a reduction, which saves a launch",
        assembly_complaints),
    nvidia_capability<&device_limits::has_warps>(
        "nvidia-warps", "scans and sorts use warp instructions, and a group may wait for an earlier one",
        assembly_complaints),
    nvidia_capability<&device_limits::adds_floats_atomically>(
        "nvidia-float-atomics",
        "a scatter_add that need not be repeatable takes one instruction for each term", assembly_complaints),
    nvidia_capability<&device_limits::writes_results_to_host>(
        "nvidia-host-results", "a reduction writes its result to host memory, which saves a copy"),
    nvidia_capability<&device_limits::needs_no_events>(
        "nvidia-no-events", "a failure fails every later call, so launches need no events"),
    nvidia_capability<&device_limits::needs_no_flush>(
        "nvidia-no-flush", "commands start by themselves, so only a batch is flushed"),
    nvidia_capability<&device_limits::takes_null_buffers>(
        "nvidia-null-buffers", "unused pointers are null, which makes a launch cheaper"),
    nvidia_capability<&device_limits::understates_groups>(
        "nvidia-large-groups", "groups may exceed the 256 items that the driver reports for every kernel"),
    {.name = "nvidia-halves",
     .reason = "a half is converted in one instruction",
     .applies = has_ptx,
     .log_text = assembly_complaints,
     .hooks = nvidia_half_hooks,
     .is_capability = true},
    {.name = "nvidia-streaming-loads",
     .reason = "a sparse matrix leaves the caches first, so that its vector stays",
     .applies = has_ptx,
     .log_text = assembly_complaints,
     .hooks = nvidia_streaming_hooks,
     .is_capability = true},
    {.name = "nvidia-tensor-cores",
     .reason = "products of matrices run on tensor cores",
     .applies = [](const device_facts& device) { return has_ptx(device) && device.nvidia_generation >= 8; },
     .log_text = assembly_complaints,
     .adjust = [](device_limits& limits) { limits.has_tensor_cores = true; },
     .is_capability = true},
    {.name = "nvidia-large-local",
     .reason = "local arrays may exceed the 48 KiB that the driver reports, which saves an FFT a pass",
     .applies = [](const device_facts& device) { return has_ptx(device) && device.nvidia_generation >= 8; },
     .adjust = [](device_limits& limits) { limits.understates_local_memory = true; },
     .is_capability = true},
};

}  // namespace vexlite::detail
