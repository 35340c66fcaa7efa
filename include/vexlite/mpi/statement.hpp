#pragma once

// Running a statement or a reduction of which a part is distributed.

#include <memory>
#include <tuple>
#include <utility>

#include <vexlite/assignment.hpp>
#include <vexlite/codegen/overlap.hpp>
#include <vexlite/mpi/localize.hpp>
#include <vexlite/mpi/partials.hpp>
#include <vexlite/reductions.hpp>

namespace vexlite::detail::ranks {

/// A distributed target. An empty one gets its new share only once no round can throw any more, so that its
/// size stays the same on all ranks.
template <element T, class Source>
struct vector_assignment {
    static constexpr bool is_vector = true;
    using source_type = Source;
    handle<share<T>>& slot;
    const Source& source;
    handle<share<T>> fresh = {};

    bool adopts_size() const { return slot == nullptr || slot->size == 0; }
    share<T>& written() const { return fresh ? *fresh : *slot; }
    bool writes_to(const void* other) const { return &slot == other; }
};

template <class Scalar, class Source>
struct scalar_assignment {
    static constexpr bool is_vector = false;
    using source_type = Source;
    Scalar& target;
    const Source& source;
};

template <class Target, class Source>
auto assignment_of(Target& target, const Source& source) {
    if constexpr (distributed<Target>) {
        return vector_assignment<typename Target::value_type, Source>{target.held(), source};
    } else {
        return scalar_assignment<Target, Source>{target, source};
    }
}

/// Runs the checks of a statement that all ranks make alike, and returns its global size.
template <std::invocable Measure>
std::uint64_t checked_size(const world_search& search, bool communicates, const Measure& measure_all) {
    std::uint64_t size = 0;
    const auto check = [&] {
        if (search.found_two) {
            throw argument_error(
                "vexlite: one statement uses two distributed contexts; copy through the host, or "
                "share one context");
        }
        size = measure_all();
        if (search.found == nullptr && size > 0) {
            throw argument_error("vexlite: nothing in the statement has a distributed context; construct a "
                                 "vector or array with one, or use element_index(world, n)");
        }
    };
    if (search.found == nullptr) {
        check();
    } else {
        communicates ? search.found->insist_together(check) : search.found->insist(check);
    }
    return size;
}

template <class... Sources>
std::uint64_t reducible(std::uint64_t size) {
    if (size == unsized && (has_reduction<Sources> || ...))
        throw size_error("vexlite: a reduction needs an operand with a size, as element_index(world, n) has");
    if (size == 0 && (has_extreme<Sources> || ...))
        throw size_error("vexlite: 0 elements have no minimum or maximum; at least 1 is needed");
    return size == unsized ? 0 : size;
}

template <class... Targets, class... Sources>
void assign_locally(std::tuple<Targets&...> targets, const std::tuple<Sources...>& sources) {
    std::apply([&](const Sources&... each) { detail::assign(targets, each...); }, sources);
}

template <class... Partials>
using values_of = std::tuple<host_type<fetched_type<Partials>>...>;

/// A rank that holds nothing skips its part, as it has no minimum to offer.
template <class... Partials>
payload reduce_block(world& ranks, const std::tuple<Partials...>& partials, std::uint64_t size) {
    values_of<Partials...> values = {};
    if (ranks.own_block(size).size > 0) {
        ranks.attempt([&] {
            values = std::apply([](const auto&... each) { return detail::fetch(each...).values; }, partials);
        });
    }
    return packed(values);
}

template <class Partials>
folder totals_of(world& ranks, const Partials& /*partials*/, std::uint64_t size, const payload& own) {
    return {ranks.blocks().of_all(size),
            ranks.agree(purpose_of_reducing(std::type_identity<Partials>(), size), own)};
}

template <class... Assignments>
class statement_across_ranks {
    static constexpr bool talks = (communicates<typename Assignments::source_type> || ...);
    static constexpr bool reduces = (has_reduction<typename Assignments::source_type> || ...);
    static constexpr bool has_vectors = (Assignments::is_vector || ...);

public:
    explicit statement_across_ranks(Assignments... assignments) : assignments_(std::move(assignments)...) {}

    void run() {
        if (!check()) return;
        each_vector([&]<element T, class Source>(vector_assignment<T, Source>& each) {
            if (each.adopts_size()) each.fresh = make_handle<share<T>>(world_->shared_from_this(), size_);
        });
        try {
            evaluate();
        } catch (...) {
            each_vector([](auto& each) { each.written().is_lost = true; });
            throw;
        }
        each_vector([&](auto& each) {
            each.written().is_lost = world_->has_failed();
            if (each.fresh) each.slot.swap(each.fresh);
        });
    }

private:
    template <class Visit>
    void each_assignment(const Visit& visit) {
        std::apply([&](auto&... each) { (visit(each), ...); }, assignments_);
    }

