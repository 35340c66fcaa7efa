#pragma once

#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/context_state.hpp>

namespace vexlite {

namespace detail {

/// On Intel's runtime a queue does not keep its context's handle valid, so both are held.
struct opened_queue {
    boost::compute::context owner;
    boost::compute::command_queue queue;
};

inline opened_queue open_queue(const vexlite::device& device, const context_options& options) {
    check_not_forked();
    try {
        const boost::compute::context owner(device.handle());
        return {owner,
                {owner, device.handle(),
                 cl_command_queue_properties{wants_profile(options) ? CL_QUEUE_PROFILING_ENABLE : 0U}}};
    } catch (const boost::compute::opencl_error& failure) {
        throw no_device_error(concat("vexlite: the driver cannot open ", device.name(), " (",
                                     describe_status(failure.error_code()),
                                     "). Choose another with a filter or OCL_DEVICE"));
    }
}

inline const boost::compute::command_queue& checked_queue(const boost::compute::command_queue& queue) {
    check_not_forked();
    if (queue.get() == nullptr) throw argument_error("vexlite: the queue given to a context is null");
    if ((queue.get_properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
        throw argument_error(
            "vexlite: the queue given to a context runs out of order; give an in-order queue");
    }
    const vexlite::device device(queue.get_device());
    if (const std::string_view why = why_unusable(device.facts()); !why.empty())
        throw unsupported_error(concat("vexlite: ", device.name(), " cannot be used: ", why,
                                       ". Choose another with a filter or OCL_DEVICE"));
    return queue;
}

}  // namespace detail

VEXLITE_DECL context::context() : context(filter::any) {}

VEXLITE_DECL context::context(const vexlite::device& device, const context_options& options)
    : context(detail::open_queue(device, options).queue, options) {}

VEXLITE_DECL context::context(const boost::compute::command_queue& queue, const context_options& options)
    : state_(detail::make_handle<detail::context_state>(detail::checked_queue(queue), options)) {}

VEXLITE_DECL const device& context::device() const { return state_->device; }
VEXLITE_DECL boost::compute::command_queue& context::queue() const { return state_->commands.queue(); }

VEXLITE_DECL void context::finish() const {
    const detail::context_lock lock(*state_);
    state_->commands.finish();
}

VEXLITE_DECL std::vector<shim_info> context::shims() const {
    const detail::context_lock lock(*state_);
    return state_->compiler.shims().active();
}

VEXLITE_DECL std::vector<shim_info> context::capabilities() const {
    const detail::context_lock lock(*state_);
    return state_->compiler.shims().active(true);
}

VEXLITE_DECL void context::add_shim(custom_shim shim) const {
    const detail::context_lock lock(*state_);
    state_->compiler.add_shim(std::move(shim));
    state_->kernels = {};
}

VEXLITE_DECL context_stats context::stats() const {
    const detail::context_lock lock(*state_);
    return {.launches = state_->commands.launches(),
            .source_builds = state_->compiler.source_builds(),
            .cache_loads = state_->compiler.cache_loads(),
            .allocations = state_->memory.allocations()};
}

VEXLITE_DECL void context::release_scratch() const {
    const detail::context_lock lock(*state_);
    state_->memory.release_scratch();
}

VEXLITE_DECL void detail::intrusive_ptr_add_ref(context_state* state) noexcept { state->retain(); }

/// A forked child leaves its parent's objects alone, since their destructors call the driver.
VEXLITE_DECL void detail::intrusive_ptr_release(context_state* state) noexcept {
    if (!state->release() || is_forked) return;
    if (state->profiling != nullptr) {
        state->commands.drain();
        const vexlite::profile measured = state->profiling->report();
        if (state->profiling->prints && !measured.statements.empty())
            std::fputs(measured.table().c_str(), stderr);
    }
    delete state;
}

}  // namespace vexlite
