#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace vexlite {

struct solver_options {
    /// The residual to reach, relative to `b`.
    double tolerance = 1e-5;
    /// Ten times the unknowns, unless given.
    std::optional<std::size_t> max_iterations = {};
    /// The most vectors in the basis of `gmres`.
    std::size_t restart = 30;
    /// The steps between two looks at the residual. Each look waits for the device.
    std::size_t check_every = 10;
    /// Called at each look, with the method's own estimate of the residual.
    std::function<void(std::size_t iterations, double residual)> progress = {};
};

enum class solver_status : std::uint8_t { converged, out_of_iterations, stalled, breakdown, not_finite };

struct [[nodiscard]] solver_result {
    bool converged = false;
    std::size_t iterations = 0;
    /// `norm(b - A x) / norm(b)`, computed afresh from the `x` returned.
    double residual = 0;
    solver_status status = solver_status::converged;

    std::string_view message() const {
        switch (status) {
            case solver_status::converged: return "converged";
            case solver_status::out_of_iterations: return "not converged within max_iterations";
            case solver_status::stalled: return "stalled: the residual no longer falls";
            case solver_status::breakdown:
                return "broke down: the matrix is singular, or does not suit the method";
            default: return "met NaN or an infinity";
        }
    }
};

}  // namespace vexlite
