#pragma once

// All of a vector as the argument of a function.

#include <vexlite/array.hpp>
#include <vexlite/expr/pointer.hpp>

namespace vexlite {

/// For a parameter such as `global const float* x`: the elements of `e` in row-major order, as they were
/// before the statement. Anything but a vector or array is evaluated into scratch first, and so are narrow
/// elements, which become float or int.
template <device_value E>
auto pointer(const E& e) {
    using namespace detail;
    constexpr node root = expression_of<E>::root.value;
    if constexpr (root.kind == node_kind::array && root.is_shaped) {
        const array_terminal<root.result> flat = {proto::value(as_expression(e)).memory};
        return vexlite::pointer(as_expression(flat));
    } else {
        constexpr bool is_stored = root.kind != node_kind::array || is_narrow(root.result);
        map_handle shape;
        if constexpr (shaped<E>) shape = dense_map(shape_of(e));
        const auto node = make_node<pointer_tag>(stored_if<is_stored>(e, unsized, shape));
        return device_pointer<std::remove_const_t<decltype(node)>>{node};
    }
}

}  // namespace vexlite
