#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "sorting/common.hpp"

#define PORTABLE *boost::unit_test::label("portable")

namespace products {

using support::exact;
using support::holds;
using support::throws;
using support::verdict;
using vx::range;

struct on_device {
    vx::context ctx = support::shared_context();
    std::uint64_t seed = 0;

    template <class T>
    vx::array<T> random(const vx::extents& shape, double low = -1, double high = 1) {
        using drawn = std::conditional_t<std::is_convertible_v<T, float> && std::is_class_v<T>, float, T>;
        const std::size_t size =
            std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
        const auto values = support::random_values<drawn>(size, ++seed, low, high);
        return {ctx, shape, std::vector<T>(values.begin(), values.end())};
    }
};

template <class E>
std::vector<exact> widened(const E& e) {
    std::vector<exact> values;
    for (const auto& each : vx::array(e).to_host()) {
        if constexpr (std::is_convertible_v<decltype(each), long double>) {
            values.emplace_back(static_cast<long double>(each));
        } else {
            values.push_back(support::widen(each));
        }
    }
    return values;
}

/// Each element of `got` is the product of the matrices, to `tolerance` times the sum of its terms' sizes.
template <class Got, class A, class B>
verdict is_product(const Got& got, const A& a, const B& b, double tolerance) {
    const std::size_t m = a.shape().end()[-2], k = a.shape().back(), n = b.shape().back();
    const std::vector<exact> c = widened(got), left = widened(a), right = widened(b);
    const std::size_t batches = a.rank() == 2 ? 1 : a.size() / (m * k);
    if (c.size() != batches * m * n) return support::failure("there are ", c.size(), " results");
    // Of a large product, every row and column but not every element.
    for (std::size_t at = 0; at<c.size(); at += c.size() * k> 1 << 22 && at + 97 < c.size() ? 97 : 1) {
        exact sum = 0;
        long double sizes = 0;
        for (std::size_t t = 0; t < k; ++t) {
            const exact x = left[at / n * k + t], y = right[(at / (m * n) * k + t) * n + at % n];
            const exact term = x.imag() == 0 && y.imag() == 0 ? x.real() * y.real() : x * y;
            sum += term;
            sizes += std::abs(term.real()) + std::abs(term.imag());
        }
        const bool agrees = std::isfinite(sizes)     ? std::abs(c[at] - sum) <= tolerance * sizes
                            : std::isnan(sum.real()) ? std::isnan(c[at].real())
                                                     : c[at] == sum;
        if (!agrees)
            return support::failure(m, " x ", k, " x ", n, ": element ", at, " is ", c[at], ", not ", sum);
    }
    return true;
}

template <class A, class B>
verdict multiplies(const A& a, const B& b, double tolerance, const vx::matmul_options& options = {}) {
    return is_product(vx::matmul(a, b, options), a, b, tolerance);
}

/// A view of `a` in one of two orders, with one C++ type for both.
template <class T>
vx::array_view<T> laid_out(vx::array<T>& a, bool by_columns) {
    if (by_columns) a = vx::array<T>(vx::transpose(a));
    return vx::transpose(a, {by_columns ? 1 : 0, by_columns ? 0 : 1});
}

struct sizes {
    std::size_t m, k, n;
};

}  // namespace products
