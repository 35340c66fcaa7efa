#pragma once

// Values by key, in a folder of bounded size that many processes share. A failure only loses a value.

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <functional>
#include <map>
#include <system_error>

#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/files.hpp>

namespace vexlite::detail {

/// A file is named by the hash of its key, and holds a checksum, the whole key and the value.
class disk_cache {
public:
    disk_cache() : limit_(limit_in_bytes()) {
        if (limit_ > 0)
            folder_ = environment_path("VEXLITE_CACHE_DIR").value_or(user_folder(user_files::cache));
        accepts_more_ = is_on();
    }

    bool is_on() const { return !folder_.empty(); }
    /// False after a write has failed, so that callers spare themselves the making of more values.
    bool accepts_more() const { return accepts_more_; }

    /// Empty if the value is missing or damaged.
    std::string find(std::string_view key) const {
        const std::filesystem::path path = path_of(key);
        std::string file;
        if (read_file(path, file, limit_)) return {};
        const std::string_view checked = std::string_view(file).substr(file.find('\n') + 1);
        const std::string head = head_of(key);
        if (!checked.starts_with(head) || !file.starts_with(checksum_line(checked))) return {};
        std::error_code ignored;
        std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
        return std::string(checked.substr(head.size()));
    }

    void store(std::string_view key, std::string_view value) {
        const std::string checked = concat(head_of(key), value);
        const std::string file = concat(checksum_line(checked), checked);
        if (!accepts_more_ || file.size() > limit_) return;
        // Room is made for many files at once, since that takes a walk through the folder.
        if (file.size() > room_) {
            room_ = std::max(file.size(), limit_ / 8);
            trim_to(limit_ - room_);
        }
        room_ -= file.size();
        accepts_more_ = !write_file_atomically(path_of(key), file);
    }

private:
    static constexpr const char* extension = ".vxcache";

    static std::size_t limit_in_bytes() {
        const std::string text = environment_text("VEXLITE_CACHE_MB");
        const char* const end = text.data() + text.size();
        std::size_t megabytes = 256;
        const auto [stop, failure] = std::from_chars(text.data(), end, megabytes);
        if (!text.empty() && (stop != end || failure != std::errc() || megabytes > SIZE_MAX >> 20)) {
            throw argument_error(concat("vexlite: VEXLITE_CACHE_MB=", text,
                                        " is not understood; give a whole number of megabytes, such as 256"));
        }
        return megabytes << 20;
    }

    static std::size_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }
    static std::string checksum_line(std::string_view text) { return concat(hash_of(text), "\n"); }
    static std::string head_of(std::string_view key) { return concat(key.size(), "\n", key); }
    std::filesystem::path path_of(std::string_view key) const {
        return folder_ / concat(hash_of(key), extension);
    }

    /// Removes the files used longest ago, and drafts that a killed writer left. Other files are not ours.
    void trim_to(std::uintmax_t bytes) const {
        namespace fs = std::filesystem;
        const fs::path mark = extension;
        std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> newest_first;
        std::error_code failure;
        std::error_code gone;
        for (fs::directory_iterator at(folder_, failure), end; !failure && at != end; at.increment(failure)) {
            if (at->path().filename().native().find(mark.native()) != fs::path::string_type::npos)
                newest_first.emplace(at->last_write_time(gone), *at);
        }
        std::uintmax_t total = 0;
        for (const auto& [time, file] : newest_first) {
            const std::uintmax_t size = file.file_size(gone);
            if (gone) continue;
            total += size;
            if (total > bytes) fs::remove(file.path(), gone);
        }
    }

    std::size_t limit_;
    std::filesystem::path folder_;
    std::size_t room_ = 0;
    bool accepts_more_ = false;
};

}  // namespace vexlite::detail
