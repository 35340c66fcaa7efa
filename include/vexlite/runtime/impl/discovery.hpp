#pragma once

// Listing devices, and choosing one.

#include <charconv>
#include <mutex>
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

inline device_facts query_facts(cl_device_id id) {
    device_facts facts;
    facts.name = device_text(id, CL_DEVICE_NAME);
    facts.vendor = device_text(id, CL_DEVICE_VENDOR);
    facts.platform = query_text([&](std::size_t size, void* value, std::size_t* needed) {
        return clGetPlatformInfo(device_value_of<cl_platform_id>(id, CL_DEVICE_PLATFORM), CL_PLATFORM_NAME,
                                 size, value, needed);
    });
    facts.version = device_text(id, CL_DEVICE_VERSION);
    facts.driver_version = device_text(id, CL_DRIVER_VERSION);
    facts.language_version = device_text(id, CL_DEVICE_OPENCL_C_VERSION);

    const std::string extensions = device_text(id, CL_DEVICE_EXTENSIONS);
    std::size_t position = 0;
    for (auto word = next_word(extensions, position); !word.empty(); word = next_word(extensions, position)) {
        facts.extensions.emplace_back(word);
        if (word == "cl_khr_fp64") facts.has_fp64 = true;
    }

    const auto kind = device_value_of<cl_device_type>(id, CL_DEVICE_TYPE);
    facts.is_gpu = (kind & CL_DEVICE_TYPE_GPU) != 0;
    facts.is_cpu = (kind & CL_DEVICE_TYPE_CPU) != 0;
    facts.is_accelerator = (kind & CL_DEVICE_TYPE_ACCELERATOR) != 0;
    constexpr cl_device_fp_config correctly_rounded_divide_sqrt = 1 << 7;
    const auto float_config = device_value_of<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG);
    facts.rounds_divide_and_sqrt = (float_config & correctly_rounded_divide_sqrt) != 0;
    facts.has_compiler = device_value_of<cl_bool>(id, CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE;
    facts.is_little_endian = device_value_of<cl_bool>(id, CL_DEVICE_ENDIAN_LITTLE) != CL_FALSE;
    if (mentions(device_text(id, CL_DEVICE_PROFILE), "EMBEDDED")) {
        facts.has_int64 = facts.has_fp64 || mentions(extensions, "cles_khr_int64");
        facts.has_infinities = (float_config & CL_FP_INF_NAN) != 0;
        facts.rounds_to_nearest = (float_config & CL_FP_ROUND_TO_NEAREST) != 0;
    }

    facts.compute_units = std::max<cl_uint>(1, device_value_of<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS));
    facts.max_group_size =
        std::max<std::size_t>(1, device_value_of<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    std::vector<std::size_t> sizes(
        std::max<cl_uint>(3, device_value_of<cl_uint>(id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)), 1);
    clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes.size() * sizeof(std::size_t), sizes.data(),
                    nullptr);
    std::copy_n(sizes.begin(), 3, facts.max_item_sizes.begin());
    facts.max_parameter_bytes = device_value_of<std::size_t>(id, CL_DEVICE_MAX_PARAMETER_SIZE);
    facts.address_bits = device_value_of<cl_uint>(id, CL_DEVICE_ADDRESS_BITS);
    facts.global_memory = device_value_of<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    facts.local_memory = device_value_of<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
    facts.max_allocation =
        std::min<cl_ulong>(device_value_of<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE), SIZE_MAX);
    constexpr cl_device_info compute_capability_major = 0x4000;
    if (is_nvidia(facts)) facts.nvidia_generation = device_value_of<cl_uint>(id, compute_capability_major);
    // Mesa 22 lists cl_khr_fp64 there, and its compiler then refuses the word double.
    if (is_clover_on_r600(facts)) facts.has_fp64 = false;
    return facts;
}

inline device_filter text_filter(std::string_view label, std::string device_facts::*fact,
                                 std::string_view text) {
    return {concat(label, "(\"", text, "\")"),
            [fact, part = std::string(text)](const device& d) { return mentions(d.facts().*fact, part); }};
}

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

VEXLITE_DECL device::device(const boost::compute::device& handle)
    : handle_(handle), facts_(new detail::shared_facts{{}, detail::query_facts(handle.id())}) {}

VEXLITE_DECL filter::property::operator device_filter() const {
    return {std::string(description),
            [wanted = fact](const device& d) { return wanted == nullptr || d.facts().*wanted; }};
}

VEXLITE_DECL device_filter operator&&(const device_filter& a, const device_filter& b) {
    return {detail::concat(a.description(), " && ", b.description()),
            [a, b](const device& d) { return a(d) && b(d); }};
}

VEXLITE_DECL device_filter operator||(const device_filter& a, const device_filter& b) {
    return {detail::concat("(", a.description(), " || ", b.description(), ")"),
            [a, b](const device& d) { return a(d) || b(d); }};
}

VEXLITE_DECL device_filter operator!(const device_filter& a) {
    return {detail::concat("!(", a.description(), ")"), [a](const device& d) { return !a(d); }};
}

VEXLITE_DECL device_filter filter::name(std::string_view text) {
    return detail::text_filter("name", &device_facts::name, text);
}

VEXLITE_DECL device_filter filter::vendor(std::string_view text) {
    return detail::text_filter("vendor", &device_facts::vendor, text);
}

VEXLITE_DECL device_filter filter::platform(std::string_view text) {
    return detail::text_filter("platform", &device_facts::platform, text);
}

VEXLITE_DECL device_filter filter::extension(std::string_view text) {
    return {detail::concat("extension(\"", text, "\")"), [part = std::string(text)](const device& d) {
                const auto& offered = d.facts().extensions;
                return std::any_of(offered.begin(), offered.end(),
                                   [&](const std::string& each) { return detail::mentions(each, part); });
            }};
}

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
