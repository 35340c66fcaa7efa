// CLBlast's saxpy and dot.
#include <clblast.h>

#include "peers.hpp"

namespace compare {
namespace {

void call_clblast(opencl_operands& data) {
    cl_command_queue queue = data.queue.get();
    cl_mem x = data.inputs[0].get();
    cl_mem out = data.output.get();
    const std::size_t size = data.task.points();
    if (data.task.op == operation::saxpy) {
        require_success(clblast::Axpy(size, factor_a, x, 0, 1, out, 0, 1, &queue), "Axpy");
        return;
    }
    require_success(clblast::Dot<float>(size, out, 0, x, 0, 1, data.inputs[1].get(), 0, 1, &queue), "Dot");
    data.read_output(0, sizeof data.total, &data.total);
}

}  // namespace

peer clblast_peer() {
    return {names::clblast, is_blas, [](const shared_buffers& data) {
                return contender{data, [data] { call_clblast(*data); }};
            }};
}

}  // namespace compare
