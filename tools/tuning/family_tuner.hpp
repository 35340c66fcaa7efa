#pragma once

// Searching the launch parameters of one family of the library's kernels, and confirming the winner.

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vexlite/runtime/context_state.hpp>
#include <vexlite/runtime/formats.hpp>
#include <vexlite/tune/searches.hpp>

#include "tuning/library_jobs.hpp"
#include "tuning/verdict.hpp"

namespace tools {

inline void apply_settings(vx::detail::tuning& tuned, const vx::config& values) {
    for (const std::string& key : values.names())
        vx::detail::apply_setting(tuned, key, std::to_string(values[key]));
}

struct family_result {
    /// The built-in ones, unless others are clearly faster.
    vx::config settings;
    /// The settings that differ from the built-in ones, or why none do.
    std::string summary = {};
    std::vector<std::pair<std::string, comparison>> jobs = {};
};

class family_tuner {
public:
    /// `ctx` has the built-in parameters. Those whose keys start with `family` are tuned.
    family_tuner(const vx::context& ctx, std::string family, std::vector<library_job> jobs, std::ostream* log)
        : ctx_(ctx), family_(std::move(family)), jobs_(std::move(jobs)), log_(log) {
        vx::detail::for_each_setting(usual(),
                                     [&](std::string_view key, auto, std::size_t least, std::size_t most) {
                                         std::vector<std::size_t> values;
                                         for (std::size_t value = least; value <= most; value *= 2)
                                             values.push_back(value);
                                         if (key.starts_with(family_)) space_.add(std::string(key), values);
                                     });
        std::stable_partition(jobs_.begin(), jobs_.end(),
                              [](const library_job& job) { return !job.is_guard; });
        for (const library_job& job : jobs_) searched_ += job.is_guard ? 0 : 1;
    }

    /// `stored` is what an earlier run found; it is tried first.
    family_result run(const vx::detail::tuning& stored, double seconds, double share_for_search) {
        const auto start = std::chrono::steady_clock::now();
        is_late_ = [=] { return vx::detail::seconds_since(start) > seconds; };
        const auto cost = [this](const vx::config& values) { return cost_of(values); };
        vx::detail::exploration search(space_, {[](const vx::config&) { return true; }, cost},
                                       {.seconds = seconds * share_for_search});
        search.measure(point_of(usual()));
        if (search.is_open(point_of(stored))) search.measure(point_of(stored));
        vx::detail::explore(search, vx::search::annealing{.temperature = 0.003});

        std::vector<vx::detail::measured_point> ranked = search.history();
        const std::string tried = " (" + std::to_string(ranked.size()) + " tried)";
        std::stable_sort(ranked.begin(), ranked.end(),
                         [](const auto& a, const auto& b) { return a.cost < b.cost; });
        bool was_cut_short = ranked.size() == 1;
        for (std::size_t k = 0; k < max_finalists && ranked[k].cost < 1; ++k) {
            const vx::config values = space_.at(ranked[k].point);
            const vx::context other = context_with(values);
            // The second measurement is on all jobs, so that a win by chance must come twice.
            const auto jobs = confirm(other, searched_) ? confirm(other, jobs_.size()) : std::nullopt;
            if (jobs) return result(values, changes_in(values) + tried, *jobs);
            if (!is_late_()) continue;
            was_cut_short = k == 0;
            break;
        }
        if (was_cut_short && point_of(stored) != point_of(usual()))
            return result(space_.at(point_of(stored)), "out of time, so the stored parameters stay" + tried,
                          {});
        return result(space_.at(point_of(usual())),
                      (was_cut_short ? "out of time, so the built-in parameters stay; give more --seconds"
                                     : "nothing is clearly faster than the built-in parameters") +
                          tried,
                      first_times_);
    }

private:
    using statement = std::function<double()>;

    static constexpr std::size_t max_finalists = 4;

    const vx::detail::tuning& usual() const { return state_of(ctx_)->tuned; }

    vx::detail::space_point point_of(const vx::detail::tuning& tuned) const {
        vx::detail::space_point point = 0;
        std::size_t dimension = 0;
        vx::detail::for_each_setting(
            tuned, [&](std::string_view key, std::uint64_t value, std::uint64_t least, auto) {
                if (key.starts_with(family_))
                    point = space_.moved(point, dimension++, std::countr_zero(value / least));
            });
        return point;
    }

