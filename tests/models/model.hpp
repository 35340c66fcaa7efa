// What describes one faulty driver.
#pragma once

#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "interpose.hpp"

namespace driver_model {

struct model;

struct submission {
    const model& driver;
    std::string source;
    std::vector<std::string> options;
};

struct verdict {
    std::optional<std::string> refusal{};  // The build log.
    std::set<std::string> single_item_kernels{};
};

struct identity {
    const char* device;
    const char* vendor;
    cl_uint vendor_id;
    const char* platform;
    const char* platform_vendor;
    const char* version_suffix;
    const char* driver_version;
};

inline constexpr size_t unlimited = std::numeric_limits<size_t>::max();

struct model {
    const char* name;
    std::optional<identity> reported{};  // Without one, the real device's identity and limits show.
    cl_device_type type = CL_DEVICE_TYPE_GPU;
    int minor_version = 2;  // Of OpenCL 1.x.
    bool embedded_profile = false;
    // What the embedded profile may lack.
    bool int64 = true;
    cl_device_fp_config floats = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    bool compiler = true;
    bool little_endian = true;
    bool fp64 = false;
    size_t local_memory = size_t{32} * 1024;
    size_t reported_group_limit = 256;

    verdict (*judge)(const submission&) = nullptr;
    std::vector<std::string> clang_target{"--target=spir64"};
    std::string target_emulation{};  // Source that gives the real driver the target's macros and builtins.

    size_t true_group_limit = unlimited;
    cl_int group_refusal = CL_INVALID_WORK_GROUP_SIZE;
    size_t drops_from_local_memory = unlimited;
    bool adds_broken_platform = false;

    std::vector<std::string> extensions() const;
    std::string version_macro() const { return std::to_string(100 + 10 * minor_version); }
    std::string version() const { return "1." + std::to_string(minor_version); }
};

// The model that DRIVER_MODEL names, or one that changes nothing.
const model& active_model();

// Whether the judge of the kernel's program confined it to groups of one.
bool needs_single_item_groups(cl_kernel kernel);

// The bytes of a kernel's local variables, and of those with its local arguments.
size_t declared_local_memory(cl_kernel kernel);
size_t local_memory_of(cl_kernel kernel);

}  // namespace driver_model
