#pragma once

// The conjugate gradient method, for a real matrix that is symmetric and positive definite.

#include <cmath>
#include <cstddef>
#include <tuple>

#include <vexlite.hpp>

namespace examples {

/// Improves `x` towards the solution of `A x = b`. It refers to `A` and `x`, which must outlive it.
template <class Matrix, class Vector, class Scalar>
class conjugate_gradient {
public:
    /// `zero` is a device scalar in the vectors' context.
    conjugate_gradient(const Matrix& A, const Vector& b, Vector& x, const Scalar& zero)
        : A_(A), x_(x), r_(b), p_(b), q_(b), rr_(zero), previous_rr_(zero), pq_(zero) {
        r_ = b - A * x;
        vexlite::tie(p_, rr_) = std::tuple(+r_, vexlite::dot_of(r_, r_));
    }

    /// Three statements, none of which waits for the device: the scalars stay there.
    void iterate() {
        vexlite::tie(q_, pq_) = std::tuple(A_ * p_, vexlite::dot_of(p_, A_ * p_));

        swap(rr_, previous_rr_);
        const auto alpha = ratio(previous_rr_, pq_);
        const auto residual = r_ - alpha * q_;
        vexlite::tie(r_, rr_) = std::tuple(residual, vexlite::dot_of(residual, residual));

        // Updating x here, where p is read anyway, saves a pass over p.
        vexlite::tie(x_, p_) = std::tuple(x_ + alpha * p_, r_ + ratio(rr_, previous_rr_) * p_);
    }

    /// The norm of `b - A x`, as the recurrence has it. Waits for the device.
    double residual_norm() const { return std::sqrt(static_cast<double>(rr_.get())); }

    /// Iterates until `residual_norm` is at most `tolerance`, and returns the number of iterations.
    std::size_t solve(double tolerance, std::size_t max_iterations, std::size_t between_checks = 25) {
        std::size_t done = 0;
        for (; done < max_iterations; ++done) {
            if (done % between_checks == 0 && !(residual_norm() > tolerance)) break;
            iterate();
        }
        return done;
    }

private:
    /// An exact solution between two checks makes both terms 0, and must stay as it is.
    static auto ratio(const Scalar& above, const Scalar& below) {
        return vexlite::where(below == 0, 0, above / below);
    }

    const Matrix& A_;
    Vector& x_;
    /// The residual, the search direction, and its product with A.
    Vector r_, p_, q_;
    Scalar rr_, previous_rr_, pq_;
};

}  // namespace examples
