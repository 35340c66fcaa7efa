// Every kind of kernel, in float and in double, each with a check of its result. A new kind gets a case here:
// `platforms_kinds_are_complete` fails until each kernel and each stage of the library is reached.

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <numbers>
#include <numeric>
#include <tuple>
#include <type_traits>
#include <vector>

#include "support/checks.hpp"
#include "support/random.hpp"

namespace kinds {

using reals = std::tuple<float, double>;
using support::close;
using support::matches;

/// A device that only builds kernels gives no values to check.
void expect(const support::verdict& result) {
    const bool is_idle = std::getenv("IDLE_DEVICE") != nullptr;
    if (!is_idle) BOOST_TEST(result);
}

/// Emulated doubles have 48 bits.
template <class T>
constexpr double tolerance = sizeof(T) == sizeof(float) ? 2e-5 : 1e-12;

/// Random values, on the host and on the device.
template <class T>
struct sample {
    explicit sample(std::size_t size)
        : host(support::random_values<T>(size, size)), x(support::shared_context(), host) {}

    using wide = std::conditional_t<std::is_arithmetic_v<T>, double, std::complex<double>>;
    wide operator[](std::size_t i) const { return host[i]; }

    std::vector<T> host;
    vx::vector<T> x;
};

template <class T, class Reference>
void expect_values(const vx::vector<T>& got, const Reference& expected, double scale = 1) {
    expect(matches(got.to_host(), expected, scale * tolerance<decltype(std::real(T()))>));
}

template <class Term>
auto sum_over(std::size_t count, const Term& term) {
    decltype(term(0)) total = 0;
    for (std::size_t i = 0; i < count; ++i) total += term(i);
    return total;
}

std::complex<double> root(std::size_t k, std::size_t n) {
    return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k % n) / static_cast<double>(n));
}

/// Some values of a transform, whose sums are too long to take them all.
template <class T, class Reference>
void expect_some(const vx::vector<T>& got, const Reference& expected) {
    const std::vector<T> values = got.to_host();
    const double size = std::sqrt(values.size());
    for (std::size_t k = 0; k < values.size(); k += values.size() / 7 + 1)
        expect(close(support::widen(values[k]) / support::exact(size), expected(k) / size,
                     tolerance<decltype(std::real(T()))>));
}

VEXLITE_FUNCTION(float, cubed, (float x), return x * x * x;);

