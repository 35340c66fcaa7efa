// cuFFT, out of place, with CUDA kernels or its callbacks for the steps around it.
#include <cufft.h>
#include <cufftXt.h>
#include <nvrtc.h>

#include "cuda_operands.cuh"
#include "cuda_peers.hpp"

namespace compare {
namespace {

constexpr const char* callback_source = R"(
float2 load_filtered(void* in, unsigned long long i, void* weights, void*) {
    const float2 z = ((const float2*)in)[i], h = ((const float2*)weights)[(unsigned)i % ROW];
    return {z.x * h.x - z.y * h.y, z.x * h.y + z.y * h.x};
}
float load_windowed(void* in, unsigned long long i, void* weights, void*) {
    return ((const float*)in)[i] * ((const float*)weights)[(unsigned)i % ROW];
}
void store_magnitude(void*, unsigned long long i, float2 z, void* out, void*) {
    ((float*)out)[i] = sqrtf(z.x * z.x + z.y * z.y);
})";

// As code for link-time optimisation, which cuFFT inlines into its kernels.
std::string compiled_callbacks(const problem& task) {
    nvrtcProgram program = nullptr;
    require_success(nvrtcCreateProgram(&program, callback_source, "callbacks.cu", 0, nullptr, nullptr),
                    "nvrtcCreateProgram");
    const std::string row = "-DROW=" + std::to_string(task.points()) + "u";
    const char* const options[] = {"-dlto", "-rdc=true", "-default-device", row.c_str()};
    require_success(nvrtcCompileProgram(program, 4, options), "nvrtcCompileProgram");
    std::size_t size = 0;
    require_success(nvrtcGetLTOIRSize(program, &size), "nvrtcGetLTOIRSize");
    std::string code(size, 0);
    require_success(nvrtcGetLTOIR(program, code.data()), "nvrtcGetLTOIR");
    nvrtcDestroyProgram(&program);
    return code;
}

struct callback {
    const char* name;
    cufftXtCallbackType type;
    void* data;
};

class plan {
public:
    plan(const problem& task, cufftType type, std::vector<callback> callbacks = {}) {
        require_success(cufftCreate(&handle_), "cufftCreate");
        const std::string code = callbacks.empty() ? "" : compiled_callbacks(task);
        for (callback& each : callbacks)
            require_success(
                cufftXtSetJITCallback(handle_, each.name, code.data(), code.size(), each.type, &each.data),
                "cufftXtSetJITCallback");
        std::vector<int> lengths(task.shape.begin(), task.shape.end());
        std::size_t work_bytes = 0;
        require_success(
            cufftMakePlanMany(handle_, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1, 0,
                              nullptr, 1, 0, type, static_cast<int>(task.batch), &work_bytes),
            "cufftMakePlanMany");
    }
    plan(const plan&) = delete;
    plan& operator=(const plan&) = delete;
    ~plan() { cufftDestroy(handle_); }

