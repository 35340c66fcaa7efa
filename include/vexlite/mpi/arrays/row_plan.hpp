#pragma once

// Running one rank's part of a statement.
//
// The part is cut into pieces: an interior that needs no other rank, and runs while the halos travel, and
// what lies on either side. A leaf reads its array's own memory where it can, and otherwise a buffer of
// strips. Every rank works out what all ranks need, so none has to ask.

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include <vexlite/mpi/arrays/regrouping.hpp>
#include <vexlite/mpi/arrays/row_graph.hpp>
#include <vexlite/mpi/relocation.hpp>

namespace vexlite::detail::ranks {

/// What a node is bound to in one piece.
struct node_part {
    memory_handle memory = {};
    map_handle map = {};
    std::shared_ptr<const stage> request = {};
};

class row_plan {
public:
    /// Evaluates a piece of one job, given a part for each node of the statement.
    using runner = std::function<void(std::size_t job, const node_part* parts)>;

    row_plan(world& ranks, row_graph& graph, std::vector<job> jobs)
        : world_(ranks), graph_(graph), jobs_(std::move(jobs)) {}

    /// False, on all ranks and before anything is done, if the statement's stages must first be evaluated.
    bool run(bool may_cut, const runner& evaluate) {
        const auto follows = [&](const job& work) { return graph_.stages_follow(work); };
        if (!std::all_of(jobs_.begin(), jobs_.end(), follows) || !survey(may_cut)) return false;
        world_.attempt([&] { check_readable(); });
        if (regroup_leaves()) survey(may_cut);
        const bool communicates = !strips_.empty();
        const purpose intent = purpose_of(product_of(graph_.shape), "halo", needs_.first, needs_.second);

        const std::vector<piece> pieces = own_pieces(may_cut);
        for (const piece& each : pieces) add_own_strips(each, &each == pieces.data());
        std::deque<relocation> moves;
        for (strips& each : strips_) each.start(moves);
        const auto run_pieces = [&](bool are_local) {
            for (const piece& each : pieces) {
                if (each.is_local == are_local)
                    world_.attempt(
                        [&] { evaluate(each.job, parts_for(each, &each == pieces.data()).data()); });
            }
        };
        run_pieces(true);
        if (communicates) world_.agree(intent);
        for (relocation& each : moves) each.deliver();
        run_pieces(false);
        return true;
    }

private:
    struct piece {
        std::size_t job;
        interval part;
        bool is_local;
    };

    /// The runs of one array that each rank copies or receives, and this rank's buffer of them.
    struct strips {
        handle<slab> of;
        std::vector<std::vector<interval>> wanted;
        memory_handle buffer = {};

        void start(std::deque<relocation>& moves) {
            world& ranks = *of->owner;
            for (std::vector<interval>& runs : wanted) unite(runs);
            std::uint64_t size = 0;
            for (const interval& run : wanted[ranks.rank()]) size += run.size();
            buffer = ranks.lease(of->kind.element, size);
            moves.emplace_back(
                ranks, of->memory, of->held, [&](int rank) { return wrapped(wanted[rank], of->size()); },
                buffer);
        }

        /// The element that would be at the start of the buffer, seen from the run that holds these.
        std::int64_t origin_for(const interval& elements) const {
            std::int64_t skipped = 0;
            auto run = wanted[of->owner->rank()].begin();
            for (; !run->contains(elements); ++run) skipped += run->end - run->first;
            return run->first - skipped;
        }
    };

    static std::vector<block> wrapped(const std::vector<interval>& runs, std::uint64_t size) {
        std::vector<block> blocks;
        for (const interval& run : runs) {
            for (std::int64_t at = run.first; at < run.end;
                 at += static_cast<std::int64_t>(blocks.back().size)) {
                const std::uint64_t first = at - floor_of(at, static_cast<std::int64_t>(size)) * size;
                blocks.push_back(between(first, std::min<std::uint64_t>(first + (run.end - at), size)));
            }
        }
        return blocks;
    }

