#pragma once

// NumPy's helpers around the FFT.

#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/expr/functions.hpp>
#include <vexlite/expr/views.hpp>
#include <vexlite/fft.hpp>

namespace vexlite {

/// The least length from `n` on whose only prime factors are 2, 3, 5 and 7.
inline std::size_t next_fast_size(std::size_t n) {
    return detail::least_fast_length(detail::checked_count(n, "the length for next_fast_size"));
}

namespace detail {

template <std::floating_point T>
T frequency_step(std::size_t n, double spacing) {
    if (spacing == 0) throw size_error("vexlite: frequencies need a spacing that is not 0");
    return n == 0 ? 0 : static_cast<T>(1 / (static_cast<double>(n) * spacing));
}

/// The most axes that one shift moves.
inline constexpr std::size_t max_shifted_axes = 4;

template <device_value E>
auto shifted(const E& e, const fft_options& options, bool is_inverse) {
    // Unlike a transform, a shift has a meaning along an axis of no points.
    fft_options filled = {.shape = options.shape, .axes = options.axes};
    const std::uint64_t size = size_of(e);
    if (filled.shape.empty() && size == 0) filled.shape = {0};
    const bool is_empty =
        std::count(filled.shape.begin(), filled.shape.end(), 0U) > 0 && (size == 0 || size == unsized);
    for (std::size_t& length : filled.shape) length = is_empty ? 1 : length;
    const fft_geometry geometry = make_geometry(transform_kind::forward, filled, is_empty ? unsized : size);
    if (geometry.axes.size() > max_shifted_axes) {
        throw size_error(concat("vexlite: a shift moves at most ", max_shifted_axes, " axes, not ",
                                geometry.axes.size(), "; shift the others in a second call"));
    }
    const index_expression position = element_index(is_empty ? 0 : geometry.input_size);
    // How far the source of each element lies from it along one axis; unused axes have length 1.
    const auto offset = [&](std::size_t which) {
        const auto [extent, stride] =
            which < geometry.axes.size() ? geometry.input.axes[geometry.axes[which]] : axis{1, 1};
        const auto length = static_cast<std::int64_t>(extent);
        const std::int64_t ahead = is_inverse ? length / 2 : (length + 1) / 2;
        return where(position % (length * stride) < (length - ahead) * stride, ahead * stride,
                     (ahead - length) * stride);
    };
    return gather(e, position + offset(0) + offset(1) + offset(2) + offset(3));
}

}  // namespace detail

/// The frequency of each of the `n` values of `fft`, for samples `spacing` apart.
template <std::floating_point T = double>
device_value auto fftfreq(std::size_t n, double spacing = 1) {
    const index_expression k = element_index(n);
    const auto length = static_cast<std::int64_t>(n);
    return cast<T>(where(k < (length + 1) / 2, k, k - length)) * detail::frequency_step<T>(n, spacing);
}

/// The frequency of each of the n / 2 + 1 values of `rfft`.
template <std::floating_point T = double>
device_value auto rfftfreq(std::size_t n, double spacing = 1) {
    return cast<T>(element_index(n == 0 ? 0 : n / 2 + 1)) * detail::frequency_step<T>(n, spacing);
}

/// Moves frequency 0 to the middle of each of `options.axes` of the row-major `options.shape`.
template <device_value E>
device_value auto fftshift(const E& e, const fft_options& options = {}) {
    return detail::shifted(e, options, false);
}

/// Undoes `fftshift`.
template <device_value E>
device_value auto ifftshift(const E& e, const fft_options& options = {}) {
    return detail::shifted(e, options, true);
}

}  // namespace vexlite
