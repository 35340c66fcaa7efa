#pragma once

// A statement as a flat array of typed nodes, operands before the node that uses them.

#include <vexlite/codegen/operations.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

enum class node_kind : std::uint8_t {
    // Memory. With an operand, the node is a target and the operand is its new value.
    array,
    slice,
    device_scalar,
    // Other leaves. A `declaration` of `let` has the value of the node before it, and so have its `name`s.
    host_value,
    position,
    declaration,
    name,
    // What a stage gives to the function by which it combines two values.
    parameter,
    // Element-wise.
    operation,
    cast,
    call,
    // These open a frame: they evaluate operands at other positions than their own.
    gather,
    pointer,
    stage,
    // Folds the statement's elements into one value.
    reduce,
};

/// What a node adds to the parameters of every kernel. runtime/operands.hpp has the text of each.
enum node_inputs : std::uint8_t { takes_buffer = 1, takes_stride = 2, takes_number = 4, takes_bounds = 8 };

/// Where the size of a node comes from.
enum class sized_by : std::uint8_t { memory, binding, operands, last_operand, stage };

struct kind_description {
    unsigned inputs;
    sized_by size;
    /// Whether it differs between positions even if its operands do not.
    bool varies;
    /// How many of its first operands are in frames of their own.
    int frames;
    /// Its cost, unless the node has a lower one.
    cost effort;
};

inline constexpr int max_operands = 10;

// clang-format off
inline constexpr kind_description kind_table[] = {
    /* array */         {takes_buffer,                sized_by::memory,       true,  0,            cost::linear},
    /* slice */         {takes_buffer | takes_stride, sized_by::binding,      true,  0,            cost::linear},
    /* device_scalar */ {takes_buffer,                sized_by::binding,      false, 0,            cost::linear},
    /* host_value */    {takes_number,                sized_by::binding,      false, 0,            cost::linear},
    /* position */      {0,                           sized_by::binding,      true,  0,            cost::linear},
    /* declaration */   {0,                           sized_by::binding,      false, 0,            cost::linear},
    /* name */          {0,                           sized_by::binding,      false, 0,            cost::linear},
    /* parameter */     {0,                           sized_by::binding,      false, 0,            cost::linear},
    /* operation */     {0,                           sized_by::operands,     false, 0,            cost::heavy},
    /* cast */          {0,                           sized_by::operands,     false, 0,            cost::linear},
    /* call */          {0,                           sized_by::operands,     false, 0,            cost::looping},
    /* gather */        {takes_bounds,                sized_by::last_operand, true,  1,            cost::moderate},
    /* pointer */       {0,                           sized_by::binding,      false, 1,            cost::linear},
    /* stage */         {takes_buffer,                sized_by::stage,        true,  max_operands, cost::looping},
    /* reduce */        {0,                           sized_by::operands,     false, 0,            cost::plain},
};
// clang-format on

/// A floating product is `mantissa` times 2 to the `exponent`. Ranks exchange those, which cannot overflow.
/// `variance` is that of 8 times its operand, whose own differences could overflow.
enum class reducer : std::uint8_t { sum, prod, mantissa, exponent, variance, min, max, argmin, argmax };

/// An OpenCL C function of single elements, after those it calls.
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
    cost effort = cost::looping;
    /// Whether its host operands count by their values, rather than wrap around.
    bool bounds_scalars = false;
    /// Whether the sign of its result, or the operation itself, depends on VX_SIGNED_k. See signs.hpp.
    bool is_undecided = false;
    bool reads_signs = false;
    /// Whether it is an array, or is made from one; and the same for a view stage.
    bool is_shaped = false, has_view = false;
    int arity = 0;
    /// Where its subtree starts.
    int first = 0;
    /// The node that opened its frame, or one of the two above; and which operand of that node it is part of.
    int frame = main_frame;
    int branch = 0;
    std::string_view name = {};
    std::string_view infix = {};
    const function_text* function = nullptr;
    const stage_text* stage = nullptr;

    constexpr const kind_description& description() const { return kind_table[static_cast<int>(kind)]; }
    constexpr bool takes(node_inputs input) const { return (description().inputs & input) != 0; }
    constexpr cost price() const { return effort < description().effort ? effort : description().effort; }
    constexpr bool in_memory() const { return kind <= node_kind::device_scalar; }
    constexpr bool is_target() const { return in_memory() && arity == 1; }
    constexpr bool is_vector() const { return kind <= node_kind::slice; }
    constexpr bool opens_frame() const { return description().frames > 0; }
    constexpr bool shares_frame(const node& other) const {
        return frame == other.frame && branch == other.branch;
    }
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
        for (int which = user.arity - 1, at = k - 1; which >= 0; --which, at = nodes[at].first - 1) {
            const bool is_framed = which < user.description().frames;
            nodes[at].frame = is_framed ? k : user.kind == node_kind::reduce ? main_frame : user.frame;
            nodes[at].branch = is_framed ? which : user.branch;
        }
    }
}

constexpr bool has_final_frame(node_list nodes) {
    for (int k = length_of(nodes) - 1; k >= 0; k = nodes[k].first - 1) {
        if (nodes[k].frame == final_frame) return true;
    }
    return false;
}

/// Whether some node of a statement may be read through an index map.
constexpr bool has_maps(node_list nodes) {
    for (int k = length_of(nodes) - 1; k >= 0; k = nodes[k].first - 1) {
        if (nodes[k].is_shaped || nodes[k - 1].is_shaped || nodes[k - 1].has_view) return true;
    }
    return false;
}

/// The steps that only statements with arrays or views need; see runtime/array_steps.hpp. Other files do not
/// compile them.
struct array_steps;
VEXLITE_LAZY const array_steps& steps_for_arrays();

/// What the C++ compiler knows of a statement.
struct statement_code {
    node_list nodes;
    std::string_view source;
    /// The start of `source`, without the kernels: what the kernels of stages call.
    std::string_view functions;
    /// The kernels of stage k lie between offsets k and k + 1.
    std::string_view stage_kernels = {};
    std::span<const std::size_t> stage_offsets = {};
    /// Of its text. An address would not do: another plugin may be loaded there.
    digest identity = {};
    /// Whether the values of host integers decide how it runs. See signs.hpp.
    bool weighs_integers = false;
    const array_steps* arrays = nullptr;

    std::string_view kernels_of(int k) const {
        return stage_kernels.substr(stage_offsets[k], stage_offsets[k + 1] - stage_offsets[k]);
    }
};

VEXLITE_LAZY statement_code identified(statement_code code) {
    const std::hash<std::string_view> hash;
    for (const std::string_view text : {code.source, code.stage_kernels})
        code.identity << text_hash(text) << hash(text);
    for (const node& n : code.nodes)
        code.weighs_integers |= n.bounds_scalars || n.is_undecided || n.reads_signs;
    return code;
}

}  // namespace vexlite::detail
