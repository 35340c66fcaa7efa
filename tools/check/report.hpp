#pragma once

#include <iosfwd>
#include <string>

#include "sweep.hpp"

namespace check {

struct check_options {
    /// Patterns for `find_probes`, with commas between.
    std::string probes;
    bool shows_errors = false;
    sweep_options sweep;
};

/// Probes each device and writes a report. True if every probe is right, or refused, with the active shims.
bool check_devices(const check_options& options, std::ostream& out);

}  // namespace check
