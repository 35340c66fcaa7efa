#pragma once

// Random inputs, and the error of a result against a reference in higher precision.

#include <cmath>
#include <complex>
#include <cstddef>
#include <random>
#include <type_traits>
#include <vector>

namespace examples {

/// Real or complex values with each part in [-0.5, 1), so that their sums do not cancel.
template <class T>
std::vector<T> random_samples(std::size_t count, unsigned seed) {
    std::minstd_rand engine(seed);
    std::uniform_real_distribution<decltype(std::real(T()))> draw(-0.5, 1);
    std::vector<T> values(count);
    for (T& value : values) {
        value = draw(engine);
        if constexpr (!std::is_floating_point_v<T>) value.imag(draw(engine));
    }
    return values;
}

/// The L2 norm of the differences, over that of the reference.
class relative_error {
public:
    using exact = std::complex<long double>;

    void add(exact got, exact expected) {
        difference_ += std::norm(got - expected);
        size_ += std::norm(expected);
    }

    double value() const { return static_cast<double>(std::sqrt(difference_ / size_)); }

private:
    long double difference_ = 0;
    long double size_ = 0;
};

}  // namespace examples
