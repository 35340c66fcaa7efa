#pragma once

// Prefix sums of expressions.

#include <cstdint>

#include <vexlite/algorithm/scan_runner.hpp>
#include <vexlite/algorithm/scan_text.hpp>
#include <vexlite/expr/expression.hpp>
#include <vexlite/expr/reductions.hpp>
#include <vexlite/vector.hpp>

namespace vexlite {

namespace detail {

template <type Sum>
struct scan_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type_error error = implicit_conversion_error(operands[0].value, Sum);
        if (error != type_error::none) return {.value = {}, .error = error};
        return {.value = {.kind = node_kind::stage, .result = Sum, .works_on = Sum, .stage = &scan_text},
                .operands = {Sum}};
    }
};

template <type Sum, class E>
using scanned = node_expression<scan_tag<Sum>, E, stage_setting>;

template <type Sum, device_value E>
scanned<Sum, E> make_scan(const E& e, const scan_settings& settings, std::uint64_t size) {
    return make_node<scan_tag<Sum>>(e, stage_setting_for<scan_request, E>(settings, size));
}

template <device_value E, writable_elements Out>
void scan_into(const E& e, Out& out, bool is_exclusive, const value_type_t<Out>& init) {
    constexpr type sum = type_of<value_type_t<Out>>;
    scan_settings settings = {is_exclusive};
    if (is_exclusive) terminal_of(init).bind(settings.init);
    out = make_scan<sum>(e, settings, out.size());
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

/// The inclusive scan as an expression, in the type of `sum(e)`.
template <device_value E>
detail::scanned<detail::total_of<E>, E> cumsum(const E& e) {
    return detail::make_scan<detail::total_of<E>>(e, {}, detail::unsized);
}

}  // namespace vexlite
