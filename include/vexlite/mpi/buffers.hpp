#pragma once

// Device memory for the steps of a distributed operation, which span several local statements.

#include <algorithm>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include <vexlite/array_view.hpp>
#include <vexlite/bare_memory.hpp>
#include <vexlite/runtime/context_state.hpp>
#include <vexlite/runtime/storage.hpp>
#include <vexlite/slice.hpp>

namespace vexlite::detail::ranks {

template <type T>
vector_slice<host_type<T>> local_slice(const memory_handle& memory, std::uint64_t first,
                                       std::uint64_t count) {
    return vector_slice<host_type<T>>({memory, {count, first}});
}

template <type T>
array_view<host_type<T>> view_of(const memory_handle& memory, const layout& elements) {
    return array_view<host_type<T>>({memory, make_map({elements})});
}

/// For code that moves elements of a type that it does not know.
struct element_kind {
    type element;
    void (*copy)(const memory_handle& from, const layout& source, const memory_handle& to,
                 const layout& target);
};

template <type T>
void copy_elements(const memory_handle& from, const layout& source, const memory_handle& to,
                   const layout& target) {
    if (source.size() > 0) view_of<T>(to, target) = view_of<T>(from, source);
}

template <type T>
inline constexpr element_kind kind_for = {T, copy_elements<T>};

inline void copy_range(const storage& from, std::uint64_t from_first, storage& to, std::uint64_t to_first,
                       std::uint64_t count) {
    if (count == 0) return;
    const std::size_t bytes = bytes_of(to.element);
    const context_lock lock(*to.context);
    from.check_allows(access::copy);
    to.check_allows(access::copy);
    const std::uint64_t suspects = from.checked_suspects() | to.live_suspects();
    to.context->commands.copy(from.handle(), from_first * bytes, to.handle(), to_first * bytes,
                              count * bytes);
    to.mark_written(suspects);
}

/// Keeps buffers for reuse: a new one costs a page fault for every page on a CPU.
class buffer_pool {
public:
    /// The values are undefined. The buffer comes back when the last handle is dropped.
    memory_handle lease(context_state& context, type element, std::uint64_t count) {
        if (count == 0) return allocate(context, element, 0);
        context.memory.check_fits(count, bytes_of(element));
        const memory_handle whole = find_or_allocate(context, count * bytes_of(element));
        return new storage{{}, whole->context, element, count, whole->buffer, whole->root, 0, true, 0, whole};
    }

    void release() { buffers_.clear(); }

private:
    memory_handle find_or_allocate(context_state& context, std::uint64_t bytes) {
        auto outgrown = buffers_.end();
        for (auto each = buffers_.begin(); each != buffers_.end(); ++each) {
            // A halo in a whole block's buffer would make the next block take another.
            const bool is_similar = (*each)->size / 4 <= bytes && bytes / 4 <= (*each)->size;
            if ((*each)->owners > 1 || !is_similar) continue;
            if ((*each)->size >= bytes) return *each;
            outgrown = each;
        }
        if (outgrown != buffers_.end()) buffers_.erase(outgrown);
        const auto is_smaller = [&](const memory_handle& each) { return each->size < bytes; };
        return *buffers_.insert(std::partition_point(buffers_.begin(), buffers_.end(), is_smaller),
                                allocate(context, type::u8, bytes));
    }

    /// The smallest first.
    std::vector<memory_handle> buffers_;
};

}  // namespace vexlite::detail::ranks
