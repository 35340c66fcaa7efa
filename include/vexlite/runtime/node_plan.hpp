#pragma once

#include <any>

#include <vexlite/codegen/binding.hpp>

namespace vexlite::detail {

/// What the runtime works out for a node. It starts from the node's binding.
struct node_plan {
    /// A snapshot, or a stage's result, may take the place of what was bound.
    storage* memory = nullptr;
    /// Those of the memory that it reaches, or of a stage's whole result.
    line elements = {};
    /// From the positions of its frame to those of `elements`, unless they are the same.
    map_handle map = {};
    host_number number = {};
    /// Before any broadcast. For the operand of a stage or gather, the size of its frame.
    std::uint64_t size = unsized;
    /// The first node with the same value, or -1.
    int same_as = -1;
    /// Of its value, whatever the frame.
    digest content = {};
    /// For an operation that mixes signs: how it reads them, and 1 or -1 if a scalar beyond its type makes a
    /// comparison's right side the greater or the less.
    bool is_signed = false;
    int verdict = 0;
    /// Whether its packs start at multiples of the width that was last traced.
    bool aligned = false;
    /// Whether none of them reaches from one row of its map into the next.
    bool fits = false;
    /// Whether tiles read it down their columns, and transpose that.
    bool is_turned = false;
    /// For an inline stage: whether it reads a row of its operand just before the same row is stored.
    bool reads_in_step = false;
    bool is_inline = false;
    /// Whether another stage computes it too.
    bool is_absorbed = false;
    /// Whatever its stage keeps from planning to running.
    std::any notes = {};
};

}  // namespace vexlite::detail
