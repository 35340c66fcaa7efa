#pragma once

// FFTW in long double as the reference, for any shape, axes, strides and norm.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include <fftw3.h>
#include <vexlite/runtime/context_state.hpp>

#include <support/checks.hpp>
#include <support/random.hpp>

namespace fft_test {

using exact_values = std::vector<support::exact>;
using sizes = std::vector<std::size_t>;

enum class kind { fft, ifft, rfft, irfft };

/// FFT_TEST_ROUNDS multiplies the seeded samples.
inline std::size_t rounds() {
    const char* text = std::getenv("FFT_TEST_ROUNDS");
    return text == nullptr ? 1 : std::stoul(text);
}

/// Short limits make small transforms take the paths of long ones.
inline vx::context context_with_short_passes() {
    vx::context ctx;
    state_of(ctx)->tuned.fft.max_contiguous = state_of(ctx)->tuned.fft.max_strided = 32;
    return ctx;
}

inline std::size_t points(const sizes& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

inline sizes axes_of(const vx::fft_options& options) {
    sizes axes;
    for (const auto axis : options.axes) axes.push_back((axis + options.shape.size()) % options.shape.size());
    for (std::size_t axis = 0; options.axes.empty() && axis < options.shape.size(); ++axis)
        axes.push_back(axis);
    return axes;
}

inline sizes shape_of(const vx::fft_options& options, bool halved) {
    sizes shape = options.shape;
    if (halved) shape[axes_of(options).back()] = shape[axes_of(options).back()] / 2 + 1;
    return shape;
}

/// Where element number `flat` of a row-major array lies under `strides`.
inline std::size_t place_of(std::size_t flat, const sizes& shape, const sizes& strides) {
    if (strides.empty()) return flat;
    std::size_t place = 0;
    for (std::size_t axis = shape.size(); axis-- > 0; flat /= shape[axis])
        place += flat % shape[axis] * strides[axis];
    return place;
}

/// Replaces each line along `axis` by `length` values: its transform, cut short or made from a half spectrum.
inline exact_values along_axis(const exact_values& in, sizes& shape, std::size_t axis, std::size_t n,
                               std::size_t length, int sign) {
    const std::size_t given = shape[axis];
    const std::size_t inner =
        points(sizes(shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()));
    exact_values line(n);
    auto* raw = reinterpret_cast<fftwl_complex*>(line.data());
    fftwl_plan plan = fftwl_plan_dft_1d(static_cast<int>(n), raw, raw, sign, FFTW_ESTIMATE);
    exact_values out(in.size() / given * length);
    for (std::size_t l = 0; l < in.size() / given; ++l) {
        const auto at = [&](std::size_t count, std::size_t j) {
            return (l / inner * count + j) * inner + l % inner;
        };
        for (std::size_t j = 0; j < n; ++j)
            line[j] = j < given ? in[at(given, j)] : conj(in[at(given, n - j)]);
        fftwl_execute(plan);
        for (std::size_t k = 0; k < length; ++k) out[at(length, k)] = line[k];
    }
    fftwl_destroy_plan(plan);
    shape[axis] = length;
    return out;
}

/// The transform as NumPy defines it, in a vector of `output_size`, or a dense one for 0.
inline exact_values reference(kind which, const vx::fft_options& options, const exact_values& input,
                              std::size_t output_size = 0) {
    sizes shape = shape_of(options, which == kind::irfft);
    exact_values values(points(shape));
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = input.at(place_of(i, shape, options.input_strides));

    const bool is_inverse = which == kind::ifft || which == kind::irfft;
    const sizes final_shape = shape_of(options, which == kind::rfft);
    long double count = 1;
    for (const std::size_t axis : axes_of(options)) {
        values = along_axis(values, shape, axis, options.shape[axis], final_shape[axis], is_inverse ? 1 : -1);
        count *= static_cast<long double>(options.shape[axis]);
    }
    const vx::fft_norm divides = is_inverse ? vx::fft_norm::backward : vx::fft_norm::forward;
    const long double divisor = options.norm == vx::fft_norm::ortho ? std::sqrt(count)
                                : options.norm == divides           ? count
                                                                    : 1;

    exact_values output(output_size == 0 ? values.size() : output_size);
    for (std::size_t i = 0; i < values.size(); ++i) {
        output.at(place_of(i, shape, options.output_strides)) =
            (which == kind::irfft ? values[i].real() : values[i]) / divisor;
    }
    return output;
}

template <class T>
exact_values widened(const std::vector<T>& values) {
    exact_values wide;
    wide.reserve(values.size());
    for (const T& value : values) wide.push_back(support::widen(value));
    return wide;
}

template <class Values>
support::verdict agrees(const Values& got, const exact_values& expected, double tolerance) {
    const exact_values values = widened(got.to_host());
    long double difference =
        values.size() == expected.size() ? 0 : std::numeric_limits<long double>::infinity();
    long double size = 0;
    for (std::size_t i = 0; i < std::min(values.size(), expected.size()); ++i) {
        difference += std::norm(values[i] - expected[i]);
        size += std::norm(expected[i]);
    }
    const auto error = static_cast<double>(std::sqrt(difference / size));
    support::verdict result = error <= tolerance;
    result.message() << "relative L2 error " << error << " over " << values.size() << " values";
    return result;
}

inline std::string describe(kind which, const vx::fft_options& options) {
    std::ostringstream text;
    text << std::vector<const char*>{"fft", "ifft", "rfft", "irfft"}[static_cast<int>(which)];
    const auto list = [&](const char* name, const auto& values) {
        text << ' ' << name;
        for (const auto value : values) text << ' ' << value;
    };
    list("shape", options.shape);
    list("axes", options.axes);
    list("in", options.input_strides);
    list("out", options.output_strides);
    return text.str();
}

/// The documented accuracy: twice as loose where a length has a prime factor above 13.
template <class Real>
double tolerance_for(const vx::context& ctx, const vx::fft_options& options) {
    std::size_t rest = points(options.shape);
    for (std::size_t prime = 2; prime <= 13; ++prime) {
        while (rest % prime == 0) rest /= prime;
    }
    const double for_doubles = ctx.device().has_fp64() ? 1e-15 : 1e-12;
    return (sizeof(Real) == 4 ? 5e-7 : for_doubles) * (rest > 1 ? 2 : 1);
}

/// Transforms seeded random data, and compares the result and the untouched input.
template <class Real>
void check(const vx::context& ctx, kind which, const vx::fft_options& options, bool in_place = false) {
    const sizes shape = shape_of(options, which == kind::irfft);
    const std::size_t count = place_of(points(shape) - 1, shape, options.input_strides) + 1;
    const auto run = [&]<class In>(In /*tag*/, const auto& transform) {
        const std::vector<In> input = support::random_values<In>(count, count);
        vx::vector<In> x(ctx, input);
        const auto compare = [&](const auto& result) {
            BOOST_TEST(agrees(result, reference(which, options, widened(input), result.size()),
                              tolerance_for<Real>(ctx, options)));
        };
        if constexpr (std::same_as<In, vx::value_type_t<decltype(transform(x))>>) {
            if (in_place) return compare(x = transform(x));
        }
        compare(vx::vector(transform(x)));
        BOOST_TEST((x.to_host() == input));
    };
    BOOST_TEST_CONTEXT(describe(which, options)
                       << (sizeof(Real) == 4 ? " float" : " double") << (in_place ? " in place" : "")) {
        BOOST_TEST_CHECKPOINT(describe(which, options));
        const std::complex<Real> complex;
        if (which == kind::fft) run(complex, [&](const auto& x) { return vx::fft(x, options); });
        if (which == kind::ifft) run(complex, [&](const auto& x) { return vx::ifft(x, options); });
        if (which == kind::rfft) run(Real(), [&](const auto& x) { return vx::rfft(x, options); });
        if (which == kind::irfft) run(complex, [&](const auto& x) { return vx::irfft(x, options); });
    }
}

inline vx::fft_options rows(std::size_t batch, std::size_t n) { return {.shape = {batch, n}, .axes = {1}}; }

}  // namespace fft_test
