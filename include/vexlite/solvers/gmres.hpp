#pragma once

#include <algorithm>
#include <deque>
#include <limits>
#include <span>
#include <tuple>

#include <vexlite/solvers/hessenberg.hpp>
#include <vexlite/solvers/operators.hpp>
#include <vexlite/solvers/options.hpp>
#include <vexlite/solvers/scalar_log.hpp>

namespace vexlite::detail {

/// With modified Gram-Schmidt, preconditioned on the right. See restarts.hpp for the members.
template <class A, class X, class M>
class gmres_method {
    using value = value_type_t<X>;
    using real = magnitude_t<X>;

public:
    gmres_method(const A& a, X& x, const M& m, const solver_options& options)
        : r(x), a_(a), m_(m), x_(x), most_(std::min(options.restart, x.size())) {}

    void start(real scale, real goal) {
        scale_ = scale;
        goal_ = goal;
        steps_ = 0;
        system_.restart();
    }

    /// Each pass takes two basis vectors out of w and measures the next two, which moves a quarter less than
    /// one at a time. An odd last one is taken twice.
    void step() {
        if (others_.size() == steps_) others_.push_back(r);
        X& w = others_[steps_];
        const auto partner = [&](std::size_t i) -> const X& { return basis(std::min(i + 1, steps_)); };
        // The second weight is that in what the first leaves.
        const auto weights = [&](std::size_t i, const auto& of) {
            const auto first = dot_of(basis(i), of);
            return std::tuple(first, dot_of(partner(i), of) - dot_of(partner(i), basis(i)) * first);
        };
        std::span h = log_.next_pair();
        multiply_and_reduce(
            a_, preconditioned(m_, basis(steps_), z_), w,
            [&](const auto& product) { return weights(0, product); }, h[0], h[1]);
        for (std::size_t i = 0; i <= steps_; i += 2) {
            const auto rest = w - h[0] * basis(i) - h[1] * partner(i);
            h = log_.next_pair();
            if (i + 2 <= steps_) {
                vexlite::tie(w, h[0], h[1]) = std::tuple_cat(std::tuple(rest), weights(i + 2, rest));
            } else {
                vexlite::tie(w, h[0]) = std::tuple(rest, sum_of(abs2(rest)));
            }
        }
        w *= where(h[0] == 0, 0, rsqrt(vexlite::real(h[0])));
        ++steps_;
    }

    bool is_full() const { return steps_ == most_; }

    solver_estimate estimate() {
        const std::vector<value> taken = log_.take();
        for (auto first = taken.begin(); first != taken.end() && system_.residual() > goal_;) {
            const auto rows = static_cast<std::ptrdiff_t>(system_.columns() + 1);
            const auto last = first + rows + rows % 2;
            if (!system_.append({first, first + rows}, std::sqrt(std::real(*last)),
                                4 * std::numeric_limits<real>::epsilon()))
                return {system_.residual(), true};
            first = last + 2;
        }
        return {system_.residual(), false};
    }

    void finish() {
        const auto weights = system_.solution();
        const auto weight = [&](std::size_t i) {
            if constexpr (std::floating_point<value>) {
                return static_cast<value>(weights[i].real());
            } else {
                return static_cast<value>(weights[i]);
            }
        };
        if (weights.empty()) return;
        r *= weight(0);
        for (std::size_t i = 1; i < weights.size(); ++i) r += weight(i) * basis(i);
        x_ += scale_ * preconditioned(m_, r, z_);
    }

    X r;

private:
    const X& basis(std::size_t i) const { return i == 0 ? r : others_[i - 1]; }

    const A& a_;
    const M& m_;
    X& x_;
    std::size_t most_, steps_ = 0;
    std::deque<X> others_;
    X z_ = room_for<M>(r);
    /// The Hessenberg matrix, column by column, in whole pairs. The last of each is squared, and starts a
    /// pair.
    scalar_log<value> log_{r.context()};
    hessenberg_system system_;
    real scale_ = 1, goal_ = 0;
};

}  // namespace vexlite::detail
