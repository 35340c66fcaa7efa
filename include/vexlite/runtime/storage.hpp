#pragma once

// The memory behind a vector, and its transfers. Nothing here depends on the element's C++ type.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <vexlite/codegen/types.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/context_state.hpp>

namespace vexlite::detail {

/// A use of a buffer, as the flags that forbid it. Those of the host are OpenCL 1.2's.
enum class access : cl_mem_flags {
    copy = 0,
    kernel_read = CL_MEM_WRITE_ONLY,
    kernel_write = CL_MEM_READ_ONLY,
    host_read = 1 << 7 | 1 << 9,
    host_write = 1 << 8 | 1 << 9,
};

struct storage : counted {
    detail::handle<context_state> home;
    type element = type::invalid;
    std::uint64_t size = 0;
    /// Null when empty.
    numbered_buffer buffer = {};
    /// The allocation that it lies in, and where: sub-buffers of one parent can overlap.
    cl_mem root = nullptr;
    std::uint64_t root_offset = 0;
    /// False for a buffer over a host pointer that a whole pack cannot be loaded from.
    bool is_aligned = true;

    cl_mem_flags flags = 0;
    /// Whose buffer it borrows, if it is a pool's.
    detail::handle<storage> lender = {};

    // Guarded by the context's mutex.
    std::uint64_t last_write = 0;
    /// The gathers that its values depend on; see gather_watch.hpp.
    std::uint64_t suspects = 0;
    int mappings = 0;

    std::size_t bytes() const { return size * bytes_of(element); }
    cl_mem handle() const { return buffer.handle.get(); }
    bool allows(access use) const { return (flags & static_cast<cl_mem_flags>(use)) == 0; }

    void check_allows(access use) const {
        if (mappings > 0)
            throw argument_error("vexlite: a vector is used while it is mapped; end the mapping first");
        if (allows(use)) return;
        throw argument_error(concat("vexlite: the flags of this vector's buffer do not let ",
                                    use >= access::host_read ? "the host " : "a kernel ",
                                    use == access::host_read || use == access::kernel_read ? "read" : "write",
                                    " it; create the buffer with CL_MEM_READ_WRITE alone"));
    }

    std::uint64_t live_suspects() const {
        return home->commands.gathers().still_suspect(suspects, last_write);
    }

    /// For a use of its values, which throws if they were lost.
    std::uint64_t checked_suspects() const {
        if (!home->commands.is_spoiled(last_write)) return live_suspects();
        throw execution_error(concat("vexlite: this vector's values were lost when a command failed on ",
                                     home->device.name(), "; assign all of it again"));
    }

