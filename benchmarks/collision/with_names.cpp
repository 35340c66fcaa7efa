#include "collision.hpp"

void collision::with_names(populations& f, float omega) {
    const auto [rho, jx, jy] = moments(f);
    const auto ux = jx / rho;
    const auto uy = jy / rho;
    vx::tie(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8]) = relaxed(f, omega, rho, ux, uy);
}
