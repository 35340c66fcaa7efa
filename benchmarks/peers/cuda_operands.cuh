// Operands in CUDA's memory.
#pragma once

#include <cuda_runtime.h>

#include <vector>

#include "contender.hpp"

namespace compare {

inline void require_cuda(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// Runs a kernel with at least `threads` threads.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), std::size_t threads, Arguments... arguments) {
    constexpr unsigned block = 256;
    kernel<<<static_cast<unsigned>((threads + block - 1) / block), block>>>(arguments...);
    require_cuda(cudaGetLastError());
}

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Copies share the memory.
class cuda_buffer {
public:
    explicit cuda_buffer(std::size_t bytes) {
        void* memory = nullptr;
        require_cuda(cudaMalloc(&memory, bytes));
        memory_.reset(memory, cudaFree);
    }

    template <class T>
    explicit cuda_buffer(const std::vector<T>& values) : cuda_buffer(values.size() * sizeof(T)) {
        require_cuda(cudaMemcpy(as<T>(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    }

    template <class T>
    T* as() const {
        return static_cast<T*>(memory_.get());
    }

private:
    std::shared_ptr<void> memory_;
};

// CUB's algorithms say how much scratch memory they need when they are given none.
template <class Algorithm>
std::function<void()> with_scratch(const Algorithm& algorithm) {
    std::size_t bytes = 0;
    require_cuda(algorithm(nullptr, bytes));
    return [algorithm, bytes, scratch = cuda_buffer(bytes)]() mutable {
        require_cuda(algorithm(scratch.as<void>(), bytes));
    };
}

class cuda_operands final : public operands {
public:
    explicit cuda_operands(const problem& solved);

    void finish() override { require_cuda(cudaStreamSynchronize(nullptr)); }
    bool output_is_finite() override;
    void read_output(std::size_t first_byte, std::size_t bytes, void* destination) override;

    std::vector<cuda_buffer> inputs;
    cuda_buffer output;

private:
    void fill_input(std::size_t index, const random_array& values) override { fill(inputs[index], values); }
    void fill_output(const random_array& values) override { fill(output, values); }
    void poison_output() override;

    void fill(const cuda_buffer& buffer, const random_array& values);
};

}  // namespace compare
