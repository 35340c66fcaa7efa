#pragma once

// Where expressions meet the runtime: assigning to one target, or to several at once.

#include <tuple>
#include <utility>

#include <vexlite/expr/expression.hpp>
#include <vexlite/expr/functions.hpp>
#include <vexlite/expr/lower.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/execute.hpp>

namespace vexlite {

/// A vector, slice or device scalar that can be assigned.
template <class T>
concept target = requires(std::remove_reference_t<T>& destination, detail::binding& to) {
    destination.bind_target(to);
};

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

/// The size of an expression; `unsized` if it takes its size from the statement.
template <device_value E>
std::uint64_t size_of(const E& e) {
    using held = expression_of<E>;
    std::array<binding, held::node_count> bindings;
    bind_value(e, bindings.data());
    return size_of(nodes_of<held>, bindings);
}

[[noreturn]] inline void throw_unsized() {
    throw size_error("vexlite: a new vector needs a value with a size. Construct it as vector<T>(ctx, n) and "
                     "assign the value, or give the value vx::element_index(n) as its index");
}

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
    // clang-format off
    VEXLITE_DETAIL_COMPOUND(+) VEXLITE_DETAIL_COMPOUND(-) VEXLITE_DETAIL_COMPOUND(*) VEXLITE_DETAIL_COMPOUND(/)
    VEXLITE_DETAIL_COMPOUND(%) VEXLITE_DETAIL_COMPOUND(&) VEXLITE_DETAIL_COMPOUND(|) VEXLITE_DETAIL_COMPOUND(^)
    VEXLITE_DETAIL_COMPOUND(<<) VEXLITE_DETAIL_COMPOUND(>>)
    // clang-format on
#undef VEXLITE_DETAIL_COMPOUND
};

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
    template <detail::assignable_from... Sources>
    tied& operator=(const std::tuple<Sources...>& sources) {
        static_assert(sizeof...(Sources) == sizeof...(Targets),
                      "vexlite: tie needs one value for each target");
        if constexpr (sizeof...(Sources) == sizeof...(Targets)) {
            const auto references = std::apply([](auto&... each) { return std::tie(each...); }, targets_);
            std::apply([&](const auto&... each) { detail::assign(references, each...); }, sources);
        }
        return *this;
    }

private:
    std::tuple<Targets...> targets_;
};

template <target... Targets>
tied<Targets...> tie(Targets&&... targets) {
    return tied<Targets...>(std::forward<Targets>(targets)...);
}

}  // namespace vexlite
