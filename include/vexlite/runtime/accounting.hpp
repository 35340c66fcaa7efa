#pragma once

// What a statement tells the profiler of itself.

#include <algorithm>
#include <map>

#include <vexlite/runtime/bound_statement.hpp>
#include <vexlite/runtime/readable.hpp>

namespace vexlite::detail {

/// The least traffic: what is read and what is written of each buffer, however many views name it.
inline std::uint64_t bytes_moved(const bound_statement& statement) {
    std::map<std::pair<const storage*, bool>, std::uint64_t> reached;
    std::uint64_t bytes = 0;
    for (int k = 0; k < statement.length(); ++k) {
        const node& n = statement.nodes[k];
        const node_plan& own = statement.plans[k];
        if (own.same_as >= 0) continue;
        if (n.kind == node_kind::stage) bytes += statement.bindings[k].request->table_bytes();
        if (!n.in_memory() || own.memory == nullptr) continue;
        std::uint64_t& count = reached[{own.memory, n.is_target()}];
        const std::uint64_t more = std::min({own.size, own.elements.size(), own.memory->size - count});
        count += more;
        bytes += more * bytes_of(n.result);
    }
    return bytes;
}

inline void open_account(const bound_statement& statement) {
    digest key = statement.code.identity;
    for (int k = 0; k < statement.length(); ++k) {
        const binding& bound = statement.bindings[k];
        // Which operands are the same memory, and how stages of one type differ.
        int first = 0;
        while (statement.bindings[first].memory != bound.memory) ++first;
        key << first << statement.plans[k].size
            << (bound.request != nullptr ? text_hash(bound.request->name()) : 0);
    }
    profiler::account& charged =
        statement.context.profiling->open(key, statement.size, bytes_moved(statement));
    bool is_outdated = charged.numbers.empty();
    charged.has_changed.resize(statement.bindings.size());
    for (std::size_t k = 0; k < statement.bindings.size(); ++k) {
        if (k == charged.numbers.size()) charged.numbers.push_back(statement.bindings[k].number);
        if (!charged.has_changed[k] && charged.numbers[k] != statement.bindings[k].number)
            charged.has_changed[k] = is_outdated = true;
    }
    // A result for the host is in memory that no context owns.
    const bool is_for_host =
        statement.plans.back().memory != nullptr && statement.plans.back().memory->context == nullptr;
    if (is_outdated)
        charged.statement =
            statement_reader(statement.nodes, statement.bindings, charged.has_changed).text(!is_for_host);
}

}  // namespace vexlite::detail
