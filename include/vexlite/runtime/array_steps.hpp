#pragma once

// What the runtime asks of arrays/, for statements with arrays or views.

#include <vector>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/runtime/node_plan.hpp>

namespace vexlite::detail {

struct array_steps {
    /// Starts the plans of a statement, and returns its shape. Of an expression alone, it returns the shape
    /// or null.
    map_handle (*resolve_shapes)(node_list nodes, std::span<const binding> bindings,
                                 std::vector<node_plan>& plans);
    /// Has the text read or write node `k` through its map.
    void (*describe_map)(kernel_inputs& inputs, const bound_statement& statement, int k);
    /// Launches the statement's kernel by tiles if that pays, and says so.
    bool (*run_tiles)(bound_statement& statement);
};

}  // namespace vexlite::detail
