#pragma once

// Everything that the handles of one context share.

#include <memory>
#include <mutex>
#include <vector>

#include <vexlite/codegen/handle.hpp>
#include <vexlite/runtime/allocator.hpp>
#include <vexlite/runtime/command_stream.hpp>
#include <vexlite/runtime/compiler.hpp>
#include <vexlite/runtime/fork.hpp>
#include <vexlite/runtime/kernel_cache.hpp>
#include <vexlite/runtime/kernel_inputs.hpp>
#include <vexlite/runtime/nvidia.hpp>
#include <vexlite/runtime/stored_tuning.hpp>

namespace vexlite::detail {

struct context_state : counted {
    context_state(const compute::command_queue& queue, const context_options& options)
        : device(queue.get_device()),
          tuned(tuning_for(device.facts(), options.shape)),
          compiler(queue.get_context(), device, options),
          memory(queue.get_context(), device, limits(), commands),
          commands(queue, device.facts(), limits(), memory.allocate(1, sizeof no_faults, &no_faults)) {
        if (wants_profile(options)) {
            const bool has_times =
                limits().has_event_times && (queue.get_properties() & CL_QUEUE_PROFILING_ENABLE) != 0;
            profiling = std::make_unique<profiler>(device.name(), !has_times);
            commands.profiling = compiler.profiling = profiling.get();
        }
        if (limits().combines_in_last_group) arrivals = memory.allocate(1, sizeof(cl_uint), &no_faults);
        if (limits().writes_results_to_host)
            host_results = nvidia_host_results(device, queue.get_context().get(), memory);
    }

    const device_limits& limits() const { return compiler.limits(); }

    /// What an array in a kernel may take. The first call tries more than the driver reports.
    VEXLITE_LAZY std::uint64_t most_local_memory() {
        const device_facts& facts = device.facts();
        if (!limits().understates_local_memory) return facts.local_memory;
        // These generations are for data centres, and have 227 KiB.
        const std::uint64_t large =
            large_local_bytes * (facts.nvidia_generation == 9 || facts.nvidia_generation == 10 ? 2 : 1);
        if (tried_local_memory == 0)
            tried_local_memory = runs_with_local_memory(device, large) ? large : facts.local_memory;
        return tried_local_memory;
    }

    /// Ends a statement, or the launch of a user's kernel.
    void end_call() noexcept {
        if (profiling != nullptr) profiling->close(memory.lent_scratch());
        memory.return_scratch();
    }

    /// Held from a statement's first argument to its last launch: threads share the kernels and scratch.
    std::mutex mutex;
    vexlite::device device;
    tuning tuned;
    detail::compiler compiler;
    allocator memory;
    numbered_buffer arrivals;
    std::vector<numbered_buffer> host_results;
    std::uint64_t tried_local_memory = 0;
    kernel_cache kernels;
    /// Kept between statements, so that describing a launch allocates nothing.
    kernel_inputs inputs;
    std::unique_ptr<profiler> profiling;
    /// Last, so that it waits for the device before anything else is released.
    command_stream commands;
};

struct context_lock : std::lock_guard<std::mutex> {
    explicit context_lock(context_state& context) : lock_guard((check_not_forked(), context.mutex)) {}
};

}  // namespace vexlite::detail
