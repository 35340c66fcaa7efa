// vexlite's targets for speed, planning time and accuracy.
#pragma once

#include <vector>

#include "results.hpp"

namespace compare {

// Judges the targets for this kind of device on which the run has anything to say. `catalogue` holds all
// cases, run or not, so that a verdict can tell how much of its target it covers.
std::vector<verdict> judge_targets(const report& run, const std::vector<problem>& catalogue);

}  // namespace compare