    void mark_written(std::uint64_t inherited) {
        last_write = home->commands.sequence();
        suspects = inherited;
    }
};

inline void intrusive_ptr_add_ref(storage* memory) noexcept { memory->retain(); }

inline void intrusive_ptr_release(storage* memory) noexcept {
    if (!memory->release() || is_forked) return;
    if (memory->lender == nullptr) memory->home->memory.note_released(memory->bytes());
    delete memory;
}

/// The context's mutex is held. Without `contents` the values are undefined.
inline handle<storage> allocate_locked(context_state& home, type element, std::uint64_t size,
                                       const void* contents = nullptr) {
    if (is_double(element)) home.compiler.require_doubles();
    handle<storage> memory = new storage{{}, &home, element, size};
    // NVIDIA fills a new buffer through a host copy of its own, up to 30 times slower than a write. A write
    // waits for the queue, which a few values are not worth.
    constexpr std::size_t worth_writing = 1 << 16;
    const bool writes = contents != nullptr && !home.device.is_cpu() && memory->bytes() >= worth_writing;
    if (size > 0) memory->buffer = home.memory.allocate(size, bytes_of(element), writes ? nullptr : contents);
    if (writes) home.commands.write(memory->handle(), 0, memory->bytes(), contents);
    memory->root = memory->handle();
    return memory;
}

inline handle<storage> allocate(context_state& home, type element, std::uint64_t size,
                                const void* contents = nullptr) {
    const context_lock lock(home);
    return allocate_locked(home, element, size, contents);
}

/// Drivers pin the host memory of such a buffer, which is then used only through a mapping.
inline handle<storage> allocate_pinned(context_state& home, type element, std::uint64_t size) {
    if (size == 0) return nullptr;
    const context_lock lock(home);
    return new storage{{},
                       &home,
                       element,
                       size,
                       home.memory.allocate(size, bytes_of(element), nullptr, CL_MEM_ALLOC_HOST_PTR)};
}

/// Sets the elements from `first` on. Doubling copies need neither a kernel nor OpenCL 1.2's fill.
inline void fill_locked(command_stream& commands, const storage& memory, std::uint64_t first,
                        const void* value) {
    constexpr std::size_t seed_bytes = 1 << 16;
    const std::size_t element_bytes = bytes_of(memory.element);
    const std::size_t start = first * element_bytes;
    const std::size_t total = memory.bytes() - start;
    if (total == 0) return;
    std::vector<std::byte> seed(std::min(total, seed_bytes));
    for (std::size_t at = 0; at < seed.size(); at += element_bytes)
        std::memcpy(&seed[at], value, element_bytes);

    commands.write(memory.handle(), start, seed.size(), seed.data());
    for (std::size_t done = seed.size(); done < total; done *= 2) {
        commands.copy(memory.handle(), start, memory.handle(), start + done, std::min(done, total - done));
    }
}

inline void fill_from(storage& memory, std::uint64_t first, const void* value) {
    const context_lock lock(*memory.home);
    fill_locked(memory.home->commands, memory, first, value);
    if (first < memory.size) memory.mark_written(memory.live_suspects());
}

/// New memory of `size` elements that starts with as many of `source` as fit.
inline handle<storage> copy_of(const storage& source, std::uint64_t size) {
    const context_lock lock(*source.home);
    source.check_allows(access::copy);
    const std::uint64_t suspects = source.checked_suspects();
    auto copy = allocate_locked(*source.home, source.element, size);
    const std::size_t bytes = std::min(source.bytes(), copy->bytes());
    if (bytes > 0) {
        source.home->commands.copy(source.handle(), 0, copy->handle(), 0, bytes);
        copy->mark_written(suspects);
    }
    return copy;
}

inline void read_elements(const storage& memory, std::uint64_t first, std::uint64_t count, void* to) {
    if (count == 0) return;
    const std::size_t element_bytes = bytes_of(memory.element);
    const context_lock lock(*memory.home);
    memory.check_allows(access::host_read);
    memory.home->commands.read(memory.handle(), first * element_bytes, count * element_bytes, to,
                               memory.checked_suspects());
}

inline void write_elements(storage& memory, const void* from) {
    if (memory.size == 0) return;
    const context_lock lock(*memory.home);
    memory.check_allows(access::host_write);
    memory.home->commands.write(memory.handle(), 0, memory.bytes(), from);
    memory.mark_written(0);
}

inline void* map_elements(storage& memory, bool is_written) {
    const context_lock lock(*memory.home);
    memory.check_allows(access::host_read);
    if (is_written) memory.check_allows(access::host_write);
    memory.home->commands.wait_for(memory.checked_suspects());
    void* mapped = memory.home->commands.map(memory.handle(), memory.bytes(),
                                             CL_MAP_READ | (is_written ? CL_MAP_WRITE : 0));
    ++memory.mappings;
    return mapped;
}

inline void unmap_elements(storage& memory, void* mapped) noexcept {
    if (is_forked) return;
    const std::lock_guard lock(memory.home->mutex);
    memory.home->commands.unmap(memory.handle(), mapped);
    --memory.mappings;
}

/// Shares a buffer of the caller's, or its first `size` elements.
inline handle<storage> wrap_buffer(context_state& home, type element, const compute::buffer& buffer,
                                   std::optional<std::uint64_t> size) {
    const std::size_t bytes = buffer.get() == nullptr ? 0 : buffer.size();
    if (size > bytes / bytes_of(element)) {
        throw size_error(concat("vexlite: a buffer of ", bytes, " bytes does not hold ", *size,
                                " elements of ", bytes_of(element), " bytes"));
    }
    if (bytes == 0 || size == 0U) return allocate(home, element, 0);
    if (buffer.get_info<cl_context>(CL_MEM_CONTEXT) !=
        home.commands.queue().get_info<cl_context>(CL_QUEUE_CONTEXT)) {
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
    const context_lock lock(home);
    if (is_double(element)) home.compiler.require_doubles();
    return new storage{{},
                       &home,
                       element,
                       size.value_or(bytes / bytes_of(element)),
                       home.memory.number(buffer),
                       parent == nullptr ? buffer.get() : parent,
                       buffer.get_info<std::size_t>(CL_MEM_OFFSET),
                       host_address % widest_pack == 0,
                       buffer.get_memory_flags()};
}

}  // namespace vexlite::detail
