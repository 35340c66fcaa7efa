#pragma once

#include <complex>

#include <vexlite/codegen/stage.hpp>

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

}  // namespace vexlite::detail
