#include <clocale>
#include <locale>
#include <string>

#include "common.hpp"

// The locale is built by the test that sets this one up.
BOOST_AUTO_TEST_CASE(comma_decimal_locale, *boost::unit_test::disabled()) {
    std::locale::global(std::locale("de_DE"));
    BOOST_TEST_REQUIRE(std::to_string(0.5) == "0,500000");

    VEXLITE_FUNCTION(float, shifted, (float x), return x + 0.25f;);
    constexpr std::size_t n = 2048;
    const vx::context ctx;
    const vx::vector<float> x = shifted(1.5 * vx::vector<float>(ctx, n, 0.5F));
    BOOST_TEST(vx::sum(x) == n);
    BOOST_TEST(throws<vx::size_error>([&] { x.at(n); }, {"2048"}));

    // The FFT's text is put together at run time, with lengths that this locale would print as 2.048.
    const vx::vector<cfloat> turning = polar(x, vx::cast<float>(vx::element_index() % 8) * std::atan(1.0));
    const vx::vector<cfloat> bins = vx::fft(turning, {.norm = vx::fft_norm::forward});
    BOOST_TEST(matches(
        bins, n, [](std::size_t i) { return i == n / 8 ? 1 : 0; }, 1e-5));
}
