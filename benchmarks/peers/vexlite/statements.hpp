// What vexlite runs for each kind of problem. Each is defined in its own file.
#pragma once

#include <vexlite.hpp>

#include "opencl_operands.hpp"

namespace compare {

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
statement on_vectors(const vx::context& ctx, const opencl_operands& data, const Body& body) {
    return [body, v = std::make_shared<vectors<In, Out>>(ctx, data)] { body(v->in, v->out); };
}

// Sets `run`, `restart` and `result`.
void group_with_vexlite(const vx::context& ctx, opencl_operands& data, contender& entrant);

statement vector_statement(const vx::context& ctx, opencl_operands& data);
statement transform_statement(const vx::context& ctx, opencl_operands& data);
statement array_statement(const vx::context& ctx, opencl_operands& data, array_job job);
statement lattice_statement(const vx::context& ctx, opencl_operands& data);
statement axes_statement(const vx::context& ctx, opencl_operands& data);
statement stencil_statement(const vx::context& ctx, opencl_operands& data);
statement sorting_statement(const vx::context& ctx, opencl_operands& data);
statement sparse_statement(const vx::context& ctx, opencl_operands& data);
statement solver_statement(const vx::context& ctx, opencl_operands& data, statement& restart);
statement random_statement(const vx::context& ctx, opencl_operands& data);

}  // namespace compare
