#pragma once

// Timing a few contenders in turns, for the benchmarks that are programs of their own.

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace timing {

struct contender {
    std::string name;
    std::function<void()> run;
    std::function<void()> finish;
    /// The median of one call.
    double seconds = 0;
};

inline double seconds_of(const contender& each, int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) each.run();
    each.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

/// Turns rotate, so that drift reaches all alike. Each is one call to warm up, then `turn` seconds of calls.
inline void race(std::vector<contender>& all, double turn, int rounds = 7) {
    std::vector<std::vector<double>> samples(all.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < all.size(); ++k) {
            const double one = seconds_of(all[k], 1);
            samples[k].push_back(seconds_of(all[k], static_cast<int>(std::clamp(turn / one, 1.0, 1000.0))));
        }
    }
    for (std::size_t k = 0; k < all.size(); ++k) {
        std::sort(samples[k].begin(), samples[k].end());
        all[k].seconds = samples[k][samples[k].size() / 2];
    }
}

}  // namespace timing
