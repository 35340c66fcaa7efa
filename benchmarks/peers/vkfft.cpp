// VkFFT's OpenCL backend, out of place.
#define VKFFT_BACKEND 3
#include <vkFFT.h>

#include "peers.hpp"

namespace compare {
namespace {

// VkFFT keeps pointers to the handles and sizes that it is given, so they live here.
class vkfft_plan {
public:
    explicit vkfft_plan(const shared_buffers& data)
        : data_(data),
          is_inverse_(data->task.op == operation::irfft),
          device_(data->queue.get_device().id()),
          context_(data->queue.get_context().get()),
          signal_(is_inverse_ ? data->output : data->inputs[0]),
          spectrum_(is_inverse_ ? data->inputs[0] : data->output),
          signal_bytes_(signal_.size()),
          spectrum_bytes_(spectrum_.size()) {
        require_success(initializeVkFFT(&application_, configuration()), "initializeVkFFT");
    }
    vkfft_plan(const vkfft_plan&) = delete;
    vkfft_plan& operator=(const vkfft_plan&) = delete;
    ~vkfft_plan() { deleteVkFFT(&application_); }

    void run() {
        VkFFTLaunchParams launch{};
        launch.commandQueue = &data_->queue.get();
        require_success(VkFFTAppend(&application_, is_inverse_ ? 1 : -1, &launch), "VkFFTAppend");
    }

private:
    VkFFTConfiguration configuration() {
        const problem& task = data_->task;
        VkFFTConfiguration config{};
        config.device = &device_;
        config.context = &context_;
        config.FFTdim = task.shape.size();
        std::copy(task.shape.rbegin(), task.shape.rend(), config.size);
        config.numberBatches = task.batch;
        config.doublePrecision = task.is_double;
        config.performR2C = task.op == operation::rfft || task.op == operation::irfft;
        config.performDCT = !task.is_cosine() ? 0 : task.op == operation::dct2 ? 2 : 3;
        config.makeForwardPlanOnly = !is_inverse_;
        config.makeInversePlanOnly = is_inverse_;

        // The "input" buffer is the signal's side in either direction.
        config.isInputFormatted = 1;
        config.inverseReturnToInputBuffer = is_inverse_;
        config.inputBuffer = &signal_.get();
        config.inputBufferSize = &signal_bytes_;
        config.inputBufferStride[0] = task.shape.back();
        config.buffer = &spectrum_.get();
        config.bufferSize = &spectrum_bytes_;
        return config;
    }

    shared_buffers data_;
    bool is_inverse_;
    cl_device_id device_;
    cl_context context_;
    compute::buffer signal_, spectrum_;
    std::uint64_t signal_bytes_, spectrum_bytes_;
    VkFFTApplication application_{};
};

contender vkfft_contender(const shared_buffers& data) {
    return {.data = data,
            .run = [plan = std::make_shared<vkfft_plan>(data)] { plan->run(); },
            .omits_normalisation = true};
}

}  // namespace

peer vkfft_peer() {
    return {names::vkfft, [](const problem& task) { return task.is_plain_transform() || task.is_cosine(); },
            vkfft_contender};
}

}  // namespace compare
