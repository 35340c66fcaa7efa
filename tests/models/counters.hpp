// The bookkeeping behind the exported counters.
#pragma once

#include <atomic>

#include "interpose.hpp"

namespace driver_model {

struct call_totals {
    std::atomic<long> buffers_created, programs_built, builds_refused;
    std::atomic<long> launches, launches_dropped, launches_refused;
    std::atomic<long> flushes;
};

inline call_totals& totals() { return process_wide<call_totals>(); }

// Records the event, if any, that a successful enqueue handed out. Returns the status.
cl_int track_event(cl_int status, const cl_event* event, bool dropped = false);

// Whether the event stands for a launch that never ran.
bool is_dropped(cl_event event);

}  // namespace driver_model
