// vexlite itself, through its public interface alone.
#include "peers.hpp"
#include "peers/vexlite/statements.hpp"

namespace compare {
namespace {

statement statement_for(const vx::context& ctx, opencl_operands& data, statement& restart) {
    switch (data.task.op) {
        case operation::axis_sum: return axes_statement(ctx, data);
        case operation::filter:
        case operation::stencil: return stencil_statement(ctx, data);
        case operation::scan:
        case operation::sort: return sorting_statement(ctx, data);
        case operation::sparse_product: return sparse_statement(ctx, data);
        case operation::conjugate_gradient: return solver_statement(ctx, data, restart);
        case operation::array_statement: return array_statement(ctx, data, data.task.job);
        case operation::uniform: return random_statement(ctx, data);
        default:
            return data.task.has_transform() ? transform_statement(ctx, data) : vector_statement(ctx, data);
    }
}

contender vexlite_contender(const shared_buffers& data) {
    // A context for each case, so that no first call finds the plans or kernels of an earlier one.
    vx::context ctx(data->queue);
    contender entrant{.data = data, .run = {}, .finish = [ctx]() mutable { ctx.finish(); }};
    if (is_grouping(data->task)) return group_with_vexlite(ctx, *data, entrant), entrant;
    entrant.run = statement_for(ctx, *data, entrant.restart);
    return entrant;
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

peer unit_peer(const char* name, array_job job, const std::function<bool(const problem&)>& enters) {
    const auto prepare = [job](const shared_buffers& data) {
        const vx::context ctx(data->queue);
        return contender{data, array_statement(ctx, *data, job)};
    };
    return {name, enters, prepare, job};
}

peer vexlite_peer() {
    return {names::vexlite, [](const problem& task) { return task.op != operation::copy; },
            vexlite_contender};
}

}  // namespace compare
