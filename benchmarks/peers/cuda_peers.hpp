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

enum class solver_kind { cg, bicgstab, gmres };
inline constexpr int gmres_basis = 30;

// A call is one step, or for GMRES one cycle.
contender prepare_cuda_solver(const problem& task, solver_kind kind);

}  // namespace compare
