#pragma once

// The files that outlive a process: where they belong, and reading and writing them whole.

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <vexlite/codegen/text.hpp>
#include <vexlite/runtime/environment.hpp>

namespace vexlite::detail {

enum class user_files : std::uint8_t { cache, configuration };

/// vexlite's own folder among the user's, which need not exist yet. Empty if the user has no home.
inline std::string user_folder(user_files kind) {
    const bool is_cache = kind == user_files::cache;
#if defined(_WIN32)
    const std::string base = environment_text(is_cache ? "LOCALAPPDATA" : "APPDATA");
    return base.empty() ? base : concat(base, "\\vexlite");
#else
    const std::string base = environment_text(is_cache ? "XDG_CACHE_HOME" : "XDG_CONFIG_HOME");
    // The XDG specification says to ignore a relative path.
    if (base.starts_with('/')) return concat(base, "/vexlite");
#if defined(__APPLE__)
    const char* below_home = is_cache ? "/Library/Caches" : "/Library/Application Support";
#else
    const char* below_home = is_cache ? "/.cache" : "/.config";
#endif
    const std::string home = environment_text("HOME");
    return home.empty() ? home : concat(home, below_home, "/vexlite");
#endif
}

/// Editors on Windows start a UTF-8 file with a byte-order mark.
inline std::string_view without_bom(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

inline std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r");
    return first == text.npos ? text.substr(0, 0)
                              : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

inline std::int64_t clock_ticks() { return std::chrono::system_clock::now().time_since_epoch().count(); }

inline std::error_code last_file_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

/// Fails with `file_too_large` past `max_bytes`, and `no_such_file_or_directory` for a missing file.
[[nodiscard]] inline std::error_code read_file(const std::string& path, std::string& contents,
                                               std::size_t max_bytes) {
    contents.clear();
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) return last_file_error();
    char block[1 << 14];
    std::size_t count = sizeof block;
    while (count == sizeof block && contents.size() <= max_bytes) {
        count = std::fread(block, 1, sizeof block, file);
        contents.append(block, count);
    }
    const std::error_code failure = std::ferror(file) != 0 ? last_file_error() : std::error_code();
    std::fclose(file);
    return contents.size() > max_bytes ? std::make_error_code(std::errc::file_too_large) : failure;
}

/// Creates the folders on the way. Readers see the old file or the new; after a failure the old one stays.
[[nodiscard]] inline std::error_code write_file_atomically(const std::string& path,
                                                           std::string_view contents) {
    const std::filesystem::path target(path);
    std::error_code failure;
    if (target.has_parent_path()) std::filesystem::create_directories(target.parent_path(), failure);
    if (failure) return failure;

    std::string draft;
    std::FILE* file = nullptr;
    // Mode x refuses a name that another writer has taken.
    for (std::int64_t tick = clock_ticks(); file == nullptr; ++tick) {
        draft = concat(path, ".", tick, ".tmp");
        file = std::fopen(draft.c_str(), "wbx");
        if (file == nullptr && errno != EEXIST) return last_file_error();
    }
    const bool is_whole = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
    if (std::fclose(file) != 0 || !is_whole) failure = last_file_error();
    if (!failure) std::filesystem::rename(draft, target, failure);
    if (failure) std::remove(draft.c_str());
    return failure;
}

}  // namespace vexlite::detail
