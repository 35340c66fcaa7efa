#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include <vexlite/dialect/source_editor.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/opencl.hpp>

namespace vexlite::detail {

/// What `compiler::build` gives, and `built_kernel` takes.
struct built_program {
    compute::program handle;
    launch_notes notes = {};
    /// What a macro of the prelude adds to the name of each kernel.
    std::string suffix = {};
};

/// A kernel of a built program. It remembers its arguments, and sets only those that change.
class built_kernel {
public:
    built_kernel(const built_program& program, const std::string& name, cl_device_id device)
        : name_(name), symbol_(name + program.suffix) {
        cl_int status = CL_SUCCESS;
        cl_kernel created = clCreateKernel(program.handle.get(), symbol_.c_str(), &status);
        if (status == CL_INVALID_KERNEL_NAME) {
            throw argument_error(concat("vexlite: the source has no kernel named ", name));
        }
        if (status != CL_SUCCESS) {
            throw unsupported_error(concat("vexlite: the driver built kernel ", name,
                                           " but cannot create it (", describe_status(status), ")"));
        }
        handle_ = compute::kernel(created, false);
        cl_uint arity = 0;
        clGetKernelInfo(created, CL_KERNEL_NUM_ARGS, sizeof arity, &arity, nullptr);
        clGetKernelWorkGroupInfo(created, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group_limit_,
                                 &group_limit_, nullptr);
        clGetKernelWorkGroupInfo(created, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes_,
                                 &local_bytes_, nullptr);
        safe_group_size_ = program.notes.safe_group_size;
        group_limit_ = std::min(group_limit_, safe_group_size_);
        for (const auto& [kernel, kind] : program.notes.hidden) {
            if (kernel != name) continue;
            if (kind == hidden_parameter::fault_word) fault_parameter_ = hidden_;
            if (kind == hidden_parameter::local_padding)
                clSetKernelArg(created, hidden_, program.notes.padding_bytes, nullptr);
            ++hidden_;
        }
        arguments_.resize(arity - std::min(arity, hidden_));
    }

    cl_kernel handle() const { return handle_.get(); }
    const std::string& name() const { return name_; }
    const std::string& symbol() const { return symbol_; }
    std::size_t arity() const { return arguments_.size(); }
    std::size_t group_limit() const { return std::max<std::size_t>(group_limit_, 1); }
    /// Unlike `group_limit`, which some drivers understate, this one is never worth exceeding.
    std::size_t safe_group_size() const { return safe_group_size_; }
    /// Where a shim has given it a parameter for the fault words.
    std::optional<cl_uint> fault_parameter() const { return fault_parameter_; }
    /// The local memory of its own variables, without its arguments'.
    std::uint64_t local_bytes() const { return local_bytes_; }

    /// Whether a driver may compile anew for this launch. PoCL does for each size of group, and for large
    /// grids.
    bool is_first_launch(std::span<const std::size_t> global, std::span<const std::size_t> local) {
        std::uint64_t shape = *std::max_element(global.begin(), global.end()) >= 0xffff ? 1 : 2;
        for (const std::size_t size : local.empty() ? global : local) shape = shape * 0x100000001b3 + size;
        return std::exchange(shapes_[shape % shapes_.size()], shape) != shape;
    }

    /// Starts a new list of arguments, which the `add` functions fill in order.
    void rewind() { next_ = 0; }
    bool has_all_arguments() const { return next_ == arguments_.size(); }

    /// An argument of up to 16 bytes, and its size. A buffer's number follows its handle.
    using remembered = std::array<std::uint64_t, 3>;
    const std::vector<remembered>& arguments() const { return arguments_; }

    void add(const remembered& now) {
        if (changes(now)) set(now[2], now.data());
        ++next_;
    }

    void add(const numbered_buffer& buffer) {
        remembered now = {0, buffer.number, sizeof(cl_mem)};
        std::memcpy(now.data(), &buffer.handle.get(), sizeof(cl_mem));
        add(now);
    }

    void add(const void* value, std::size_t bytes) {
        remembered now = {0, 0, bytes};
        const bool fits = bytes <= 2 * sizeof(std::uint64_t);
        if (fits) std::memcpy(now.data(), value, bytes);
        if (changes(now) || !fits) set(bytes, value);
        ++next_;
    }

    void add_local(std::size_t bytes) {
        if (changes({bytes, 0, ~std::uint64_t{0}})) set(bytes, nullptr);
        ++next_;
    }

private:
    bool changes(const remembered& now) {
        remembered& before = arguments_[next_];
        const bool differs = before[0] != now[0] || before[1] != now[1] || before[2] != now[2];
        before = now;
        return differs;
    }

    void set(std::size_t bytes, const void* value) {
        const cl_int status =
            clSetKernelArg(handle_.get(), hidden_ + static_cast<cl_uint>(next_), bytes, value);
        if (status == CL_SUCCESS) return;
        arguments_[next_] = {};
        throw argument_error(concat("vexlite: argument ", next_ + 1, " of kernel ", name_, ", of ", bytes,
                                    " bytes, does not fit its parameter (", describe_status(status), ")"));
    }

    std::string name_, symbol_;
    compute::kernel handle_;
    std::vector<remembered> arguments_;
    std::array<std::uint64_t, 61> shapes_ = {};
    std::size_t next_ = 0;
    std::size_t group_limit_ = 1;
    std::size_t safe_group_size_ = no_limit;
    cl_ulong local_bytes_ = 0;
    /// The parameters that shims have put before the kernel's own.
    cl_uint hidden_ = 0;
    std::optional<cl_uint> fault_parameter_;
};

}  // namespace vexlite::detail
