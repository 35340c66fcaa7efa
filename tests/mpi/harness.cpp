#include "harness.hpp"

#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

namespace {

vx::mpi::traffic seen_by_mpi;
MPI_Comm current_world = MPI_COMM_WORLD;
std::atomic<int> tests_made = 0, communicators_freed = 0;

struct mpi_session {
    mpi_session() {
        int granted = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    }
    ~mpi_session() { MPI_Finalize(); }
};

}  // namespace

BOOST_TEST_GLOBAL_FIXTURE(mpi_session);

/// Open MPI spins while it waits, which would take the cores from the ranks that compile.
int MPI_Wait(MPI_Request* request, MPI_Status* status) {
    for (int tries = 0;; ++tries) {
        int has_ended = 0;
        const int result = PMPI_Test(request, &has_ended, status);
        if (result != MPI_SUCCESS || has_ended != 0) return result;
        if (tries > 20) std::this_thread::sleep_for(std::chrono::microseconds(tries < 100 ? 50 : 2000));
    }
}

int MPI_Test(MPI_Request* request, int* has_ended, MPI_Status* status) {
    ++tests_made;
    return PMPI_Test(request, has_ended, status);
}

int MPI_Comm_free(MPI_Comm* ranks) {
    ++communicators_freed;
    return PMPI_Comm_free(ranks);
}

int mpi_test::observed_tests() { return tests_made; }
int mpi_test::observed_frees() { return communicators_freed; }

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
              MPI_Request* request) {
    int bytes = 0;
    MPI_Type_size(type, &bytes);
    ++seen_by_mpi.messages;
    seen_by_mpi.bytes += static_cast<std::uint64_t>(count) * bytes;
    return PMPI_Isend(data, count, type, to, tag, ranks, request);
}

int MPI_Iallgather(const void* own, int own_count, MPI_Datatype own_type, void* all, int count,
                   MPI_Datatype type, MPI_Comm ranks, MPI_Request* request) {
    ++seen_by_mpi.collectives;
    return PMPI_Iallgather(own, own_count, own_type, all, count, type, ranks, request);
}

namespace mpi_test {

int job_rank() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int job_size() {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

vx::mpi::traffic observed_traffic() { return seen_by_mpi; }

bool same_on_all_ranks(const void* bytes, std::size_t count) {
    std::vector<char> first(count);
    std::memcpy(first.data(), bytes, count);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(first.data(), static_cast<int>(count), MPI_BYTE, 0, current_world, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return std::memcmp(first.data(), bytes, count) == 0;
}

void on_worlds(const std::vector<weights>& worlds, const std::function<void(const vx::mpi::context&)>& body) {
    for (const weights& shares : worlds) {
        BOOST_REQUIRE(std::ssize(shares) <= job_size());
        const bool takes_part = job_rank() < std::ssize(shares);
        MPI_Comm_split(MPI_COMM_WORLD, takes_part ? 0 : MPI_UNDEFINED, job_rank(), &current_world);
        if (takes_part) {
            BOOST_TEST_CONTEXT("rank " << job_rank() << " of " << shares.size() << ", weight "
                                       << shares[job_rank()]) {
                // A rank that left the case early would miss the barrier.
                try {
                    body(vx::mpi::context(current_world, support::shared_context(), shares[job_rank()]));
                } catch (const std::exception& thrown) {
                    BOOST_ERROR(thrown.what());
                }
            }
            MPI_Comm_free(&current_world);
        }
        current_world = MPI_COMM_WORLD;
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

}  // namespace mpi_test
