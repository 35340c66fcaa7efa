// cuBLAS's saxpy and dot, CUB's sum, scan and sort, and cuRAND's Philox.
#include <cublas_v2.h>
#include <curand.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "cuda_operands.cuh"
#include "cuda_peers.hpp"

namespace compare {
namespace {

std::function<void()> cub_sum(cuda_operands& data, int size) {
    const auto sum = with_scratch([&data, size](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, data.inputs[0].as<float>(), data.output.as<float>(),
                                      size);
    });
    // Pinned memory spares the result a staging copy.
    float* allocated = nullptr;
    require_cuda(cudaMallocHost(&allocated, sizeof(float)));
    return [&data, sum, pinned = std::shared_ptr<float>(allocated, cudaFreeHost)] {
        sum();
        data.read_output(0, sizeof(float), pinned.get());
        data.total = *pinned;
    };
}

std::function<void()> cub_scan(cuda_operands& data, int size) {
    return with_scratch([&data, size](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, data.inputs[0].as<int>(), data.output.as<int>(),
                                             size);
    });
}

std::function<void()> cub_sort(cuda_operands& data, int size) {
    const std::size_t key_bytes = size * sizeof(int);
    return with_scratch(
        [=, home = data.output.as<int>(), spare = cuda_buffer(key_bytes)](void* scratch, std::size_t& bytes) {
            cub::DoubleBuffer<int> keys(home, spare.as<int>());
            const cudaError_t status = cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, size);
            if (status != cudaSuccess || keys.Current() == home) return status;
            return cudaMemcpyAsync(home, keys.Current(), key_bytes, cudaMemcpyDeviceToDevice);
        });
}

}  // namespace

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
    const auto algorithm = task.op == operation::sum    ? cub_sum
                           : task.op == operation::scan ? cub_scan
                                                        : cub_sort;
    return {data, algorithm(*data, static_cast<int>(task.points()))};
}

contender prepare_curand(const problem& task) {
    const auto data = std::make_shared<cuda_operands>(task);
    curandGenerator_t created = nullptr;
    require_success(curandCreateGenerator(&created, CURAND_RNG_PSEUDO_PHILOX4_32_10),
                    "curandCreateGenerator");
    const std::shared_ptr<curandGenerator_st> generator(created, curandDestroyGenerator);
    require_success(curandSetPseudoRandomGeneratorSeed(created, task.seed),
                    "curandSetPseudoRandomGeneratorSeed");
    return {data, [generator, out = data->output.as<float>(), size = task.points()] {
                require_success(curandGenerateUniform(generator.get(), out, size), "curandGenerateUniform");
            }};
}

}  // namespace compare
