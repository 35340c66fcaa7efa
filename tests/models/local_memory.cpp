// Counts a kernel's local memory, for which PoCL 6 reports 0.
#include <map>
#include <mutex>

#include "model.hpp"

using namespace driver_model;

namespace {

struct local_arguments {
    std::mutex mutex;
    std::map<cl_kernel, std::map<cl_uint, size_t>> sizes;
};

}  // namespace

// A handle may be reused after its release.
cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
    cl_kernel kernel = REAL(clCreateKernel)(program, name, error);
    auto& all = process_wide<local_arguments>();
    const std::lock_guard lock(all.mutex);
    all.sizes.erase(kernel);
    return kernel;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (value == nullptr) {
        auto& all = process_wide<local_arguments>();
        const std::lock_guard lock(all.mutex);
        all.sizes[kernel][index] = size;
    }
    return REAL(clSetKernelArg)(kernel, index, size, value);
}

size_t driver_model::local_memory_of(cl_kernel kernel) {
    cl_ulong bytes = 0;
    REAL(clGetKernelWorkGroupInfo)(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    if (bytes > 0) return bytes;
    bytes = declared_local_memory(kernel);
    auto& all = process_wide<local_arguments>();
    const std::lock_guard lock(all.mutex);
    for (const auto& [index, size] : all.sizes[kernel]) bytes += size;
    return bytes;
}
