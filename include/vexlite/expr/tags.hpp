#pragma once

// The tags of inner nodes. Each says how its node is typed from its operands.

#include <boost/proto/tags.hpp>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/codegen/typing.hpp>

namespace vexlite::detail {

template <literal Name>
struct operation_tag {
    static constexpr operation entry = *find_operation(Name.view());
    static constexpr typed_node typed(operand_types operands) { return type_operation(entry, operands); }
};

template <type To>
struct cast_tag {
    static constexpr typed_node typed(operand_types operands) { return type_cast(To, operands[0].value); }
};

template <reducer Folds>
struct reduce_tag {
    static constexpr typed_node typed(operand_types operands) {
        return type_reduction(Folds, operands[0].value);
    }
};

struct gather_tag {
    static constexpr typed_node typed(operand_types operands) {
        if (!is_integer(operands[1].value)) return {.value = {}, .error = type_error::needs_integers};
        // Negative indices become huge, so one comparison checks both ends.
        return {.value = {.kind = node_kind::gather, .result = operands[0].value},
                .operands = {operands[0].value, type::u64}};
    }
};

/// For a stage that only moves the elements of its operands, which have their common type.
template <const stage_text& Text, cost Effort, bool IsShaped = false>
struct moving_tag {
    static constexpr typed_node typed(operand_types operands) {
        typed_node typed = {{.kind = node_kind::stage,
                             .result = common_type(operands),
                             .effort = Effort,
                             .is_shaped = IsShaped,
                             .has_view = Text.is_view,
                             .stage = &Text}};
        typed.operands.fill(typed.value.result);
        return typed;
    }
};

/// For a stage that computes. Its operands and result have the type that `+` would give them.
template <const stage_text& Text, cost Effort = cost::looping>
struct stage_tag {
    static constexpr typed_node typed(operand_types operands) {
        const operand_type sum[] = {{promoted(common_type(operands))}};
        return moving_tag<Text, Effort>::typed(sum);
    }
};

/// The meaning of a tag. Proto's operators that have none are left out of the grammar.
template <class Tag>
struct meaning : Tag {};

// clang-format off
template <> struct meaning<boost::proto::tag::plus> : operation_tag<"add"> {};
template <> struct meaning<boost::proto::tag::minus> : operation_tag<"subtract"> {};
template <> struct meaning<boost::proto::tag::multiplies> : operation_tag<"multiply"> {};
template <> struct meaning<boost::proto::tag::divides> : operation_tag<"divide"> {};
template <> struct meaning<boost::proto::tag::modulus> : operation_tag<"modulo"> {};
template <> struct meaning<boost::proto::tag::negate> : operation_tag<"negate"> {};
template <> struct meaning<boost::proto::tag::unary_plus> : operation_tag<"promote"> {};
template <> struct meaning<boost::proto::tag::bitwise_and> : operation_tag<"bit_and"> {};
template <> struct meaning<boost::proto::tag::bitwise_or> : operation_tag<"bit_or"> {};
template <> struct meaning<boost::proto::tag::bitwise_xor> : operation_tag<"bit_xor"> {};
template <> struct meaning<boost::proto::tag::complement> : operation_tag<"complement"> {};
template <> struct meaning<boost::proto::tag::shift_left> : operation_tag<"shift_left"> {};
template <> struct meaning<boost::proto::tag::shift_right> : operation_tag<"shift_right"> {};
template <> struct meaning<boost::proto::tag::less> : operation_tag<"less"> {};
template <> struct meaning<boost::proto::tag::less_equal> : operation_tag<"less_equal"> {};
template <> struct meaning<boost::proto::tag::greater> : operation_tag<"greater"> {};
template <> struct meaning<boost::proto::tag::greater_equal> : operation_tag<"greater_equal"> {};
template <> struct meaning<boost::proto::tag::equal_to> : operation_tag<"equal"> {};
template <> struct meaning<boost::proto::tag::not_equal_to> : operation_tag<"not_equal"> {};
template <> struct meaning<boost::proto::tag::logical_and> : operation_tag<"and"> {};
template <> struct meaning<boost::proto::tag::logical_or> : operation_tag<"or"> {};
template <> struct meaning<boost::proto::tag::logical_not> : operation_tag<"not"> {};
// clang-format on

template <class Tag>
concept node_tag = requires(operand_types operands) {
    { meaning<Tag>::typed(operands) } -> std::same_as<typed_node>;
};

}  // namespace vexlite::detail
