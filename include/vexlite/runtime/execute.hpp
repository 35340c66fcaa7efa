#pragma once

// Running a statement. Nothing here is a template, which keeps users' builds short.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/aliasing.hpp>
#include <vexlite/runtime/bound_statement.hpp>
#include <vexlite/runtime/launch.hpp>

namespace vexlite::detail {

/// Holds the context for one statement, and gives its scratch back afterwards.
class statement_scope {
public:
    explicit statement_scope(context_state& home) : home_(home), lock_(home) {}
    statement_scope(const statement_scope&) = delete;
    statement_scope& operator=(const statement_scope&) = delete;
    ~statement_scope() { home_.memory.return_scratch(); }

private:
    context_state& home_;
    context_lock lock_;
};

inline void check_usable(bound_statement& statement) {
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        const storage* memory = statement.arguments[k].memory;
        if (memory == nullptr || adopts_size(statement.arguments[k])) continue;
        const node& n = statement.nodes[k];
        memory->check_allows(n.is_target() ? access::kernel_write : access::kernel_read);
        if (!n.is_target() || (n.kind == node_kind::slice && statement.size != memory->size))
            statement.suspects |= memory->checked_suspects();
    }
}

inline void plan_and_launch(bound_statement& statement) {
    for (const argument& each : statement.arguments) {
        if (each.request != nullptr) return each.request->run_statement(statement);
    }
    protect_operands(statement);
    statement_launcher(statement).run();
}

inline void run_kernels(bound_statement& statement) {
    const auto is_gather = [](const node& n) { return n.kind == node_kind::gather; };
    if (std::any_of(statement.nodes.begin(), statement.nodes.end(), is_gather)) {
        const storage* target = statement.arguments.back().memory;
        statement.gather_slot =
            statement.home.commands.watch_gather(target == nullptr ? 0 : target->buffer.number);
        statement.suspects = statement.home.commands.gathers().still_suspect(
                                 statement.suspects, statement.home.commands.sequence()) |
                             gather_watch::bit(statement.gather_slot);
    }
    if (try_relaunch(statement)) return;
    trace_orders(statement);
    for (;;) {
        try {
            return plan_and_launch(statement);
        } catch (const outdated_plan&) {
            // No target is written before its kernels are built, and packs only ever get narrower.
            statement.home.forget_kernels();
        }
    }
}

[[noreturn]] inline void throw_no_context() {
    throw argument_error("vexlite: nothing in the statement has a context; construct a vector with one, or "
                         "use element_index(ctx, n)");
}

/// Runs a statement whose targets are vectors and device scalars.
inline void execute(const statement_code& code, std::span<argument> arguments) {
    context_state* home = find_home(arguments);
    std::uint64_t size = resolve_sizes(code.nodes, arguments);
    check_reducible(code.nodes, arguments, size);
    if (size == unsized) size = 0;
    if (home == nullptr) {
        if (size > 0) throw_no_context();
        return;
    }
    // Empty targets get their new memory only after every launch was accepted, and drop their old
    // memory, which may be the last to hold its context, only after the lock is released.
    std::vector<std::pair<handle<storage>*, handle<storage>>> adopted;
    const statement_scope scope(*home);
    bound_statement statement{code, code.nodes, arguments, *home, size};
    check_usable(statement);
    check_targets_apart(statement);
    for (int k = 0; k < length_of(code.nodes); ++k) {
        argument& target = arguments[k];
        if (!adopts_size(target)) continue;
        target.memory = adopted.emplace_back(target.owner, allocate_locked(*home, code.nodes[k].result, size))
                            .second.get();
        target.size = size;
    }
    run_kernels(statement);
    for (int k = length_of(code.nodes) - 1; k >= 0; k = code.nodes[k].first - 1) {
        if (arguments[k].memory != nullptr) arguments[k].memory->mark_written(statement.suspects);
    }
    for (auto& [owner, memory] : adopted) owner->swap(memory);
}

/// Runs a statement whose targets are unbound scalars, copies each into `results`, and returns the number
/// of elements reduced. With no operand on a device and no element, it writes nothing.
inline std::uint64_t execute_to_host(const statement_code& code, std::span<argument> arguments,
                                     std::span<void* const> results) {
    context_state* home = find_home(arguments);
    const std::uint64_t size = resolve_sizes(code.nodes, arguments);
    check_reducible(code.nodes, arguments, size);
    if (home == nullptr) {
        if (size > 0) throw_no_context();
        return 0;
    }
    const statement_scope scope(*home);
    bound_statement statement{code, code.nodes, arguments, *home, size};
    check_usable(statement);
    const bool is_direct = home->nvidia && results.size() <= home->nvidia->results.size();
    std::size_t which = 0;
    for (int k = length_of(code.nodes) - 1; k >= 0; k = code.nodes[k].first - 1) {
        const type element = code.nodes[k].result;
        arguments[k].memory = is_direct ? &statement.view(element, 1, home->nvidia->results[which++])
                                        : &statement.borrow(element, 1);
    }
    run_kernels(statement);
    which = results.size();
    for (int k = length_of(code.nodes) - 1; k >= 0; k = code.nodes[k].first - 1) {
        const storage& result = *arguments[k].memory;
        is_direct
            ? home->commands.read_mapped(result.handle(), result.bytes(), results[--which],
                                         statement.suspects)
            : home->commands.read(result.handle(), 0, result.bytes(), results[--which], statement.suspects);
    }
    return size;
}

}  // namespace vexlite::detail
