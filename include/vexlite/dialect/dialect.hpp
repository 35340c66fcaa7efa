#pragma once

// From a device's facts and its active shims to the source that its compiler sees.

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include <vexlite/dialect/facts.hpp>
#include <vexlite/dialect/linker.hpp>

namespace vexlite::detail {

/// What shims change beyond the text of a kernel.
struct device_habits {
    int max_width = 16;
    int max_unroll = 8;
    /// The most packs that one work-item takes in turn.
    std::size_t max_trips = std::numeric_limits<std::size_t>::max();
    /// The most trips of all its loops together that a work-item may make.
    std::size_t loop_budget = std::numeric_limits<std::size_t>::max();
    bool finishes_by_reading = false;
    bool emulates_fp64 = false;
    std::string build_options;
};

/// A kernel's text, with what one launch puts in front of it.
struct kernel_request {
    std::string_view text;
    kernel_layout layout = {};
    /// Macros for sizes and operands.
    std::string settings = {};
};

inline std::string complete_source(const kernel_request& request, const device_facts& device,
                                   const std::vector<hook>& replacements) {
    linker hooks(replacements, request.layout);
    hooks.define_hooks_of(request.settings);
    hooks.define_hooks_of(request.text);
    return concat(device.has_fp64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                  "#define VX_WIDTH ", request.layout.width, "\n", request.settings, hooks.definitions(),
                  "\n", request.text);
}

}  // namespace vexlite::detail
