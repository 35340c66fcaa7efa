#pragma once

// Charging commands and builds to statements. A context has a profiler only if it was asked for one.

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <thread>

#include <vexlite/codegen/binding.hpp>
#include <vexlite/runtime/opencl.hpp>
#include <vexlite/runtime/options.hpp>
#include <vexlite/runtime/profile.hpp>
#include <vexlite/runtime/trace.hpp>

namespace vexlite::detail {

inline bool prints_profile() { return environment_choice("VEXLITE_PROFILE", {"0", "1"}) == 1U; }

inline bool wants_profile(const context_options& options) {
    return options.profile || prints_profile() || trace::is_wanted();
}

class profiler {
public:
    struct account : statement_profile {
        /// Of the first call, for each node.
        std::vector<host_number> numbers = {};
        std::vector<bool> has_changed = {};
    };

    profiler(std::string device, bool by_host)
        : uses_host_clock(by_host), prints(prints_profile()), device_(std::move(device)) {
        if (!trace::is_wanted()) return;
        trace_.emplace(device_);
        trace_->name("thread", device_track, by_host ? "device, by the host's clock" : "device");
        trace_->name("thread", build_track, "builds");
    }

    const bool uses_host_clock, prints;

    /// Starts a call. What happens until `close` is charged to it.
    account& open(digest key, std::uint64_t elements, std::uint64_t bytes) {
        std::string region;
        for (const open_region& each : regions_) {
            if (each.thread == std::this_thread::get_id())
                region += concat(region.empty() ? "" : "/", each.name);
        }
        current_ = &accounts_[{key << elements, region}];
        current_->region = std::move(region);
        current_->elements = elements;
        current_->bytes += bytes;
        ++current_->calls;
        return *current_;
    }

    /// With the number and the bytes of the scratch buffers that it holds.
    void close(std::pair<std::uint64_t, std::uint64_t> scratch = {}) noexcept {
        if (current_ == nullptr) return;
        current_->temporaries = std::max(current_->temporaries, scratch.first);
        current_->temporary_bytes = std::max(current_->temporary_bytes, scratch.second);
        current_ = nullptr;
    }

    void note_build(double start) {
        if (current_ != nullptr) current_->build_seconds += host_time() - start;
        if (trace_)
            trace_->span(build_track, current_ != nullptr ? current_->statement : "your kernel", start,
                         host_time());
    }

    /// A command that was enqueued at `start`; by the host's clock, it has just ended. One with `bytes` is a
    /// copy.
    void note_command(const compute::event& event, const std::string& name, double start,
                      std::uint64_t bytes = 0) {
        const bool is_alone = current_ == nullptr;
        if (is_alone) open(digest() << text_hash(name), 0, bytes).statement = name;
        std::vector<std::string>& kernels = current_->kernels;
        if (bytes == 0 && std::find(kernels.begin(), kernels.end(), name) == kernels.end())
            kernels.push_back(name);
        pending_.push_back({event, current_, name, start, host_time()});
        if (is_alone) close();
        if (pending_.size() % 256 == 0) collect();
    }

    std::uint64_t begin_region(std::string_view name) {
        regions_.push_back({++last_region_, std::this_thread::get_id(), std::string(name), host_time()});
        return last_region_;
    }

    void end_region(std::uint64_t number) {
        const auto ended = std::find_if(regions_.begin(), regions_.end(),
                                        [&](const open_region& each) { return each.number == number; });
        if (trace_) {
            const auto [known, is_new] = tracks_.try_emplace(ended->thread, build_track + 1 + tracks_.size());
            if (is_new) trace_->name("thread", known->second, "regions on the host");
            trace_->span(known->second, ended->name, ended->start, host_time());
        }
        regions_.erase(ended);
    }

    /// Of the commands that have ended.
    vexlite::profile report() {
        collect();
        if (trace_) trace_->flush();
        vexlite::profile made = {device_, uses_host_clock};
        std::multimap<double, const statement_profile*> by_time;
        for (const auto& [key, each] : accounts_) by_time.emplace(-each.seconds, &each);
        for (const auto& [time, each] : by_time) made.statements.push_back(*each);
        return made;
    }

private:
    struct command {
        compute::event event;
        account* charged;
        std::string name;
        double start, end;
    };

    struct open_region {
        std::uint64_t number;
        std::thread::id thread;
        std::string name;
        double start;
    };

    static constexpr std::uint64_t device_track = 1, build_track = 2;

    void collect() {
        for (;
             !pending_.empty() && (uses_host_clock || status_of(pending_.front().event.get()) <= CL_COMPLETE);
             pending_.pop_front()) {
            command& done = pending_.front();
            if (!uses_host_clock) {
                // A failed command has no times, and leaves these at 0.
                cl_ulong queued = 0, started = 0, ended = 0;
                clGetEventProfilingInfo(done.event.get(), CL_PROFILING_COMMAND_QUEUED, sizeof queued, &queued,
                                        nullptr);
                clGetEventProfilingInfo(done.event.get(), CL_PROFILING_COMMAND_START, sizeof started,
                                        &started, nullptr);
                clGetEventProfilingInfo(done.event.get(), CL_PROFILING_COMMAND_END, sizeof ended, &ended,
                                        nullptr);
                // The two clocks meet only roughly, and a timeline must not show commands overlapping.
                done.start =
                    std::max(done.start + 1e-9 * static_cast<double>(started - std::min(queued, started)),
                             busy_until_);
                busy_until_ = done.end =
                    done.start + 1e-9 * static_cast<double>(ended - std::min(started, ended));
            }
            done.charged->seconds += done.end - done.start;
            if (!trace_) continue;
            trace_->span(device_track, done.charged->statement, done.start, done.end,
                         concat(R"("command": )", json_string(done.name), R"(, "region": )",
                                json_string(done.charged->region)));
        }
    }

    std::string device_;
    std::optional<trace> trace_;
    std::map<std::pair<digest, std::string>, account> accounts_;
    account* current_ = nullptr;
    std::deque<command> pending_;
    std::vector<open_region> regions_;
    std::map<std::thread::id, std::uint64_t> tracks_;
    std::uint64_t last_region_ = 0;
    double busy_until_ = 0;
};

}  // namespace vexlite::detail
