#pragma once

// Listing devices, and choosing one.

#include <charconv>
#include <cstddef>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/environment.hpp>
#include <vexlite/runtime/filter.hpp>
#include <vexlite/runtime/fork.hpp>

namespace vexlite {

VEXLITE_DECL std::vector<device> installed_devices() {
    detail::check_not_forked();
    // Some loaders and drivers set themselves up in the first query, and not safely from two threads.
    static std::mutex first_query;
    const std::lock_guard lock(first_query);

    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
    std::vector<cl_platform_id> platforms(count);
    if (clGetPlatformIDs(count, platforms.data(), nullptr) != CL_SUCCESS) return {};

    std::vector<device> found;
    for (cl_platform_id platform : platforms) {
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0)
            continue;
        std::vector<cl_device_id> ids(count);
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr) != CL_SUCCESS) continue;
        for (cl_device_id id : ids) {
            if (detail::device_value_of<cl_bool>(id, CL_DEVICE_AVAILABLE) != CL_FALSE) {
                found.emplace_back(boost::compute::device(id));
            }
        }
    }
    return found;
}

namespace detail {

inline device_filter narrowed_by_environment(device_filter wanted) {
    for (const auto& [variable, fact] : {std::pair{"OCL_PLATFORM", &device_facts::platform},
                                         {"OCL_VENDOR", &device_facts::vendor},
                                         {"OCL_DEVICE", &device_facts::name}}) {
        const std::string text = environment_text(variable);
        if (!text.empty()) wanted = wanted && text_filter(variable, fact, text);
    }
    if (const auto kind = environment_choice("OCL_TYPE", {"GPU", "CPU", "ACCELERATOR"})) {
        const filter::property kinds[] = {filter::gpu, filter::cpu, filter::accelerator};
        wanted = wanted && device_filter(concat("OCL_TYPE(", kinds[*kind].description, ")"),
                                         device_filter(kinds[*kind]));
    }
    return wanted;
}

inline std::optional<std::size_t> environment_position() {
    const std::string text = environment_text("OCL_POSITION");
    if (text.empty()) return std::nullopt;
    std::size_t position = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), position);
    if (failure != std::errc() || end != text.data() + text.size()) {
        throw argument_error(concat("vexlite: OCL_POSITION=", text,
                                    " is not understood; the valid values are 0, 1, 2 and so on"));
    }
    return position;
}

[[noreturn]] inline void throw_no_device(const device_filter& wanted) {
    const std::vector<device> seen = installed_devices();
    if (seen.empty()) {
        throw no_device_error("vexlite: no OpenCL device was found. Install your GPU's OpenCL driver, or "
                              "PoCL to run on the CPU "
                              "(Debian and Ubuntu: apt install pocl-opencl-icd)");
    }
    std::string message =
        concat("vexlite: no device matches ", narrowed_by_environment(wanted).description());
    if (const auto position = environment_position()) message += concat(" at OCL_POSITION=", *position);
    message += ". The devices are:";
    for (const device& d : seen) {
        message += concat("\n  ", d.name(), " (",
                          d.is_gpu()   ? "GPU"
                          : d.is_cpu() ? "CPU"
                                       : "accelerator",
                          ", vendor ", d.vendor(), ", platform ", d.platform(),
                          d.has_fp64() ? ", fp64)" : ", no fp64)");
    }
    throw no_device_error(message);
}

}  // namespace detail

VEXLITE_DECL std::vector<device> devices(const device_filter& wanted) {
    const device_filter accepts = detail::narrowed_by_environment(wanted);
    const auto position = detail::environment_position();
    std::vector<device> accepted;
    std::size_t matches = 0;
    for (const device& candidate : installed_devices()) {
        if (!accepts(candidate)) continue;
        if (!position || *position == matches) accepted.push_back(candidate);
        ++matches;
    }
    return accepted;
}

VEXLITE_DECL device best_device(const device_filter& wanted) {
    const std::vector<device> candidates = devices(wanted);
    if (candidates.empty()) detail::throw_no_device(wanted);
    const device* best = &candidates.front();
    for (const device& candidate : candidates) {
        if (detail::merit(candidate.facts()) > detail::merit(best->facts())) best = &candidate;
    }
    return *best;
}

}  // namespace vexlite
