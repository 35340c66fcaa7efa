#pragma once

// Building a kernel's text for one device.

#include <cstdint>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include <vexlite/dialect/dialect.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/opencl.hpp>
#include <vexlite/runtime/options.hpp>

namespace vexlite::detail {

class compiler {
public:
    compiler(compute::context context, vexlite::device device, const context_options& /*options*/)
        : context_(std::move(context)),
          device_(std::move(device)),
          shows_kernels_(environment_choice("VEXLITE_SHOW_KERNELS", {"0", "1"}) == 1U) {
        // PoCL's compiler prints its count of warnings on the program's standard error.
        habits_.build_options = "-w";
        // Otherwise 6.0f / 3.0f need not be 2.
        if (device_.facts().rounds_divide_and_sqrt)
            habits_.build_options += " -cl-fp32-correctly-rounded-divide-sqrt";
    }

    const device_habits& habits() const { return habits_; }
    std::uint64_t source_builds() const { return source_builds_; }

    void require_doubles() const {
        if (device_.has_fp64() || habits_.emulates_fp64) return;
        throw unsupported_error(concat("vexlite: ", device_.name(),
                                       " has no double precision. Use float, or emulate doubles with "
                                       "{.fp64 = vx::fp64_mode::emulate} or VEXLITE_FP64=emulate"));
    }

    compute::program build(const kernel_request& request) {
        const std::string source = complete_source(request, device_.facts(), {});
        if (shows_kernels_)
            std::fprintf(stderr, "// vexlite: for %s\n%s\n", device_.name().c_str(), source.c_str());
        const char* text = source.c_str();
        cl_int status = CL_SUCCESS;
        const compute::program program(clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &status),
                                       false);
        cl_device_id id = device_.handle().id();
        if (status == CL_SUCCESS) {
            ++source_builds_;
            status = clBuildProgram(program.get(), 1, &id, habits_.build_options.c_str(), nullptr, nullptr);
        }
        if (status == CL_SUCCESS) return program;
        const std::string log = query_text([&](std::size_t size, void* value, std::size_t* needed) {
            return clGetProgramBuildInfo(program.get(), id, CL_PROGRAM_BUILD_LOG, size, value, needed);
        });
        throw build_error(concat("vexlite: the compiler of ", device_.name(), " refused a kernel (",
                                 describe_status(status), "):\n", log),
                          log, source, {});
    }

private:
    compute::context context_;
    vexlite::device device_;
    device_habits habits_;
    bool shows_kernels_;
    std::uint64_t source_builds_ = 0;
};

}  // namespace vexlite::detail
