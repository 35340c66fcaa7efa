#pragma once

// Hooks that keep a driver's own builtin, and its speed, and steer round the cases that it gets wrong.

#include <string_view>

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

inline constexpr std::string_view plain_unary = "$H { return $N(x); }";

/// A large lane sends the whole vector down a path that is wrong for small ones, so they take turns.
inline constexpr std::string_view small_then_large = R"($H {
    const $I is_large = !(fabs(x) < 0x1p22f);
    const $T small = $N(is_large ? ($T)0 : x);
    if (!any(is_large)) return small;
    return is_large ? $N(x) : small;
})";

inline constexpr hook large_angles_apart[] = {
    {"sin", only(type::f32), plain_unary, small_then_large},
    {"cos", only(type::f32), plain_unary, small_then_large},
    {"tan", only(type::f32), plain_unary, small_then_large},
};

/// The halves of a pack of doubles take the code for AVX2.
constexpr hook in_halves(std::string_view name) {
    return {name, only(type::f64), "$H { return $N(x, y); }",
            "$H { return ($T)($N(x.lo, y.lo), $N(x.hi, y.hi)); }"};
}

inline constexpr hook narrower_doubles[] = {in_halves("fmod"), in_halves("remainder"), in_halves("pow"),
                                            in_halves("powr"), in_halves("pown"),      in_halves("rootn")};

inline constexpr hook half_turn_zeros[] = {
    {"sinpi", floats, "$H { const $T sine = sinpi(x); return sine == 0 ? copysign(sine, x) : sine; }"},
    {"cospi", floats, "$H { const $T cosine = cospi(x); return cosine == 0 ? fabs(cosine) : cosine; }"},
    {"tanpi", floats, R"($H {
    const $T tangent = tanpi(x), halved = x * 0.5$f;
    return tangent == 0 ? copysign(tangent, halved == trunc(halved) ? x : -x) : tangent;
})"},
    {"atanpi", floats, "$H { return copysign(atanpi(x), x); }"},
};

/// Mesa inlines every function in the end, after a step whose time grows with the square of the code.
inline constexpr hook late_inlining[] = {{"inline", untyped, "#define $F"}};

/// Hides the widening from the optimiser, which would narrow a later comparison wrongly.
inline constexpr hook widening_by_halves[] = {
    scalar_hook("to_long", only(type::i32), "$H { return as_long((int2)(x, x >> 31)); }"),
    // A pack's condition is widened, and then tested for its sign.
    scalar_hook("where", only(type::i64) | only(type::u64) | only(type::index) | only(type::f64),
                "$H { return x ? y : z; }"),
};

}  // namespace vexlite::detail
