#pragma once

// The operations on emulated doubles. Complex values, reductions and FFTs are written on these.

#include <iterator>

#include <vexlite/codegen/operations.hpp>
#include <vexlite/dialect/emulation/representation.hpp>
#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

/// The function of the same name on pairs.
inline constexpr std::string_view on_one_pair = "$head { return vx_pair_$name_float(x); }";
inline constexpr std::string_view on_two_pairs = "$head { return vx_pair_$name_float(x, y); }";
/// The first float decides.
inline constexpr std::string_view on_leading_float = "$head { return vx_$name_float(x.x); }";

inline constexpr hook emulated_operations[] = {
    {"add", doubles, "#define $self(a, b) vx_pair_sum_float(a, b)"},
    {"subtract", doubles, "#define $self(a, b) vx_pair_sum_float(a, -(b))"},
    {"multiply", doubles, "#define $self(a, b) vx_pair_product_float(a, b)"},
    {"divide", doubles, "#define $self(a, b) vx_pair_quotient_float(a, b)"},
    {"fma", doubles, "$head { return vx_add_double(vx_multiply_double(x, y), z); }"},
    {"mad", doubles, "#define $self(a, b, c) vx_fma_double(a, b, c)"},
    {"mix", doubles, "$head { return vx_fma_double(vx_subtract_double(y, x), z, x); }"},
    {"rsqrt", doubles, "$head { return vx_divide_double(vx_one_double, vx_sqrt_double(x)); }"},
    {"pown", doubles, "$head { return vx_pow_double(x, vx_to_double_int(y)); }"},

    {"equal", doubles, "$head { return x.x == y.x && x.y == y.y; }"},
    {"less", doubles, "$head { return x.x < y.x || (x.x == y.x && x.y < y.y); }"},
    {"less_equal", doubles, "$head { return x.x < y.x || (x.x == y.x && x.y <= y.y); }"},
    {"fmax", doubles, "$head { return vx_less_double(x, y) || vx_isnan_double(x) ? y : x; }"},
    {"fmin", doubles, "$head { return vx_less_double(y, x) || vx_isnan_double(x) ? y : x; }"},
    {"copysign", doubles,
     "$head { return vx_pair_flipped_float(x, vx_signbit_double(x) != vx_signbit_double(y)); }"},
    {"top_exponent", doubles, "#define $self vx_top_exponent_float"},
    {"magnitude", doubles, "#define $self(a) vx_magnitude_float((a).x)"},
    {"rescaled", doubles, "#define $self(a, n) vx_pair_rescaled_float(a, n)"},
    {"isnan", doubles, on_leading_float},
    {"isinf", doubles, on_leading_float},
    {"isfinite", doubles, on_leading_float},
    {"signbit", doubles, on_leading_float},
    {"sign", doubles, "$head { return vx_pair_float(vx_sign_float(x.x)); }"},
    {"step", doubles, "$head { return vx_pair_float(!vx_less_double(y, x)); }"},

    {"floor", doubles, R"($head {
    const float whole = vx_floor_float(x.x);
    return whole != x.x || x.y == 0 ? vx_pair_float(whole) : vx_ordered_sum_float(whole, vx_floor_float(x.y));
})"},
    {"ceil", doubles, "$head { return -vx_floor_double(-x); }"},
    {"trunc", doubles, "$head { return vx_copysign_double(vx_floor_double(vx_fabs_double(x)), x); }"},
    // Rounds to the nearest whole number; a tie goes away from zero or to the even one.
    {"nearest", doubles, R"(vx_inline $T $self($T x, int ties_go_out) {
    const $T size = vx_fabs_double(x), whole = vx_floor_double(size), rest = vx_pair_add_float(size, -whole);
    const int breaks_tie = ties_go_out || !vx_pair_is_whole_float(whole * 0.5f);
    const int goes_out = rest.x > 0.5f || (rest.x == 0.5f && (rest.y > 0 || (rest.y == 0 && breaks_tie)));
    return vx_copysign_double(goes_out ? vx_pair_plus_float(whole, 1) : whole, x);
})"},
    {"round", doubles, "#define $self(a) vx_nearest_double(a, 1)"},
    {"rint", doubles, "#define $self(a) vx_nearest_double(a, 0)"},

    // clang-format off
    {"fabs", doubles, on_one_pair},   {"sqrt", doubles, on_one_pair},   {"cbrt", doubles, on_one_pair},
    {"exp", doubles, on_one_pair},    {"exp2", doubles, on_one_pair},   {"exp10", doubles, on_one_pair},
    {"log", doubles, on_one_pair},    {"log2", doubles, on_one_pair},   {"log10", doubles, on_one_pair},
    {"expm1", doubles, on_one_pair},  {"log1p", doubles, on_one_pair},
    {"sin", doubles, on_one_pair},    {"cos", doubles, on_one_pair},    {"tan", doubles, on_one_pair},
    {"asin", doubles, on_one_pair},   {"acos", doubles, on_one_pair},   {"atan", doubles, on_one_pair},
    {"sinh", doubles, on_one_pair},   {"cosh", doubles, on_one_pair},   {"tanh", doubles, on_one_pair},
    {"atan2", doubles, on_two_pairs}, {"hypot", doubles, on_two_pairs}, {"pow", doubles, on_two_pairs},
    // clang-format on
};

/// Whether a builtin's definitions call only hooks, and so are right for pairs as they stand.
constexpr bool is_written_on_hooks(std::string_view name) {
    return name == "min" || name == "max" || name == "clamp" || name == "abs" || name.starts_with("native_");
}

/// Any other builtin would take a pair for a vector of two floats.
inline constexpr auto emulation_refusals = [] {
    constexpr std::string_view refusal =
        "#error $name is not offered on emulated doubles; use float, or a device with double precision";
    std::array<hook, std::size(builtins) + 1> refusals = {hook{"fraction", doubles, refusal}};
    hook* next = refusals.data();
    for (const operation& builtin : builtins) {
        *++next = {builtin.name, is_written_on_hooks(builtin.name) ? type_set{0} : doubles, refusal};
    }
    return refusals;
}();

inline constexpr auto emulation_hooks =
    joined_hooks<emulated_representation, emulated_operations, emulation_refusals>;

}  // namespace vexlite::detail
