#pragma once

#include <algorithm>
#include <cstring>
#include <mutex>
#include <optional>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/context_state.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite::detail {

VEXLITE_DECL void storage::check_allows(access use) const {
    if (mappings > 0)
        throw argument_error("vexlite: a vector is used while it is mapped; end the mapping first");
    if (allows(use)) return;
    throw argument_error(concat("vexlite: the flags of this vector's buffer do not let ",
                                use >= access::host_read ? "the host " : "a kernel ",
                                use == access::host_read || use == access::kernel_read ? "read" : "write",
                                " it; create the buffer with CL_MEM_READ_WRITE alone"));
}

VEXLITE_DECL std::uint64_t storage::live_suspects() const {
    return context->commands.gathers().still_suspect(suspects, last_write);
}

VEXLITE_DECL std::uint64_t storage::checked_suspects() const {
    if (!context->commands.is_spoiled(last_write)) return live_suspects();
    throw execution_error(concat("vexlite: this vector's values were lost when a command failed on ",
                                 context->device.name(), "; assign all of it again"));
}

VEXLITE_DECL void storage::mark_written(std::uint64_t inherited) {
    last_write = context->commands.sequence();
    suspects = inherited;
}

VEXLITE_DECL bool is_gpu_shaped(const context_state& context) { return context.tuned.is_gpu_shaped; }

VEXLITE_DECL void intrusive_ptr_add_ref(storage* memory) noexcept { memory->retain(); }

VEXLITE_DECL void intrusive_ptr_release(storage* memory) noexcept {
    if (!memory->release() || is_forked) return;
    if (memory->lender == nullptr) memory->context->memory.note_released(memory->bytes());
    delete memory;
}

VEXLITE_DECL handle<storage> allocate_locked(context_state& context, type element, std::uint64_t size,
                                             const void* contents) {
    if (is_double(element)) context.compiler.require_doubles();
    handle<storage> memory = new storage{{}, &context, element, size};
    // NVIDIA fills a new buffer through a host copy of its own, up to 30 times slower than a write. A write
    // waits for the queue, which a few values are not worth.
    constexpr std::size_t worth_writing = 1 << 16;
    const bool writes = contents != nullptr && !context.device.is_cpu() && memory->bytes() >= worth_writing;
    if (size > 0)
        memory->buffer = context.memory.allocate(size, bytes_of(element), writes ? nullptr : contents);
    if (writes) context.commands.write(memory->handle(), 0, memory->bytes(), contents);
    memory->root = memory->handle();
    return memory;
}

VEXLITE_DECL handle<storage> allocate(context_state& context, type element, std::uint64_t size,
                                      const void* contents) {
    const context_lock lock(context);
    return allocate_locked(context, element, size, contents);
}

VEXLITE_DECL handle<storage> allocate_pinned(context_state& context, type element, std::uint64_t size) {
    if (size == 0) return nullptr;
    const context_lock lock(context);
    return new storage{{},
                       &context,
                       element,
                       size,
                       context.memory.allocate(size, bytes_of(element), nullptr, CL_MEM_ALLOC_HOST_PTR)};
}

/// Doubling copies need neither a kernel nor OpenCL 1.2's fill.
VEXLITE_DECL void fill_locked(context_state& context, const storage& memory, std::uint64_t first,
                              const void* value) {
    constexpr std::size_t seed_bytes = 1 << 16;
    const std::size_t element_bytes = bytes_of(memory.element);
    const std::size_t start = first * element_bytes;
    const std::size_t total = memory.bytes() - start;
    if (total == 0) return;
    std::vector<std::byte> seed(std::min(total, seed_bytes));
    for (std::size_t at = 0; at < seed.size(); at += element_bytes)
        std::memcpy(&seed[at], value, element_bytes);

    context.commands.write(memory.handle(), start, seed.size(), seed.data());
    for (std::size_t done = seed.size(); done < total; done *= 2) {
        context.commands.copy(memory.handle(), start, memory.handle(), start + done,
                              std::min(done, total - done));
    }
}

VEXLITE_DECL void fill_from(storage& memory, std::uint64_t first, const void* value) {
    const context_lock lock(*memory.context);
    fill_locked(*memory.context, memory, first, value);
    if (first < memory.size) memory.mark_written(memory.live_suspects());
}

VEXLITE_DECL handle<storage> copy_of(const storage& source, std::uint64_t size) {
    const context_lock lock(*source.context);
    source.check_allows(access::copy);
    const std::uint64_t suspects = source.checked_suspects();
    auto copy = allocate_locked(*source.context, source.element, size);
    const std::size_t bytes = std::min(source.bytes(), copy->bytes());
    if (bytes > 0) {
        source.context->commands.copy(source.handle(), 0, copy->handle(), 0, bytes);
        copy->mark_written(suspects);
    }
    return copy;
}

