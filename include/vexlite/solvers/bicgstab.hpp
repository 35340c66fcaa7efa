#pragma once

#include <cmath>
#include <tuple>

#include <vexlite/solvers/operators.hpp>
#include <vexlite/solvers/options.hpp>

namespace vexlite::detail {

/// Van der Vorst's method, preconditioned on the right. See restarts.hpp for the members.
template <class A, class X, class M>
class bicgstab_method {
    using value = value_type_t<X>;
    using real = magnitude_t<X>;

public:
    bicgstab_method(const A& a, X& x, const M& m, const solver_options& /*options*/)
        : r(x), a_(a), m_(m), x_(x) {}

    void start(real scale, real goal) {
        scale_ = scale;
        squared_goal_ = goal * goal;
        vexlite::tie(shadow_, p_) = +r;
        rho_ = 1;
        rr_ = 1;
    }

    void step() {
        // Steps past the goal would divide rounding errors by each other, so they stand still.
        const auto until_done = [&](const auto& factor) { return where(rr_ <= squared_goal_, 0, factor); };
        swap(rho_, previous_);
        const auto alpha = until_done(ratio(previous_, shadow_v_));
        const auto omega = until_done(ratio(ts_, tt_));

        const X& y = preconditioned(m_, p_, y_);
        multiply_and_reduce(
            a_, y, v_, [&](const auto& v) { return std::tuple(dot_of(shadow_, v)); }, shadow_v_);
        r -= alpha * v_;
        const X& z = preconditioned(m_, r, z_);
        multiply_and_reduce(
            a_, z, t_, [&](const auto& t) { return std::tuple(dot_of(t, r), sum_of(abs2(t))); }, ts_, tt_);
        const auto residual = r - omega * t_;
        vexlite::tie(x_, r, rho_, next_rr_) = std::tuple(x_ + scale_ * (alpha * y + omega * z), residual,
                                                         dot_of(shadow_, residual), sum_of(abs2(residual)));
        p_ = r + ratio(rho_, shadow_v_ * omega) * (p_ - omega * v_);
        swap(rr_, next_rr_);
    }

    bool is_full() const { return false; }

    solver_estimate estimate() const {
        return {std::sqrt(static_cast<double>(rr_.get())),
                rho_.get() == value() || shadow_v_.get() == value() || ts_.get() == value()};
    }

    void finish() const {}

    X r;

private:
    const A& a_;
    const M& m_;
    X& x_;
    X shadow_ = r, p_ = r, v_ = r, t_ = r, y_ = room_for<M>(r), z_ = y_;
    scalar<value> rho_{r.context()}, previous_ = rho_, shadow_v_ = rho_, ts_ = rho_;
    scalar<real> rr_{r.context()}, next_rr_ = rr_, tt_ = rr_;
    real scale_ = 1, squared_goal_ = 0;
};

}  // namespace vexlite::detail
