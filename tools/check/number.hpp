#pragma once

// Values of any element type, held on the host without loss.

#include <array>
#include <complex>
#include <cstddef>
#include <limits>
#include <string>

#include "probe.hpp"

namespace check {

using real = long double;
using number = std::complex<real>;
using operands = std::array<number, 3>;

static_assert(std::numeric_limits<real>::digits >= 64, "the references need a long double wider than double");

inline constexpr real infinity = std::numeric_limits<real>::infinity();
inline constexpr real not_a_number = std::numeric_limits<real>::quiet_NaN();

/// A floating format, as a device implements it.
struct format {
    int digits;
    /// The exponents of the least value that has all its digits, and of the greatest.
    int min_exponent;
    int max_exponent;
    bool may_flush_subnormals = false;
    bool is_emulated = false;
};

inline constexpr format float_format = {24, -126, 127};
inline constexpr format double_format = {53, -1022, 1023};
inline constexpr format emulated_format = {48, -78, 127, true, true};

/// Rounds to a floating type, or wraps to an integer one.
void write_number(type as, const number& value, std::byte* to);
number read_number(type as, const std::byte* from);

/// The value that a variable of the type would hold.
number narrowed(type as, const number& value);

real lowest_integer(type of);
real highest_integer(type of);

/// With enough digits to read back.
std::string to_text(type as, const number& value);

std::string with_digits(real value, int digits);

}  // namespace check
