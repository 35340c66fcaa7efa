#pragma once

// Shims for builtins that return wrong numbers, and the emulation of doubles.

#include <array>

#include <vexlite/dialect/shim.hpp>

namespace vexlite::detail {

inline constexpr std::array<shim, 0> numeric_shims = {};

}  // namespace vexlite::detail
