// cuBLAS's saxpy and dot, and CUB's sum.
#include <cublas_v2.h>

#include <cub/device/device_reduce.cuh>

#include "cuda_operands.cuh"
#include "cuda_peers.hpp"

namespace compare {

contender prepare_cublas(const problem& task) {
    const auto data = std::make_shared<cuda_operands>(task);
    cublasHandle_t created = nullptr;
    require_success(cublasCreate(&created), "cublasCreate");
    const std::shared_ptr<cublasContext> handle(created, cublasDestroy);
    const int size = static_cast<int>(task.points());
    const float* const x = data->inputs[0].as<float>();
    if (task.op == operation::saxpy) {
        return {data, [=, a = factor_a, y = data->output.as<float>()] {
                    require_success(cublasSaxpy(handle.get(), size, &a, x, 1, y, 1), "cublasSaxpy");
                }};
    }
    return {data, [=, y = data->inputs[1].as<float>()] {
                require_success(cublasSdot(handle.get(), size, x, 1, y, 1, &data->total), "cublasSdot");
            }};
}

contender prepare_cub(const problem& task) {
    const auto data = std::make_shared<cuda_operands>(task);
    const auto sum = [data, size = static_cast<int>(task.points())](void* scratch, std::size_t& bytes) {
        require_cuda(cub::DeviceReduce::Sum(scratch, bytes, data->inputs[0].as<float>(),
                                            data->output.as<float>(), size));
    };
    std::size_t scratch_bytes = 0;
    sum(nullptr, scratch_bytes);
    const cuda_buffer scratch(scratch_bytes);

    // Pinned memory spares the result a staging copy.
    float* allocated = nullptr;
    require_cuda(cudaMallocHost(&allocated, sizeof(float)));
    const std::shared_ptr<float> pinned(allocated, cudaFreeHost);
    return {data, [=]() mutable {
                sum(scratch.as<void>(), scratch_bytes);
                data->read_output(0, sizeof(float), pinned.get());
                data->total = *pinned;
            }};
}

}  // namespace compare
