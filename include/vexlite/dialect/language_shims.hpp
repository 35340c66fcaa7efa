#pragma once

// Shims for compilers that take only part of the language.

#include <vexlite/dialect/shim.hpp>
#include <vexlite/dialect/source_editor.hpp>

namespace vexlite::detail {

inline void strip_helper_keywords(source_editor& source) {
    for (std::size_t at = 0; at < source.size(); ++at) {
        // In `#define inline` or `#ifdef inline` it is a macro's name.
        if (source.word(at - 2) == "#") continue;
        if (source.is_users(at, "static inline __inline __inline__")) source.erase(at, at);
    }
}

/// `float a[4]` becomes `float* a`, and `float a[4][8]` a pointer to a typedef of its row.
inline void point_at_array(source_editor& source, const source_editor::function& f, std::size_t first,
                           std::size_t open) {
    const std::size_t name = open - 1;
    const std::size_t close = source[open].partner;
    const std::size_t last = source.end_of_item(open) - 1;
    if (last > close) {
        std::string row;
        for (std::size_t at = first; at <= last; ++at) {
            if (at < open || at > close)
                row += at == name ? concat(" vx_row", name) : concat(" ", source.text(at));
        }
        source.replace(f.first, {"typedef", row, "; ", source.text(f.first)});
        source.erase(first, name - 1);
        source.replace(first, {"vx_row", name});
    }
    source.erase(open, last);
    source.replace(name, {"*", source.text(name)});
}

inline void point_at_arrays(source_editor& source) {
    for (const source_editor::function& f : source.functions()) {
        std::size_t first = f.name + 2;
        for (std::size_t at = first; at < source[f.name + 1].partner; ++at) {
            if (source.word(at) == ",") first = at + 1;
            if (source.word(at) != "[") continue;
            point_at_array(source, f, first, at);
            at = source.end_of_item(at) - 1;
        }
    }
}

inline void put_kernel_first(source_editor& source) {
    for (const source_editor::function& f : source.functions()) {
        if (!f.is_kernel() || !source.word(f.first).starts_with("__attribute")) continue;
        source.erase(f.keyword, f.keyword);
        source.replace(f.first, {"kernel ", source.text(f.first)});
    }
}

/// Only what cannot change a result goes: `aligned`, `packed` and `reqd_work_group_size` stay.
inline void strip_hints(source_editor& source) {
    constexpr std::string_view hints =
        "always_inline noinline unused work_group_size_hint vec_type_hint opencl_unroll_hint";
    for (std::size_t at = 0; at + 4 < source.size(); ++at) {
        if (source.is_users(at, "restrict __restrict __restrict__") && source.word(at - 2) != "#") {
            source.erase(at, at);
        } else if (source.is_users(at, "__attribute__") && source.is_users(at + 3, hints)) {
            const std::size_t end = source.end_of_item(at + 3);
            if (source[at + 2].partner == end) source.erase(at, end + 1);
        } else if (source.is_users(at, "pragma") && source.is_users(at + 1, "unroll nounroll")) {
            std::size_t last = at;
            while (last + 1 < source.size() && !source[last + 1].starts_line) ++last;
            source.erase(at - 1, last);
        }
    }
}

inline constexpr hook hintless_hooks[] = {
    {"inline", untyped, "#define $self"},       {"restrict", untyped, "#define $self"},
    {"rolled", untyped, "#define $self"},       {"unroll", untyped, "#define $self"},
    {"unvectorised", untyped, "#define $self"}, {"fixed_group", untyped, "#define $self"},
};

inline constexpr shim language_shims[] = {
    {.name = "plain-helpers",
     .reason = "the compiler refuses static helpers, or leaves inline ones undefined",
     .applies = is_clover,
     .log_text = "unsupported call to function|'static'|undefined|unresolved",
     .edit = strip_helper_keywords,
     .is_conservative = true},
    {.name = "kernel-first",
     .reason = "the compiler refuses an attribute before the word kernel",
     .applies = is_vivante,
     .log_text = "syntax error at 'kernel'|syntax error at '__kernel'",
     .edit = put_kernel_first,
     .is_conservative = true},
    {.name = "array-parameters",
     .reason = "the compiler refuses helpers that take arrays",
     .applies = is_vivante,
     .log_text = "cannot be arrays",
     .edit = point_at_arrays,
     .is_conservative = true},
    {.name = "no-hints",
     .reason = "the compiler refuses attributes, restrict or unroll pragmas",
     // Oclgrind cannot load a kernel into which a helper with a restrict parameter was inlined.
     .applies = is_oclgrind,
     .log_text = "unknown attribute|unknown pragma|_Pragma",
     .hooks = hintless_hooks,
     .edit = strip_hints,
     .is_conservative = true},
    {.name = "no-options",
     .reason = "the driver refuses standard build options",
     .log_text = "Invalid Build Options",
     .adjust = [](device_limits& limits) { limits.build_options.clear(); }},
};

}  // namespace vexlite::detail
