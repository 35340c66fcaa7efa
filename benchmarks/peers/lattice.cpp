// A D2Q9 step by hand, for sides that are powers of two: an item for each cell, or on a CPU for each 8.
#include <boost/compute/kernel.hpp>

#include "peers.hpp"

namespace compare {
namespace {

constexpr const char* source = R"(
#if WIDTH == 1
typedef float T;
#define FETCH(row, by) (row)[(x - (by)) & (columns - 1)]
#else
typedef float8 T;
#define ONE(row, by, lane) (row)[(x + lane - (by)) & (columns - 1)]
#define FETCH(row, by) ((by) == 0 || (x > 0 && x + 8 < columns) ? vload8(0, (row) + x - (by)) : (float8)(ONE(row, by, 0), \
    ONE(row, by, 1), ONE(row, by, 2), ONE(row, by, 3), ONE(row, by, 4), ONE(row, by, 5), ONE(row, by, 6), ONE(row, by, 7)))
#endif
#define PULL(q, down, across) const T g##q = FETCH(in + (q * rows + ((y - (down)) & (rows - 1))) * columns, across)
#define RELAX(q, weight, cu) *(global T*)(out + (q * rows + y) * columns + x) = \
    g##q + omega * (weight * rho * (at_rest + 3 * (cu) + 4.5f * (cu) * (cu)) - g##q)
kernel void step_lattice(global float* restrict out, global const float* restrict in, const uint rows,
                         const uint columns, const float rest, const float omega) {
    const uint x = get_global_id(0) * WIDTH, y = get_global_id(1);
    PULL(0, 0, 0); PULL(1, 0, 1); PULL(2, 1, 0); PULL(3, 0, -1); PULL(4, -1, 0);
    PULL(5, 1, 1); PULL(6, 1, -1); PULL(7, -1, -1); PULL(8, -1, 1);
    const T rho = g0 + g1 + g2 + g3 + g4 + g5 + g6 + g7 + g8 + rest;
    const T ux = (g1 - g3 + g5 - g6 - g7 + g8) / rho, uy = (g2 - g4 + g5 + g6 - g7 - g8) / rho;
    const T at_rest = 1 - 1.5f * (ux * ux + uy * uy);
    RELAX(0, 4.0f / 9, 0); RELAX(1, 1.0f / 9, ux); RELAX(2, 1.0f / 9, uy); RELAX(3, 1.0f / 9, -ux); RELAX(4, 1.0f / 9, -uy);
    RELAX(5, 1.0f / 36, ux + uy); RELAX(6, 1.0f / 36, uy - ux); RELAX(7, 1.0f / 36, -ux - uy); RELAX(8, 1.0f / 36, ux - uy);
})";

contender lattice_contender(const shared_buffers& data) {
    const std::size_t width = is_cpu(data->queue.get_device()) ? 8 : 1;
    const extents& shape = data->task.shape;
    compute::kernel kernel(compute::program::build_with_source(source, data->queue.get_context(),
                                                               "-DWIDTH=" + std::to_string(width)),
                           "step_lattice");
    kernel.set_args(data->output, data->inputs[0], static_cast<cl_uint>(shape[1]),
                    static_cast<cl_uint>(shape[2]), rest_density, relaxation);
    const std::array<std::size_t, 2> global = {shape[2] / width, shape[1]},
                                     local = {std::min<std::size_t>(global[0], 256), 1};
    return {data, [=] {
                require_success(clEnqueueNDRangeKernel(data->queue.get(), kernel.get(), 2, nullptr,
                                                       global.data(), local.data(), 0, nullptr, nullptr),
                                "clEnqueueNDRangeKernel");
            }};
}

}  // namespace

peer lattice_peer() {
    return {names::hand_written, [](const problem& task) { return task.is(array_job::lattice_step); },
            lattice_contender};
}

}  // namespace compare
