// Convolutions against the direct sum in long double.

#include <random>

#include "reference.hpp"

using namespace fft_test;

namespace convolutions {

using enum vx::convolution;

exact_values reference(const exact_values& signal, std::size_t n, const exact_values& kernel,
                       vx::convolution mode) {
    const std::size_t m = kernel.size();
    const std::size_t count = mode == full   ? n + m - 1
                              : mode == same ? n
                                             : std::max(n, m) - std::min(n, m) + 1;
    exact_values kept;
    for (std::size_t start = 0; start < signal.size(); start += n) {
        exact_values all(n + m - 1);
        for (std::size_t i = 0; i < n * m; ++i) all[i / m + i % m] += signal[start + i / m] * kernel[i % m];
        std::copy_n(&all[(all.size() - count) / 2], count, std::back_inserter(kept));
    }
    return kept;
}

/// Returns the launches.
template <class T, class Tap = T>
std::uint64_t check(const vx::context& ctx, std::size_t rows, std::size_t n, std::size_t taps,
                    vx::convolution mode) {
    const std::vector<T> signal = support::random_values<T>(rows * n, n);
    const std::vector<Tap> kernel = support::random_values<Tap>(taps, taps + 1);
    const vx::array<T> x(ctx, {rows, n}, signal);
    const vx::vector<Tap> k(ctx, kernel);
    const std::uint64_t before = ctx.stats().launches;
    const vx::array<T> y = vx::convolve(x, k, mode);
    BOOST_TEST_CONTEXT(rows << " rows of " << n << " with " << taps << " taps, mode "
                            << static_cast<int>(mode)) {
        BOOST_TEST(y.shape()[0] == rows);
        // The error goes by the operands, and a few results can be small by chance.
        BOOST_TEST(agrees(y, reference(widened(signal), n, widened(kernel), mode),
                          (std::same_as<T, double> ? 2e-15 : 1e-6) * (y.size() < 10 ? 10 : 1)));
    }
    return ctx.stats().launches - before;
}

}  // namespace convolutions

BOOST_AUTO_TEST_CASE(each_kind_of_convolution) {
    using namespace convolutions;
    BOOST_TEST(check<float>(support::shared_context(), 3, 50, 6, same) == 1U);
    // One launch for the kernel's spectrum, and one for the signal.
    BOOST_TEST(check<float>(support::shared_context(), 2, 700, 65, full) == 2U);
}

BOOST_AUTO_TEST_CASE(direct_sums_of_any_size_share_a_kernel) {
    const vx::context ctx;
    for (const std::size_t n : {1, 2, 7, 8, 33, 9000}) {
        for (const std::size_t taps : {1, 2, 9, 40}) {
            for (const vx::convolution mode : {convolutions::full, convolutions::same, convolutions::valid})
                convolutions::check<float>(ctx, 2, n, taps, mode);
        }
    }
    BOOST_TEST(ctx.stats().source_builds + ctx.stats().cache_loads == 1U);
}

BOOST_AUTO_TEST_CASE(random_convolutions) {
    using complex = std::complex<float>;
    std::mt19937_64 engine(6);
    const vx::context short_passes = context_with_short_passes();
    for (std::size_t turn = 0; turn < 3 * rounds(); ++turn) {
        const vx::context& ctx = turn % 4 == 1 ? short_passes : support::shared_context();
        const auto checks = {convolutions::check<double>, convolutions::check<float>,
                             convolutions::check<complex, float>, convolutions::check<complex>};
        const std::size_t rows = 1 + engine() % 9, n = 65 + engine() % (turn % 2 == 0 ? 3000 : 200),
                          taps = 65 + engine() % 300;
        std::data(checks)[(turn + turn / 4) % 4](ctx, rows, n, taps, static_cast<vx::convolution>(turn % 3));
    }
}

BOOST_AUTO_TEST_CASE(a_convolution_is_an_expression) {
    const vx::context& ctx = support::shared_context();
    vx::vector<double> x(ctx, {1, 2, 3});
    const vx::vector<int> k(ctx, {0, 1, 2});
    x = vx::convolve(x + 1, k, vx::convolution::same) - x;
    BOOST_TEST((x.to_host() == std::vector<double>{1, 5, 7}));
    BOOST_TEST(vx::convolve(x, k.slice(0, 0)).size() == 0U);
    BOOST_CHECK_THROW(vx::convolve(x, vx::reshape(k, {1, 3})), vx::size_error);
}
