#pragma once

// Launching, checking and timing a job's kernels, each time on the data that the user gave.

#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/storage.hpp>
#include <vexlite/runtime/user_kernel.hpp>
#include <vexlite/tune/exploration.hpp>
#include <vexlite/tune/job.hpp>

namespace vexlite::detail {

/// The upper one of two.
inline double median_of(std::vector<double> samples) {
    const auto middle = samples.begin() + static_cast<std::ptrdiff_t>(samples.size() / 2);
    std::nth_element(samples.begin(), middle, samples.end());
    return *middle;
}

/// What one configuration is launched with.
struct candidate {
    launch_size size;
    std::vector<kernel_argument> arguments = {};
    std::vector<std::shared_ptr<const void>> owners = {};
    handle<user_kernel> kernel = {};
};

class test_bed {
public:
    explicit test_bed(const tuning_job& job) : context_(*job.context) {
        wait();
        for (const held_argument& each : job.arguments) {
            storage* const memory = each.bound.memory;
            if (memory != nullptr && memory->size > 0)
                saved_.push_back({memory, copy_of(*memory, memory->size), each.bound.is_written});
        }
    }

    test_bed(const test_bed&) = delete;
    test_bed& operator=(const test_bed&) = delete;

    /// For the way out by an exception. Vectors that cannot be restored refuse to be read.
    ~test_bed() {
        try {
            restore();
        } catch (...) {  // NOLINT(bugprone-empty-catch): the exception under way tells the cause
        }
    }

    /// Runs the reference kernel, if there is one, on the arguments that are the same for every
    /// configuration.
    void expect(const expectation& wanted, std::span<const held_argument> arguments) {
        if (wanted.reference != nullptr) {
            candidate reference = {.size = wanted.reference_size, .kernel = wanted.reference};
            for (const held_argument& each : arguments) {
                if (!each.of_config) reference.arguments.push_back(each.bound);
            }
            restore();
            time_launch(reference);
        }
        for (saved_vector& each : saved_) each.is_output |= each.memory == wanted.output.get();
        checks_.emplace_back(wanted.output.get(), wanted.make_check());
    }

    /// Vectors that were passed as const too, which a faulty configuration may have written.
    void restore(bool inputs_too = true) {
        if (!std::exchange(is_changed_, !inputs_too)) return;
        {
            const context_lock lock(context_);
            for (const saved_vector& each : saved_) {
                if (!inputs_too && !each.is_output) continue;
                context_.commands.copy(each.copy->handle(), 0, each.memory->handle(), 0,
                                       each.memory->bytes());
                each.memory->mark_written(0);
            }
        }
        wait();
    }

    /// Launches once, which is also the warm-up, and says what is wrong with the result.
    std::string check(const candidate& tried) {
        restore();
        time_launch(tried);
        for (const auto& [output, differences_in] : checks_) {
            std::string differences = differences_in(*output);
            if (!differences.empty()) return differences;
        }
        return {};
    }

    /// Adds at least `least` times to `samples`, and more while they are cheap.
    void sample(const candidate& tried, std::size_t least, std::vector<double>& samples) {
        constexpr std::size_t most = 64;
        constexpr double enough_seconds = 0.005;
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t k = 0; k < least || (k < most && seconds_since(start) < enough_seconds); ++k) {
            restore(false);
            samples.push_back(time_launch(tried));
        }
    }

private:
    struct saved_vector {
        storage* memory;
        handle<storage> copy;
        bool is_output;
    };

    void wait() {
        const context_lock lock(context_);
        context_.commands.finish();
    }

    /// By the host's clock: rusticl's profiling events give 1 ns for every kernel.
    double time_launch(const candidate& tried) {
        is_changed_ = true;
        const auto start = std::chrono::steady_clock::now();
        tried.kernel->launch(tried.size, tried.arguments);
        wait();
        return std::max(seconds_since(start), 1e-9);
    }

    context_state& context_;
    std::vector<saved_vector> saved_;
    std::vector<std::pair<const storage*, result_check>> checks_;
    bool is_changed_ = false;
};

}  // namespace vexlite::detail