BOOST_AUTO_TEST_CASE_TEMPLATE(arithmetic, T, reals) {
    const sample<T> s(1003);
    vx::vector<T> y = s.x, z = s.x;
    vx::tie(y, z) = std::tuple(3 * s.x + y / 2, where(s.x > 0, max(s.x, 0.5), abs(z)));
    expect_values(y, [&](std::size_t i) { return 3.5 * s[i]; });
    expect_values(z, [&](std::size_t i) { return s[i] > 0 ? std::max(s[i], 0.5) : -s[i]; });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(builtins, T, reals) {
    const sample<T> s(1003);
    expect_values<T>(sin(s.x) + exp(s.x), [&](std::size_t i) { return std::sin(s[i]) + std::exp(s[i]); });
    expect_values<T>(pow(s.x + 2, s.x) + sqrt(s.x + 2) + isfinite(s.x) + isnan(s.x) + isinf(s.x) +
                         isnormal(vx::cast<float>(s.x + 2)),
                     [&](std::size_t i) { return std::pow(s[i] + 2, s[i]) + std::sqrt(s[i] + 2) + 2; });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(complex_numbers, T, reals) {
    const sample<std::complex<T>> s(1003);
    expect_values<std::complex<T>>(s.x * s.x / (s.x + 3) + abs(s.x), [&](std::size_t i) {
        return s[i] * s[i] / (s[i] + 3.0) + std::abs(s[i]);
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(views, T, reals) {
    const sample<T> s(1000);
    std::vector<int> order(500);
    std::iota(order.rbegin(), order.rend(), 7);
    const vx::vector<int> indices(s.x.context(), order);
    expect_values<T>(vx::gather(s.x, indices) + vx::reverse(s.x.slice(0, 1000, 2)),
                     [&](std::size_t i) { return s[order[i]] + s[998 - 2 * i]; });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(positions, T, reals) {
    const auto i = vx::element_index(support::shared_context(), 1003);
    expect_values<T>(vx::cast<T>(i - 500) / 4,
                     [](std::size_t at) { return (static_cast<double>(at) - 500) / 4; });
}

BOOST_AUTO_TEST_CASE(long_integers) {
    const auto i = vx::element_index(support::shared_context(), 1003);
    const vx::vector<std::int64_t> got = (i << 33) / 7 % 1001 + where(i > 500, i * i, min(i, 5)) + (i < 9);
    expect(matches(got.to_host(), [](std::int64_t at) {
        return (at << 33) / 7 % 1001 + (at > 500 ? at * at : std::min<std::int64_t>(at, 5)) +
               (at < 9 ? 1 : 0);
    }));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(tiles, T, reals) {
    const sample<T> s(200 * 300);
    const vx::array<T> turned = vx::transpose(vx::reshape(s.x, {200, 300}));
    expect(matches(
        turned.to_host(), [&](std::size_t i) { return s[i % 200 * 300 + i / 200]; }, tolerance<T>));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(borders_and_joins, T, reals) {
    const sample<T> s(30 * 40);
    const auto a = vx::reshape(s.x, {30, 40});
    expect_values<T>(vx::flatten(vx::concatenate(0, a, vx::roll(a, 1, 1))), [&](std::size_t i) {
        return i < 1200 ? s[i] : s[(i - 1200) / 40 * 40 + (i + 39) % 40];
    });
}

BOOST_AUTO_TEST_CASE(users_code) {
    sample<float> s(1003);
    expect_values<float>(cubed(s.x), [&](std::size_t i) { return std::pow(s[i], 3); });
    vx::kernel(s.x.context(), "kernel void k(global float* x) { x[get_global_id(0)] *= 2; }", "k")(1003, s.x);
    expect_values(s.x, [&](std::size_t i) { return 2 * s[i]; });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(sums, T, reals) {
    const sample<T> s(100003);
    const double mean = sum_over(100003, [&](std::size_t i) { return s[i]; }) / 100003;
    const double squares = sum_over(100003, [&](std::size_t i) { return s[i] * s[i]; });
    expect(close(vx::sum(s.x) / 100003, mean, tolerance<T>));
    expect(close(vx::norm(s.x), std::sqrt(squares), tolerance<T>));
    expect(close(vx::variance(s.x), squares / 100003 - mean * mean, tolerance<T>));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(products, T, reals) {
    const sample<T> s(100);
    const double logarithm = sum_over(100, [&](std::size_t i) { return std::log(s[i] + 2); });
    expect(close(vx::prod(s.x + 2), std::exp(logarithm), tolerance<T>));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(extremes, T, reals) {
    const sample<T> s(10003);
    const auto largest = std::ranges::max_element(s.host);
    expect(close(vx::max(s.x), *largest, tolerance<T>));
    expect(close(vx::argmax(s.x), largest - s.host.begin(), 0));
    expect(close(vx::count(s.x > 0), std::ranges::count_if(s.host, [](T value) { return value > 0; }), 0));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(axis_sums, T, reals) {
    const sample<T> s(3000 * 20);
    const auto a = vx::reshape(s.x, {3000, 20});
    expect_values<T>(vx::sum(a, {.axes = {1}}), [&](std::size_t i) {
        return sum_over(20, [&](std::size_t j) { return s[20 * i + j]; });
    });
    expect_values<T>(
        vx::sum(a, {.axes = {0}}),
        [&](std::size_t j) { return sum_over(3000, [&](std::size_t i) { return s[20 * i + j]; }); }, 10);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(rows_with_their_sums, T, reals) {
    const sample<T> s(600 * 256);
    const auto a = vx::reshape(s.x, {600, 256});
    const vx::array<T> centred = a - vx::sum(a, {.axes = {1}, .keep_dims = true});
    std::vector<double> sums(600);
    for (std::size_t i = 0; i < s.host.size(); ++i) sums[i / 256] += s[i];
    expect(matches(
        centred.to_host(), [&](std::size_t i) { return s[i] - sums[i / 256]; }, tolerance<T>));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(scans, T, reals) {
    const sample<T> s(500 * 400);
    const auto running = [&](std::size_t step, std::size_t row) {
        std::vector<double> sums(s.host.begin(), s.host.end());
        for (std::size_t i = step; i < sums.size(); ++i) sums[i] += i % row < step ? 0 : sums[i - step];
        return [sums](std::size_t i) { return sums[i]; };
    };
    vx::vector<T> y = s.x;
    vx::inclusive_scan(s.x, y);
    expect_values(y, running(1, y.size()), 100);
    for (const int axis : {0, 1}) {
        y = vx::flatten(vx::cumsum(vx::reshape(s.x, {500, 400}), {.axes = {axis}}));
        expect_values(y, axis == 0 ? running(400, y.size()) : running(1, 400), 10);
    }
}

using keys = std::tuple<std::int8_t, float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(sorts, T, keys) {
    sample<T> s(5001);
    vx::sort(s.x);
    std::ranges::sort(s.host);
    expect(support::holds(s.x, s.host));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(sorts_by_key, T, reals) {
    sample<T> s(100003);
    std::vector<int> order(s.host.size());
    std::iota(order.begin(), order.end(), 0);
    vx::vector<int> values(s.x.context(), order);
    vx::sort_by_key(s.x, values);
    std::ranges::sort(order, {}, [&](int i) { return std::pair(s.host[i], i); });
    expect(support::holds(values, order));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(sorts_of_rows, T, reals) {
    sample<T> s(4 * 100);
    vx::array<T> rows = vx::reshape(s.x, {4, 100});
    vx::sort(rows, {.descending = true});
    for (T* row = s.host.data(); row != s.host.data() + 400; row += 100)
        std::sort(row, row + 100, std::greater());
    expect_values<T>(vx::flatten(rows), [&](std::size_t i) { return s[i]; });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(scatters, T, reals) {
    const sample<T> s(40000);
    const auto bins = vx::cast<int>(vx::element_index(40000)) & 7;
    expect_values<T>(vx::bincount(bins, 8, s.x), [&](std::size_t bin) {
        return sum_over(5000, [&](std::size_t j) { return s[8 * j + bin]; });
    });
    vx::vector<T> last(s.x.context(), 8);
    vx::gather(last, bins) = s.x;
    expect_values(last, [&](std::size_t bin) { return s[39992 + bin]; });
    const auto negative = std::ranges::count_if(s.host, [](T value) { return value < 0; });
    expect(support::holds(vx::histogram(s.x, {.bins = 2, .range = {-1, 1}}),
                          std::vector{negative, 40000 - negative}));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(runs_and_masks, T, reals) {
    const sample<T> s(40000);
    const auto keys = vx::cast<int>(vx::element_index(s.x.context(), 40000)) >> 2;
    vx::vector<T> out = s.x;
    vx::inclusive_scan_by_key(keys, s.x, out);
    expect_values(
        out, [&](std::size_t i) { return sum_over(i % 4 + 1, [&](std::size_t j) { return s[i - j]; }); });
    vx::vector<int> heads = keys;
    expect(close(vx::reduce_by_key(keys, s.x, heads, out), 10000, 0));
    expect_values<T>(out.slice(0, 10000),
                     [&](std::size_t i) { return sum_over(4, [&](std::size_t j) { return s[4 * i + j]; }); });
    expect(close(vx::compress(keys & 1, s.x, out), 20000, 0));
    expect_values<T>(out.slice(0, 20000), [&](std::size_t i) { return s[i / 4 * 8 + 4 + i % 4]; });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(searches, T, reals) {
    sample<T> s(1001);
    std::ranges::sort(s.host);
    const vx::vector<T> sorted(s.x.context(), s.host);
    expect_values<T>(vx::gather(sorted, vx::searchsorted(sorted, sorted)),
                     [&](std::size_t i) { return s[i]; });
    expect(close(vx::median(s.x), s[500], tolerance<T>));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(stencils, T, reals) {
    const sample<T> s(512 * 520);
    const std::size_t n = s.host.size();
    expect_values<T>(vx::stencil(s.x / (s.x + 2), {1, -2}, 0, vx::boundary::periodic), [&](std::size_t i) {
        return s[i] / (s[i] + 2) - 2 * s[(i + 1) % n] / (s[(i + 1) % n] + 2);
    });
    const vx::array<T> plane = vx::stencil(vx::reshape(s.x, {512, 520}), {0, 1, 0, 0, -4, 0, 0, 2, 0},
                                           {.window = {3, 3}, .boundary = vx::boundary::periodic});
    expect(matches(
        plane.to_host(),
        [&](std::size_t i) { return s[(i + n - 520) % n] - 4 * s[i] + 2 * s[(i + 520) % n]; }, tolerance<T>));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(sparse_products, T, reals) {
    const sample<T> s(5000);
    // The second matrix has one long row.
    for (const std::size_t last_row : {2, 3000}) {
        std::vector<std::size_t> starts, columns(2 * 999 + last_row);
        for (std::size_t row = 0; row < 1000; ++row) starts.push_back(2 * row);
        starts.push_back(columns.size());
        std::iota(columns.begin(), columns.end(), 0);
        const vx::csr_matrix<T> matrix(s.x.context(), 1000, 5000, starts, columns,
                                       std::vector<T>(columns.size(), 2));
        expect_values<T>(
            matrix * s.x,
            [&](std::size_t row) {
                return 2 *
                       sum_over(starts[row + 1] - starts[row], [&](std::size_t j) { return s[2 * row + j]; });
            },
            10);
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(random_numbers, T, reals) {
    const vx::vector<T> drawn =
        vx::random::normal<T>(1, vx::element_index(support::shared_context(), 40000)) +
        vx::random::uniform<T>(2);
    const std::vector<T> values = drawn.to_host();
    expect(close(sum_over(40000, [&](std::size_t i) { return values[i]; }) / 40000, 0.5, 0.03));
    expect(
        close(sum_over(40000, [&](std::size_t i) { return values[i] * values[i]; }) / 40000, 4.0 / 3, 0.05));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(transforms, T, reals) {
    // Mixed radices, the longest line on chip, two passes, a prime on chip and off it, and two primes.
    for (const std::size_t n : {360, 4096, 65536, 509, 10007, 4 * 29 * 31}) {
        const sample<std::complex<T>> s(n);
        expect_some<std::complex<T>>(vx::fft(s.x), [&](std::size_t k) {
            return sum_over(n, [&](std::size_t j) { return s[j] * root(j * k, n); });
        });
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(transforms_of_planes, T, reals) {
    const sample<std::complex<T>> s(32 * 32);
    expect_some<std::complex<T>>(vx::fft(s.x, {.shape = {32, 32}}), [&](std::size_t k) {
        return sum_over(1024, [&](std::size_t j) { return s[j] * root(j / 32 * (k / 32) + j * k, 32); });
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(real_transforms, T, reals) {
    for (const std::size_t n : {256, 65536}) {
        const sample<T> s(n);
        const vx::vector<std::complex<T>> spectrum = vx::rfft(s.x);
        expect_some(spectrum, [&](std::size_t k) {
            return sum_over(n, [&](std::size_t j) { return s[j] * root(j * k, n); });
        });
        expect_values<T>(vx::irfft(spectrum, {.shape = {n}}), [&](std::size_t i) { return s[i]; });
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(cosine_transforms, T, reals) {
    const sample<T> s(256);
    const vx::vector<T> spectrum = vx::dct(s.x);
    expect_some(spectrum, [&](std::size_t k) {
        return sum_over(256, [&](std::size_t j) { return 2 * s[j] * root((2 * j + 1) * k, 1024).real(); });
    });
    expect_values<T>(vx::idct(spectrum), [&](std::size_t i) { return s[i]; });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(fused_transforms, T, reals) {
    const sample<std::complex<T>> s(256);
    expect_values<std::complex<T>>(vx::ifft(2 * vx::fft(s.x)), [&](std::size_t i) { return 2.0 * s[i]; });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(convolutions, T, reals) {
    const sample<T> s(5000);
    for (const std::size_t count : {5, 100}) {
        const sample<T> taps(count);
        expect_values<T>(
            vx::convolve(s.x, taps.x, vx::convolution::valid),
            [&](std::size_t i) {
                return sum_over(count, [&](std::size_t j) { return taps[j] * s[i + count - 1 - j]; });
            },
            10);
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(matrix_products, T, reals) {
    // In the smallest tiles or blocks, and the largest; and deep and thin, so in slices.
    for (const auto& [m, k] : {std::pair<std::size_t, std::size_t>(40, 21), {1024, 16}, {1, 40000}}) {
        const sample<T> s(m * k);
        const auto a = vx::reshape(s.x, {m, k});
        const auto product = [&, m = m, k = k](std::size_t i) {
            return sum_over(k, [&](std::size_t t) { return s[i / m * k + t] * s[i % m * k + t]; });
        };
        std::vector<T> first = vx::array<T>(vx::matmul(a, vx::transpose(a))).to_host();
        first.resize(std::min<std::size_t>(m * m, 10000));
        expect(matches(first, product, 10 * tolerance<T>));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(narrow_elements, T, reals) {
    const sample<T> s(1001);
    const vx::vector<vx::half> halves = s.x;
    const vx::vector<vx::bfloat16> shorter = halves * 2;
    const vx::vector<bool> mask = shorter > 0;
    expect_values<T>(where(mask, shorter, 0), [&](std::size_t i) {
        return std::max<float>(vx::bfloat16(vx::half(s.host[i]) * 2), 0);
    });
}

}  // namespace kinds
