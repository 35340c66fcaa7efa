#pragma once

// The timeline that VEXLITE_TRACE asks for, in the Trace Event format.

#include <chrono>
#include <cstdio>
#include <mutex>
#include <string>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/files.hpp>
#include <vexlite/runtime/formats.hpp>

namespace vexlite::detail {

/// Seconds on the host's steady clock.
inline double host_time() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// One context's part of the process's file. Each flush leaves whole JSON there, and frees the memory.
class trace {
public:
    static bool is_wanted() { return !environment_path("VEXLITE_TRACE").value_or("").empty(); }

    explicit trace(const std::string& device) {
        const std::lock_guard lock(shared().mutex);
        if (shared().file == nullptr) open();
        process_ = ++shared().contexts;
        name("process", 0, device);
    }

    /// `what` is `process` or `thread`, which Perfetto shows as a group and as a track.
    void name(std::string_view what, std::uint64_t track, const std::string& text) {
        add(concat(R"("ph": "M", "name": ")", what, R"(_name", "args": {"name": )", json_string(text), "}"),
            track);
    }

    /// `arguments` are members of a JSON object.
    void span(std::uint64_t track, const std::string& text, double start, double end,
              const std::string& arguments = {}) {
        const auto nanoseconds = [](double time) {
            return static_cast<std::int64_t>((time - shared().start) * 1e9);
        };
        add(concat(R"("ph": "X", "name": )", json_string(text), R"(, "ts": )", nanoseconds(start),
                   R"(e-3, "dur": )", nanoseconds(end) - nanoseconds(start), R"(e-3, "args": {)", arguments,
                   "}"),
            track);
        if (waiting_.size() > 1 << 20) flush();
    }

    /// It may run in a destructor, so a failure is only printed.
    void flush() {
        if (waiting_.empty()) return;
        const std::lock_guard lock(shared().mutex);
        std::FILE* file = shared().file;
        if (std::exchange(shared().is_empty, false)) waiting_[0] = '[';
        waiting_ += "]\n";
        if (std::fputs(waiting_.c_str(), file) < 0 || std::fflush(file) != 0 ||
            std::fseek(file, -2, SEEK_CUR) != 0)
            std::fprintf(stderr, "vexlite: cannot write VEXLITE_TRACE: %s\n",
                         last_file_error().message().c_str());
        waiting_.clear();
    }

private:
    struct process_file {
        std::mutex mutex;
        std::FILE* file = nullptr;
        double start = host_time();
        int contexts = 0;
        bool is_empty = true;
    };

    static process_file& shared() {
        // Never destroyed: a global context may outlive it.
        static process_file& one = *new process_file;
        return one;
    }

    static void open() {
        std::filesystem::path path = environment_path("VEXLITE_TRACE").value_or("");
        // Ranks would overwrite each other's. Open MPI and MPICH name the rank in these.
        const std::string rank = environment_text("OMPI_COMM_WORLD_RANK") + environment_text("PMI_RANK");
        if (!rank.empty()) path.replace_extension(std::filesystem::path("." + rank) += path.extension());
        shared().file = open_file(path, "wb");
        if (shared().file == nullptr)
            throw file_error(concat("vexlite: cannot write VEXLITE_TRACE, ", text_of(path), ": ",
                                    last_file_error().message()));
    }

    void add(const std::string& members, std::uint64_t track) {
        waiting_ += concat(",\n{", members, R"(, "pid": )", process_, R"(, "tid": )", track, "}");
    }

    int process_ = 0;
    std::string waiting_;
};

}  // namespace vexlite::detail
