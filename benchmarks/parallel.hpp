// Host loops on all cores.
#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace compare {

inline unsigned host_threads() { return std::max(1U, std::thread::hardware_concurrency()); }

// Calls body(begin, end) on disjoint ranges that cover [0, count).
template <class Body>
void parallel_ranges(std::size_t count, const Body& body) {
    const std::size_t parts = std::clamp<std::size_t>(count, 1, host_threads());
    std::vector<std::future<void>> others;
    for (std::size_t part = 1; part < parts; ++part) {
        others.push_back(
            std::async(std::launch::async, body, count * part / parts, count * (part + 1) / parts));
    }
    body(std::size_t{0}, count / parts);
    for (std::future<void>& other : others) other.get();
}

}  // namespace compare
