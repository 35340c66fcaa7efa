#pragma once

// Jobs that real drivers and modelled ones must all get right.

#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <string>
#include <string_view>
#include <vector>

#include <driver_model.hpp>

#include "support/checks.hpp"
#include "support/random.hpp"

namespace portability {

using driver_model::scoped_model;
using driver_model::scoped_variable;
using support::verdict;

inline bool has_shim(const vx::context& ctx, std::string_view name) {
    for (const vx::shim_info& shim : ctx.shims()) {
        if (shim.name == name) return true;
    }
    return false;
}

/// A context on which one shim stays off.
inline vx::context context_without(const std::string& shim) {
    const scoped_variable barred("VEXLITE_SHIMS", "-" + shim);
    return {};
}

/// Runs kernel `k` of `source` in one group. Its first argument has as many zeros as `expected` has values.
template <class... Arguments>
verdict kernel_gives(const vx::context& ctx, const std::string& source, std::size_t items,
                     const std::vector<int>& expected, const Arguments&... arguments) {
    vx::vector<int> out(ctx, expected.size());
    vx::kernel(ctx, source, "k")({.global = {items}, .local = {items}}, out, arguments...);
    return support::holds(out, expected);
}

template <class T>
verdict saxpy_is_right(const vx::context& ctx, std::size_t size = 1003, double tolerance = 0) {
    vx::vector<T> x(ctx, size);
    vx::vector<T> y(ctx, size, T(0.25));
    x = vx::cast<T>(vx::cast<int>(vx::element_index()) & 1023);
    y = T(2.5) * x + y;
    return support::matches(
        y.to_host(), [](std::size_t i) { return 2.5 * static_cast<double>(i % 1024) + 0.25; }, tolerance);
}

inline verdict sum_is_right(const vx::context& ctx, std::size_t size = 100003) {
    const vx::vector<int> threes(ctx, size, 3);
    return support::close(vx::sum(threes), 3 * size, 0);
}

/// exp(2 pi i k / n)
inline std::complex<double> root_of_unity(std::size_t k, std::size_t n) {
    return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(k % n) / static_cast<double>(n));
}

/// Transforms random values, and compares some bins with the defining sum.
inline verdict fft_is_right(const vx::context& ctx, std::size_t n) {
    const auto signal = support::random_values<std::complex<float>>(n, n);
    vx::vector<std::complex<float>> x(ctx, signal);
    x = vx::fft(x);
    const std::vector<std::complex<float>> spectrum = x.to_host();
    std::vector<std::complex<float>> got;
    std::vector<std::complex<double>> expected;
    for (std::size_t k = 0; k < n; k += n / 50 + 2) {
        got.push_back(spectrum[k]);
        expected.emplace_back();
        for (std::size_t j = 0; j < n; ++j)
            expected.back() += std::complex<double>(signal[j]) / root_of_unity(j * k, n);
    }
    return support::close(support::relative_error(got, expected), 0, 1e-6);
}

}  // namespace portability
