#pragma once

// Giving users' code the replacements that the library's own text reaches through typed hooks.
// A call to a replaced builtin becomes one to `vx_any_NAME`, which is overloaded for every type.

#include <vexlite/codegen/operations.hpp>
#include <vexlite/dialect/hook.hpp>
#include <vexlite/dialect/source_editor.hpp>

namespace vexlite::detail {

/// The types that OpenCL C declares an operation for.
constexpr type_set domain_of(const operation& op) {
    constexpr type_set sized_integers = (signed_integers | unsigned_integers) & ~only(type::index);
    switch (op.typing) {
        case rule::numeric: return sized_integers | floats;
        case rule::integer_24: return only(type::i32) | only(type::u32);
        case rule::upsample: return sized_integers & ~(only(type::i64) | only(type::u64));
        case rule::integer:
        case rule::distance:
        case rule::absolute: return sized_integers;
        default: return floats;
    }
}

/// One overload: the hook for an element, and the narrower overloads for the two parts of a vector.
inline std::string overload_text(const operation& op, type t, std::string_view width) {
    const std::string_view low = width == "3" ? ".s01" : ".lo";
    const std::string_view high = width == "3" ? ".s2" : ".hi";
    std::string parameters;
    std::string arguments[2];
    for (int i = 0; i < op.arity; ++i) {
        const std::string_view comma = i > 0 ? ", " : "";
        const std::string_view name = parameter_names[i];
        parameters += concat(comma, name_of(argument_type(op.typing, t, i)), width, " ", name);
        arguments[0] += concat(comma, name, width.empty() ? "" : low);
        arguments[1] += concat(comma, name, high);
    }
    // OpenCL C's own results: abs is unsigned, and a test of a vector gives -1 in integers of its size.
    const bool is_test = classifies(op.typing);
    type result = op.typing == rule::absolute ? integer_of(bytes_of(t), false) : result_type(op.typing, t);
    if (is_test) result = width.empty() ? type::i32 : integer_of(bytes_of(t), true);
    const std::string result_name = concat(name_of(result), width);
    const std::string_view low_sign = is_test && width == "2" ? "-" : "";
    const std::string_view high_sign = is_test && (width == "2" || width == "3") ? "-" : "";
    const std::string value = width.empty() ? concat("vx_", op.name, "_", name_of(t), "(", arguments[0], ")")
                                            : concat("(", result_name, ")(", low_sign, "$self(", arguments[0],
                                                     "), ", high_sign, "$self(", arguments[1], "))");
    return concat("vx_inline __attribute__((overloadable)) ", result_name, " $self(", parameters,
                  ") { return ", value, "; }\n");
}

/// The pattern of `vx_any_NAME`, or nothing if `name` is no operation.
inline std::string overloads_pattern(std::string_view name, type_set usable) {
    const operation* op = find_operation(name);
    std::string text;
    for (int code = 0; op != nullptr && code <= static_cast<int>(type::f64); ++code) {
        if ((domain_of(*op) & usable & only(static_cast<type>(code))) == 0) continue;
        for (const char* width : {"", "2", "3", "4", "8", "16"})
            text += overload_text(*op, static_cast<type>(code), width);
    }
    return text;
}

/// Sends users' calls to the `replacements` of the same name.
inline void route_calls(source_editor& source, std::span<const hook> replacements, type_set usable) {
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (!source.is_outside_call(at)) continue;
        const std::string_view word = source.word(at);
        // OpenCL 1.0's spelling of the atomic functions.
        const std::string name = word.starts_with("atom_") ? concat("atomic_", word.substr(5)) : concat(word);
        const operation* builtin = find_builtin(name);
        const type_set wanted = builtin == nullptr ? untyped : domain_of(*builtin) & usable;
        for (const hook& each : replacements) {
            if (each.name != name || (each.types & wanted) == 0) continue;
            source.replace(at, {builtin == nullptr ? "vx_" : "vx_any_", name});
        }
    }
}

/// Some compilers would turn them into floats without a word.
inline void refuse_doubles(source_editor& source) {
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (!source[at].is_users || !names_type(source.word(at), "double")) continue;
        source.refuse(at,
                      "your OpenCL C uses double, which the device lacks. Use float, or write the work as an "
                      "expression: fp64_mode::emulate covers expressions, not OpenCL C");
    }
}

}  // namespace vexlite::detail