    std::string changes_in(const vx::config& values) const {
        const vx::config built_in = space_.at(point_of(usual()));
        std::string text;
        for (const std::string& key : values.names()) {
            if (values[key] != built_in[key])
                text += vx::detail::concat(text.empty() ? "" : ", ", key, " = ", values[key]);
        }
        return text;
    }

    vx::context context_with(const vx::config& values) const {
        const vx::context other(ctx_.queue());
        state_of(other)->tuned = usual();
        apply_settings(state_of(other)->tuned, values);
        return other;
    }

    static double seconds_of(const vx::context& ctx, const statement& run, std::size_t repeats) {
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t k = 0; k < repeats; ++k) run();
        ctx.finish();
        return vx::detail::seconds_since(start) / static_cast<double>(repeats);
    }

    /// Throws if the results differ.
    comparison compare(const library_job& job, const vx::context& other, int turns) const {
        const statement first = job.bind(ctx_);
        const statement second = job.bind(other);
        if (!(job.difference(first, second) < 1e-4))
            throw vx::error("the result of " + job.name + " differs");
        constexpr double turn_seconds = 0.001;
        const auto repeats = static_cast<std::size_t>(turn_seconds / seconds_of(ctx_, first, 1)) + 1;
        std::vector<double> before;
        std::vector<double> after;
        for (int turn = 0; turn < turns; ++turn) {
            if (turn % 2 == 0) before.push_back(seconds_of(ctx_, first, repeats));
            after.push_back(seconds_of(other, second, repeats));
            if (turn % 2 == 1) before.push_back(seconds_of(ctx_, first, repeats));
        }
        return compare_turns(before, after);
    }

    /// The first `count` jobs, or fewer if one is `hopeless`, fails or comes too late.
    std::vector<comparison> compare_jobs(const vx::context& other, std::size_t count, int turns,
                                         const std::function<bool(const comparison&)>& hopeless) const {
        std::vector<comparison> jobs;
        try {
            while (jobs.size() < count && !is_late_()) {
                const comparison latest = compare(jobs_[jobs.size()], other, turns);
                if (log_ != nullptr) *log_ << ' ' << vx::detail::decimal(latest.ratio, 3);
                if (hopeless(latest)) break;
                jobs.push_back(latest);
            }
        } catch (const vx::error& failure) {
            if (other == ctx_) throw;
            if (log_ != nullptr) *log_ << ' ' << failure.what();
        }
        if (log_ != nullptr) *log_ << '\n';
        return jobs;
    }

    /// Below 1 if the values seem better than the built-in ones.
    double cost_of(const vx::config& values) {
        const std::string changes = changes_in(values);
        if (log_ != nullptr) *log_ << (changes.empty() ? family_ + ", built-in" : changes) << ':';
        if (changes.empty()) {
            first_times_ = compare_jobs(ctx_, searched_, 5, [](const comparison&) { return false; });
            for (comparison& each : first_times_) each.ratio = 1;
            return 1;
        }
        const std::vector<comparison> jobs =
            compare_jobs(context_with(values), searched_, 9,
                         [](const comparison& each) { return each.ratio - each.noise > 1.1; });
        if (jobs.size() < searched_) return vx::detail::never;
        // A change that gains nothing here may well lose elsewhere.
        double cost = mean_ratio(jobs) + 0.003 * double(std::count(changes.begin(), changes.end(), '='));
        for (const comparison& each : jobs) cost += std::max(each.ratio - each.noise - 1.01, 0.0);
        return cost;
    }

    std::optional<std::vector<comparison>> confirm(const vx::context& other, std::size_t count) const {
        if (log_ != nullptr) *log_ << "a finalist:";
        const auto jobs =
            compare_jobs(other, count, 21, [](const comparison& each) { return each.is_slower(); });
        return jobs.size() == count && is_clear_win(jobs) ? std::optional(jobs) : std::nullopt;
    }

    family_result result(const vx::config& values, std::string summary,
                         const std::vector<comparison>& jobs) const {
        family_result made = {values, std::move(summary)};
        for (std::size_t k = 0; k < jobs.size(); ++k) made.jobs.emplace_back(jobs_[k].name, jobs[k]);
        return made;
    }

    vx::context ctx_;
    std::string family_;
    /// The guards come last.
    std::vector<library_job> jobs_;
    std::size_t searched_ = 0;
    std::ostream* log_;
    vx::detail::parameter_space space_;
    std::function<bool()> is_late_;
    std::vector<comparison> first_times_;
};

}  // namespace tools
