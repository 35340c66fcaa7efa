#pragma once

// Shims for constructs in users' code that Mesa's software device turns into crashes or wrong numbers.

#include <vexlite/dialect/shim.hpp>
#include <vexlite/dialect/source_editor.hpp>

namespace vexlite::detail {

/// The first token of the declaration that holds token `at`.
inline std::size_t start_of_statement(const source_editor& source, std::size_t at) {
    while (at > 0 && source.word(at - 1).find_first_of(";{") != 0 && !source[at - 1].in_directive) --at;
    return at;
}

/// Whether one of `words` lies between the tokens `first` and `end`.
inline bool has_word(const source_editor& source, std::size_t first, std::size_t end,
                     std::string_view words) {
    while (first < end && !is_among(source.word(first), words)) ++first;
    return first < end;
}

inline bool is_zero_literal(std::string_view word) {
    return word.find('0') <= 1 && word.find_first_not_of("0.fF") == std::string_view::npos;
}

/// Turns the list that opens at `open` into assignments to the elements of `array`. Returns their number.
inline std::size_t assign_elements(source_editor& source, std::size_t open, const std::string& array,
                                   int rank) {
    std::size_t count = 0;
    source.erase(open, open);
    for (std::size_t at = open + 1; at < source[open].partner; ++count) {
        const std::size_t end = source.end_of_item(at);
        const std::string element = concat(array, "[", count, "]");
        const bool is_list = source.word(at) == "{";
        if (source.word(at) == "[" || source[at].in_directive || source[end - 1].in_directive) {
            source.refuse(at, "the compiler crashes on this array initialiser. Assign the elements instead");
        } else if (is_list && rank > 1) {
            assign_elements(source, at, element, rank - 1);
        } else if (end == at + 1 && is_zero_literal(source.word(at))) {
            // Written already. As in `{0}`, it need not have the element's type.
            source.erase(at, at);
        } else if (is_list) {
            source.replace(at, {element, " = (vx_typeof(", element, ")){"});
        } else {
            source.replace(at, {"vx_set_element(", element, ", ", source.text(at)});
            source.replace(end - 1, {source.text(end - 1), ")"});
        }
        source.replace(end, {";"});
        at = end + 1;
    }
    source.replace(source[open].partner, {";"});
    return count;
}

/// The assignments initialise a further declarator, which keeps the declaration in one piece.
inline void assign_array(source_editor& source, std::size_t name, std::size_t equals, int rank) {
    const std::size_t first = start_of_statement(source, name);
    if (has_word(source, first, name, "constant __constant static")) return;
    for (std::size_t at = first; at < name; ++at) {
        if (source.word(at) == "const") source.erase(at, at);
    }
    const std::string array = concat(source.word(name));
    const std::size_t close = source[equals + 1].partner;
    const std::size_t count = assign_elements(source, equals + 1, array, rank);
    if (source.word(name + 2) == "]") source.replace(name + 1, {"[", count});
    source.replace(equals, {", **vx_filled", name, " = ({ vx_clear_array(", array, ");"});
    source.replace(close, {"; (void*)0; })"});
}

inline void assign_arrays(source_editor& source) {
    for (const source_editor::function& f : source.functions()) {
        for (std::size_t at = f.body; source[f.body].is_users && at < source.end_of(f); ++at) {
            std::size_t after = at + 1;
            int rank = 0;
            for (; source.word(after) == "[" && source[after].partner > 0; ++rank)
                after = source[after].partner + 1;
            if (rank == 0 || source.word(after) != "=" || source.word(after + 1) != "{") continue;
            if (source.word(at - 1) != ".") assign_array(source, at, after, rank);
            at = source[after + 1].partner;
        }
    }
}

inline constexpr hook array_hooks[] = {
    {"clear_array", untyped,
     "#define $self(a) for (uint vx_k = 0; vx_k < sizeof a; ++vx_k) ((char*)a)[vx_k] = 0"},
    // A macro that stands for several elements, or a vector without its braces, must not build.
    {"set_element", untyped, "#define $self(element, x) vx_set_one_element(element, x)"},
    {"set_one_element", untyped,
     R"(#define $self(element, x) (void)sizeof(char[(uint)__builtin_classify_type(element) - 1 < 8 || \
    __builtin_types_compatible_p(vx_typeof(element), vx_typeof(x)) ? 1 : -1]), element = (x))"},
};

/// Calls `visit(first, name)` for each parameter of `f`.
template <std::invocable<std::size_t, std::size_t> Visit>
void each_parameter(const source_editor& source, const source_editor::function& f, const Visit& visit) {
    for (std::size_t at = f.name + 2; at < source[f.name + 1].partner; at = source.end_of_item(at) + 1)
        visit(at, source.end_of_item(at) - 1);
}

inline void copy_struct_arguments(source_editor& source) {
    for (const source_editor::function& f : source.functions()) {
        if (!f.is_kernel() || !source[f.name].is_users) continue;
        each_parameter(source, f, [&](std::size_t first, std::size_t name) {
            const std::string_view type_name = source.word(name - 1);
            if (name == first || bytes_of_type(type_name) > 0 || type_name.starts_with("image") ||
                has_word(source, first, name,
                         "global local constant __global __local __constant sampler_t") ||
                source[name].in_directive || source[first].in_directive) {
                return;
            }
            const std::string_view word = source.word(name);
            source.replace(name, {"vx_given", name});
            source.replace(f.body, {source.text(f.body), " __typeof__(vx_given", name, ") ", word,
                                    " = vx_given", name, ";"});
        });
    }
}

/// The variables start at the same address as the first argument, so a large first one covers them.
inline void pad_local_arguments(source_editor& source) {
    // The driver does not tell their size, and llvmpipe has memory to spare. A real device has not.
    source.notes.padding_bytes = is_llvmpipe(source.device) ? source.device.local_memory : 1;
    for (const source_editor::function& f : source.functions()) {
        if (!f.is_kernel() || !has_word(source, f.name, f.body, "local __local")) continue;
        if (source.add_parameter(f, "local char* vx_padding", hidden_parameter::local_padding)) continue;
        if (!has_word(source, f.body, source.end_of(f), "local __local")) continue;
        source.refuse(f.body, "local variables overlap local arguments. Use only one kind in a kernel");
    }
}

inline void hide_zero_factors(source_editor& source) {
    for (const source_editor::function& f : source.functions()) {
        for (std::size_t at = f.body; source[f.body].is_users && at < source.end_of(f); ++at) {
            const std::string_view word = source.word(at);
            if (!is_zero_literal(word) || word.find('.') == std::string_view::npos) continue;
            const bool follows_sign = source.word(at - 1) == "=" || source.word(at - 1) == "-";
            if (source.word(at + 1) == "*" || source.word(at - (follows_sign ? 2 : 1)) == "*")
                source.replace(at, {"(", word, " + (get_work_dim() >> 2))"});
        }
    }
}

// Zeros come before arrays, whose edit wraps the text that it finds.
inline constexpr shim miscompile_shims[] = {
    {.name = "opaque-zero",
     .reason = "infinity or NaN times a literal 0.0 silently gives 0",
     .applies = is_llvmpipe,
     .edit = hide_zero_factors},
    {.name = "assigned-arrays",
     .reason = "the compiler crashes on a private array with an initialiser",
     .applies = is_clover_on_llvmpipe,
     .hooks = array_hooks,
     .edit = assign_arrays},
    {.name = "struct-copies",
     .reason = "indexing an array in a struct argument crashes the launch",
     .applies = is_llvmpipe,
     .edit = copy_struct_arguments},
    {.name = "local-padding",
     .reason = "a kernel's local variables silently overlap its local arguments",
     .applies = is_clover_on_llvmpipe,
     .edit = pad_local_arguments},
};

}  // namespace vexlite::detail
