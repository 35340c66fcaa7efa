#pragma once

// Which threads may call MPI, by the level that the program asked of it.

#include <thread>

#include <mpi.h>

#include <vexlite/errors.hpp>

namespace vexlite::detail::ranks {

class thread_rule {
public:
    /// Any thread may ask these two, at any level.
    thread_rule() {
        int is_main = 0;
        MPI_Query_thread(&level_);
        MPI_Is_thread_main(&is_main);
        if (is_main != 0) caller_ = std::this_thread::get_id();
    }

    /// For a call that the user makes, and so keeps apart from other threads' calls.
    bool allows_this_thread() const { return level_ >= MPI_THREAD_SERIALIZED || is_caller(); }

    /// For a destructor, which may run while another thread is in MPI.
    bool is_safe_here() const { return level_ == MPI_THREAD_MULTIPLE || is_caller(); }

    void enter() {
        if (!allows_this_thread())
            throw argument_error(
                "vexlite: only the thread that started MPI may communicate. To use another, start "
                "MPI with MPI_Init_thread and MPI_THREAD_SERIALIZED");
        caller_ = std::this_thread::get_id();
    }

private:
    bool is_caller() const { return caller_ == std::this_thread::get_id(); }

    int level_ = MPI_THREAD_SINGLE;
    /// The last to communicate. Below MPI_THREAD_SERIALIZED that is always the main thread.
    std::thread::id caller_;
};

}  // namespace vexlite::detail::ranks