    template <class Visit>
    void each_vector(const Visit& visit) {
        each_assignment([&]<class Each>(Each& each) {
            if constexpr (Each::is_vector) visit(each);
        });
    }

    /// Joins the tuples that `part` makes of the assignments to vectors, or of those to scalars.
    template <bool OfVectors, class Part>
    auto collect(const Part& part) {
        const auto part_or_none = [&]<class Each>(Each& each) {
            if constexpr (Each::is_vector == OfVectors) {
                return part(each);
            } else {
                return std::tuple<>();
            }
        };
        return std::apply(
            [&](auto&... each) {
                return joined(std::tuple{std::tuple<>(), part_or_none(each)...});
            },
            assignments_);
    }

    /// False if there is nothing to do, as no vector has a context.
    bool check() {
        world_search search;
        each_assignment([&](const auto& each) { search.look_in(each.source); });
        each_vector([&](const auto& each) {
            if (!each.adopts_size()) search.note(each.slot->owner.get());
        });
        each_vector([&](const auto& each) {
            if (search.found == nullptr && each.slot) search.note(each.slot->owner.get());
        });
        size_ = checked_size(search, talks, [&] {
            std::uint64_t size = unsized;
            each_assignment([&](const auto& each) { size = common_size(size, measure(each.source)); });
            each_vector([&](const auto& each) {
                if (!each.adopts_size()) size = common_size(size, each.slot->size);
                int writers = 0;
                each_vector([&](const auto& other) { writers += other.writes_to(&each.slot) ? 1 : 0; });
                if (writers > 1) throw_targets_overlap();
            });
            if (!(Assignments::is_vector && ...) && search.found == nullptr) {
                throw argument_error(
                    "vexlite: a scalar is assigned from a distributed vector that has no context "
                    "yet; construct the vector with one");
            }
            return reducible<typename Assignments::source_type...>(size);
        });
        world_ = search.found;
        return world_ != nullptr;
    }

    void evaluate() {
        localizer rewrite(*world_);
        world_->attempt([&] { each_vector([](auto& each) { each.written().prepare_for_writing(); }); });
        if constexpr (talks) {
            if (world_->size() == 1) return evaluate_whole(rewrite);
        }
        if constexpr (sizeof...(Assignments) == 1 && has_vectors) {
            evaluate_one(std::get<0>(assignments_), rewrite);
        } else {
            evaluate_tied(rewrite);
        }
    }

    void evaluate_whole(localizer& rewrite) {
        const auto target_of = []<class Each>(Each & each) -> auto& {
            if constexpr (Each::is_vector) {
                return each.written().local;
            } else {
                return each.target;
            }
        };
        std::apply(
            [&](auto&... each) {
                const std::tuple sources{rewrite.whole(each.source)...};
                world_->attempt([&] { assign_locally(std::tie(target_of(each)...), sources); });
            },
            assignments_);
        world_->agree({});
    }

    template <element T, class Source>
    void evaluate_one(vector_assignment<T, Source>& only, localizer& rewrite) {
        share<T>& target = only.written();
        const auto write = [&](const auto& local) {
            world_->attempt([&] { detail::assign(std::tie(target.local), local); });
        };
        if constexpr (collective_node<Source> && Source::root.value.result == stored_type<T>) {
            // The last step writes the target itself where it can, which saves a pass.
            const memory_handle result = rewrite.evaluate(only.source, target.memory());
            if (result != target.memory()) write(local_array<stored_type<T>>{result});
        } else {
            write(rewrite.on_block(only.source, size_));
        }
    }

    void evaluate_tied(localizer& rewrite) {
        const auto vectors = collect<true>([](auto& each) { return std::tie(each.written().local); });
        const auto values =
            collect<true>([&](auto& each) { return std::tuple(rewrite.on_block(each.source, size_)); });
        const auto scalars = collect<false>([](auto& each) { return std::tie(each.target); });
        if constexpr (reduces) {
            const auto partials =
                collect<false>([&](auto& each) { return partials_of(each.source, rewrite, size_); });
            const payload own = write_and_reduce(vectors, values, partials);
            folder totals = totals_of(*world_, partials, size_, own);
            assign_scalars(scalars, collect<false>([&](auto& each) {
                               return std::tuple(totals.filled_in(each.source));
                           }));
        } else {
            world_->attempt([&] { assign_locally(vectors, values); });
            assign_scalars(scalars, collect<false>([](auto& each) { return std::tuple(each.source); }));
        }
    }

