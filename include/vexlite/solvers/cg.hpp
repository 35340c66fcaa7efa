#pragma once

#include <cmath>
#include <tuple>

#include <vexlite/solvers/operators.hpp>
#include <vexlite/solvers/options.hpp>

namespace vexlite::detail {

/// See restarts.hpp for the members.
template <class A, class X, class M>
class cg_method {
    using real = magnitude_t<X>;
    static constexpr bool is_plain = std::same_as<M, no_preconditioner>;

public:
    cg_method(const A& a, X& x, const M& m, const solver_options& /*options*/) : r(x), a_(a), m_(m), x_(x) {}

    void start(real scale, real goal) {
        scale_ = scale;
        squared_goal_ = goal * goal;
        rr() = 1;
        p_ = +precondition();
    }

    void step() {
        multiply_and_reduce(a_, p_, q_, real_dot_with(p_), pq_);
        swap(rz_, previous_);
        swap(rr_, previous_rr_);
        // Steps past the goal would divide rounding errors by each other, so they stand still.
        const auto alpha =
            where((is_plain ? previous_ : previous_rr_) <= squared_goal_, 0, ratio(previous_, pq_));
        const auto residual = r - alpha * q_;
        vexlite::tie(r, rr()) = std::tuple(residual, sum_of(abs2(residual)));
        const X& z = precondition();
        // Updating x here, where p is read anyway, saves a pass over p.
        vexlite::tie(x_, p_) = std::tuple(x_ + scale_ * alpha * p_, z + ratio(rz_, previous_) * p_);
    }

    bool is_full() const { return false; }
    solver_estimate estimate() { return {std::sqrt(static_cast<double>(rr().get())), pq_.get() == 0}; }
    void finish() const {}

    X r;

private:
    static auto real_dot_with(const X& left) {
        return [&left](const auto& right) { return std::tuple(sum_of(vexlite::real(conj(left) * right))); };
    }

    scalar<real>& rr() { return is_plain ? rz_ : rr_; }

    /// M r, which takes the place of A p.
    const X& precondition() {
        if constexpr (!is_plain) multiply_and_reduce(m_, r, q_, real_dot_with(r), rz_);
        return is_plain ? r : q_;
    }

    const A& a_;
    const M& m_;
    X& x_;
    /// The direction, and A times it.
    X p_ = r, q_ = r;
    scalar<real> rz_{r.context()}, previous_ = rz_, pq_ = rz_, rr_ = rz_, previous_rr_ = rz_;
    real scale_ = 1, squared_goal_ = 0;
};

}  // namespace vexlite::detail
