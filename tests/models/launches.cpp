// Launches that a model refuses or drops, and what the events of dropped ones show.
#include <algorithm>
#include <array>
#include <memory>

#include "counters.hpp"
#include "model.hpp"

using namespace driver_model;

namespace {

constexpr cl_int dropped_status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

using group_shape = std::array<size_t, 3>;

size_t reported_group_limit(const model& driver, cl_kernel kernel) {
    return needs_single_item_groups(kernel) ? 1 : driver.reported_group_limit;
}

// Left to itself, the real driver would choose a group that the modelled device cannot run.
group_shape default_group(const model& driver, cl_kernel kernel, size_t global_size) {
    size_t size = std::min(reported_group_limit(driver, kernel), driver.true_group_limit);
    while (global_size % size != 0) --size;
    return {size, 1, 1};
}

cl_int check_limits(const model& driver, cl_kernel kernel, cl_uint dimensions, const size_t* local) {
    size_t group_size = 1;
    for (cl_uint axis = 0; axis < dimensions; ++axis) group_size *= local[axis];
    if (group_size > reported_group_limit(driver, kernel)) return CL_INVALID_WORK_GROUP_SIZE;
    if (group_size > driver.true_group_limit) return driver.group_refusal;
    return local_memory_of(kernel) > driver.local_memory ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

bool drops(const model& driver, cl_kernel kernel) {
    if (variable("DRIVER_MODEL_DROP_LAUNCHES") == "1") return true;
    const std::string chosen = variable("DRIVER_MODEL_DROP_THRESHOLD");
    if (chosen.find_first_not_of("0123456789") != std::string::npos)
        fail_setup("DRIVER_MODEL_DROP_THRESHOLD=" + chosen + " is not a number of bytes");
    const size_t threshold = chosen.empty() ? driver.drops_from_local_memory : std::stoull(chosen);
    return threshold != unlimited && local_memory_of(kernel) >= threshold;
}

cl_int dropped_version_of(cl_int status) { return status == CL_COMPLETE ? dropped_status : status; }

struct event_callback {
    void (*notify)(cl_event, cl_int, void*);
    void* user_data;
};

void notify_of_drop(cl_event event, cl_int status, void* data) {
    const std::unique_ptr<event_callback> callback(static_cast<event_callback*>(data));
    callback->notify(event, dropped_version_of(status), callback->user_data);
}

}  // namespace

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info query,
                                size_t size, void* value, size_t* needed) {
    if (const model& driver = active_model(); driver.reported && query == CL_KERNEL_WORK_GROUP_SIZE)
        return info_reply{size, value, needed}.value(reported_group_limit(driver, kernel));
    return REAL(clGetKernelWorkGroupInfo)(kernel, device, query, size, value, needed);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    const model& driver = active_model();
    cl_int status = CL_SUCCESS;
    group_shape chosen{};
    if (driver.reported && global && dimensions >= 1 && dimensions <= chosen.size()) {
        if (!local) local = (chosen = default_group(driver, kernel, global[0])).data();
        status = check_limits(driver, kernel, dimensions, local);
    }
    const std::string last = variable("DRIVER_MODEL_FULL_AFTER");
    if (!last.empty() && totals().launches >= std::stol(last)) status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    const bool dropped = status == CL_SUCCESS && drops(driver, kernel);
    if (dropped) {
        // A marker keeps the launch's place in the queue, and spoils nothing after it.
        status = REAL(clEnqueueMarkerWithWaitList)(queue, wait_count, wait_list, event);
        totals().launches_dropped += status == CL_SUCCESS;
    } else if (status == CL_SUCCESS) {
        status = REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, wait_count,
                                              wait_list, event);
    }
    ++(status == CL_SUCCESS ? totals().launches : totals().launches_refused);
    return track_event(status, event, dropped);
}

cl_int clFlush(cl_command_queue queue) {
    ++totals().flushes;
    return REAL(clFlush)(queue);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event* wait_list,
                     cl_event* event) {
    const size_t one = 1;
    return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, wait_count, wait_list, event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info query, size_t size, void* value, size_t* needed) {
    const cl_int status = REAL(clGetEventInfo)(event, query, size, value, needed);
    if (status != CL_SUCCESS || !value || !is_dropped(event)) return status;
    auto* answer = static_cast<cl_int*>(value);
    if (query == CL_EVENT_COMMAND_EXECUTION_STATUS) *answer = dropped_version_of(*answer);
    if (query == CL_EVENT_COMMAND_TYPE) *answer = CL_COMMAND_NDRANGE_KERNEL;
    return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info query, size_t size, void* value,
                               size_t* needed) {
    if (is_dropped(event)) return CL_PROFILING_INFO_NOT_AVAILABLE;
    return REAL(clGetEventProfilingInfo)(event, query, size, value, needed);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    const cl_int status = REAL(clWaitForEvents)(count, events);
    return status == CL_SUCCESS && std::any_of(events, events + count, is_dropped) ? dropped_status : status;
}

cl_int clSetEventCallback(cl_event event, cl_int stage, void (*notify)(cl_event, cl_int, void*),
                          void* user_data) {
    if (!notify || !is_dropped(event)) return REAL(clSetEventCallback)(event, stage, notify, user_data);
    auto* callback = new event_callback{notify, user_data};
    const cl_int status = REAL(clSetEventCallback)(event, stage, notify_of_drop, callback);
    if (status != CL_SUCCESS) delete callback;
    return status;
}
