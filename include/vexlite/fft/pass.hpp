#pragma once

// A plan is a chain of passes. A pass is one kernel: it reads lines from memory, transforms each on chip,
// and writes them back. Every transform on chip is forward; an inverse conjugates at both ends.

#include <algorithm>
#include <vector>

#include <vexlite/fft/geometry.hpp>

namespace vexlite::detail {

VEXLITE_LAZY extents strides_of(const layout& array) {
    extents strides;
    for (const axis& each : array.axes) strides.push_back(each.stride);
    return strides;
}

/// As a port's buffer: the expression that feeds the transform, or whatever takes its result.
inline constexpr int outside = -1;

/// How the values along the axis are held in memory. N is the axis's real length.
enum class port_form : std::uint8_t {
    complex,
    /// Reals: loaded with no imaginary part, or stored without it.
    real,
    /// The first N / 2 + 1 values of a spectrum: the rest is mirrored on load and dropped on store.
    half,
    /// Reals, two to a complex value, for a transform of half the length.
    pairs,
    /// Loads a half spectrum as the input whose inverse transform gives `pairs`.
    tangled,
    /// Loads the transform of `pairs` as the half spectrum.
    untangled,
};

/// A step of Bluestein's convolution that is too long for one pass.
enum class port_chirp : std::uint8_t { none, pad, filter, crop };

/// One end of a pass. The value at `position` of a line is at the line's offset + position * axis_stride.
struct port {
    int buffer = outside;
    std::uint64_t axis_stride = 1;
    /// The positions between a line's successive elements.
    std::uint64_t step = 1;
    port_form form = port_form::complex;
    port_chirp chirp = port_chirp::none;
    bool conjugates = false;
    long double scale = 1;
    /// The length that `form` refers to, and the lengths before and after a chirp's padding.
    std::uint64_t real_length = 0;
    std::uint64_t chirp_length = 0;
    std::uint64_t padded_length = 0;

    bool is_plain() const { return form == port_form::complex && chirp == port_chirp::none; }
};

/// One coordinate of the lines of a pass.
struct line_dimension {
    std::uint64_t extent = 1;
    /// Steps of the line's offset; for a digit of the pass's own axis, of the position.
    std::uint64_t in_step = 0;
    std::uint64_t out_step = 0;
    bool is_on_axis = false;
    /// Its weights in the twiddle's exponent: as the next pass's digit, and as a digit already transformed.
    std::uint64_t next_weight = 0;
    std::uint64_t done_weight = 0;
};

struct fft_pass {
    std::uint64_t length = 1;
    /// Longer than `length` if the line is transformed by Bluestein's convolution.
    std::uint64_t work_length = 1;
    /// The first varies fastest, and is the one whose neighbours are close in memory.
    std::vector<line_dimension> dimensions = {};
    port in = {};
    port out = {};
    /// Output k of a line is multiplied by exp(-2 pi i next (done + k done_length) / twiddle_length).
    std::uint64_t done_length = 1;
    std::uint64_t next_length = 1;
    /// The line holds `pairs`, and leaves as the `length` + 1 values of a half spectrum.
    bool untangles = false;
    /// The line is transformed, leaves and re-enters through these ports without touching memory, and is
    /// transformed again.
    bool has_expression_between = false;
    port before_between = {};
    bool conjugates_after_between = false;

    bool is_bluestein() const { return work_length != length; }
    bool transforms_twice() const { return is_bluestein() || has_expression_between; }
    bool has_twiddle() const { return next_length > 1; }
    std::uint64_t twiddle_length() const { return done_length * length * next_length; }
    std::uint64_t output_count() const { return untangles ? length + 1 : length; }

    std::uint64_t line_count() const {
        std::uint64_t count = 1;
        for (const line_dimension& each : dimensions) count *= each.extent;
        return count;
    }

    /// The distance in memory between lines that are neighbours in `dimension`.
    std::uint64_t stride_of(const line_dimension& dimension, const port& end) const {
        return (&end == &in ? dimension.in_step : dimension.out_step) *
               (dimension.is_on_axis ? end.axis_stride : 1);
    }

    /// Whether neighbouring lines are closer in memory than a line's own elements.
    bool is_strided(const port& end) const {
        if (dimensions.empty()) return false;
        return length == 1 || stride_of(dimensions[0], end) < end.step * end.axis_stride;
    }

    /// Whether each line is written exactly where it was read, so that the pass can work in place.
    bool keeps_positions() const {
        const auto stays = [&](const line_dimension& each) {
            return stride_of(each, in) == stride_of(each, out);
        };
        return in.is_plain() && out.is_plain() && !untangles &&
               in.step * in.axis_stride == out.step * out.axis_stride &&
               std::all_of(dimensions.begin(), dimensions.end(), stays);
    }
};

struct pass_chain {
    std::vector<fft_pass> passes;
    /// The complex elements of each buffer. Each pass reads the latest and writes it or the next.
    extents buffer_sizes;
};

}  // namespace vexlite::detail
