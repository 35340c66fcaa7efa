// Boost.odeint's steppers on the device, against exact solutions and the same steppers on the host.

#include "growth.hpp"

BOOST_AUTO_TEST_SUITE(steppers)

using namespace odeint_tests;

template <class State>
using runge_kutta4 = ode::runge_kutta4<State>;
template <class State>
using fehlberg78 = ode::runge_kutta_fehlberg78<State>;
template <class State>
using adams_bashforth5 = ode::adams_bashforth<5, State>;

BOOST_FIXTURE_TEST_CASE(fixed_steps_take_one_kernel_a_stage, growth) {
    check_fixed_steps<runge_kutta4>(4);
    check_fixed_steps<fehlberg78>(13);
    check_fixed_steps<adams_bashforth5>(1);
}

BOOST_FIXTURE_TEST_CASE(adaptive_steps_are_those_of_the_host, growth) {
    host_state expected = x.to_host();
    const auto steps = [&]<class State>(State& state) {
        return ode::integrate_adaptive(ode::make_controlled<fehlberg78<State>>(1e-12, 1e-12), system(), state,
                                       0.0, 3.0, 3.0);
    };
    BOOST_TEST(steps(x) == steps(expected));
    BOOST_TEST(is_exact(x, 3, 1e-10));
}

BOOST_FIXTURE_TEST_CASE(dense_output_is_right_between_steps, growth) {
    check_dense_output(ode::make_dense_output<ode::runge_kutta_dopri5<device_state>>(1e-9, 1e-9));
}

BOOST_FIXTURE_TEST_CASE(states_may_be_arrays, growth) {
    using state = std::array<vx::array<double>, 2>;
    const vx::array<double> frequency(ctx, {2, 1}, {1, 2});
    const auto swing = [&](const state& now, state& slope, double /*time*/) {
        vx::tie(slope) = std::tuple(frequency * now[1], -frequency * now[0]);
    };
    ode::runge_kutta4<state, double, state, double, ode::vector_space_algebra, vx::detail::ode_operations,
                      ode::always_resizer>
        stepper;
    // The same size in another shape needs other temporaries.
    for (const vx::extents& shape : {vx::extents{2, 3}, {3, 2, 1}}) {
        state now = {vx::zeros<double>(ctx, shape), vx::full(ctx, shape, 1.0)};
        ode::integrate_n_steps(std::ref(stepper), swing, now, 0.0, 0.01, 50);
        BOOST_TEST(support::close(now[0].to_host().back(), std::sin(1.0), 1e-8));
    }
    vx::array<double> one = vx::full(ctx, {2, 3}, 1.0);
    ode::integrate_n_steps(
        runge_kutta4<vx::array<double>>(),
        [&](const auto& now, auto& slope, double /*time*/) { slope = frequency * now; }, one, 0.0, 0.01, 50);
    BOOST_TEST(support::close(one.at({1, 2}), std::exp(1.0), 1e-8));
}

BOOST_FIXTURE_TEST_CASE(bulirsch_stoer_extrapolates, growth) {
    ode::integrate_adaptive(ode::bulirsch_stoer<device_state>(1e-12, 1e-12), system(), x, 0.0, 2.0, 0.1);
    BOOST_TEST(is_exact(x, 2, 1e-10));
}

BOOST_FIXTURE_TEST_CASE(a_nan_rejects_the_step_and_a_zero_does_not, growth) {
    const auto integrate = [&](double first) {
        host_state start(rates.size(), 1);
        start[0] = first;
        vx::copy(start, x);
        ode::integrate_adaptive(ode::make_controlled<ode::runge_kutta_dopri5<device_state>>(0, 1e-9),
                                system(), x, 0.0, 1.0, 1.0);
    };
    BOOST_CHECK_THROW(integrate(NAN), ode::step_adjustment_error);
    integrate(0);
    BOOST_TEST(x.at(0) == 0);
    BOOST_TEST(support::close(x.at(1), std::exp(rates[1]), 1e-8));
}

BOOST_FIXTURE_TEST_CASE(a_stepper_follows_its_state_to_another_size_and_context, growth) {
    using algebra = ode::vector_space_algebra;
    ode::euler<device_state, double, device_state, double, algebra, ode::default_operations,
               ode::always_resizer>
        stepper;
    for (device_state state : {x, device_state(ctx, 5, 1.0), device_state(vx::context(), 5, 1.0)}) {
        stepper.do_step([](const device_state& at, device_state& slope, double) { slope = at; }, state, 0,
                        0.5);
        BOOST_TEST(support::holds(state, host_state(state.size(), 1.5)));
    }
}

BOOST_AUTO_TEST_CASE(components_share_their_kernels) {
    using pair = std::array<vx::vector<float>, 2>;
    const vx::context& ctx = support::shared_context();
    const auto rates = support::random_values<float>(37, 2, 1, 3);
    const vx::vector<float> rate(ctx, rates);
    const auto rotation = [&](const pair& at, pair& slope, double) {
        vx::tie(slope[0], slope[1]) = std::tuple(-rate * at[1], rate * at[0]);
    };
    pair point = {vx::vector<float>(ctx, 37, 1), vx::vector<float>(ctx, 37, 0)};
    const std::uint64_t launches = ctx.stats().launches;
    ode::integrate_n_steps(ode::runge_kutta4<pair>(), rotation, point, 0.0, 0.01, 50);
    BOOST_TEST(ctx.stats().launches - launches == 50U * (4 + 4));
    ode::integrate_adaptive(ode::bulirsch_stoer<pair>(1e-6, 1e-6), rotation, point, 0.5, 2.0, 1.0);
    BOOST_TEST(support::matches(
        point[0], 37, [&](std::size_t i) { return std::cos(2.0 * rates[i]); }, 3e-5));
    BOOST_TEST(support::matches(
        point[1], 37, [&](std::size_t i) { return std::sin(2.0 * rates[i]); }, 3e-5));
}

BOOST_AUTO_TEST_SUITE_END()
