#pragma once

// Floating elements of 16 bits, on the host. They convert by their bits, which -ffast-math leaves alone.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace vexlite {

/// A sign, an exponent and `Fraction` bits, as in IEEE 754. It is computed with as a `float`.
template <int Fraction>
class narrow_float {
    static constexpr int bias = (1 << (14 - Fraction)) - 1;
    static constexpr std::uint32_t infinity = (2 * bias + 1) << Fraction;

public:
    narrow_float() = default;

    /// Rounds to nearest, and ties to even.
    template <class Number>
    requires std::is_arithmetic_v<Number>
    constexpr narrow_float(Number value) : bits_(rounded(static_cast<double>(value))) {}

    template <int Other>
    constexpr narrow_float(narrow_float<Other> value) : narrow_float(static_cast<float>(value)) {}

    constexpr operator float() const {
        const std::uint32_t sign = (bits_ & 0x8000U) << 16, magnitude = bits_ & 0x7fffU;
        std::uint32_t wide = magnitude << (23 - Fraction);
        if (magnitude >= infinity) {
            wide |= 0x7f800000;
        } else if (bias < 127 && magnitude != 0) {
            // A float has the range to make a subnormal one normal.
            const int leading = std::max(std::countl_zero(wide) - 8, 0);
            wide = (wide << leading) + (static_cast<std::uint32_t>(127 - bias - leading) << 23);
        }
        return std::bit_cast<float>(sign | wide);
    }

    constexpr std::uint16_t bits() const { return bits_; }

    static constexpr narrow_float from_bits(std::uint16_t bits) { return std::bit_cast<narrow_float>(bits); }

private:
    static constexpr std::uint16_t rounded(double value) {
        constexpr std::uint64_t one = 1;
        const auto wide = std::bit_cast<std::uint64_t>(value);
        const std::uint64_t sign = wide >> 48 & 0x8000, magnitude = wide << 1 >> 1;
        if (magnitude > 0x7ffULL << 52)
            return static_cast<std::uint16_t>(sign | infinity | 1 << (Fraction - 1));
        const int exponent = static_cast<int>(magnitude >> 52) - 1023 + bias;
        const int shift = 52 - Fraction + std::clamp(1 - exponent, 0, Fraction + 2);
        const std::uint64_t digits =
            magnitude % (one << 52) + (static_cast<std::uint64_t>(std::max(exponent, 1)) << 52);
        const std::uint64_t nearest = (digits + (one << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
        return static_cast<std::uint16_t>(sign | std::min<std::uint64_t>(nearest, infinity));
    }

    std::uint16_t bits_ = 0;
};

/// IEEE 754's binary16, and NumPy's `float16`: 11 digits, up to 65,504.
using half = narrow_float<10>;

/// The upper half of a `float`: 8 digits, and its whole range.
using bfloat16 = narrow_float<7>;

}  // namespace vexlite

template <int Fraction>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows it for a type of our own
struct std::numeric_limits<vexlite::narrow_float<Fraction>> : std::numeric_limits<float> {
private:
    using narrow = vexlite::narrow_float<Fraction>;
    static constexpr bool is_half = Fraction == 10;

public:
    static constexpr bool is_iec559 = is_half;
    static constexpr int digits = Fraction + 1, digits10 = is_half ? 3 : 2, max_digits10 = is_half ? 5 : 4;
    static constexpr int max_exponent = is_half ? 16 : 128, min_exponent = 3 - max_exponent;
    static constexpr int max_exponent10 = is_half ? 4 : 38, min_exponent10 = is_half ? -4 : -37;

    static constexpr narrow denorm_min() noexcept { return narrow::from_bits(1); }
    static constexpr narrow min() noexcept { return narrow::from_bits(1 << Fraction); }
    static constexpr narrow max() noexcept { return narrow::from_bits(0x7fff - (1 << Fraction)); }
    static constexpr narrow lowest() noexcept { return -max(); }
    static constexpr narrow epsilon() noexcept { return 1.0F / (1 << Fraction); }
};
