#pragma once

// Shortcuts that NVIDIA's driver allows. Each saves microseconds of a reduction; none changes its meaning.

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include <vexlite/runtime/allocator.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/opencl.hpp>

namespace vexlite::detail {

struct nvidia_shortcuts {
    /// Counts the finished groups of a reduction, so that the last can combine them without a second launch.
    numbered_buffer arrivals;
    /// Host memory that kernels write directly, so that a result needs no copy.
    std::array<numbered_buffer, 2> results;

    /// PTX, because OpenCL's mem_fence covers only the group here. The count wraps to 0 for the next launch.
    static constexpr std::string_view arrival_setting =
        R"(#define VX_ARRIVE(before, arrivals, last) __asm__ volatile( \
    "membar.gl; atom.global.inc.u32 %0, [%1], %2; membar.gl;" : "=r"(before) : "l"(arrivals), "r"(last) : "memory")
)";
};

inline std::optional<nvidia_shortcuts> find_nvidia_shortcuts(const vexlite::device& device,
                                                             cl_context context, allocator& memory) {
    if (!is_nvidia(device.facts()) || device.facts().address_bits != 64) return std::nullopt;
    using create_buffer =
        cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    const auto create = reinterpret_cast<create_buffer>(clGetExtensionFunctionAddressForPlatform(
        device_value_of<cl_platform_id>(device.handle().id(), CL_DEVICE_PLATFORM), "clCreateBufferNV"));
    if (create == nullptr) return std::nullopt;

    constexpr cl_uint none = 0;
    constexpr cl_bitfield location_host = 1;
    constexpr std::size_t largest_element = 16;
    nvidia_shortcuts shortcuts = {memory.allocate(1, sizeof none, &none), {}};
    for (numbered_buffer& result : shortcuts.results) {
        cl_int status = CL_SUCCESS;
        cl_mem created = create(context, CL_MEM_READ_WRITE, location_host, largest_element, nullptr, &status);
        if (status != CL_SUCCESS) return std::nullopt;
        result = memory.number(compute::buffer(created, false));
    }
    return shortcuts;
}

}  // namespace vexlite::detail
