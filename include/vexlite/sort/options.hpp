#pragma once

#include <vexlite/codegen/stage.hpp>

namespace vexlite {

struct sort_options {
    /// Each line along it is sorted by itself. A negative one counts from the end.
    std::ptrdiff_t axis = -1;
    /// NaN stays last, and equal keys keep their order.
    bool descending = false;
};

namespace detail {

/// With a `row`, each stretch of that length is sorted by itself.
VEXLITE_LAZY stage_setting sort_stage(bool descending, std::uint64_t row);

/// Whether that is quick on this device.
VEXLITE_LAZY bool sorts_rows(context_state& context, std::uint64_t row, std::uint64_t size,
                             std::size_t key_bytes, std::size_t value_bytes);

}  // namespace detail
}  // namespace vexlite
