#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <vexlite/codegen/handle.hpp>
#include <vexlite/dialect/facts.hpp>
#include <vexlite/runtime/opencl.hpp>

namespace vexlite {

namespace detail {

/// Zero where the driver does not know the query.
template <class T>
requires std::is_trivially_copyable_v<T> T device_value_of(cl_device_id id, cl_device_info what) {
    T value = {};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles too
    clGetDeviceInfo(id, what, sizeof value, &value, nullptr);
    return value;
}

inline std::string device_text(cl_device_id id, cl_device_info what) {
    return query_text([&](std::size_t size, void* value, std::size_t* needed) {
        return clGetDeviceInfo(id, what, size, value, needed);
    });
}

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
    facts.rounds_divide_and_sqrt = (device_value_of<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG) &
                                    correctly_rounded_divide_sqrt) != 0;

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
    facts.max_allocation = device_value_of<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    return facts;
}

struct shared_facts : counted, device_facts {};

}  // namespace detail

/// An OpenCL device; a cheap handle.
class device {
public:
    device(const boost::compute::device& handle)
        : handle_(handle), facts_(new detail::shared_facts{{}, detail::query_facts(handle.id())}) {}

    const std::string& name() const { return facts_->name; }
    const std::string& vendor() const { return facts_->vendor; }
    const std::string& platform() const { return facts_->platform; }
    bool is_gpu() const { return facts_->is_gpu; }
    bool is_cpu() const { return facts_->is_cpu; }
    bool has_fp64() const { return facts_->has_fp64; }

    /// Versions, limits and extensions.
    const device_facts& facts() const { return *facts_; }

    const boost::compute::device& handle() const { return handle_; }

    friend bool operator==(const device& a, const device& b) { return a.handle_.id() == b.handle_.id(); }

private:
    boost::compute::device handle_;
    detail::handle<const detail::shared_facts> facts_;
};

}  // namespace vexlite
