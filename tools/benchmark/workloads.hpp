#pragma once

// What the benchmark times. Each workload's first result is compared with the host's in long double.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <functional>
#include <limits>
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
    /// The largest error of a right result, where chance sets it and not rounding.
    double tolerance = 0;
};

inline const std::vector<std::string> workload_names = {
    "saxpy",   "fused",      "sum", "dot",  "max",  "fft",     "row-sums", "column-sums",
    "stencil", "stencil-2d", "csr", "scan", "sort", "uniform", "normal"};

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
        if (name == "max") return max();
        if (name == "fft") return fft();
        if (name == "row-sums") return axis_sums(1);
        if (name == "column-sums") return axis_sums(0);
        if (name == "stencil") return stencil(1, n_, 1, 5);
        if (name == "stencil-2d") return stencil(side(), n_ / side(), 3, 3);
        if (name == "csr") return csr();
        if (name == "scan") return scan();
        if (name == "sort") return sort();
        if (name == "uniform") return drawing(vx::random::uniform<T>(1), [](double x) { return x; });
        return drawing(vx::random::normal<T>(1), [](double x) { return std::erfc(-x / std::sqrt(2)) / 2; });
    }

private:
    static constexpr T a = 0.75;
    static constexpr T b = 1.5;

    /// The device's copy comes first, so that a size beyond its limit is refused before the host fills
    /// memory.
    template <class Value = T>
    struct input {
        input(const vx::context& ctx, std::size_t size, unsigned seed)
            : device(ctx, size), host(tools::random_samples<Value>(size, seed)) {
            vx::copy(host, device);
        }

        long double operator[](std::size_t i) const { return host[i]; }

        vx::vector<Value> device;
        std::vector<Value> host;
    };

    workload streaming(double accesses, double operations, double error, std::function<void()> run) const {
        return {accesses * n_ * sizeof(T), operations * n_, error, std::move(run)};
    }

    /// Asks for the expected values in order.
    static double error_of(const vx::vector<T>& result,
                           const std::function<long double(std::size_t)>& expected) {
        tools::relative_error error;
        const std::vector<T> got = result.to_host();
        for (std::size_t i = 0; i < got.size(); ++i) error.add(got[i], expected(i));
        return error.value();
    }

    template <class Expression, class Reference>
    workload assigning(vx::vector<T> target, const Expression& e, double accesses, double operations,
                       const Reference& expected) const {
        target = e;
        const double error = error_of(target, expected);
        return streaming(accesses, operations, error,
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
    struct running_sum {
        long double add(long double term) {
            const long double corrected = term - lost;
            lost = ((sum + corrected) - sum) - corrected;
            return sum += corrected;
        }

        long double sum = 0;
        long double lost = 0;
    };

    template <class Term>
    long double total(const Term& term) const {
        running_sum terms;
        for (std::size_t i = 0; i < n_; ++i) terms.add(term(i));
        return terms.sum;
    }

    /// Complex rows that together hold as many real numbers as the other workloads' vectors.
    workload fft() const {
        const std::size_t length = fft_length_;
        const std::size_t batch = std::max<std::size_t>(n_ / 2 / length, 1);
        input<std::complex<T>> x(ctx_, batch * length, 1);
        const auto e = vx::fft(x.device, {.shape = {batch, length}, .axes = {1}});
        vx::vector<std::complex<T>> y = e;

        const tools::direct_dft exact(length);
        // The direct sum is slow, so it checks a sample of the outputs.
        tools::relative_error error;
        std::minstd_rand engine;
        for (int check = 0; check < 128; ++check) {
            const std::size_t row = engine() % batch * length;
            const std::size_t k = engine() % length;
            error.add(y.at(row + k), exact.bin(&x.host[row], k));
        }
        const double points = y.size();
        return {4 * points * sizeof(T), 5 * points * std::log2(length), error.value(),
                [y = std::move(y), e]() mutable { y = e; }};
    }

    /// The rows of the nearly square grid that holds nearly all elements.
    std::size_t side() const { return static_cast<std::size_t>(std::sqrt(n_)); }

    workload axis_sums(int axis) const {
        const std::size_t rows = side();
        const std::size_t columns = n_ / rows;
        const input<> x(ctx_, rows * columns, 1);
        std::vector<long double> sums(axis == 0 ? columns : rows);
        for (std::size_t i = 0; i < x.host.size(); ++i) sums[axis == 0 ? i % columns : i / columns] += x[i];
        const double share = 1.0 * x.host.size() / n_;
        return assigning({}, vx::sum(x.device, {.shape = {rows, columns}, .axes = {axis}}), share, share,
                         [&](std::size_t i) { return sums[i]; });
    }

    /// With periodic boundaries.
    workload stencil(std::size_t rows, std::size_t columns, std::size_t height, std::size_t width) const {
        const input<> x(ctx_, rows * columns, 1);
        const std::vector<T> weights = tools::random_samples<T>(height * width, 2);
        const auto expected = [&](std::size_t i) {
            long double sum = 0;
            for (std::size_t k = 0; k < weights.size(); ++k) {
                const std::size_t row = (i / columns + k / width + height / 2 * (rows - 1)) % rows;
                const std::size_t column = (i + k % width + width / 2 * (columns - 1)) % columns;
                sum += weights[k] * x[row * columns + column];
            }
            return sum;
        };
        const vx::stencil_options grid{.shape = {rows, columns},
                                       .window = {height, width},
                                       .center = {height / 2, width / 2},
                                       .boundary = vx::boundary::periodic};
        const double share = 1.0 * x.host.size() / n_;
        return assigning({}, vx::stencil(x.device, weights, grid), 2 * share,
                         (2 * weights.size() - 1) * share, expected);
    }

    /// A matrix with random entries on the five diagonals of a grid's Laplacian, and as many entries as the
    /// other workloads have elements.
    workload csr() const {
        constexpr std::size_t per_row = 5;
        const std::size_t rows = std::max<std::size_t>(n_ / per_row, 1);
        const auto width = static_cast<std::size_t>(std::sqrt(rows));
        const input<> x(ctx_, rows, 1);
        const std::vector<T> values = tools::random_samples<T>(rows * per_row, 2);
        std::vector<std::size_t> starts{0}, columns;
        for (std::size_t row = 0; row < rows; ++row) {
            for (const std::size_t offset : {rows - width, rows - 1, rows, rows + 1, rows + width})
                columns.push_back((row + offset) % rows);
            starts.push_back(columns.size());
        }
        const vx::csr_matrix<T> matrix(ctx_, rows, rows, starts, columns, values);
        const double bytes = (per_row + 2.0) * rows * sizeof(T) + (per_row + 1.0) * rows * sizeof(int);
        return assigning({}, matrix * x.device, bytes / (n_ * sizeof(T)), (2.0 * per_row - 1) * rows / n_,
                         [&](std::size_t row) {
                             long double sum = 0;
                             for (std::size_t k = starts[row]; k < starts[row + 1]; ++k)
                                 sum += values[k] * x[columns[k]];
                             return sum;
                         });
    }

    workload scan() const {
        input<> x(ctx_, n_, 1);
        vx::vector<T> sums(ctx_, n_);
        vx::inclusive_scan(x.device, sums);
        running_sum exact;
        const double error = error_of(sums, [&](std::size_t i) { return exact.add(x[i]); });
        return streaming(2, 1, error, [terms = std::move(x.device), sums = std::move(sums)]() mutable {
            vx::inclusive_scan(terms, sums);
        });
    }

    /// Each run sorts a fresh copy of the keys, and its time includes the copying.
    workload sort() const {
        input<> x(ctx_, n_, 1);
        vx::vector<T> sorted = x.device;
        vx::sort(sorted);
        std::sort(x.host.begin(), x.host.end());
        const double error = sorted.to_host() == x.host ? 0 : 1;
        return streaming(2, 0, error, [keys = std::move(x.device), sorted = std::move(sorted)]() mutable {
            sorted = keys;
            vx::sort(sorted);
        });
    }

    /// The error is Kolmogorov's distance from the distribution, taken at 1,024 of its quantiles.
    template <class Expression>
    workload drawing(const Expression& e, double (*distribution)(double)) const {
        vx::vector<T> numbers(ctx_, n_);
        numbers = e;
        constexpr std::size_t quantiles = 1024;
        std::vector<double> shares(quantiles + 1);
        double error = 0;
        for (const T number : numbers.to_host()) {
            const double level = distribution(number);
            if (level >= 0 && level <= 1) {
                shares[static_cast<std::size_t>(level * quantiles)] += 1.0 / n_;
            } else {
                error = std::numeric_limits<double>::infinity();
            }
        }
        double excess = 0;
        for (std::size_t i = 0; i < quantiles; ++i) {
            excess += shares[i] - 1.0 / quantiles;
            error = std::max(error, std::abs(excess));
        }
        workload work = streaming(1, 0, error, [numbers = std::move(numbers), e]() mutable { numbers = e; });
        work.tolerance = 3 / std::sqrt(n_);
        return work;
    }

    vx::context ctx_;
    std::size_t n_;
    std::size_t fft_length_;
};

}  // namespace benchmark
