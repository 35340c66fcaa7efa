#pragma once

// Boost.odeint with states on the device: a vx::array or vx::vector, or a std::array of them for several
// components.

#include <vexlite/push_macros.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include <boost/numeric/odeint.hpp>

#include <vexlite/array.hpp>
#include <vexlite/assignment.hpp>
#include <vexlite/expr/functions.hpp>
#include <vexlite/reductions.hpp>

namespace vexlite::detail {

template <class State>
struct state_shape {};

template <element T>
struct state_shape<vector<T>> {
    using real = host_type<real_of(type_of<T>)>;
    static constexpr std::size_t components = 1;
};

template <element T>
struct state_shape<array<T>> : state_shape<vector<T>> {};

template <device_value Part, std::size_t N>
struct state_shape<std::array<Part, N>> : state_shape<Part> {
    static constexpr std::size_t components = N;
};

template <class State>
concept ode_state = std::floating_point<typename state_shape<std::remove_const_t<State>>::real>;

template <ode_state State>
using state_real = typename state_shape<State>::real;

template <ode_state State>
inline constexpr std::size_t component_count = state_shape<State>::components;

template <ode_state State>
auto& component(State& state, [[maybe_unused]] std::size_t index) {
    if constexpr (device_value<State>) {
        return state;
    } else {
        return state[index];
    }
}

/// Assigns `value_of(c)` to each component c. One kernel takes as many as fit the 1,024 bytes of arguments
/// that OpenCL promises.
template <std::size_t First = 0, ode_state State, std::invocable<std::size_t> Value>
void assign_components(State& state, const Value& value_of) {
    // Half of a tree's nodes are operands, of at most 8 bytes each; the target is one more.
    constexpr std::size_t bytes = 8 * (expression_of<decltype(value_of(0))>::node_count / 2 + 2);
    constexpr std::size_t group = std::min(component_count<State> - First, std::size_t{960} / bytes);
    [&]<std::size_t... C>(std::index_sequence<C...>) {
        vexlite::tie(component(state, First + C)...) = std::tuple(as_expression(value_of(First + C))...);
    }
    (std::make_index_sequence<group>());
    if constexpr (First + group < component_count<State>) assign_components<First + group>(state, value_of);
}

template <ode_state State>
struct scaled_state {
    state_real<State> factor;
    const State* state;
};

/// Assigns the sum of the first `count` terms, which are at most `Most`.
template <std::size_t Most, ode_state State>
void assign_sum(State& result, const scaled_state<State>* terms, std::size_t count) {
    if constexpr (Most > 1) {
        if (count < Most) return assign_sum<Most - 1>(result, terms, count);
    }
    assign_components(result, [terms](std::size_t c) {
        return [&]<std::size_t... K>(std::index_sequence<K...>) {
            return (... + (terms[K].factor * component(*terms[K].state, c)));
        }
        (std::make_index_sequence<Most>());
    });
}

/// The first state becomes the sum of the others, each times its factor.
template <std::size_t Terms>
class scale_sum {
public:
    template <std::convertible_to<double>... Factors>
    explicit scale_sum(const Factors&... factors) : factors_{static_cast<double>(factors)...} {}

    template <ode_state State, std::same_as<State>... States>
    void operator()(State& result, const States&... states) const {
        const std::array<const State*, Terms> given = {&states...};
        // Butcher tableaus are full of zeros, and a state that is left out is not read from memory.
        std::array<scaled_state<State>, Terms> terms = {{{0, given[0]}}};
        std::size_t count = 0;
        for (std::size_t k = 0; k < Terms; ++k) {
            if (factors_[k] != 0) terms[count++] = {static_cast<state_real<State>>(factors_[k]), given[k]};
        }
        assign_sum<Terms>(result, terms.data(), count);
    }

private:
    std::array<double, Terms> factors_;
};

/// What odeint calls an Operations class. Each operation works on whole states.
struct ode_operations {
#define VEXLITE_DETAIL_SCALE_SUM(terms) \
    template <class... Factors>         \
    using scale_sum##terms = scale_sum<terms>;
    // clang-format off
    VEXLITE_DETAIL_SCALE_SUM(1) VEXLITE_DETAIL_SCALE_SUM(2) VEXLITE_DETAIL_SCALE_SUM(3) VEXLITE_DETAIL_SCALE_SUM(4)
    VEXLITE_DETAIL_SCALE_SUM(5) VEXLITE_DETAIL_SCALE_SUM(6) VEXLITE_DETAIL_SCALE_SUM(7) VEXLITE_DETAIL_SCALE_SUM(8)
    VEXLITE_DETAIL_SCALE_SUM(9) VEXLITE_DETAIL_SCALE_SUM(10) VEXLITE_DETAIL_SCALE_SUM(11)
    VEXLITE_DETAIL_SCALE_SUM(12) VEXLITE_DETAIL_SCALE_SUM(13) VEXLITE_DETAIL_SCALE_SUM(14)
    // clang-format on
#undef VEXLITE_DETAIL_SCALE_SUM

