#pragma once

#include <vexlite/expr/shape.hpp>

namespace vexlite {

/// Which direction is scaled by 1/n, as in NumPy; `ortho` scales both by its square root.
enum class fft_norm : std::uint8_t { backward, ortho, forward };

struct fft_options {
    /// Row-major. For `rfft` and `irfft` it is the real side's. Empty means an array's own, or one axis over
    /// a whole vector.
    integer_list<std::size_t> shape = {};
    /// Negative ones count from the end, and none means all. `rfft` halves the last one listed.
    integer_list<std::ptrdiff_t> axes = {};
    fft_norm norm = fft_norm::backward;
    /// In elements, one for each axis of the shape.
    integer_list<std::size_t> input_strides = {};
    integer_list<std::size_t> output_strides = {};

    bool operator==(const fft_options&) const = default;
};

struct dct_options {
    /// Negative ones count from the end, and none means all.
    integer_list<std::ptrdiff_t> axes = {};
    /// From 1 to 4.
    int type = 2;
    fft_norm norm = fft_norm::backward;
};

}  // namespace vexlite
