#pragma once

// Reading the tuning file, whose format docs/tuning.md describes. Every program runs this, so it is small.

#include <bit>
#include <charconv>
#include <cstdlib>
#include <system_error>

#include <vexlite/dialect/build_log.hpp>
#include <vexlite/runtime/files.hpp>
#include <vexlite/runtime/tuning.hpp>

namespace vexlite::detail {

inline constexpr std::string_view tuning_format = "1";
inline constexpr std::size_t max_tuning_bytes = 1 << 20;

/// Empty if there is to be none.
inline std::filesystem::path tuning_path() {
    const std::filesystem::path folder = user_folder(user_files::configuration);
    return environment_path("VEXLITE_TUNING_FILE").value_or(folder.empty() ? folder : folder / "tuning.ini");
}

inline bool is_same_word(std::string_view a, std::string_view b) {
    return a.size() == b.size() && mentions(a, b);
}

/// Steps through the lines that are `[name]` or `key = value`.
struct tuning_reader {
    std::string_view rest;
    std::size_t line = 0;
    /// `[` for the start of an entry, whose name is the value.
    std::string_view key = {};
    std::string_view value = {};

    /// A line of neither form has an empty key.
    bool next() {
        rest = without_bom(rest);
        while (!rest.empty()) {
            ++line;
            std::string_view text = trimmed(take_until(rest, '\n'));
            if (text.empty() || text[0] == '#' || text[0] == ';') continue;
            // A device's name may hold any of the signs.
            const bool is_name = text[0] == '[' && text.rfind(']') != text.npos;
            if (!is_name) text = take_until(text, '#');
            const std::size_t sign = is_name ? text.rfind(']') : text.find('=');
            key = sign == text.npos ? "" : trimmed(text.substr(0, is_name ? 1 : sign));
            value = trimmed(is_name ? text.substr(1, sign - 1) : text.substr(sign + 1));
            return true;
        }
        return false;
    }

    bool starts_entry() const { return key == "["; }
};

/// In rising order of precedence.
enum class tuning_match : std::uint8_t { none, type, vendor, device };

struct stored_tuning {
    tuning values;
    tuning_match match = tuning_match::none;
    /// At the `[name]` of the entry that matched.
    tuning_reader entry = {};
    /// Why the file is not used.
    std::string problem = {};
};

inline std::string_view type_name_of(const device_facts& device) {
    return device.is_gpu ? "gpu" : device.is_cpu ? "cpu" : "accelerator";
}

inline tuning_match match_of(tuning_reader entry, const device_facts& device, bool is_gpu_shaped) {
    bool is_device = is_same_word(entry.value, trimmed(device.name));
    bool is_vendor = false;
    bool has_type = false;
    bool has_shape = false;
    while (entry.next() && !entry.starts_entry()) {
        const auto says = [&](std::string_view text) { return is_same_word(entry.value, trimmed(text)); };
        if (is_same_word(entry.key, "platform")) is_device &= says(device.platform);
        if (is_same_word(entry.key, "vendor")) is_vendor = says(device.vendor);
        if (is_same_word(entry.key, "type")) has_type = says(type_name_of(device));
        if (is_same_word(entry.key, "shape")) has_shape = says(is_gpu_shaped ? "gpu" : "cpu");
    }
    if (!has_type || !has_shape) return tuning_match::none;
    return is_device ? tuning_match::device : is_vendor ? tuning_match::vendor : tuning_match::type;
}

/// Says what is wrong with the value, if anything. Keys of later releases are passed over.
inline std::string apply_setting(tuning& tuned, std::string_view key, std::string_view value) {
    std::uint64_t number = 0;
    const char* const start = value.data();
    const char* const end = start + value.size();
    if (std::from_chars(start, end, number).ptr != end) number = 0;
    std::string problem;
    for_each_setting(tuned,
                     [&](std::string_view name, auto& member, std::uint64_t least, std::uint64_t most) {
                         if (!is_same_word(name, key)) return;
                         if (number >= least && number <= most && std::has_single_bit(number)) {
                             member = static_cast<std::remove_reference_t<decltype(member)>>(number);
                         } else {
                             problem = concat(name, " must be a power of two from ", least, " to ", most);
                         }
                     });
    return problem;
}

/// The result's `entry` points into `text`.
inline stored_tuning parse_tuning(std::string_view text, const device_facts& device, const tuning& defaults) {
    stored_tuning found = {defaults};
    tuning_reader reader = {text};
    const auto refused = [&](std::string_view why) {
        return stored_tuning{.values = defaults, .problem = concat("line ", reader.line, ": ", why)};
    };
    if (text.find('\r') != text.npos && text.find('\n') == text.npos)
        return {.values = defaults, .problem = "its lines end in CR alone; save it with LF or CRLF"};
    if (!reader.next()) return found;
    if (!is_same_word(reader.key, "format"))
        return refused("a tuning file is UTF-8, and starts with format = 1");
    if (reader.value != tuning_format)
        return refused(concat("this release reads format 1, not ", reader.value.substr(0, 20)));
    while (reader.next()) {
        if (reader.key.empty()) return refused("it is neither [a name] nor key = value");
        const bool is_type = is_same_word(reader.key, "type");
        if ((is_type || is_same_word(reader.key, "shape")) && !is_same_word(reader.value, "gpu") &&
            !is_same_word(reader.value, "cpu") && !(is_type && is_same_word(reader.value, "accelerator")))
            return refused(is_type ? "type must be gpu, cpu or accelerator" : "shape must be gpu or cpu");
        if (!reader.starts_entry()) continue;
        const tuning_match match = match_of(reader, device, defaults.is_gpu_shaped);
        if (match <= found.match) continue;
        found.match = match;
        found.entry = reader;
    }
    for (reader = found.entry; reader.next() && !reader.starts_entry();) {
        const std::string problem = apply_setting(found.values, reader.key, reader.value);
        if (!problem.empty()) return refused(problem);
    }
    return found;
}

/// `text` receives the file's. Whatever is wrong with it, the values are usable.
inline stored_tuning load_tuning(const std::filesystem::path& path, const device_facts& device,
                                 const tuning& defaults, std::string& text) {
    const std::error_code failure = read_file(path, text, max_tuning_bytes);
    if (!failure || failure == std::errc::no_such_file_or_directory)
        return parse_tuning(text, device, defaults);
    return {.values = defaults, .problem = failure.message()};
}

inline tuning tuning_for(const device_facts& device, kernel_shape shape) {
    std::string text;
    return load_tuning(tuning_path(), device, default_tuning(device, shape), text).values;
}

}  // namespace vexlite::detail
