#pragma once

// A step of the 3-D heat equation, beside one that is written by hand in MPI and OpenCL.

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include <vexlite/mpi.hpp>

#include "timing.hpp"

namespace across_ranks {

/// The faces stay as they are.
template <class Array>
void heat_step(Array& u, Array& next) {
    const vexlite::range mid(1, -1), low(0, -2), high(2, {});
    const auto around = u(low, mid, mid) + u(high, mid, mid) + u(mid, low, mid) + u(mid, high, mid) +
                        u(mid, mid, low) + u(mid, mid, high);
    next(mid, mid, mid) = u(mid, mid, mid) + 0.125F * (around - 6 * u(mid, mid, mid));
    swap(u, next);
}

template <class Array, class Context>
Array random_cube(const Context& ctx, std::size_t side) {
    return {ctx, {side, side, side}, vexlite::random::uniform<float>(1)};
}

/// Each rank has a ghost plane at either end, and computes its interior while those travel. An item takes a
/// whole line, which a CPU's compiler vectorises, or else one point.
class hand_written_heat {
public:
    hand_written_heat(const vexlite::mpi::array<float>& start, bool takes_lines)
        : queue_(start.context().local().queue()),
          side_(start.shape()[1]),
          planes_(start.rows().size),
          takes_lines_(takes_lines),
          rank_(start.context().rank()),
          last_rank_(start.context().size() - 1) {
        if (planes_ < 2) throw std::runtime_error("the heat step needs two planes on each rank");
        auto program = boost::compute::program::create_with_source(source, queue_.get_context());
        program.build("-DN=" + std::to_string(side_));
        kernel_ = program.create_kernel(takes_lines ? "lines" : "points");
        const std::vector<float> values = start.local().to_host();
        for (boost::compute::buffer& each : buffers_) {
            each = boost::compute::buffer(queue_.get_context(), (planes_ + 2) * plane_bytes());
            queue_.enqueue_write_buffer(each, plane_bytes(), planes_ * plane_bytes(), values.data());
        }
    }

    void step() {
        const int neighbours[] = {rank_ - 1, rank_ == last_rank_ ? -1 : rank_ + 1},
                  count = static_cast<int>(side_ * side_);
        const std::size_t edges[] = {1, planes_}, ghosts[] = {0, planes_ + 1};
        std::vector<MPI_Request> requests;
        for (const int end : {0, 1}) {
            if (neighbours[end] < 0) continue;
            MPI_Irecv(halos_[end].data(), count, MPI_FLOAT, neighbours[end], 0, MPI_COMM_WORLD,
                      &requests.emplace_back());
            queue_.enqueue_read_buffer(buffers_[0], edges[end] * plane_bytes(), plane_bytes(),
                                       halos_[2 + end].data());
            MPI_Isend(halos_[2 + end].data(), count, MPI_FLOAT, neighbours[end], 0, MPI_COMM_WORLD,
                      &requests.emplace_back());
        }
        compute(2, planes_ - 2);
        MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
        for (const int end : {0, 1}) {
            if (neighbours[end] < 0) continue;
            queue_.enqueue_write_buffer(buffers_[0], ghosts[end] * plane_bytes(), plane_bytes(),
                                        halos_[end].data());
            compute(edges[end], 1);
        }
        std::swap(buffers_[0], buffers_[1]);
    }

    std::vector<float> own_values() {
        std::vector<float> values(planes_ * side_ * side_);
        queue_.enqueue_read_buffer(buffers_[0], plane_bytes(), planes_ * plane_bytes(), values.data());
        return values;
    }

private:
    static constexpr const char* source = R"(
#define UPDATE(i) next[i] = u[i] + 0.125f * (u[i - N * N] + u[i + N * N] + u[i - N] + u[i + N] + u[i - 1] + u[i + 1] - 6 * u[i])
kernel void points(global const float* restrict u, global float* restrict next, ulong first) {
    const size_t x = get_global_id(0), i = ((first + get_global_id(2)) * N + get_global_id(1) + 1) * N + x;
    if (x > 0 && x < N - 1) UPDATE(i);
}
kernel void lines(global const float* restrict u, global float* restrict next, ulong first) {
    const size_t start = ((first + get_global_id(2)) * N + get_global_id(1) + 1) * N;
    for (size_t i = start + 1; i < start + N - 1; ++i) UPDATE(i);
})";

    std::size_t plane_bytes() const { return side_ * side_ * sizeof(float); }

    void compute(cl_ulong first, std::size_t count) {
        if (count == 0) return;
        kernel_.set_args(buffers_[0], buffers_[1], first);
        const std::size_t items[] = {takes_lines_ ? 1 : side_, side_ - 2, count};
        queue_.enqueue_nd_range_kernel(kernel_, 3, nullptr, items, nullptr);
        queue_.flush();
    }

    boost::compute::command_queue queue_;
    std::size_t side_, planes_;
    bool takes_lines_;
    int rank_, last_rank_;
    boost::compute::kernel kernel_;
    std::array<boost::compute::buffer, 2> buffers_;
    std::vector<std::vector<float>> halos_{4, std::vector<float>(side_* side_)};
};

inline void compare_heat(const vexlite::mpi::context& world, std::size_t side, double budget) {
    auto u = random_cube<vexlite::mpi::array<float>>(world, side), next = u;
    hand_written_heat by_points(u, false), by_lines(u, true);
    for (int step = 0; step < 3; ++step) heat_step(u, next), by_points.step(), by_lines.step();
    for (hand_written_heat* peer : {&by_points, &by_lines}) {
        const vexlite::array<float> theirs(world.local(), u.local().shape(), peer->own_values());
        if (!(vexlite::max(abs(u.local() - theirs)) < 1e-6))
            throw std::runtime_error("the heat steps differ");
    }
    const vexlite::context& own = world.local();
    const std::vector<double> times =
        median_times(MPI_COMM_WORLD,
                     {repeating(own, [&] { heat_step(u, next); }), repeating(own, [&] { by_points.step(); }),
                      repeating(own, [&] { by_lines.step(); })},
                     budget);
    const double best = std::min(times[1], times[2]);
    if (world.rank() == 0)
        std::printf("| %zu | %.3g ms | %.3g ms | %.2f |\n", side, times[0] * 1e3, best * 1e3,
                    times[0] / best);
}

}  // namespace across_ranks
