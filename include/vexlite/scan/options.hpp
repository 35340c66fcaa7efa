#pragma once

#include <complex>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/expr/shape.hpp>

namespace vexlite::detail {

struct scan_options {
    /// Stands in for the size of an operand without one.
    std::uint64_t size = unsized;
    bool is_exclusive = false;
    /// Adding -0 changes no sum.
    host_number init = host_number::of(std::complex(-0.0, -0.0));

    bool operator==(const scan_options&) const = default;
};

VEXLITE_LAZY stage_setting make_stage(const scan_options& options);
VEXLITE_LAZY stage_setting line_scan_stage(const chosen_axes& along);

}  // namespace vexlite::detail
