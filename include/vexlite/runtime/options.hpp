#pragma once

#include <cstdint>

namespace vexlite {

/// What to do with `double` on a device without fp64.
enum class fp64_mode : std::uint8_t { require, emulate };

/// Which of the two kernel shapes a context uses.
enum class kernel_shape : std::uint8_t { automatic, cpu, gpu };

struct context_options {
    fp64_mode fp64 = fp64_mode::require;
    kernel_shape shape = kernel_shape::automatic;
    /// Whether it times its statements, for `context::profile`.
    bool profile = false;
};

/// What a context has done so far.
struct context_stats {
    std::uint64_t launches = 0;
    std::uint64_t source_builds = 0;
    /// Programs that came from the disk cache instead.
    std::uint64_t cache_loads = 0;
    /// Device buffers created, for vectors and for scratch.
    std::uint64_t allocations = 0;
};

}  // namespace vexlite
