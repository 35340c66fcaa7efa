#pragma once

// The right answer for each operation, in long double, and how far from it a device may be.

#include <optional>
#include <string_view>

#include "number.hpp"

namespace check {

struct expectation {
    number value;
    /// The bound of OpenCL 1.2's section 7.4, or a fair one where that gives none.
    real ulps = 0;
    /// Errors count against this where it exceeds the value: a sum may be no better than its terms.
    real scale = 0;
    bool has_signed_zero = true;
};

/// Empty where the operation is undefined for these operands.
std::optional<expectation> expect(const probe& subject, const operands& given);

std::optional<expectation> expect_of_floats(std::string_view operation, type on, real x, real y, real z);
std::optional<expectation> expect_of_integers(std::string_view operation, type on, real x, real y, real z);

}  // namespace check
