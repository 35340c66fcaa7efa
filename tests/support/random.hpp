#pragma once

// Seeded data that is the same with every standard library, whose distributions differ.

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace support {

/// Floating values and both parts of complex ones lie in [low, high), integers in [low, high].
template <class T>
T random_value(std::mt19937_64& engine, double low, double high) {
    if constexpr (std::integral<T>) {
        const auto choices = static_cast<std::uint64_t>(high - low) + 1;
        return static_cast<T>(static_cast<std::int64_t>(low) + static_cast<std::int64_t>(engine() % choices));
    } else if constexpr (std::floating_point<T>) {
        return static_cast<T>(low + (high - low) * static_cast<double>(engine() >> 11) * 0x1p-53);
    } else {
        const auto real = random_value<typename T::value_type>(engine, low, high);
        return {real, random_value<typename T::value_type>(engine, low, high)};
    }
}

template <class T>
std::vector<T> random_values(std::size_t count, std::uint64_t seed, double low = -1, double high = 1) {
    std::mt19937_64 engine(seed);
    std::vector<T> values(count);
    for (T& value : values) value = random_value<T>(engine, low, high);
    return values;
}

}  // namespace support
