#pragma once

// A hook is a name that kernel text uses and the prelude defines: `vx_sin_floatn`, `vx_cdouble`, `vx_inline`.
// Its definition is a pattern, expanded for one type and width. For `vx_abs_cfloatn` at width 8:
//
//   $self    the hook's name   vx_abs_cfloatn    $head      that of an operation's function; parameters x, y,
//   z $type    its type suffix   cfloatn           $scalar    the same for one element   cfloat $T       its
//   type          vx_cfloatn        $native    the same in OpenCL C       float16 $part    the real suffix
//   floatn            $name      the operation's name       abs $n       n for a pack $width     for a pack 8
//   $base    one real element  float             $bits      its bits                   32
//   $signed  integers of that size  int8         $unsigned  the same                   uint8
//   $f       the suffix of a floating literal
//
// $add, $subtract, $times, $over, $less, $equal, $where and $number are the hooks for the real type.

#include <optional>

#include <vexlite/codegen/operations.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/codegen/types.hpp>
#include <vexlite/codegen/typing.hpp>

namespace vexlite::detail {

using type_set = std::uint32_t;

constexpr type_set only(type t) { return 1U << static_cast<unsigned>(t); }

inline constexpr type_set untyped = only(type::invalid);
inline constexpr type_set signed_integers =
    only(type::i8) | only(type::i16) | only(type::i32) | only(type::i64);
inline constexpr type_set unsigned_integers =
    only(type::u8) | only(type::u16) | only(type::u32) | only(type::u64) | only(type::index);
inline constexpr type_set integers = signed_integers | unsigned_integers | only(type::boolean);
inline constexpr type_set floats = only(type::f32) | only(type::f64);
inline constexpr type_set reals = integers | floats;
inline constexpr type_set complexes = only(type::c32) | only(type::c64);
inline constexpr type_set all_types = reals | complexes;

/// As a hook's `pack` text: call the one-element version for each lane.
inline constexpr std::string_view lane_by_lane = "lane by lane";

/// As a hook's name: every operation and conversion of its types that no earlier entry has.
inline constexpr std::string_view any_operation = "*";

struct hook {
    std::string_view name;
    type_set types;
    std::string_view text;
    /// The text for a pack, where it differs.
    std::string_view pack = {};
};

/// One use of a hook, read from its name.
struct hook_use {
    std::string_view full_name;
    std::string_view name;
    type on = type::invalid;
    bool is_pack = false;
};

/// `word` starts with `vx_`. A bare type, as in `vx_floatn`, has the empty name.
constexpr hook_use parse_hook(std::string_view word) {
    const std::size_t split = word.rfind('_');
    const std::string_view suffix = word.substr(split + 1);
    const std::string_view name = split > 2 ? word.substr(3, split - 3) : "";
    if (type_named(suffix) != type::invalid) return {word, name, type_named(suffix)};
    const type packed =
        suffix.ends_with('n') ? type_named(suffix.substr(0, suffix.size() - 1)) : type::invalid;
    return packed == type::invalid ? hook_use{word, word.substr(3)} : hook_use{word, name, packed, true};
}

/// The choices that one build fixes for all its hooks.
struct kernel_layout {
    int width = 1;
    bool long_indices = false;
};

struct hook_signature {
    type result;
    int arity;
    std::array<type, 3> parameters;
};

/// The signature of an operation or a conversion. Other hooks write their own.
inline std::optional<hook_signature> signature_of(const hook_use& use) {
    if (use.name.starts_with("to_")) return hook_signature{type_named(use.name.substr(3)), 1, {use.on}};
    const operation* op = find_operation(use.name);
    if (op == nullptr) return std::nullopt;
    return hook_signature{result_type(op->typing, use.on),
                          op->arity,
                          {argument_type(op->typing, use.on, 0), argument_type(op->typing, use.on, 1),
                           argument_type(op->typing, use.on, 2)}};
}

/// The OpenCL C name of `t` with `width` elements. A complex value holds all real parts, then all imaginary.
inline std::string native_name(type t, int width, const kernel_layout& layout) {
    type element = t == type::boolean ? type::i32 : real_of(t);
    if (t == type::index) element = layout.long_indices ? type::u64 : type::u32;
    const int count = is_complex(t) ? 2 * width : width;
    return count == 1 ? concat(name_of(element)) : concat(name_of(element), count);
}

inline constexpr std::array<std::string_view, 3> parameter_names = {"x", "y", "z"};

inline std::string function_head(const hook_use& use) {
    const hook_signature signature = signature_of(use).value();
    const std::string_view n = use.is_pack ? "n" : "";
    std::string head = concat("vx_inline vx_", name_of(signature.result), n, " ", use.full_name, "(");
    for (int i = 0; i < signature.arity; ++i) {
        head +=
            concat(i > 0 ? ", " : "", "vx_", name_of(signature.parameters[i]), n, " ", parameter_names[i]);
    }
    return head + ")";
}

inline std::string expand(std::string_view pattern, const hook_use& use, const kernel_layout& layout) {
    if (use.on == type::invalid) return expanded(pattern, std::array{placeholder{"self", use.full_name}});
    const int width = use.is_pack ? layout.width : 1;
    const type real = real_of(use.on);
    const std::size_t bytes = real == type::index && !layout.long_indices ? 4 : bytes_of(real);
    const std::string texts[] = {signature_of(use) ? function_head(use) : "",
                                 native_name(use.on, width, layout), native_name(real, 1, layout),
                                 native_name(integer_of(bytes, true), width, layout),
                                 native_name(integer_of(bytes, false), width, layout)};
    // clang-format off
    const placeholder values[] = {
        {"head", texts[0]}, {"native", texts[1]}, {"base", texts[2]}, {"signed", texts[3]}, {"unsigned", texts[4]},
        {"self", use.full_name}, {"name", use.name}, {"scalar", name_of(use.on)}, {"real", name_of(real)},
        {"n", use.is_pack ? "n" : ""}, {"type", "$scalar$n"}, {"part", "$real$n"}, {"T", "vx_$type"},
        {"width", use.is_pack ? text_piece(width) : ""}, {"bits", 8 * bytes}, {"f", real == type::f32 ? "f" : ""},
        {"add", "vx_add_$part"}, {"subtract", "vx_subtract_$part"}, {"times", "vx_multiply_$part"},
        {"over", "vx_divide_$part"}, {"less", "vx_less_$part"}, {"equal", "vx_equal_$part"},
        {"where", "vx_where_$part"}, {"number", "vx_constant_$part"}};
    // clang-format on
    return expanded(pattern, values);
}

}  // namespace vexlite::detail