    strips& strips_of(const handle<slab>& memory) {
        const auto found = std::find_if(strips_.begin(), strips_.end(),
                                        [&](const strips& each) { return each.of == memory; });
        return found != strips_.end()
                   ? *found
                   : strips_.emplace_back(strips{memory, std::vector<std::vector<interval>>(world_.size())});
    }

    /// The greatest count up to `most` that `holds`, if smaller ones do too.
    template <std::predicate<std::int64_t> Holds>
    static std::int64_t greatest(std::int64_t most, const Holds& holds) {
        std::int64_t good = 0;
        // Most parts are whole, or lack a row at an end.
        for (std::int64_t bad = most + 1, tries = 0; bad - good > 1; ++tries) {
            const std::int64_t count = tries < 2 ? bad - 1 : (good + bad) / 2;
            (holds(count) ? good : bad) = count;
        }
        return good;
    }

    /// Appends the fewest parts that need no further cut. False if even one index would.
    bool cut(const job& work, interval rest, std::vector<interval>& parts) {
        for (; !rest.empty(); rest.first = parts.back().end) {
            const std::int64_t count = greatest(rest.end - rest.first, [&](std::int64_t tried) {
                return graph_.walk(work, {rest.first, rest.first + tried}, [](int, interval, interval) {});
            });
            if (count == 0) return false;
            parts.emplace_back(rest.first, rest.first + count);
        }
        return true;
    }

    bool survey(bool may_cut) {
        strips_.clear();
        most_fetched_.assign(graph_.nodes.size(), 0);
        std::vector<interval> parts;
        for (const job& work : jobs_) {
            for (int rank = 0; rank < world_.size(); ++rank, parts.clear()) {
                if (!cut(work, work.parts.indices[rank], parts) || (parts.size() > 1 && !may_cut))
                    return false;
                for (const interval& part : parts)
                    graph_.walk(work, part, [&](int k, interval /*indices*/, interval elements) {
                        note_need(k, rank, elements);
                    });
            }
        }
        return true;
    }

    void note_need(int k, int rank, const interval& elements) {
        const handle<slab>& memory = graph_.vertices[k].memory;
        if (!memory) return;
        const interval own = memory->held[rank];
        for (const interval& foreign : {interval(elements.first, std::min(elements.end, own.first)),
                                        interval(std::max(elements.first, own.end), elements.end)}) {
            if (foreign.empty()) continue;
            strips_of(memory).wanted[rank].push_back(foreign);
            most_fetched_[k] = std::max(most_fetched_[k], foreign.size());
            needs_ << k << rank << foreign.first << foreign.end << static_cast<int>(memory->kind.element);
        }
    }

    bool regroup_leaves() {
        bool has_changed = false;
        for (const job& work : jobs_) {
            const bool is_divided = work.parts.indices.front() != work.parts.indices.back() ||
                                    work.parts.indices.front().size == 0;
            for (auto k = static_cast<int>(work.nodes.first); k < work.nodes.end; ++k) {
                if (most_fetched_[k] == 0) continue;
                row_graph::vertex& own = graph_.vertices[k];
                layout& view = own.chain.back();
                const std::size_t a = own.chain.size() == 1 ? graph_.axis_of(k, work) : 0;
                const layout distinct = without_repeats(view);
                const bool turns = is_divided && a != outer_axis(view) && distinct.axes[a].extent > 1;
                if (turns || most_fetched_[k] > 2 * distinct.size())
                    has_changed |= regroup(own.memory, view, turns ? std::optional(a) : std::nullopt);
            }
        }
        return has_changed;
    }

    void check_readable() const {
        for (int k = 0; k < length_of(graph_.nodes); ++k) {
            if (graph_.vertices[k].memory && !graph_.nodes[k].is_target())
                check_not_lost(graph_.vertices[k].memory->is_lost);
        }
    }

