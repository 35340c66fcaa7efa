#pragma once

// Iterative solvers for A x = b. Each starts from the `x` given, which may be a vector or an array, on one
// device or across ranks.

#include <vexlite/push_macros.hpp>

#include <vexlite.hpp>
#include <vexlite/solvers/bicgstab.hpp>
#include <vexlite/solvers/cg.hpp>
#include <vexlite/solvers/gmres.hpp>
#include <vexlite/solvers/restarts.hpp>

namespace vexlite {

/// Conjugate gradients: `A` and the preconditioner `M` are Hermitian and definite.
template <solution X, linear_operator<X> A, device_value B, preconditioner<X> M = no_preconditioner>
solver_result cg(const A& a, const B& b, X& x, const solver_options& options = {}, const M& m = {}) {
    return detail::solve<detail::cg_method<A, X, M>>(a, b, x, options, m);
}

template <solution X, linear_operator<X> A, device_value B, preconditioner<X> M = no_preconditioner>
solver_result bicgstab(const A& a, const B& b, X& x, const solver_options& options = {}, const M& m = {}) {
    return detail::solve<detail::bicgstab_method<A, X, M>>(a, b, x, options, m);
}

template <solution X, linear_operator<X> A, device_value B, preconditioner<X> M = no_preconditioner>
solver_result gmres(const A& a, const B& b, X& x, const solver_options& options = {}, const M& m = {}) {
    return detail::solve<detail::gmres_method<A, X, M>>(a, b, x, options, m);
}

/// The preconditioner that divides by a matrix's diagonal.
template <solution Diagonal>
class jacobi {
public:
    template <class Matrix>
    requires detail::sparse<Matrix>
    explicit jacobi(const Matrix& a) : inverse_(a.diagonal()) {
        if (vexlite::any(inverse_ == 0)) {
            throw argument_error(detail::concat("vexlite: jacobi divides by the diagonal, which is 0 in row ",
                                                vexlite::argmin(abs(inverse_))));
        }
        inverse_ = 1 / inverse_;
    }

    template <device_value E>
    device_value auto operator()(const E& e) const {
        return inverse_ * e;
    }

private:
    Diagonal inverse_;
};

template <class Matrix>
jacobi(const Matrix& a) -> jacobi<decltype(a.diagonal())>;

}  // namespace vexlite

#include <vexlite/pop_macros.hpp>
