// The operands and the right results of the jobs whose writes depend on the data.
#pragma once

#include <vector>

#include "problem.hpp"

namespace compare {

// The keys of a keyed job, in runs of 1 to 1,000, or the random indices of a scatter. Other jobs have none.
std::vector<int> grouping_keys(const problem& task);

// The relative L2 distance of a whole result from the host's, in double. NaN if its size is wrong. The result
// of reduce_by_key is its sums, then its keys.
double grouping_error(const problem& task, const std::vector<float>& result);

}  // namespace compare
