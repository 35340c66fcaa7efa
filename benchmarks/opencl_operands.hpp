// Operands in OpenCL buffers. All OpenCL contenders of a case work on the same ones.
#pragma once

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/program.hpp>
#include <vector>

#include "contender.hpp"

namespace compare {

namespace compute = boost::compute;

inline bool is_cpu(const compute::device& device) { return (device.type() & CL_DEVICE_TYPE_CPU) != 0; }

// Builds the kernels that fill and inspect operands of one precision.
compute::program build_operand_kernels(const compute::context& context, bool is_double);

class opencl_operands final : public operands {
public:
    opencl_operands(const problem& solved, compute::command_queue device_queue, compute::program kernels);

    void finish() override;
    bool output_is_finite() override;
    void read_output(std::size_t first_byte, std::size_t bytes, void* destination) override;

    compute::command_queue queue;
    std::vector<compute::buffer> inputs;
    compute::buffer output;

private:
    void fill_input(std::size_t index, const random_array& values) override { fill(inputs[index], values); }
    void fill_output(const random_array& values) override { fill(output, values); }
    void poison_output() override;

    void fill(const compute::buffer& buffer, const random_array& values);
    template <class... Arguments>
    void for_each_scalar(const char* kernel_name, const compute::buffer& buffer,
                         const Arguments&... arguments);

    compute::program kernels_;
};

using shared_buffers = std::shared_ptr<opencl_operands>;

}  // namespace compare
