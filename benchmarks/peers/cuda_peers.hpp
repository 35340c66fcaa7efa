// NVIDIA's libraries, behind an interface that needs neither CUDA's headers nor OpenCL's.
#pragma once

#include <string>

#include "contender.hpp"

namespace compare {

// Makes the CUDA device of this name current. False if there is none, or no driver.
bool select_cuda_device(const std::string& name);

contender prepare_cublas(const problem& task);
contender prepare_cub(const problem& task);
contender prepare_cuda_grouping(const problem& task);
contender prepare_cufft(const problem& task);
contender prepare_cufft_callbacks(const problem& task);
contender prepare_curand(const problem& task);
contender prepare_cusparse(const problem& task);

}  // namespace compare
