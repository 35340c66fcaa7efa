// The host's -ffast-math must not change what the device computes. Results are compared as bits.

#include <bit>
#include <cstdint>

#include "support/checks.hpp"

namespace {

constexpr std::uint32_t infinity_bits = 0x7f800000;
constexpr std::uint32_t nan_bits = 0x7fc00000;

vx::vector<float> from_bits(const std::vector<std::uint32_t>& bits) {
    const vx::context& ctx = support::shared_context();
    return {ctx, vx::vector(ctx, bits).buffer()};
}

std::uint32_t magnitude_bits(const float& value) { return std::bit_cast<std::uint32_t>(value) & ~(1U << 31); }

}  // namespace

BOOST_AUTO_TEST_CASE(a_nan_weight_is_not_dropped) {
    const vx::vector<float> x(support::shared_context(), 5, 1);
    BOOST_TEST(vx::count(isnan(vx::stencil(x, from_bits({0, nan_bits}).to_host(), 0))) == 5U);
}

BOOST_AUTO_TEST_CASE(norms_and_means_see_infinity_and_nan) {
    const auto one = std::bit_cast<std::uint32_t>(1.0F);
    BOOST_TEST(magnitude_bits(vx::norm(from_bits({one, infinity_bits}))) == infinity_bits);
    BOOST_TEST(magnitude_bits(vx::norm(from_bits({one, nan_bits}))) > infinity_bits);
    const vx::vector<float> large(support::shared_context(), 4, 0x1p127F);
    BOOST_TEST(magnitude_bits(vx::mean(large)) == magnitude_bits(0x1p127F));
    BOOST_TEST(magnitude_bits(vx::variance(large)) == 0U);
}
