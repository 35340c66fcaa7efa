#pragma once

// Convolution along the last axis, as an expression.

#include <algorithm>

#include <vexlite/array_view.hpp>
#include <vexlite/convolution/text.hpp>

namespace vexlite {

namespace detail {

struct convolution_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type result = floating(common_type(operands));
        return {.value = {.kind = node_kind::stage,
                          .result = result,
                          .works_on = complex_of(result),
                          .stage = &convolution_text},
                .operands = {result, result}};
    }
};

VEXLITE_LAZY stage_setting convolved(extents signal, const extents& kernel, convolution mode,
                                     bool is_shaped) {
    if (signal.empty() || kernel.size() != 1) {
        throw size_error(
            concat("vexlite: convolve takes a signal with an axis and a kernel of one axis, not the shapes ",
                   describe(signal), " and ", describe(kernel), "; vx::stencil filters along several"));
    }
    const std::uint64_t length = signal.back(), taps = kernel[0], shorter = std::min(length, taps);
    std::uint64_t first = 0, count = length + taps - 1;
    if (mode == convolution::same) first = (taps - 1) / 2, count = length;
    if (mode == convolution::valid) first = shorter - 1, count -= 2 * first;
    signal.back() = 1;
    const std::uint64_t rows = product_of(signal);
    signal.back() = shorter == 0 ? 0 : count;
    stage_setting setting = make_stage(convolution_sizes{rows, length, taps, first, signal.back()});
    if (is_shaped) setting.map = checked_map(signal);
    return setting;
}

}  // namespace detail

/// Each row of `signal` convolved with `kernel`, as SciPy's `oaconvolve`. Integers become double.
template <device_value E, device_value Kernel>
detail::node_expression<detail::convolution_tag, E, Kernel, detail::stage_setting> convolve(
    const E& signal, const Kernel& kernel, convolution mode = convolution::full) {
    return detail::make_node<detail::convolution_tag>(
        signal, kernel,
        detail::convolved(detail::shape_of(signal), detail::shape_of(kernel), mode,
                          shaped<E> || shaped<Kernel>));
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/convolution/stage.hpp>
#endif
