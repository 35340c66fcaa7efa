#include <memory>
#include <stdexcept>
#include <string>

#include <cublas_v2.h>
#include <cuda_runtime.h>

#include "job.hpp"

namespace products {
namespace {

void require(int status) {
    if (status != 0) throw std::runtime_error("CUDA or cuBLAS returned " + std::to_string(status));
}

std::shared_ptr<void> on_device(const void* host, std::size_t bytes) {
    void* memory = nullptr;
    require(cudaMalloc(&memory, bytes));
    if (host != nullptr) require(cudaMemcpy(memory, host, bytes, cudaMemcpyHostToDevice));
    return {memory, cudaFree};
}

}  // namespace

entrant with_cublas(const job& task) {
    static cublasHandle_t handle = nullptr;
    if (handle == nullptr) require(cublasCreate(&handle));
    const std::size_t each = task.batch * task.bytes, result_bytes = each * task.m * task.n;
    const auto a = on_device(task.a, each * task.m * task.k), b = on_device(task.b, each * task.k * task.n);
    const auto c = on_device(nullptr, result_bytes);
    const int m = static_cast<int>(task.m), k = static_cast<int>(task.k), n = static_cast<int>(task.n);
    const bool is_double = task.kind == number::real_double;
    const cudaDataType type = is_double                     ? CUDA_R_64F
                              : task.kind == number::half   ? CUDA_R_16F
                              : task.kind == number::bfloat ? CUDA_R_16BF
                                                            : CUDA_R_32F;
    const cublasComputeType_t computed = is_double                   ? CUBLAS_COMPUTE_64F
                                         : task.kind == number::tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                                     : CUBLAS_COMPUTE_32F;

    // It is column-major, so it is asked for the transposed product.
    const auto run = [=] {
        const float floats[] = {0, 1};
        const double doubles[] = {0, 1};
        const void* zero = is_double ? static_cast<const void*>(doubles) : floats;
        const void* one = is_double ? static_cast<const void*>(doubles + 1) : floats + 1;
        const auto *x = static_cast<const float*>(a.get()), *y = static_cast<const float*>(b.get());
        auto* out = static_cast<float*>(c.get());
        if (n == 1)
            return require(cublasSgemv(handle, CUBLAS_OP_T, k, m, floats + 1, x, k, y, 1, floats, out, 1));
        if (m == 1)
            return require(cublasSgemv(handle, CUBLAS_OP_N, n, k, floats + 1, y, n, x, 1, floats, out, 1));
        require(task.batch == 1
                    ? cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, one, y, type, n, x, type, k,
                                   zero, out, type, n, computed, CUBLAS_GEMM_DEFAULT)
                    : cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, floats + 1, y, n,
                                                1LL * k * n, x, k, 1LL * m * k, floats, out, n, 1LL * m * n,
                                                static_cast<int>(task.batch)));
    };
    return {{"cuBLAS", run, [] { require(cudaDeviceSynchronize()); }},
            [=](void* to) { require(cudaMemcpy(to, c.get(), result_bytes, cudaMemcpyDeviceToHost)); }};
}

}  // namespace products
