#pragma once

// Roots of unity for butterflies and twiddle tables, and exact literals for them.

#include <bit>

#include <vexlite/codegen/text.hpp>
#include <vexlite/fft/fixed_point.hpp>

namespace vexlite::detail {

/// Each term of the series of sine and cosine over the one before, without the angle.
inline constexpr std::array<fixed, 20> taylor_ratios = [] {
    std::array<fixed, 20> ratios = {};
    for (std::size_t power = 2; power < ratios.size(); ++power)
        ratios[power] = fixed_ratio(1, power * (power - 1));
    return ratios;
}();

/// exp(-2 pi i k / n). The angle is folded into one octant in integers, so no rounding error grows with it.
constexpr fixed_complex root_of_unity(std::uint64_t k, std::uint64_t n) {
    constexpr fixed quarter_pi = 0x3243f6a8885a308d;
    const std::uint64_t eighths = 8 * (k % n);
    const std::uint64_t octant = eighths / n;
    const std::uint64_t within = octant % 2 == 0 ? eighths % n : n - eighths % n;
    const fixed angle = fixed_product(quarter_pi, fixed_ratio(within, n)),
                square = fixed_product(angle, angle);
    fixed cosine = fixed_one;
    fixed sine = fixed_one;
    for (std::size_t power = taylor_ratios.size() - 2; power > 0; power -= 2) {
        cosine = fixed_one - fixed_product(cosine, fixed_product(square, taylor_ratios[power]));
        sine = fixed_one - fixed_product(sine, fixed_product(square, taylor_ratios[power + 1]));
    }
    sine = fixed_product(sine, angle);
    const bool is_steep = (octant + 1) / 2 % 2 == 1;
    const fixed x = is_steep ? sine : cosine;
    const fixed y = is_steep ? cosine : sine;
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
constexpr void write_literal(text_writer& out, double value) {
    const auto high = static_cast<float>(value);
    write_hexadecimal(out, value);
    out << ", ";
    write_hexadecimal(out, high);
    out << "f, ";
    write_hexadecimal(out, static_cast<float>(value - high));
    out << 'f';
}

}  // namespace vexlite::detail
