#pragma once

// Where the core hands over a statement, a reduction or a shape of which a part is a distributed array.

#include <tuple>
#include <utility>

#include <vexlite/mpi/arrays/staged.hpp>
#include <vexlite/mpi/statement.hpp>

namespace vexlite::detail::ranks {

/// Memory of its own. It is lost until it is written.
template <type T>
slab_terminal<T> new_array(world& ranks, const extents& shape) {
    const slab_terminal<T> made = {
        {}, make_handle<slab>(ranks, kind_for<T>, rows_of_all(ranks, shape)), checked_map(shape)};
    ranks.attempt([&] { made.held->memory = allocate(ranks.context(), T, made.held->own().size); });
    made.held->is_lost = true;
    return made;
}

template <class... Values>
world& world_in(const Values&... values) {
    world_search search;
    (search.look_in(as_expression(values)), ...);
    checked_size(search, false, [] { return 1; });
    return *search.found;
}

/// Calls `attempt` with the sources and, if that is false, with their stages evaluated.
template <class Attempt, class... Sources>
void fused_or_staged(world& ranks, const Attempt& attempt, const handle<slab>& destination,
                     const Sources&... sources) {
    if (attempt(sources...)) return;
    if constexpr ((has_distributed_stage<Sources> || ...))
        std::apply(attempt, std::tuple{staged(ranks, sources, destination)...});
}

/// The memory of a target that a transform may write by itself.
template <type T, class Source>
handle<slab> destination_for(const std::tuple<slab_terminal<T>>& only, const Source& source) {
    if constexpr (is_same_text<Source::root.value.stage, &transform_text> && Source::root.value.result == T) {
        const slab_terminal<T>& target = std::get<0>(only);
        const std::uint64_t size = make_geometry(options_of<fft_call>(source), unsized).output_size;
        if (target.is_whole() && setting_of(source).map->chain == target.map->chain &&
            size == target.held->size())
            return target.held;
    }
    return {};
}

handle<slab> destination_for(const auto&... /*others*/) { return {}; }

template <type... T, class... Sources>
void assign_slabs(world& ranks, const std::tuple<slab_terminal<T>...>& targets, const Sources&... sources) {
    const auto settle = [&](bool has_failed) {
        const auto mark = [&](const auto& each) {
            if (has_failed || (each.held->is_lost && each.map->chain[0].size() == each.held->size()))
                each.held->is_lost = has_failed;
        };
        std::apply([&](const auto&... each) { (mark(each), ...); }, targets);
    };
    const handle<slab> destination = ranks.size() > 1 ? destination_for(targets, sources...) : nullptr;
    const auto attempt = [&]<class... Given>(const Given&... given) {
        if constexpr ((slab_leaf<Given> && ...)) {
            if (destination && ((proto::value(given).held == destination) && ...)) return true;
        }
        return try_assign(ranks, targets, given...);
    };
    const std::uint64_t refusals = ranks.refusals;
    try {
        fused_or_staged(ranks, attempt, destination, sources...);
    } catch (...) {
        // A refusal comes before anything is written.
        if (ranks.refusals == refusals) settle(true);
        throw;
    }
    settle(ranks.has_failed());
}

/// Every rank gets all of the values.
template <class... Targets, class... Sources>
void assign_whole(world& ranks, std::tuple<Targets&...> targets, const Sources&... sources) {
    const auto gather = [&](const auto&... given) {
        row_graph graph = checked_graph(ranks, targets, given...);
        const auto write = [&](const auto&... parts) { detail::assign(targets, parts...); };
        try_visit(ranks, graph, {0, std::vector(ranks.size(), between(0, rows_in(graph.shape)))}, write,
                  given...);
        if (rows_in(graph.shape) == 0) ranks.attempt([&] { write(localised(given, nullptr)...); });
    };
    std::apply(gather, std::tuple{staged(ranks, sources)...});
    // A plain array cannot be marked as lost.
    ranks.agree(purpose_of(0, "whole"));
}

/// The reductions in `sources`, of all ranks, and the shape that they reduce.
template <class... Sources>
std::pair<folder, extents> reduce_arrays(world& ranks, const Sources&... sources) {
    std::optional<std::pair<folder, extents>> totals;
    const auto attempt = [&]<class... Given>(const Given&... given) {
        std::tuple unused{local_scalar<fetched_type<Given>>()...};
        row_graph graph = std::apply(
            [&](auto&... each) { return checked_graph(ranks, std::tie(each...), given...); }, unused);
        const std::uint64_t size = product_of(graph.shape);
        ranks.insist([&] { reducible<Given...>(size); });
        // Positions count in the order of the ranks.
        const bool counts = std::any_of(graph.nodes.begin(), graph.nodes.end(), [](const node& n) {
            return n.kind == node_kind::reduce && finds_position(n.folds);
        });
        const division parts = counts ? by_rows(ranks, graph.shape) : nearest_division(ranks, graph);
        const auto partials_in = [](const auto&... each) {
            return joined(std::tuple{std::tuple<>(), partials_of(each, std::identity())...});
        };
        using partials = decltype(partials_in(localised(given, nullptr)...));
        payload own = {};
        const auto reduce = [&](const auto&... each) {
            own = packed(std::apply([](const auto&... part) { return detail::fetch(part...).values; },
                                    partials_in(each...)));
        };
        if (ranks.size() == 1) {
            ranks.attempt([&] { reduce(localised(given, nullptr)...); });
        } else if (size > 0 && !try_visit(ranks, graph, parts, reduce, given...)) {
            return false;
        }
        const std::uint64_t width = graph.shape.empty() ? 1 : per_row(size, graph.shape[parts.axis]);
        totals.emplace(folder(scaled(parts.indices, width),
                              ranks.agree(purpose_of_reducing(std::type_identity<partials>(), size), own)),
                       graph.shape);
        return true;
    };
    fused_or_staged(ranks, attempt, {}, sources...);
    return *std::move(totals);
}

struct array_entry_points : entry_points {
    template <class E>
    static auto with_global_shapes(const E& e) {
        if constexpr (supported_on_arrays<E>) {
            return localised(e, nullptr);
        } else {
            return element_index();
        }
    }

