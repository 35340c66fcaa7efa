#pragma once

// The PTX of matmul/tensor_text.hpp in OpenCL C, by the layouts in NVIDIA's PTX manual. Copies end at once.

#include <string>
#include <string_view>

#include <vexlite/matmul/tensor_text.hpp>
#include <vexlite/runtime/context_state.hpp>

#include "support/checks.hpp"

namespace products {

inline constexpr std::string_view modelled_instructions = R"(
#define COPY_EARLY(to, from, bytes, is_inside) { for (uint e = 0; e < bytes / sizeof(ELEMENT); ++e) (to)[e] = is_inside ? (from)[e] : 0; }
#define END_COPIES
#define AWAIT_COPIES(all_but)
#define WARP_EXCHANGE (exchange + MEMBER / 32 * 32 * 6)
#define LOAD_MATRICES(how, a, b, c, d, from) do { \
    WARP_EXCHANGE[LANE] = (local ushort*)(from) - (local ushort*)room; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    a = from_matrix(sizeof(how) > 1, (local ushort*)room, WARP_EXCHANGE), b = from_matrix(sizeof(how) > 1, (local ushort*)room, WARP_EXCHANGE + 8); \
    c = from_matrix(sizeof(how) > 1, (local ushort*)room, WARP_EXCHANGE + 16), d = from_matrix(sizeof(how) > 1, (local ushort*)room, WARP_EXCHANGE + 24); \
    barrier(CLK_LOCAL_MEM_FENCE); } while (0)
uint from_matrix(bool transposes, local ushort* buffer, local ulong* rows) {
    const uint g = MEMBER % 32 / 4, t = MEMBER % 4;
    return transposes ? buffer[rows[2 * t] + g] | (uint)buffer[rows[2 * t + 1] + g] << 16
                      : buffer[rows[g] + 2 * t] | (uint)buffer[rows[g] + 2 * t + 1] << 16;
}
#if INPUT == 4
#define BITS as_ulong
#define TERMS(x, y) as_double(x) * as_double(y)
#elif INPUT >= 2
#define BITS
#define TERMS(x, y) as_float((uint)x & 0xffffe000) * as_float((uint)y & 0xffffe000)
#else
#define BITS
float widened(ushort x) { return INPUT == 0 ? vload_half(0, (const half*)&x) : as_float((uint)x << 16); }
#define TERMS(x, y) widened(x) * widened(y) + widened(x >> 16) * widened(y >> 16)
#endif
// Registers 0 to 3 are of A: rows g, g + 8, g, g + 8. Registers 4 and 5 are of B.
#define MULTIPLY_ADD(d, a, b, c) { \
    local ulong* mine = WARP_EXCHANGE + 6 * LANE; \
    mine[0] = BITS((a)[0]), mine[1] = BITS((a)[2]), mine[2] = BITS((a)[1]), mine[3] = BITS((a)[3]), mine[4] = BITS((b)[0]), mine[5] = BITS((b)[1]); \
    barrier(CLK_LOCAL_MEM_FENCE); \
    for (uint e = 0; e < 4; ++e) d[e] = c[e] + of_warp(WARP_EXCHANGE + 24 * (LANE / 4) + e / 2, WARP_EXCHANGE + 24 * (LANE % 4 * 2 + e % 2) + 4); \
    barrier(CLK_LOCAL_MEM_FENCE); }
#define OF_LANE(t) TERMS(a[6 * t], b[6 * t]) + TERMS(a[6 * t + 2], b[6 * t + 1])
VALUE of_warp(local ulong* a, local ulong* b) { return OF_LANE(0) + OF_LANE(1) + OF_LANE(2) + OF_LANE(3); }
)";

inline int modelled_builds = 0;

inline std::string with_modelled_instructions(std::string source) {
    const auto replace = [&](std::string_view from, std::string_view to) {
        for (std::size_t at = 0; (at = source.find(from, at)) != std::string::npos; at += to.size())
            source.replace(at, from.size(), to);
    };
    if (source.find("multiply_tensors") == std::string::npos) return source;
    ++modelled_builds;
    const std::size_t first = source.find("#define SHARED(p)");
    source.replace(first, source.find("#define SPLIT_FLOAT") - first, modelled_instructions);
    replace("load_words(VX_PARAMETERS,", "load_words(local ulong* exchange, VX_PARAMETERS,");
    replace("load_words(VX_ARGUMENTS,", "load_words(exchange, VX_ARGUMENTS,");
    replace("multiply_tensors(VX_PARAMETERS) {",
            "multiply_tensors(VX_PARAMETERS) { local ulong exchange[6 * VX_GROUP_SIZE];");
    return source;
}

/// Until its next build, the context takes its device for one with the tensor cores of compute capability 9.
inline void claim_tensor_cores(const vx::context& ctx) {
    const_cast<vx::detail::device_limits&>(state_of(ctx)->limits()).has_tensor_cores = true;
    const_cast<vx::device_facts&>(state_of(ctx)->device.facts()).nvidia_generation = 9;
}

}  // namespace products
