// What the problems other than transforms compute, in long double.
#pragma once

#include <functional>

#include "problem.hpp"

namespace compare {

// An element of the output, or a term of a reduction, by its index.
using formula = std::function<long double(std::size_t)>;

formula formula_for(const problem& task);
formula array_formula_for(const problem& task);

}  // namespace compare
