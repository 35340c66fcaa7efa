// Preloaded in front of a driver whose device computes nothing. It names each kernel that is launched, and
// checks the launch against the limits that the driver's compiler gives.
//
// With IDLE_DEVICE=launches the driver gets the launches, at which Clover ends its builds. Otherwise it gets
// no command, since rusticl would wait for a fence that the idle device cannot give.

#include <fcntl.h>

#include "../models/interpose.hpp"

namespace {

bool takes_commands() { return driver_model::variable("IDLE_DEVICE") == "launches"; }

template <class T>
T queue_value(cl_command_queue queue, cl_command_queue_info what) {
    T value = {};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle
    clGetCommandQueueInfo(queue, what, sizeof value, static_cast<void*>(&value), nullptr);
    return value;
}

template <class T>
T kernel_value(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what) {
    T value = 0;
    if (clGetKernelWorkGroupInfo(kernel, device, what, sizeof value, &value, nullptr) != CL_SUCCESS)
        driver_model::fail_setup("the driver does not give a kernel's limits");
    return value;
}

cl_int skip(cl_command_queue queue, cl_event* event) {
    if (event == nullptr) return CL_SUCCESS;
    *event = clCreateUserEvent(queue_value<cl_context>(queue, CL_QUEUE_CONTEXT), nullptr);
    return clSetUserEventStatus(*event, CL_COMPLETE);
}

}  // namespace

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint wait_count,
                              const cl_event* waits, cl_event* event) {
    auto* const device = queue_value<cl_device_id>(queue, CL_QUEUE_DEVICE);
    cl_ulong local_memory = 0;
    char name[64] = {};
    clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, nullptr);
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
    if (kernel_value<cl_ulong>(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE) > local_memory)
        std::fprintf(stderr, "error: %s needs more local memory than the device has\n", name);
    if (local != nullptr && local[0] > kernel_value<size_t>(kernel, device, CL_KERNEL_WORK_GROUP_SIZE))
        return CL_INVALID_WORK_GROUP_SIZE;
    std::fprintf(stderr, "launched %s\n", name);
    const cl_int status = takes_commands() ? REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, global,
                                                                          local, wait_count, waits, nullptr)
                                           : CL_SUCCESS;
    return status == CL_SUCCESS ? skip(queue, event) : status;
}

// The idle device's fences do not always signal, which Clover reports as a failed command.
cl_int clFinish(cl_command_queue queue) {
    if (takes_commands()) REAL(clFinish)(queue);
    return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void*, cl_int* error) {
    return REAL(clCreateBuffer)(context, flags & ~cl_mem_flags{CL_MEM_COPY_HOST_PTR}, size, nullptr, error);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem, cl_bool, size_t, size_t size, void* to, cl_uint,
                           const cl_event*, cl_event* event) {
    std::memset(to, 0, size);
    clFinish(queue);
    return skip(queue, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem, cl_bool, size_t, size_t, const void*, cl_uint,
                            const cl_event*, cl_event* event) {
    return skip(queue, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint,
                           const cl_event*, cl_event* event) {
    return skip(queue, event);
}

// Panfrost also wants a fence for the constants that it uploads while it builds.
extern "C" int drmSyncobjExportSyncFile(int /*device*/, uint32_t /*handle*/, int* file) {
    *file = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return 0;
}
extern "C" int drmSyncobjImportSyncFile(int /*device*/, uint32_t /*handle*/, int /*file*/) { return 0; }
