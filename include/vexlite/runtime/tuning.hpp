#pragma once

// The launch parameters that suit a device.

#include <cstddef>
#include <cstdint>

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

/// Points are counted in single precision.
struct fft_tuning {
    /// The longest lines of one pass.
    std::uint64_t max_contiguous;
    std::uint64_t max_strided;
    /// The points that a group takes from contiguous lines, and at most from strided ones.
    std::uint64_t contiguous_points;
    std::uint64_t strided_points;
    /// The bytes of neighbouring strided lines that are taken together.
    std::uint64_t run_bytes;
    int radix;
    std::uint64_t item_points = 1;
    std::size_t max_group_size = 1;
    std::uint64_t max_local_bytes = 0;
    bool derives_twiddles = false;
};

struct tuning {
    bool is_gpu_shaped;
    loop_tuning elementwise;
    loop_tuning reduction;
    fft_tuning fft;
    /// A result this large would only flush the caches on its way to memory.
    std::uint64_t streaming_bytes = ~std::uint64_t{0};
};

inline tuning default_tuning(const device_facts& device, kernel_shape shape) {
    if (const auto chosen = environment_choice("VEXLITE_SHAPE", {"automatic", "cpu", "gpu"})) {
        if (shape == kernel_shape::automatic) shape = static_cast<kernel_shape>(*chosen);
    }
    // Mesa's software devices call themselves CPUs, but run work-items in SIMD lanes as a GPU does.
    const bool is_cpu = device.is_cpu && !device.is_gpu && !is_simulated(device);
    if (shape == kernel_shape::automatic ? is_cpu : shape == kernel_shape::cpu) {
        return {false, {1, 1, 1024, 8192, 8}, {1, 2, 512, 1024, 8}, {4096, 2048, 0, 16384, 256, 8}, 16 << 20};
    }
    return {true,
            {256, 2, 1, 1, 8},
            {256, 4, 4, 512, 8},
            {8192, 2048, 2048, 8192, 128, 16, 16, 256, 48 << 10, true}};
}

}  // namespace vexlite::detail
