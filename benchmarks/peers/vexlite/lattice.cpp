#include "collision/formulas.hpp"
#include "peers/vexlite/statements.hpp"

namespace compare {

statement lattice_statement(const vx::context& ctx, opencl_operands& data) {
    const auto in = std::make_shared<const vx::array<float>>(ctx, data.task.shape, data.inputs[0]);
    const auto out = std::make_shared<vx::array<float>>(ctx, data.task.shape, data.output);
    return [in, out] {
        const auto pull = [&](int q) {
            return vx::roll((*in)(q), {lattice_velocities[q][0], lattice_velocities[q][1]}, {0, 1});
        };
        const std::array f = {pull(0), pull(1), pull(2), pull(3), pull(4),
                              pull(5), pull(6), pull(7), pull(8)};
        const auto sums = collision::moments(f);
        vx::array<float>& g = *out;
        vx::tie(g(0), g(1), g(2), g(3), g(4), g(5), g(6), g(7), g(8)) =
            vx::let(std::get<0>(sums) + rest_density, [&](const auto& rho) {
                return vx::let(std::get<1>(sums) / rho, [&](const auto& ux) {
                    return vx::let(std::get<2>(sums) / rho, [&](const auto& uy) {
                        return collision::relaxed(f, relaxation, rho, ux, uy);
                    });
                });
            });
    };
}

}  // namespace compare
