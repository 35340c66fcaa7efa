#pragma once

// What two translation units share.

#include "common.hpp"

VEXLITE_FUNCTION(float, squared_radius, (float x, float y), return x * x + y * y;);

inline auto shared_expression(const vx::vector<float>& x) { return squared_radius(x, 2); }

/// `shared_expression(x)`, plus that unit's own `offset(x)`.
vx::vector<float> from_second_unit(const vx::vector<float>& x);
