// Bodies under their own gravity, with G = 1. The force on each is a loop over all the others, and the energy
// that checks it a sum over the matrix of pairs.

#include <array>
#include <cmath>
#include <cstdio>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>

namespace vx = vexlite;

namespace {

/// Added to every squared distance, so that close encounters need no shorter steps.
constexpr float softening = 0.01F;
constexpr float time_step = 0.002F;

/// The acceleration of body i along the axis of `a`. The other two axes are `b` and `c`.
VEXLITE_FUNCTION(
    float, pull,
    (uint i, uint bodies, global const float* mass, global const float* a, global const float* b,
     global const float* c, float softening),
    float sum = 0;
    for (uint j = 0; j < bodies; ++j) {
        const float3 offset = (float3)(a[j] - a[i], b[j] - b[i], c[j] - c[i]);
        const float inverse = rsqrt(dot(offset, offset) + softening);
        sum += mass[j] * inverse * inverse * inverse * offset.x;
    } return sum;);

/// One value for each body, spread over the matrix of pairs: row i is what acts on body i.
template <vx::device_value E>
auto of_self(const E& values) {
    return vx::broadcast(values, {.shape = {values.size(), values.size()}, .axes = {0}});
}

template <vx::device_value E>
auto of_other(const E& values) {
    return vx::broadcast(values, {.shape = {values.size(), values.size()}, .axes = {1}});
}

struct cloud {
    /// At rest, in a Gaussian ball with a total mass of about 1.
    cloud(const vx::context& ctx, std::size_t bodies) : mass(ctx, bodies) {
        mass = (0.5 + vx::random::uniform<float>(0)) / bodies;
        for (int axis = 0; axis < 3; ++axis) {
            position[axis] = velocity[axis] = acceleration[axis] = vx::vector<float>(ctx, bodies);
            position[axis] = 0.5 * vx::random::normal<float>(1 + axis);
        }
        accelerate();
    }

    auto offset(int axis) const { return of_other(position[axis]) - of_self(position[axis]); }

    auto inverse_distance() const {
        return rsqrt(offset(0) * offset(0) + offset(1) * offset(1) + offset(2) * offset(2) + softening);
    }

    void accelerate() {
        const auto along = [&](int axis) { return vx::pointer(position[axis % 3]); };
        for (int axis = 0; axis < 3; ++axis)
            acceleration[axis] = pull(vx::element_index(), mass.size(), vx::pointer(mass), along(axis),
                                      along(axis + 1), along(axis + 2), softening);
    }

    /// The leapfrog method.
    void step() {
        kick();
        for (int axis = 0; axis < 3; ++axis) position[axis] += time_step * velocity[axis];
        accelerate();
        kick();
    }

    void kick() {
        for (int axis = 0; axis < 3; ++axis) velocity[axis] += time_step / 2 * acceleration[axis];
    }

    double kinetic_energy() const {
        const auto& [u, v, w] = velocity;
        return vx::sum(mass * (u * u + v * v + w * w)) / 2;
    }

    /// Includes each body's energy in its own softened field, which is constant.
    double potential_energy() const {
        return -vx::sum(of_self(mass) * of_other(mass) * inverse_distance()) / 2;
    }

    vx::vector<float> mass;
    std::array<vx::vector<float>, 3> position, velocity, acceleration;
};

bool simulate_and_check(std::size_t count, std::size_t steps) {
    const vx::context ctx;
    cloud bodies(ctx, count);
    const double energy = bodies.potential_energy();
    for (std::size_t step = 0; step < steps; ++step) bodies.step();

    const double kinetic = bodies.kinetic_energy(), potential = bodies.potential_energy();
    const double change = std::abs((kinetic + potential) / energy - 1);
    std::printf(
        "%zu bodies after %zu steps on %s\nenergy %.6f at first; now %.6f kinetic and %.6f potential\n",
        count, steps, ctx.device().name().c_str(), energy, kinetic, potential);
    std::printf("relative change in energy: %.1e\n", change);
    return change < 1e-4;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t bodies = 2048, steps = 200;
    CLI::App app("Follows a cloud of bodies under their own gravity, and checks that it keeps its energy.");
    app.option_defaults()->always_capture_default();
    app.add_option("--bodies", bodies, "Number of bodies")->check(CLI::Range(2, 1 << 20));
    app.add_option("--steps", steps, "Time steps; the cloud collapses in about 500")
        ->check(CLI::Range(1, 100'000));
    try {
        app.parse(argc, argv);
        return simulate_and_check(bodies, steps) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
