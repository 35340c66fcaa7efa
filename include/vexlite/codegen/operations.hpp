#pragma once

// Every element-wise operation, with the rule that types it.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace vexlite::detail {

enum class rule : std::uint8_t {
    arithmetic,          // C++'s usual conversions, complex included
    integer_arithmetic,  // the same, integers only
    shift,               // the promoted left type
    ordering,            // real operands, giving a truth value
    equality,            // any operands, giving a truth value
    logical,             // truth values
    choice,              // a truth value, then two operands of their common type
    real,                // floating; integers become double
    real_or_complex,     // the same, complex included
    real_and_int,        // floating, then an int
    exponent,            // floating, giving an int
    classify,            // floating, giving a truth value
    finiteness,          // the same, complex included
    numeric,             // any real type, unpromoted
    integer,             // any integer type, unpromoted
    integer_24,          // int or uint
    distance,            // integers, giving an unsigned one
    upsample,            // high and low halves, giving twice the width
    absolute,            // promoted; complex gives real
    part,                // any type; complex gives real
    phase,               // floating or complex, giving real
    same,                // any type, unchanged
    compose,             // two reals, giving a complex
};

constexpr bool classifies(rule typing) { return typing == rule::classify || typing == rule::finiteness; }

/// What an element costs: as a term of a weighted sum, one instruction, a few, a polynomial, or a loop.
enum class cost : std::uint8_t { linear, plain, moderate, heavy, looping };

struct operation {
    std::string_view name;
    int arity;
    rule typing;
    cost effort = cost::moderate;
    std::string_view infix = {};
};

// clang-format off
/// Operators, and functions that OpenCL C does not have.
inline constexpr operation own_operations[] = {
    {"add", 2, rule::arithmetic, cost::linear, "+"}, {"subtract", 2, rule::arithmetic, cost::linear, "-"},
    {"multiply", 2, rule::arithmetic, cost::linear, "*"},
    {"divide", 2, rule::arithmetic, cost::moderate, "/"}, {"negate", 1, rule::arithmetic, cost::linear, "-"},
    {"promote", 1, rule::arithmetic, cost::plain, "+"}, {"modulo", 2, rule::integer_arithmetic},
    {"bit_and", 2, rule::integer_arithmetic, cost::plain, "&"},
    {"bit_or", 2, rule::integer_arithmetic, cost::plain, "|"},
    {"bit_xor", 2, rule::integer_arithmetic, cost::plain, "^"},
    {"complement", 1, rule::integer_arithmetic, cost::plain, "~"},
    {"shift_left", 2, rule::shift, cost::plain, "<<"}, {"shift_right", 2, rule::shift, cost::plain, ">>"},
    {"less", 2, rule::ordering}, {"less_equal", 2, rule::ordering}, {"greater", 2, rule::ordering},
    {"greater_equal", 2, rule::ordering}, {"equal", 2, rule::equality}, {"not_equal", 2, rule::equality},
    {"and", 2, rule::logical, cost::plain, "&"}, {"or", 2, rule::logical, cost::plain, "|"},
    {"not", 1, rule::logical, cost::plain, "1 ^ "}, {"where", 3, rule::choice}, {"real", 1, rule::part},
    {"imag", 1, rule::part}, {"arg", 1, rule::phase, cost::heavy}, {"abs2", 1, rule::phase, cost::plain},
    {"conj", 1, rule::same, cost::plain}, {"polar", 2, rule::compose, cost::heavy},
    {"complex", 2, rule::compose}, {"fraction", 1, rule::real}, {"modf_fraction", 1, rule::real},
    {"frexp_mantissa", 1, rule::real}, {"frexp_exponent", 1, rule::exponent},
};

