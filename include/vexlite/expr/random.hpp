#pragma once

// Random numbers as functions of a seed and an index, so they need no state and no memory.

#include <vexlite/expr/expression.hpp>
#include <vexlite/expr/views.hpp>

namespace vexlite {

namespace detail {

template <literal Distribution, type T>
struct random_tag {
    static constexpr typed_node typed(operand_types operands) {
        if (!is_integer(operands[0].value)) return {.value = {}, .error = type_error::needs_integers};
        return {.value = {.result = T, .works_on = T, .name = Distribution.view()},
                .operands = {type::u64, type::u64}};
    }
};

}  // namespace detail

namespace random {

/// The expression of values of a distribution, one for each element of `Index`.
template <detail::literal Distribution, class T, class Index>
using drawn =
    detail::node_expression<detail::random_tag<Distribution, detail::type_of<T>>, Index, std::uint64_t>;

/// Floating values in [0, 1), or integers of the type's whole range. Every device gives the same bits.
template <element T, device_value Index = index_expression>
requires std::integral<T> || std::floating_point<T> drawn<"uniform", T, Index> uniform(
    std::uint64_t seed, const Index& index = element_index()) {
    return detail::make_node<detail::random_tag<"uniform", detail::type_of<T>>>(index, seed);
}

/// Values of mean 0 and variance 1, independent of the uniform ones of the same seed.
template <element T, device_value Index = index_expression>
requires std::floating_point<T> drawn<"normal", T, Index> normal(std::uint64_t seed,
                                                                 const Index& index = element_index()) {
    return detail::make_node<detail::random_tag<"normal", detail::type_of<T>>>(index, seed);
}

}  // namespace random
}  // namespace vexlite
