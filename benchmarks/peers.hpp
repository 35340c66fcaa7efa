// The libraries that take part. Each is defined in its own file under peers/.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "catalogue.hpp"
#include "names.hpp"
#include "opencl_operands.hpp"

namespace compare {

struct peer {
    std::string name;
    std::function<bool(const problem&)> enters;
    // Throws if the library refuses the problem.
    std::function<contender(const shared_buffers&)> prepare;
    // For a unit of time: what it does in place of the case's own statement.
    std::optional<array_job> instead{};
};

struct opened_device {
    compute::command_queue queue;
    device_facts facts;
};

// The device that vexlite picks by default.
opened_device open_device();

// vexlite first, then the peers that are built in, suit the device and are named by --peers.
std::vector<peer> choose_peers(const opened_device& device, const options& chosen);

peer vexlite_peer();
// vexlite running one of the simple statements.
peer unit_peer(const char* name, array_job job, const std::function<bool(const problem&)>& enters);
peer lattice_peer();
peer device_copy_peer();
peer bare_enqueue_peer();
peer hand_written_peer();
peer boost_compute_peer();
peer clblast_peer();
peer clfft_peer();
peer vkfft_peer();
peer fftw_peer(unsigned threads, std::optional<double> planning_seconds, const std::string& wisdom);
peer openmp_peer();
peer openmp_grouping_peer();
peer standard_library_peer();

inline bool is_vector_arithmetic(const problem& task) {
    return task.op >= operation::saxpy && task.op <= operation::dot;
}
inline bool is_on_arrays(const problem& task) {
    return task.op == operation::array_statement && task.job != array_job::lattice_step;
}
inline bool is_grouping(const problem& task) { return task.op == operation::grouping; }
inline bool is_random(const problem& task) { return task.op == operation::uniform; }
inline bool has_matrix(const problem& task) { return task.matrix_entries > 0; }
inline bool is_blas(const problem& task) { return task.op == operation::saxpy || task.op == operation::dot; }

}  // namespace compare
