#pragma once

// The files that outlive a process: where they belong, and reading and writing them whole.

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

/// Nothing if the variable is not set. Windows has names that no narrow string can spell.
inline std::optional<std::filesystem::path> environment_path(const char* name) {
#if defined(_WIN32)
    const wchar_t* value = _wgetenv(std::filesystem::path(name).c_str());
#else
    const char* value = std::getenv(name);
#endif
    return value == nullptr ? std::nullopt : std::optional(std::filesystem::path(value));
}

inline std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
#if defined(_WIN32)
    return _wfopen(path.c_str(), std::filesystem::path(mode).c_str());
#else
    return std::fopen(path.c_str(), mode);
#endif
}

/// For a message, in UTF-8.
inline std::string text_of(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

enum class user_files : std::uint8_t { cache, configuration };

/// vexlite's own folder among the user's, which need not exist yet. Empty if the user has no home.
inline std::filesystem::path user_folder(user_files kind) {
    const bool is_cache = kind == user_files::cache;
    const auto below = [](const char* variable, const char* rest) {
        const std::filesystem::path base = environment_path(variable).value_or("");
        return base.empty() ? base : base / rest / "vexlite";
    };
#if defined(_WIN32)
    return below(is_cache ? "LOCALAPPDATA" : "APPDATA", "");
#else
    // The XDG specification says to ignore a relative path.
    if (auto chosen = below(is_cache ? "XDG_CACHE_HOME" : "XDG_CONFIG_HOME", ""); chosen.is_absolute())
        return chosen;
#if defined(__APPLE__)
    return below("HOME", is_cache ? "Library/Caches" : "Library/Application Support");
#else
    return below("HOME", is_cache ? ".cache" : ".config");
#endif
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
[[nodiscard]] inline std::error_code read_file(const std::filesystem::path& path, std::string& contents,
                                               std::size_t max_bytes) {
    contents.clear();
    std::FILE* file = open_file(path, "rb");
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

/// A name beside `path` that no other writer is likely to have.
inline std::filesystem::path draft_name(std::filesystem::path path, std::int64_t tick = clock_ticks()) {
    // A name may have 255 bytes at most.
    if (text_of(path.filename()).size() > 200) path.replace_filename("vexlite");
    return path += concat(".", tick, ".tmp");
}

/// Puts a finished draft in the place of `path`, with the permissions of the file that was there.
[[nodiscard]] inline std::error_code replace_file(const std::filesystem::path& path,
                                                  const std::filesystem::path& draft) {
    std::error_code failure;
    const std::filesystem::file_status old = std::filesystem::status(path, failure);
    if (!failure) std::filesystem::permissions(draft, old.permissions(), failure);
    std::filesystem::rename(draft, path, failure);
    return failure;
}

/// A file that is written under another name. Readers see the old file or the new; unless it is published the
/// old one stays.
class file_draft {
public:
    explicit file_draft(std::filesystem::path path) : path_(std::move(path)) {
        // Mode x refuses a name that another writer has taken.
        while (file_ == nullptr && !failure_) {
            file_ = open_file(draft_ = draft_name(path_, ++tick_), "wbx");
            if (file_ == nullptr && errno != EEXIST) failure_ = last_file_error(), draft_.clear();
        }
    }

    file_draft(const file_draft&) = delete;
    file_draft& operator=(const file_draft&) = delete;

    ~file_draft() {
        if (file_ != nullptr) std::fclose(file_);
        if (!draft_.empty()) std::filesystem::remove(draft_, failure_);
    }

    /// What `draft_name` was given.
    std::int64_t tick() const { return tick_; }

    /// Both return the first failure so far.
    std::error_code append(std::string_view contents) {
        if (!failure_ && std::fwrite(contents.data(), 1, contents.size(), file_) != contents.size())
            failure_ = last_file_error();
        return failure_;
    }

    [[nodiscard]] std::error_code publish() {
        if (!failure_ && std::fclose(std::exchange(file_, nullptr)) != 0) failure_ = last_file_error();
        if (!failure_) failure_ = replace_file(path_, draft_);
        if (!failure_) draft_.clear();
        return failure_;
    }

private:
    std::filesystem::path path_, draft_;
    std::int64_t tick_ = clock_ticks();
    std::FILE* file_ = nullptr;
    std::error_code failure_;
};

/// Creates the folders on the way.
[[nodiscard]] inline std::error_code write_file_atomically(const std::filesystem::path& path,
                                                           std::string_view contents) {
    std::error_code failure;
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), failure);
    if (failure) return failure;
    file_draft draft(path);
    failure = draft.append(contents);
    return failure ? failure : draft.publish();
}

}  // namespace vexlite::detail
