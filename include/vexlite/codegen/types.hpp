#pragma once

// The types of values on the device, and their names in kernel text.

#include <complex>
#include <tuple>

#include <vexlite/codegen/narrow_float.hpp>
#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

/// Each signed integer is followed by the unsigned one of its size. `index` is u32 or u64, as a launch needs.
/// The three after it are narrow: memory holds them, and operations see a float or a truth value.
enum class type : std::uint8_t {
    boolean,
    i8,
    u8,
    i16,
    u16,
    i32,
    u32,
    i64,
    u64,
    f32,
    f64,
    c32,
    c64,
    index,
    f16,
    bf16,
    flag,
    invalid
};

struct type_description {
    std::string_view name;
    std::size_t bytes;
    /// The type of its parts.
    type real;
};

/// In the order of `type`. A truth value is an int on the device.
inline constexpr type_description type_table[] = {
    {"bool", 4, type::boolean}, {"char", 1, type::i8},     {"uchar", 1, type::u8},
    {"short", 2, type::i16},    {"ushort", 2, type::u16},  {"int", 4, type::i32},
    {"uint", 4, type::u32},     {"long", 8, type::i64},    {"ulong", 8, type::u64},
    {"float", 4, type::f32},    {"double", 8, type::f64},  {"cfloat", 8, type::f32},
    {"cdouble", 16, type::f64}, {"index", 8, type::index}, {"half", 2, type::f16},
    {"bfloat", 2, type::bf16},  {"flag", 1, type::flag},   {"", 0, type::invalid}};

constexpr std::string_view name_of(type t) { return type_table[static_cast<int>(t)].name; }
constexpr std::size_t bytes_of(type t) { return type_table[static_cast<int>(t)].bytes; }
constexpr type real_of(type t) { return type_table[static_cast<int>(t)].real; }

constexpr type type_named(std::string_view name) {
    int at = 0;
    while (type(at) != type::invalid && type_table[at].name != name) ++at;
    return type(at);
}

constexpr bool is_narrow(type t) { return t > type::index && t < type::invalid; }
constexpr type computed_as(type t) { return t == type::flag ? type::boolean : is_narrow(t) ? type::f32 : t; }
constexpr bool is_integer(type t) { return t <= type::u64; }
constexpr bool is_floating(type t) { return t == type::f32 || t == type::f64; }
constexpr bool is_complex(type t) { return real_of(t) != t; }
constexpr bool is_double(type t) { return real_of(t) == type::f64; }
constexpr bool is_signed_integer(type t) { return is_integer(t) && static_cast<int>(t) % 2 == 1; }

constexpr type complex_of(type t) { return is_double(t) ? type::c64 : type::c32; }

constexpr type integer_of(std::size_t bytes, bool is_signed) {
    const type signed_type = bytes == 1   ? type::i8
                             : bytes == 2 ? type::i16
                             : bytes == 4 ? type::i32
                                          : type::i64;
    return static_cast<type>(static_cast<int>(signed_type) + (is_signed ? 0 : 1));
}

/// The type in which a `T` is computed.
template <class T>
inline constexpr type type_of = type::invalid;
template <std::integral T>
inline constexpr type type_of<T> = sizeof(T) > 8 ? type::invalid : integer_of(sizeof(T), std::is_signed_v<T>);
template <>
inline constexpr type type_of<bool> = type::boolean;
template <std::floating_point T>
inline constexpr type type_of<T> = sizeof(T) == 4 ? type::f32 : type::f64;
template <std::floating_point T>
inline constexpr type type_of<std::complex<T>> = complex_of(type_of<T>);

template <int Fraction>
inline constexpr type type_of<narrow_float<Fraction>> = type::f32;

/// The type in which it lies in memory.
template <class T>
inline constexpr type stored_type = std::same_as<T, half>       ? type::f16
                                    : std::same_as<T, bfloat16> ? type::bf16
                                    : std::same_as<T, bool>     ? type::flag
                                                                : type_of<T>;

template <type T>
using host_type = std::tuple_element_t<
    static_cast<std::size_t>(T),
    std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
               std::int64_t, std::uint64_t, float, double, std::complex<float>, std::complex<double>,
               std::uint64_t, half, bfloat16, bool, int>>;

template <class T>
using computed_t = host_type<type_of<T>>;

/// A `std::vector` of these has an address for each, which one of `bool` has not.
template <class T>
using addressable = std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>;

/// Kernel text is written for one element, and again for a pack of VX_WIDTH elements.
enum class lanes : std::uint8_t { one, pack };

/// A type as kernel text spells it: `float`, `vx_floatn`, `vx_cdouble`.
struct spelled {
    type value;
    lanes width = lanes::one;
};

constexpr text_writer& operator<<(text_writer& out, lanes width) {
    return width == lanes::pack ? out << 'n' : out;
}

/// Doubles and 64-bit integers may be emulated, so their spelling is left to the prelude.
constexpr bool is_plain(type t) {
    return t >= type::i8 && t <= type::f32 && t != type::i64 && t != type::u64;
}

constexpr text_writer& operator<<(text_writer& out, spelled t) {
    if (t.width == lanes::pack || !is_plain(t.value)) out << "vx_";
    return out << name_of(t.value) << t.width;
}

/// The name of a function that the prelude defines: `vx_sin_floatn`.
struct hook_name {
    std::string_view operation;
    type value;
    lanes width = lanes::one;
};

constexpr text_writer& operator<<(text_writer& out, const hook_name& hook) {
    return out << "vx_" << hook.operation << '_' << name_of(hook.value) << hook.width;
}

}  // namespace vexlite::detail

namespace vexlite {

/// What a vector can hold.
template <class T>
concept element = detail::holds<
    std::same_as<T, std::remove_cv_t<T>> && sizeof(T) == detail::bytes_of(detail::stored_type<T>),
    "vexlite: elements are integers, bool, float, double, complex ones, vx::half or vx::bfloat16">;

/// An element that was copied to the host. Assigning to it would not reach the device, so it is const.
template <element T>
using read_only_copy = std::conditional_t<std::is_class_v<T>, const T, T>;

/// A number on the host, usable as an operand.
template <class T>
concept host_scalar = detail::type_of<std::remove_cvref_t<T>>
!= detail::type::invalid;

}  // namespace vexlite
