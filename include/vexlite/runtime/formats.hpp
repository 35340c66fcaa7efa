#pragma once

// Numbers and texts as a report writes them, whatever the locale.

#include <locale>
#include <sstream>

#include <boost/nowide/convert.hpp>

#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

inline std::string decimal(double value, int digits = 9) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    out.precision(digits);
    out << value;
    return out.str();
}

/// As in `12.5 us`.
inline std::string duration_text(double seconds) {
    if (seconds < 1e-3) return decimal(seconds * 1e6, 4) + " us";
    return seconds < 1 ? decimal(seconds * 1e3, 4) + " ms" : decimal(seconds, 4) + " s";
}

/// Drivers' logs and names may hold any bytes. Those that are not UTF-8 become U+FFFD.
inline std::string valid_utf8(const std::string& text) {
    return boost::nowide::narrow(boost::nowide::widen(text));
}

inline std::string json_string(const std::string& text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string out = "\"";
    for (const char letter : valid_utf8(text)) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < 0x20) {
            out += concat("\\u00", digits.substr(code / 16, 1), digits.substr(code % 16, 1));
            continue;
        }
        if (letter == '"' || letter == '\\') out += '\\';
        out += letter;
    }
    return out + '"';
}

/// An apostrophe goes before what a spreadsheet would run as a formula.
inline std::string csv_string(const std::string& text) {
    std::string out = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char letter : valid_utf8(text)) out.append(letter == '"' ? 2 : 1, letter);
    return out + '"';
}

}  // namespace vexlite::detail
