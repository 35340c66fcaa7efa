#pragma once

// One job of four ranks runs every case on worlds of several sizes, which share each rank's built kernels.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include <vexlite/mpi.hpp>

#include <support/checks.hpp>
#include <support/random.hpp>

namespace mpi_test {

using weights = std::vector<double>;

inline const weights one_rank = {1};
inline const weights two_ranks = {1, 1};
inline const weights three_ranks = {1, 1, 1};
inline const weights four_ranks = {1, 1, 1, 1};
inline const weights uneven_ranks = {2, 0, 1, 0.5};
/// It comes early in a list, so that one rank builds a kernel and the others find it in the driver's cache.
inline const weights one_busy_rank = {0, 1, 0};

inline const std::vector<weights> all_worlds = {one_rank,    one_busy_rank, two_ranks,
                                                three_ranks, four_ranks,    uneven_ranks};

int job_rank();
int job_size();

/// Runs `body` on the job's first ranks, once for each of `worlds`, and waits for all ranks.
void on_worlds(const std::vector<weights>& worlds, const std::function<void(const vx::mpi::context&)>& body);

/// What this process has handed to MPI, counted through MPI's profiling interface.
vx::mpi::traffic observed_traffic();
int observed_tests();
int observed_frees();

/// Whether every rank of the current world has these bytes.
bool same_on_all_ranks(const void* bytes, std::size_t count);

template <class T>
bool same_on_all_ranks(const T& value) {
    return same_on_all_ranks(&value, sizeof value);
}

/// This rank's block of `got` is that of `expected`. Nothing is communicated.
template <class T, class U>
support::verdict block_is(const vx::mpi::vector<T>& got, const std::vector<U>& expected,
                          double tolerance = 0) {
    if (got.size() != expected.size())
        return support::failure("there are ", got.size(), " elements, not ", expected.size());
    return support::matches(
        got.local(), got.context().block_of(got.size()).size,
        [&](std::size_t i) { return expected[got.offset() + i]; }, tolerance);
}

/// What `action` sends from this rank. The context's own count must agree with MPI's.
inline vx::mpi::traffic traffic_of(const vx::mpi::context& world, const std::function<void()>& action) {
    const auto since = [](const vx::mpi::traffic& before, const vx::mpi::traffic& now) {
        return vx::mpi::traffic{now.collectives - before.collectives, now.messages - before.messages,
                                now.bytes - before.bytes};
    };
    const vx::mpi::traffic own_before = world.traffic();
    const vx::mpi::traffic before = observed_traffic();
    action();
    const vx::mpi::traffic own = since(own_before, world.traffic());
    const vx::mpi::traffic observed = since(before, observed_traffic());
    BOOST_TEST(own.collectives == observed.collectives);
    BOOST_TEST(own.messages == observed.messages);
    BOOST_TEST(own.bytes == observed.bytes);
    return observed;
}

}  // namespace mpi_test
