// CUB's histogram, selection, keyed calls and sorts, and a kernel of atomicAdd. All outputs are allocated
// beforehand.
#include <cub/cub.cuh>

#include "cuda_operands.cuh"
#include "cuda_peers.hpp"
#include "grouping.hpp"

namespace compare {
namespace {

struct above {
    float least;
    __device__ bool operator()(float x) const { return x > least; }
};

struct doubled_plus_one {
    __device__ float operator()(float x) const { return 2 * x + 1; }
};

__global__ void add_atomically(float* bins, const int* keys, const float* x, int size) {
    const unsigned i = thread_index();
    if (i < size) atomicAdd(bins + keys[i], x[i]);
}

__global__ void add_runs(float* bins, const int* keys, const float* sums, const int* count) {
    const unsigned i = thread_index();
    if (i < *count) bins[keys[i]] += sums[i];
}

// The device writes small results straight to the host.
struct host_results {
    int count;
    float middle[2];
};

template <class T>
void append(std::vector<float>& values, const T* from, std::size_t count) {
    std::vector<T> read(count);
    require_cuda(cudaMemcpy(read.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost));
    values.insert(values.end(), read.begin(), read.end());
}

class cuda_grouper {
public:
    explicit cuda_grouper(cuda_operands& data)
        : task_(data.task),
          size_(static_cast<int>(task_.points())),
          x_(data.inputs[0].as<float>()),
          out_(data.output.as<float>()) {
        host_results* allocated = nullptr;
        require_cuda(cudaMallocHost(&allocated, sizeof(host_results)));
        host_.reset(allocated, cudaFreeHost);
        host_->count = size_;
        std::vector<int> keys = grouping_keys(task_);
        for (std::size_t row = 0; task_.is(grouping_job::sort_rows) && row <= task_.shape[0]; ++row)
            keys.push_back(static_cast<int>(row * task_.shape[1]));
        keys_ = spare<int>();
        require_cuda(cudaMemcpy(keys_, keys.data(), keys.size() * sizeof(int), cudaMemcpyHostToDevice));
        heads_ = spare<int>();
        plan();
    }

    void restart() {
        require_cuda(cudaMemset(out_, 0, task_.bins * sizeof(float)));
        require_cuda(cudaDeviceSynchronize());
    }

    void run() {
        for (const auto& step : steps_) step();
    }

    std::vector<float> result() const {
        std::vector<float> values;
        if (task_.is(grouping_job::median)) return {(host_->middle[0] + host_->middle[1]) / 2};
        if (!task_.is(grouping_job::histogram))
            append(values, out_, task_.bins > 0 ? task_.bins : host_->count);
        if (task_.is(grouping_job::histogram)) append(values, heads_, task_.bins);
        if (task_.is(grouping_job::reduce_by_key)) append(values, heads_, host_->count);
        return values;
    }

private:
    template <class T>
    T* spare() {
        return buffers_.emplace_back(size_ * sizeof(T)).template as<T>();
    }

    template <class Algorithm>
    void add(const Algorithm& algorithm) {
        steps_.push_back(with_scratch(algorithm));
    }

    void reduce_runs(const int* keys, const float* values, float* sums, int* count) {
        add([=](void* scratch, std::size_t& bytes) {
            return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, heads_, values, sums, count,
                                                  cuda::std::plus<>(), size_);
        });
    }

    void select(const float* values, float least) {
        add([=](void* scratch, std::size_t& bytes) {
            return cub::DeviceSelect::If(scratch, bytes, values, out_, &host_->count, size_, above{least});
        });
    }

    void scatter_by_sorting() {
        int* const sorted_keys = spare<int>();
        int* const count = spare<int>();
        float* const sorted = spare<float>();
        float* const sums = spare<float>();
        const int bits = std::ilogb(task_.bins);
        add([=](void* scratch, std::size_t& bytes) {
            return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys_, sorted_keys, x_, sorted, size_, 0,
                                                   bits);
        });
        reduce_runs(sorted_keys, sorted, sums, count);
        steps_.emplace_back([=] { launch(add_runs, task_.bins, out_, heads_, sums, count); });
    }

    void plan() {
        switch (task_.grouping) {
            case grouping_job::histogram:
                return add([=](void* scratch, std::size_t& bytes) {
                    return cub::DeviceHistogram::HistogramEven(scratch, bytes, x_, heads_, task_.bins + 1,
                                                               task_.low, task_.high, size_);
                });
            case grouping_job::compress: return select(x_, 0);
            case grouping_job::compress_computed: {
                float* const y = spare<float>();
                steps_.emplace_back(
                    [=] { require_cuda(cub::DeviceTransform::Transform(x_, y, size_, doubled_plus_one())); });
                return select(y, 1);
            }
            case grouping_job::reduce_by_key: return reduce_runs(keys_, x_, out_, &host_->count);
            case grouping_job::scan_by_key:
                return add([=](void* scratch, std::size_t& bytes) {
                    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys_, x_, out_, size_);
                });
            case grouping_job::scatter_loosely:
                steps_.emplace_back([=] { launch(add_atomically, size_, out_, keys_, x_, size_); });
                return;
            case grouping_job::scatter_repeatably: return scatter_by_sorting();
            case grouping_job::sort_rows:
                return add([=](void* scratch, std::size_t& bytes) {
                    return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, x_, out_, size_, task_.shape[0],
                                                              keys_, keys_ + 1);
                });
            case grouping_job::median:
                add([=](void* scratch, std::size_t& bytes) {
                    return cub::DeviceRadixSort::SortKeys(scratch, bytes, x_, out_, size_);
                });
                steps_.emplace_back([=] {
                    require_cuda(cudaMemcpyAsync(host_->middle, out_ + size_ / 2 - 1, sizeof host_->middle,
                                                 cudaMemcpyDeviceToHost));
                });
        }
    }

    problem task_;
    int size_;
    const float* x_;
    float* out_;
    int* keys_;
    int* heads_;
    std::shared_ptr<host_results> host_;
    std::vector<cuda_buffer> buffers_;
    std::vector<std::function<void()>> steps_;
};

}  // namespace

contender prepare_cuda_grouping(const problem& task) {
    const auto data = std::make_shared<cuda_operands>(task);
    const auto state = std::make_shared<cuda_grouper>(*data);
    contender entrant{data, [state] { state->run(); }};
    entrant.restart = [state] { state->restart(); };
    entrant.result = [state] { return state->result(); };
    return entrant;
}

}  // namespace compare
