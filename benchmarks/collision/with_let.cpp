#include "collision.hpp"

void collision::with_let(populations& f, float omega) {
    const auto sums = moments(f);
    vx::tie(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8]) =
        vx::let(std::get<0>(sums), [&](const auto& rho) {
            return vx::let(std::get<1>(sums) / rho, [&](const auto& ux) {
                return vx::let(std::get<2>(sums) / rho,
                               [&](const auto& uy) { return relaxed(f, omega, rho, ux, uy); });
            });
        });
}
