#pragma once

// Numbers between -2 and 2 with 62 binary places. Tables need more digits than a double has, and only
// integers give them on every host: Apple silicon and MSVC have no longer type, and -ffast-math breaks pairs
// of doubles.

#include <cstdint>

namespace vexlite::detail {

using fixed = std::int64_t;

inline constexpr fixed fixed_one = fixed{1} << 62;

constexpr double to_double(fixed x) { return static_cast<double>(x) * 0x1p-62; }

/// Rounded to the nearest.
constexpr fixed fixed_product(fixed a, fixed b) {
    constexpr std::uint64_t low_half = 0xffffffff;
    const auto x = static_cast<std::uint64_t>(a < 0 ? -a : a), y = static_cast<std::uint64_t>(b < 0 ? -b : b);
    const std::uint64_t middle =
        (x >> 32) * (y & low_half) + (x & low_half) * (y >> 32) + ((x & low_half) * (y & low_half) >> 32);
    const auto size = static_cast<fixed>(((x >> 32) * (y >> 32) << 2) + (((middle >> 29) + 1) >> 1));
    return (a < 0) == (b < 0) ? size : -size;
}

/// For `part` up to `whole`, and that below 2^43.
constexpr fixed fixed_ratio(std::uint64_t part, std::uint64_t whole) {
    std::uint64_t quotient = 0;
    for (int step = 0; step < 3; ++step) {
        quotient = (quotient << 21) + (part << 21) / whole;
        part = (part << 21) % whole;
    }
    return static_cast<fixed>((quotient + 1) >> 1);
}

struct fixed_complex {
    fixed re = 0, im = 0;

    constexpr fixed_complex conjugate() const { return {re, -im}; }
    constexpr fixed_complex operator+(const fixed_complex& z) const { return {re + z.re, im + z.im}; }
    constexpr fixed_complex operator*(const fixed_complex& z) const {
        return {fixed_product(re, z.re) - fixed_product(im, z.im),
                fixed_product(re, z.im) + fixed_product(im, z.re)};
    }
};

}  // namespace vexlite::detail
