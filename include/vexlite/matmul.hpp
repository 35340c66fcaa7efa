#pragma once

// Products of matrices and tensors, as expressions.

#include <utility>

#include <vexlite/array_view.hpp>
#include <vexlite/matmul/geometry.hpp>
#include <vexlite/matmul/text.hpp>

namespace vexlite {
namespace detail {

struct matmul_tag {
    static constexpr typed_node typed(operand_types operands) {
        typed_node typed = stage_tag<product_text>::typed(operands);
        typed.value.is_shaped = true;
        return typed;
    }
};

/// Each tile evaluates its factors again, which a function such as sin is too costly for.
constexpr bool is_worth_storing(node_list nodes) {
    for (int k = length_of(nodes) - 1; k >= 0; --k) {
        if (nodes[k].kind == node_kind::stage && !nodes[k].stage->write_functions) {
            k = nodes[k].first;
        } else if (nodes[k].price() >= cost::heavy) {
            return true;
        }
    }
    return false;
}

/// The flat elements under a factor, and in `strides` where it lies among them. Kernels then find a
/// transposed or strided matrix by adding, and choose the order that suits its memory.
template <device_value E>
auto unfolded(const E& e, layout& strides) {
    constexpr bool is_stored = is_worth_storing(nodes_of<expression_of<E>>);
    return as_expression(
        relaid(stored_if<is_stored>(e, unsized, is_stored ? dense_map(shape_of(e)) : nullptr),
               [&](const layout& whole) {
                   const std::uint64_t lowest = whole.size() == 0 ? whole.offset : whole.lowest();
                   strides = {whole.offset - lowest, whole.axes};
                   return layout{lowest, {{whole.span(), 1}}};
               }));
}

/// The order of axes and the shape that make a matrix of a tensor, with the `summed` axes last.
struct matricised {
    VEXLITE_LAZY matricised(const extents& shape, const std::vector<std::ptrdiff_t>& listed) {
        chosen_axes chosen(shape, listed, "tensordot");
        chosen.axes.resize(listed.size());
        for (const std::size_t axis : other_axes(chosen).axes)
            order.push_back(static_cast<std::ptrdiff_t>(axis)), kept.push_back(shape[axis]);
        for (const std::size_t axis : chosen.axes)
            order.push_back(static_cast<std::ptrdiff_t>(axis)), summed.push_back(shape[axis]);
    }

    template <device_value E>
    auto of(const E& e) const {
        return vexlite::reshape(vexlite::transpose(e, order), {product_of(kept), product_of(summed)});
    }

    std::vector<std::ptrdiff_t> order;
    extents kept, summed;
};

}  // namespace detail

/// NumPy's `a @ b`, of matrices, vectors, and batches that broadcast. It has the type that `a * b` has.
template <device_value A, device_value B>
shaped auto matmul(const A& a, const B& b, const matmul_options& options = {}) {
    using namespace detail;
    layout left, right;
    const auto flat_a = unfolded(a, left);
    const auto flat_b = unfolded(b, right);
    return make_node<matmul_tag>(flat_a, flat_b, multiplied(left, right, options));
}

/// Sums the products over `axes_a` of `a` and `axes_b` of `b`, in pairs. The other axes of `a` come first.
template <device_value A, device_value B>
shaped auto tensordot(const A& a, const B& b, const integer_list<std::ptrdiff_t>& axes_a,
                      const integer_list<std::ptrdiff_t>& axes_b, const matmul_options& options = {}) {
    const detail::matricised left(detail::shape_of(a), axes_a), right(detail::shape_of(b), axes_b);
    if (left.summed != right.summed) {
        throw size_error(detail::concat("vexlite: tensordot sums over axes of the lengths ",
                                        detail::describe(left.summed), " and ",
                                        detail::describe(right.summed), "; they must be equal"));
    }
    detail::extents shape = left.kept;
    shape.insert(shape.end(), right.kept.begin(), right.kept.end());
    return vexlite::reshape(vexlite::matmul(left.of(a), vexlite::transpose(right.of(b)), options), shape);
}

/// The same over the last `count` axes of `a` and the first of `b`.
template <device_value A, device_value B>
shaped auto tensordot(const A& a, const B& b, std::size_t count = 2, const matmul_options& options = {}) {
    if (count > detail::max_rank)
        throw size_error("vexlite: tensordot is given more axes than an array has, or fewer than 0");
    integer_list<std::ptrdiff_t> last, first;
    for (std::ptrdiff_t axis = 0, all = static_cast<std::ptrdiff_t>(count); axis < all; ++axis)
        last.push_back(axis - all), first.push_back(axis);
    return vexlite::tensordot(a, b, last, first, options);
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/matmul/stage.hpp>
#endif
