// Counts the references that the program holds to buffers and events. Images and SVM are not followed.
#include "counters.hpp"

#include <driver_model.hpp>
#include <map>
#include <mutex>

using namespace driver_model;

namespace {

struct object_record {
    long references = 0;
    long bytes = 0;
    bool dropped = false;
};

// A record outlasts its last reference, since an event's callback may still ask about it.
template <class Handle>
class ledger {
public:
    void open(Handle handle, const object_record& record) {
        const std::lock_guard lock(mutex_);
        records_[handle] = record;
    }
    void add_references(Handle handle, long change) {
        const std::lock_guard lock(mutex_);
        if (const auto entry = records_.find(handle); entry != records_.end())
            entry->second.references += change;
    }
    object_record find(Handle handle) {
        const std::lock_guard lock(mutex_);
        const auto entry = records_.find(handle);
        return entry == records_.end() ? object_record{} : entry->second;
    }
    long live_total(long object_record::*field) {
        const std::lock_guard lock(mutex_);
        long total = 0;
        for (const auto& [handle, record] : records_)
            if (record.references != 0) total += record.*field;
        return total;
    }

private:
    std::mutex mutex_;
    std::map<Handle, object_record> records_;
};

ledger<cl_mem>& buffers() { return process_wide<ledger<cl_mem>>(); }
ledger<cl_event>& events() { return process_wide<ledger<cl_event>>(); }

cl_mem track_buffer(cl_mem buffer, size_t bytes) {
    if (buffer) buffers().open(buffer, {.references = 1, .bytes = static_cast<long>(bytes)});
    return buffer;
}

}  // namespace

cl_int driver_model::track_event(cl_int status, const cl_event* event, bool dropped) {
    if (status == CL_SUCCESS && event) events().open(*event, {.references = 1, .dropped = dropped});
    return status;
}

bool driver_model::is_dropped(cl_event event) { return events().find(event).dropped; }

long driver_model_buffers_created() { return totals().buffers_created; }
long driver_model_bytes_live() { return buffers().live_total(&object_record::bytes); }
long driver_model_memory_references() { return buffers().live_total(&object_record::references); }
long driver_model_event_references() { return events().live_total(&object_record::references); }
long driver_model_programs_built() { return totals().programs_built; }
long driver_model_builds_refused() { return totals().builds_refused; }
long driver_model_launches() { return totals().launches; }
long driver_model_launches_dropped() { return totals().launches_dropped; }
long driver_model_launches_refused() { return totals().launches_refused; }
long driver_model_flushes() { return totals().flushes; }

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* error) {
    ++totals().buffers_created;
    return track_buffer(REAL(clCreateBuffer)(context, flags, size, host, error), size);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void* region,
                         cl_int* error) {
    return track_buffer(REAL(clCreateSubBuffer)(parent, flags, type, region, error), 0);
}

cl_event clCreateUserEvent(cl_context context, cl_int* error) {
    cl_event event = REAL(clCreateUserEvent)(context, error);
    if (event) track_event(CL_SUCCESS, &event);
    return event;
}

// Counted before the call: after a release, another thread may be given the same handle.
#define COUNT_REFERENCES(function, Handle, objects, change) \
    cl_int function(Handle handle) {                        \
        (objects).add_references(handle, change);           \
        return REAL(function)(handle);                      \
    }

COUNT_REFERENCES(clRetainMemObject, cl_mem, buffers(), +1)
COUNT_REFERENCES(clReleaseMemObject, cl_mem, buffers(), -1)
COUNT_REFERENCES(clRetainEvent, cl_event, events(), +1)
COUNT_REFERENCES(clReleaseEvent, cl_event, events(), -1)

// Most enqueue functions begin with a queue and end with a wait list and an event.
#define UNPACK(...) __VA_ARGS__
#define TRACK_ENQUEUE(function, parameters, arguments)                                                       \
    cl_int function(cl_command_queue queue, UNPACK parameters cl_uint wait_count, const cl_event* wait_list, \
                    cl_event* event) {                                                                       \
        return track_event(REAL(function)(queue, UNPACK arguments wait_count, wait_list, event), event);     \
    }

using triple = const size_t*;

// clang-format off
TRACK_ENQUEUE(clEnqueueMarkerWithWaitList, (), ())
TRACK_ENQUEUE(clEnqueueBarrierWithWaitList, (), ())
TRACK_ENQUEUE(clEnqueueUnmapMemObject, (cl_mem buffer, void* mapped,), (buffer, mapped,))
TRACK_ENQUEUE(clEnqueueMigrateMemObjects, (cl_uint count, const cl_mem* objects, cl_mem_migration_flags flags,),
              (count, objects, flags,))
TRACK_ENQUEUE(clEnqueueReadBuffer, (cl_mem from, cl_bool blocking, size_t offset, size_t size, void* to,),
              (from, blocking, offset, size, to,))
TRACK_ENQUEUE(clEnqueueWriteBuffer, (cl_mem to, cl_bool blocking, size_t offset, size_t size, const void* from,),
              (to, blocking, offset, size, from,))
TRACK_ENQUEUE(clEnqueueCopyBuffer, (cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size,),
              (from, to, from_offset, to_offset, size,))
TRACK_ENQUEUE(clEnqueueFillBuffer, (cl_mem to, const void* pattern, size_t period, size_t offset, size_t size,),
              (to, pattern, period, offset, size,))

#define RECTANGLE_PARAMETERS \
    triple origin_a, triple origin_b, triple region, size_t row_a, size_t slice_a, size_t row_b, size_t slice_b
#define RECTANGLE origin_a, origin_b, region, row_a, slice_a, row_b, slice_b
TRACK_ENQUEUE(clEnqueueReadBufferRect, (cl_mem from, cl_bool blocking, RECTANGLE_PARAMETERS, void* to,),
              (from, blocking, RECTANGLE, to,))
TRACK_ENQUEUE(clEnqueueWriteBufferRect, (cl_mem to, cl_bool blocking, RECTANGLE_PARAMETERS, const void* from,),
              (to, blocking, RECTANGLE, from,))
TRACK_ENQUEUE(clEnqueueCopyBufferRect, (cl_mem from, cl_mem to, RECTANGLE_PARAMETERS,), (from, to, RECTANGLE,))
// clang-format on

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
    return track_event(REAL(clEnqueueMarker)(queue, event), event);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint wait_count, const cl_event* wait_list,
                         cl_event* event, cl_int* error) {
    void* mapped = REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, wait_count,
                                            wait_list, event, error);
    if (mapped) track_event(CL_SUCCESS, event);
    return mapped;
}
