#pragma once

// Whether new launch parameters are clearly better than the built-in ones.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace tools {

/// Of one job, timed in turns with the built-in parameters and with others.
struct comparison {
    /// The built-in parameters' seconds.
    double before = 0;
    /// The median of the turns' ratios of the other time to that, and its uncertainty at about 95%.
    double ratio = 1;
    double noise = 0;

    bool is_faster() const { return ratio + noise < 0.97; }
    /// Where the noise is large, a doubt also counts against the newcomer.
    bool is_slower() const { return ratio - noise > 1.015 || ratio > 1.05; }
};

inline comparison compare_turns(std::vector<double> before, const std::vector<double>& after) {
    const std::size_t turns = before.size();
    std::vector<double> ratios(turns);
    for (std::size_t k = 0; k < turns; ++k) ratios[k] = after[k] / before[k];
    std::sort(ratios.begin(), ratios.end());
    std::sort(before.begin(), before.end());
    // The notch of a box plot.
    const double spread = ratios[turns - 1 - turns / 4] - ratios[turns / 4];
    return {before[turns / 2], ratios[turns / 2], 1.57 * spread / std::sqrt(static_cast<double>(turns))};
}

inline double mean_ratio(const std::vector<comparison>& jobs) {
    double sum = 0;
    for (const comparison& each : jobs) sum += std::log(each.ratio);
    return std::exp(sum / static_cast<double>(jobs.size()));
}

inline bool is_clear_win(const std::vector<comparison>& jobs) {
    return std::any_of(jobs.begin(), jobs.end(), [](const comparison& each) { return each.is_faster(); }) &&
           std::none_of(jobs.begin(), jobs.end(), [](const comparison& each) { return each.is_slower(); }) &&
           mean_ratio(jobs) < 0.995;
}

}  // namespace tools
