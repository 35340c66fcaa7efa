#pragma once

#include <bit>
#include <compare>
#include <cstdint>

namespace vexlite::detail {

/// A hash of a list of numbers, wide enough to stand for the list as the key of a cache.
struct digest {
    constexpr digest& operator<<(std::uint64_t value) {
        first = (first ^ value) * 0x9e3779b97f4a7c15;
        first ^= first >> 32;
        second = (std::rotl(second, 23) + value) * 0xbf58476d1ce4e5b9;
        second ^= second >> 29;
        return *this;
    }
    constexpr digest& operator<<(const digest& other) { return *this << other.first << other.second; }
    constexpr std::strong_ordering operator<=>(const digest&) const = default;

    std::uint64_t first = 0x243f6a8885a308d3;
    std::uint64_t second = 0x13198a2e03707344;
};

}  // namespace vexlite::detail