VEXLITE_DECL void read_elements(const storage& memory, std::uint64_t first, std::uint64_t count, void* to) {
    if (count == 0) return;
    const std::size_t element_bytes = bytes_of(memory.element);
    const context_lock lock(*memory.context);
    memory.check_allows(access::host_read);
    memory.context->commands.read(memory.handle(), first * element_bytes, count * element_bytes, to,
                                  memory.checked_suspects());
}

VEXLITE_DECL void write_elements(storage& memory, std::uint64_t first, std::uint64_t count,
                                 const void* from) {
    if (count == 0) return;
    const std::size_t element_bytes = bytes_of(memory.element);
    const context_lock lock(*memory.context);
    memory.check_allows(access::host_write);
    const std::uint64_t suspects = count == memory.size ? 0 : memory.live_suspects();
    memory.context->commands.write(memory.handle(), first * element_bytes, count * element_bytes, from);
    memory.mark_written(suspects);
}

VEXLITE_DECL void* map_elements(storage& memory, bool is_written) {
    const context_lock lock(*memory.context);
    memory.check_allows(access::host_read);
    if (is_written) memory.check_allows(access::host_write);
    memory.context->commands.wait_for(memory.checked_suspects());
    void* mapped = memory.context->commands.map(memory.handle(), memory.bytes(),
                                                CL_MAP_READ | (is_written ? CL_MAP_WRITE : 0));
    ++memory.mappings;
    return mapped;
}

VEXLITE_DECL void unmap_elements(storage& memory, void* mapped) noexcept {
    if (is_forked) return;
    const std::lock_guard lock(memory.context->mutex);
    memory.context->commands.unmap(memory.handle(), mapped);
    --memory.mappings;
}

VEXLITE_DECL handle<storage> wrap_buffer(context_state& context, type element, const compute::buffer& buffer,
                                         std::optional<std::uint64_t> size) {
    const std::size_t bytes = buffer.get() == nullptr ? 0 : buffer.size();
    if (size > bytes / bytes_of(element)) {
        throw size_error(concat("vexlite: a buffer of ", bytes, " bytes does not hold ", *size,
                                " elements of ", bytes_of(element), " bytes"));
    }
    if (bytes == 0 || size == 0U) return allocate(context, element, 0);
    if (buffer.get_info<cl_context>(CL_MEM_CONTEXT) !=
        context.commands.queue().get_info<cl_context>(CL_QUEUE_CONTEXT)) {
        throw argument_error(
            "vexlite: the buffer belongs to another OpenCL context than the vx::context's queue");
    }
    if (!size && bytes % bytes_of(element) != 0) {
        throw size_error(concat("vexlite: a buffer of ", bytes, " bytes does not hold whole elements of ",
                                bytes_of(element), " bytes"));
    }
    constexpr std::uintptr_t widest_pack = 128;
    const auto host_address = reinterpret_cast<std::uintptr_t>(buffer.get_host_ptr());
    if (host_address % bytes_of(element) != 0) {
        throw argument_error(concat("vexlite: the buffer's host memory is not aligned to its elements of ",
                                    bytes_of(element), " bytes"));
    }
    cl_mem parent = buffer.get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT);
    const context_lock lock(context);
    if (is_double(element)) context.compiler.require_doubles();
    return new storage{{},
                       &context,
                       element,
                       size.value_or(bytes / bytes_of(element)),
                       context.memory.number(buffer),
                       parent == nullptr ? buffer.get() : parent,
                       buffer.get_info<std::size_t>(CL_MEM_OFFSET),
                       host_address % widest_pack == 0,
                       buffer.get_memory_flags()};
}

VEXLITE_DECL pending_transfer start_transfer(const handle<storage>& memory, void* host, bool is_upload) {
    command_stream& commands = memory->context->commands;
    const context_lock lock(*memory->context);
    memory->check_allows(is_upload ? access::host_write : access::host_read);
    const std::uint64_t suspects = is_upload ? 0 : memory->checked_suspects();
    const compute::event event = commands.start_transfer(memory->handle(), memory->bytes(), host, is_upload);
    if (is_upload) memory->mark_written(0);
    return {memory, event, commands.sequence(), suspects};
}

VEXLITE_DECL void settle_transfer(const pending_transfer& ended) {
    const context_lock lock(*ended.memory->context);
    ended.memory->context->commands.settle_through(ended.command, ended.suspects);
}

}  // namespace vexlite::detail
