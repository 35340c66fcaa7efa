#pragma once

// The orders in which configurations are tried. None tries a configuration twice.

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/tune/cost_model.hpp>
#include <vexlite/tune/exploration.hpp>

namespace vexlite {

/// A search ends after `trials` or `seconds`, whichever comes first. With neither, all but `full` make 100
/// trials. The members are repeated because designated initialisers cannot name those of a base.
namespace search {

/// Every configuration in turn, the last parameter changing fastest.
struct full {
    std::optional<std::size_t> trials = {};
    std::optional<double> seconds = {};
    /// Unused, and here so that one initialiser suits every search.
    std::uint64_t seed = 0;
};

struct random {
    std::optional<std::size_t> trials = {};
    std::optional<double> seconds = {};
    std::uint64_t seed = 0;
};

/// Walks to neighbours, and ever more rarely accepts a slower one.
struct annealing {
    std::optional<std::size_t> trials = {};
    std::optional<double> seconds = {};
    std::uint64_t seed = 0;
    /// At the start, a neighbour that is slower by this share is accepted about one time in three.
    double temperature = 0.1;
};

/// Particles take over values from their own best configuration and from the best of all.
struct swarm {
    std::optional<std::size_t> trials = {};
    std::optional<double> seconds = {};
    std::uint64_t seed = 0;
    std::size_t particles = 6;
};

/// Tries whatever a model of the trials so far expects most of.
struct model {
    std::optional<std::size_t> trials = {};
    std::optional<double> seconds = {};
    std::uint64_t seed = 0;
};

}  // namespace search

namespace detail {

inline void explore(exploration& run, const search::full& options) {
    constexpr std::uint64_t max_unbounded = 100'000'000;
    if (run.space().size() > max_unbounded && !options.trials && !options.seconds) {
        throw size_error(concat("vexlite: a full search takes up to ", max_unbounded, " configurations, not ",
                                run.space().size(), "; give it .trials or .seconds, or use search::model"));
    }
    for (space_point point = 0, misses = 0; point < run.space().size() && misses < max_unbounded; ++point) {
        if (run.is_open(point)) {
            run.measure(point);
            misses = 0;
            if (run.is_over()) return;
        } else if (run.is_late(++misses)) {
            return;
        }
    }
}

/// Measures random points until the history has `count`. False if the search has ended.
inline bool sample(exploration& run, std::size_t count) {
    while (!run.is_over()) {
        if (run.history().size() >= count) return true;
        const std::optional<space_point> point = run.draw();
        if (!point) break;
        run.measure(*point);
    }
    return false;
}

inline void explore(exploration& run, const search::random&) { sample(run, ~std::size_t{0}); }

/// Starts from the best point that `run` knows already, if there is one.
inline void explore(exploration& run, const search::annealing& options) {
    if (!(options.temperature >= 0))
        throw argument_error("vexlite: the temperature of search::annealing must be 0 or more");
    constexpr std::size_t starts = 5;
    if (run.history().empty() && !sample(run, starts)) return;
    for (measured_point here = run.best(); !run.is_over();) {
        const std::optional<space_point> point = here.cost == never ? run.draw() : run.neighbour(here.point);
        if (!point) return;
        const double allowance = options.temperature * (1 - run.progress()) * -std::log(1 - run.fraction());
        const measured_point there = run.measure(*point);
        if (there.cost < here.cost * std::exp(allowance)) here = there;
    }
}

/// Where a particle goes next.
inline std::optional<space_point> flight_of(exploration& run, space_point from, space_point own_best) {
    const parameter_space& space = run.space();
    for (int tries = 0; tries < 32; ++tries) {
        space_point to = from;
        for (std::size_t d = 0; d < space.dimensions(); ++d) {
            const double pull = run.fraction();
            if (pull < 0.4) {
                to = space.moved(to, d, space.place(run.best().point, d));
            } else if (pull < 0.6) {
                to = space.moved(to, d, space.place(own_best, d));
            } else if (pull < 0.75) {
                to = space.moved(to, d, run.below(space.choices(d)));
            }
        }
        if (run.is_open(to)) return to;
    }
    return run.neighbour(from);
}

inline void explore(exploration& run, const search::swarm& options) {
    if (options.particles == 0) throw argument_error("vexlite: search::swarm needs at least one particle");
    if (!sample(run, options.particles)) return;
    std::vector<measured_point> now = run.history();
    std::vector<measured_point> own_best = now;
    for (std::size_t k = 0; !run.is_over(); k = (k + 1) % now.size()) {
        const std::optional<space_point> point =
            run.best().cost == never ? run.draw() : flight_of(run, now[k].point, own_best[k].point);
        if (!point) return;
        now[k] = run.measure(*point);
        if (now[k].cost < own_best[k].cost) own_best[k] = now[k];
    }
}

/// The open points that the model chooses from: some around the best, and some from anywhere.
inline std::set<space_point> candidates_of(exploration& run) {
    constexpr int random_ones = 64;
    constexpr std::uint64_t misses_each = 2000;
    std::set<space_point> points;
    for (int k = 0; k < random_ones; ++k) {
        const std::optional<space_point> point = run.draw(k == 0 ? exploration::max_misses : misses_each);
        if (!point || !points.insert(*point).second) break;
    }
    for (std::size_t k = 0; k < 16 * run.space().dimensions(); ++k) {
        const space_point once = run.nudged(run.best().point);
        const space_point point = k % 2 == 0 ? once : run.nudged(once);
        if (run.is_open(point)) points.insert(point);
    }
    return points;
}

inline void explore(exploration& run, const search::model&) {
    constexpr std::size_t starts = 8;
    if (!sample(run, starts)) return;
    while (!run.is_over()) {
        const cost_model model(run.space(), run.history());
        std::optional<space_point> chosen;
        double most = -never;
        for (const space_point point : candidates_of(run)) {
            const double gain = model.expected_gain(point);
            if (chosen && gain <= most) continue;
            chosen = point;
            most = gain;
        }
        if (!chosen) return;
        run.measure(*chosen);
    }
}

}  // namespace detail

/// One of the types in `vexlite::search`.
template <class T>
concept search_method = requires(detail::exploration& run, const T& options) {
    detail::explore(run, options);
};

namespace detail {

template <search_method Search>
search_budget budget_of(const Search& options) {
    constexpr std::size_t usual_trials = 100;
    if (options.trials || options.seconds || std::same_as<Search, search::full>)
        return {options.trials, options.seconds, options.seed};
    return {.trials = usual_trials, .seed = options.seed};
}

}  // namespace detail
}  // namespace vexlite
