#pragma once

// Common subexpressions. An expression holds a copy of a named value for each mention, and only its bindings
// show which copies are the same. So nodes are numbered by value when the statement runs.

#include <algorithm>
#include <bit>
#include <vector>

#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/bound_statement.hpp>

namespace vexlite::detail {

struct value_key {
    /// Of the whole subtree, with scalars by their values.
    digest content = {};
    /// Of which scalars they are. Two that merely happen to be equal must not change the kernel.
    std::uint64_t tokens = 0;
    /// Of both, and of the frame in which it is computed.
    digest identity = {};
};

inline value_key key_of(const bound_statement& statement, int k, std::span<const value_key> earlier,
                        bool tells_scalars_apart) {
    const node& n = statement.nodes[k];
    const node_plan& own = statement.plans[k];
    const bool is_name = n.kind == node_kind::declaration || n.kind == node_kind::name;
    const auto byte = [](auto value, int place) { return static_cast<std::uint64_t>(value) << 8 * place; };
    value_key key = {.tokens = tells_scalars_apart ? statement.bindings[k].token : 0};
    key.content << (byte(is_name ? node_kind::name : n.kind, 0) | byte(n.result, 1) | byte(n.works_on, 2) |
                    byte(n.folds, 3));
    if (is_name) key.content << statement.bindings[k].token;
    // One run of a stage serves all its views.
    if (own.map && n.kind != node_kind::stage) key.content << own.map->key;
    if (n.in_memory())
        key.content << reinterpret_cast<std::uintptr_t>(own.memory) << own.elements.offset
                    << own.elements.stride();
    if (n.takes(takes_number)) {
        key.content << own.number.integer << byte(own.number.holds, 0)
                    << std::bit_cast<std::uint64_t>(own.number.value.real())
                    << std::bit_cast<std::uint64_t>(own.number.value.imag());
    }
    key.content << own.elements.size() << text_hash(n.function != nullptr ? n.function->name : n.name);
    for (int at = k - 1; at >= n.first; at = statement.nodes[at].first - 1) {
        key.content << earlier[at].content;
        key.tokens = (digest() << key.tokens << earlier[at].tokens).first;
    }
    // A leaf is one argument for all frames.
    (key.identity = key.content) << key.tokens;
    if (n.arity > 0 || is_name) key.identity << n.frame * max_operands + n.branch;
    return key;
}

/// A stage costs a pass over memory, so there equal scalars are the same, whatever the frame.
inline int first_equal_stage(const bound_statement& statement, int k, std::span<const value_key> keys) {
    for (int other = 0;; ++other) {
        if (other == k || (statement.nodes[other].stage == statement.nodes[k].stage &&
                           keys[other].identity == keys[k].identity &&
                           statement.bindings[other].request->equals(*statement.bindings[k].request)))
            return other;
    }
}

/// Sets each node's `same_as`.
inline void find_common_values(bound_statement& statement, bool tells_scalars_apart = true) {
    std::vector<value_key> keys(statement.nodes.size());
    std::vector<int> table(std::bit_ceil(2 * keys.size()), -1);
    std::size_t scalar_bytes = 0;
    for (int k = 0; k < statement.length(); ++k) {
        const node& n = statement.nodes[k];
        if (n.is_target()) continue;
        value_key& key = keys[k] = key_of(statement, k, keys, tells_scalars_apart);
        int first = k;
        if (n.kind == node_kind::stage) {
            key.identity = key.content;
            first = first_equal_stage(statement, k, keys);
            key.content << first << key_of(statement.plans[k].map);
            key.tokens = 0;
        } else {
            std::size_t at = key.identity.first & (table.size() - 1);
            while (table[at] >= 0 && keys[table[at]].identity != key.identity)
                at = (at + 1) & (table.size() - 1);
            first = table[at] < 0 ? table[at] = k : table[at];
        }
        statement.plans[k].same_as = first < k ? first : -1;
        statement.plans[k].content = key.content;
        if (first == k && n.takes(takes_number)) scalar_bytes += bytes_of(n.result);
        if (first < k || n.kind != node_kind::name) continue;
        throw argument_error(
            "vexlite: a name from vx::let reaches only element-wise uses, in the first value of its body and "
            "in later ones for targets of the same kind; elsewhere use the value itself");
    }
    // Rather than be refused for its arguments, a statement passes equal scalars once.
    if (tells_scalars_apart && scalar_bytes > statement.context.device.facts().max_parameter_bytes * 3 / 4)
        find_common_values(statement, false);
}

/// Whether the result of stage `k` is needed in two places.
inline bool is_shared(const bound_statement& statement, int k) {
    return statement.plans[k].same_as >= 0 ||
           std::any_of(statement.plans.begin(), statement.plans.end(),
                       [&](const node_plan& each) { return each.same_as == k; });
}

}  // namespace vexlite::detail
