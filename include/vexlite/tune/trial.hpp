#pragma once

#include <limits>

#include <vexlite/tune/config.hpp>

namespace vexlite {

enum class trial_status : std::uint8_t {
    ok,
    /// Its sizes or its local memory do not suit the device, so it was not launched.
    dropped,
    build_failed,
    launch_refused,
    /// It was launched, and the device then reported a failure.
    run_failed,
    wrong_result,
    /// The journal shows that an earlier run ended while it was being tried.
    crashed
};

/// What came of one configuration.
struct trial {
    vexlite::config config;
    trial_status status = trial_status::ok;
    /// The cause; empty if it is `ok`.
    std::string failure = {};
    /// The median time of a launch; infinite unless it is `ok`.
    double seconds = std::numeric_limits<double>::infinity();
    /// Whether it was among the fastest, and so was checked and timed again.
    bool is_finalist = false;

    bool ok() const { return status == trial_status::ok; }
};

namespace detail {

inline constexpr std::array<std::string_view, 7> trial_status_names = {
    "ok", "dropped", "build_failed", "launch_refused", "run_failed", "wrong_result", "crashed"};

}  // namespace detail

constexpr std::string_view to_string(trial_status status) {
    return detail::trial_status_names[static_cast<std::size_t>(status)];
}

}  // namespace vexlite
