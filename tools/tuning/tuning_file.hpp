#pragma once

// Writing a device's entry into the tuning file, and saying what a device takes from the file.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/files.hpp>
#include <vexlite/runtime/stored_tuning.hpp>

namespace vexlite::detail {

inline bool is_setting(std::string_view key, const tuning& tuned) {
    bool is_known = false;
    for_each_setting(tuned,
                     [&](std::string_view name, auto, auto, auto) { is_known |= is_same_word(name, key); });
    return is_known;
}

/// Where the device's launch parameters come from, and why.
inline std::string describe_tuning(const std::filesystem::path& path, const device_facts& device,
                                   const tuning& defaults) {
    std::string text;
    const stored_tuning stored = load_tuning(path, device, defaults, text);
    if (!stored.problem.empty())
        return concat("built-in, as ", text_of(path), " is unusable: ", stored.problem);
    if (stored.match == tuning_match::none) {
        if (text.empty()) return "built-in";
        return concat("built-in, as ", text_of(path), " has no entry with type = ", type_name_of(device),
                      " and shape = ", defaults.is_gpu_shaped ? "gpu" : "cpu");
    }
    constexpr std::string_view kinds[] = {"", "type of device", "vendor", "device"};
    std::string description = concat("[", stored.entry.value, "] in ", text_of(path), ", for the same ",
                                     kinds[static_cast<int>(stored.match)]);
    for (tuning_reader reader = stored.entry; reader.next() && !reader.starts_entry();) {
        bool is_known = is_setting(reader.key, defaults);
        for (const char* key : {"platform", "vendor", "type", "shape"})
            is_known |= is_same_word(reader.key, key);
        if (!is_known)
            description += concat("; ", reader.key, " on line ", reader.line, " is unknown and ignored");
    }
    return description;
}

/// As `load_tuning`, but refuses a file that could not be changed without loss.
inline stored_tuning load_for_writing(const std::filesystem::path& path, const device_facts& device,
                                      const tuning& defaults, std::string& text) {
    if (path.empty())
        throw argument_error("vexlite: there is no tuning file; name one in VEXLITE_TUNING_FILE");
    stored_tuning stored = load_tuning(path, device, defaults, text);
    if (stored.problem.empty()) return stored;
    throw argument_error(
        concat("vexlite: the tuning file ", text_of(path), " is unusable (", stored.problem,
               ") and was left as it is. Mend or remove it, or name another in VEXLITE_TUNING_FILE"));
}

/// The file's text with new settings for the device. Every other line is kept as it is.
inline std::string with_settings(std::string_view text, const stored_tuning& stored,
                                 const device_facts& device, const tuning& defaults, const tuning& tuned) {
    // Values that tuning did not improve are left out, and so follow the defaults of later releases.
    std::string settings;
    for_each_setting(tuned, [&](std::string_view key, std::uint64_t value, auto, auto) {
        for_each_setting(defaults, [&](std::string_view other, std::uint64_t usual, auto, auto) {
            if (key == other && value != usual) settings += concat(key, " = ", value, "\n");
        });
    });
    const auto ended = [](std::string_view lines) {
        return concat(lines, lines.empty() || lines.ends_with('\n') ? "" : "\n");
    };
    if (stored.match != tuning_match::device) {
        const std::string head =
            concat("# Launch parameters for vexlite's kernels.\nformat = ", tuning_format, "\n");
        return concat(ended(text), tuning_reader{text}.next() ? "" : head, "\n[", device.name,
                      "]\nplatform = ", device.platform, "\nvendor = ", device.vendor,
                      "\ntype = ", type_name_of(device), "\nshape = ", tuned.is_gpu_shaped ? "gpu" : "cpu",
                      "\n", settings);
    }
    std::string_view rest = stored.entry.rest;
    std::string kept(text.substr(0, text.size() - rest.size()));
    for (tuning_reader reader = stored.entry; reader.next() && !reader.starts_entry(); rest = reader.rest) {
        // Comments and blank lines, then the line of the key.
        const std::string_view lines = rest.substr(0, rest.size() - reader.rest.size());
        kept +=
            is_setting(reader.key, tuned) ? lines.substr(0, lines.rfind('\n', lines.size() - 2) + 1) : lines;
    }
    return concat(ended(kept), settings, rest);
}

/// Keeps two programs that tune different devices from dropping each other's entry.
class file_lock {
public:
    explicit file_lock(const std::filesystem::path& path) : folder_(std::filesystem::path(path) += ".lock") {
        // A lock is held for a moment, so one that lasts for seconds was left by a program that died.
        for (int waits = 0; waits < 300; ++waits) {
            std::error_code failure;
            if (std::filesystem::create_directories(folder_, failure)) return;
            if (failure && failure != std::errc::file_exists) return;
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }

    file_lock(const file_lock&) = delete;
    file_lock& operator=(const file_lock&) = delete;

    ~file_lock() {
        std::error_code ignored;
        std::filesystem::remove(folder_, ignored);
    }

private:
    std::filesystem::path folder_;
};

[[noreturn]] inline void throw_unwritable(const std::filesystem::path& path, std::error_code why) {
    throw argument_error(concat("vexlite: cannot write the tuning file ", text_of(path), " (", why.message(),
                                "); name another in VEXLITE_TUNING_FILE"));
}

/// Throws what `store_tuning` would, before the time for tuning is spent.
inline void check_writable(const std::filesystem::path& path, const device_facts& device,
                           const tuning& defaults) {
    std::string text;
    load_for_writing(path, device, defaults, text);
    const std::filesystem::path probe = std::filesystem::path(path) += concat(".", clock_ticks());
    std::error_code failure = write_file_atomically(probe, "");
    if (failure) throw_unwritable(path, failure);
    std::filesystem::remove(probe, failure);
}

inline void store_tuning(const std::filesystem::path& path, const device_facts& device,
                         const tuning& defaults, const tuning& tuned) {
    check_writable(path, device, defaults);
    // A link stays a link.
    std::error_code failure;
    const std::filesystem::path target = std::filesystem::weakly_canonical(path, failure);
    if (failure) throw_unwritable(path, failure);
    const file_lock lock(target);
    std::string text;
    const stored_tuning stored = load_for_writing(path, device, defaults, text);
    failure = write_file_atomically(target, with_settings(text, stored, device, defaults, tuned));
    if (failure) throw_unwritable(path, failure);
}

}  // namespace vexlite::detail
