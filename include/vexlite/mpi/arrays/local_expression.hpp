#pragma once

// From an expression of distributed arrays to one of plain views, of the same nodes in the same order.

#include <tuple>
#include <utility>

#include <vexlite/mpi/arrays/row_plan.hpp>
#include <vexlite/mpi/localize.hpp>

namespace vexlite::detail::ranks {

/// Positions that are counted from elsewhere.
template <class Position>
struct mapped_position : Position {
    map_handle map;

    void bind(binding& to) const { Position::bind(to), to.map = map.get(); }
};

template <class E>
concept has_rule = requires {
    &rule_for<typename E::proto_tag>::of;
};

template <class E>
concept distributed_stage = kind_of<E>
== node_kind::stage&& holds_distributed<E>;

template <class E, class = operand_indices<E>>
inline constexpr bool has_distributed_stage = false;
template <class E, long... N>
inline constexpr bool has_distributed_stage<E, std::integer_sequence<long, N...>> =
    distributed_stage<E> || (has_distributed_stage<child_of<E, N>> || ...);

template <class E, long... N>
constexpr bool works_on_arrays(std::integer_sequence<long, N...> /*operands*/) {
    if constexpr (!holds_distributed<E> || slab_leaf<E>) {
        return true;
    } else if constexpr (is_terminal<E>) {
        static_assert(!is_terminal<E>, "vexlite: distributed vectors and distributed arrays cannot be mixed");
        return false;
    } else {
        constexpr bool is_known = !E::root.value.opens_frame() || has_rule<E> || lookup_node<E>;
        static_assert(is_known,
                      "vexlite: this operation does not work across ranks; apply it to a.local(), or assign "
                      "the operand to a plain vx::array, which every rank then has whole");
        if constexpr (is_known)
            return (works_on_arrays<child_of<E, N>>(operand_indices<child_of<E, N>>{}) && ...);
        return false;
    }
}

template <class E>
inline constexpr bool supported_on_arrays = works_on_arrays<E>(operand_indices<E>{});

/// Where the nodes of operand `Which` start among those of `E`.
template <class E, long Which, long... N>
constexpr int start_of(std::integer_sequence<long, N...> /*operands*/) {
    return (0 + ... + (N < Which ? child_of<E, N>::node_count : 0));
}

/// The node `e` with other operands, and as a stage with another setting.
template <class E, class... Operands>
auto with_parts(const E& e, const node_part& own, const Operands&... operands) {
    if constexpr (kind_of<E> == node_kind::stage) {
        const stage_setting& usual = setting_of(e);
        return make_node<typename E::proto_tag>(
            operands..., stage_setting{own.request ? own.request : usual.request, usual.context,
                                       own.map ? own.map : usual.map});
    } else {
        return make_node<typename E::proto_tag>(operands...);
    }
}

/// Without `parts` it keeps the global shapes. That is for the pass over shapes, or for a single rank.
template <class E>
auto localised(const E& e, const node_part* parts) {
    static const node_part unchanged;
    const node_part& own = parts != nullptr ? parts[E::node_count - 1] : unchanged;
    if constexpr (slab_leaf<E>) {
        const auto& leaf = proto::value(e);
        using local = view_terminal<E::root.value.result>;
        return as_expression(own.map ? local{own.memory, own.map}
                                     : local{leaf.held ? leaf.held->memory : nullptr, leaf.map});
    } else if constexpr (E::root.value.is_vector()) {
        return as_expression(view_terminal<E::root.value.result>{
            proto::value(e).memory, own.map ? own.map : make_map(chain_of(proto::value(e)))});
    } else if constexpr (kind_of<E> == node_kind::position) {
        return as_expression(mapped_position<typename E::proto_child0>{proto::value(e), own.map});
    } else if constexpr (is_terminal<E> || kind_of<E> == node_kind::pointer) {
        return e;
    } else {
        const auto operand = [&]<long N>(std::integral_constant<long, N> /*which*/) {
            if constexpr (N < E::root.value.description().frames && !distributed_stage<E>) {
                return proto::child_c<N>(e);
            } else {
                return localised(proto::child_c<N>(e),
                                 parts == nullptr ? parts : parts + start_of<E, N>(operand_indices<E>{}));
            }
        };
        return [&]<long... N>(std::integer_sequence<long, N...>) {
            return with_parts(e, own, operand(std::integral_constant<long, N>())...);
        }
        (operand_indices<E>{});
    }
}

template <class E>
using local_expression = decltype(localised(std::declval<const E&>(), nullptr));

template <class E>
node_source* collect_sources(const E& e, node_source* next) {
    if constexpr (slab_leaf<E>) {
        next->memory = proto::value(e).held;
    } else if constexpr (holds_distributed<E>) {
        with_operands(e, [&](const auto&... each) { ((next = collect_sources(each, next)), ...); });
        if constexpr (distributed_stage<E>) next->rule_of = rule_for<typename E::proto_tag>::of;
    } else {
        next += E::node_count - 1;
    }
    return next + 1;
}

/// A plain target, or a distributed one as the view that has its global shape.
template <class Target>
decltype(auto) bindable(Target& target) {
    if constexpr (distributed_value<Target>) {
        return array_view<host_type<Target::leaf.result>>({{}, target.map});
    } else {
        return target;
    }
}

/// It makes the checks that the statement would get on one device.
template <class... Targets, class... Sources>
row_graph graph_of(std::tuple<Targets&...> targets, const Sources&... sources) {
    using checked =
        statement<assignment_to<std::remove_reference_t<decltype(bindable(std::declval<Targets&>()))>,
                                local_expression<Sources>>...>;
    std::array<binding, checked::node_count> bindings;
    std::array<node_source, checked::node_count> found;
    std::size_t at = 0;
    const auto add = [&]<class Target, class Source>(Target& target, const Source& source,
                                                     const auto& global) {
        bind_value(global, &bindings[at]);
        collect_sources(source, &found[at]);
        at += Source::node_count;
        if constexpr (distributed_value<Target>) found[at].memory = target.held;
        bindable(target).bind_target(bindings[at++]);
    };
    // The bindings point into temporaries, which last to the end of this one expression.
    return std::apply(
        [&](Targets&... each) {
            return (add(each, sources, localised(sources, nullptr)), ...,
                    row_graph(checked::nodes, bindings, found));
        },
        targets);
}

}  // namespace vexlite::detail::ranks
