#pragma once

// Where expressions meet the runtime: assigning to one target, or to several at once.

#include <optional>
#include <tuple>
#include <utility>

#include <vexlite/expr/expression.hpp>
#include <vexlite/expr/functions.hpp>
#include <vexlite/expr/lower.hpp>
#include <vexlite/expr/shape.hpp>
#include <vexlite/runtime/array_steps.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/execute.hpp>

namespace vexlite {

namespace detail {

template <class T>
inline constexpr bool is_assignable = requires(T& destination, binding& to) {
    destination.bind_target(to);
};

}  // namespace detail

/// An array, vector, view, slice or device scalar that can be assigned.
template <class T>
concept target = detail::holds < detail::is_assignable<std::remove_reference_t<T>>,
"vexlite: a target is an array, vector or scalar that is not const, or a view or slice of one" > ;

namespace detail {

template <class T>
concept assignable_from = operand<T> || host_container<T>;

template <target Target, class Source>
using assignment_to = assignment<decltype(std::declval<Target&>().terminal()), expression_of<Source>>;

template <assignable_from Source>
binding* bind_value(const Source& source, binding* next) {
    return detail::bind(as_expression(source), next, operand_indices<expression_of<Source>>{});
}

/// <vexlite/mpi.hpp> specialises it, and takes over the statements of which a part is distributed.
template <class... Parts>
struct across_ranks : std::false_type {};

/// The bindings point into the targets and sources, which outlive the call.
template <target... Targets, assignable_from... Sources>
void assign(std::tuple<Targets&...> targets, const Sources&... sources) {
    if constexpr (!(assignment_to<Targets, Sources>::is_valid && ...)) {
        return;
    } else if constexpr (across_ranks<Targets..., Sources...>::value) {
        across_ranks<Targets..., Sources...>::assign(targets, sources...);
    } else {
        using compiled = statement<assignment_to<Targets, Sources>...>;
        std::array<binding, compiled::node_count> bindings;
        binding* next = bindings.data();
        std::apply(
            [&](Targets&... each) { ((next = bind_value(sources, next), each.bind_target(*next++)), ...); },
            targets);
        execute(compiled::identified_code(), bindings);
    }
}

/// None for a value that takes its shape from the statement.
template <device_value E>
std::optional<extents> find_shape(const E& e) {
    using held = expression_of<E>;
    if constexpr (across_ranks<held>::value) {
        return find_shape(across_ranks<held>::with_global_shapes(as_expression(e)));
    } else {
        std::array<binding, held::node_count> bindings;
        bind_value(e, bindings.data());
        std::vector<node_plan> plans;
        const map_handle map =
            steps_for_arrays<std::void_t<E>>().resolve_shapes(nodes_of<held>, bindings, plans);
        return map ? std::optional(shape_of(map->chain[0])) : std::nullopt;
    }
}

/// The size of an expression; `unsized` if it takes its size from the statement.
template <device_value E>
std::uint64_t size_of(const E& e) {
    if constexpr (shaped<E>) {
        const std::optional<extents> shape = find_shape(e);
        return shape ? product_of(*shape) : unsized;
    } else {
        std::array<binding, expression_of<E>::node_count> bindings;
        bind_value(e, bindings.data());
        return size_of(nodes_of<expression_of<E>>, bindings);
    }
}

template <device_value E>
extents shape_of(const E& e) {
    if (std::optional<extents> shape = find_shape(e)) return *std::move(shape);
    throw size_error("vexlite: this value has no shape, as it takes one from its statement; give it one with "
                     "vx::broadcast_to");
}

/// The chosen axes of an array, or of a vector that is given a shape.
template <device_value E>
chosen_axes axes_of(const E& e, const axis_options& options, std::string_view owner) {
    if constexpr (shaped<E>) {
        const extents shape = shape_of(e);
        if (options.shape.empty() ||
            std::equal(options.shape.begin(), options.shape.end(), shape.begin(), shape.end()))
            return {shape, options.axes, owner};
        throw size_error(concat("vexlite: ", owner, " is given the .shape ", describe(options.shape),
                                " for an array of ", describe(shape), "; leave it out, or use vx::reshape"));
    } else {
        return {options, owner};
    }
}

/// Gives a stage's result this shape if its operand is an array.
template <device_value E>
stage_setting shaped_like(stage_setting setting, const extents& shape) {
    if constexpr (shaped<E>) setting.map = checked_map(shape);
    return setting;
}

[[noreturn]] inline void throw_unsized() {
    throw size_error("vexlite: a new vector needs a value with a size. Construct it as vector<T>(ctx, n) and "
                     "assign the value, or give the value vx::element_index(n) as its index");
}

// clang-format off
#define VEXLITE_DETAIL_EACH_COMPOUND(F) F(+) F(-) F(*) F(/) F(%) F(&) F(|) F(^) F(<<) F(>>)
// clang-format on

/// The compound assignments of every kind of target.
template <class Target>
class compound_assignments {
public:
#define VEXLITE_DETAIL_COMPOUND(op)                        \
    template <assignable_from Source>                      \
    Target& operator op##=(const Source& source) {         \
        auto& self = static_cast<Target&>(*this);          \
        assign(std::tuple<Target&>(self), self op source); \
        return self;                                       \
    }
    VEXLITE_DETAIL_EACH_COMPOUND(VEXLITE_DETAIL_COMPOUND)
#undef VEXLITE_DETAIL_COMPOUND
};

/// A tuple, pair or `std::array`.
template <class T>
concept value_list = requires {
    std::tuple_size<T>::value;
};

/// One value for each target, or one for all.
template <class T>
concept tied_values = value_list<T> || operand<T>;

}  // namespace detail

