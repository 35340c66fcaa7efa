#pragma once

// A convolution's own kernel is the direct sum. Overlap-save is a pass of the FFT.

#include <vexlite/fft/pass_text.hpp>

namespace vexlite {

/// Which results `convolve` keeps, as SciPy's `mode`: all; those in the middle, as many as the signal has; or
/// those that need no zeros beyond the ends.
enum class convolution : std::uint8_t { full, same, valid };

namespace detail {

/// An item takes `steps` packs of one row. Result j of a row is number `first` + j of the full convolution.
inline constexpr std::string_view direct_convolution = R"(
#ifdef SUMS_DIRECTLY
vx_inline $T summed(VX_PARAMETERS, const vx_index start, const vx_index n, const vx_index taps, const vx_index at) {
    $T sum = vx_zero_$scalar;
    for (vx_index t = at < n ? 0 : at - n + 1; t < taps && t <= at; ++t)
        sum = vx_add_$scalar(sum, vx_multiply_$scalar(frame$k_1(VX_ARGUMENTS, t), frame$k(VX_ARGUMENTS, vx_guarded_index(start + at - t))));
    return sum;
}

kernel void vx_fixed_group convolve(const vx_index n, const vx_index taps, const vx_index first, const vx_index count,
        const vx_index rows, const vx_index items, const vx_index steps, VX_PARAMETERS) {
    const vx_index id = (vx_index)vx_get_global_id(0), row = id / items;
    for (vx_index step = 0; step < steps && row < rows; ++step) {
        const vx_index j = (VX_GROUP_SIZE > 1 ? step * items + id % items : id % items * steps + step) * VX_WIDTH, at = first + j;
        if (j >= count) break;
        if (at + 1 < taps || at + VX_WIDTH > n || j + VX_WIDTH > count) {
            for (uint lane = 0; lane < VX_WIDTH && j + lane < count; ++lane)
                VX_WRITE(row * count + j + lane, summed(VX_ARGUMENTS, row * n, n, taps, at + lane));
            continue;
        }
        vx_$pack sum = vx_zero_$pack;
        for (vx_index t = 0; t < taps; ++t) {
            const vx_$pack x = frame${k}n(VX_ARGUMENTS, vx_guarded_index(row * n + at - t));
            sum = vx_add_$pack(sum, vx_multiply_$pack(vx_spread_$pack(frame$k_1(VX_ARGUMENTS, t)), x));
        }
        VX_WRITE_PACK(row * count + j, sum);
    }
}
#endif
)";

constexpr void write_convolution(text_writer& out, node_list nodes, int k) {
    fill_node(out, direct_convolution, nodes, k);
    write_pass_vocabulary(out, nodes, k);
}

inline constexpr stage_text convolution_text = {.write_kernels = write_convolution};

template <class Lazy>
struct shared_text<&convolution_text, Lazy> : pass_parts<std::void_t<Lazy>> {};

struct convolution_sizes {
    std::uint64_t rows, length, taps;
    /// The results that are kept of each row's full convolution.
    std::uint64_t first, count;

    bool operator==(const convolution_sizes&) const = default;
};

VEXLITE_LAZY stage_setting make_stage(const convolution_sizes& sizes);

}  // namespace detail

}  // namespace vexlite
