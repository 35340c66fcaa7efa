#pragma once

// What stencils and sparse matrices share: each element is a sum of weights times elements of an operand.

#include <iterator>
#include <utility>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/expr/lower.hpp>

namespace vexlite::detail {

template <class Range>
using range_value = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>;

/// The node works on the type in which its weights are stored.
template <const stage_text& Text, type Weight>
struct weighted_sum_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type result = promoted(common_type(operands[0].value, computed_as(Weight)));
        return {.value = {.kind = node_kind::stage, .result = result, .works_on = Weight, .stage = &Text},
                .operands = {result}};
    }
};

/// As `fill_node`. $factor is the type that weights take, and $times the hook that applies one.
constexpr void fill_terms(text_writer& out, std::string_view pattern, node_list nodes, int k,
                          lanes width = lanes::one) {
    const node& n = nodes[k];
    const type factor = is_complex(n.works_on) ? n.result : real_of(n.result);
    fill_node(out, pattern, nodes, k, width,
              {{"factor", name_of(factor)}, {"times", factor == n.result ? "multiply" : "multiply_real"}});
}

inline constexpr std::string_view add_term_pattern =
    "#define ADD_TERM_$k$n(total, x, weight) total = vx_add_$type(total, vx_$times_$type(x, "
    "vx_to_$factor_$work$n(weight)))\n";

// An operand is evaluated once for each term that reads it. One that costs much goes through scratch instead.

inline constexpr std::string_view stored_operand_pattern =
    R"(kernel void vx_fixed_group store_operand(const vx_index n, const vx_index iterations, VX_PARAMETERS) {
    vx_index i = (vx_index)vx_get_global_id(0) * iterations * VX_WIDTH;
    for (vx_index iteration = 0; iteration < iterations && i + VX_WIDTH <= n; ++iteration, i += VX_WIDTH)
        VX_WRITE_PACK(i, frame${k}n(VX_ARGUMENTS, i));
#if VX_WIDTH > 1
    for (i = n - n % VX_WIDTH; vx_get_global_id(0) == 0 && i < n; ++i) VX_WRITE(i, frame$k(VX_ARGUMENTS, i));
#endif
}
)";

inline constexpr stage_text stored_operand_text = {.write_kernels = write_pattern<stored_operand_pattern>,
                                                   .fuses = fusion::never};

struct stored_operand_tag {
    static constexpr typed_node typed(operand_types operands) {
        const operand_type stored[] = {{operands[0].value == type::boolean ? type::i32 : operands[0].value}};
        return moving_tag<stored_operand_text, cost::looping>::typed(stored);
    }
};

/// `size` is what an operand without one is given.
VEXLITE_LAZY stage_setting storing_stage(std::uint64_t size);

/// Whether an expression only scales and adds at most `max_vectors` vectors.
constexpr bool is_cheap(node_list nodes, int max_vectors) {
    int vectors = 0;
    for (const node& n : nodes) {
        vectors += n.is_vector() ? 1 : 0;
        if (n.price() > cost::linear || (n.kind == node_kind::stage && n.is_shaped)) return false;
    }
    return vectors <= max_vectors;
}

template <bool IsStored, device_value E>
auto stored_if(const E& e, std::uint64_t size, const map_handle& shape) {
    if constexpr (IsStored) {
        stage_setting setting = storing_stage(size);
        setting.map = shape;
        return make_node<stored_operand_tag>(e, setting);
    } else {
        return as_expression(e);
    }
}

/// `e` in the form in which many terms read it best.
template <int MaxVectors, device_value E>
auto for_many_reads(const E& e, std::uint64_t size, const map_handle& shape = {}) {
    return stored_if<!is_cheap(nodes_of<expression_of<E>>, MaxVectors)>(e, size, shape);
}

/// Whether each read of an expression would repeat the text of a weighted sum.
constexpr bool sums_inline(node_list nodes) {
    for (int k = length_of(nodes) - 1; k >= 0; --k) {
        if (nodes[k].kind != node_kind::stage) continue;
        if (!nodes[k].stage->write_functions)
            k = nodes[k].first;
        else if (nodes[k].price() == cost::looping)
            return true;
    }
    return false;
}

template <const stage_text& Text, type Weight, int MaxVectors, class E>
using weighted_sum =
    node_expression<weighted_sum_tag<Text, Weight>,
                    decltype(for_many_reads<MaxVectors>(std::declval<const E&>(), 0)), stage_setting>;

}  // namespace vexlite::detail

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/terms/stage.hpp>
#endif
