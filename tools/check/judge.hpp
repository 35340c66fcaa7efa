#pragma once

#include <span>

#include "number.hpp"

namespace check {

/// Compares a device's results with the references. `floating` is the format of a floating result.
outcome judge(const probe& subject, const format& floating, std::span<const operands> inputs,
              std::span<const number> results);

}  // namespace check
