#pragma once

// Running probes on a device, always in child processes: this process never loads a driver.

#include <chrono>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "probe.hpp"

namespace check {

struct sweep_options {
    std::size_t samples = 2048;
    /// How many probes share a kernel.
    std::size_t batch = 48;
    std::chrono::seconds time_limit{60};
    /// The processes that run at once.
    std::size_t jobs = 1;
    /// Told the shims, the probes that are done and all, from any thread.
    std::function<void(const std::string&, std::size_t, std::size_t)> report = {};
};

struct device_summary {
    /// Its position in `vx::devices()`.
    std::size_t position;
    /// Lines that identify it and its driver, the name first.
    std::vector<std::string> identity;
    /// Those that a context starts with, in the present environment.
    std::vector<std::string> shims;
};

/// The devices that the OCL_ variables accept. Throws `no_device_error` if there is none.
std::vector<device_summary> find_devices(const sweep_options& options);

/// One outcome for each probe, with VEXLITE_SHIMS set to `shims`. Doubles are emulated where they must be.
std::vector<outcome> sweep(const device_summary& device, const std::string& shims,
                           std::span<const probe> probes, const sweep_options& options);

}  // namespace check
