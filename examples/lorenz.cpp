// Integrates a million Lorenz systems at once with Boost.odeint, each with its own Rayleigh number.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <tuple>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>
#include <vexlite/odeint.hpp>

namespace vx = vexlite;

namespace {

namespace ode = boost::numeric::odeint;

using ensemble = std::array<vx::vector<float>, 3>;

constexpr double step_length = 0.01;
constexpr float start_value = 10;

/// Numbers on the host, and expressions for vectors on the device.
template <class State, class Number>
auto lorenz_slopes(const State& state, const Number& rayleigh) {
    const auto& [x, y, z] = state;
    return std::tuple(10 * (y - x), x * (rayleigh - z) - y, x * y - 8.0 / 3 * z);
}

/// How far system `index` lies from the same steps taken in long double on the host.
double distance_from_host(const ensemble& state, const vx::vector<float>& rayleigh, std::size_t index,
                          std::size_t steps) {
    using point = std::array<long double, 3>;
    const long double number = rayleigh.at(index);
    const auto system = [&](const point& at, point& slope, long double /*time*/) {
        std::tie(slope[0], slope[1], slope[2]) = lorenz_slopes(at, number);
    };
    point host = {start_value, start_value, start_value};
    ode::runge_kutta4<point, long double> stepper;
    for (std::size_t step = 0; step < steps; ++step) stepper.do_step(system, host, 0, step_length);
    return std::hypot(host[0] - state[0].at(index), host[1] - state[1].at(index),
                      host[2] - state[2].at(index));
}

bool sweep_rayleigh_numbers(std::size_t systems, std::size_t steps, double highest) {
    const vx::context ctx;
    const vx::vector<float> rayleigh =
        vx::cast<float>(vx::element_index(ctx, systems) + 1) * (highest / systems);
    ensemble state;
    state.fill(vx::vector<float>(ctx, systems, start_value));

    const auto system = [&](const ensemble& at, ensemble& slope, double /*time*/) {
        vx::tie(slope[0], slope[1], slope[2]) = lorenz_slopes(at, rayleigh);
    };
    ode::runge_kutta4<ensemble> stepper;
    const auto advance = [&](std::size_t count) {
        ode::integrate_n_steps(std::ref(stepper), system, state, 0.0, step_length, count);
        ctx.finish();
    };
    const std::size_t shown = std::min<std::size_t>(systems, 10);
    const auto index_of = [&](std::size_t row) { return (row + 1) * systems / shown - 1; };

    // Chaos magnifies rounding errors, so only the first steps can be compared.
    const std::size_t checked = std::min<std::size_t>(steps, 50);
    advance(checked);
    for (std::size_t row = 0; row < shown; ++row) {
        if (!(distance_from_host(state, rayleigh, index_of(row), checked) < 1e-3))
            throw std::runtime_error("the result is wrong: it should lie within 1e-3 of the host's");
    }
    const auto start = std::chrono::steady_clock::now();
    advance(steps - checked);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    std::printf("%zu Lorenz systems at time %g on %s\n%10s %10s %10s %10s\n", systems, steps * step_length,
                ctx.device().name().c_str(), "Rayleigh", "x", "y", "z");
    for (std::size_t row = 0; row < shown; ++row) {
        const std::size_t i = index_of(row);
        std::printf("%10.4f %10.4f %10.4f %10.4f\n", rayleigh.at(i), state[0].at(i), state[1].at(i),
                    state[2].at(i));
    }
    std::printf("these agree with the host after %zu steps\n", checked);
    if (steps > checked)
        std::printf("%.3f ms for each further step\n", 1e3 * elapsed.count() / (steps - checked));
    return true;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t systems = 1'000'000, steps = 500;
    double highest = 50;
    CLI::App app("Integrates many Lorenz systems, with Rayleigh numbers evenly spaced above 0.");
    app.option_defaults()->always_capture_default();
    app.add_option("--systems", systems, "Systems in the sweep")->check(CLI::Range(1, 1 << 30));
    app.add_option("--steps", steps, "Runge-Kutta steps of 0.01")->check(CLI::Range(1, 1'000'000'000));
    app.add_option("--rayleigh", highest, "The highest Rayleigh number")->check(CLI::Range(0.0, 100.0));
    try {
        app.parse(argc, argv);
        return sweep_rayleigh_numbers(systems, steps, highest) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
