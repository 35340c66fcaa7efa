#pragma once

// Copies between host and device that the host does not wait for.

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <type_traits>
#include <utility>

#include <vexlite/runtime/storage.hpp>
#include <vexlite/vector.hpp>

namespace vexlite {

/// A copy under way, in order with the context's other commands. Until it ends the host memory is the
/// device's, so destroying or replacing a transfer waits for it.
class [[nodiscard]] transfer {
public:
    /// One that has ended.
    transfer() = default;

    /// For `copy_async`.
    transfer(detail::handle<detail::storage> memory, void* host, bool is_upload) {
        if (memory == nullptr || memory->size == 0) return;
        detail::command_stream& commands = memory->home->commands;
        const detail::context_lock lock(*memory->home);
        memory->check_allows(is_upload ? detail::access::host_write : detail::access::host_read);
        if (!is_upload) suspects_ = memory->checked_suspects();
        event_ = commands.start_transfer(memory->handle(), memory->bytes(), host, is_upload);
        command_ = commands.sequence();
        if (is_upload) memory->mark_written(0);
        memory_ = std::move(memory);
    }

    transfer(transfer&& other) noexcept { swap(other); }

    transfer& operator=(transfer other) noexcept {
        swap(other);
        return *this;
    }

    /// A failure that `wait` has not reported is thrown at the context's next synchronisation.
    ~transfer() { wait_for_event(); }

    /// Whether it has ended, well or badly. Call `wait` before using what it brought.
    bool is_done() const { return memory_ == nullptr || detail::status_of(event_.get()) <= CL_COMPLETE; }

    /// Throws `execution_error` if the copy or a command before it failed.
    void wait() const {
        if (memory_ == nullptr) return;
        wait_for_event();
        const detail::context_lock lock(*memory_->home);
        memory_->home->commands.settle_through(command_, suspects_);
    }

    /// For the wait lists of other queues. Null if there was nothing to copy.
    boost::compute::event event() const { return event_; }

private:
    void swap(transfer& other) noexcept {
        memory_.swap(other.memory_);
        std::swap(event_.get(), other.event_.get());
        std::swap(command_, other.command_);
        std::swap(suspects_, other.suspects_);
    }

    void wait_for_event() const noexcept {
        if (memory_ != nullptr && !detail::is_forked) clWaitForEvents(1, &event_.get());
    }

    detail::handle<detail::storage> memory_;
    boost::compute::event event_;
    std::uint64_t command_ = 0;
    std::uint64_t suspects_ = 0;
};

/// Starts a copy from the host. Later statements see the new values; the range must not change meanwhile.
template <element T, host_range<T> Range>
transfer copy_async(Range&& from, vector<T>& to) {
    static_assert(std::ranges::borrowed_range<Range>,
                  "vexlite: copy_async would outlive a temporary container; name it, or use vx::copy");
    const std::span<const T> elements = from;
    detail::check_copy_sizes(elements.size(), to.size());
    return {to.terminal().memory, const_cast<T*>(elements.data()), true};
}

/// Starts a copy to the host, of the values from before any later statement.
template <element T>
transfer copy_async(const vector<T>& from, std::type_identity_t<std::span<T>> to) {
    detail::check_copy_sizes(from.size(), to.size());
    return {from.terminal().memory, to.data(), false};
}

}  // namespace vexlite
