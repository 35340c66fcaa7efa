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
    distance,            // integers, giving the unsigned twin
    upsample,            // high and low halves, giving twice the width
    absolute,            // promoted; complex gives real
    part,                // any type; complex gives real
    phase,               // floating or complex, giving real
    same,                // any type, unchanged
    compose,             // two reals, giving a complex
};

constexpr bool classifies(rule typing) { return typing == rule::classify || typing == rule::finiteness; }

struct operation {
    std::string_view name;
    int arity;
    rule typing;
    std::string_view infix = {};
};

/// Operators, and functions that OpenCL C does not have.
inline constexpr operation own_operations[] = {
    {"add", 2, rule::arithmetic, "+"},
    {"subtract", 2, rule::arithmetic, "-"},
    {"multiply", 2, rule::arithmetic, "*"},
    {"divide", 2, rule::arithmetic, "/"},
    {"negate", 1, rule::arithmetic, "-"},
    {"promote", 1, rule::arithmetic, "+"},
    {"modulo", 2, rule::integer_arithmetic},
    {"bit_and", 2, rule::integer_arithmetic, "&"},
    {"bit_or", 2, rule::integer_arithmetic, "|"},
    {"bit_xor", 2, rule::integer_arithmetic, "^"},
    {"complement", 1, rule::integer_arithmetic, "~"},
    {"shift_left", 2, rule::shift, "<<"},
    {"shift_right", 2, rule::shift, ">>"},
    {"less", 2, rule::ordering},
    {"less_equal", 2, rule::ordering},
    {"greater", 2, rule::ordering},
    {"greater_equal", 2, rule::ordering},
    {"equal", 2, rule::equality},
    {"not_equal", 2, rule::equality},
    {"and", 2, rule::logical, "&"},
    {"or", 2, rule::logical, "|"},
    {"not", 1, rule::logical, "1 ^ "},
    {"where", 3, rule::choice},
    {"real", 1, rule::part},
    {"imag", 1, rule::part},
    {"arg", 1, rule::phase},
    {"abs2", 1, rule::phase},
    {"conj", 1, rule::same},
    {"polar", 2, rule::compose},
    {"complex", 2, rule::compose},
    {"fraction", 1, rule::real},
    {"modf_fraction", 1, rule::real},
    {"frexp_mantissa", 1, rule::real},
    {"frexp_exponent", 1, rule::exponent},
};

/// OpenCL C 1.2's builtins that take and return values.
// clang-format off
inline constexpr operation builtins[] = {
    {"acos", 1, rule::real}, {"acosh", 1, rule::real}, {"acospi", 1, rule::real},
    {"asin", 1, rule::real}, {"asinh", 1, rule::real}, {"asinpi", 1, rule::real},
    {"atan", 1, rule::real}, {"atanh", 1, rule::real}, {"atanpi", 1, rule::real},
    {"atan2", 2, rule::real}, {"atan2pi", 2, rule::real},
    {"cos", 1, rule::real_or_complex}, {"cosh", 1, rule::real_or_complex}, {"cospi", 1, rule::real},
    {"sin", 1, rule::real_or_complex}, {"sinh", 1, rule::real_or_complex}, {"sinpi", 1, rule::real},
    {"tan", 1, rule::real_or_complex}, {"tanh", 1, rule::real_or_complex}, {"tanpi", 1, rule::real},
    {"exp", 1, rule::real_or_complex}, {"exp2", 1, rule::real}, {"exp10", 1, rule::real},
    {"expm1", 1, rule::real}, {"log", 1, rule::real_or_complex}, {"log2", 1, rule::real},
    {"log10", 1, rule::real}, {"log1p", 1, rule::real}, {"logb", 1, rule::real}, {"ilogb", 1, rule::exponent},
    {"sqrt", 1, rule::real_or_complex}, {"rsqrt", 1, rule::real}, {"cbrt", 1, rule::real},
    {"hypot", 2, rule::real}, {"pow", 2, rule::real_or_complex}, {"powr", 2, rule::real},
    {"pown", 2, rule::real_and_int}, {"rootn", 2, rule::real_and_int}, {"ldexp", 2, rule::real_and_int},
    {"erf", 1, rule::real}, {"erfc", 1, rule::real}, {"lgamma", 1, rule::real}, {"tgamma", 1, rule::real},
    {"ceil", 1, rule::real}, {"floor", 1, rule::real}, {"rint", 1, rule::real}, {"round", 1, rule::real},
    {"trunc", 1, rule::real}, {"fmod", 2, rule::real}, {"remainder", 2, rule::real},
    {"fabs", 1, rule::real}, {"copysign", 2, rule::real}, {"nextafter", 2, rule::real}, {"fdim", 2, rule::real},
    {"fmax", 2, rule::real}, {"fmin", 2, rule::real}, {"maxmag", 2, rule::real}, {"minmag", 2, rule::real},
    {"fma", 3, rule::real}, {"mad", 3, rule::real},

    {"min", 2, rule::numeric}, {"max", 2, rule::numeric}, {"clamp", 3, rule::numeric},
    {"degrees", 1, rule::real}, {"radians", 1, rule::real}, {"sign", 1, rule::real},
    {"mix", 3, rule::real}, {"step", 2, rule::real}, {"smoothstep", 3, rule::real},

    {"isnan", 1, rule::finiteness}, {"isinf", 1, rule::finiteness}, {"isfinite", 1, rule::finiteness},
    {"isnormal", 1, rule::classify}, {"signbit", 1, rule::classify},

    {"abs", 1, rule::absolute}, {"abs_diff", 2, rule::distance}, {"upsample", 2, rule::upsample},
    {"add_sat", 2, rule::integer}, {"sub_sat", 2, rule::integer}, {"mad_sat", 3, rule::integer},
    {"hadd", 2, rule::integer}, {"rhadd", 2, rule::integer},
    {"mul_hi", 2, rule::integer}, {"mad_hi", 3, rule::integer},
    {"mul24", 2, rule::integer_24}, {"mad24", 3, rule::integer_24},
    {"clz", 1, rule::integer}, {"popcount", 1, rule::integer}, {"rotate", 2, rule::integer},

    {"native_cos", 1, rule::real}, {"native_sin", 1, rule::real}, {"native_tan", 1, rule::real},
    {"native_exp", 1, rule::real}, {"native_exp2", 1, rule::real}, {"native_exp10", 1, rule::real},
    {"native_log", 1, rule::real}, {"native_log2", 1, rule::real}, {"native_log10", 1, rule::real},
    {"native_sqrt", 1, rule::real}, {"native_rsqrt", 1, rule::real}, {"native_recip", 1, rule::real},
    {"native_divide", 2, rule::real}, {"native_powr", 2, rule::real},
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
