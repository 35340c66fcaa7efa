#pragma once

// Prefix sums of expressions.

#include <vexlite/expr/expression.hpp>
#include <vexlite/expr/reductions.hpp>
#include <vexlite/scan/options.hpp>
#include <vexlite/scan/text.hpp>
#include <vexlite/vector.hpp>

namespace vexlite {

namespace detail {

template <type Sum, const stage_text& Text = scan_text>
struct scan_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type_error error = implicit_conversion_error(operands[0].value, Sum);
        if (error != type_error::none) return {.value = {}, .error = error};
        return {.value = {.kind = node_kind::stage, .result = Sum, .works_on = Sum, .stage = &Text},
                .operands = {Sum}};
    }
};

template <type Sum, class E>
using scanned = node_expression<scan_tag<Sum>, E, stage_setting>;

template <type Sum, device_value E>
scanned<Sum, E> make_scan(const E& e, const scan_options& options) {
    return make_node<scan_tag<Sum>>(e, make_stage(options));
}

template <device_value E, writable_elements Out>
void scan_into(const E& e, Out& out, bool is_exclusive, const value_type_t<Out>& init) {
    scan_options options = {out.size(), is_exclusive};
    if (is_exclusive) options.init = host_number::of(init);
    out = make_scan<type_of<value_type_t<Out>>>(e, options);
}

}  // namespace detail

/// Sets `out[i]` to `e[0] + ... + e[i]`, summed in the type of `out`. `e` may read `out`.
template <device_value E, writable_elements Out>
void inclusive_scan(const E& e, Out&& out) {
    detail::scan_into(e, out, false, {});
}

/// Sets `out[i]` to `init + e[0] + ... + e[i - 1]`.
template <device_value E, writable_elements Out>
void exclusive_scan(const E& e, Out&& out, const value_type_t<Out>& init = {}) {
    detail::scan_into(e, out, true, init);
}

/// The inclusive scan as an expression, in the type of `sum(e)`. An array is flattened.
template <device_value E>
detail::scanned<detail::total_of<E>, E> cumsum(const E& e) {
    detail::stage_setting setting = make_stage(detail::scan_options{});
    if constexpr (shaped<E>) setting.map = detail::dense_map({detail::size_of(e)});
    return detail::make_node<detail::scan_tag<detail::total_of<E>>>(e, setting);
}

/// The same along the one axis in `options.axes`.
template <device_value E>
device_value auto cumsum(const E& e, const axis_options& options) {
    const detail::chosen_axes along = detail::axes_of(e, options, "cumsum");
    if (along.axes.size() != 1)
        throw argument_error(
            detail::concat("vexlite: cumsum takes one axis in .axes, not ", along.axes.size()));
    return detail::make_node<detail::scan_tag<detail::total_of<E>, detail::line_scan_text>>(
        e, detail::shaped_like<E>(detail::line_scan_stage(along), along.shape));
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/scan/lines.hpp>
#include <vexlite/scan/stage.hpp>
#endif
