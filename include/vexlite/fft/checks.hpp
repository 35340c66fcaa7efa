#pragma once

// From a user's options to a geometry.

#include <algorithm>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/fft/factors.hpp>
#include <vexlite/fft/geometry.hpp>
#include <vexlite/fft/pass.hpp>
#include <vexlite/runtime/opencl.hpp>

namespace vexlite::detail {

VEXLITE_LAZY extents checked_shape(transform_kind kind, const fft_options& options,
                                   std::uint64_t input_size) {
    extents shape(options.shape.begin(), options.shape.end());
    if (shape.empty()) {
        if (input_size == unsized)
            throw size_error("vexlite: an FFT needs a .shape, or an operand with a size");
        shape = {kind == transform_kind::real_inverse && input_size > 0 ? 2 * (input_size - 1) : input_size};
    }
    check_shape_fits(shape, "the FFT");
    return shape;
}

VEXLITE_LAZY std::vector<std::size_t> checked_axes(const fft_options& options, const extents& shape) {
    std::vector<std::size_t> axes = resolve_axes(options.axes, shape, "the FFT");
    for (const std::size_t axis : axes) {
        if (shape[axis] > 0) continue;
        throw size_error(concat("vexlite: the FFT's axis ", axis, " has zero length in the shape ",
                                describe(shape), "; at least 1 point is needed"));
    }
    return axes;
}

VEXLITE_LAZY layout checked_layout(const std::vector<std::size_t>& given, const extents& shape,
                                   const char* name) {
    layout array = row_major(shape);
    if (!given.empty() && given.size() != shape.size()) {
        throw size_error(concat("vexlite: the FFT has ", given.size(), " ", name, " for the ", shape.size(),
                                " axes of ", describe(shape)));
    }
    for (std::size_t axis = 0; axis < given.size(); ++axis) {
        array.axes[axis].stride = static_cast<std::int64_t>(given[axis]);
        if (given[axis] <= max_elements / std::max<std::uint64_t>(shape[axis], 1)) continue;
        throw size_error(concat("vexlite: the FFT's ", name, " ", describe({given.begin(), given.end()}),
                                " reach beyond the limit of ", max_elements,
                                " elements; strides cannot be negative"));
    }
    return array;
}

VEXLITE_LAZY std::uint64_t checked_input_size(const layout& input, bool is_dense, const extents& shape,
                                              std::uint64_t given) {
    if (given == unsized) return input.span();
    if (is_dense ? given == input.span() : given >= input.span()) return given;
    throw size_error(concat(
        "vexlite: the FFT's input has ", given, " elements, but its shape ", describe(shape),
        is_dense ? "" : concat(" with strides ", describe(strides_of(input))), " needs ", input.span()));
}

/// Each axis must step past all that the shorter strides cover. The last row keeps its padding.
VEXLITE_LAZY std::uint64_t checked_output_size(const layout& output, const extents& shape) {
    if (output.size() == 0) return 0;
    std::vector<axis> axes = output.axes;
    std::sort(axes.begin(), axes.end(), [](const axis& a, const axis& b) { return a.stride < b.stride; });
    std::uint64_t size = 1, covered = 1;
    for (const axis& each : axes) {
        if (each.extent > 1 && static_cast<std::uint64_t>(each.stride) < covered) {
            throw size_error(concat("vexlite: the FFT's output_strides ", describe(strides_of(output)),
                                    " overlap or interleave for the shape ", describe(shape), ": the stride ",
                                    each.stride, " must be at least ", covered));
        }
        covered += (each.extent - 1) * each.stride;
        size = std::max(size, each.extent * each.stride);
    }
    return size;
}

template <class>
fft_geometry make_geometry(transform_kind kind, const fft_options& options, std::uint64_t input_size) {
    fft_geometry geometry = {kind, options.norm, checked_shape(kind, options, input_size)};
    geometry.axes = checked_axes(options, geometry.shape);
    const extents input = kind == transform_kind::real_inverse ? geometry.complex_shape() : geometry.shape;
    const extents output = kind == transform_kind::real_forward ? geometry.complex_shape() : geometry.shape;
    geometry.input = checked_layout(options.input_strides, input, "input_strides");
    geometry.output = checked_layout(options.output_strides, output, "output_strides");
    geometry.input_size =
        checked_input_size(geometry.input, options.input_strides.empty(), input, input_size);
    geometry.output_size = checked_output_size(geometry.output, output);
    return geometry;
}

VEXLITE_DECL std::uint64_t least_fast_length(std::uint64_t n) { return fast_lengths_from(n).front(); }

}  // namespace vexlite::detail
