#pragma once

// The collision as one statement, in place.

#include <array>

#include <vexlite.hpp>

#include "formulas.hpp"

namespace collision {

namespace vx = vexlite;

using populations = std::array<vx::vector<float>, 9>;

void with_names(populations& f, float omega);
void with_let(populations& f, float omega);

}  // namespace collision
