#pragma once

#include <optional>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/expr/shape.hpp>

namespace vexlite::detail {

/// A broadcast over some axes; or else the operand, forwards or backwards, so many times.
struct view_options {
    std::optional<chosen_axes> spanned = {};
    std::int64_t direction = 1;
    std::uint64_t times = 1;
    /// For an operand without a shape.
    std::optional<extents> shape = {};

    bool operator==(const view_options&) const = default;
};

VEXLITE_LAZY stage_setting make_stage(view_options options);

}  // namespace vexlite::detail
