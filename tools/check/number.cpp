#include "number.hpp"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <locale>
#include <sstream>

namespace check {

namespace {

template <class T>
void put(T value, std::byte* to) {
    std::memcpy(to, &value, sizeof value);
}

template <class T>
T get(const std::byte* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

/// Calls `use` with a zero of the host's type for a real `t`.
template <class Use>
auto with_host_type(type t, const Use& use) {
    switch (t) {
        case type::i8: return use(std::int8_t{});
        case type::u8: return use(std::uint8_t{});
        case type::i16: return use(std::int16_t{});
        case type::u16: return use(std::uint16_t{});
        case type::u32: return use(std::uint32_t{});
        case type::i64: return use(std::int64_t{});
        case type::u64: return use(std::uint64_t{});
        case type::f32: return use(float{});
        case type::f64: return use(double{});
        default: return use(std::int32_t{});
    }
}

}  // namespace

void write_number(type as, const number& value, std::byte* to) {
    with_host_type(real_of(as), [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) {
            const auto size = static_cast<std::uint64_t>(std::fmod(std::fabs(value.real()), 0x1p64L));
            put(static_cast<T>(value.real() < 0 ? 0 - size : size), to);
        } else {
            put(static_cast<T>(value.real()), to);
            if (is_complex(as)) put(static_cast<T>(value.imag()), to + sizeof(T));
        }
    });
}

number read_number(type as, const std::byte* from) {
    return with_host_type(real_of(as), [&]<class T>(T zero) {
        return number(get<T>(from), is_complex(as) ? get<T>(from + sizeof(T)) : zero);
    });
}

number narrowed(type as, const number& value) {
    std::array<std::byte, 16> bytes = {};
    write_number(as, value, bytes.data());
    return read_number(as, bytes.data());
}

real lowest_integer(type of) {
    return with_host_type(of, []<class T>(T) { return real(std::numeric_limits<T>::min()); });
}

real highest_integer(type of) {
    return with_host_type(of, []<class T>(T) { return real(std::numeric_limits<T>::max()); });
}

std::string with_digits(real value, int digits) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(digits);
    text << value;
    return text.str();
}

std::string to_text(type as, const number& value) {
    const int digits = is_integer(as) ? 20 : is_double(as) ? 17 : 9;
    if (!is_complex(as)) return with_digits(value.real(), digits);
    return "(" + with_digits(value.real(), digits) + ", " + with_digits(value.imag(), digits) + ")";
}

}  // namespace check
