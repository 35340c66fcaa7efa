// Plain OpenCL, as an experienced programmer would write it for sizes that are powers of two.
#include <algorithm>
#include <bit>
#include <boost/compute/kernel.hpp>
#include <numeric>

#include "peers.hpp"

namespace compare {
namespace {

constexpr const char* element_wise_source = R"(
#define IN(name) global const float4* restrict name

kernel void saxpy(global float4* restrict out, float a, float b, IN(x)) {
    const uint i = get_global_id(0);
    out[i] = a * x[i] + out[i];
}

kernel void combination(global float4* restrict out, float a, float b, IN(x), IN(y), IN(z), IN(w)) {
    const uint i = get_global_id(0);
    out[i] = a * x[i] + b * y[i] - z[i] * w[i];
}

kernel void sine(global float4* restrict out, float a, float b, IN(x), IN(z)) {
    const uint i = get_global_id(0);
    out[i] = a * x[i] + sin(z[i]);
}
)";

// Each work-item streams through a chunk of its own; four accumulators hide the latency of the additions.
constexpr const char* cpu_reduction_source = R"(
kernel void reduce(global float* partials, uint size, global const float8* x, global const float8* y) {
    const uint chunk = size / 8 / get_global_size(0);
    const uint begin = get_global_id(0) * chunk;
    float8 s0 = 0, s1 = 0, s2 = 0, s3 = 0;
    for (size_t i = begin; i < begin + chunk; i += 4) {
        s0 += TERM(i);
        s1 += TERM(i + 1);
        s2 += TERM(i + 2);
        s3 += TERM(i + 3);
    }
    const float8 s = (s0 + s1) + (s2 + s3);
    const float4 folded = s.lo + s.hi;
    partials[get_global_id(0)] = (folded.x + folded.y) + (folded.z + folded.w);
}
)";

// Coalesced loads, four in flight, then a tree in local memory.
constexpr const char* gpu_reduction_source = R"(
kernel void reduce(global float* partials, uint size, global const float4* x, global const float4* y) {
    local float sums[GROUP];
    const uint stride = get_global_size(0);
    const uint lane = get_local_id(0);
    float4 s = 0;
    uint i = get_global_id(0);
    for (; i + 3 * stride < size / 4; i += 4 * stride) {
        s += (TERM(i) + TERM(i + stride)) + (TERM(i + 2 * stride) + TERM(i + 3 * stride));
    }
    for (; i < size / 4; i += stride) s += TERM(i);
    sums[lane] = (s.x + s.y) + (s.z + s.w);
    for (uint active = GROUP / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < active) sums[lane] += sums[lane + active];
    }
    if (lane == 0) partials[get_group_id(0)] = sums[0];
}
)";

std::size_t group_size(const compute::device& device, std::size_t work_items) {
    const std::size_t preferred = is_cpu(device) ? 4096 : 256;
    return std::bit_floor(std::min({preferred, device.max_work_group_size(), work_items}));
}

// Straight to the driver: Boost.Compute's wrapper would ask for an event as well.
void launch(const opencl_operands& data, const compute::kernel& kernel, std::size_t global,
            std::size_t local) {
    require_success(clEnqueueNDRangeKernel(data.queue.get(), kernel.get(), 1, nullptr, &global, &local, 0,
                                           nullptr, nullptr),
                    "clEnqueueNDRangeKernel");
}

contender element_wise(const shared_buffers& data, bool sets_arguments_every_call) {
    const operation op = data->task.op;
    const char* const name = op == operation::saxpy  ? "saxpy"
                             : op == operation::sine ? "sine"
                                                     : "combination";
    compute::kernel kernel(
        compute::program::build_with_source(element_wise_source, data->queue.get_context()), name);
    auto set_arguments = [data, kernel]() mutable {
        kernel.set_arg(0, data->output);
        kernel.set_arg(1, factor_a);
        kernel.set_arg(2, factor_b);
        for (std::size_t i = 0; i < data->inputs.size(); ++i) kernel.set_arg(3 + i, data->inputs[i]);
    };
    set_arguments();
    const std::size_t global = data->task.points() / 4;
    const std::size_t local = group_size(data->queue.get_device(), global);
    return {data, [=]() mutable {
                if (sets_arguments_every_call) set_arguments();
                launch(*data, kernel, global, local);
            }};
}

contender reduction(const shared_buffers& data) {
    const compute::device device = data->queue.get_device();
    const std::size_t size = data->task.points();
    const std::size_t local = is_cpu(device) ? 1 : group_size(device, size / 4);
    const std::size_t filling_groups = std::size_t{8} * device.compute_units();
    const std::size_t groups = std::clamp<std::size_t>(
        size / 4096, 1, is_cpu(device) ? std::bit_ceil(filling_groups) : filling_groups);

    const std::string source = "#define GROUP " + std::to_string(local) + "\n#define TERM(i) " +
                               (data->task.op == operation::dot ? "x[i] * y[i]" : "x[i]") +
                               (is_cpu(device) ? cpu_reduction_source : gpu_reduction_source);
    compute::kernel kernel(compute::program::build_with_source(source, data->queue.get_context()), "reduce");
    const compute::buffer partials(data->queue.get_context(), groups * sizeof(float));
    kernel.set_args(partials, static_cast<cl_uint>(size), data->inputs.front(), data->inputs.back());
    return {data, [=, sums = std::vector<float>(groups)]() mutable {
                launch(*data, kernel, groups * local, local);
                require_success(clEnqueueReadBuffer(data->queue.get(), partials.get(), CL_TRUE, 0,
                                                    groups * sizeof(float), sums.data(), 0, nullptr, nullptr),
                                "clEnqueueReadBuffer");
                data->total = static_cast<float>(std::accumulate(sums.begin(), sums.end(), 0.0));
            }};
}

contender copy_contender(const shared_buffers& data) {
    return {data, [data, bytes = data->output.size()] {
                require_success(clEnqueueCopyBuffer(data->queue.get(), data->inputs[0].get(),
                                                    data->output.get(), 0, 0, bytes, 0, nullptr, nullptr),
                                "clEnqueueCopyBuffer");
            }};
}

}  // namespace

peer hand_written_peer() {
    return {names::hand_written, is_vector_arithmetic, [](const shared_buffers& data) {
                return data->task.is_reduction() ? reduction(data) : element_wise(data, true);
            }};
}

peer bare_enqueue_peer() {
    return {names::bare_enqueue,
            [](const problem& task) { return task.op == operation::saxpy && task.calls_per_sample > 1; },
            [](const shared_buffers& data) { return element_wise(data, false); }};
}

peer device_copy_peer() {
    return {names::device_copy,
            [](const problem& task) { return task.op == operation::copy || is_on_arrays(task); },
            copy_contender, array_job::copy};
}

}  // namespace compare
