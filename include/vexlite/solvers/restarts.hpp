#pragma once

// The loop around every method. It starts the method on the true residual, again if need be, so that no
// recurrence's estimate is taken for a result.
//
// A method is made from (A, x, M, options), and has:
//   r                     where it takes the residual, scaled to norm 1 so that no square overflows
//   start(scale, goal)    x is to gain `scale` times the solution for r
//   step()                which does not wait for the device
//   is_full()             whether it must start anew
//   estimate()            waits for the device
//   finish()              brings x up to date

#include <algorithm>
#include <limits>
#include <utility>

#include <vexlite/solvers/operators.hpp>
#include <vexlite/solvers/options.hpp>

namespace vexlite::detail {

/// Runs a started method until it reaches `goal`, relative to `result.residual`. True if it broke down.
template <class Method>
bool iterate(Method& method, double goal, std::size_t limit, const solver_options& options,
             solver_result& result) {
    for (;;) {
        for (std::size_t k = 0; k < options.check_every && result.iterations < limit && !method.is_full();
             ++k) {
            method.step();
            ++result.iterations;
        }
        const solver_estimate now = method.estimate();
        if (options.progress) options.progress(result.iterations, now.residual * result.residual);
        if (!is_finite(now.residual) || now.residual <= goal) return false;
        if (now.has_broken_down || result.iterations == limit || method.is_full()) return now.has_broken_down;
    }
}

template <class Method, class A, class B, class X, class M>
solver_result solve(const A& a, const B& b, X& x, const solver_options& options, const M& m) {
    using real = magnitude_t<X>;
    using enum solver_status;
    if (is_nan(options.tolerance) || options.tolerance < 0 || options.restart == 0 ||
        options.check_every == 0)
        throw argument_error(
            "vexlite: a solver needs a .tolerance from 0, and .restart and .check_every from 1");
    // A copy, as b may be an expression of x.
    const X given = b;
    if (x.size() == 0) x = given, x = 0;
    if (given.size() != x.size())
        throw size_error(
            concat("vexlite: a solver is given ", given.size(), " elements in b and ", x.size(), " in x"));
    const double size_of_b = vexlite::norm(given);
    if (size_of_b == 0) x = 0;

    const std::size_t limit = options.max_iterations.value_or(std::max(10 * x.size(), x.size()));
    Method method(a, x, m, options);
    solver_result result;
    X best = x;
    double least = std::numeric_limits<double>::max();
    bool has_broken_down = false;
    for (int starts = 0;; ++starts) {
        multiply_into(a, x, method.r);
        method.r = given - method.r;
        const real scale = vexlite::norm(method.r);
        const double earlier = std::exchange(result.residual, scale == 0 ? 0 : scale / size_of_b);
        // Rounding at a peak of the first run can leave it worse than it began, and a second then mends that.
        const bool goes_on = starts < 2 || result.residual < earlier;
        const auto end = [&](solver_status why) {
            if (why > out_of_iterations && starts > 0 &&
                (!is_finite(result.residual) || least < result.residual))
                x = best, result.residual = least;
            return solver_result{why == converged, result.iterations, result.residual, why};
        };
        if (!is_finite(result.residual)) return end(not_finite);
        if (result.residual <= options.tolerance) return end(converged);
        if (has_broken_down && !goes_on) return end(breakdown);
        if (result.iterations == limit) return end(out_of_iterations);
        if (!goes_on) return end(stalled);
        if (result.residual < least) best = x, least = result.residual;

        // A second start aims lower, as rounding has already parted estimate and truth.
        const double goal = options.tolerance / result.residual / (starts > 0 && !method.is_full() ? 2 : 1);
        method.r /= scale;
        method.start(scale, static_cast<real>(goal));
        has_broken_down = iterate(method, goal, limit, options, result);
        method.finish();
    }
}

}  // namespace vexlite::detail
