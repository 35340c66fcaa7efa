#pragma once

// Comparing what a kernel left in a vector with what it should have.

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <utility>
#include <vector>

#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/codegen/types.hpp>
#include <vexlite/runtime/formats.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite::detail {

/// Says how the memory differs from what is expected. Empty if it does not.
using result_check = std::function<std::string(const storage&)>;

template <element T>
std::vector<T> elements_of(const storage& memory) {
    std::vector<T> values(memory.size);
    read_elements(memory, 0, memory.size, values.data());
    return values;
}

template <element T>
class expected_values {
public:
    expected_values(std::vector<T> values, double tolerance)
        : values_(std::move(values)), tolerance_(tolerance) {
        std::vector<double> sizes;
        for (const T& value : values_) {
            const double size = distance(value, T());
            if (is_finite(value) && size > 0) sizes.push_back(size);
        }
        if (sizes.empty()) return;
        const auto middle = sizes.begin() + static_cast<std::ptrdiff_t>((sizes.size() - 1) / 2);
        std::nth_element(sizes.begin(), middle, sizes.end());
        typical_ = *middle;
    }

    std::string operator()(const storage& memory) const {
        const std::vector<T> got = elements_of<T>(memory);
        std::size_t wrong = 0;
        std::size_t first = 0;
        for (std::size_t i = 0; i < got.size(); ++i) {
            if (!is_close(got[i], values_[i]) && wrong++ == 0) first = i;
        }
        if (wrong == 0) return {};
        return concat(wrong, " of ", got.size(), " elements differ; element ", first, " is ",
                      text_of(got[first]), ", not ", text_of(values_[first]));
    }

private:
    static double distance(const T& a, const T& b) {
        if constexpr (std::integral<T>) {
            // Unsigned, because the difference of two longs may not fit a long.
            return double(static_cast<std::uint64_t>(std::max(a, b)) -
                          static_cast<std::uint64_t>(std::min(a, b)));
        } else {
            return std::abs(a - b);
        }
    }

    static std::string text_of(const T& value) {
        if constexpr (std::integral<T>) {
            return concat(value);
        } else {
            constexpr int digits = is_double(type_of<T>) ? 17 : 9;
            const std::string real = decimal(std::real(value), digits);
            return std::floating_point<T> ? real
                                          : concat("(", real, ", ", decimal(std::imag(value), digits), ")");
        }
    }

    bool is_close(const T& got, const T& wanted) const {
        if (is_nan(got) || is_nan(wanted)) return is_nan(got) && is_nan(wanted);
        if (got == wanted || !is_finite(got) || !is_finite(wanted)) return got == wanted;
        const double size = distance(wanted, T());
        return distance(got, wanted) <= tolerance_ * std::max(size, typical_);
    }

    std::vector<T> values_;
    double tolerance_;
    /// The median magnitude. A value that is smaller has cancelled, and has the error of its larger terms.
    double typical_ = 1;
};

}  // namespace vexlite::detail
