#pragma once

// NumPy's helpers around the FFT.

#include <vector>

#include <vexlite/borders.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/expr/functions.hpp>
#include <vexlite/expr/views.hpp>
#include <vexlite/fft.hpp>

namespace vexlite {

/// The least length from `n` on whose only prime factors are 2, 3, 5 and 7.
inline std::size_t next_fast_size(std::size_t n) {
    return detail::host_size(
        detail::least_fast_length(detail::checked_count(n, "the length for next_fast_size")));
}

namespace detail {

template <std::floating_point T>
T frequency_step(std::size_t n, double spacing) {
    if (spacing == 0) throw size_error("vexlite: frequencies need a spacing that is not 0");
    return n == 0 ? 0 : static_cast<T>(1 / (static_cast<double>(n) * spacing));
}

/// A vector's result is flat.
using flat_border_tag = moving_tag<border_text, cost::moderate>;

template <device_value E>
auto shifted(const E& e, const fft_options& options, bool is_inverse) {
    axis_options given = {options.shape, options.axes};
    if constexpr (!shaped<E>) {
        const std::uint64_t size = size_of(e);
        if (given.shape.empty() && size != unsized) given.shape = {size};
        if (size != unsized && size != product_of({given.shape.begin(), given.shape.end()}))
            throw size_error(concat("vexlite: the shift's operand has ", size,
                                    " elements, which is not the shape ", describe(given.shape)));
    }
    const chosen_axes chosen = axes_of(e, given, "the shift");
    std::vector<moved_axis> axes = unmoved(chosen.shape);
    for (const std::size_t a : chosen.axes) {
        const auto half = static_cast<std::int64_t>(chosen.shape[a] / 2);
        shift_axis(axes[a], is_inverse ? -half : half, boundary::periodic);
    }
    return make_node<flat_border_tag>(e, shaped_like<E>(make_stage(std::move(axes)), chosen.shape));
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

/// Moves frequency 0 to the middle of each of `options.axes`.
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
