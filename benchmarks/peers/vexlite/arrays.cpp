#include "peers/vexlite/statements.hpp"

namespace compare {

statement array_statement(const vx::context& ctx, opencl_operands& data, array_job job) {
    if (job == array_job::lattice_step) return lattice_statement(ctx, data);
    const problem& task = data.task;
    extents result = task.shape;
    for (std::size_t a = 0; job == array_job::permute && a < result.size(); ++a)
        result[a] = task.shape[task.order[a]];
    const auto in = std::make_shared<const vx::array<float>>(ctx, task.shape, data.inputs[0]);
    const auto out = std::make_shared<vx::array<float>>(ctx, result, data.output);
    return [in, out, job, &task] {
        const vx::array<float>& a = *in;
        vx::array<float>& b = *out;
        const vx::range mid(1, -1), low(0, -2), high(2, {});
        const vx::axis_options rows = {.axes = {1}, .keep_dims = true}, columns = {.axes = {0}};
        switch (job) {
            case array_job::add_one: b = a + 1; break;
            case array_job::exponential: b = exp(a); break;
            case array_job::permute: b = vx::transpose(a, task.order); break;
            case array_job::add_transpose: b = a + vx::transpose(a); break;
            case array_job::laplacian_of_views:
                b(mid, mid, mid) = a(low, mid, mid) + a(high, mid, mid) + a(mid, low, mid) +
                                   a(mid, high, mid) + a(mid, mid, low) + a(mid, mid, high) -
                                   6 * a(mid, mid, mid);
                break;
            case array_job::laplacian_stencil:
                b = vx::stencil(
                    a, {0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, -6, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0},
                    {.window = {3, 3, 3}});
                break;
            case array_job::softmax: {
                const auto e = exp(a - vx::max(a, rows));
                b = e / vx::sum(e, rows);
                break;
            }
            case array_job::standardise:
                b = (a - vx::mean(a, columns)) / sqrt(vx::variance(a, columns));
                break;
            default: b = vx::cumsum(a, {.axes = {task.summed_axis}});
        }
    };
}

}  // namespace compare
