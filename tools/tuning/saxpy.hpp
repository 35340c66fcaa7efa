#pragma once

// y += a x, in place: the work of each work-item, and the size of a group.

#include <cstddef>
#include <vector>

#include <vexlite/tuner.hpp>

#include "common/samples.hpp"

namespace tools {

inline constexpr const char* saxpy_source = R"(
kernel void saxpy(const uint n, const float a, global const float* x, global float* y) {
    // A GPU wants neighbouring work-items on neighbouring elements, and a CPU each on a stretch of its own.
    const uint first = get_group_id(0) * (LS * WPT) + get_local_id(0) * (STRIDED ? 1 : WPT);
    for (uint w = 0; w < WPT; ++w) {
        const uint i = first + w * (STRIDED ? LS : 1);
        if (i < n) y[i] += a * x[i];
    }
})";

inline vexlite::tuner saxpy_tuner(const vexlite::context& ctx, std::size_t n) {
    namespace vx = vexlite;
    const float a = 1.5F;
    const std::vector<float> x = random_samples<float>(n, 1);
    std::vector<float> y = random_samples<float>(n, 2);
    const vx::vector<float> device_x(ctx, x);
    vx::vector<float> device_y(ctx, y);
    for (std::size_t i = 0; i < n; ++i) y[i] += a * x[i];

    vx::tuner tuner(ctx, saxpy_source, "saxpy");
    tuner.parameter("WPT", {1, 2, 4, 8, 16});
    tuner.parameter("LS", {32, 64, 128, 256, 512, 1024});
    tuner.parameter("STRIDED", {0, 1});
    tuner.constraint([](const vx::config& c) { return c["WPT"] > 1 || c["STRIDED"] == 1; });
    tuner.launch([n](const vx::config& c) {
        const std::size_t groups = (n - 1) / (c["WPT"] * c["LS"]) + 1;
        return vx::launch_size{.global = {groups * c["LS"]}, .local = {c["LS"]}};
    });
    tuner.arguments(cl_uint(n), a, device_x, device_y);
    tuner.expect(device_y, y, 1e-5);
    return tuner;
}

}  // namespace tools
