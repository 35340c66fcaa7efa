#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

namespace vexlite {

/// Which direction is scaled by 1/n, as in NumPy; `ortho` scales both by its square root.
enum class fft_norm : std::uint8_t { backward, ortho, forward };

/// A `std::vector` whose braces take integers of any type, so that `{batch, n}` needs no casts.
template <std::integral T>
class integer_list : public std::vector<T> {
public:
    struct entry {
        template <std::integral Given>
        constexpr entry(Given given) : value(static_cast<T>(given)) {}
        T value;
    };

    integer_list() = default;

    integer_list(std::initializer_list<entry> entries) {
        for (const entry& each : entries) this->push_back(each.value);
    }

    template <std::integral Given>
    integer_list(const std::vector<Given>& values) : std::vector<T>(values.begin(), values.end()) {}
};

struct fft_options {
    /// Row-major. For `rfft` and `irfft` it is the real side's. Empty means one axis over the whole vector.
    integer_list<std::size_t> shape = {};
    /// Negative ones count from the end, and none means all. `rfft` halves the last one listed.
    integer_list<std::ptrdiff_t> axes = {};
    fft_norm norm = fft_norm::backward;
    /// In elements, one for each axis of the shape.
    integer_list<std::size_t> input_strides = {};
    integer_list<std::size_t> output_strides = {};
};

}  // namespace vexlite
