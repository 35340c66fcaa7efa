#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include <vexlite/runtime/device.hpp>

namespace vexlite {

/// A condition on devices, with the words that an error uses for it.
class device_filter {
public:
    device_filter(std::string description, std::function<bool(const device&)> accepts)
        : description_(std::move(description)), accepts_(std::move(accepts)) {}

    bool operator()(const device& candidate) const { return accepts_(candidate); }
    const std::string& description() const { return description_; }

private:
    std::string description_;
    std::function<bool(const device&)> accepts_;
};

namespace filter {

/// A filter that needs no argument. It is a constant, so it is ready before any static initialiser runs.
struct property {
    std::string_view description;
    bool device_facts::*fact;

    operator device_filter() const;
};

inline constexpr property any = {"any", nullptr};
inline constexpr property gpu = {"gpu", &device_facts::is_gpu};
inline constexpr property cpu = {"cpu", &device_facts::is_cpu};
inline constexpr property accelerator = {"accelerator", &device_facts::is_accelerator};
inline constexpr property fp64 = {"fp64", &device_facts::has_fp64};

}  // namespace filter

device_filter operator&&(const device_filter& a, const device_filter& b);
device_filter operator||(const device_filter& a, const device_filter& b);
device_filter operator!(const device_filter& a);

namespace filter {

using vexlite::operator&&;
using vexlite::operator||;
using vexlite::operator!;

device_filter name(std::string_view text);
device_filter vendor(std::string_view text);
device_filter platform(std::string_view text);
device_filter extension(std::string_view text);

}  // namespace filter

/// Every device of every working platform, whatever the environment says.
std::vector<device> installed_devices();

/// The devices that `wanted` and the OCL_ variables accept, in the drivers' order.
std::vector<device> devices(const device_filter& wanted = filter::any);

/// The device that a context takes: a GPU if there is one, and the first among equals.
device best_device(const device_filter& wanted = filter::any);

}  // namespace vexlite
