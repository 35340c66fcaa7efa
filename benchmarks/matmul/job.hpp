#pragma once

// One product, as every library is given it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "timing.hpp"

namespace products {

enum class number : std::uint8_t {
    real_float,
    tf32,
    real_double,
    half,
    bfloat,
    complex_float,
    complex_double
};

/// Row-major and dense. The result has the factors' type.
struct job {
    number kind;
    std::size_t m, k, n, batch = 1;
    /// On the host.
    const void *a = nullptr, *b = nullptr;
    std::size_t bytes = 0;
};

struct entrant {
    timing::contender timed;
    /// Copies the result to the host.
    std::function<void(void*)> read;
};

entrant with_cublas(const job& task);
entrant with_openblas(const job& task, unsigned threads);
/// The quickest of several settings. `queue` is a cl_command_queue.
entrant with_clblast(const job& task, void* queue);

}  // namespace products
