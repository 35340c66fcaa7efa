#pragma once

// One run of a tuner: from a search's configurations to trials, and from the fastest trials to a winner.

#include <algorithm>
#include <chrono>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/tune/exploration.hpp>
#include <vexlite/tune/job.hpp>
#include <vexlite/tune/journal.hpp>
#include <vexlite/tune/report.hpp>
#include <vexlite/tune/test_bed.hpp>

namespace vexlite::detail {

class tuning_session {
public:
    /// With `lists_dropped`, a configuration beyond the device's limits is a trial; without, it costs
    /// nothing.
    tuning_session(const tuning_job& job, const search_budget& budget, bool lists_dropped)
        : job_(job),
          device_(job.context->device.facts()),
          seconds_(budget.seconds.value_or(never)),
          lists_dropped_(lists_dropped),
          exploration_(job.space,
                       {[this](const config& values) { return allows(values); },
                        [this](const config& values) { return try_out(values); }},
                       budget),
          journal_(job.journal_path, subject()),
          bed_(job) {}

    tuning_report run(const std::function<void(exploration&)>& search) {
        std::uint64_t digest = 0;
        for (const expectation& each : job_.expectations) {
            bed_.expect(each, job_.arguments);
            digest = digest * 31 +
                     (each.reference ? text_hash(key_of({}, each.reference_size), each.digest) : each.digest);
        }
        journal_.expect(digest);
        search(exploration_);
        if (trials_.empty()) refuse_empty_search();
        do {
            const std::vector<std::size_t> finalists = next_finalists();
            if (finalists.empty()) break;
            run_final(finalists);
        } while (seconds_since(start_) < seconds_ * overtime || winner() == nullptr);
        bed_.restore();
        return {job_.name, device_.name, std::move(trials_), !job_.expectations.empty()};
    }

private:
    static constexpr std::size_t max_finalists = 5;
    /// Further finals start only until this much of a budget of seconds has passed.
    static constexpr double overtime = 1.25;

    std::string subject() const {
        std::string text =
            concat(device_.platform, device_.name, device_.driver_version, job_.name, job_.source);
        for (const held_argument& each : job_.arguments) text += concat(" ", each.identity);
        for (const expectation& each : job_.expectations) text += concat(" ", decimal(each.tolerance));
        return text;
    }

    static std::string key_of(const config& values, const launch_size& size) {
        std::string key = values.text();
        for (const std::size_t items : size.global) key += concat(" global ", items);
        for (const std::size_t items : size.local) key += concat(" local ", items);
        return key;
    }

    candidate candidate_of(const config& values) const {
        candidate made = {job_.launch(values)};
        for (const held_argument& each : job_.arguments) {
            const held_argument given = each.of_config ? each.of_config(values) : each;
            made.arguments.push_back(given.bound);
            made.owners.push_back(given.owner);
        }
        return made;
    }

    std::string objection_to_local(std::uint64_t variables, const candidate& made) const {
        const std::uint64_t needed = std::min(variables, max_elements) + local_bytes_of(made.arguments);
        if (needed <= device_.local_memory) return {};
        return concat("it needs ", needed, " bytes of local memory and the device has ",
                      device_.local_memory);
    }

    /// What can be known against a configuration without building it.
    std::string objection(const config& values, const candidate& made) const {
        std::string why = objection_to(made.size, device_);
        if (!why.empty()) return why;
        // Launching nothing would be faster than any kernel.
        if (std::count(made.size.global.begin(), made.size.global.end(), 0U) > 0) return "a global size is 0";
        return objection_to_local(job_.declared_local_bytes ? job_.declared_local_bytes(values) : 0, made);
    }

    bool allows(const config& values) {
        for (const auto& holds : job_.constraints) {
            if (!holds(values)) return false;
        }
        if (lists_dropped_) return true;
        const std::string why = objection(values, candidate_of(values));
        if (!why.empty() && !first_dropped_) first_dropped_ = {values, trial_status::dropped, why};
        return why.empty();
    }

    [[noreturn]] void refuse_empty_search() const {
        std::string message = concat("vexlite: kernel ", job_.name, " has nothing to try: ");
        if (exploration_.examined() < job_.space.size())
            message += concat("of ", exploration_.examined(), " looked at, ");
        message += concat("none of its ", job_.space.size(), " configurations meets the constraints");
        if (first_dropped_) {
            message += concat(" and fits the device. For ", first_dropped_->config.text(), ", ",
                              first_dropped_->failure);
        }
        throw tuning_error(message + ". Relax the constraints, or offer other values", {});
    }

    static void fail(trial& tried, trial_status status, std::string_view cause) {
        constexpr std::string_view prefix = "vexlite: ";
        if (cause.starts_with(prefix)) cause.remove_prefix(prefix.size());
        tried = {tried.config, status, std::string(cause)};
    }

    std::string cause_of(const build_error& refusal) const {
        const std::string complaints = summary_of(complaints_in(refusal.log()));
        if (complaints.empty()) return refusal.what();
        if (!is_nvidia(device_) && !is_oclgrind(device_)) return concat("the compiler says:", complaints);
        // These two ignore #line.
        const std::string_view prelude =
            std::string_view(refusal.source()).substr(0, refusal.source().rfind("#line 1\n"));
        return concat("the compiler, whose line ", std::count(prelude.begin(), prelude.end(), '\n') + 2,
                      " is your line 1, says:", complaints);
    }

