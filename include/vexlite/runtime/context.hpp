#pragma once

#include <utility>
#include <vector>

#include <vexlite/codegen/handle.hpp>
#include <vexlite/dialect/custom_shim.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/filter.hpp>
#include <vexlite/runtime/options.hpp>
#include <vexlite/runtime/profile.hpp>

namespace vexlite {

/// One device and one in-order queue. Copies share them, and any number of threads may use them.
class context {
public:
    /// Takes the best device: a GPU if there is one.
    context();

    explicit context(const context_options& options) : context(filter::any, options) {}

    explicit context(const device_filter& wanted, const context_options& options = {})
        : context(best_device(wanted), options) {}

    explicit context(const vexlite::device& device, const context_options& options = {});

    /// Works on the caller's queue, so that its commands and vexlite's run in order.
    explicit context(const boost::compute::command_queue& queue, const context_options& options = {});

    explicit context(detail::handle<detail::context_state> state) : state_(std::move(state)) {}

    // Copied even when moved, so that no context is ever left without a device.
    context(const context&) = default;
    context& operator=(const context&) & = default;

    const vexlite::device& device() const;
    boost::compute::command_queue& queue() const;

    /// Waits for the queue, and throws `execution_error` if a command failed.
    void finish() const;

    /// The shims that are on: those the device is known to need, and those learned from failed builds.
    std::vector<shim_info> shims() const;

    /// The vendor's fast paths that are on.
    std::vector<shim_info> capabilities() const;

    /// Adds a shim that takes precedence over the library's. A `kernel` that is built already keeps its code.
    void add_shim(custom_shim shim) const;

    context_stats stats() const;

    /// Waits for the queue, and gives the times so far. It needs `.profile`, or VEXLITE_PROFILE=1.
    vexlite::profile profile() const;

    /// Names this thread's statements in the profile, for as long as the result lives.
    vexlite::region region(std::string_view name) const;

    /// Frees the scratch buffers that overlapping operands and long FFTs keep for reuse.
    void release_scratch() const;

    friend bool operator==(const context& a, const context& b) { return a.state_ == b.state_; }

    /// For the library's own layers.
    friend const detail::handle<detail::context_state>& state_of(const context& ctx) { return ctx.state_; }

private:
    detail::handle<detail::context_state> state_;
};

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/runtime/impl/context.hpp>
#include <vexlite/runtime/impl/discovery.hpp>
#include <vexlite/runtime/impl/execute.hpp>
#include <vexlite/runtime/impl/profile.hpp>
#include <vexlite/runtime/impl/storage.hpp>
#include <vexlite/runtime/impl/user_kernel.hpp>
#endif
