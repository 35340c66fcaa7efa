#pragma once

// The launch parameters that suit a device.

#include <vexlite/dialect/facts.hpp>

#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/options.hpp>

namespace vexlite::detail {

struct loop_tuning {
    std::size_t group_size;
    /// Packs that a work-item has in flight.
    int unroll;
    /// A work-item makes at least this many iterations before a second group is worth starting.
    std::size_t min_iterations;
    /// Also bounds the rounding error of a compensated sum, which grows with the square of the iterations.
    std::size_t max_iterations;
    std::size_t groups_per_unit;
    /// Multiplies `min_iterations` for a statement of a few plain operators, whose iterations are short.
    std::size_t light_factor = 1;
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
    /// The points that keep one compute unit busy.
    std::uint64_t unit_points = 0;
};

struct matmul_tuning {
    /// The rows of a group's results: a square on a GPU.
    std::uint64_t tile;
    /// The terms that are loaded at a time.
    std::uint64_t depth;
    /// On a GPU, the rows of an item's results, and its columns up to 8.
    std::uint64_t item = 1;
    /// On a CPU, the length of those rows.
    std::uint64_t row_bytes = 0;
};

struct tuning {
    bool is_gpu_shaped;
    loop_tuning elementwise;
    loop_tuning reduction;
    fft_tuning fft;
    matmul_tuning matmul;
    /// A vector this large comes from memory, and would only flush the caches on its way back.
    std::uint64_t streaming_bytes = ~std::uint64_t{0};
    /// The widest packs that a CPU's registers hold. They pay where arithmetic, not memory, takes the time.
    std::size_t register_bytes = 32;
};

/// Calls `visit(key, member, least, most)` for each value that a tuning file may set. Results are right for
/// every power of two from `least` to `most`, in any combination. The keys never change their meaning.
template <class Tuning, class Visitor>
requires std::same_as<const Tuning, const tuning>
void for_each_setting(Tuning& tuned, const Visitor& visit) {
    visit("elementwise.unroll", tuned.elementwise.unroll, 1, 4);
    visit("reduction.unroll", tuned.reduction.unroll, 1, tuned.is_gpu_shaped ? 4 : 2);
    visit("reduction.groups_per_unit", tuned.reduction.groups_per_unit, 1, 32);
    visit("reduction.light_factor", tuned.reduction.light_factor, 1, 16);
    visit("fft.max_contiguous", tuned.fft.max_contiguous, 2048, 8192);
    visit("fft.max_strided", tuned.fft.max_strided, 256, 2048);
    if (tuned.is_gpu_shaped) {
        visit("elementwise.group_size", tuned.elementwise.group_size, 32, 1024);
        visit("reduction.group_size", tuned.reduction.group_size, 32, 1024);
        visit("reduction.min_trips", tuned.reduction.min_iterations, 1, 16);
        visit("fft.max_group_size", tuned.fft.max_group_size, 64, 1024);
        visit("fft.item_points", tuned.fft.item_points, 8, 32);
        visit("fft.contiguous_points", tuned.fft.contiguous_points, 512, 4096);
        visit("fft.strided_points", tuned.fft.strided_points, 2048, 16384);
        visit("fft.run_bytes", tuned.fft.run_bytes, 32, 256);
        visit("matmul.tile", tuned.matmul.tile, 32, 128);
        visit("matmul.depth", tuned.matmul.depth, 4, 32);
        visit("matmul.item", tuned.matmul.item, 2, 16);
    } else {
        visit("elementwise.min_trips", tuned.elementwise.min_iterations, 128, 4096);
        visit("elementwise.groups_per_unit", tuned.elementwise.groups_per_unit, 1, 32);
        visit("elementwise.light_factor", tuned.elementwise.light_factor, 1, 16);
        visit("reduction.min_trips", tuned.reduction.min_iterations, 256, 8192);
        visit("fft.radix", tuned.fft.radix, 8, 16);
        visit("fft.contiguous_points", tuned.fft.contiguous_points, 512, 8192);
        visit("fft.strided_points", tuned.fft.strided_points, 16384, 131072);
        visit("fft.run_bytes", tuned.fft.run_bytes, 128, 2048);
        visit("matmul.tile", tuned.matmul.tile, 64, 512);
        visit("matmul.depth", tuned.matmul.depth, 64, 512);
        visit("matmul.row_bytes", tuned.matmul.row_bytes, 256, 2048);
    }
}

/// Measured with PoCL on 2 cores of a Zen 3 and 16 of a Xeon.
inline constexpr tuning cpu_tuning = {.is_gpu_shaped = false,
                                      .elementwise = {.group_size = 1,
                                                      .unroll = 2,
                                                      .min_iterations = 512,
                                                      .max_iterations = 32768,
                                                      .groups_per_unit = 8,
                                                      .light_factor = 2},
                                      .reduction = {.group_size = 1,
                                                    .unroll = 1,
                                                    .min_iterations = 1024,
                                                    .max_iterations = 8192,
                                                    .groups_per_unit = 4,
                                                    .light_factor = 8},
                                      .fft = {.max_contiguous = 8192,
                                              .max_strided = 2048,
                                              .contiguous_points = 1024,
                                              .strided_points = 65536,
                                              .run_bytes = 1024,
                                              .radix = 8},
                                      .matmul = {.tile = 256, .depth = 256, .row_bytes = 1024},
                                      .streaming_bytes = 16 << 20};

/// Measured on an H100, with groups that most GPUs accept.
inline constexpr tuning gpu_tuning = {.is_gpu_shaped = true,
                                      .elementwise = {.group_size = 128,
                                                      .unroll = 2,
                                                      .min_iterations = 1,
                                                      .max_iterations = 1,
                                                      .groups_per_unit = 1},
                                      .reduction = {.group_size = 256,
                                                    .unroll = 2,
                                                    .min_iterations = 1,
                                                    .max_iterations = 1024,
                                                    .groups_per_unit = 4,
                                                    .light_factor = 4},
                                      .fft = {.max_contiguous = 8192,
                                              .max_strided = 2048,
                                              .contiguous_points = 2048,
                                              .strided_points = 8192,
                                              .run_bytes = 128,
                                              .radix = 16,
                                              .item_points = 16,
                                              .max_group_size = 256,
                                              .max_local_bytes = 48 << 10},
                                      .matmul = {.tile = 64, .depth = 16, .item = 4}};

inline tuning default_tuning(const device_facts& device, kernel_shape shape) {
    if (const auto chosen = environment_choice("VEXLITE_SHAPE", {"automatic", "cpu", "gpu"})) {
        if (shape == kernel_shape::automatic) shape = static_cast<kernel_shape>(*chosen);
    }
    // Mesa's software devices call themselves CPUs, but run work-items in SIMD lanes as a GPU does.
    const bool is_cpu = device.is_cpu && !device.is_gpu && !is_simulated(device);
    if (shape == kernel_shape::automatic ? is_cpu : shape == kernel_shape::cpu) {
        tuning tuned = cpu_tuning;
        // PoCL names the instruction set. With twice the registers, a larger butterfly still fits them.
        if (mentions(device.name, "avx512")) {
            tuned.fft.radix = 16;
            tuned.register_bytes = 64;
        }
        return tuned;
    }
    tuning tuned = gpu_tuning;
    if (is_nvidia(device)) {
        tuned.reduction.group_size = tuned.fft.max_group_size = 512;
        // A group of one warp waits at no barrier.
        tuned.fft.contiguous_points = 512;
        tuned.fft.unit_points = 8192;
        tuned.matmul = {.tile = 128, .depth = 16, .item = 16};
    }
    return tuned;
}

}  // namespace vexlite::detail
