#pragma once

// A 7 x 7 convolution of a picture, straight from memory or through a tile with its halo in local memory.

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <vexlite/tuner.hpp>

#include "common/samples.hpp"

namespace tools {

/// A group of GX x GY work-items computes WX x WY pixels each. The picture's edge goes on outside it.
inline constexpr const char* convolution_source = R"(
#define WIDTH (GX * WX + 2 * RADIUS)
#define HEIGHT (GY * WY + 2 * RADIUS)

inline float pixel(global const float* picture, const int n, const int x, const int y) {
    return picture[clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)];
}

inline void load_with_halo(local float* tile, global const float* picture, const int n, const int left,
                           const int top) {
    for (int y = get_local_id(1); y < HEIGHT; y += GY) {
        for (int x = get_local_id(0); x < WIDTH; x += GX)
            tile[y * WIDTH + x] = pixel(picture, n, left + x - RADIUS, top + y - RADIUS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void convolve(const int n, global const float* picture, constant float* weights, global float* result,
                     local float* tile) {
    const int left = get_group_id(0) * (GX * WX), top = get_group_id(1) * (GY * WY);
#if TILED
    load_with_halo(tile, picture, n, left, top);
#define AT(x, y) tile[((y) + RADIUS) * WIDTH + (x) + RADIUS]
#else
#define AT(x, y) pixel(picture, n, left + (x), top + (y))
#endif
    for (int row = 0; row < WY; ++row) {
        for (int column = 0; column < WX; ++column) {
            const int x = get_local_id(0) + column * GX, y = get_local_id(1) * WY + row;
            float sum = 0.0f;
            for (int j = 0; j <= 2 * RADIUS; ++j) {
                for (int i = 0; i <= 2 * RADIUS; ++i)
                    sum += weights[j * (2 * RADIUS + 1) + i] * AT(x + RADIUS - i, y + RADIUS - j);
            }
            if (left + x < n && top + y < n) result[(top + y) * n + left + x] = sum;
        }
    }
})";

inline constexpr std::size_t convolution_radius = 3;

inline std::vector<float> convolve_on_host(const std::vector<float>& picture,
                                           const std::vector<float>& weights, std::size_t n) {
    constexpr std::size_t span = 2 * convolution_radius + 1;
    const auto inside = [n](std::size_t at, std::size_t tap) {
        return std::min(std::max(at + convolution_radius, tap) - tap, n - 1);
    };
    std::vector<float> result(n * n);
    for (std::size_t at = 0; at < result.size(); ++at) {
        double sum = 0;
        for (std::size_t tap = 0; tap < weights.size(); ++tap)
            sum +=
                double(weights[tap]) * picture[inside(at / n, tap / span) * n + inside(at % n, tap % span)];
        result[at] = static_cast<float>(sum);
    }
    return result;
}

inline vexlite::tuner convolution_tuner(const vexlite::context& ctx, std::size_t n) {
    namespace vx = vexlite;
    constexpr std::size_t halo = 2 * convolution_radius;
    const std::vector<float> picture = random_samples<float>(n * n, 1);
    const std::vector<float> weights = random_samples<float>((halo + 1) * (halo + 1), 2);
    const vx::vector<float> device_picture(ctx, picture);
    const vx::vector<float> device_weights(ctx, weights);
    vx::vector<float> result(ctx, n * n);

    vx::tuner tuner(ctx, "#define RADIUS " + std::to_string(convolution_radius) + convolution_source,
                    "convolve");
    tuner.parameter("GX", {8, 16, 32, 64});
    tuner.parameter("GY", {2, 4, 8, 16});
    tuner.parameter("WX", {1, 2, 4});
    tuner.parameter("WY", {1, 2, 4, 8});
    tuner.parameter("TILED", {0, 1});
    tuner.launch([n](const vx::config& c) {
        const auto items = [n](std::size_t group, std::size_t work) {
            return ((n - 1) / (group * work) + 1) * group;
        };
        return vx::launch_size{.global = {items(c["GX"], c["WX"]), items(c["GY"], c["WY"])},
                               .local = {c["GX"], c["GY"]}};
    });
    tuner.arguments(cl_int(n), device_picture, device_weights, result, [](const vx::config& c) {
        return vx::local_memory<float>{c["TILED"] * (c["GX"] * c["WX"] + halo) * (c["GY"] * c["WY"] + halo)};
    });
    tuner.expect(result, convolve_on_host(picture, weights, n), 1e-5);
    return tuner;
}

}  // namespace tools
