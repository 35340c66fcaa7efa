#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <string>
#include <string_view>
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

    operator device_filter() const {
        return {std::string(description), [fact = fact](const device& candidate) {
                    return fact == nullptr || candidate.facts().*fact;
                }};
    }
};

inline constexpr property any = {"any", nullptr};
inline constexpr property gpu = {"gpu", &device_facts::is_gpu};
inline constexpr property cpu = {"cpu", &device_facts::is_cpu};
inline constexpr property accelerator = {"accelerator", &device_facts::is_accelerator};
inline constexpr property fp64 = {"fp64", &device_facts::has_fp64};

}  // namespace filter

namespace detail {

inline device_filter text_filter(std::string_view label, std::string device_facts::*fact,
                                 std::string_view text) {
    return {concat(label, "(\"", text, "\")"),
            [fact, part = std::string(text)](const device& d) { return mentions(d.facts().*fact, part); }};
}

}  // namespace detail

inline device_filter operator&&(const device_filter& a, const device_filter& b) {
    return {detail::concat(a.description(), " && ", b.description()),
            [a, b](const device& d) { return a(d) && b(d); }};
}

inline device_filter operator||(const device_filter& a, const device_filter& b) {
    return {detail::concat("(", a.description(), " || ", b.description(), ")"),
            [a, b](const device& d) { return a(d) || b(d); }};
}

inline device_filter operator!(const device_filter& a) {
    return {detail::concat("!(", a.description(), ")"), [a](const device& d) { return !a(d); }};
}

namespace filter {

using vexlite::operator&&;
using vexlite::operator||;
using vexlite::operator!;

inline device_filter name(std::string_view text) {
    return detail::text_filter("name", &device_facts::name, text);
}

inline device_filter vendor(std::string_view text) {
    return detail::text_filter("vendor", &device_facts::vendor, text);
}

inline device_filter platform(std::string_view text) {
    return detail::text_filter("platform", &device_facts::platform, text);
}

inline device_filter extension(std::string_view text) {
    return {detail::concat("extension(\"", text, "\")"), [part = std::string(text)](const device& d) {
                const auto& offered = d.facts().extensions;
                return std::any_of(offered.begin(), offered.end(),
                                   [&](const std::string& each) { return detail::mentions(each, part); });
            }};
}

}  // namespace filter
/// Every device of every working platform, whatever the environment says.
std::vector<device> installed_devices();

/// The devices that `wanted` and the OCL_ variables accept, in the drivers' order.
std::vector<device> devices(const device_filter& wanted = filter::any);

/// The device that a context takes: a GPU if there is one, and the first among equals.
device best_device(const device_filter& wanted = filter::any);

}  // namespace vexlite
