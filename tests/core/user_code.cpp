// OpenCL C that the user writes: functions and kernels.

#include "shared_functions.hpp"

BOOST_FIXTURE_TEST_SUITE(user_functions, on_device)

namespace {

VEXLITE_FUNCTION(float, offset, (float x), return x + 1000;);

namespace inner {
VEXLITE_FUNCTION(float, offset, (float x), return x + 10;);
VEXLITE_FUNCTION(float, both, (float x), return offset(squared_radius(x, 1)););
}  // namespace inner

struct widget {
    static auto in_member_function(const vx::vector<float>& x) {
        VEXLITE_FUNCTION(float, negated, (float x), return -offset(x););
        return negated(x);
    }
};

template <class Vector>
auto in_template(const Vector& x) {
    VEXLITE_FUNCTION(float, half_of, (float x), return x / 2;);
    VEXLITE_FUNCTION(float, quarter, (float x), return half_of(half_of(x)););
    return quarter(x);
}

}  // namespace

BOOST_AUTO_TEST_CASE(functions_in_every_scope) {
    const auto in_lambda = [](const auto& x) {
        VEXLITE_FUNCTION(float, tripled, (float x), return 3 * x;);
        return tripled(x);
    };
    VEXLITE_FUNCTION(float, in_block, (float x), return squared_radius(x, x) + offset(0););
    constexpr std::size_t n = 37;
    const sample<float> x(ctx, n, 1);
    vx::vector<float> a, b, c, d, e;
    vx::tie(a, b, c, d, e) = std::tuple(inner::both(x) + offset(x), widget::in_member_function(x),
                                        in_template(x), in_block(x), in_lambda(x));
    BOOST_TEST(matches(
        a, n, [&](std::size_t i) { return x[i] * x[i] + x[i] + 1011; }, 1e-6));
    BOOST_TEST(matches(
        b, n, [&](std::size_t i) { return -x[i] - 1000; }, 1e-6));
    BOOST_TEST(matches(
        c, n, [&](std::size_t i) { return x[i] / 4; }, 1e-6));
    BOOST_TEST(matches(
        d, n, [&](std::size_t i) { return 2 * x[i] * x[i] + 1000; }, 1e-6));
    BOOST_TEST(matches(
        e, n, [&](std::size_t i) { return 3 * x[i]; }, 1e-6));
}

BOOST_AUTO_TEST_CASE(namesakes_in_two_units_stay_apart) {
    const vx::vector<float> x(ctx, {1, 3});
    BOOST_TEST(holds(vx::vector(shared_expression(x) + offset(x)), {1006, 1016}));
    BOOST_TEST(holds(from_second_unit(x), {2006, 2016}));
}

BOOST_AUTO_TEST_CASE(bodies_have_loops_commas_and_builtins) {
    VEXLITE_FUNCTION(
        uint, divisor, (uint a, uint b), while (b != 0) {
            const uint rest = a % b, next = b;
            a = next, b = rest;
        } return max(a, 1u););
    VEXLITE_FUNCTION(float2, turned, (float2 z), return (float2)(-z.y, z.x););
    const sample<std::uint16_t> k(ctx, 37, 2, 1, 1000);
    const sample<cfloat> z(ctx, 37, 3);
    vx::vector<cfloat> w;
    vx::scalar<int> total(ctx);
    vx::tie(w, total) = std::tuple(turned(z), vx::sum_of(divisor(k, 360)));
    BOOST_TEST(matches(w, 37, [&](std::size_t i) { return z[i] * exact(0, 1); }));
    BOOST_TEST(total.get() == std::accumulate(k.host.begin(), k.host.end(), 0,
                                              [](int sum, int value) { return sum + std::gcd(value, 360); }));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(user_kernels, on_device)

constexpr const char* mirror_source = R"(
    kernel void mirror(global int* x, global const int* add, int scale, local int* row) {
        const size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
        row[get_local_id(0)] = x[at];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[at] = scale * row[get_local_size(0) - 1 - get_local_id(0)] + *add;
    })";

BOOST_AUTO_TEST_CASE(a_kernel_runs_in_order_with_statements) {
    const vx::kernel number(
        ctx, "kernel void number(global int* x) { x[get_global_id(0)] += get_global_id(0); }", "number");
    const vx::kernel mirror(ctx, mirror_source, "mirror");
    vx::vector<int> x(ctx, 6);
    number(x.size(), x);
    number(0, x);
    x += x;
    mirror({.global = {3, 2}, .local = {3, 1}}, x, vx::scalar<int>(ctx, 1), 10, vx::local_memory<int>{3});
    BOOST_TEST(holds(x, {41, 21, 1, 101, 81, 61}));
}

BOOST_AUTO_TEST_CASE(wrong_launches_are_refused) {
    const vx::kernel mirror(ctx, mirror_source, "mirror");
    vx::vector<int> x(ctx, 4, 1);
    const vx::local_memory<int> row{4};
    BOOST_TEST(throws<vx::argument_error>([&] { mirror(4, x); }, {"mirror", "4", "1"}));
    BOOST_TEST(throws<vx::argument_error>([&] { mirror(4, x, x, std::int64_t{1}, row); }, {"mirror"}));
    BOOST_TEST(
        throws<vx::size_error>([&] { mirror({.global = {4}, .local = {3}}, x, x, 1, row); }, {"4", "3"}));
    BOOST_TEST(
        throws<vx::size_error>([&] { mirror(4, x, x, 1, vx::local_memory<int>{1 << 30}); }, {"local"}));
    BOOST_TEST(throws<vx::error>([&] { vx::kernel(ctx, mirror_source, "mirorr"); }, {"mirorr"}));
    BOOST_TEST(holds(x, {1, 1, 1, 1}));
}

BOOST_AUTO_TEST_SUITE_END()

// Shows that a report from Oclgrind fails a test.
BOOST_FIXTURE_TEST_CASE(deliberate_race, on_device, *boost::unit_test::disabled()) {
    vx::vector<int> x(ctx, 1);
    vx::kernel(ctx, "kernel void race(global int* x) { *x = 1 + get_global_id(0); }", "race")(2, x);
    BOOST_TEST(x.at(0) > 0);
}
