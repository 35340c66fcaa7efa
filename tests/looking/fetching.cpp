#include <numeric>
#include <sstream>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(fetching)

using support::shared_context;
using support::throws;
using floats = std::vector<float>;

template <class... Parts>
std::string printed(const Parts&... parts) {
    std::ostringstream out;
    (out << ... << parts);
    return out.str();
}

BOOST_AUTO_TEST_CASE(any_value_prints) {
    const vx::vector<float> x(shared_context(), {1, 2.5F, -3, 4, 5, 6});
    BOOST_TEST(printed(x) == "[ 1.   2.5 -3.   4.   5.   6. ], shape {6}");
    BOOST_TEST(printed(x.slice(0, 6, 3)) == "[1. 4.], shape {2}");
    BOOST_TEST(printed(vx::reshape(x, {2, 3}) > 2) ==
               "[[False  True False]\n [ True  True  True]], shape {2, 3}");
    BOOST_TEST(printed(std::setprecision(2), x.slice(0, 2) / 3) == "[0.33 0.83], shape {2}");
    BOOST_TEST(printed(std::fixed, std::setprecision(3), x.slice(0, 1)) == "[1.000], shape {1}");
    BOOST_TEST(printed(vx::scalar<int>(shared_context(), 7), ' ', vx::sum_of(x)) == "7 15.5");
    BOOST_TEST(printed(vx::vector<int>()) == "[], shape {0}");
}

BOOST_AUTO_TEST_CASE(printing_fetches_only_what_it_shows) {
    const vx::context ctx(shared_context().device(), {.profile = true});
    BOOST_TEST(printed(vx::cast<int>(vx::element_index(ctx, 1'000'000'000))) ==
               "[        0         1         2 ... 999999997 999999998 999999999], shape {1000000000}");
    std::uint64_t bytes = 0;
    for (const vx::statement_profile& each : ctx.profile().statements) bytes += each.bytes;
    BOOST_TEST((bytes > 0 && bytes < 1000));
}

BOOST_AUTO_TEST_CASE(slices_views_and_expressions_reach_the_host) {
    vx::array<float> a(shared_context(), {2, 3}, floats{0, 1, 2, 3, 4, 5});
    vx::vector<float> x(shared_context(), {0, 1, 2, 3, 4, 5});
    BOOST_TEST((vx::to_host(2 * vx::transpose(a)) == floats{0, 6, 2, 8, 4, 10}));
    BOOST_TEST((x.slice(1, 6, 2).to_host() == floats{1, 3, 5}));
    BOOST_TEST((a(1).at(-1) == 5 && (a + 1).at({1, 0}) == 4 && x.slice(2, 5).at(1) == 3));

    x.set(0, 9);
    x.slice(1, 6, 2).set(-1, 8);
    vx::copy(floats{7, 6}, x.slice(1, 3));
    BOOST_TEST((x.to_host() == floats{9, 7, 6, 3, 4, 8}));
    vx::copy(floats{7, 8}, a(vx::range(), 1));
    vx::transpose(a).set({2, 0}, 9);
    floats host(6);
    vx::copy(a + 1, host);
    BOOST_TEST((host == floats{1, 8, 10, 4, 9, 6}));

    vx::vector<bool> mask(x.context(), 3);
    std::vector<bool> flags = {true, true, false};
    vx::copy(flags, mask);
    vx::copy(std::vector{false}, mask.slice(1, 2));
    vx::copy(mask, flags);
    BOOST_TEST((flags == std::vector{true, false, false}));
    vx::copy(x.slice(0, 3) < 8, flags);
    BOOST_TEST((flags == std::vector{false, true, true}));

    BOOST_TEST(throws<vx::size_error>([&] { x.set(6, 1); }));
    BOOST_TEST(throws<vx::size_error>([&] { a(1).at({0, 0}); }));
    BOOST_TEST(throws<vx::size_error>([&] { vx::copy(host, x.slice(0, 2)); }));
}

BOOST_AUTO_TEST_CASE(host_values_reach_any_assignable_part) {
    vx::vector<float> x(shared_context(), 3);
    vx::copy(floats{1, 2, 3}, vx::reverse(x));
    vx::copy(floats{9}, vx::gather(x, vx::vector<int>(shared_context(), 1, 1)));
    BOOST_TEST((x.to_host() == floats{3, 9, 1}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::copy(floats{1}, vx::reverse(x)); }));

    using complexes = std::vector<std::complex<float>>;
    vx::array<std::complex<float>> z(shared_context(), {2, 1}, complexes{1, 2});
    vx::copy(floats{5, 6}, vx::imag(z));
    BOOST_TEST((z.to_host() == complexes{{1, 5}, {2, 6}}));
}

BOOST_AUTO_TEST_CASE(a_kernel_takes_a_contiguous_slice) {
    vx::kernel twice(shared_context(), "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }",
                     "twice");
    vx::vector<float> x(shared_context(), 6, 1);
    twice(3, x.slice(1, 4));
    BOOST_TEST((x.to_host() == floats{1, 2, 2, 2, 1, 1}));
    BOOST_TEST(throws<vx::error>([&] { twice(3, x.slice(0, 6, 2)); }));
}

BOOST_AUTO_TEST_SUITE_END()
