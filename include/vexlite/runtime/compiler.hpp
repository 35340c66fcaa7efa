#pragma once

// Building a kernel's text for one device.

#include <cstdint>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include <vexlite/dialect/dialect.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/built_kernel.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/opencl.hpp>
#include <vexlite/runtime/options.hpp>

namespace vexlite::detail {

/// The shims that the device's facts, the options and the environment ask for.
inline shim_set initial_shims(const device_facts& device, const context_options& options) {
    shim_set shims(device);
    const bool may_emulate = environment_choice("VEXLITE_FP64", {"require", "emulate"}) == 1U ||
                             options.fp64 == fp64_mode::emulate;
    if (may_emulate && !device.has_fp64) shims.choose(emulation_shim);

    const std::string list = environment_text("VEXLITE_SHIMS");
    for (std::size_t start = 0; start < list.size();) {
        const std::string item = list.substr(start, list.find_first_of(", ", start) - start);
        start += item.size() + 1;
        if (item.empty() || shims.choose(item)) continue;
        std::string names;
        for (const shim_slot& slot : shims.slots()) names += concat(", ", slot.name());
        throw argument_error(
            concat("vexlite: ", item,
                   " in VEXLITE_SHIMS is not understood; the valid values are all, none, and "
                   "+name or -name for any of",
                   names.substr(1)));
    }
    return shims;
}

class compiler {
public:
    compiler(compute::context context, vexlite::device device, const context_options& options)
        : context_(std::move(context)),
          device_(std::move(device)),
          shims_(initial_shims(device_.facts(), options)),
          habits_(shims_.habits(device_.facts())),
          shows_kernels_(environment_choice("VEXLITE_SHOW_KERNELS", {"0", "1"}) == 1U) {}

    const shim_set& shims() const { return shims_; }
    const device_habits& habits() const { return habits_; }
    std::uint64_t source_builds() const { return source_builds_; }

    void require_doubles() const {
        if (device_.has_fp64() || habits_.emulates_fp64) return;
        throw unsupported_error(concat("vexlite: ", device_.name(),
                                       " has no double precision. Use float, or emulate doubles with "
                                       "{.fp64 = vx::fp64_mode::emulate} or VEXLITE_FP64=emulate"));
    }

    built_program build(const kernel_request& request) {
        const auto [source, refusal] = complete_source(request, device_.facts(), shims_);
        if (!refusal.empty()) throw unsupported_error(concat("vexlite: on ", device_.name(), ", ", refusal));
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
        if (status == CL_SUCCESS) return {program};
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
    shim_set shims_;
    device_habits habits_;
    bool shows_kernels_;
    std::uint64_t source_builds_ = 0;
};

}  // namespace vexlite::detail
