// One step of vx::cg.
#include <optional>

#include <vexlite/solvers.hpp>

#include "peers/vexlite/statements.hpp"
#include "sparse_matrix.hpp"

namespace compare {
namespace {

template <class Real>
statement iteration(const vx::context& ctx, const opencl_operands& data, statement& restart) {
    struct system {
        vx::csr_matrix<Real> matrix;
        vectors<Real> sides;
        vx::no_preconditioner none{};
        std::optional<vx::detail::cg_method<vx::csr_matrix<Real>, vx::vector<Real>, vx::no_preconditioner>>
            solver{};
    };
    const std::size_t rows = data.task.points();
    const sparse_matrix<Real> host(data.task);
    const std::shared_ptr<system> state(new system{
        vx::csr_matrix<Real>(ctx, rows, rows, host.row_starts, host.columns, host.values), {ctx, data}});
    restart = [state, ctx] {
        state->sides.out = 0;
        state->solver.emplace(state->matrix, state->sides.out, state->none, vx::solver_options());
        const Real scale = vx::norm(state->sides.in[0]);
        state->solver->r = state->sides.in[0] / scale;
        state->solver->start(scale, 0);
        ctx.finish();
    };
    return [state] { state->solver->step(); };
}

}  // namespace

statement solver_statement(const vx::context& ctx, opencl_operands& data, statement& restart) {
    return data.task.is_double ? iteration<double>(ctx, data, restart) : iteration<float>(ctx, data, restart);
}

}  // namespace compare
