#pragma once

// Everything that the handles of one context share.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <vexlite/codegen/handle.hpp>
#include <vexlite/codegen/node.hpp>
#include <vexlite/runtime/allocator.hpp>
#include <vexlite/runtime/built_kernel.hpp>
#include <vexlite/runtime/command_stream.hpp>
#include <vexlite/runtime/compiler.hpp>
#include <vexlite/runtime/fork.hpp>
#include <vexlite/runtime/nvidia.hpp>
#include <vexlite/runtime/stored_tuning.hpp>

namespace vexlite::detail {

/// One build of a statement.
struct statement_build {
    built_kernel evaluate;
    std::unique_ptr<built_kernel> combine;
};

/// A launch that needed no scratch, with all that its analysis depended on.
struct remembered_launch {
    struct operand {
        /// The buffer's number, then start, step, size and extent.
        std::array<std::uint64_t, 5> identity;
        int pointer;
    };

    std::vector<operand> operands;
    built_kernel* kernel = nullptr;
    std::uint64_t trips = 0;
    std::uint64_t groups = 0;
    std::size_t group_size = 0;
    bool long_indices = false;
};

struct statement_builds {
    remembered_launch last;
    /// By the bytes of what the prelude depends on.
    std::map<std::string, statement_build> variants;
    /// Those of stages, which may hold several kernels.
    std::map<std::string, built_program> programs;
    /// Lowered each time the driver refuses a launch.
    std::size_t group_limit = ~std::size_t{0};
};

/// A cache that a layer above the runtime keeps in the context.
struct context_extension {
    virtual ~context_extension() = default;
};

struct context_state : counted {
    context_state(const compute::command_queue& queue, const context_options& options)
        : device(queue.get_device()),
          tuned(tuning_for(device.facts(), options.shape)),
          compiler(queue.get_context(), device, options),
          memory(queue.get_context(), device, compiler.habits(), commands),
          nvidia(find_nvidia_shortcuts(device, queue.get_context().get(), memory)),
          commands(queue, device.facts(), compiler.habits(),
                   memory.allocate(1, sizeof no_faults, &no_faults)) {}

    /// Forgets every built kernel.
    void forget_kernels() {
        statements.clear();
        transforms.reset();
    }

    /// Held from a statement's first argument to its last launch: threads share the kernels and scratch.
    std::mutex mutex;
    vexlite::device device;
    tuning tuned;
    detail::compiler compiler;
    allocator memory;
    std::optional<nvidia_shortcuts> nvidia;
    std::map<statement_identity, statement_builds> statements;
    std::unique_ptr<context_extension> transforms;
    /// Kept between statements, so that looking up a kernel allocates nothing.
    std::string variant_key;
    /// Last, so that it waits for the device before anything else is released.
    command_stream commands;
};

inline void intrusive_ptr_add_ref(context_state* context) noexcept { context->retain(); }

/// A forked child leaves its parent's objects alone, since their destructors call the driver.
inline void intrusive_ptr_release(context_state* context) noexcept {
    if (context->release() && !is_forked) delete context;
}

struct context_lock : std::lock_guard<std::mutex> {
    explicit context_lock(context_state& context) : lock_guard((check_not_forked(), context.mutex)) {}
};

}  // namespace vexlite::detail
