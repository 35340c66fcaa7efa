#pragma once

// The BGK collision of a D2Q9 lattice-Boltzmann model.

#include <tuple>

namespace collision {

/// The new populations, from the old ones and their density and velocity. They may be numbers or expressions.
template <class Populations, class Density, class X, class Y>
auto relaxed(const Populations& f, float omega, const Density& rho, const X& ux, const Y& uy) {
    const auto at_rest = 1 - 1.5F * (ux * ux + uy * uy);
    const auto moving = [&](int q, float weight, const auto& cu) {
        return f[q] + omega * (weight * rho * (at_rest + 3 * cu + 4.5F * cu * cu) - f[q]);
    };
    return std::tuple(f[0] + omega * (4.0F / 9 * rho * at_rest - f[0]), moving(1, 1.0F / 9, ux),
                      moving(2, 1.0F / 9, uy), moving(3, 1.0F / 9, -ux), moving(4, 1.0F / 9, -uy),
                      moving(5, 1.0F / 36, ux + uy), moving(6, 1.0F / 36, uy - ux),
                      moving(7, 1.0F / 36, -ux - uy), moving(8, 1.0F / 36, ux - uy));
}

template <class Populations>
auto moments(const Populations& f) {
    return std::tuple(f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8],
                      f[1] - f[3] + f[5] - f[6] - f[7] + f[8], f[2] - f[4] + f[5] + f[6] - f[7] - f[8]);
}

}  // namespace collision
