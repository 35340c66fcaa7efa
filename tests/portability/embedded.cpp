// Devices that lack what the specification leaves optional. tests/platforms runs float work without int64.

#include <cstdint>
#include <limits>

#include "jobs.hpp"

BOOST_AUTO_TEST_SUITE(embedded)

using namespace portability;
using support::throws;

BOOST_AUTO_TEST_CASE(a_device_that_can_run_nothing_is_refused_by_name) {
    for (const auto& [name, cause] :
         {std::pair{"no-compiler", "no compiler"}, {"big-endian", "byte order"}}) {
        const scoped_model model(name);
        BOOST_TEST(throws<vx::unsupported_error>([] { vx::context(); }, {"Embedded Device", cause}));
    }
}

BOOST_AUTO_TEST_CASE(emulated_longs_agree_with_the_host) {
    const scoped_model model("no-int64");
    const vx::context ctx;
    std::mt19937_64 engine(1);
    std::vector<std::int64_t> a(2000), b(2000);
    for (auto* values : {&a, &b}) {
        for (std::int64_t& value : *values) value = static_cast<std::int64_t>(engine()) >> engine() % 64;
    }
    const vx::vector<std::int64_t> x(ctx, a), y(ctx, b);
    const auto ux = vx::cast<std::uint64_t>(x), uy = vx::cast<std::uint64_t>(y);
    const vx::vector<std::uint64_t> mixed =
        (ux * uy - ux + (ux >> (uy & 63U))) ^ (ux << (uy & 63U)) ^ vx::cast<std::uint64_t>(ux < uy);
    const vx::vector<std::int64_t> ordered = vx::where(x <= y, x >> (y & 63), -max(x, y));
    const std::vector<std::uint64_t> got = mixed.to_host();
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto p = static_cast<std::uint64_t>(a[i]), q = static_cast<std::uint64_t>(b[i]);
        BOOST_TEST_REQUIRE(got[i] == ((p * q - p + (p >> q % 64)) ^ (p << q % 64) ^ (p < q ? 1 : 0)));
    }
    BOOST_TEST(support::matches(ordered.to_host(),
                                [&](std::size_t i) { return a[i] <= b[i] ? a[i] >> (b[i] & 63) : -a[i]; }));
    BOOST_TEST(support::matches(
        vx::vector<float>(vx::cast<float>(x)).to_host(), [&](std::size_t i) { return a[i]; }, 0x1p-22));
    BOOST_TEST(throws<vx::unsupported_error>([&] { vx::sum(x % 3); }, {"64-bit integers", "cast<int>"}));
    BOOST_TEST(throws<vx::unsupported_error>(
        [&] { vx::kernel(ctx, "kernel void k(global long* x) {}", "k"); }, {"64-bit integers"}));
    BOOST_TEST(
        throws<vx::build_error>([] { sum_is_right(context_without("emulate-int64")); }, {"cles_khr_int64"}));
}

BOOST_AUTO_TEST_CASE(random_numbers_keep_their_bits_without_longs) {
    const auto drawn = [] {
        return vx::vector<float>(vx::random::uniform<float>(
                                     0x123456789abcdef, vx::element_index(vx::context(), 100) + (1LL << 35)))
            .to_host();
    };
    const std::vector<float> expected = drawn();
    const scoped_model model("no-int64");
    BOOST_TEST(drawn() == expected);
}

BOOST_AUTO_TEST_CASE(loose_floats_refuse_only_what_they_would_get_wrong) {
    const scoped_model model("loose-floats");
    const vx::context ctx(vx::filter::any, {.fp64 = vx::fp64_mode::emulate});
    BOOST_TEST(saxpy_is_right<float>(ctx));
    BOOST_TEST(throws<vx::unsupported_error>([&] { saxpy_is_right<double>(ctx); }));
    BOOST_TEST(throws<vx::unsupported_error>([&] { vx::norm(vx::vector<float>(ctx, 4, 1)); },
                                             {"-refuse-infinities"}));
    const scoped_variable accepted("VEXLITE_SHIMS", "-refuse-infinities");
    const vx::context trusting(vx::filter::any, {.fp64 = vx::fp64_mode::emulate});
    BOOST_TEST(vx::norm(vx::vector<float>(trusting, 4, 1)) == 2);
    BOOST_TEST(throws<vx::unsupported_error>([&] { saxpy_is_right<double>(trusting); }, {"toward zero"}));
}

BOOST_AUTO_TEST_SUITE_END()
