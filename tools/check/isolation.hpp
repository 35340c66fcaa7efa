#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "probe.hpp"

namespace check {

struct child_result {
    /// `right` if the work returned, `failed` if it threw, or else `crashed` or `hung`.
    verdict ending;
    /// What the work returned, or what happened instead.
    std::string text;
};

/// Runs `work` in a forked process. The caller must not have used OpenCL: drivers' threads do not survive a
/// fork.
child_result run_in_child(const std::function<std::string()>& work, std::chrono::seconds limit);

/// In that process: it counts as hung unless it ends, or calls this again, within `limit`.
void expect_end_within(std::chrono::seconds limit);

}  // namespace check
