// Checks of the whole output, for the problems whose answer is known by its properties.
#pragma once

#include "contender.hpp"

namespace compare {

inline bool is_judged_by_properties(const problem& task) {
    return task.has_integers() || task.op == operation::uniform || task.op == operation::grouping;
}

// For a scan or a sort, the share of elements that are wrong. For random numbers, the relative L2 distance of
// the histogram of pairs from a flat one. NaN if keys were lost, or a number is not between 0 and 1.
double property_error(operands& data);
double property_tolerance(const problem& task);

}  // namespace compare
