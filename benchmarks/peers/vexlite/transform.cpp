#include <complex>

#include "peers/vexlite/statements.hpp"

namespace compare {
namespace {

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

statement cosine_transform(const vx::context& ctx, const opencl_operands& data) {
    const vx::fft_options rows = batched(data.task);
    const vx::dct_options options = {.axes = rows.axes, .type = data.task.op == operation::dct2 ? 2 : 3};
    const auto in = std::make_shared<const vx::array<float>>(ctx, rows.shape, data.inputs[0]);
    const auto out = std::make_shared<vx::array<float>>(ctx, rows.shape, data.output);
    return [in, out, options] { *out = vx::dct(*in, options); };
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

}  // namespace

statement transform_statement(const vx::context& ctx, opencl_operands& data) {
    if (data.task.is_cosine()) return cosine_transform(ctx, data);
    if (!data.task.is_plain_transform()) return fused_transform(ctx, data);
    return data.task.is_double ? plain_transform<double>(ctx, data) : plain_transform<float>(ctx, data);
}

}  // namespace compare
