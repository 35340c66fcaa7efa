#pragma once

// Random inputs, and the error of a result against a reference in higher precision.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdio>
#include <numbers>
#include <random>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace tools {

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

/// Single bins of a discrete Fourier transform, by the direct sum in long double.
class direct_dft {
public:
    explicit direct_dft(std::size_t length) : roots_(length) {
        for (std::size_t k = 0; k < length; ++k)
            roots_[k] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / length);
    }

    template <class Real>
    std::complex<long double> bin(const std::complex<Real>* signal, std::size_t k) const {
        std::complex<long double> sum;
        for (std::size_t j = 0; j < roots_.size(); ++j)
            sum += roots_[j * k % roots_.size()] * std::complex<long double>(signal[j]);
        return sum;
    }

private:
    std::vector<std::complex<long double>> roots_;
};

}  // namespace tools
