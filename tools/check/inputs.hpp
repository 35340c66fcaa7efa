#pragma once

#include <cstddef>
#include <vector>

#include "number.hpp"

namespace check {

/// Edge cases and seeded random operands, shuffled so that the lanes of a pack differ in kind.
/// `floating` is the format of the floating operands. The same arguments give the same values.
std::vector<operands> make_inputs(const probe& subject, const format& floating, std::size_t count);

}  // namespace check