    /// Runs one step on the device, unless an earlier one has failed.
    template <std::invocable Step>
    void attempt(trial& tried, trial_status usual_failure, const Step& step) const {
        if (!tried.ok()) return;
        try {
            step();
        } catch (const build_error& refusal) {
            fail(tried, trial_status::build_failed, cause_of(refusal));
        } catch (const execution_error& failure) {
            fail(tried, trial_status::run_failed, failure.what());
        } catch (const error& failure) {
            fail(tried, usual_failure, failure.what());
        }
    }

    void build_and_check(trial& tried, candidate& made) {
        attempt(tried, trial_status::build_failed, [&] {
            if (made.kernel != nullptr) return;
            made.kernel =
                make_handle<user_kernel>(job_.context, tried.config.macros() + job_.source, job_.name, true);
            const std::string why = objection_to_local(made.kernel->local_bytes(), made);
            if (!why.empty()) fail(tried, trial_status::dropped, why);
        });
        attempt(tried, trial_status::launch_refused, [&] {
            const std::string differences = bed_.check(made);
            if (!differences.empty()) fail(tried, trial_status::wrong_result, differences);
        });
    }

    /// Enters the trial in the journal, then makes sure that the device has survived it.
    void conclude(const trial& tried, const candidate& made) {
        journal_.record(key_of(tried.config, made.size), tried);
        try {
            bed_.restore();
        } catch (const error&) {
            // On NVIDIA, one access out of bounds fails every later command of the context.
            throw tuning_error(concat("vexlite: after ", tried.config.text(), " of kernel ", job_.name, ", ",
                                      device_.name, " takes no more commands (", outcome_of(tried),
                                      "). With a journal, a new run goes on from here and skips it"),
                               trials_);
        }
    }

    void measure(trial& tried, candidate& made) {
        journal_.begin(key_of(tried.config, made.size));
        build_and_check(tried, made);
        attempt(tried, trial_status::launch_refused, [&] {
            std::vector<double> samples;
            bed_.sample(made, 3, samples);
            // What is far behind needs no exact time.
            if (exploration_.history().empty() || median_of(samples) < 2 * exploration_.best().cost)
                bed_.sample(made, 4, samples);
            tried.seconds = median_of(samples);
        });
        conclude(tried, made);
        if (!tried.ok()) return;
        fastest_.emplace(tried.seconds, std::pair(trials_.size() - 1, made.kernel));
        if (fastest_.size() > max_finalists) fastest_.erase(std::prev(fastest_.end()));
    }

    double try_out(const config& values) {
        candidate made = candidate_of(values);
        trial& tried = trials_.emplace_back(trial{values});
        if (const std::string why = objection(values, made); !why.empty()) {
            fail(tried, trial_status::dropped, why);
        } else if (const std::optional<trial> earlier = journal_.find(key_of(values, made.size))) {
            tried = {values, earlier->status, earlier->failure, earlier->seconds};
        } else {
            measure(tried, made);
        }
        if (job_.on_trial) job_.on_trial(tried);
        return tried.seconds;
    }

    const trial* winner() const {
        const trial* best = nullptr;
        for (const trial& each : trials_) {
            if (each.is_finalist && (best == nullptr || each.seconds < best->seconds)) best = &each;
        }
        return best;
    }

    /// The winner so far and those whose single timing beats it. None if there are no such.
    std::vector<std::size_t> next_finalists() const {
        const trial* const holder = winner();
        std::vector<std::size_t> chosen;
        for (std::size_t k = 0; k < trials_.size(); ++k) {
            if (trials_[k].seconds < (holder != nullptr ? holder->seconds : never)) chosen.push_back(k);
        }
        std::sort(chosen.begin(), chosen.end(), [&](std::size_t a, std::size_t b) {
            return std::pair(trials_[a].seconds, a) < std::pair(trials_[b].seconds, b);
        });
        chosen.resize(std::min(chosen.size(), max_finalists));
        if (!chosen.empty() && holder != nullptr)
            chosen.push_back(static_cast<std::size_t>(holder - trials_.data()));
        return chosen;
    }

    /// They take turns, so that a change in the machine's load or clock meets all of them.
    void run_final(const std::vector<std::size_t>& finalists) {
        constexpr int rounds = 5;
        std::vector<candidate> made;
        for (const std::size_t index : finalists) {
            made.push_back(candidate_of(trials_[index].config));
            for (const auto& [seconds, built] : fastest_) {
                if (built.first == index) made.back().kernel = built.second;
            }
            build_and_check(trials_[index], made.back());
            if (!trials_[index].ok()) conclude(trials_[index], made.back());
        }
        std::vector<std::vector<double>> samples(made.size());
        for (int round = 0; round < rounds; ++round) {
            for (std::size_t k = 0; k < made.size(); ++k) {
                trial& tried = trials_[finalists[k]];
                if (!tried.ok()) continue;
                attempt(tried, trial_status::launch_refused, [&] { bed_.sample(made[k], 2, samples[k]); });
                if (!tried.ok()) conclude(tried, made[k]);
            }
        }
        for (std::size_t k = 0; k < made.size(); ++k) {
            trial& tried = trials_[finalists[k]];
            if (!tried.ok()) continue;
            tried.seconds = median_of(samples[k]);
            tried.is_finalist = true;
        }
    }

    const tuning_job& job_;
    const device_facts& device_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    double seconds_;
    bool lists_dropped_;
    exploration exploration_;
    journal journal_;
    test_bed bed_;
    std::vector<trial> trials_;
    std::optional<trial> first_dropped_;
    /// The kernels of the likely finalists, by their time, each with its place in `trials_`.
    std::multimap<double, std::pair<std::size_t, handle<user_kernel>>> fastest_;
};

}  // namespace vexlite::detail
