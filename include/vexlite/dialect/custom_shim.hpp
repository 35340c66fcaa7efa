#pragma once

// What users see of shims.

#include <functional>
#include <string>

#include <vexlite/dialect/facts.hpp>

namespace vexlite {

/// An active shim or capability.
struct shim_info {
    std::string name;
    std::string reason;
};

/// A shim of your own, for `context::add_shim`. With neither `applies` nor `log_text` it is on at once.
struct custom_shim {
    std::string name;
    std::string reason = {};
    /// Whether the device needs it before any build.
    std::function<bool(const device_facts&)> applies = {};
    /// A failed build whose log has this text turns it on. `|` parts alternatives.
    std::string log_text = {};
    /// A builtin to replace, and a function body for one element: the parameters are x, y, z, the type T.
    std::string builtin = {};
    std::string body = {};
    /// Changes the whole source just before the driver sees it.
    std::function<std::string(std::string)> rewrite = {};
    std::string build_options = {};
};

}  // namespace vexlite
