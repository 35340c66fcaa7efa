#pragma once

// What NVIDIA's capabilities for reductions need; see dialect/capabilities.hpp.

#include <vector>

#include <vexlite/runtime/allocator.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/opencl.hpp>

namespace vexlite::detail {

/// Counts the finished groups of a reduction. PTX, because OpenCL's mem_fence covers only the group here. The
/// count wraps to 0 for the next launch.
inline constexpr char nvidia_arrival[] = R"(#define VX_ARRIVE(before, arrivals, last) __asm__ volatile( \
    "membar.gl; atom.global.inc.u32 %0, [%1], %2; membar.gl;" : "=r"(before) : "l"(arrivals), "r"(last) : "memory")
)";

/// Host memory for one element each, which kernels write directly. Fewer, if the driver has none to give.
inline std::vector<numbered_buffer> nvidia_host_results(const vexlite::device& device, cl_context context,
                                                        allocator& memory) {
    using create_buffer =
        cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    const auto create = reinterpret_cast<create_buffer>(clGetExtensionFunctionAddressForPlatform(
        device_value_of<cl_platform_id>(device.handle().id(), CL_DEVICE_PLATFORM), "clCreateBufferNV"));
    constexpr cl_bitfield location_host = 1;
    constexpr std::size_t largest_element = 16;
    std::vector<numbered_buffer> results;
    for (cl_int status = CL_SUCCESS; create != nullptr && status == CL_SUCCESS && results.size() < 2;) {
        cl_mem created = create(context, CL_MEM_READ_WRITE, location_host, largest_element, nullptr, &status);
        if (status == CL_SUCCESS) results.push_back(memory.number(compute::buffer(created, false)));
    }
    return results;
}

}  // namespace vexlite::detail