    void run(const cuda_buffer& from, const cuda_buffer& to, int direction) const {
        require_success(cufftXtExec(handle_, from.as<void>(), to.as<void>(), direction), "cufftXtExec");
    }

private:
    cufftHandle handle_ = 0;
};

cufftType transform_type(const problem& task) {
    switch (task.op) {
        case operation::rfft:
        case operation::spectrogram: return task.is_double ? CUFFT_D2Z : CUFFT_R2C;
        case operation::irfft: return task.is_double ? CUFFT_Z2D : CUFFT_C2R;
        default: return task.is_double ? CUFFT_Z2Z : CUFFT_C2C;
    }
}

// These steps move 16 bytes at a time, as they must to reach the memory's speed. Sizes count float4s.

__global__ void apply_response(float4* spectra, const float4* response, unsigned size, unsigned row_size) {
    const unsigned i = thread_index();
    if (i >= size) return;
    const float4 z = spectra[i];
    const float4 h = response[i % row_size];
    spectra[i] = {z.x * h.x - z.y * h.y, z.x * h.y + z.y * h.x, z.z * h.z - z.w * h.w, z.z * h.w + z.w * h.z};
}

__global__ void apply_window(float4* out, const float4* frames, const float4* window, unsigned size,
                             unsigned row_size) {
    const unsigned i = thread_index();
    if (i >= size) return;
    const float4 x = frames[i];
    const float4 w = window[i % row_size];
    out[i] = {x.x * w.x, x.y * w.y, x.z * w.z, x.w * w.w};
}

__device__ float magnitude(float real, float imaginary) { return sqrtf(real * real + imaginary * imaginary); }

// Four bins a thread; the last thread takes what is left, one by one.
__global__ void take_magnitudes(float* out, const float2* spectra, unsigned bins) {
    const unsigned i = thread_index();
    if (4 * i + 4 <= bins) {
        const float4 a = reinterpret_cast<const float4*>(spectra)[2 * i];
        const float4 b = reinterpret_cast<const float4*>(spectra)[2 * i + 1];
        reinterpret_cast<float4*>(out)[i] = {magnitude(a.x, a.y), magnitude(a.z, a.w), magnitude(b.x, b.y),
                                             magnitude(b.z, b.w)};
    } else {
        for (unsigned bin = 4 * i; bin < bins; ++bin) out[bin] = magnitude(spectra[bin].x, spectra[bin].y);
    }
}

std::function<void()> steps(const std::shared_ptr<cuda_operands>& data) {
    const problem& task = data->task;
    const auto transform = std::make_shared<plan>(task, transform_type(task));
    const cuda_buffer in = data->inputs.front();
    const cuda_buffer out = data->output;
    if (task.is_plain_transform()) {
        const int direction = task.op == operation::irfft ? CUFFT_INVERSE : CUFFT_FORWARD;
        return [=] { transform->run(in, out, direction); };
    }

    const float4* const weights = data->inputs[1].as<float4>();
    const auto row_size = static_cast<unsigned>(task.input_row_size() / 4);
    const auto size = static_cast<unsigned>(task.batch * row_size);
    if (task.op == operation::convolution) {
        return [=] {
            transform->run(in, out, CUFFT_FORWARD);
            launch(apply_response, size, out.as<float4>(), weights, size, row_size);
            transform->run(out, out, CUFFT_INVERSE);
        };
    }
    const auto bins = static_cast<unsigned>(task.output_size());
    const cuda_buffer windowed(size * sizeof(float4));
    const cuda_buffer spectra(bins * sizeof(float2));
    return [=] {
        launch(apply_window, size, windowed.as<float4>(), in.as<float4>(), weights, size, row_size);
        transform->run(windowed, spectra, CUFFT_FORWARD);
        launch(take_magnitudes, (bins + 3) / 4, out.as<float>(), spectra.as<float2>(), bins);
    };
}

std::function<void()> steps_with_callbacks(const std::shared_ptr<cuda_operands>& data) {
    const problem& task = data->task;
    const cuda_buffer in = data->inputs.front();
    const cuda_buffer out = data->output;
    void* const weights = data->inputs[1].as<void>();
    if (task.op == operation::convolution) {
        const auto forward = std::make_shared<plan>(task, CUFFT_C2C);
        const auto inverse = std::make_shared<plan>(
            task, CUFFT_C2C, std::vector<callback>{{"load_filtered", CUFFT_CB_LD_COMPLEX, weights}});
        return [=] {
            forward->run(in, out, CUFFT_FORWARD);
            inverse->run(out, out, CUFFT_INVERSE);
        };
    }
    const cuda_buffer spectra(task.output_size() * sizeof(float2));
    const auto transform = std::make_shared<plan>(
        task, CUFFT_R2C,
        std::vector<callback>{{"load_windowed", CUFFT_CB_LD_REAL, weights},
                              {"store_magnitude", CUFFT_CB_ST_COMPLEX, out.as<void>()}});
    return [=] { transform->run(in, spectra, CUFFT_FORWARD); };
}

}  // namespace

contender prepare_cufft_callbacks(const problem& task) {
    const auto data = std::make_shared<cuda_operands>(task);
    return {.data = data, .run = steps_with_callbacks(data), .omits_normalisation = true};
}

contender prepare_cufft(const problem& task) {
    const auto data = std::make_shared<cuda_operands>(task);
    return {.data = data, .run = steps(data), .omits_normalisation = true};
}

}  // namespace compare
