#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <vector>

#include "support/checks.hpp"
#include "support/random.hpp"

using support::close;
using support::exact;
using support::holds;
using support::matches;
using support::random_values;
using support::throws;

using cfloat = std::complex<float>;
using cdouble = std::complex<double>;

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

struct on_device {
    const vx::context& ctx = support::shared_context();
};

/// Seeded random values, on the device and on the host.
template <class T>
struct sample : vx::vector<T> {
    sample(const vx::context& ctx, std::size_t size, std::uint64_t seed, double low = -1, double high = 1)
        : sample(ctx, random_values<T>(size, seed, low, high)) {}

    sample(const vx::context& ctx, const std::vector<T>& values) : vx::vector<T>(ctx, values), host(values) {}

    using vx::vector<T>::operator=;

    /// What element `i` started as, wide enough to compute a reference with.
    auto operator[](std::size_t i) const {
        if constexpr (std::is_integral_v<T>) {
            return host[i];
        } else if constexpr (std::is_floating_point_v<T>) {
            return static_cast<long double>(host[i]);
        } else {
            return support::widen(host[i]);
        }
    }

    std::vector<T> host;
};

template <class T, class Expression>
inline constexpr bool yields = std::is_same_v<vx::value_type_t<Expression>, T>;