                        template <class Factor = double>
                        struct scale : scale_sum<1> {
        using scale_sum<1>::scale_sum;

        template <ode_state State>
        void operator()(State& state) const {
            scale_sum<1>::operator()(state, state);
        }
    };

    /// The modified midpoint rule's step: `a` becomes a sum of `b` and `c`, and `b` the old `a`.
    template <class... Factors>
    struct scale_sum_swap2 : scale_sum<2> {
        using scale_sum<2>::scale_sum;

        template <ode_state State>
        void operator()(State& a, State& b, const State& c) const {
            scale_sum<2>::operator()(b, b, c);
            a.swap(b);
        }
    };

    /// Divides each element's error by its tolerance.
    template <std::floating_point Factor = double>
    struct rel_error {
        rel_error(Factor absolute, Factor relative, Factor of_state, Factor of_slope)
            : absolute_(absolute), per_state_(relative * of_state), per_slope_(relative * of_slope) {}

        template <ode_state State>
        void operator()(State& error, const State& state, const State& slope) const {
            using real = state_real<State>;
            assign_components(error, [&](std::size_t c) {
                const auto size = abs(component(error, c));
                const auto allowed = real(absolute_) + real(per_state_) * abs(component(state, c)) +
                                     real(per_slope_) * abs(component(slope, c));
                // An element that stays 0 is within a purely relative tolerance.
                return where(size == real(0), size, size / allowed);
            });
        }

    private:
        Factor absolute_;
        Factor per_state_;
        Factor per_slope_;
    };
};

template <ode_state State>
struct ode_norm {
    using result_type = state_real<State>;

    /// odeint accepts a step whose error is NaN, however wrong its other elements, so NaN counts as infinity.
    result_type operator()(const State& state) const {
        if (component(state, 0).empty()) return 0;
        const auto maxima = [&]<std::size_t... C>(std::index_sequence<C...>) {
            const auto values = fetch(max_of(abs(component(state, C)))...).values;
            return std::array{std::get<C>(values)...};
        }
        (std::make_index_sequence<component_count<State>>());
        result_type largest = 0;
        for (const result_type each : maxima)
            largest = is_nan(each) ? std::numeric_limits<result_type>::infinity() : std::max(largest, each);
        return largest;
    }
};

template <device_value Part>
bool is_alike(const Part& a, const Part& b) {
    return a.size() == b.size() && (!shaped<Part> || a.shape() == b.shape()) &&
           (a.empty() || a.context() == b.context());
}

}  // namespace vexlite::detail

namespace boost::numeric::odeint {

template <vexlite::element T>
struct algebra_dispatcher<vexlite::vector<T>> {
    using algebra_type = vector_space_algebra;
};

template <vexlite::element T, std::size_t N>
struct algebra_dispatcher<std::array<vexlite::vector<T>, N>> {
    using algebra_type = vector_space_algebra;
};

template <vexlite::element T>
struct algebra_dispatcher<vexlite::array<T>> : algebra_dispatcher<vexlite::vector<T>> {};

template <vexlite::element T, std::size_t N>
struct algebra_dispatcher<std::array<vexlite::array<T>, N>> : algebra_dispatcher<vexlite::vector<T>> {};

template <vexlite::detail::ode_state State>
struct operations_dispatcher<State> {
    using operations_type = vexlite::detail::ode_operations;
};

template <vexlite::detail::ode_state State>
struct vector_space_norm_inf<State> : vexlite::detail::ode_norm<State> {};

/// True, in Boost's type or the standard library's, whichever this version of odeint dispatches on.
template <vexlite::detail::ode_state State>
struct is_resizeable<State> : is_resizeable<std::vector<int>> {};

template <vexlite::detail::ode_state State>
struct same_size_impl<State, State> {
    static bool same_size(const State& a, const State& b) {
        using vexlite::detail::component;
        for (std::size_t c = 0; c < vexlite::detail::component_count<State>; ++c) {
            if (!vexlite::detail::is_alike(component(a, c), component(b, c))) return false;
        }
        return true;
    }
};

/// A stepper's temporaries start without a context, and take that of the state.
template <vexlite::detail::ode_state State>
struct resize_impl<State, State> {
    static void resize(State& temporary, const State& state) {
        for (std::size_t c = 0; c < vexlite::detail::component_count<State>; ++c) {
            const auto& model = vexlite::detail::component(state, c);
            vexlite::detail::component(temporary, c) = std::remove_cvref_t<decltype(model)>(model);
        }
    }
};

template <vexlite::detail::ode_state State>
struct copy_impl<State, State> {
    static void copy(const State& from, State& to) {
        vexlite::detail::assign_components(
            to, [&](std::size_t c) -> const auto& { return vexlite::detail::component(from, c); });
    }
};

}  // namespace boost::numeric::odeint

#include <vexlite/pop_macros.hpp>