    bool is_own(int k, const interval& elements) const {
        const handle<slab>& memory = graph_.vertices[k].memory;
        return !memory || interval(memory->own()).contains(elements);
    }

    bool is_local(const job& work, const interval& part) {
        bool all_are_own = true;
        return graph_.walk(work, part, [&](int k, interval /*indices*/, interval elements) {
            all_are_own &= is_own(k, elements);
        }) && all_are_own;
    }

    /// Those that are local come first.
    std::vector<piece> own_pieces(bool may_cut) {
        std::vector<piece> pieces;
        for (std::size_t which = 0; which < jobs_.size(); ++which) {
            const job& work = jobs_[which];
            const interval own = work.parts.indices[world_.rank()];
            std::vector<interval> parts = {own};
            if (may_cut && !is_local(work, own)) {
                const std::int64_t middle = (own.first + own.end) / 2;
                const std::int64_t end = middle + greatest(own.end - middle, [&](std::int64_t count) {
                                             return is_local(work, {middle, middle + count});
                                         });
                const std::int64_t first = middle - greatest(middle - own.first, [&](std::int64_t count) {
                                               return is_local(work, {middle - count, end});
                                           });
                parts.clear();
                const bool is_cut = first < end && cut(work, {first, end}, parts) &&
                                    cut(work, {own.first, first}, parts) && cut(work, {end, own.end}, parts);
                if (!is_cut) parts.clear(), cut(work, own, parts);
            }
            for (const interval& part : parts) {
                if (!part.empty()) pieces.push_back({which, part, is_local(work, part)});
            }
        }
        std::stable_partition(pieces.begin(), pieces.end(), [](const piece& each) { return each.is_local; });
        return pieces;
    }

    /// Pieces after the first find old values of the targets only in strips.
    bool reads_strips(int k, const interval& elements, bool is_first) const {
        const handle<slab>& memory = graph_.vertices[k].memory;
        if (!memory || graph_.nodes[k].is_target() || elements.empty()) return false;
        for (int last = length_of(graph_.nodes) - 1; last >= 0 && !is_first;
             last = graph_.nodes[last].first - 1) {
            if (graph_.vertices[last].memory == memory) return true;
        }
        return !is_own(k, elements);
    }

    void add_own_strips(const piece& each, bool is_first) {
        graph_.walk(jobs_[each.job], each.part, [&](int k, interval /*indices*/, interval elements) {
            if (reads_strips(k, elements, is_first))
                strips_of(graph_.vertices[k].memory).wanted[world_.rank()].push_back(elements);
        });
    }

    std::vector<node_part> parts_for(const piece& each, bool is_first) {
        std::vector<node_part> parts(graph_.nodes.size());
        graph_.walk(jobs_[each.job], each.part, [&](int k, interval indices, interval elements) {
            const row_graph::vertex& own = graph_.vertices[k];
            std::int64_t origin = 0;
            if (reads_strips(k, elements, is_first)) {
                parts[k].memory = strips_of(own.memory).buffer;
                origin = strips_of(own.memory).origin_for(elements);
            } else if (own.memory) {
                parts[k].memory = own.memory->memory;
                origin = static_cast<std::int64_t>(own.memory->own().offset);
            } else if (own.rule) {
                const interval rows = rows_holding(elements, own.width);
                if (own.rule->local) parts[k].request = own.rule->local(rows).request;
                origin = (own.rule->keeps_halo ? own.operand_rows[0] : rows).first *
                         static_cast<std::int64_t>(own.width);
            }
            parts[k].map = part_of(own.chain, graph_.axis_of(k, jobs_[each.job]), indices, origin);
        });
        return parts;
    }

    world& world_;
    row_graph& graph_;
    std::vector<job> jobs_;
    std::vector<strips> strips_;
    /// For each leaf, the longest run that any rank needs from others.
    std::vector<std::uint64_t> most_fetched_;
    digest needs_;
};

}  // namespace vexlite::detail::ranks