/// OpenCL C 1.2's builtins that take and return values.
inline constexpr operation builtins[] = {
    {"acos", 1, rule::real, cost::heavy}, {"acosh", 1, rule::real, cost::heavy},
    {"acospi", 1, rule::real, cost::heavy}, {"asin", 1, rule::real, cost::heavy},
    {"asinh", 1, rule::real, cost::heavy}, {"asinpi", 1, rule::real, cost::heavy},
    {"atan", 1, rule::real, cost::heavy}, {"atanh", 1, rule::real, cost::heavy},
    {"atanpi", 1, rule::real, cost::heavy}, {"atan2", 2, rule::real, cost::heavy},
    {"atan2pi", 2, rule::real, cost::heavy}, {"cos", 1, rule::real_or_complex, cost::heavy},
    {"cosh", 1, rule::real_or_complex, cost::heavy}, {"cospi", 1, rule::real, cost::heavy},
    {"sin", 1, rule::real_or_complex, cost::heavy}, {"sinh", 1, rule::real_or_complex, cost::heavy},
    {"sinpi", 1, rule::real, cost::heavy}, {"tan", 1, rule::real_or_complex, cost::heavy},
    {"tanh", 1, rule::real_or_complex, cost::heavy}, {"tanpi", 1, rule::real, cost::heavy},
    {"exp", 1, rule::real_or_complex, cost::heavy}, {"exp2", 1, rule::real, cost::heavy},
    {"exp10", 1, rule::real, cost::heavy}, {"expm1", 1, rule::real, cost::heavy},
    {"log", 1, rule::real_or_complex, cost::heavy}, {"log2", 1, rule::real, cost::heavy},
    {"log10", 1, rule::real, cost::heavy}, {"log1p", 1, rule::real, cost::heavy}, {"logb", 1, rule::real},
    {"ilogb", 1, rule::exponent}, {"sqrt", 1, rule::real_or_complex}, {"rsqrt", 1, rule::real},
    {"cbrt", 1, rule::real, cost::heavy}, {"hypot", 2, rule::real, cost::heavy},
    {"pow", 2, rule::real_or_complex, cost::heavy}, {"powr", 2, rule::real, cost::heavy},
    {"pown", 2, rule::real_and_int, cost::heavy}, {"rootn", 2, rule::real_and_int, cost::heavy},
    {"ldexp", 2, rule::real_and_int}, {"erf", 1, rule::real, cost::heavy},
    {"erfc", 1, rule::real, cost::heavy}, {"lgamma", 1, rule::real, cost::heavy},
    {"tgamma", 1, rule::real, cost::heavy}, {"ceil", 1, rule::real}, {"floor", 1, rule::real},
    {"rint", 1, rule::real}, {"round", 1, rule::real}, {"trunc", 1, rule::real},
    {"fmod", 2, rule::real, cost::heavy}, {"remainder", 2, rule::real, cost::heavy}, {"fabs", 1, rule::real},
    {"copysign", 2, rule::real}, {"nextafter", 2, rule::real}, {"fdim", 2, rule::real},
    {"fmax", 2, rule::real}, {"fmin", 2, rule::real}, {"maxmag", 2, rule::real}, {"minmag", 2, rule::real},
    {"fma", 3, rule::real}, {"mad", 3, rule::real}, {"min", 2, rule::numeric}, {"max", 2, rule::numeric},
    {"clamp", 3, rule::numeric}, {"degrees", 1, rule::real}, {"radians", 1, rule::real},
    {"sign", 1, rule::real}, {"mix", 3, rule::real}, {"step", 2, rule::real}, {"smoothstep", 3, rule::real},
    {"isnan", 1, rule::finiteness}, {"isinf", 1, rule::finiteness}, {"isfinite", 1, rule::finiteness},
    {"isnormal", 1, rule::classify}, {"signbit", 1, rule::classify}, {"abs", 1, rule::absolute},
    {"abs_diff", 2, rule::distance}, {"upsample", 2, rule::upsample}, {"add_sat", 2, rule::integer},
    {"sub_sat", 2, rule::integer}, {"mad_sat", 3, rule::integer}, {"hadd", 2, rule::integer},
    {"rhadd", 2, rule::integer}, {"mul_hi", 2, rule::integer}, {"mad_hi", 3, rule::integer},
    {"mul24", 2, rule::integer_24}, {"mad24", 3, rule::integer_24}, {"clz", 1, rule::integer},
    {"popcount", 1, rule::integer}, {"rotate", 2, rule::integer}, {"native_cos", 1, rule::real},
    {"native_sin", 1, rule::real}, {"native_tan", 1, rule::real}, {"native_exp", 1, rule::real},
    {"native_exp2", 1, rule::real}, {"native_exp10", 1, rule::real}, {"native_log", 1, rule::real},
    {"native_log2", 1, rule::real}, {"native_log10", 1, rule::real}, {"native_sqrt", 1, rule::real},
    {"native_rsqrt", 1, rule::real}, {"native_recip", 1, rule::real}, {"native_divide", 2, rule::real},
    {"native_powr", 2, rule::real},
};
// clang-format on

constexpr const operation* find_builtin(std::string_view name) {
    for (const operation& builtin : builtins) {
        if (builtin.name == name) return &builtin;
    }
    return nullptr;
}

constexpr const operation* find_operation(std::string_view name) {
    for (const operation& own : own_operations) {
        if (own.name == name) return &own;
    }
    return find_builtin(name);
}

}  // namespace vexlite::detail
