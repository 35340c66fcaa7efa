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
    /// What it had sent before.
    std::string sent = {};
};

/// Runs `work` in a forked process. The caller must not have used OpenCL: drivers' threads do not survive a
/// fork.
child_result run_in_child(const std::function<std::string()>& work, std::chrono::seconds limit);

/// In that process: keeps `text` even if the work never returns, and starts the time limit afresh.
void send_to_parent(const std::string& text);

/// In that process: it counts as hung unless it ends, or calls this again, within `limit`.
void expect_end_within(std::chrono::seconds limit);

}  // namespace check
