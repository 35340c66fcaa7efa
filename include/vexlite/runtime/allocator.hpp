#pragma once

// Device memory: new buffers, and scratch that one statement borrows and the next reuses.

#include <atomic>
#include <list>
#include <utility>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/built_kernel.hpp>
#include <vexlite/runtime/command_stream.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/opencl.hpp>

namespace vexlite::detail {

class allocator {
public:
    allocator(compute::context context, vexlite::device device, const device_limits& limits,
              command_stream& commands)
        : context_(std::move(context)),
          device_(std::move(device)),
          commands_(commands),
          placement_(limits.allocates_eagerly && device_.is_cpu() ? CL_MEM_ALLOC_HOST_PTR : 0) {}

    /// The driver keeps a released buffer until its commands have run. Needs no lock.
    void note_released(std::uint64_t bytes) noexcept { released_bytes_ += bytes; }

    std::uint64_t allocations() const { return allocations_; }
    /// Counts the times that scratch was freed.
    std::uint64_t scratch_changes() const { return scratch_changes_; }

    void check_fits(std::uint64_t count, std::size_t element_bytes) const {
        const std::uint64_t limit = device_.facts().max_allocation;
        if (count > limit / element_bytes) {
            throw size_error(concat("vexlite: ", count, " elements of ", element_bytes, " bytes exceed the ",
                                    limit, " bytes that ", device_.name(),
                                    " allows in one buffer; split the data"));
        }
    }

    /// With `contents`, the buffer starts as a copy of them.
    numbered_buffer allocate(std::uint64_t count, std::size_t element_bytes, const void* contents = nullptr,
                             cl_mem_flags flags = CL_MEM_READ_WRITE) {
        check_fits(count, element_bytes);
        if (contents != nullptr) flags |= CL_MEM_COPY_HOST_PTR;
        if (released_bytes_ > std::min<std::uint64_t>(64 << 20, device_.facts().global_memory / 16))
            reclaim();
        cl_int status = CL_SUCCESS;
        cl_mem memory = clCreateBuffer(context_.get(), flags | placement_, count * element_bytes,
                                       const_cast<void*>(contents), &status);
        if (status != CL_SUCCESS && released_bytes_ > 0)
            return reclaim(), allocate(count, element_bytes, contents, flags);
        if (status != CL_SUCCESS) {
            throw size_error(concat("vexlite: ", device_.name(), " cannot allocate ", count * element_bytes,
                                    " more of its ", device_.facts().global_memory, " bytes (",
                                    describe_status(status),
                                    "); free other vectors, or call release_scratch() on the context"));
        }
        ++allocations_;
        return number(compute::buffer(memory, false));
    }

    numbered_buffer number(compute::buffer buffer) { return {std::move(buffer), ++last_number_}; }

    /// Valid until `return_scratch`. The queue is in order, so the next statement may reuse it at once.
    const numbered_buffer& borrow(std::uint64_t count, std::size_t element_bytes) {
        check_fits(count, element_bytes);
        const std::uint64_t bytes = count * element_bytes;
        scratch* fitting = nullptr;
        scratch* outgrown = nullptr;
        for (scratch& each : scratch_) {
            if (each.is_lent) continue;
            if (each.bytes >= bytes && (fitting == nullptr || each.bytes < fitting->bytes)) fitting = &each;
            if (each.bytes < bytes && (outgrown == nullptr || each.bytes > outgrown->bytes)) outgrown = &each;
        }
        if (fitting == nullptr) {
            if (outgrown != nullptr) note_released(outgrown->bytes), ++scratch_changes_;
            scratch_.remove_if([&](const scratch& each) { return &each == outgrown; });
            fitting = &scratch_.emplace_back(scratch{allocate(count, element_bytes), bytes});
        }
        fitting->is_lent = true;
        fitting->wanted_bytes = bytes;
        return fitting->buffer;
    }

    /// The number of buffers that are borrowed, and the bytes that were asked for.
    std::pair<std::uint64_t, std::uint64_t> lent_scratch() const noexcept {
        std::pair<std::uint64_t, std::uint64_t> lent = {};
        for (const scratch& each : scratch_) {
            if (each.is_lent) ++lent.first, lent.second += each.wanted_bytes;
        }
        return lent;
    }

    void return_scratch() noexcept {
        for (scratch& each : scratch_) each.is_lent = false;
    }

    void release_scratch() {
        for (const scratch& each : scratch_) note_released(each.bytes);
        scratch_.clear();
        ++scratch_changes_;
    }

private:
    struct scratch {
        numbered_buffer buffer;
        std::uint64_t bytes = 0, wanted_bytes = 0;
        bool is_lent = false;
    };

    void reclaim() {
        released_bytes_ = 0;
        commands_.drain();
    }

    compute::context context_;
    vexlite::device device_;
    command_stream& commands_;
    cl_mem_flags placement_;
    std::atomic<std::uint64_t> released_bytes_ = 0;
    std::list<scratch> scratch_;
    std::uint64_t allocations_ = 0, scratch_changes_ = 0;
    std::uint64_t last_number_ = 0;
};

}  // namespace vexlite::detail
