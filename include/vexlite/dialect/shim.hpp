#pragma once

// A shim works around one fault of a driver. It is one entry in a table; see docs/adding-a-shim.md.

#include <cstddef>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include <vexlite/dialect/facts.hpp>
#include <vexlite/dialect/hook.hpp>

namespace vexlite {

/// An active shim.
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

namespace detail {

inline constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

/// What shims change beyond the text of a kernel.
struct device_habits {
    int max_width = 16;
    int max_unroll = 8;
    /// The most packs that one work-item takes in turn.
    std::size_t max_trips = no_limit;
    /// The most trips of all its loops together that a work-item may make.
    std::size_t loop_budget = no_limit;
    bool finishes_by_reading = false;
    bool awaits_first_launch = false;
    bool allocates_eagerly = false;
    bool emulates_fp64 = false;
    std::string build_options;
};

class source_editor;

/// A hook whose text starts with this is never built: its use throws `unsupported_error` with the rest.
inline constexpr std::string_view refusal_mark = "#error ";

struct shim {
    std::string_view name;
    /// The symptom.
    std::string_view reason;
    /// Whether the device needs it before any build.
    bool (*applies)(const device_facts&) = nullptr;
    /// A failed build whose log has this text turns it on. `|` parts alternatives.
    std::string_view log_text = {};
    /// Searched before the standard hooks. Those named as builtins also serve calls in users' code.
    std::span<const hook> hooks = {};
    void (*adjust)(device_habits&) = nullptr;
    /// Changes a kernel's text before its hooks are defined, so it may bring in more.
    void (*edit)(source_editor&) = nullptr;
    /// Changes the whole source, hooks included, just before the driver sees it.
    void (*rewrite)(std::string&) = nullptr;
    /// Part of the plainest dialect, which is tried once when a log calls for nothing.
    bool is_conservative = false;
};

inline constexpr std::string_view emulation_shim = "emulate-fp64";

inline bool is_clover(const device_facts& device) { return mentions(device.platform, "Clover"); }
inline bool is_rusticl(const device_facts& device) { return mentions(device.platform, "rusticl"); }
inline bool is_llvmpipe(const device_facts& device) { return mentions(device.name, "llvmpipe"); }
inline bool is_clover_on_llvmpipe(const device_facts& device) {
    return is_clover(device) && is_llvmpipe(device);
}
inline bool is_oclgrind(const device_facts& device) { return mentions(device.platform, "Oclgrind"); }
inline bool is_vivante(const device_facts& device) { return mentions(device.vendor, "Vivante"); }
inline bool is_pocl(const device_facts& device) {
    return mentions(device.platform, "Portable Computing Language");
}

}  // namespace detail
}  // namespace vexlite
