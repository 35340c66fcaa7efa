#pragma once

// The steps of a statement, from its bindings to its last launch.

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/accounting.hpp>
#include <vexlite/runtime/common_values.hpp>
#include <vexlite/runtime/execute.hpp>
#include <vexlite/runtime/replay.hpp>
#include <vexlite/runtime/sizes.hpp>
#include <vexlite/runtime/statement_kernels.hpp>

namespace vexlite::detail {

VEXLITE_DECL context_state* find_context(std::span<const binding> bindings) {
    context_state* context = nullptr;
    context_state* of_empty_target = nullptr;
    for (const binding& each : bindings) {
        context_state* own = each.memory == nullptr ? each.context : each.memory->context.get();
        if (own == nullptr) continue;
        if (adopts_size(each)) {
            of_empty_target = own;
        } else if (context == nullptr) {
            context = own;
        } else if (context != own) {
            throw argument_error(concat("vexlite: one statement uses two contexts, on ",
                                        context->device.name(), " and ", own->device.name(),
                                        "; copy through the host, or share one context"));
        }
    }
    return context == nullptr ? of_empty_target : context;
}

inline void check_needs_no_context(const statement_code& code, std::span<const binding> bindings) {
    std::vector<node_plan> plans;
    map_handle shape;
    if (checked_size(code, bindings, plans, shape) == 0) return;
    throw argument_error("vexlite: nothing in the statement has a context; construct a vector with one, or "
                         "use element_index(ctx, n)");
}

inline void check_usable(bound_statement& statement) {
    for (int k = 0; k < statement.length(); ++k) {
        const binding& bound = statement.bindings[k];
        const storage* memory = bound.memory;
        if (memory == nullptr || adopts_size(bound)) continue;
        const node& n = statement.nodes[k];
        memory->check_allows(n.is_target() ? access::kernel_write : access::kernel_read);
        if (!n.is_target() ||
            (n.kind == node_kind::slice &&
             (bound.map ? bound.map->chain[0].size() : bound.elements.size()) != memory->size))
            statement.suspects |= memory->checked_suspects();
    }
}

/// Returns whether the stage has stored the targets.
inline bool run_stage(bound_statement& statement, int k, bool may_store_targets) {
    node_plan& own = statement.plans[k];
    if (own.same_as >= 0) own.memory = statement.plans[own.same_as].memory;
    if (own.same_as >= 0 || own.is_absorbed || (own.is_inline && !may_store_targets)) return false;
    const fusion fuses = statement.nodes[k].stage->fuses;
    launcher kernels(statement, k,
                     may_store_targets && (fuses >= fusion::always ||
                                           !input_meets_target(statement, k, fuses == fusion::in_step)));
    if (kernels.size() > 0) kernels.fit([&] { statement.bindings[k].request->run(kernels); });
    return kernels.stores_targets && kernels.has_launched;
}

inline void plan_and_launch(bound_statement& statement) {
    const auto is_stage = [&](int k) { return statement.nodes[k].kind == node_kind::stage; };
    for (int k = statement.length() - 1; k >= 0; --k) {
        if (!is_stage(k)) continue;
        node_plan& own = statement.plans[k];
        own.memory = nullptr;
        own.is_absorbed = own.reads_in_step = false;
        own.is_inline = statement.bindings[k].request->is_inline();
    }
    statement.leader = -1;
    for (int k = statement.length() - 1; k >= 0; --k) {
        if (is_stage(k)) statement.bindings[k].request->plan(statement, k);
    }
    protect_operands(statement);
    int last = fusable_stage(statement.nodes, main_frame);
    if (last >= 0 && (is_shared(statement, last) || statement.plans[last].map || statement.leader >= 0))
        last = -1;
    for (int k = 0; k < statement.length(); ++k) {
        if (is_stage(k) && k != last) run_stage(statement, k, false);
    }
    if (statement.leader >= 0) {
        launcher kernels(statement, statement.length() - 1, true);
        return kernels.fit([&] { statement.bindings[statement.leader].request->lead(kernels); });
    }
    if (last >= 0 && run_stage(statement, last, true)) return;
    if (statement.code.arrays == nullptr || !statement.code.arrays->run_tiles(statement))
        statement_kernels(statement).run();
}

inline void run_kernels(bound_statement& statement) {
    context_state& context = statement.context;

    if (std::any_of(statement.nodes.begin(), statement.nodes.end(),
                    [](const node& n) { return n.takes(takes_bounds); })) {
        const storage* target = statement.plans.back().memory;
        statement.gather_slot = context.commands.watch_gather(target == nullptr ? 0 : target->buffer.number);
        statement.suspects =
            context.commands.gathers().still_suspect(statement.suspects, context.commands.sequence()) |
            gather_watch::bit(statement.gather_slot);
    }

    context.kernels.start_statement(context.device.facts().global_memory / 8);
    find_common_values(statement);
    if (context.profiling != nullptr) open_account(statement);
    for (;;) {
        try {
            return plan_and_launch(statement);
        } catch (const outdated_plan&) {
            // No target is written before its kernels are built, and kernels only ever get plainer.
            context.kernels = {};
            statement.launches.clear();
        }
    }
}

/// Empty targets get their new memory only after every launch was accepted.
using adoptions = std::vector<std::pair<handle<storage>*, handle<storage>>>;

inline void run_statement(bound_statement& statement, adoptions& adopted) try {
    check_usable(statement);
    // A profile needs the plans, which a replay skips.
    const std::optional<digest> key =
        statement.context.profiling != nullptr ? std::nullopt : replay_key(statement);
    if (key && try_replay(statement, *key)) return;
    statement.size = checked_size(statement.code, statement.bindings, statement.plans, statement.shape);
    check_targets_apart(statement);
    for (int k = statement.length() - 1; k >= 0; k = statement.nodes[k].first - 1) {
        if (!adopts_size(statement.bindings[k])) continue;
        adopted.emplace_back(statement.bindings[k].owner,
                             allocate_locked(statement.context, statement.nodes[k].result, statement.size));
        node_plan& own = statement.plans[k];
        own.memory = adopted.back().second.get();
        own.elements = own.size = statement.size;
        if (statement.nodes[k].is_shaped) own.memory->shape = statement.shape;
    }
    const std::uint64_t before = statement.context.commands.sequence();
    statement.is_repeatable = key.has_value();
    run_kernels(statement);
    if (statement.is_repeatable && !statement.launches.empty() &&
        statement.context.commands.sequence() == before + statement.launches.size())
        keep_recording(statement, *key);
} catch (...) {
    storage* target = statement.bindings.back().memory;
    if (statement.has_half_written && target != nullptr)
        target->last_write = statement.context.commands.spoiled_command();
    throw;
}

/// A direct one is in one of the context's `host_results`.
inline void read_result(bound_statement& statement, cl_mem from, std::size_t bytes, void* to,
                        bool is_direct) {
    command_stream& commands = statement.context.commands;
    is_direct ? commands.read_mapped(from, bytes, to, statement.suspects)
              : commands.read(from, 0, bytes, to, statement.suspects);
}

VEXLITE_DECL void execute(const statement_code& code, std::span<const binding> bindings) {
    context_state* context = find_context(bindings);
    if (context == nullptr) return check_needs_no_context(code, bindings);
    // Old memory may be the last to hold its context, so it is dropped after the lock is released.
    adoptions adopted;
    bound_statement statement{code, code.nodes, bindings, *context};
    run_statement(statement, adopted);
    for (auto& [owner, memory] : adopted) owner->swap(memory);
    for (int k = statement.length() - 1; k >= 0; k = code.nodes[k].first - 1) {
        storage* written = bindings[k].owner != nullptr ? bindings[k].owner->get() : bindings[k].memory;
        if (written != nullptr) written->mark_written(statement.suspects);
    }
    if (statement.host_count != nullptr)
        read_result(statement, statement.counted->handle.get(), sizeof *statement.host_count,
                    statement.host_count, !context->host_results.empty());
}

VEXLITE_DECL std::uint64_t execute_to_host(const statement_code& code, std::span<binding> bindings,
                                           std::span<void* const> results) {
    context_state* context = find_context(bindings);
    if (context == nullptr) return check_needs_no_context(code, bindings), 0;
    adoptions none;
    bound_statement statement{code, code.nodes, bindings, *context};
    const bool is_direct = results.size() <= context->host_results.size();
    std::size_t which = 0;
    for (int k = statement.length() - 1; k >= 0; k = code.nodes[k].first - 1, ++which) {
        const type element = code.nodes[k].result;
        bindings[k].memory = is_direct ? &statement.view(element, 1, context->host_results[which])
                                       : &statement.borrow(element, 1);
    }
    run_statement(statement, none);
    for (int k = statement.length() - 1; k >= 0; k = code.nodes[k].first - 1) {
        const storage& result = *bindings[k].memory;
        read_result(statement, result.handle(), result.bytes(), results[--which], is_direct);
    }
    return statement.size;
}

VEXLITE_DECL std::uint64_t size_of(node_list nodes, std::span<const binding> bindings) {
    std::vector<node_plan> plans;
    resolve_sizes(nodes, bindings, plans);
    return plans.back().size;
}

}  // namespace vexlite::detail
