#include "shared_functions.hpp"

namespace {
// The first unit has another function of this name.
VEXLITE_FUNCTION(float, offset, (float x), return x + 2000;);
}  // namespace

vx::vector<float> from_second_unit(const vx::vector<float>& x) { return shared_expression(x) + offset(x); }
