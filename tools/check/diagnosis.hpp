#pragma once

// What fails on a device without shims, and which shim mends it.

#include <span>
#include <string>
#include <vector>

#include "probe.hpp"
#include "sweep.hpp"

namespace check {

struct finding {
    probe subject;
    outcome bare;
    /// With the shims that a program would get.
    outcome shimmed;
    /// The shim that makes a fault go away, if one does. It is an active one unless `shimmed` is a fault.
    std::string remedy = {};
};

/// One finding for each probe. `shims` is the user's VEXLITE_SHIMS.
std::vector<finding> diagnose(const device_summary& device, const std::string& shims,
                              std::span<const probe> probes, const sweep_options& options);

}  // namespace check
