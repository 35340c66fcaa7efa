#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/context_state.hpp>
#include <vexlite/runtime/discovery.hpp>
#include <vexlite/runtime/options.hpp>

namespace vexlite {

/// One device and one in-order queue. Copies share them, and any number of threads may use them.
class context {
public:
    /// Takes the best device: a GPU if there is one.
    context() : context(filter::any) {}

    explicit context(const context_options& options) : context(filter::any, options) {}

    explicit context(const device_filter& wanted, const context_options& options = {})
        : context(best_device(wanted), options) {}

    explicit context(const vexlite::device& device, const context_options& options = {})
        : context(open_queue(device).queue, options) {}

    /// Works on the caller's queue, so that its commands and vexlite's run in order.
    explicit context(const boost::compute::command_queue& queue, const context_options& options = {})
        : state_(detail::make_handle<detail::context_state>(checked(queue), options)) {}

    explicit context(detail::handle<detail::context_state> state) : state_(std::move(state)) {}

    // Copied even when moved, so that no context is ever left without a device.
    context(const context&) = default;
    context& operator=(const context&) & = default;

    const vexlite::device& device() const { return state_->device; }
    boost::compute::command_queue& queue() const { return state_->commands.queue(); }

    /// Waits for the queue, and throws `execution_error` if a command failed.
    void finish() const {
        const detail::context_lock lock(*state_);
        state_->commands.finish();
    }

    /// The shims that are on: those the device is known to need, and those learned from failed builds.
    std::vector<shim_info> shims() const {
        const detail::context_lock lock(*state_);
        return state_->compiler.shims().active();
    }

    /// Adds a shim that takes precedence over the library's. A `kernel` that is built already keeps its code.
    void add_shim(custom_shim shim) const {
        const detail::context_lock lock(*state_);
        state_->compiler.add_shim(std::move(shim));
        state_->forget_kernels();
    }

    context_stats stats() const {
        const detail::context_lock lock(*state_);
        return {.launches = state_->commands.launches(),
                .source_builds = state_->compiler.source_builds(),
                .cache_loads = state_->compiler.cache_loads(),
                .allocations = state_->memory.allocations()};
    }

    /// Frees the scratch buffers that overlapping operands and long FFTs keep for reuse.
    void release_scratch() const {
        const detail::context_lock lock(*state_);
        state_->memory.release_scratch();
    }

    friend bool operator==(const context& a, const context& b) { return a.state_ == b.state_; }

    /// For the library's own layers.
    friend const detail::handle<detail::context_state>& state_of(const context& ctx) { return ctx.state_; }

private:
    /// On Intel's runtime a queue does not keep its context's handle valid, so both are held.
    struct opened_queue {
        boost::compute::context owner;
        boost::compute::command_queue queue;
    };

    static opened_queue open_queue(const vexlite::device& device) {
        detail::check_not_forked();
        try {
            const boost::compute::context owner(device.handle());
            return {owner, {owner, device.handle()}};
        } catch (const boost::compute::opencl_error& failure) {
            throw no_device_error(detail::concat("vexlite: the driver cannot open ", device.name(), " (",
                                                 detail::describe_status(failure.error_code()),
                                                 "). Choose another with a filter or OCL_DEVICE"));
        }
    }

    static const boost::compute::command_queue& checked(const boost::compute::command_queue& queue) {
        detail::check_not_forked();
        if (queue.get() == nullptr) throw argument_error("vexlite: the queue given to a context is null");
        if ((queue.get_properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
            throw argument_error(
                "vexlite: the queue given to a context runs out of order; give an in-order queue");
        }
        return queue;
    }

    detail::handle<detail::context_state> state_;
};

}  // namespace vexlite
