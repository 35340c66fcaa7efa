#pragma once

// The library's own functions of single elements, for work that has branches or loops.

#include <vexlite/expr/pointer.hpp>

namespace vexlite::detail {

/// In `Pattern`, $self is its name, $R the result's type, and $A and $B those of the first two parameters.
template <literal Name, const std::string_view& Pattern, cost Effort, type Result, type... Parameters>
struct library_function {
    static constexpr std::array<type, max_operands> parameters = {Parameters...};

    struct name {
        static constexpr void write(text_writer& out) {
            ((out << Name.view()) << ... << name_of(Parameters));
        }
    };

    struct definition {
        static constexpr void write(text_writer& out) {
            const placeholder values[] = {{"self", static_text<name>},
                                          {"R", name_of(Result)},
                                          {"A", name_of(parameters[0])},
                                          {"B", name_of(parameters[1])}};
            out.expand(Pattern, values);
        }
    };

    static constexpr function_text text = {static_text<name>, static_text<definition>};

    static constexpr typed_node typed(operand_types /*operands*/) {
        return {.value = {.kind = node_kind::call, .result = Result, .effort = Effort, .function = &text},
                .operands = parameters};
    }
};

}  // namespace vexlite::detail
