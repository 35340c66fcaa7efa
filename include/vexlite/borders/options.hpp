#pragma once

// How each axis of a roll, shift or pad is moved.

#include <optional>
#include <vector>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/expr/boundary.hpp>

namespace vexlite::detail {

struct moved_axis {
    /// Of the result, and of the operand.
    std::uint64_t extent, length;
    /// From a position to its element.
    std::int64_t offset = 0;
    /// None for an axis that stays as it is.
    std::optional<border> edge = {};
    /// Whether a position may lie more than one period outside.
    bool is_far = false;

    bool operator==(const moved_axis&) const = default;
};

VEXLITE_LAZY stage_setting make_stage(std::vector<moved_axis> axes);

}  // namespace vexlite::detail
