#pragma once

// A shim works around one fault of a driver. It is one entry in a table; see docs/adding-a-shim.md.

#include <limits>

#include <vexlite/dialect/custom_shim.hpp>
#include <vexlite/dialect/facts.hpp>
#include <vexlite/dialect/hook.hpp>

namespace vexlite::detail {

inline constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

/// What shims change beyond the text of a kernel.
struct device_limits {
    int max_width = 16;
    int max_unroll = 8;
    /// The widest pack of a statement with a function such as sin.
    int max_heavy_width = 16;
    /// The most packs that one work-item takes in turn.
    std::size_t max_iterations = no_limit;
    /// The most iterations of all its loops together that a work-item may make.
    std::size_t loop_budget = no_limit;
    bool finishes_by_reading = false;
    bool awaits_first_launch = false;
    bool allocates_eagerly = false;
    bool emulates_fp64 = false;
    bool emulates_int64 = false;
    bool has_few_registers = false;
    bool has_atomics = true;
    bool has_event_times = true;
    /// A variable of the environment that the driver must find set to 0.
    std::string switched_off;

    // Capabilities; see capabilities.hpp.
    bool combines_in_last_group = false;
    bool has_warps = false;
    bool writes_results_to_host = false;
    bool needs_no_events = false;
    bool needs_no_flush = false;
    bool takes_null_buffers = false;
    bool understates_groups = false;
    bool understates_local_memory = false;
    bool adds_floats_atomically = false;
    bool has_tensor_cores = false;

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
    void (*adjust)(device_limits&) = nullptr;
    /// Changes a kernel's text before its hooks are defined, so it may bring in more.
    void (*edit)(source_editor&) = nullptr;
    /// Changes the whole source, hooks included, just before the driver sees it.
    void (*rewrite)(std::string&) = nullptr;
    /// Part of the plainest dialect, which is tried once when a log calls for nothing.
    bool is_conservative = false;
    /// It takes something away, so `all` and `none` leave it alone.
    bool narrows_what_runs = false;

    /// A vendor's fast path. It can be on only where it `applies`, and its `log_text` turns it off.
    bool is_capability = false;
};

inline constexpr std::string_view emulation_shim = "emulate-fp64";

}  // namespace vexlite::detail
