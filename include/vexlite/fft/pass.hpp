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
    /// Stores the half spectrum from lines that hold each of its values or the mirror image.
    reflected,
};

/// How the sequence that is transformed is made from what memory holds, or the other way round.
enum class port_sequence : std::uint8_t {
    plain,
    /// The even samples, then the odd ones backwards: the signal of a cosine transform of type 2 or 3
    /// (Makhoul, 1980).
    even_odd,
    /// Its spectrum: values k and N - k are the two parts of one value of the half spectrum, turned.
    folded,
    /// Type 1: a signal and its mirror image, or one part of their half spectrum.
    mirrored,
    /// Type 4: turned on the way in and on the way out, and for an even N in pairs.
    turned,
    /// The overlapping blocks of a convolution. Real ones go two to a complex line.
    blocks,
    /// Its kernel, padded with zeros.
    taps,
    /// Bluestein's filter, which is made from nothing. The chirp itself is left behind the filter's spectrum.
    chirp,
};

constexpr bool is_cosine(port_sequence sequence) {
    return sequence > port_sequence::plain && sequence < port_sequence::blocks;
}

/// An end of a Bluestein convolution that is too long for one pass. The chirp lies behind the response.
enum class port_chirp : std::uint8_t { none, pad, crop };

/// One end of a pass. The value at `position` of a line is at the line's offset + position * axis_stride.
struct port {
    int buffer = outside;
    std::uint64_t axis_stride = 1;
    /// The positions between a line's successive elements.
    std::uint64_t step = 1;
    port_form form = port_form::complex;
    port_chirp chirp = port_chirp::none;
    bool conjugates = false;
    double scale = 1;
    /// The length that `form` refers to, and the lengths before and after a chirp's padding.
    std::uint64_t real_length = 0;
    std::uint64_t chirp_length = 0;
    std::uint64_t padded_length = 0;

    port_sequence sequence = port_sequence::plain;
    bool holds_reals = false;
    /// The values that memory holds of a sequence.
    std::uint64_t stored_length = 0;
    bool is_sine = false;
    /// Whether a factor of the square root of 2 at its ends makes a cosine transform orthogonal.
    bool scales_ends = false;
    /// Of blocks: the positions before the first stored one, from one to the next, and in a row of them.
    std::uint64_t lead = 0, hop = 0, pitch = 0;

    bool is_plain() const {
        return form == port_form::complex && chirp == port_chirp::none && sequence == port_sequence::plain &&
               !holds_reals;
    }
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
    /// Its step in the response, of which a pass that `filters` may meet a part in each line.
    std::uint64_t response_weight = 0;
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
    /// Above 1, the line is a row-major plane, and both its axes are transformed.
    std::uint64_t plane_rows = 1;
    /// The line enters as the `length` + 1 values of a half spectrum, and becomes the spectrum of `pairs`.
    bool tangles = false;
    /// The line holds `pairs`, and leaves as the `length` + 1 values of a half spectrum.
    bool untangles = false;
    /// The line is an `even_odd` sequence, and leaves in the signal's order.
    bool interleaves = false;
    /// The line is transformed, multiplied by the response, and transformed back.
    bool filters = false;
    std::uint64_t response_step = 1;
    /// Frequency k of the response is in row k % `response_rows`.
    std::uint64_t response_rows = 1;
    /// The line is transformed, leaves through this port and re-enters without touching memory, and is
    /// transformed again.
    bool has_expression_between = false;
    port before_between = {};

    bool is_bluestein() const { return work_length != length; }
    bool transforms_twice() const { return is_bluestein() || filters || has_expression_between; }
    bool has_twiddle() const { return next_length > 1; }
    std::uint64_t twiddle_length() const { return done_length * length * next_length; }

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
        const bool is_whole_cosine = is_cosine(in.sequence) && out.holds_reals;
        return (is_whole_cosine || (in.is_plain() && out.is_plain() && !tangles && !untangles)) &&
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
