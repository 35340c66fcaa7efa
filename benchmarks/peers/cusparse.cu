#include "cuda_peers.hpp"
#include "cusparse.cuh"

namespace compare {

contender prepare_cusparse(const problem& task) {
    if (task.op == operation::conjugate_gradient) return prepare_cuda_solver(task, solver_kind::cg);
    const auto data = std::make_shared<cuda_operands>(task);
    float *const x = data->inputs[0].as<float>(), *const y = data->output.as<float>();
    return {data, [=, multiply = best_product(task, x, y)] { multiply(x, y); }};
}

}  // namespace compare
