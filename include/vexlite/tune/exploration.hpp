#pragma once

// What every search shares: the budget, the random numbers, and the points measured so far.

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <random>
#include <unordered_set>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/tune/space.hpp>

namespace vexlite::detail {

/// The cost of a configuration that failed.
inline constexpr double never = std::numeric_limits<double>::infinity();

inline double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct search_budget {
    std::optional<std::size_t> trials = {};
    std::optional<double> seconds = {};
    std::uint64_t seed = 0;
};

struct search_objective {
    std::function<bool(const config&)> allows;
    /// Positive, and lower is better.
    std::function<double(const config&)> cost;
};

struct measured_point {
    space_point point;
    double cost;
};

class exploration {
public:
    /// A draw gives up after this many configurations in a row that are not allowed.
    static constexpr std::uint64_t max_misses = 10'000'000;

    exploration(const parameter_space& space, search_objective objective, const search_budget& budget)
        : space_(space),
          objective_(std::move(objective)),
          budget_(budget),
          engine_(budget.seed),
          bits_(std::max(static_cast<int>(std::bit_width(space.size() - 1)), 2)) {
        if (budget.trials == 0U || (budget.seconds && !(*budget.seconds > 0)))
            throw argument_error("vexlite: a search's .trials and .seconds must be above 0, or left out");
        for (std::uint64_t& key : keys_) key = engine_();
    }

    const parameter_space& space() const { return space_; }
    const std::vector<measured_point>& history() const { return history_; }
    std::uint64_t examined() const { return examined_; }

    /// The share of the budget that is spent.
    double progress() const {
        const double trials = budget_.trials ? double(history_.size()) / double(*budget_.trials) : 0;
        return std::max(trials, share_of_time());
    }

    /// However short the time, there is a first trial.
    bool is_over() const { return !history_.empty() && progress() >= 1; }

    /// The first of the cheapest. The history is not empty.
    measured_point best() const { return history_[best_]; }

    /// Whether the point is allowed and not yet measured.
    bool is_open(space_point point) {
        ++examined_;
        return !measured_.contains(point) && objective_.allows(space_.at(point));
    }

    measured_point measure(space_point point) {
        measured_.insert(point);
        history_.push_back({point, objective_.cost(space_.at(point))});
        if (history_.back().cost < best().cost) best_ = history_.size() - 1;
        return history_.back();
    }

    /// The next open point in a shuffled order of the whole space, which starts again at its end.
    std::optional<space_point> draw(std::uint64_t most_misses = max_misses) {
        for (std::uint64_t misses = 0; misses < std::min(space_.size(), most_misses);) {
            const space_point point = shuffled(next_++);
            if (point >= space_.size()) continue;
            if (is_open(point)) return point;
            if (is_late(++misses)) break;
        }
        return std::nullopt;
    }

    /// For loops that may find nothing open; it reads the clock only now and then.
    bool is_late(std::uint64_t step) const { return step % 4096 == 4095 && share_of_time() >= 1; }

    // The standard's distributions differ between libraries, and a seed should mean one search everywhere.
    std::size_t below(std::size_t count) { return engine_() % count; }
    double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

    /// Changes one parameter: as often to the value beside it as to any.
    space_point nudged(space_point point) {
        const std::size_t d = below(space_.dimensions());
        const std::size_t beside = space_.place(point, d) + 2 * below(2) - 1;
        const bool jumps = beside >= space_.choices(d) || below(2) == 0;
        return space_.moved(point, d, jumps ? below(space_.choices(d)) : beside);
    }

    /// An open point that differs in few parameters, or failing that any.
    std::optional<space_point> neighbour(space_point point) {
        const std::size_t tries = 8 * space_.dimensions();
        for (int changes = 1; changes <= 3; ++changes) {
            for (std::size_t k = 0; k < tries; ++k) {
                space_point other = point;
                for (int change = 0; change < changes; ++change) other = nudged(other);
                if (is_open(other)) return other;
            }
        }
        return draw();
    }

private:
    double share_of_time() const { return budget_.seconds ? seconds_since(start_) / *budget_.seconds : 0; }

    /// Each step can be undone, so this permutes the numbers of `bits_` bits.
    space_point shuffled(std::uint64_t number) const {
        const std::uint64_t mask = (std::uint64_t{1} << bits_) - 1;
        for (const std::uint64_t key : keys_) {
            number = (number * (key | 1) + std::rotr(key, 32)) & mask;
            number ^= number >> (bits_ / 2);
        }
        return number;
    }

    const parameter_space& space_;
    search_objective objective_;
    search_budget budget_;
    std::mt19937_64 engine_;
    int bits_;
    std::array<std::uint64_t, 4> keys_ = {};
    std::uint64_t next_ = 0;
    std::uint64_t examined_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::vector<measured_point> history_;
    std::size_t best_ = 0;
    std::unordered_set<space_point> measured_;
};

}  // namespace vexlite::detail
