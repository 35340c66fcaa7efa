#pragma once

// Hooks that keep a driver's own builtin, and its speed, and steer round the cases that it gets wrong.

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

inline constexpr std::string_view plain_unary = "$head { return $name(x); }";

/// A large lane sends the whole vector down a path that is wrong for small ones, so they take turns.
inline constexpr std::string_view small_then_large = R"($head {
    const $signed is_large = !(fabs(x) < 0x1p22f);
    const $T small = $name(is_large ? ($T)0 : x);
    if (!any(is_large)) return small;
    return is_large ? $name(x) : small;
})";

inline constexpr hook large_angles_apart[] = {
    {"sin", only(type::f32), plain_unary, small_then_large},
    {"cos", only(type::f32), plain_unary, small_then_large},
    {"tan", only(type::f32), plain_unary, small_then_large},
};

/// The halves of a pack of doubles take the code for AVX2.
constexpr hook in_halves(std::string_view name) {
    return {name, only(type::f64), "$head { return $name(x, y); }",
            "$head { return ($T)($name(x.lo, y.lo), $name(x.hi, y.hi)); }"};
}

inline constexpr hook narrower_doubles[] = {in_halves("fmod"), in_halves("remainder"), in_halves("pow"),
                                            in_halves("powr"), in_halves("pown"),      in_halves("rootn")};

inline constexpr hook half_turn_zeros[] = {
    {"sinpi", floats, "$head { const $T sine = sinpi(x); return sine == 0 ? copysign(sine, x) : sine; }"},
    {"cospi", floats, "$head { const $T cosine = cospi(x); return cosine == 0 ? fabs(cosine) : cosine; }"},
    {"tanpi", floats, R"($head {
    const $T tangent = tanpi(x), halved = x * 0.5$f;
    return tangent == 0 ? copysign(tangent, halved == trunc(halved) ? x : -x) : tangent;
})"},
    {"atanpi", floats, "$head { return copysign(atanpi(x), x); }"},
};

/// Mesa inlines every function in the end, after a step whose time grows with the square of the code.
inline constexpr hook late_inlining[] = {{"inline", untyped, "#define $self"}};

/// Hides the widening from the optimiser, which would narrow a later comparison wrongly.
inline constexpr hook widening_by_halves[] = {
    scalar_hook("to_long", only(type::i32), "$head { return as_long((int2)(x, x >> 31)); }"),
    // A pack's condition is widened, and then tested for its sign.
    scalar_hook("where", only(type::i64) | only(type::u64) | only(type::index) | only(type::f64),
                "$head { return x ? y : z; }"),
};

}  // namespace vexlite::detail
