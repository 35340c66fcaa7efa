#pragma once

// What NVIDIA's capabilities need; see dialect/capabilities.hpp.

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

/// What every generation from the 8th has for one group.
inline constexpr std::uint64_t large_local_bytes = 96 << 10;

/// In a context of its own, because a kernel that faults fails every later call in its context.
VEXLITE_LAZY bool runs_with_local_memory(const vexlite::device& device, std::uint64_t bytes) {
    const std::string source = concat("#define N ", bytes / 4, R"(
kernel void fill(global uint* sum) {
    local volatile uint words[N];
    for (uint i = 0; i < N; ++i) words[i] = i;
    for (uint i = 0; i < N; i += 64) *sum += words[i] == i;
})");
    const char* text = source.c_str();
    cl_device_id id = device.handle().id();
    cl_uint sum = 0;
    const std::size_t one = 1;
    // A call on what an earlier one failed to make fails too, and leaves the sum at 0.
    const compute::context context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr), false);
    if (context.get() == nullptr) return false;
    const compute::command_queue queue(clCreateCommandQueue(context.get(), id, 0, nullptr), false);
    const compute::buffer result(
        clCreateBuffer(context.get(), CL_MEM_COPY_HOST_PTR, sizeof sum, &sum, nullptr), false);
    const compute::program program(clCreateProgramWithSource(context.get(), 1, &text, nullptr, nullptr),
                                   false);
    if (clBuildProgram(program.get(), 1, &id, "", nullptr, nullptr) != CL_SUCCESS) return false;
    const compute::kernel fill(clCreateKernel(program.get(), "fill", nullptr), false);
    clSetKernelArg(fill.get(), 0, sizeof(cl_mem), &result.get());
    clEnqueueNDRangeKernel(queue.get(), fill.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr);
    clEnqueueReadBuffer(queue.get(), result.get(), CL_TRUE, 0, sizeof sum, &sum, 0, nullptr, nullptr);
    return sum == bytes / 4 / 64;
}

}  // namespace vexlite::detail
