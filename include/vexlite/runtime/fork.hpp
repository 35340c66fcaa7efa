#pragma once

// A driver's threads do not survive `fork`, so a child that calls the driver waits for them forever.

#include <vexlite/errors.hpp>

#if defined(__unix__) || defined(__APPLE__)
#include <pthread.h>
#endif

namespace vexlite::detail {

/// Whether this process was forked from one that had started a driver.
inline bool is_forked = false;

/// Comes before each use of a driver.
inline void check_not_forked() {
#if defined(__unix__) || defined(__APPLE__)
    [[maybe_unused]] static const int watch = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
#endif
    if (!is_forked) return;
    throw unsupported_error(
        "vexlite: this process was forked after its parent had used OpenCL, which does not survive that. "
        "Fork before the first device is listed or opened, or start the child with exec");
}

}  // namespace vexlite::detail
