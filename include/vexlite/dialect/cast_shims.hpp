#pragma once

// Shims for the types of arguments in users' calls to builtins. The library's own calls are typed already.

#include <vexlite/dialect/shim.hpp>
#include <vexlite/dialect/source_editor.hpp>
#include <vexlite/dialect/user_calls.hpp>

namespace vexlite::detail {

/// Macros for Clang, whose overloads are the ones that turn out ambiguous.
inline constexpr hook clang_hooks[] = {
    // The comma drops const and the address space.
    {"typeof", untyped, "#define $self(x) __typeof__(((void)0, (x)))"},
    {"let", untyped, "#define $self(name, x) vx_typeof(x) name = (x)"},
    {"if_vector", untyped, "#define $self(x, yes, no) __builtin_choose_expr(vec_step(x) > 1, yes, no)"},
};

// Each rule gives a value of the type that the arguments take: a vector's if there is one, else C++'s choice.
inline constexpr hook cast_hooks[] = {
    {"scalar_sum", untyped,
     "#define $self(x, y, z) (vx_if_vector(x, 0, x) + vx_if_vector(y, 0, y) + vx_if_vector(z, 0, z))"},
    {"widest_of", untyped,
     "#define $self(x, y, z, scalar) vx_if_vector(x, x, vx_if_vector(y, y, vx_if_vector(z, z, scalar)))"},
    {"number_rule", untyped, "#define $self(x, y, z) vx_widest_of(x, y, z, vx_scalar_sum(x, y, z))"},
    {"real_rule", untyped, R"(#if VX_HAS_DOUBLES
#define $self(x, y, z) vx_widest_of(x, y, z, _Generic(vx_scalar_sum(x, y, z), float: 0.0f, default: 0.0))
#else
#define $self(x, y, z) vx_widest_of(x, y, z, 0.0f)
#endif)"},
    // Saturation and rotation depend on the width, so a literal must not widen the other operand.
    {"bits_rule", untyped,
     "#define $self(x, y, z) vx_widest_of(x, y, z, _Generic(x, int: vx_scalar_sum(x, y, z), default: x))"},
    {"cast1", untyped,
     "#define $self(rule, f, x) ({ vx_let(vx_a, x); f((vx_typeof(rule(vx_a, vx_a, vx_a)))vx_a); })"},
    {"cast_first", untyped,
     "#define $self(rule, f, x, n) ({ vx_let(vx_a, x); f((vx_typeof(rule(vx_a, vx_a, vx_a)))vx_a, n); })"},
    {"cast2", untyped, R"(#define $self(rule, f, x, y) ({ vx_let(vx_a, x); vx_let(vx_b, y); \
    typedef vx_typeof(rule(vx_a, vx_b, vx_b)) vx_t; f((vx_t)vx_a, (vx_t)vx_b); }))"},
    {"cast3", untyped,
     R"(#define $self(rule, f, x, y, z) ({ vx_let(vx_a, x); vx_let(vx_b, y); vx_let(vx_c, z); \
    typedef vx_typeof(rule(vx_a, vx_b, vx_c)) vx_t; f((vx_t)vx_a, (vx_t)vx_b, (vx_t)vx_c); }))"},
};

inline void cast_arguments(source_editor& source) {
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (source.word(at + 1) != "(" || !source.is_outside_call(at)) continue;
        const operation* builtin = find_builtin(source.word(at));
        if (builtin == nullptr || builtin->typing == rule::upsample) continue;
        const bool is_real = domain_of(*builtin) == floats;
        if (!is_real && builtin->arity == 1) continue;
        const std::string_view kind = is_real ? "real" : builtin->typing == rule::numeric ? "number" : "bits";
        const std::string count = builtin->typing == rule::real_and_int ? "_first" : concat(builtin->arity);
        source.replace(at, {"vx_cast", count, "(vx_", kind, "_rule, ", source.text(at)});
        source.replace(at + 1, {", "});
    }
}

/// The overloads take the standard hooks, which use the full function for doubles.
inline void widen_native_calls(source_editor& source) {
    bool has_doubles = false;
    for (std::size_t at = 0; at < source.size(); ++at)
        has_doubles |= source[at].is_users && names_type(source.word(at), "double");
    for (std::size_t at = 0; has_doubles && at < source.size(); ++at) {
        const std::string_view name = source.word(at);
        if (name.starts_with("native_") && find_builtin(name) != nullptr && source.is_outside_call(at))
            source.replace(at, {"vx_any_", name});
    }
}

// In this order, because a cast wraps the name that it finds.
inline constexpr shim cast_shims[] = {
    {.name = "native-double",
     .reason = "native functions of doubles in your code have float precision, or fail to link",
     .applies = [](const device_facts& device) { return device.has_fp64; },
     .edit = widen_native_calls},
    {.name = "argument-casts",
     .reason = "a builtin called with mixed types, as in pow(x, 2.0) or sqrt(n), is ambiguous",
     .log_text = "is ambiguous|no matching function",
     .hooks = cast_hooks,
     .edit = cast_arguments},
};

}  // namespace vexlite::detail