    /// One local pass does the updates and the partial reductions.
    template <class Vectors, class Values, class... Partials>
    payload write_and_reduce(const Vectors& vectors, const Values& values,
                             const std::tuple<Partials...>& partials) {
        if constexpr (has_vectors) {
            values_of<Partials...> results = {};
            if (world_->own_block(size_).size == 0) return packed(results);
            std::tuple slots{
                local_scalar<fetched_type<Partials>>{world_->lease(fetched_type<Partials>, 1)}...};
            world_->attempt([&] {
                std::apply(
                    [&](auto&... slot) {
                        assign_locally(std::tuple_cat(vectors, std::tie(slot...)),
                                       std::tuple_cat(values, partials));
                        std::apply(
                            [&](auto&... result) { (read_elements(*slot.memory, 0, 1, &result), ...); },
                            results);
                    },
                    slots);
            });
            return packed(results);
        } else {
            return reduce_block(*world_, partials, size_);
        }
    }

    /// A plain scalar cannot be marked as lost, so an error here does not wait for the next round.
    template <class Scalars, class Values>
    void assign_scalars(const Scalars& scalars, const Values& values) {
        if constexpr (std::tuple_size_v<Scalars> != 0)
            world_->insist([&] { assign_locally(scalars, values); });
    }

    std::tuple<Assignments...> assignments_;
    world* world_ = nullptr;
    std::uint64_t size_ = 0;
};

template <class Target>
concept rank_target = distributed<Target> ||(kind_of<expression_of<Target>> == node_kind::device_scalar);

struct entry_points : std::true_type {
    template <class... Targets, class... Sources>
    static void assign(std::tuple<Targets&...> targets, const Sources&... sources) {
        static_assert(
            (rank_target<Targets> && ...),
            "vexlite: plain and distributed vectors cannot be mixed; assign to a vx::mpi::vector, or use "
            "x.local() or vx::mpi::gather");
        // Naming the statement makes the checks that it would get on one device.
        using nodes = statement<assignment_to<Targets, Sources>...>;
        if constexpr ((rank_target<Targets> && ...) && (supported<expression_of<Sources>> && ...) &&
                      reductions_feed_scalars(nodes::nodes) && scalars_get_single_values(nodes::nodes)) {
            std::apply(
                [&](Targets&... each) {
                    statement_across_ranks(assignment_of(each, as_expression(sources))...).run();
                },
                targets);
        }
    }

    template <class Result, class... Reductions>
    static void fetch(Result& result, const Reductions&... reductions) {
        if constexpr ((supported<Reductions> && ...)) {
            world_search search;
            (search.look_in(reductions), ...);
            const std::uint64_t size = checked_size(search, true, [&] {
                std::uint64_t common = unsized;
                ((common = common_size(common, measure(reductions))), ...);
                return reducible<Reductions...>(common);
            });
            if (search.found != nullptr) fetch_from(*search.found, size, result, reductions...);
        }
    }

    template <class E>
    static index_expression with_global_shapes(const E& /*e*/) {
        distributed_leaf<E>::refuse();
        return element_index();
    }

    /// For a check made while `e` is built on. A rank that threw alone would skip a call that the others
    /// make.
    template <device_value E, std::invocable Check>
    static void refuse_together(const E& e, const Check& check) {
        world_search search;
        search.look_in(as_expression(e));
        search.found != nullptr ? search.found->insist_together(check) : check();
    }

private:
    template <class Result, class... Reductions>
    static void fetch_from(world& ranks, std::uint64_t size, Result& result,
                           const Reductions&... reductions) {
        localizer rewrite(ranks);
        if (ranks.size() == 1) {
            const auto fetch_whole = [&](const auto&... each) {
                ranks.attempt([&] { result = detail::fetch(each...); });
            };
            fetch_whole(rewrite.whole(reductions)...);
            ranks.agree({});
            return;
        }
        const auto partials = joined(std::tuple{std::tuple<>(), partials_of(reductions, rewrite, size)...});
        const payload own = reduce_block(ranks, partials, size);
        folder totals = totals_of(ranks, partials, size, own);
        result = {decltype(result.values){totals.next<Reductions>()...}, size};
    }
};

}  // namespace vexlite::detail::ranks

namespace vexlite::detail {

template <class... Parts>
requires((ranks::distributed<Parts> || ...) &&
         !(ranks::distributed_array<Parts> || ...)) struct across_ranks<Parts...> : ranks::entry_points {
};

}  // namespace vexlite::detail
