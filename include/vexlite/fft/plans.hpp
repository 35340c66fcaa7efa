#pragma once

// From a transform's geometry to its passes.

#include <algorithm>
#include <optional>
#include <vector>

#include <vexlite/fft/planner.hpp>

namespace vexlite::detail {

/// One axis of a cosine or sine transform, as a Fourier transform of another sequence.
VEXLITE_LAZY void add_cosine(fft_planner<>& planner, const fft_geometry& geometry, std::size_t axis,
                             tensor from, tensor to) {
    using enum port_sequence;
    const int type = geometry.cosine.type;
    extents shape = geometry.shape;
    for (port* end : {&from.end, &to.end}) {
        const bool is_signal = (end == &from.end) == (type == 2);
        end->sequence = type == 1 ? mirrored : type == 4 ? turned : is_signal ? even_odd : folded;
        end->holds_reals = true;
        end->stored_length = shape[axis];
        end->is_sine = geometry.cosine.is_sine;
        end->scales_ends = geometry.norm == fft_norm::ortho;
    }
    if (type % 2 == 0) to.end.scale *= 2;
    if (type == 1) shape[axis] = geometry.cosine.period(shape[axis]);
    if (type == 4 && shape[axis] % 2 == 0) shape[axis] /= 2;
    type == 4 ? planner.add_complex(shape, {axis}, from, to)
              : planner.add_real(shape, axis, from, to, type == 3);
}

VEXLITE_LAZY pass_chain plan_passes(const fft_geometry& geometry, const fft_limits& limits) {
    fft_planner planner(limits);
    tensor input = {{}, strides_of(geometry.input)};
    const tensor output = {{.scale = geometry.scale()}, strides_of(geometry.output)};
    const extents shape = geometry.complex_shape();
    const std::size_t last = geometry.axes.back();
    const bool is_inverse = geometry.is_inverse();
    std::vector<std::size_t> axes = geometry.axes;
    if (geometry.kind == transform_kind::cosine) {
        for (const std::size_t axis : axes) {
            const tensor next = axis == last ? output : planner.new_tensor(shape, output.strides, true);
            add_cosine(planner, geometry, axis, std::exchange(input, next), next);
        }
        return planner.finish();
    }
    if (geometry.is_real()) axes.pop_back();
    std::erase_if(axes, [&](std::size_t axis) { return shape[axis] == 1; });
    if (!geometry.is_real()) {
        planner.add_complex(shape, axes.empty() ? std::vector{geometry.axes[0]} : axes, input, output,
                            is_inverse);
    } else if (axes.empty()) {
        planner.add_real(geometry.shape, last, input, output, is_inverse);
    } else if (is_inverse) {
        const tensor middle =
            planner.new_tensor(shape, input.strides, false, *std::max_element(axes.begin(), axes.end()));
        planner.add_complex(shape, axes, input, middle, true);
        planner.add_real(geometry.shape, last, middle, output, true);
    } else {
        const tensor middle = planner.new_tensor(shape, output.strides);
        planner.add_real(geometry.shape, last, input, middle, false);
        planner.add_complex(shape, axes, middle, output);
    }
    return planner.finish();
}

/// The spectrum that a convolution multiplies by, divided by its length.
VEXLITE_LAZY pass_chain plan_response(port source, std::uint64_t length, std::uint64_t rows,
                                      const fft_limits& limits) {
    fft_planner planner(limits);
    source.padded_length = length;
    const port result = {.scale = 1 / static_cast<double>(length)};
    const tensor spectrum = rows == 1 ? tensor{result, {1}} : planner.new_tensor({length}, {1});
    planner.add_complex({length}, {0}, {source, {1}}, spectrum);
    // A transform of one point only moves it.
    if (rows > 1)
        planner.add_complex({length / rows, rows, 1}, {2}, {spectrum.end, {rows, 1, 1}},
                            {result, {1, length / rows, 1}});
    return planner.finish();
}

/// The one pass that does `first`, an element-wise expression, then `second`, if their lines are the same
/// and fit on chip.
VEXLITE_LAZY std::optional<pass_chain> plan_both(const fft_geometry& first, const fft_geometry& second,
                                                 const fft_limits& limits) {
    const layout dense = row_major(first.shape);
    if (std::max(first.kind, second.kind) > transform_kind::inverse || first.shape != second.shape ||
        first.axes != second.axes || first.output != dense || second.input != dense ||
        second.output != dense) {
        return std::nullopt;
    }
    pass_chain chain = plan_passes(first, limits);
    fft_pass& pass = chain.passes[0];
    if (chain.passes.size() > 1 || pass.is_bluestein() || pass.plane_rows > 1 || pass.length == 1)
        return std::nullopt;
    pass.has_expression_between = true;
    pass.before_between = pass.out;
    pass.out.conjugates = second.is_inverse();
    pass.out.scale = second.scale();
    return chain;
}

}  // namespace vexlite::detail
