#pragma once

// Tests of host values by their bits. With -ffast-math the compiler answers `isnan` and `== 0` unseen.

#include <complex>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace vexlite::detail {

/// In the order of their bits.
enum class number_class : std::uint8_t { zero, finite, infinite, nan };

template <class T>
requires std::is_arithmetic_v<T> number_class class_of(const T& value) {
    if constexpr (std::integral<T>) {
        return value == 0 ? number_class::zero : number_class::finite;
    } else {
        std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits = 0;
        static_assert(sizeof bits == sizeof value);
        std::memcpy(&bits, &value, sizeof bits);
        bits <<= 1;
        constexpr auto infinity = ~decltype(bits){0} << std::numeric_limits<T>::digits;
        if (bits >= infinity) return bits == infinity ? number_class::infinite : number_class::nan;
        return bits == 0 ? number_class::zero : number_class::finite;
    }
}

template <std::floating_point T>
number_class class_of(const std::complex<T>& value) {
    const auto& parts = reinterpret_cast<const T(&)[2]>(value);
    return class_of(parts[0]) < class_of(parts[1]) ? class_of(parts[1]) : class_of(parts[0]);
}

template <class T>
bool is_finite(const T& value) {
    return class_of(value) <= number_class::finite;
}

template <class T>
bool is_nan(const T& value) {
    return class_of(value) == number_class::nan;
}

}  // namespace vexlite::detail