/// Several targets that one kernel assigns. Vectors and scalars are held by reference, slices by value.
template <target... Targets>
class tied {
public:
    // NOLINTNEXTLINE(performance-unnecessary-value-param): a slice is held by value, and may be a named one
    explicit tied(Targets... targets) : targets_(std::forward<Targets>(targets)...) {}
    tied(const tied&) = default;
    tied& operator=(const tied& sources) = delete;

    /// Every source reads the values from before the statement.
    template <detail::tied_values Sources>
    tied& operator=(const Sources& sources) {
        return update(
            sources, [](const auto& /*old*/, const auto& source) -> const auto& { return source; });
    }

#define VEXLITE_DETAIL_COMPOUND(op)                                                                \
    template <detail::tied_values Sources>                                                         \
    tied& operator op##=(const Sources& sources) {                                                 \
        return update(sources, [](const auto& old, const auto& source) { return old op source; }); \
    }
    VEXLITE_DETAIL_EACH_COMPOUND(VEXLITE_DETAIL_COMPOUND)
#undef VEXLITE_DETAIL_COMPOUND

    // For the library's own layers.
    friend std::tuple<Targets...>& targets_of(tied& all) { return all.targets_; }

private:
    template <detail::tied_values Sources, class Combine>
    tied& update(const Sources& sources, const Combine& combine) {
        const auto assign_all = [&](const auto&... each) {
            static_assert(sizeof...(each) == sizeof...(Targets),
                          "vexlite: tie needs one value for each target");
            if constexpr (sizeof...(each) == sizeof...(Targets)) {
                std::apply(
                    [&](auto&... target) { detail::assign(std::tie(target...), combine(target, each)...); },
                    targets_);
            }
        };
        if constexpr (detail::value_list<Sources>) {
            std::apply(assign_all, sources);
        } else {
            // As one expression, so that all targets share its scalars.
            const auto& value = detail::as_expression(sources);
            assign_all((void(sizeof(Targets)), value)...);
        }
        return *this;
    }

    std::tuple<Targets...> targets_;
};

template <class... Targets>
requires detail::holds<
    (target<Targets> && ...),
    "vexlite: each target of tie is an array, vector or scalar that is not const, or a view or slice of one">
    tied<Targets...> tie(Targets&&... targets) {
    return tied<Targets...>(std::forward<Targets>(targets)...);
}

template <target Target, std::size_t N>
auto tie(std::array<Target, N>& targets) {
    return std::apply([](auto&... each) { return vexlite::tie(each...); }, targets);
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/arrays/steps.hpp>
#endif
