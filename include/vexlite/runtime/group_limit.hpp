#pragma once

// The largest groups that a driver will launch, which only its refusals tell.

#include <algorithm>
#include <cstddef>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/context_state.hpp>

namespace vexlite::detail {

[[noreturn]] inline void throw_unlaunchable(const context_state& home) {
    throw execution_error(
        concat("vexlite: ", home.device.name(),
               " refuses to launch a kernel even in groups of 1. An earlier command may have "
               "failed, or the statement is too large: split it, or use a new context"));
}

/// The largest group that these kernels may have, as far as is known.
inline std::size_t group_limit_of(const context_state& home, const statement_builds& builds) {
    const device_facts& device = home.device.facts();
    return std::min({builds.group_limit, device.max_group_size, device.max_item_sizes[0]});
}

/// Lowers `group_limit_of`, or throws if no group is smaller. Each size is a build, so those beyond the
/// kernel's own limit are skipped.
inline void note_refused_group(const context_state& home, statement_builds& builds, std::size_t refused,
                               std::size_t kernel_limit = no_limit) {
    if (refused <= 1) throw_unlaunchable(home);
    builds.group_limit = std::min(refused / 2, kernel_limit);
}

}  // namespace vexlite::detail
