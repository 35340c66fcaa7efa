// The table of models. Where a report is silent, names and limits are typical ones for the device.
#include <sstream>

#include "judges.hpp"
#include "model.hpp"

namespace driver_model {
namespace {

constexpr size_t kib = 1024;

// The ids go through functions because the source may redefine get_group_id and get_local_id as macros.
std::string amd_gpu_emulation(const std::string& macro, const std::string& group, const std::string& item) {
    std::ostringstream text;
    text << "#define __AMDGPU__ 1\n#define " << macro << " 1\n"
         << "uint driver_model_group(uint axis) { return get_group_id(axis); }\n"
         << "uint driver_model_item(uint axis) { return get_local_id(axis); }\n";
    for (int axis = 0; axis < 3; ++axis) {
        const char letter = "xyz"[axis];
        text << "#define " << group << letter << "() driver_model_group(" << axis << ")\n"
             << "#define " << item << letter << "() driver_model_item(" << axis << ")\n";
    }
    return text.str();
}

identity clover_on(const char* device) {
    return {device, "AMD", 0x1002, "Clover", "Mesa", "Mesa 12.1.0", "12.1.0"};
}

identity apple_on(const char* device, const char* vendor, cl_uint vendor_id, const char* driver_version) {
    return {device, vendor, vendor_id, "Apple", "Apple", "", driver_version};
}

constexpr identity embedded{
    "Embedded Device", "Example Vendor", 0x7ffd, "Embedded Platform", "Example Vendor", "", "1.0"};

struct model_table {
    model pass_through{.name = ""};
    std::vector<model> entries{
        // "unsupported call to function get_global_id", and the same for a user's inline helper.
        {.name = "pitcairn",
         .reported = clover_on("AMD PITCAIRN (DRM 2.43.0, LLVM 3.9.0)"),
         .minor_version = 1,
         .fp64 = true,
         .judge = judge_clover,
         .clang_target = {"--target=amdgcn-mesa-mesa3d", "-mcpu=pitcairn", "-nogpulib"},
         .target_emulation = amd_gpu_emulation("__AMDGCN__", "__builtin_amdgcn_workgroup_id_",
                                               "__builtin_amdgcn_workitem_id_")},
        // The same on the older r600 family, for which clang has no doubles.
        {.name = "cypress",
         .reported = clover_on("AMD CYPRESS (DRM 2.43.0, LLVM 3.9.0)"),
         .minor_version = 1,
         .judge = judge_clover,
         .clang_target = {"--target=r600--", "-mcpu=cypress", "-nogpulib"},
         .target_emulation =
             amd_gpu_emulation("__R600__", "__builtin_r600_read_tgid_", "__builtin_r600_read_tidig_")},
        // "call to '__fast_relax_sin' is ambiguous".
        {.name = "apple",
         .reported =
             apple_on("Intel(R) UHD Graphics 630", "Intel Inc.", 0x1024500, "1.2(Jun  8 2020 17:36:15)"),
         .local_memory = 64 * kib,
         .judge = judge_apple_gpu},
        // native_sin(double) does not link, and a barrier limits groups to one work-item.
        {.name = "apple-cpu",
         .reported = apple_on("Intel(R) Core(TM) i7-8850H CPU @ 2.60GHz", "Intel", 0xffffffff, "1.1"),
         .type = CL_DEVICE_TYPE_CPU,
         .fp64 = true,
         .reported_group_limit = 1024,
         .judge = judge_apple_cpu},
        // Loose pointer types fail the build, and the reported group limit runs out of resources.
        {.name = "mali",
         .reported = identity{"Mali-T628", "ARM", 0x6200010, "ARM Platform", "ARM", "", "1.1"},
         .minor_version = 1,
         .judge = judge_mali,
         .true_group_limit = 255,
         .group_refusal = CL_OUT_OF_RESOURCES},
        // An 8,192-point FFT is accepted and never runs. The cause is unknown; local memory is a guess.
        {.name = "beignet",
         .reported = identity{"Intel(R) HD Graphics Haswell GT2 Desktop", "Intel", 0x8086,
                              "Intel Gen OCL Driver", "Intel", "beignet 1.3", "1.3"},
         .local_memory = 64 * kib,
         .reported_group_limit = 512,
         .judge = judge_language,
         .drops_from_local_memory = 32 * kib},
        // Array parameters, and attributes before __kernel, fail the build.
        {.name = "vivante",
         .reported =
             identity{"Vivante OpenCL Device GC3000.5450.0000", "Vivante Corporation", 0x564956,
                      "Vivante OpenCL Platform", "Vivante Corporation", "V6.2.4", "OpenCL 1.2 V6.2.4"},
         .embedded_profile = true,
         .judge = judge_vivante},
        // No fault: it gives the limits for which scripts/test-platforms has Intel's compiler build.
        {.name = "uhd-630",
         .reported = identity{"Intel(R) UHD Graphics 630", "Intel(R) Corporation", 0x8086,
                              "Intel(R) OpenCL HD Graphics", "Intel(R) Corporation", "NEO", "22.43"},
         .fp64 = true,
         .local_memory = 64 * kib},
        // The least that the specification allows, a part at a time. No real devices.
        {.name = "no-int64",
         .reported = embedded,
         .embedded_profile = true,
         .int64 = false,
         .judge = judge_without_longs},
        {.name = "loose-floats",
         .reported = embedded,
         .embedded_profile = true,
         .floats = CL_FP_ROUND_TO_ZERO},
        {.name = "no-compiler", .reported = embedded, .embedded_profile = true, .compiler = false},
        {.name = "big-endian", .reported = embedded, .little_endian = false},
        // Error -54 for a group within the reported limit.
        {.name = "amd-cpu",
         .reported = identity{"AMD FX(tm)-8350 Eight-Core Processor", "AuthenticAMD", 0x1002,
                              "AMD Accelerated Parallel Processing", "Advanced Micro Devices, Inc.",
                              "AMD-APP (1800.8)", "1800.8 (sse2,avx,fma4)"},
         .type = CL_DEVICE_TYPE_CPU,
         .fp64 = true,
         .reported_group_limit = 1024,
         .judge = judge_language,
         .true_group_limit = 64},
        // Anything beyond the plainest dialect fails, and the log is empty. No real device.
        {.name = "mute",
         .reported =
             identity{"Mute Device", "Mute Vendor", 0x7ffe, "Mute Platform", "Mute Vendor", "", "1.0"},
         .type = CL_DEVICE_TYPE_CPU,
         .fp64 = true,
         .judge = judge_mute},
        // A driver is installed without its hardware, and clGetDeviceIDs fails on its platform.
        {.name = "broken-platform", .adds_broken_platform = true},
    };
};

}  // namespace

std::vector<std::string> model::extensions() const {
    std::vector<std::string> names{"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics",
                                   "cl_khr_global_int32_extended_atomics", "cl_khr_local_int32_base_atomics",
                                   "cl_khr_local_int32_extended_atomics"};
    if (fp64) names.emplace_back("cl_khr_fp64");
    if (embedded_profile && int64) names.emplace_back("cles_khr_int64");
    return names;
}

const model& active_model() {
    const auto& table = process_wide<model_table>();
    const std::string name = variable("DRIVER_MODEL");
    if (name.empty()) return table.pass_through;
    std::string known;
    for (const model& entry : table.entries) {
        if (name == entry.name) return entry;
        known.append(" ").append(entry.name);
    }
    fail_setup("DRIVER_MODEL=" + name + " is not one of:" + known);
}

}  // namespace driver_model
