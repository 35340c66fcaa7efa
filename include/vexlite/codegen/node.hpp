#pragma once

// A statement as a flat array of typed nodes, operands before the node that uses them.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <vexlite/codegen/operations.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

enum class node_kind : std::uint8_t {
    // Memory. With an operand, the node is a target and the operand is its new value.
    array,
    slice,
    device_scalar,
    // Other leaves.
    host_value,
    position,
    // Element-wise.
    operation,
    cast,
    call,
    // These open a frame: their first operand is evaluated at other positions than their own.
    reverse,
    tile,
    gather,
    transform,
    stage,
    // Folds the statement's elements into one value.
    reduce,
};

/// A floating product is `mantissa` times 2 to the `exponent`. Ranks exchange those, which cannot overflow.
enum class reducer : std::uint8_t { sum, prod, mantissa, exponent, min, max, argmin, argmax };

/// An OpenCL C function that the user defined, after those it calls.
struct function_text {
    std::string_view name;
    std::string_view definition;
    const function_text* const* callees = nullptr;
    std::size_t callee_count = 0;
};

struct stage_text;

/// The frame of nodes evaluated at each position of the statement.
inline constexpr int main_frame = -1;
/// The frame of nodes evaluated once, after the reductions, for the targets that are scalars.
inline constexpr int final_frame = -2;

struct node {
    node_kind kind = node_kind::operation;
    type result = type::invalid;
    /// The type that its user converts it to.
    type used_as = type::invalid;
    /// The type in the name of its hook, or that a reduction accumulates.
    type works_on = type::invalid;
    reducer folds = reducer::sum;
    rule typing = rule::same;
    /// Whether its host operands count by their values, rather than wrap around.
    bool bounds_scalars = false;
    /// Whether the sign of its result, or the operation itself, depends on VX_SIGNED_k. See signs.hpp.
    bool is_undecided = false;
    bool reads_signs = false;
    int arity = 0;
    /// Where its subtree starts.
    int first = 0;
    /// The node that opened its frame, or one of the two above.
    int frame = main_frame;
    std::string_view name = {};
    std::string_view infix = {};
    const function_text* function = nullptr;
    const stage_text* stage = nullptr;

    constexpr bool in_memory() const { return kind <= node_kind::device_scalar; }
    constexpr bool is_target() const { return in_memory() && arity == 1; }
    /// Whether a `stage_request` evaluates it.
    constexpr bool is_staged() const { return kind == node_kind::transform || kind == node_kind::stage; }
    constexpr bool has_buffer() const { return in_memory() || is_staged(); }
    constexpr bool opens_frame() const { return kind >= node_kind::reverse && kind <= node_kind::stage; }
};

using node_list = std::span<const node>;

constexpr int length_of(node_list nodes) { return static_cast<int>(nodes.size()); }

/// The index of operand `which` of node `user`.
constexpr int operand_of(node_list nodes, int user, int which) {
    int operand = user - 1;
    for (int later = nodes[user].arity - 1; later > which; --later) operand = nodes[operand].first - 1;
    return operand;
}

constexpr void assign_frames(std::span<node> nodes) {
    for (int k = length_of(nodes) - 1; k >= 0; --k) {
        node& user = nodes[k];
        if (user.is_target()) user.frame = user.kind == node_kind::device_scalar ? final_frame : main_frame;
        for (int which = 0; which < user.arity; ++which) {
            int frame = user.kind == node_kind::reduce ? main_frame : user.frame;
            if (user.opens_frame() && which == 0) frame = k;
            nodes[operand_of(nodes, k, which)].frame = frame;
        }
    }
}

constexpr bool has_final_frame(node_list nodes) {
    for (const node& n : nodes) {
        if (n.frame == final_frame) return true;
    }
    return false;
}

constexpr int last_in_frame(node_list nodes, int frame, node_kind kind) {
    int k = length_of(nodes) - 1;
    while (k >= 0 && (nodes[k].kind != kind || nodes[k].frame != frame)) --k;
    return k;
}

/// The transform or stage whose last kernel can evaluate `frame` as it stores, or -1.
constexpr int fusable_stage(node_list nodes, int frame) {
    if (frame == main_frame ? has_final_frame(nodes) : nodes[frame].kind != node_kind::transform) return -1;
    const int transform = last_in_frame(nodes, frame, node_kind::transform);
    return transform < 0 && frame == main_frame ? last_in_frame(nodes, frame, node_kind::stage) : transform;
}

/// Two hashes of a statement's text. Its address would not do: another plugin may be loaded there.
using statement_identity = std::pair<std::uint64_t, std::uint64_t>;

/// What the compiler knows of a statement.
struct statement_code {
    node_list nodes;
    std::string_view source;
    /// The start of `source`, without the kernels: what the kernels of stages call.
    std::string_view functions;
    /// The kernels of stage k lie between offsets k and k + 1.
    std::string_view stage_kernels = {};
    std::span<const std::size_t> stage_offsets = {};
    statement_identity identity = {};
};

inline statement_code identified(statement_code code) {
    const std::hash<std::string_view> hash;
    code.identity = {text_hash(code.stage_kernels, text_hash(code.source)),
                     3 * hash(code.source) + hash(code.stage_kernels)};
    return code;
}

}  // namespace vexlite::detail
