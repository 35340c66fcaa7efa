#pragma once

// Shared ownership that holds no pointer to code. A `std::shared_ptr` keeps the deleter of the module that
// made it, and so crashes its last owner once that plugin has been unloaded.

#include <atomic>
#include <utility>

#include <boost/smart_ptr/intrusive_ptr.hpp>

namespace vexlite::detail {

/// The base of whatever a `handle` owns. A copy has owners of its own.
struct counted {
    counted() = default;
    counted(const counted& /*other*/) noexcept {}
    counted& operator=(const counted&) = delete;

    void retain() const noexcept { owners.fetch_add(1, std::memory_order_relaxed); }
    bool release() const noexcept { return owners.fetch_sub(1, std::memory_order_acq_rel) == 1; }

    mutable std::atomic<long> owners = 0;
};

template <class T>
using handle = boost::intrusive_ptr<T>;

template <class T, class... Arguments>
handle<T> make_handle(Arguments&&... arguments) {
    return new T(std::forward<Arguments>(arguments)...);
}

// These have no concept, since one may not be asked of a type that is only declared.
template <class T>
auto intrusive_ptr_add_ref(const T* object) noexcept -> decltype(object->retain()) {
    object->retain();
}

template <class T>
auto intrusive_ptr_release(const T* object) noexcept -> decltype(object->retain()) {
    if (object->release()) delete object;
}

// The runtime defines these, so expressions hold them without seeing inside.
struct storage;
struct context_state;
void intrusive_ptr_add_ref(storage* memory) noexcept;
void intrusive_ptr_release(storage* memory) noexcept;
void intrusive_ptr_add_ref(context_state* context) noexcept;
void intrusive_ptr_release(context_state* context) noexcept;

}  // namespace vexlite::detail
