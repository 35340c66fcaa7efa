#pragma once

// Applying a matrix or a callable, and the reductions of its result in the same pass.

#include <tuple>

#include <vexlite/matmul.hpp>
#include <vexlite/reductions.hpp>
#include <vexlite/scalar.hpp>

namespace vexlite {

template <class X>
concept solution =
    detail::holds<target<X> && std::copyable<X> && std::default_initializable<X> &&
                      !std::integral<value_type_t<X>> &&
                      sizeof(value_type_t<X>) >= sizeof(float),
                  "vexlite: a solver's x is a vector or array of float, double or their complex numbers">;

namespace detail {

template <class A>
concept sparse = requires(const A& a) {
    a.nonzeros();
};

}  // namespace detail

/// A sparse or dense matrix, a callable that returns `A x`, or one that writes `A x` to its second argument.
template <class A, class X>
concept linear_operator =
    detail::holds<(detail::sparse<A> || shaped<A> || std::invocable<const A&, const X&, X&> ||
                   std::invocable<const A&, const X&>),
                  "vexlite: a solver's A or M is a csr_matrix, an array, or a callable that is not mutable "
                  "and takes (x) or (x, result)">;

struct no_preconditioner {};

template <class M, class X>
concept preconditioner = std::same_as<M, no_preconditioner> || linear_operator<M, X>;

}  // namespace vexlite

namespace vexlite::detail {

/// `out = A in`, and `totals = reduce(A in)`.
template <class A, class X, class Reduce, class... Scalars>
void multiply_and_reduce(const A& a, const X& in, X& out, const Reduce& reduce, Scalars&... totals) {
    const auto assign_all = [&](const auto& product) {
        vexlite::tie(out, totals...) = std::tuple_cat(std::tuple(as_expression(product)), reduce(product));
    };
    if constexpr (sparse<A>) {
        assign_all(a * in);
    } else if constexpr (device_value<A>) {
        assign_all(vexlite::matmul(a, in));
    } else if constexpr (std::invocable<const A&, const X&, X&>) {
        a(in, out);
        if constexpr (sizeof...(totals) > 0) vexlite::tie(totals...) = reduce(out);
    } else {
        assign_all(a(in));
    }
}

template <class A, class X>
void multiply_into(const A& a, const X& in, X& out) {
    multiply_and_reduce(a, in, out, [](const auto& /*product*/) { return std::tuple(); });
}

/// `M in`, in `room` if there is any M.
template <class M, class X>
const X& preconditioned(const M& m, const X& in, X& room) {
    if constexpr (std::same_as<M, no_preconditioner>) {
        return in;
    } else {
        multiply_into(m, in, room);
        return room;
    }
}

/// A copy of `x` where there is a preconditioner, and otherwise nothing.
template <class M, class X>
X room_for(const X& x) {
    return std::same_as<M, no_preconditioner> ? X() : x;
}

/// An exact solution between two looks makes both terms 0, and must stay as it is.
template <device_value Above, device_value Below>
device_value auto ratio(const Above& above, const Below& below) {
    return where(below == 0, 0, above / below);
}

/// What a method tells of its state when the host looks.
struct solver_estimate {
    double residual;
    bool has_broken_down;
};

}  // namespace vexlite::detail
