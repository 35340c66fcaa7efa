#pragma once

// The memory behind a vector, and its transfers. Nothing here depends on the element's C++ type.

#include <optional>

#include <vexlite/codegen/index_map.hpp>
#include <vexlite/codegen/types.hpp>
#include <vexlite/runtime/opencl.hpp>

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
    detail::handle<context_state> context;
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
    /// An array's.
    map_handle shape = {};

    // Guarded by the context's mutex.
    std::uint64_t last_write = 0;
    /// The gathers that its values depend on; see gather_watch.hpp.
    std::uint64_t suspects = 0;
    int mappings = 0;

    std::size_t bytes() const { return size * bytes_of(element); }
    cl_mem handle() const { return buffer.handle.get(); }
    bool allows(access use) const { return (flags & static_cast<cl_mem_flags>(use)) == 0; }

    void check_allows(access use) const;
    std::uint64_t live_suspects() const;
    /// For a use of its values, which throws if they were lost.
    std::uint64_t checked_suspects() const;
    void mark_written(std::uint64_t inherited);
};

bool is_gpu_shaped(const context_state& context);

/// Without `contents` the values are undefined. For the functions that end in `locked`, the caller holds the
/// mutex.
handle<storage> allocate(context_state& context, type element, std::uint64_t size,
                         const void* contents = nullptr);
handle<storage> allocate_locked(context_state& context, type element, std::uint64_t size,
                                const void* contents = nullptr);

/// Drivers pin the host memory of such a buffer, which is then used only through a mapping.
handle<storage> allocate_pinned(context_state& context, type element, std::uint64_t size);

/// Shares a buffer of the caller's, or its first `size` elements.
handle<storage> wrap_buffer(context_state& context, type element, const compute::buffer& buffer,
                            std::optional<std::uint64_t> size);

/// New memory of `size` elements that starts with as many of `source` as fit.
handle<storage> copy_of(const storage& source, std::uint64_t size);

/// Sets the elements from `first` on.
void fill_from(storage& memory, std::uint64_t first, const void* value);
void fill_locked(context_state& context, const storage& memory, std::uint64_t first, const void* value);

void read_elements(const storage& memory, std::uint64_t first, std::uint64_t count, void* to);
void write_elements(storage& memory, std::uint64_t first, std::uint64_t count, const void* from);
void* map_elements(storage& memory, bool is_written);
void unmap_elements(storage& memory, void* mapped) noexcept;

struct pending_transfer {
    handle<storage> memory = {};
    compute::event event = {};
    std::uint64_t command = 0;
    std::uint64_t suspects = 0;
};

pending_transfer start_transfer(const handle<storage>& memory, void* host, bool is_upload);
/// Throws if the copy or a command before it failed.
void settle_transfer(const pending_transfer& ended);

}  // namespace vexlite::detail
