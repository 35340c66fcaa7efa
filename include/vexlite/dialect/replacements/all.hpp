#pragma once

// A replacement for every builtin on offer, and the helpers that they and emulated doubles are written with.
// All may be on at once, so none calls itself through another. docs/accuracy.md has their errors.

#include <vexlite/dialect/replacements/bit_helpers.hpp>
#include <vexlite/dialect/replacements/exact.hpp>
#include <vexlite/dialect/replacements/gamma_and_erf.hpp>
#include <vexlite/dialect/replacements/integer.hpp>
#include <vexlite/dialect/replacements/pair_arithmetic.hpp>
#include <vexlite/dialect/replacements/pair_exponentials.hpp>
#include <vexlite/dialect/replacements/pair_trigonometry.hpp>
#include <vexlite/dialect/replacements/table.hpp>
#include <vexlite/dialect/replacements/transcendental.hpp>

namespace vexlite::detail {

inline constexpr auto builtin_replacements =
    joined_hooks<exact_replacements, transcendental_replacements, gamma_and_erf_replacements,
                 native_replacements, integer_replacements, bit_helpers, pair_arithmetic, pair_exponentials,
                 pair_trigonometry, gamma_and_erf_helpers>;

}  // namespace vexlite::detail
