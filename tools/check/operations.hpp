#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "probe.hpp"

namespace vexlite {
class context;
}

namespace check {

/// Runs probes of one type and kind in one kernel, since a build costs more than all else.
/// Throws what building or running it throws.
std::vector<outcome> run_operations(const vexlite::context& ctx, std::span<const probe> batch,
                                    std::size_t samples);

}  // namespace check
