#pragma once

// The launch parameters that suit a device.

#include <cstddef>

#include <vexlite/dialect/facts.hpp>
#include <vexlite/runtime/discovery.hpp>
#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/options.hpp>

namespace vexlite::detail {

struct loop_tuning {
    std::size_t group_size;
    /// Packs that a work-item has in flight.
    int unroll;
    /// A work-item makes at least this many trips before a second group is worth starting.
    std::size_t min_trips;
    /// Also bounds the rounding error of a compensated sum, which grows with the square of the trips.
    std::size_t max_trips;
    std::size_t groups_per_unit;
};

struct tuning {
    bool is_gpu_shaped;
    loop_tuning elementwise;
    loop_tuning reduction;
};

inline tuning default_tuning(const device_facts& device, kernel_shape shape) {
    if (const auto chosen = environment_choice("VEXLITE_SHAPE", {"automatic", "cpu", "gpu"})) {
        if (shape == kernel_shape::automatic) shape = static_cast<kernel_shape>(*chosen);
    }
    // Mesa's software devices call themselves CPUs, but run work-items in SIMD lanes as a GPU does.
    const bool is_cpu = device.is_cpu && !device.is_gpu && !is_simulated(device);
    if (shape == kernel_shape::automatic ? is_cpu : shape == kernel_shape::cpu) {
        return {false, {1, 1, 1024, 8192, 8}, {1, 2, 512, 1024, 8}};
    }
    return {true, {256, 2, 1, 1, 8}, {256, 4, 4, 512, 8}};
}

}  // namespace vexlite::detail
