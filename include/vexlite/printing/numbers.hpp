#pragma once

// Numbers in columns, as NumPy writes them: with the digits that tell them apart, up to the stream's
// precision.

#include <algorithm>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

VEXLITE_LAZY void align_right(std::vector<std::string>& texts) {
    std::size_t width = 0;
    for (const std::string& each : texts) width = std::max(width, each.size());
    for (std::string& each : texts) each.insert(0, width - each.size(), ' ');
}

VEXLITE_LAZY std::string with_digits(double value, std::ios::fmtflags flags, std::streamsize digits) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out.flags(flags | std::ios::showpoint);
    out.precision(digits);
    out << value;
    return out.str();
}

/// The fewest digits after the point that give a `T` back, or that are not zeros within `most`.
template <class T>
std::streamsize digits_needed(double value, std::ios::fmtflags flags, std::streamsize most) {
    const auto read_back = [&](std::streamsize digits) {
        std::istringstream in(with_digits(value, flags, digits));
        in.imbue(std::locale::classic());
        double read = 0;
        return in >> read, read;
    };
    const double rounded = read_back(most);
    std::streamsize digits = 0;
    while (digits < most && read_back(digits) != rounded &&
           static_cast<T>(read_back(digits)) != static_cast<T>(value))
        ++digits;
    return digits;
}

/// `sign` is `showpos` for imaginary parts. A stream that is `fixed` or `scientific` gets all its digits.
template <class T>
std::vector<std::string> formatted_reals(const std::vector<double>& values, const std::ios& stream,
                                         std::ios::fmtflags sign = {}) {
    double least = std::numeric_limits<double>::max(), most = 0;
    for (const double each : values) {
        if (class_of(each) == number_class::finite)
            least = std::min(least, std::abs(each)), most = std::max(most, std::abs(each));
    }
    const std::ios::fmtflags asked = stream.flags() & std::ios::floatfield;
    const bool is_free = asked != std::ios::fixed && asked != std::ios::scientific;
    const bool has_exponents = is_free
                                   ? most >= 1e8 || least < static_cast<double>(T(1e-4)) || most / least > 1e3
                                   : asked == std::ios::scientific;
    const std::ios::fmtflags flags = (has_exponents ? std::ios::scientific : std::ios::fixed) | sign;

    std::vector<std::streamsize> digits;
    std::streamsize widest = 0;
    std::size_t exponent_width = 0;
    for (const double each : values) {
        digits.push_back(!is_finite(each) ? 0
                         : is_free        ? digits_needed<T>(each, flags, stream.precision())
                                          : stream.precision());
        widest = std::max(widest, digits.back());
        const std::string text = with_digits(each, flags, digits.back());
        if (has_exponents && is_finite(each))
            exponent_width = std::max(exponent_width, text.size() - text.find('e'));
    }
    std::vector<std::string> texts;
    for (std::size_t k = 0; k < values.size(); ++k) {
        std::string& text = texts.emplace_back(
            is_nan(values[k]) ? (sign == std::ios::showpos ? "+nan" : "nan")
                              : with_digits(values[k], flags, has_exponents ? widest : digits[k]));
        if (!is_finite(values[k])) continue;
        has_exponents ? text.insert(text.find('e') + 2, exponent_width - (text.size() - text.find('e')), '0')
                      : text.append(static_cast<std::size_t>(widest - digits[k]), ' ');
    }
    align_right(texts);
    return texts;
}

template <element T>
std::vector<std::string> formatted(const std::vector<T>& values, const std::ios& stream) {
    std::vector<std::string> texts;
    if constexpr (std::same_as<T, bool>) {
        for (const bool each : values) texts.emplace_back(each ? " True" : "False");
    } else if constexpr (std::integral<T>) {
        for (const T each : values) texts.push_back(concat(each));
        align_right(texts);
    } else if constexpr (is_complex(type_of<T>)) {
        std::vector<double> real_parts, imaginaries;
        for (const T& each : values) real_parts.push_back(each.real()), imaginaries.push_back(each.imag());
        texts = formatted_reals<typename T::value_type>(real_parts, stream);
        std::vector<std::string> ends =
            formatted_reals<typename T::value_type>(imaginaries, stream, std::ios::showpos);
        for (std::size_t k = 0; k < texts.size(); ++k)
            texts[k] += ends[k].insert(ends[k].find_last_not_of(' ') + 1, "j");
    } else {
        texts = formatted_reals<T>({values.begin(), values.end()}, stream);
    }
    return texts;
}

}  // namespace vexlite::detail
