#include "peers/vexlite/statements.hpp"

namespace compare {

statement stencil_statement(const vx::context& ctx, opencl_operands& data) {
    const extents& shape = data.task.shape;
    const extents& window = data.task.window;
    const std::vector<float> weights = data.task.stencil_weights();
    if (data.task.op == operation::filter) {
        const auto taps = std::make_shared<const vx::vector<float>>(ctx, weights);
        return on_vectors<float>(ctx, data, [taps](auto& in, auto& out) {
            out = vx::convolve(in[0], *taps, vx::convolution::same);
        });
    }
    if (shape.size() == 1) {
        return on_vectors<float>(ctx, data, [weights](auto& in, auto& out) {
            out = vx::stencil(in[0], weights, weights.size() / 2, vx::boundary::clamp);
        });
    }
    const vx::stencil_options grid{.shape = {shape[0], shape[1]},
                                   .window = {window[0], window[1]},
                                   .center = {window[0] / 2, window[1] / 2},
                                   .boundary = vx::boundary::clamp};
    return on_vectors<float>(
        ctx, data, [weights, grid](auto& in, auto& out) { out = vx::stencil(in[0], weights, grid); });
}

}  // namespace compare
