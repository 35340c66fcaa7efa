#pragma once

// From a device's facts and its active shims to the source that its compiler sees.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <vexlite/dialect/facts.hpp>
#include <vexlite/dialect/linker.hpp>
#include <vexlite/dialect/shims.hpp>

namespace vexlite::detail {

/// A kernel's text, with what one launch puts in front of it.
struct kernel_request {
    std::string_view text;
    kernel_layout layout = {};
    /// Macros for sizes and operands.
    std::string settings = {};
};

struct device_source {
    std::string text;
    /// Why the device cannot run it; empty if it can.
    std::string refusal;
};

inline device_source complete_source(const kernel_request& request, const device_facts& device,
                                     const shim_set& shims) {
    linker hooks(shims.hooks(), request.layout);
    hooks.define_hooks_of(request.settings);
    hooks.define_hooks_of(request.text);
    std::string text =
        concat(device.has_fp64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "", "#define VX_WIDTH ",
               request.layout.width, "\n", request.settings, hooks.definitions(), "\n", request.text);
    for (const shim_slot& slot : shims.slots()) {
        if (slot.is_on() && slot.entry.rewrite != nullptr) slot.entry.rewrite(text);
    }
    return {text, hooks.refusal()};
}

}  // namespace vexlite::detail
