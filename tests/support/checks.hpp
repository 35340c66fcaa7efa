#pragma once

// Comparisons with the host. Each gives a result for BOOST_TEST that says where the values differ.

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <iomanip>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/test/unit_test.hpp>

#include <vexlite.hpp>

namespace vx = vexlite;

namespace support {

using verdict = boost::test_tools::predicate_result;

/// Holds every element type exactly.
using exact = std::complex<long double>;

template <class T>
exact widen(const T& value) {
    return {static_cast<long double>(std::real(value)), static_cast<long double>(std::imag(value))};
}

template <std::integral T>
exact widen(const T& value) {
    return static_cast<long double>(value);
}

/// Ends the shared context before static objects are destroyed, by which time Oclgrind takes no more calls.
struct context_owner {
    static inline std::optional<vx::context> shared;
    ~context_owner() { shared.reset(); }
};
BOOST_TEST_GLOBAL_FIXTURE(context_owner);

/// The context on the default device that a program's tests share, so that each kernel is built once.
inline const vx::context& shared_context() {
    return context_owner::shared ? *context_owner::shared : context_owner::shared.emplace();
}

/// Equal, both NaN, or apart by at most `tolerance` times the larger of 1 and the expected magnitude.
inline bool is_close(exact got, exact expected, double tolerance) {
    if (got == expected) return true;
    if (std::isnan(std::abs(expected))) return std::isnan(std::abs(got));
    return std::isfinite(std::abs(expected)) &&
           std::abs(got - expected) <= tolerance * std::max(1.0L, std::abs(expected));
}

template <class... Parts>
verdict failure(const Parts&... parts) {
    verdict result(false);
    ((result.message() << std::setprecision(20)) << ... << parts);
    return result;
}

template <class Got, class Expected>
verdict close(const Got& got, const Expected& expected, double tolerance) {
    if (is_close(widen(got), widen(expected), tolerance)) return true;
    return failure("got ", widen(got), ", not ", widen(expected));
}

/// Element i of `got` is close to `expected(i)`.
template <class T, std::invocable<std::size_t> Reference>
verdict matches(const std::vector<T>& got, const Reference& expected, double tolerance = 0) {
    for (std::size_t i = 0; i < got.size(); ++i) {
        if (is_close(widen(got[i]), widen(expected(i)), tolerance)) continue;
        return failure("element ", i, " of ", got.size(), " is ", widen(got[i]), ", not ",
                       widen(expected(i)));
    }
    return true;
}

/// `got` has `size` elements, and element i is close to `expected(i)`.
template <class T, std::invocable<std::size_t> Reference>
verdict matches(const vx::vector<T>& got, std::size_t size, const Reference& expected, double tolerance = 0) {
    if (got.size() != size) return failure("there are ", got.size(), " elements, not ", size);
    return matches(got.to_host(), expected, tolerance);
}

template <class T, class U = T>
verdict holds(const vx::vector<T>& got, const std::vector<U>& expected, double tolerance = 0) {
    return matches(
        got, expected.size(), [&](std::size_t i) { return expected[i]; }, tolerance);
}

/// The L2 norm of the difference, over that of `expected`.
template <class T, class U>
double relative_error(const std::vector<T>& got, const std::vector<U>& expected) {
    if (got.size() != expected.size()) return INFINITY;
    long double difference = 0;
    long double size = 0;
    for (std::size_t i = 0; i < got.size(); ++i) {
        difference += std::norm(widen(got[i]) - widen(expected[i]));
        size += std::norm(widen(expected[i]));
    }
    return static_cast<double>(std::sqrt(size > 0 ? difference / size : difference));
}

/// `action` throws `Error`, whose message holds each of `parts`.
template <class Error, std::invocable Action>
verdict throws(const Action& action, std::initializer_list<std::string_view> parts = {}) {
    try {
        action();
    } catch (const Error& error) {
        const std::string message = error.what();
        for (const std::string_view part : parts) {
            if (message.find(part) == std::string::npos)
                return failure('"', message, "\" lacks \"", part, '"');
        }
        return true;
    }
    return failure("nothing was thrown");
}

}  // namespace support
