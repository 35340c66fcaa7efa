// What a model says about its platform and device.
#include <algorithm>
#include <array>

#include "model.hpp"

using namespace driver_model;

namespace {

constexpr identity anonymous{
    "Generic Device", "Example Vendor", 0x7fff, "Generic Platform", "Example Vendor", "", "1.0"};

const identity& shown_identity(const model& driver) {
    return variable("DRIVER_MODEL_ANONYMOUS") == "1" ? anonymous : *driver.reported;
}

std::string version_text(const model& driver) {
    return "OpenCL " + driver.version() + " " + shown_identity(driver).version_suffix;
}

const char* profile_text(const model& driver) {
    return driver.embedded_profile ? "EMBEDDED_PROFILE" : "FULL_PROFILE";
}

std::string extensions_text(const model& driver) {
    std::string text;
    for (const std::string& name : driver.extensions()) text.append(text.empty() ? "" : " ").append(name);
    return text;
}

cl_platform_id broken_platform() {
    static char handle;
    return reinterpret_cast<cl_platform_id>(&handle);
}

// The real device answers to the model's type, and no longer to its own.
cl_device_type real_type(cl_device_type wanted) {
    const model& driver = active_model();
    if (!driver.reported) return wanted;
    return wanted & (driver.type | CL_DEVICE_TYPE_DEFAULT) ? CL_DEVICE_TYPE_ALL : CL_DEVICE_TYPE_CUSTOM;
}

}  // namespace

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
    if (!active_model().adds_broken_platform) return REAL(clGetPlatformIDs)(capacity, platforms, count);
    if (platforms ? capacity == 0 : !count) return CL_INVALID_VALUE;
    cl_uint real_count = 0;
    REAL(clGetPlatformIDs)(0, nullptr, &real_count);
    // It comes first, so that a caller that stops at the failure finds no device.
    std::vector<cl_platform_id> all(real_count + 1, broken_platform());
    if (real_count > 0) REAL(clGetPlatformIDs)(real_count, all.data() + 1, nullptr);
    if (platforms) std::copy_n(all.begin(), std::min<size_t>(capacity, all.size()), platforms);
    if (count) *count = real_count + 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t size, void* value,
                         size_t* needed) {
    const info_reply reply{size, value, needed};
    if (platform == broken_platform())
        return reply.text(query == CL_PLATFORM_VERSION ? "OpenCL 1.2 " : "Broken");
    if (const model& driver = active_model(); driver.reported) {
        switch (query) {
            case CL_PLATFORM_NAME: return reply.text(shown_identity(driver).platform);
            case CL_PLATFORM_VENDOR: return reply.text(shown_identity(driver).platform_vendor);
            case CL_PLATFORM_VERSION: return reply.text(version_text(driver));
            case CL_PLATFORM_PROFILE: return reply.text(profile_text(driver));
            case CL_PLATFORM_EXTENSIONS: return reply.text("cl_khr_icd");
            default: break;
        }
    }
    return REAL(clGetPlatformInfo)(platform, query, size, value, needed);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                      cl_uint* count) {
    if (platform == broken_platform()) return CL_OUT_OF_HOST_MEMORY;
    return REAL(clGetDeviceIDs)(platform, real_type(type), capacity, devices, count);
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   void (*notify)(const char*, const void*, size_t, void*), void* user_data,
                                   cl_int* error) {
    return REAL(clCreateContextFromType)(properties, real_type(type), notify, user_data, error);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t size, void* value, size_t* needed) {
    const info_reply reply{size, value, needed};
    if (const model& driver = active_model(); driver.reported) {
        const identity& shown = shown_identity(driver);
        const size_t group = driver.reported_group_limit;
        switch (query) {
            case CL_DEVICE_NAME: return reply.text(shown.device);
            case CL_DEVICE_VENDOR: return reply.text(shown.vendor);
            case CL_DEVICE_VENDOR_ID: return reply.value(shown.vendor_id);
            case CL_DRIVER_VERSION: return reply.text(shown.driver_version);
            case CL_DEVICE_VERSION: return reply.text(version_text(driver));
            case CL_DEVICE_OPENCL_C_VERSION: return reply.text("OpenCL C " + driver.version() + " ");
            case CL_DEVICE_PROFILE: return reply.text(profile_text(driver));
            case CL_DEVICE_EXTENSIONS: return reply.text(extensions_text(driver));
            case CL_DEVICE_TYPE: return reply.value(driver.type);
            case CL_DEVICE_LOCAL_MEM_SIZE: return reply.value<cl_ulong>(driver.local_memory);
            case CL_DEVICE_LOCAL_MEM_TYPE:
                return reply.value<cl_uint>(driver.type == CL_DEVICE_TYPE_GPU ? CL_LOCAL : CL_GLOBAL);
            case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.value(group);
            case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply.value(std::array{group, group, group});
            case CL_DEVICE_COMPILER_AVAILABLE: return reply.value<cl_bool>(driver.compiler);
            case CL_DEVICE_ENDIAN_LITTLE: return reply.value<cl_bool>(driver.little_endian);
            case CL_DEVICE_SINGLE_FP_CONFIG:
                if (driver.embedded_profile) return reply.value(driver.floats);
                break;
            case CL_DEVICE_DOUBLE_FP_CONFIG:
                if (!driver.fp64) return reply.value<cl_device_fp_config>(0);
                break;
            case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
            case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
                if (!driver.fp64) return reply.value<cl_uint>(0);
                break;
            default: break;
        }
    }
    return REAL(clGetDeviceInfo)(device, query, size, value, needed);
}
