// vexlite itself, through its public interface alone.
#include <complex>
#include <vexlite.hpp>

#include "peers.hpp"

namespace compare {
namespace {

namespace vx = vexlite;
using statement = std::function<void()>;

// A problem's buffers as vectors. They are shared, since a copy of a vector would be deep.
template <class In, class Out = In>
struct vectors {
    vectors(const vx::context& ctx, const opencl_operands& data) : out(ctx, data.output) {
        in.reserve(data.inputs.size());
        for (const compute::buffer& buffer : data.inputs) in.emplace_back(ctx, buffer);
    }

    std::vector<vx::vector<In>> in;
    vx::vector<Out> out;
};

template <class In, class Out = In, class Body>
statement on_vectors(const vx::context& ctx, const opencl_operands& data, Body body) {
    return [body, v = std::make_shared<vectors<In, Out>>(ctx, data)] { body(v->in, v->out); };
}

vx::fft_options batched(const problem& task) {
    const extents& n = task.shape;
    if (n.size() == 1) return {.shape = {task.batch, n[0]}, .axes = {1}};
    if (n.size() == 2) return {.shape = {task.batch, n[0], n[1]}, .axes = {1, 2}};
    return {.shape = {task.batch, n[0], n[1], n[2]}, .axes = {1, 2, 3}};
}

template <class Real>
statement plain_transform(const vx::context& ctx, const opencl_operands& data) {
    using complex = std::complex<Real>;
    const vx::fft_options rows = batched(data.task);
    if (data.task.op == operation::rfft) {
        return on_vectors<Real, complex>(ctx, data,
                                         [rows](auto& in, auto& out) { out = vx::rfft(in[0], rows); });
    }
    if (data.task.op == operation::irfft) {
        return on_vectors<complex, Real>(ctx, data,
                                         [rows](auto& in, auto& out) { out = vx::irfft(in[0], rows); });
    }
    return on_vectors<complex>(ctx, data, [rows](auto& in, auto& out) { out = vx::fft(in[0], rows); });
}

statement fused_transform(const vx::context& ctx, const opencl_operands& data) {
    const vx::fft_options rows = batched(data.task);
    const std::size_t batch = data.task.batch;
    if (data.task.op == operation::convolution) {
        return on_vectors<std::complex<float>>(ctx, data, [rows, batch](auto& in, auto& out) {
            out = vx::ifft(vx::fft(in[0], rows) * vx::tile(in[1], batch), rows);
        });
    }
    return on_vectors<float>(ctx, data, [rows, batch](auto& in, auto& out) {
        out = abs(vx::rfft(vx::tile(in[1], batch) * in[0], rows));
    });
}

statement vector_arithmetic(const vx::context& ctx, opencl_operands& data) {
    const auto on_floats = [&](auto body) { return on_vectors<float>(ctx, data, body); };
    float& total = data.total;
    switch (data.task.op) {
        case operation::saxpy: return on_floats([](auto& in, auto& out) { out = factor_a * in[0] + out; });
        case operation::combination:
            return on_floats(
                [](auto& in, auto& out) { out = factor_a * in[0] + factor_b * in[1] - in[2] * in[3]; });
        case operation::sine:
            return on_floats([](auto& in, auto& out) { out = factor_a * in[0] + sin(in[1]); });
        case operation::sum: return on_floats([&total](auto& in, auto&) { total = vx::sum(in[0]); });
        default: return on_floats([&total](auto& in, auto&) { total = vx::dot(in[0], in[1]); });
    }
}

statement statement_for(const vx::context& ctx, opencl_operands& data) {
    if (!data.task.has_transform()) return vector_arithmetic(ctx, data);
    if (!data.task.is_plain_transform()) return fused_transform(ctx, data);
    return data.task.is_double ? plain_transform<double>(ctx, data) : plain_transform<float>(ctx, data);
}

contender vexlite_contender(const shared_buffers& data) {
    // A context for each case, so that no first call finds the plans or kernels of an earlier one.
    vx::context ctx(data->queue);
    return {.data = data, .run = statement_for(ctx, *data), .finish = [ctx]() mutable { ctx.finish(); }};
}

}  // namespace

opened_device open_device() {
    vx::context ctx;
    return {ctx.queue(),
            {.name = ctx.device().name(),
             .driver = ctx.queue().get_device().driver_version(),
             .is_gpu = ctx.device().is_gpu(),
             .has_fp64 = ctx.device().has_fp64()}};
}

peer vexlite_peer() {
    return {names::vexlite, [](const problem& task) { return task.op != operation::copy; },
            vexlite_contender};
}

}  // namespace compare
