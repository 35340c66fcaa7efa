#pragma once

// Expressions of the position, and expressions read at other positions.

#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/expr/expression.hpp>

namespace vexlite {

namespace detail {

inline std::uint64_t checked_count(std::uint64_t count, const char* what) {
    if (count > max_elements) {
        throw size_error(concat("vexlite: ", what, " is ", count, ", beyond the limit of ", max_elements));
    }
    return count;
}

}  // namespace detail

using index_expression = expression_of<detail::position_terminal>;

/// Each element's position, as a signed 64-bit integer. It takes its size from the statement.
inline index_expression element_index() { return detail::as_expression(detail::position_terminal{}); }

/// The positions 0 to `size` - 1.
inline index_expression element_index(std::size_t size) {
    return detail::as_expression(
        detail::position_terminal{detail::checked_count(size, "the size of element_index")});
}

/// Each element's index along one axis of the statement, as a signed 64-bit integer.
inline expression_of<detail::coordinate_terminal> coordinate(std::ptrdiff_t axis) {
    return detail::as_expression(detail::coordinate_terminal{axis});
}

/// Element i is `e[indices[i]]`. An index out of range gives 0, and an error at the next synchronisation.
template <device_value E, device_value Indices>
detail::node_expression<detail::gather_tag, E, Indices> gather(const E& e, const Indices& indices) {
    return detail::make_node<detail::gather_tag>(e, indices);
}

}  // namespace vexlite