    template <class... Targets, class... Sources>
    static void assign(std::tuple<Targets&...> targets, const Sources&... sources) {
        constexpr bool are_whole = (!distributed<Targets> && ...);
        constexpr bool suit = ((distributed_array<Targets> || is_scalar<Targets>)&&...) || are_whole;
        static_assert(suit, "vexlite: the targets of a statement on distributed arrays are all such arrays, "
                            "or all plain; a vx::mpi::vector cannot be mixed with them");
        constexpr bool shares_name =
            ((is_scalar<Targets> && borrows_name(nodes_of<expression_of<Sources>>)) || ...);
        static_assert(!shares_name, "vexlite: across ranks a reduction cannot share a name from vx::let with "
                                    "an array's value; name the value with auto");
        using checked = statement<assignment_to<Targets, Sources>...>;
        if constexpr (suit && !shares_name && (supported_on_arrays<expression_of<Sources>> && ...) &&
                      reductions_feed_scalars(checked::nodes) && scalars_get_single_values(checked::nodes)) {
            std::apply(
                [&](Targets&... each) {
                    assign_pairs(world_in(each..., sources...), std::tuple<Targets&, expression_of<Sources>>(
                                                                    each, as_expression(sources))...);
                },
                targets);
        }
    }

    template <class Result, class... Reductions>
    static void fetch(Result& result, const Reductions&... reductions) {
        if constexpr ((supported_on_arrays<Reductions> && ...)) {
            world& ranks = world_in(reductions...);
            if (ranks.size() == 1)
                return ranks.insist([&] { result = detail::fetch(localised(reductions, nullptr)...); });
            auto [totals, shape] = reduce_arrays(ranks, reductions...);
            result = {decltype(result.values){totals.template next<Reductions>()...}, product_of(shape)};
        }
    }

private:
    template <class Target>
    static constexpr bool is_scalar = kind_of<expression_of<Target>> == node_kind::device_scalar;

    template <class Target>
    static void check_beside(const Target& target, const extents& reduced) {
        if constexpr (!is_scalar<Target>) {
            if (!target.empty()) check_equal_shapes(shape_of(target), reduced);
        }
    }

