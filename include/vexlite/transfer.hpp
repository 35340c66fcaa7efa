#pragma once

// Copies between host and device that the host does not wait for.

#include <utility>

#include <vexlite/array.hpp>
#include <vexlite/runtime/fork.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite {

/// A copy under way, in order with the context's other commands. Until it ends the host memory is the
/// device's, so destroying or replacing a transfer waits for it.
class [[nodiscard]] transfer {
public:
    /// One that has ended.
    transfer() = default;

    /// For `copy_async`.
    transfer(const detail::handle<detail::storage>& memory, void* host, bool is_upload) {
        if (memory != nullptr && memory->size > 0) copy_ = detail::start_transfer(memory, host, is_upload);
    }

    transfer(transfer&& other) noexcept { std::swap(copy_, other.copy_); }

    transfer& operator=(transfer other) noexcept {
        std::swap(copy_, other.copy_);
        return *this;
    }

    /// A failure that `wait` has not reported is thrown at the context's next synchronisation.
    ~transfer() { wait_for_event(); }

    /// Whether it has ended, well or badly. Call `wait` before using what it brought.
    bool is_done() const {
        return copy_.memory == nullptr || detail::status_of(copy_.event.get()) <= CL_COMPLETE;
    }

    /// Throws `execution_error` if the copy or a command before it failed.
    void wait() const {
        if (copy_.memory == nullptr) return;
        wait_for_event();
        detail::settle_transfer(copy_);
    }

    /// For the wait lists of other queues. Null if there was nothing to copy.
    boost::compute::event event() const { return copy_.event; }

private:
    void wait_for_event() const noexcept {
        if (copy_.memory != nullptr && !detail::is_forked) clWaitForEvents(1, &copy_.event.get());
    }

    detail::pending_transfer copy_;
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

template <element T, host_range<T> Range>
transfer copy_async(Range&& from, array<T>& to) {
    return vexlite::copy_async(std::forward<Range>(from), elements_of(to));
}

template <element T>
transfer copy_async(const array<T>& from, std::type_identity_t<std::span<T>> to) {
    return vexlite::copy_async(elements_of(from), to);
}

}  // namespace vexlite
