#pragma once

// Reading the pieces of a VEXLITE_FUNCTION.

#include <algorithm>

#include <vexlite/codegen/text.hpp>
#include <vexlite/codegen/types.hpp>
#include <vexlite/codegen/typing.hpp>

namespace vexlite::detail {

/// The type in a declaration such as `const unsigned int n`. Complex values are `float2` and `double2`.
constexpr type declared_type(std::string_view declaration) {
    if (declaration.find_first_of("*[&") != std::string_view::npos) return type::invalid;
    type found = type::invalid;
    bool is_unsigned = false;
    std::size_t position = 0;
    for (auto word = next_word(declaration, position); !word.empty();
         word = next_word(declaration, position)) {
        if (word == "unsigned") is_unsigned = true;
        if (found != type::invalid) continue;
        if (word == "float2") found = type::c32;
        if (word == "double2") found = type::c64;
        if (word == "size_t") found = type::u64;
        if (type_named(word) <= type::f64) found = type_named(word);
    }
    return is_unsigned ? integer_of(found == type::invalid ? 4 : bytes_of(found), false) : found;
}

struct parameter_types {
    std::array<type, max_operands> types = {};
    std::array<bool, max_operands> is_pointer = {};
    std::size_t count = 0;
    bool is_valid = true;
};

/// All of it if there is no star. With g++'s -fsanitize=undefined, `string_view::find` is no constant.
constexpr std::string_view before_star(std::string_view declaration) {
    return {declaration.begin(), std::find(declaration.begin(), declaration.end(), '*')};
}

/// Whether it starts as `global const float* x` does, with the words in any order.
constexpr bool declares_pointer(std::string_view declaration) {
    if (std::count(declaration.begin(), declaration.end(), '*') != 1) return false;
    const std::string_view pointee = before_star(declaration);
    bool is_global = false, is_const = false;
    for (std::size_t position = 0; position < pointee.size();) {
        const std::string_view word = next_word(pointee, position);
        is_global |= word == "global" || word == "__global";
        is_const |= word == "const";
    }
    return is_global && is_const;
}

/// The types in a list such as `(float x, int n)`.
constexpr parameter_types parse_parameters(std::string_view list) {
    parameter_types parsed;
    for (std::size_t start = 1; start < list.size();) {
        const std::size_t end = list.find_first_of(",)", start);
        const std::string_view declaration = list.substr(start, end - start);
        const bool is_pointer = declares_pointer(declaration);
        const type t = declared_type(is_pointer ? before_star(declaration) : declaration);
        if (t == type::invalid || parsed.count == max_operands) return {.is_valid = false};
        parsed.is_pointer[parsed.count] = is_pointer;
        parsed.types[parsed.count++] = t;
        start = end + 1;
    }
    return parsed;
}

/// The name in call number `which` of `body`, or nothing past the last.
constexpr std::string_view called_name(std::string_view body, std::size_t which) {
    std::size_t position = 0;
    for (auto word = next_word(body, position); !word.empty(); word = next_word(body, position)) {
        if (call_follows(body, position) && which-- == 0) return word;
    }
    return {};
}

constexpr std::size_t call_count(std::string_view body) {
    std::size_t count = 0;
    std::size_t position = 0;
    while (!next_word(body, position).empty()) count += call_follows(body, position) ? 1 : 0;
    return count;
}

}  // namespace vexlite::detail
