#pragma once

// Evaluating the distributed stages of an expression one by one, each into an array of its own. That is for
// a statement in which one of them works along axis 0, or is read across it.

#include <tuple>

#include <vexlite/mpi/arrays/transforms.hpp>

namespace vexlite::detail::ranks {

template <class Tag>
struct across_rows {};

template <reducer Folds>
struct across_rows<axis_reduction_tag<Folds>> {
    template <class E>
    static handle<slab> evaluate(world& ranks, const E& e, const handle<slab>& /*destination*/) {
        if constexpr (Folds == reducer::variance) {
            return variance_across(ranks, proto::child_c<0>(e), options_of<chosen_axes>(e));
        } else {
            return fold_across<Folds>(ranks, proto::child_c<0>(e), options_of<chosen_axes>(e));
        }
    }
};

template <type Sum, const stage_text& Text>
struct across_rows<scan_tag<Sum, Text>> {
    template <class E>
    static handle<slab> evaluate(world& ranks, const E& e, const handle<slab>& /*destination*/) {
        return scan_across<Sum>(ranks, proto::child_c<0>(e),
                                std::same_as<scan_tag<Sum, Text>, scan_tag<Sum>>);
    }
};

template <transform_kind Kind>
struct across_rows<transform_tag<Kind>> {
    template <class E>
    static handle<slab> evaluate(world& ranks, const E& e, const handle<slab>& destination) {
        return transform_across<Kind, E::root.value.works_on>(ranks, proto::child_c<0>(e),
                                                              options_of<fft_call>(e), destination);
    }
};

template <>
struct across_rows<matmul_tag> {
    template <class E>
    static handle<slab> evaluate(world& ranks, const E& e, const handle<slab>& /*destination*/) {
        return multiply_across(ranks, e);
    }
};

/// The flat result of a stage whose operands have no distributed stage.
template <class E>
handle<slab> result_of_stage(world& ranks, const E& e, const handle<slab>& destination) {
    using tag = typename E::proto_tag;
    const stage& request = *setting_of(e).request;
    const row_rule rule = rule_for<tag>::of(request, shape_of(proto::child_c<0>(e)));
    if constexpr (requires { across_rows<tag>::evaluate(ranks, e, destination); }) {
        if (rule.crosses) return across_rows<tag>::evaluate(ranks, e, destination);
    }
    return with_operands(e, [&](const auto&... operands) {
        std::array<std::uint64_t, sizeof...(operands)> sizes = {size_of(operands)...};
        const slab_terminal<stored_as<E>> result =
            scratch_array<stored_as<E>>(ranks, {rule.rows, per_row(request.size(sizes), rule.rows)});
        if (try_assign(ranks, std::tuple(result), with_parts(e, {.map = result.map}, operands...)))
            return result.held;
        // Only a periodic stencil comes here, which needs an operand that it can read around the ends of.
        if constexpr (is_same_text<E::root.value.stage, &stencil_text>) {
            try_assign(
                ranks, std::tuple(result),
                with_parts(e, {.map = result.map}, evaluated<stored_as<child_of<E, 0>>>(ranks, operands)...));
        }
        return result.held;
    });
}

/// `e` without distributed stages. If it is one, that may use the `destination`.
template <class E>
auto staged(world& ranks, const E& e, const handle<slab>& destination = {}) {
    if constexpr (!has_distributed_stage<E>) {
        return e;
    } else {
        // Braces fix the order, which must be the same on all ranks.
        auto rebuilt = with_operands(e, [&](const auto&... each) {
            return std::apply([&](const auto&... operands) { return with_parts(e, {}, operands...); },
                              std::tuple{staged(ranks, each)...});
        });
        if constexpr (kind_of<E> == node_kind::stage) {
            return as_expression(slab_terminal<stored_as<E>>{
                {}, result_of_stage(ranks, rebuilt, destination), setting_of(e).map});
        } else {
            return rebuilt;
        }
    }
}

}  // namespace vexlite::detail::ranks
