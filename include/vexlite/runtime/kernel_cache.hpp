#pragma once

// What a context has built and learned. It is plain data, since the code that put it there may be unloaded.

#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <utility>
#include <vector>

#include <vexlite/codegen/text.hpp>
#include <vexlite/runtime/built_kernel.hpp>

namespace vexlite::detail {

/// A program with its kernels, or tables for one, or what planning one gave.
struct cache_entry {
    built_program program = {};
    std::list<built_kernel> kernels = {};
    std::vector<numbered_buffer> tables = {};
    std::uint64_t table_bytes = 0;
    std::vector<std::byte> notes = {};
    std::uint64_t last_use = 0;

    template <class T>
    requires std::is_trivially_copyable_v<T>
    void note(const T& value) {
        notes.resize(notes.size() + sizeof value);
        std::memcpy(&notes[notes.size() - sizeof value], &value, sizeof value);
    }

    template <class T>
    requires std::is_trivially_copyable_v<T> std::vector<T> noted()
    const {
        std::vector<T> values(notes.size() / sizeof(T));
        std::copy(notes.begin(), notes.end(), reinterpret_cast<std::byte*>(values.data()));
        return values;
    }
};

struct recorded_launch {
    built_kernel* kernel;
    std::vector<built_kernel::remembered> arguments;
    std::uint64_t groups;
    std::size_t group_size;
    /// Host scalars, with their places among the arguments.
    std::vector<std::pair<int, int>> numbers = {};
};

/// The launches that a statement came to; see replay.hpp.
struct recording {
    std::vector<recorded_launch> launches;
    std::uint64_t size, scratch_changes;
    bool works_in_target;
    /// Leaves, with the earlier ones that they repeat.
    std::vector<std::pair<int, int>> repeats = {};
};

class kernel_cache {
public:
    static constexpr std::size_t max_entries = 512;

    /// `make` is called only for a key that is not there. The entry stays until `start_statement`.
    template <std::invocable Make>
    cache_entry& find(const digest& key, const Make& make) {
        auto found = entries_.find(key);
        if (found == entries_.end()) {
            found = entries_.emplace(key, make()).first;
            table_bytes_ += found->second.table_bytes;
        }
        found->second.last_use = statement_;
        return found->second;
    }

    /// Drops the entries that were used longest ago, but never the last statement's.
    void start_statement(std::uint64_t max_table_bytes) {
        while (entries_.size() > max_entries || table_bytes_ > max_table_bytes) {
            const auto oldest = std::min_element(
                entries_.begin(), entries_.end(),
                [](const auto& a, const auto& b) { return a.second.last_use < b.second.last_use; });
            if (oldest->second.last_use == statement_) break;
            table_bytes_ -= oldest->second.table_bytes;
            entries_.erase(oldest);
            recordings.clear();
        }
        if (recordings.size() > max_entries) recordings.clear();
        ++statement_;
    }

    std::map<digest, recording> recordings;
    /// The largest groups that steps may have. Only the driver's refusals tell.
    std::map<digest, std::size_t> group_limits;

private:
    std::map<digest, cache_entry> entries_;
    std::uint64_t table_bytes_ = 0;
    std::uint64_t statement_ = 0;
};

}  // namespace vexlite::detail
