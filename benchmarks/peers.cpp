#include "peers.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <iostream>

#ifdef COMPARE_HAS_CUDA
#include "peers/cuda_peers.hpp"
#endif

namespace compare {
namespace {

std::vector<peer> available_peers(const opened_device& device, [[maybe_unused]] const options& chosen) {
    std::vector<peer> peers{device_copy_peer(), bare_enqueue_peer(), hand_written_peer()};
    peers.push_back(lattice_peer());
    if (!device.facts.is_gpu) {
        peers.push_back(unit_peer(names::add_one, array_job::add_one, is_on_arrays));
        peers.push_back(unit_peer(names::exponential, array_job::exponential,
                                  [](const problem& task) { return task.is(array_job::softmax); }));
    }
#ifdef COMPARE_HAS_CUDA
    if (device.facts.is_gpu && select_cuda_device(device.facts.name)) {
        const auto in_own_memory = [](contender (*prepare)(const problem&)) {
            return [prepare](const shared_buffers& data) { return prepare(data->task); };
        };
        const auto is_in_cub = [](const problem& task) {
            return task.op == operation::sum || task.has_integers();
        };
        peers.push_back({names::cublas, is_blas, in_own_memory(prepare_cublas)});
        peers.push_back({names::cub, is_in_cub, in_own_memory(prepare_cub)});
        peers.push_back({names::cub, is_grouping, in_own_memory(prepare_cuda_grouping)});
        peers.push_back({names::cufft, &problem::has_fourier_transform, in_own_memory(prepare_cufft)});
        peers.push_back(
            {names::cufft_callbacks, &problem::is_fused_transform, in_own_memory(prepare_cufft_callbacks)});
        peers.push_back({names::curand, is_random, in_own_memory(prepare_curand)});
        peers.push_back({names::cusparse, has_matrix, in_own_memory(prepare_cusparse)});
    }
#endif
    if (const compute::device processor = device.queue.get_device(); is_cpu(processor)) {
        peers.push_back(standard_library_peer());
#ifdef COMPARE_HAS_OPENMP
        peers.push_back(openmp_peer());
        peers.push_back(openmp_grouping_peer());
#endif
#ifdef COMPARE_HAS_FFTW
        peers.push_back(
            fftw_peer(processor.compute_units(), chosen.fftw_planning_seconds, chosen.fftw_wisdom));
#endif
    }
#ifdef COMPARE_HAS_CLBLAST
    peers.push_back(clblast_peer());
#endif
#ifdef COMPARE_HAS_BOOST_COMPUTE
    peers.push_back(boost_compute_peer());
#endif
#ifdef COMPARE_HAS_VKFFT
    peers.push_back(vkfft_peer());
#endif
#ifdef COMPARE_HAS_CLFFT
    peers.push_back(clfft_peer());
#endif
    return peers;
}

}  // namespace

std::vector<peer> choose_peers(const opened_device& device, const options& chosen) {
    std::vector<peer> peers = available_peers(device, chosen);
    const auto is_named = [](const peer& library, const std::string& word) {
        return boost::algorithm::iequals(library.name, word);
    };
    // Only a warning, so that one command line serves machines with different libraries.
    for (const std::string& word : chosen.peers) {
        const auto matches = [&](const peer& library) { return is_named(library, word); };
        if (word != "none" && word != names::vexlite && std::none_of(peers.begin(), peers.end(), matches)) {
            std::cerr << "compare: no peer " << word << " for this build and device; see --list\n";
        }
    }
    std::erase_if(peers, [&](const peer& library) {
        const auto matches = [&](const std::string& word) { return is_named(library, word); };
        return !chosen.peers.empty() && std::none_of(chosen.peers.begin(), chosen.peers.end(), matches);
    });
    peers.insert(peers.begin(), vexlite_peer());
    return peers;
}

}  // namespace compare
