#pragma once

// Builtins written from other builtins.

#include <array>

#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr std::array<hook, 0> builtin_replacements = {};

}  // namespace vexlite::detail
