#pragma once

// Statements on distributed arrays, as one kernel for each piece.

#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include <vexlite/mpi/arrays/local_expression.hpp>

namespace vexlite::detail::ranks {

/// All ranks make the same checks, and so refuse alike.
template <class... Targets, class... Sources>
row_graph checked_graph(world& ranks, std::tuple<Targets&...> targets, const Sources&... sources) {
    std::optional<row_graph> graph;
    ranks.insist([&] { graph = graph_of(targets, sources...); });
    return *std::move(graph);
}

/// Whether it uses a name from `let` that it does not declare.
constexpr bool borrows_name(node_list nodes) {
    const auto has = [&](node_kind kind) {
        return std::any_of(nodes.begin(), nodes.end(), [&](const node& n) { return n.kind == kind; });
    };
    return has(node_kind::name) && !has(node_kind::declaration);
}

inline job job_for(const row_graph& graph, int k) {
    const row_graph::vertex& target = graph.vertices[k];
    const auto parts =
        target.chain.size() == 1 ? division_of(target.chain[0], target.memory->held) : std::nullopt;
    if (!parts)
        throw unsupported_error("vexlite: this reshaped target has no axis along which the ranks divide it; "
                                "reshape the value instead");
    for (int earlier = graph.nodes[k].first - 1; earlier >= 0; earlier = graph.nodes[earlier].first - 1) {
        if (graph.vertices[earlier].memory != target.memory) continue;
        const layout &a = target.chain[0], &b = graph.vertices[earlier].chain.back();
        if (a.lowest() < b.lowest() + b.span() &&
            step_sum().add(a.axes).add(b.axes).reaches(b.lowest() + b.span() - 1 - a.lowest()))
            throw_targets_overlap();
    }
    return {{graph.nodes[k].first, k + 1}, *parts};
}

/// One for all assignments if their targets are divided alike, and otherwise one for each.
inline std::vector<job> jobs_for(const row_graph& graph) {
    std::vector<job> jobs;
    for (int k = length_of(graph.nodes) - 1; k >= 0; k = graph.nodes[k].first - 1)
        jobs.insert(jobs.begin(), job_for(graph, k));
    if (std::all_of(jobs.begin(), jobs.end(), [&](const job& each) { return each.parts == jobs[0].parts; }))
        return {{{0, graph.nodes.size()}, jobs[0].parts}};
    for (const job& each : jobs) {
        if (borrows_name(graph.nodes.subspan(host_size(each.nodes.first), host_size(each.nodes.size()))))
            throw unsupported_error("vexlite: these targets lie on different ranks, so they cannot share a "
                                    "name from vx::let; name the value with auto");
    }
    return jobs;
}

/// Each rank computes the elements of the targets that it holds. False if stages must first be evaluated.
template <type... T, class... Sources>
bool try_assign(world& ranks, std::tuple<slab_terminal<T>...> targets, const Sources&... sources) {
    constexpr std::size_t count = sizeof...(T);
    const std::tuple<const Sources&...> values(sources...);
    const auto assign_some = [&]<std::size_t... J>(const node_part* parts,
                                                   std::index_sequence<J...> /*assignments*/) {
        const auto start = [&](std::size_t which, int skipped) {
            constexpr int lengths[] = {(Sources::node_count + 1)...};
            return parts == nullptr ? parts : parts + std::accumulate(lengths, lengths + which, skipped);
        };
        std::tuple views{
            array_view<host_type<std::tuple_element_t<J, decltype(targets)>::leaf.result>>(proto::value(
                localised(as_expression(std::get<J>(targets)),
                          start(J, std::tuple_element_t<J, std::tuple<Sources...>>::node_count))))...};
        std::apply(
            [&](auto&... each) {
                detail::assign(std::tie(each...), localised(std::get<J>(values), start(J, 0))...);
            },
            views);
    };
    if (ranks.size() == 1)
        return ranks.insist([&] { assign_some(nullptr, std::make_index_sequence<count>()); }), true;

    row_graph graph = std::apply(
        [&](auto&... each) { return checked_graph(ranks, std::tie(each...), sources...); }, targets);
    if (product_of(graph.shape) == 0) return true;
    std::vector<job> jobs;
    ranks.insist([&] { jobs = jobs_for(graph); });
    return row_plan(ranks, graph, jobs).run(true, [&](std::size_t which, const node_part* parts) {
        if (jobs.size() == 1) return assign_some(parts, std::make_index_sequence<count>());
        [&]<std::size_t... J>(std::index_sequence<J...>) {
            ((J == which ? assign_some(parts, std::index_sequence<J>()) : void()), ...);
        }
        (std::make_index_sequence<count>());
    });
}

inline division by_rows(const world& ranks, const extents& shape) {
    return {0, ranks.blocks().of_all(rows_in(shape))};
}

/// For a statement without a distributed target: the division of its largest operand.
inline division nearest_division(const world& ranks, const row_graph& graph) {
    division best = by_rows(ranks, graph.shape);
    std::uint64_t largest = 0;
    for (int k = 0; k < length_of(graph.nodes); ++k) {
        const row_graph::vertex& own = graph.vertices[k];
        if (graph.nodes[k].frame >= 0 || own.chain.size() != 1 || !(own.memory || own.rule)) continue;
        const std::uint64_t size = without_repeats(own.chain[0]).size();
        const auto parts = division_of(
            own.chain[0], own.memory ? own.memory->held : ranks.blocks().of_all(own.rule->rows, own.width));
        if (parts && size > largest) best = *parts, largest = size;
    }
    return best;
}

/// Calls `visit` with this rank's part of each source, if it has any. False as for `try_assign`.
template <class Visit, class... Sources>
bool try_visit(world& ranks, row_graph& graph, const division& parts, const Visit& visit,
               const Sources&... sources) {
    return row_plan(ranks, graph, {{{0, graph.nodes.size()}, parts}})
        .run(false, [&](std::size_t /*job*/, const node_part* next) {
            std::apply(visit, std::tuple{localised(sources,
                                                   std::exchange(next, next + Sources::node_count + 1))...});
        });
}

/// For values that have no target. They are broadcast to `shape`.
template <class... Sources>
row_graph graph_over(world& ranks, const extents& shape, const Sources&... sources) {
    std::tuple unused{array_view<value_type_t<Sources>>({{}, dense_map(shape)})...};
    return std::apply([&](auto&... each) { return checked_graph(ranks, std::tie(each...), sources...); },
                      unused);
}

/// The same as a dense array of `T` that is divided by rows. It has no distributed stage.
template <type T, class E>
slab_terminal<T> evaluated(world& ranks, const E& e) {
    if constexpr (std::same_as<E, expression_of<slab_terminal<T>>>) {
        if (proto::value(e).is_whole())
            return ranks.attempt([&] { check_not_lost(proto::value(e).held->is_lost); }), proto::value(e);
    }
    const slab_terminal<T> made = scratch_array<T>(ranks, shape_of(e));
    try_assign(ranks, std::tuple(made), e);
    return made;
}

}  // namespace vexlite::detail::ranks
