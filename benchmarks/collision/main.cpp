// Times a lattice-Boltzmann collision, as one statement, against the best of several hand-written kernels.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "collision.hpp"

namespace collision {
namespace {

constexpr float omega = 1.2F;

constexpr const char* hand_written = R"(
#define RELAX(q, weight, cu) f##q[i] = g##q + omega * (weight * rho * (at_rest + 3 * (cu) + 4.5f * (cu) * (cu)) - g##q)
#define P(q) global T* restrict f##q
kernel void collide(P(0), P(1), P(2), P(3), P(4), P(5), P(6), P(7), P(8), const float omega) {
    const size_t i = get_global_id(0);
    const T g0 = f0[i], g1 = f1[i], g2 = f2[i], g3 = f3[i], g4 = f4[i], g5 = f5[i], g6 = f6[i], g7 = f7[i], g8 = f8[i];
    const T rho = g0 + g1 + g2 + g3 + g4 + g5 + g6 + g7 + g8;
    const T ux = (g1 - g3 + g5 - g6 - g7 + g8) / rho, uy = (g2 - g4 + g5 + g6 - g7 - g8) / rho;
    const T at_rest = 1 - 1.5f * (ux * ux + uy * uy);
    f0[i] = g0 + omega * (4.0f / 9 * rho * at_rest - g0);
    RELAX(1, 1.0f / 9, ux); RELAX(2, 1.0f / 9, uy); RELAX(3, 1.0f / 9, -ux); RELAX(4, 1.0f / 9, -uy);
    RELAX(5, 1.0f / 36, ux + uy); RELAX(6, 1.0f / 36, uy - ux); RELAX(7, 1.0f / 36, -ux - uy); RELAX(8, 1.0f / 36, ux - uy);
})";

struct contender {
    std::string name;
    std::function<void(populations&)> step;
    std::vector<double> seconds = {};

    double median() {
        std::sort(seconds.begin(), seconds.end());
        return seconds[seconds.size() / 2];
    }
};

std::vector<contender> all_contenders(const vx::context& ctx) {
    std::vector<contender> all = {{"named values", [](populations& f) { with_names(f, omega); }},
                                  {"vx::let", [](populations& f) { with_let(f, omega); }}};
    for (const std::size_t width : {1, 2, 4, 8}) {
        const std::string type = width == 1 ? "float" : "float" + std::to_string(width);
        const vx::kernel collide(ctx, "typedef " + type + " T;" + hand_written, "collide");
        for (const std::size_t group : {128, 256}) {
            all.push_back(
                {"by hand, " + type + " in groups of " + std::to_string(group), [=](populations& f) {
                     collide({.global = {f[0].size() / width}, .local = {group}}, f[0], f[1], f[2], f[3],
                             f[4], f[5], f[6], f[7], f[8], omega);
                 }});
        }
    }
    return all;
}

/// Takes one step from random populations, and compares some cells with the host's long doubles.
void check(const contender& each, populations& f) {
    for (int q = 0; q < 9; ++q) f[q] = 0.1F + 0.02F * vx::random::uniform<float>(q);
    const auto cell = [&](std::size_t i) {
        std::array<long double, 9> values = {};
        for (int q = 0; q < 9; ++q) values[q] = f[q].at(i);
        return values;
    };
    for (const std::size_t i : {std::size_t{0}, f[0].size() / 3, f[0].size() - 1}) {
        const auto before = cell(i);
        each.step(f);
        const auto [rho, jx, jy] = moments(before);
        const auto expected = std::apply([](auto... values) { return std::array{values...}; },
                                         relaxed(before, omega, rho, jx / rho, jy / rho));
        if (!std::ranges::equal(cell(i), expected,
                                [](long double a, long double b) { return std::abs(a - b) < 1e-6; }))
            throw std::runtime_error(each.name + " gives a wrong result");
    }
}

void compare() {
    const vx::context ctx;
    const std::size_t side = ctx.device().is_gpu() ? 4096 : 2048;
    populations f;
    for (vx::vector<float>& each : f) each = vx::vector<float>(ctx, side * side);
    std::vector<contender> all = all_contenders(ctx);
    for (const contender& each : all) check(each, f);
    constexpr int rounds = 9, steps = 10;
    for (int round = 0; round < rounds; ++round) {
        for (contender& each : all) {
            const auto start = std::chrono::steady_clock::now();
            for (int step = 0; step < steps; ++step) each.step(f);
            ctx.finish();
            each.seconds.push_back(
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / steps);
        }
    }
    double best = all.back().median();
    for (auto each = all.begin() + 2; each != all.end(); ++each) best = std::min(best, each->median());
    std::printf("%zu x %zu cells on %s; the target is at most 1.1 of the best by hand\n", side, side,
                ctx.device().name().c_str());
    for (contender& each : all)
        std::printf("%-34s %8.3f ms %6.2f\n", each.name.c_str(), 1e3 * each.median(), each.median() / best);
}

}  // namespace
}  // namespace collision

int main() try {
    collision::compare();
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
