#pragma once

#include <algorithm>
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

VEXLITE_LAZY std::string device_text(cl_device_id id, cl_device_info what) {
    return query_text([&](std::size_t size, void* value, std::size_t* needed) {
        return clGetDeviceInfo(id, what, size, value, needed);
    });
}

struct shared_facts : counted, device_facts {};

}  // namespace detail

/// An OpenCL device; a cheap handle.
class device {
public:
    device(const boost::compute::device& handle);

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
