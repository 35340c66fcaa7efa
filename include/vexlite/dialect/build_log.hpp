#pragma once

// Reading a failed build's log. No two drivers word it alike, so this knows no format.

#include <vexlite/codegen/text.hpp>
#include <vexlite/dialect/facts.hpp>

namespace vexlite::detail {

/// The next piece of `text` up to `separator`, which `text` then moves past.
inline std::string_view take_until(std::string_view& text, char separator) {
    const std::string_view piece = text.substr(0, text.find(separator));
    text.remove_prefix(piece.size() < text.size() ? piece.size() + 1 : piece.size());
    return piece;
}

/// The lines that say what is wrong. Notes and quoted source name builtins that are not at fault.
inline std::string complaints_in(std::string_view log) {
    std::string kept;
    while (!log.empty()) {
        const std::string_view line = take_until(log, '\n');
        const std::string_view next = log.substr(0, log.find('\n'));
        const auto is_underline = [](std::string_view text) {
            return text.find('^') != std::string_view::npos &&
                   text.find_first_not_of(" \t\r^~|") == std::string_view::npos;
        };
        if (line.empty() || is_underline(line) || is_underline(next)) continue;
        if (!mentions(line, "note:") && !mentions(line, "warning:")) kept.append(line).append("\n");
    }
    return kept;
}

/// Whether the complaints have one of the texts that `|` parts.
inline bool has_any_of(std::string_view complaints, std::string_view texts) {
    while (!texts.empty()) {
        const std::string_view text = take_until(texts, '|');
        if (!text.empty() && mentions(complaints, text)) return true;
    }
    return false;
}

/// Whether they name a function: as it is, mangled as in `_Z4tanhf`, or prefixed as in `__cl_tanh`.
inline bool names_function(std::string_view complaints, std::string_view name) {
    const std::string mangled = concat("_Z", name.size(), name);
    const std::string prefixed = concat("_cl_", name);
    const std::string both = concat("_Z", prefixed.size(), prefixed);
    const std::string suffix = concat("_", name);
    std::size_t position = 0;
    for (auto word = next_word(complaints, position); !word.empty(); word = next_word(complaints, position)) {
        // Mach-O puts one more underscore before each symbol.
        if (word.starts_with("__Z")) word.remove_prefix(1);
        if (word == name || word.starts_with(mangled) || word.starts_with(both)) return true;
        if (word.starts_with('_') && word.ends_with(suffix)) return true;
    }
    return false;
}

/// The first few complaints, for an exception's message.
inline std::string summary_of(std::string_view complaints) {
    constexpr int most_lines = 3;
    constexpr std::size_t most_letters = 240;
    const bool marks_errors = mentions(complaints, "error");
    std::string summary;
    for (int lines = 0; lines < most_lines && !complaints.empty();) {
        const std::string_view line = take_until(complaints, '\n');
        // NVIDIA's assembler gives its cause as "fatal".
        if (marks_errors && !mentions(line, "error") && !mentions(line, "fatal")) continue;
        summary.append("\n  ").append(line.substr(0, most_letters));
        ++lines;
    }
    return summary;
}

}  // namespace vexlite::detail
