#pragma once

// Where an example's arrays are: on one device or, with -DACROSS_RANKS and under mpirun, on all ranks.

#include <cstdio>
#include <memory>

#ifdef ACROSS_RANKS
#include <vexlite/mpi.hpp>

namespace place = vexlite::mpi;

/// Starts MPI. Only the first rank prints.
inline place::context open_context(const vexlite::context_options& options = {}) {
    // The OpenCL driver has threads, but only this one calls MPI.
    static int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    static const std::unique_ptr<int, void (*)(int*)> finalizer(&granted,
                                                                [](int* /*unused*/) { MPI_Finalize(); });
    const place::context world(MPI_COMM_WORLD, {.device = options});
    if (world.rank() > 0 && std::freopen("/dev/null", "w", stdout) == nullptr) std::perror("/dev/null");
    return world;
}

inline bool is_first_rank(const place::context& world) { return world.rank() == 0; }
#else
#include <vexlite.hpp>

namespace place = vexlite;

inline place::context open_context(const vexlite::context_options& options = {}) {
    return place::context(options);
}

inline bool is_first_rank(const place::context& /*ctx*/) { return true; }
#endif
