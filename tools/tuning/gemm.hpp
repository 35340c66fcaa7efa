#pragma once

// C = A B for square row-major matrices, through tiles in local memory and in registers.

#include <cstddef>

#include <vexlite/tuner.hpp>

#include "common/samples.hpp"

namespace tools {

/// A group computes TM x TN of C, in steps of TK, and a work-item WM x WN, in packs of VW.
/// With AHEAD, the next tiles are on their way from memory while the present ones are multiplied.
inline constexpr const char* gemm_source = R"(
#define COLUMNS (TN / WN)
#define ITEMS (COLUMNS * (TM / WM))
#define A_PACKS (TM * TK / VW)
#define B_PACKS (TK * TN / VW)
#define TURNS(packs) (((packs) + ITEMS - 1) / ITEMS)
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); ++i)
#define EACH_PACK(packs) EACH(turn, TURNS(packs)) if ((packs) % ITEMS == 0 || PACK < (packs))
#define PACK (turn * ITEMS + item)

#if VW == 1
typedef float pack;
#define SPREAD(to, row, column, p) to[row][column] = p
#elif VW == 2
typedef float2 pack;
#define SPREAD(to, row, column, p) to[row][column] = p.x, to[row + 1][column] = p.y
#else
typedef float4 pack;
#define SPREAD(to, row, column, p) \
    to[row][column] = p.x, to[row + 1][column] = p.y, to[row + 2][column] = p.z, to[row + 3][column] = p.w
#endif

#define FETCH(k) { \
    EACH_PACK(A_PACKS) next_a[turn] = a[PACK / (TK / VW) * pitch + (k) / VW + PACK % (TK / VW)]; \
    EACH_PACK(B_PACKS) next_b[turn] = b[((k) + PACK / (TN / VW)) * pitch + PACK % (TN / VW)]; }

kernel __attribute__((reqd_work_group_size(TN / WN, TM / WM, 1)))
void gemm(const int n, global const pack* restrict a, global const pack* restrict b, global pack* restrict c) {
    // A's tile is transposed, and padded so that its columns fall into different banks.
    local float a_tile[TK][TM + 4] __attribute__((aligned(16)));
    local pack b_tile[TK][TN / VW];
    const int x = get_local_id(0), y = get_local_id(1), item = y * COLUMNS + x, pitch = n / VW;
    a += get_group_id(1) * TM * pitch;
    b += get_group_id(0) * (TN / VW);
    c += (get_group_id(1) * TM + y * WM) * pitch + get_group_id(0) * (TN / VW) + x;

    pack sums[WM][WN / VW], next_a[TURNS(A_PACKS)], next_b[TURNS(B_PACKS)];
    EACH(i, WM) EACH(j, WN / VW) sums[i][j] = 0.0f;
    if (AHEAD) FETCH(0)
    for (int start = 0; start < n; start += TK) {
        if (!AHEAD) FETCH(start)
        EACH_PACK(A_PACKS) SPREAD(a_tile, PACK % (TK / VW) * VW, PACK / (TK / VW), next_a[turn]);
        EACH_PACK(B_PACKS) b_tile[PACK / (TN / VW)][PACK % (TN / VW)] = next_b[turn];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (AHEAD && start + TK < n) FETCH(start + TK)
        EACH(k, TK) {
            EACH(i, WM) EACH(j, WN / VW) sums[i][j] += a_tile[k][y * WM + i] * b_tile[k][j * COLUMNS + x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    EACH(i, WM) EACH(j, WN / VW) c[i * pitch + j * COLUMNS] = sums[i][j];
})";

inline constexpr const char* plain_gemm_source = R"(
kernel void plain_gemm(const int n, global const float* a, global const float* b, global float* c) {
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
})";

struct gemm_problem {
    gemm_problem(const vexlite::context& ctx, std::size_t order)
        : n(order),
          a(ctx, random_samples<float>(n * n, 1)),
          b(ctx, random_samples<float>(n * n, 2)),
          c(ctx, n * n) {}

    std::size_t n;
    const vexlite::vector<float> a;
    const vexlite::vector<float> b;
    vexlite::vector<float> c;
};

inline vexlite::launch_size gemm_launch(std::size_t n, const vexlite::config& c) {
    return {.global = {n / c["WN"], n / c["WM"]}, .local = {c["TN"] / c["WN"], c["TM"] / c["WM"]}};
}

inline vexlite::tuner gemm_tuner(gemm_problem& problem) {
    namespace vx = vexlite;
    const vx::context ctx = problem.c.context();
    const std::size_t n = problem.n;
    if (n % 32 != 0) throw vx::size_error("the size of the matrices must be a multiple of 32");

    vx::tuner tuner(ctx, gemm_source, "gemm");
    tuner.parameter("TM", {32, 64, 128});
    tuner.parameter("TN", {32, 64, 128});
    tuner.parameter("TK", {8, 16, 32});
    tuner.parameter("WM", {2, 4, 8});
    tuner.parameter("WN", {2, 4, 8});
    tuner.parameter("VW", {1, 2, 4});
    tuner.parameter("AHEAD", {0, 1});
    tuner.constraint([n](const vx::config& c) { return n % c["TM"] == 0 && n % c["TN"] == 0; });
    tuner.constraint([](const vx::config& c) { return c["VW"] <= c["WN"]; });
    tuner.constraint([](const vx::config& c) { return c["TM"] / c["WM"] * c["TN"] / c["WN"] >= 32; });
    tuner.launch([n](const vx::config& c) { return gemm_launch(n, c); });
    tuner.local_memory([](const vx::config& c) { return c["TK"] * (c["TM"] + 4 + c["TN"]) * sizeof(float); });
    tuner.arguments(cl_int(n), problem.a, problem.b, problem.c);
    tuner.expect(problem.c, vx::kernel(ctx, plain_gemm_source, "plain_gemm"), {.global = {n, n}}, 1e-4);
    return tuner;
}

}  // namespace tools
