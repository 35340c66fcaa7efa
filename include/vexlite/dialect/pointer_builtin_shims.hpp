#pragma once

// Clover on llvmpipe aborts the process when it builds a call to any builtin that takes a pointer.
// The library's text has none; these macros stand in for them in users' code.

#include <vexlite/dialect/shim.hpp>
#include <vexlite/dialect/source_editor.hpp>

namespace vexlite::detail {

inline constexpr hook vector_access_hooks[] = {
    {"vload", untyped, R"(#define $self(n, offset, p) ({ vx_let(vx_p, (p) + (size_t)(offset) * n); \
    typedef vx_typeof(*vx_p) vx_one; typedef vx_one vx_many __attribute__((ext_vector_type(n))); \
    vx_many vx_v = 0; for (int vx_k = 0; vx_k < n; ++vx_k) vx_v[vx_k] = vx_p[vx_k]; vx_v; }))"},
    {"vstore", untyped,
     R"(#define $self(n, x, offset, p) ({ vx_let(vx_x, x); vx_let(vx_q, (p) + (size_t)(offset) * n); \
    for (int vx_k = 0; vx_k < n; ++vx_k) vx_q[vx_k] = vx_x[vx_k]; }))"},
    {"vload2", untyped, "#define $self(offset, p) vx_vload(2, offset, p)"},
    {"vload3", untyped, "#define $self(offset, p) vx_vload(3, offset, p)"},
    {"vload4", untyped, "#define $self(offset, p) vx_vload(4, offset, p)"},
    {"vload8", untyped, "#define $self(offset, p) vx_vload(8, offset, p)"},
    {"vload16", untyped, "#define $self(offset, p) vx_vload(16, offset, p)"},
    {"vstore2", untyped, "#define $self(x, offset, p) vx_vstore(2, x, offset, p)"},
    {"vstore3", untyped, "#define $self(x, offset, p) vx_vstore(3, x, offset, p)"},
    {"vstore4", untyped, "#define $self(x, offset, p) vx_vstore(4, x, offset, p)"},
    {"vstore8", untyped, "#define $self(x, offset, p) vx_vstore(8, x, offset, p)"},
    {"vstore16", untyped, "#define $self(x, offset, p) vx_vstore(16, x, offset, p)"},
};

inline constexpr hook second_result_hooks[] = {
    {"both_results", untyped,
     "#define $self(first, second, x, p) ({ vx_let(vx_x, x); *(p) = second(vx_x); first(vx_x); })"},
    {"sincos", untyped, "#define $self(x, p) vx_both_results(vx_any_sin, vx_any_cos, x, p)"},
    {"frexp", untyped,
     "#define $self(x, p) vx_both_results(vx_any_frexp_mantissa, vx_any_frexp_exponent, x, p)"},
    {"modf", untyped, "#define $self(x, p) vx_both_results(vx_any_modf_fraction, vx_any_trunc, x, p)"},
    {"fract", untyped, "#define $self(x, p) vx_both_results(vx_any_fraction, vx_any_floor, x, p)"},
    // The quotient's low seven bits are those of the part of x below 128 y.
    {"remquo", untyped, R"(#define $self(x, y, p) ({ vx_let(vx_x, x); vx_typeof(vx_x) vx_y = (y); \
    vx_let(vx_r, vx_any_remainder(vx_x, vx_y)); \
    vx_let(vx_n, vx_any_rint(vx_any_fmod(vx_x, vx_y * 128) / vx_y - vx_r / vx_y)); \
    *(p) = vx_n == vx_n ? (int)vx_n % 128 : 0; vx_r; }))"},
};

inline constexpr hook atomic_hooks[] = {
    {"atomic_add", untyped, "#define $self(p, x) __sync_fetch_and_add(p, x)"},
    {"atomic_sub", untyped, "#define $self(p, x) __sync_fetch_and_sub(p, x)"},
    {"atomic_inc", untyped, "#define $self(p) __sync_fetch_and_add(p, 1)"},
    {"atomic_dec", untyped, "#define $self(p) __sync_fetch_and_sub(p, 1)"},
    {"atomic_and", untyped, "#define $self(p, x) __sync_fetch_and_and(p, x)"},
    {"atomic_or", untyped, "#define $self(p, x) __sync_fetch_and_or(p, x)"},
    {"atomic_xor", untyped, "#define $self(p, x) __sync_fetch_and_xor(p, x)"},
    {"atomic_xchg", untyped, "#define $self(p, x) __sync_lock_test_and_set(p, x)"},
    {"atomic_min", untyped,
     "#define $self(p, x) _Generic(+*(p), int: __sync_fetch_and_min(p, x), uint: __sync_fetch_and_umin(p, "
     "x))"},
    {"atomic_max", untyped,
     "#define $self(p, x) _Generic(+*(p), int: __sync_fetch_and_max(p, x), uint: __sync_fetch_and_umax(p, "
     "x))"},
};

inline constexpr hook group_copy_hooks[] = {
    {"copy_by_group", untyped, R"(#define $self(to, to_step, from, from_step, n) ({ \
    vx_let(vx_p, to); vx_let(vx_q, from); const size_t vx_n = (n); \
    for (size_t vx_k = get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); \
         vx_k < vx_n; vx_k += get_local_size(0) * get_local_size(1) * get_local_size(2)) \
        vx_p[vx_k * (to_step)] = vx_q[vx_k * (from_step)]; \
    0; }))"},
    {"async_work_group_copy", untyped,
     "#define $self(to, from, n, event) vx_copy_by_group(to, 1, from, 1, n)"},
    // The stride applies to the side that is global.
    // NVIDIA's _Generic ignores address spaces, and Clover aborts on a real call of such overloads.
    {"points_to_local", untyped, R"(__attribute__((overloadable)) char address_space_mark(const local void*);
__attribute__((overloadable)) int address_space_mark(const global void*);
#define $self(p) (sizeof(address_space_mark(p)) == 1))"},
    {"async_work_group_strided_copy", untyped, R"(#define $self(to, from, n, stride, event) \
    vx_copy_by_group(to, vx_points_to_local(to) ? 1 : (stride), from, vx_points_to_local(to) ? (stride) : 1, n))"},
    {"wait_group_events", untyped,
     "#define $self(n, events) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"prefetch", untyped, "#define $self(p, n) ((void)0)"},
};

inline void make_events_plain(source_editor& source) {
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (source.is_users(at, "event_t")) source.replace(at, {"int"});
    }
}

/// A loop around Clang's own compare-and-swap loses updates on this driver, so that one has no stand-in.
inline void refuse_pointer_builtins(source_editor& source) {
    for (std::size_t at = 0; at < source.size(); ++at) {
        const std::string_view name = source.word(at);
        const bool moves_halves = (name.starts_with("vload") || name.starts_with("vstore")) &&
                                  name.find("_half") != std::string_view::npos;
        if ((moves_halves || is_among(name, "atomic_cmpxchg atom_cmpxchg lgamma_r")) &&
            source.is_outside_call(at)) {
            source.refuse(at, concat("the compiler crashes on ", name,
                                     ", which has no replacement. Do without it, or use another driver"));
        }
    }
}

inline constexpr shim pointer_builtin_shims[] = {
    {.name = "element-loads",
     .reason = "the compiler aborts on vloadN and vstoreN",
     .applies = is_clover_on_llvmpipe,
     .log_text = "vload|vstore",
     .hooks = vector_access_hooks},
    {.name = "split-results",
     .reason = "the compiler aborts on sincos, frexp, modf, fract and remquo",
     .applies = is_clover_on_llvmpipe,
     .log_text = "sincos|frexp|modf|fract|remquo",
     .hooks = second_result_hooks},
    {.name = "clang-atomics",
     .reason = "the compiler aborts on atomic functions",
     .applies = is_clover_on_llvmpipe,
     .hooks = atomic_hooks},
    {.name = "no-atomics",
     .reason = "atomic functions abort the compiler or do not link, so sums into bins sort their terms",
     .applies = is_clover,
     .log_text = "atom_add|atomic_add",
     .adjust = [](device_limits& limits) { limits.has_atomics = false; }},
    {.name = "copy-loops",
     .reason = "the compiler aborts on asynchronous copies and prefetch",
     .applies = is_clover_on_llvmpipe,
     .log_text = "async_work_group|wait_group_events|prefetch",
     .hooks = group_copy_hooks,
     .edit = make_events_plain},
    {.name = "refuse-pointer-builtins",
     .reason = "the compiler aborts on atomic_cmpxchg, lgamma_r and loads and stores of halves",
     .applies = is_clover_on_llvmpipe,
     .edit = refuse_pointer_builtins},
};

}  // namespace vexlite::detail
