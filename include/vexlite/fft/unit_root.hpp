#pragma once

// Roots of unity for butterflies and twiddle tables, and exact literals for them.

#include <bit>
#include <numbers>

#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

struct unit_root {
    long double re;
    long double im;
};

/// Each term of the series of sine and cosine over the one before, without the angle.
inline constexpr std::array<long double, 22> taylor_ratios = [] {
    std::array<long double, 22> ratios = {};
    for (std::size_t power = 2; power < ratios.size(); ++power) ratios[power] = 1.0L / (power * (power - 1));
    return ratios;
}();

/// exp(-2 pi i k / n). The angle is folded into one octant in integers, so no rounding error grows with it.
constexpr unit_root root_of_unity(std::uint64_t k, std::uint64_t n) {
    const std::uint64_t eighths = 8 * (k % n);
    const std::uint64_t octant = eighths / n;
    const std::uint64_t within = octant % 2 == 0 ? eighths % n : n - eighths % n;
    const long double angle =
        std::numbers::pi_v<long double> / 4 * static_cast<long double>(within) / static_cast<long double>(n);
    long double cosine = 1;
    long double sine = 1;
    for (std::size_t power = taylor_ratios.size() - 2; power > 0; power -= 2) {
        cosine = 1 - cosine * (angle * angle * taylor_ratios[power]);
        sine = 1 - sine * (angle * angle * taylor_ratios[power + 1]);
    }
    sine *= angle;
    const bool is_steep = (octant + 1) / 2 % 2 == 1;
    const long double x = is_steep ? sine : cosine;
    const long double y = is_steep ? cosine : sine;
    return {octant >= 2 && octant < 6 ? -x : x, octant < 4 ? -y : y};
}

/// Hexadecimal literals are exact and ignore the locale.
constexpr void write_hexadecimal(text_writer& out, double value) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    if (value < 0) out << '-';
    out << (value == 0 ? "0x0." : "0x1.");
    for (std::uint64_t rest = bits << 12; rest != 0; rest <<= 4) out << "0123456789abcdef"[rest >> 60];
    out << 'p' << (value == 0 ? 0 : static_cast<int>(bits >> 52 & 0x7ff) - 1023);
}

/// The arguments of the `literal` hook: a double, and the two floats that emulate it.
constexpr void write_literal(text_writer& out, long double value) {
    const auto high = static_cast<float>(value);
    write_hexadecimal(out, static_cast<double>(value));
    out << ", ";
    write_hexadecimal(out, high);
    out << "f, ";
    write_hexadecimal(out, static_cast<float>(value - high));
    out << 'f';
}

}  // namespace vexlite::detail
