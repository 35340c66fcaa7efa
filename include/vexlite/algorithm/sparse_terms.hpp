#pragma once

// What stencils and sparse matrices share: each element is a sum of weights times elements of an operand.

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <vexlite/codegen/stage_text.hpp>
#include <vexlite/expr/lower.hpp>
#include <vexlite/runtime/stage.hpp>

namespace vexlite::detail {

template <class Range>
using range_value = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>;

/// The node works on the type in which its weights are stored.
template <const stage_text& Text, type Weight>
struct weighted_sum_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type result = promoted(common_type(operands[0].value, Weight));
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

/// Defines VX_NAME_k for each name.
inline std::string stage_macros(int k,
                                std::initializer_list<std::pair<std::string_view, text_piece>> macros) {
    std::string text;
    for (const auto& [name, value] : macros) text += concat("#define VX_", name, "_", k, " ", value, "\n");
    return text;
}

/// Launches `items` work-items of kernel `name` of stage `k`, whose own arguments `add_own` adds first.
template <std::invocable<built_kernel&> Adder>
void launch_items(bound_statement& statement, int k, const std::string& name, const kernel_layout& layout,
                  const std::string& settings, std::uint64_t items, const Adder& add_own) {
    context_state& home = statement.home;
    for (;;) {
        const std::size_t group = std::bit_floor(std::min<std::size_t>(
            home.tuned.is_gpu_shaped ? 128 : 1, group_limit_of(home, statement.builds())));
        built_kernel& kernel = build_stage_kernel(statement, k, name, layout,
                                                  concat("#define VX_GROUP_SIZE ", group, "\n", settings));
        kernel.rewind();
        add_own(kernel);
        set_operands(kernel, statement, layout.long_indices);
        if (home.commands.try_launch_groups(kernel, divide_up(items, group), group)) return;
        note_refused_group(home, statement.builds(), group, kernel.group_limit());
    }
}

// An operand is evaluated once for each term that reads it. One that costs much goes through scratch instead.

inline constexpr std::string_view stored_operand_pattern =
    R"(kernel void vx_fixed_group store_operand(const vx_index n, const uint trips, global vx_stored_$scalar* stored,
        VX_PARAMETERS) {
    vx_index i = (vx_index)vx_get_global_id(0) * trips * VX_WIDTH;
    for (uint trip = 0; trip < trips && i + VX_WIDTH <= n; ++trip, i += VX_WIDTH) {
        vx_store_$pack(stored + i, 1, 1, frame${k}n(VX_ARGUMENTS, i));
    }
#if VX_WIDTH > 1
    for (i = n - n % VX_WIDTH; vx_get_global_id(0) == 0 && i < n; ++i) {
        vx_store_$scalar(stored + i, 1, 0, frame$k(VX_ARGUMENTS, i));
    }
#endif
}
)";

inline constexpr stage_text stored_operand_text = {.write_kernels = write_pattern<stored_operand_pattern>};

struct stored_operand_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type stored = operands[0].value == type::boolean ? type::i32 : operands[0].value;
        return {.value = {.kind = node_kind::stage, .result = stored, .stage = &stored_operand_text},
                .operands = {stored}};
    }
};

/// A template, so that only programs that use it compile it.
template <class Stage = stage>
class stored_operand final : public Stage {
public:
    /// `size` is what an operand without one is given.
    explicit stored_operand(std::uint64_t size) : size_(size) {}

    std::pair<std::uint64_t, std::uint64_t> sizes(std::uint64_t given) const override {
        const std::uint64_t size = given == unsized ? size_ : given;
        return {size, size};
    }

    bool equals(const stage_request& other) const override {
        return size_ == static_cast<const stored_operand&>(other).size_;
    }

    bool run(bound_statement& statement, int k, bool /*may_store_targets*/) const override {
        const std::uint64_t size = statement.arguments[k].size;
        const numbered_buffer& stored = borrow_result(statement, k);
        if (size == 0) return false;

        const bool is_capped = statement.home.compiler.habits().loop_budget != no_limit;
        const int width = is_capped ? 1 : pack_width(statement.home, statement.nodes);
        const kernel_layout layout = {width, needs_long_indices(statement)};
        const std::uint64_t trips = is_capped || statement.home.tuned.is_gpu_shaped ? 1 : 1024;
        share_pointers(statement);
        trace_alignment(statement, layout.width);
        launch_items(statement, k, "store_operand", layout, "", divide_up(size, trips * layout.width),
                     [&](built_kernel& kernel) {
                         kernel.add_index(size, layout.long_indices);
                         kernel.add_uint(trips);
                         kernel.add(stored);
                     });
        return false;
    }

private:
    std::uint64_t size_;
};

/// Whether an expression only scales and adds at most `max_vectors` vectors.
constexpr bool is_cheap(node_list nodes, int max_vectors) {
    int vectors = 0;
    for (const node& n : nodes) {
        vectors += n.kind == node_kind::array || n.kind == node_kind::slice ? 1 : 0;
        const bool is_arithmetic = n.name == "add" || n.name == "subtract" || n.name == "negate" ||
                                   n.name.find("multiply") != std::string_view::npos;
        if (n.kind == node_kind::operation ? !is_arithmetic
                                           : n.kind > node_kind::cast && n.kind != node_kind::reverse)
            return false;
    }
    return vectors <= max_vectors;
}

/// `e` in the form in which many terms read it best.
template <int MaxVectors, device_value E>
auto for_many_reads(const E& e, std::uint64_t size) {
    if constexpr (is_cheap(nodes_of<expression_of<E>>, MaxVectors)) {
        return as_expression(e);
    } else {
        return make_node<stored_operand_tag>(e, stage_setting_for<stored_operand<>, E>(size));
    }
}

template <const stage_text& Text, type Weight, int MaxVectors, class E>
using weighted_sum =
    node_expression<weighted_sum_tag<Text, Weight>,
                    decltype(for_many_reads<MaxVectors>(std::declval<const E&>(), 0)), stage_setting>;

}  // namespace vexlite::detail