    /// Calls `visit(targets, sources...)` for the pairs whose targets are scalars, or for the others, if any.
    template <bool OfScalars, class Visit, class... Targets, class... Sources>
    static void with_some(const Visit& visit, const std::tuple<Targets&, Sources>&... pairs) {
        const auto pick = [&]<bool Takes>(auto& part) {
            if constexpr (Takes) {
                return std::tie(part);
            } else {
                return std::tuple();
            }
        };
        if constexpr (((is_scalar<Targets> == OfScalars) || ...)) {
            const auto targets = std::tuple_cat(
                pick.template operator()<is_scalar<Targets> == OfScalars>(std::get<0>(pairs))...);
            std::apply([&](const auto&... each) { visit(targets, each...); },
                       std::tuple_cat(
                           pick.template operator()<is_scalar<Targets> == OfScalars>(std::get<1>(pairs))...));
        }
    }

    /// Reductions come first and scalars last, so that every source reads old values.
    template <class... Targets, class... Sources>
    static void assign_pairs(world& ranks, const std::tuple<Targets&, Sources>&... pairs) {
        const auto assign_arrays = [&] {
            with_some<false>(
                [&](auto targets, const auto&... sources) { assign_arrays_in(ranks, targets, sources...); },
                pairs...);
        };
        const auto around_arrays = [&]<class... Given>(auto scalars, const Given&... sources) {
            const auto finish = [&](const auto&... values) {
                assign_arrays();
                ranks.insist([&] { detail::assign(scalars, values...); });
            };
            if constexpr ((holds_distributed<Given> || ...)) {
                std::pair<folder, extents> totals = reduce_arrays(ranks, sources...);
                ranks.insist([&] { (check_beside(std::get<0>(pairs), totals.second), ...); });
                std::apply(finish, std::tuple{totals.first.filled_in(sources)...});
            } else {
                finish(sources...);
            }
        };
        (is_scalar<Targets> || ...) ? with_some<true>(around_arrays, pairs...) : assign_arrays();
    }

    template <class... Targets, class... Sources>
    static void assign_arrays_in(world& ranks, std::tuple<Targets&...> targets, const Sources&... sources) {
        if constexpr ((!distributed<Targets> && ...)) {
            assign_whole(ranks, targets, sources...);
        } else {
            std::apply(
                [&](Targets&... each) {
                    assign_adopting(ranks, std::tuple(each.terminal()...),
                                    std::index_sequence_for<Targets...>(), targets, sources...);
                },
                targets);
        }
    }

    /// An empty array takes the shape of the other targets, or else of the values, once nothing can throw.
    template <detail::type... T, std::size_t... J, class... Targets, class... Sources>
    static void assign_adopting(world& ranks, std::tuple<slab_terminal<T>...> leaves,
                                std::index_sequence<J...> /*targets*/, std::tuple<Targets&...> targets,
                                const Sources&... sources) {
        const bool adopts[] = {
            (!requires { typename Targets::terminal_type; } && std::get<J>(targets).empty())...};
        if ((adopts[J] || ...)) {
            std::optional<extents> shape;
            const auto widen = [&](const std::optional<extents>& other) {
                shape = !other ? shape : shape ? broadcast_shapes(*shape, *other) : *other;
            };
            ranks.insist([&] {
                (widen(adopts[J] ? find_shape(sources) : shape_of(std::get<J>(leaves).map->chain[0])), ...);
            });
            if (!shape) return;
            // As on one device, it keeps a shape that the value broadcasts to.
            const auto renew = [&]<detail::type Element>(slab_terminal<Element>& leaf) {
                if (!leaf.held || !stretches_to(*shape, shape_of(leaf.map->chain[0])))
                    leaf = new_array<Element>(ranks, *shape);
            };
            ((adopts[J] ? renew(std::get<J>(leaves)) : void()), ...);
        }
        assign_slabs(ranks, leaves, sources...);
        ((adopts[J] ? std::get<J>(targets).adopt(std::get<J>(leaves)) : void()), ...);
    }
};

}  // namespace vexlite::detail::ranks

namespace vexlite::detail {

template <class... Parts>
requires(ranks::distributed_array<Parts> || ...) struct across_ranks<Parts...> : ranks::array_entry_points {
};

}  // namespace vexlite::detail
