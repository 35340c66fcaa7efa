#pragma once

// What the benchmark times. Each workload's first result is compared with the host's in long double.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include <vexlite.hpp>

#include "common/samples.hpp"

namespace benchmark {

namespace vx = vexlite;

struct workload {
    /// Of one run: the least memory traffic that it needs, and its floating-point operations.
    double bytes;
    double operations;
    double error;
    std::function<void()> run;
};

inline const std::vector<std::string> workload_names = {"saxpy", "fused", "sum", "dot", "max", "fft"};

template <class T>
class workloads {
public:
    workloads(const vx::context& ctx, std::size_t size, std::size_t fft_length)
        : ctx_(ctx), n_(size), fft_length_(fft_length) {}

    workload prepare(const std::string& name) const {
        if (name == "saxpy") return saxpy();
        if (name == "fused") return fused();
        if (name == "sum") return sum();
        if (name == "dot") return dot();
        return name == "max" ? max() : fft();
    }

private:
    static constexpr T a = 0.75;
    static constexpr T b = 1.5;

    /// The device's copy comes first, so that a size beyond its limit is refused before the host fills
    /// memory.
    template <class Value = T>
    struct input {
        input(const vx::context& ctx, std::size_t size, unsigned seed)
            : device(ctx, size), host(examples::random_samples<Value>(size, seed)) {
            vx::copy(host, device);
        }

        long double operator[](std::size_t i) const { return host[i]; }

        vx::vector<Value> device;
        std::vector<Value> host;
    };

    workload streaming(double accesses, double operations, double error, std::function<void()> run) const {
        return {accesses * n_ * sizeof(T), operations * n_, error, std::move(run)};
    }

    template <class Expression, class Reference>
    workload assigning(vx::vector<T> target, const Expression& e, double accesses, double operations,
                       const Reference& expected) const {
        target = e;
        examples::relative_error error;
        const std::vector<T> got = target.to_host();
        for (std::size_t i = 0; i < n_; ++i) error.add(got[i], expected(i));
        return streaming(accesses, operations, error.value(),
                         [target = std::move(target), e]() mutable { target = e; });
    }

    template <class Reduction>
    workload reducing(const Reduction& reduce, double accesses, double operations,
                      long double expected) const {
        return streaming(accesses, operations, std::abs(reduce() / expected - 1), reduce);
    }

    workload saxpy() const {
        input<> x(ctx_, n_, 1), y(ctx_, n_, 2);
        const auto e = a * x.device + y.device;
        return assigning(std::move(y.device), e, 3, 2, [&](std::size_t i) { return a * x[i] + y[i]; });
    }

    workload fused() const {
        const input<> x(ctx_, n_, 1), y(ctx_, n_, 2), z(ctx_, n_, 3), w(ctx_, n_, 4);
        return assigning({}, a * x.device + b * y.device - z.device * w.device, 5, 5,
                         [&](std::size_t i) { return a * x[i] + b * y[i] - z[i] * w[i]; });
    }

    workload sum() const {
        input<> x(ctx_, n_, 1);
        return reducing([values = std::move(x.device)] { return vx::sum(values); }, 1, 1,
                        total([&](std::size_t i) { return x[i]; }));
    }

    workload dot() const {
        input<> x(ctx_, n_, 1), y(ctx_, n_, 2);
        return reducing([u = std::move(x.device), v = std::move(y.device)] { return vx::dot(u, v); }, 2, 2,
                        total([&](std::size_t i) { return x[i] * y[i]; }));
    }

    workload max() const {
        input<> x(ctx_, n_, 1);
        return reducing([values = std::move(x.device)] { return vx::max(values); }, 1, 1,
                        *std::max_element(x.host.begin(), x.host.end()));
    }

    /// Kahan's sum: a plain one of this length would be less accurate than the device's doubles.
    template <class Term>
    long double total(const Term& term) const {
        long double sum = 0;
        long double lost = 0;
        for (std::size_t i = 0; i < n_; ++i) {
            const long double corrected = term(i) - lost;
            lost = ((sum + corrected) - sum) - corrected;
            sum += corrected;
        }
        return sum;
    }

    /// Complex rows that together hold as many real numbers as the other workloads' vectors.
    workload fft() const {
        const std::size_t length = fft_length_;
        const std::size_t batch = std::max<std::size_t>(n_ / 2 / length, 1);
        input<std::complex<T>> x(ctx_, batch * length, 1);
        const auto e = vx::fft(x.device, {.shape = {batch, length}, .axes = {1}});
        vx::vector<std::complex<T>> y = e;

        std::vector<std::complex<long double>> roots(length);
        for (std::size_t k = 0; k < length; ++k)
            roots[k] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / length);
        // The direct sum is slow, so it checks a sample of the outputs.
        examples::relative_error error;
        std::minstd_rand engine;
        for (int check = 0; check < 128; ++check) {
            const std::size_t row = engine() % batch * length;
            const std::size_t k = engine() % length;
            std::complex<long double> expected;
            for (std::size_t j = 0; j < length; ++j)
                expected += roots[j * k % length] * std::complex<long double>(x.host[row + j]);
            error.add(y.at(row + k), expected);
        }
        const double points = y.size();
        return {4 * points * sizeof(T), 5 * points * std::log2(length), error.value(),
                [y = std::move(y), e]() mutable { y = e; }};
    }

    vx::context ctx_;
    std::size_t n_;
    std::size_t fft_length_;
};

}  // namespace benchmark
