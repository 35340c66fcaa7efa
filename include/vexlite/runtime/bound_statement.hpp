#pragma once

// A statement with its arguments: checking that they agree, and working out every size.

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <span>
#include <string>
#include <tuple>
#include <utility>

#include <vexlite/codegen/argument.hpp>
#include <vexlite/codegen/node.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/scalars.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite::detail {

struct bound_statement {
    const statement_code& code;
    node_list nodes;
    std::span<argument> arguments;
    context_state& home;
    /// The number of positions in the main frame.
    std::uint64_t size = 0;
    /// Views of scratch that stand in for operands.
    std::forward_list<storage> borrowed = {};
    bool has_stages = false;
    int gather_slot = -1;
    std::uint64_t suspects = 0;

    statement_builds& builds() const { return home.statements[code.identity]; }

    storage& view(type element, std::uint64_t count, const numbered_buffer& buffer) {
        return borrowed.emplace_front(storage{{}, nullptr, element, count, buffer, buffer.handle.get()});
    }

    storage& borrow(type element, std::uint64_t count) {
        return count == 0 ? view(element, 0, {})
                          : view(element, count, home.memory.borrow(count, bytes_of(element)));
    }
};

/// How an inline stage reads its operand when it is asked for a pack.
enum class pack_reading : std::uint8_t {
    /// In packs that are as aligned as the one asked for.
    aligned,
    /// Anywhere.
    scattered,
    /// Anywhere, and a GPU does better to ask for single elements.
    singly,
};

/// How the runtime reaches the FFT and the algorithms, which lie above it and are compiled only into programs
/// that use them. Requests derive from `stage` in stage.hpp. In all of these `k` is the request's node.
struct stage_request {
    virtual ~stage_request() = default;
    /// The sizes of the input and the output, for an operand whose size may be `unsized`.
    virtual std::pair<std::uint64_t, std::uint64_t> sizes(std::uint64_t given) const = 0;
    /// Runs the whole statement, with all its stages.
    virtual void run_statement(bound_statement& statement) const = 0;

    /// Comes before any kernel is built, for outer stages first. It may set the argument's `is_inline`.
    virtual void plan(bound_statement& /*statement*/, int /*k*/) const {}
    /// Launches its own kernels, after those of inner stages. Unless it is inline it points the argument's
    /// `memory` at the result; or, if it `may_store_targets`, it may call `fused_store` and return true.
    virtual bool run(bound_statement& /*statement*/, int /*k*/, bool /*may_store_targets*/) const {
        return false;
    }
    /// `other` is of the same class.
    virtual bool equals(const stage_request& other) const { return this == &other; }

    // For inline stages.
    virtual pack_reading reads_packs(int /*width*/) const { return pack_reading::scattered; }
    /// The macros that its functions use.
    virtual std::string settings(const bound_statement& /*statement*/, int /*k*/) const { return {}; }
    /// Appends what `settings` depends on. It runs at every launch, so a stage may offer something cheaper.
    virtual void append_key(std::string& key, const bound_statement& statement, int k) const {
        key += settings(statement, k);
    }

    /// Adds an argument for each of its text's `parameters`.
    virtual void add_arguments(built_kernel& /*kernel*/, const bound_statement& /*statement*/, int /*k*/,
                               bool /*long_indices*/) const {}
};

inline bool adopts_size(const argument& target) {
    return target.owner != nullptr && (target.memory == nullptr || target.memory->size == 0);
}

/// The context of a statement, or null if no operand has one.
inline context_state* find_home(std::span<const argument> arguments) {
    context_state* home = nullptr;
    context_state* of_empty_target = nullptr;
    for (const argument& each : arguments) {
        context_state* own = each.memory == nullptr ? each.home : each.memory->home.get();
        if (own == nullptr) continue;
        if (adopts_size(each)) {
            of_empty_target = own;
        } else if (home == nullptr) {
            home = own;
        } else if (home != own) {
            throw argument_error(concat("vexlite: one statement uses two contexts, on ", home->device.name(),
                                        " and ", own->device.name(),
                                        "; copy through the host, or share one context"));
        }
    }
    return home == nullptr ? of_empty_target : home;
}

inline std::uint64_t common_size(std::uint64_t a, std::uint64_t b) {
    if (a != b && a != unsized && b != unsized) {
        throw size_error(
            concat("vexlite: sizes ", a, " and ", b, " meet in one statement; they must be equal"));
    }
    return a == unsized ? b : a;
}

inline void size_frame(const node& n, argument& own, std::uint64_t source, std::uint64_t last_operand) {
    own.extent = source;
    if (n.is_staged()) std::tie(own.extent, own.size) = own.request->sizes(source);
    if (own.extent == unsized) {
        throw size_error("vexlite: reverse, tile, gather, cumsum and stencil need an operand with a size, as "
                         "element_index(n) has");
    }
    if (n.kind == node_kind::reverse) own.size = own.extent;
    if (n.kind == node_kind::gather) own.size = last_operand;
    if (n.kind == node_kind::tile) {
        if (own.extent > 0 && own.integer > max_elements / own.extent) {
            throw size_error(concat("vexlite: ", own.integer, " tiles of ", own.extent,
                                    " elements exceed the limit of ", max_elements));
        }
        own.size = own.extent * own.integer;
    }
}

/// Sets the size of every node, and returns that of the main frame, which may be `unsized`.
inline std::uint64_t resolve_sizes(node_list nodes, std::span<argument> arguments) {
    std::uint64_t size = unsized;
    for (int k = 0; k < length_of(nodes); ++k) {
        const node& n = nodes[k];
        argument& own = arguments[k];
        if (n.kind == node_kind::operation) fit_scalars(nodes, arguments, k);
        if (n.kind == node_kind::array && !adopts_size(own))
            own.size = own.memory == nullptr ? 0 : own.memory->size;
        if (n.opens_frame()) {
            size_frame(n, own, arguments[operand_of(nodes, k, 0)].size, arguments[k - 1].size);
            continue;
        }
        for (int which = 0; which < n.arity; ++which) {
            own.size = common_size(own.size, arguments[operand_of(nodes, k, which)].size);
        }
        if (n.kind == node_kind::reduce || n.is_target()) size = common_size(size, own.size);
        if (n.kind == node_kind::reduce) own.size = unsized;
    }
    return size;
}

/// Refuses what has no value when a frame is empty or has no size.
inline void check_reducible(node_list nodes, std::span<const argument> arguments, std::uint64_t size) {
    for (int k = 0; k < length_of(nodes); ++k) {
        const node& n = nodes[k];
        if (n.kind == node_kind::gather && arguments[k].extent == 0 && arguments[k].size != 0 && size != 0) {
            throw size_error("vexlite: gather reads from an empty vector, so every index is out of range");
        }
        if (n.kind != node_kind::reduce) continue;
        if (size == unsized) {
            throw size_error("vexlite: a reduction needs an operand with a size, as element_index(n) has");
        }
        if (size == 0 && n.folds >= reducer::min) {
            throw size_error("vexlite: 0 elements have no minimum or maximum; at least 1 is needed");
        }
    }
}

}  // namespace vexlite::detail
