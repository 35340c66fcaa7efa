#pragma once

#include <algorithm>

#include <vexlite/mapping.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite {

/// An array in host memory that the driver has locked in place. A GPU reads and writes it directly, so
/// copies are faster and `copy_async` returns at once. It can be moved but not copied.
template <element T>
class pinned_vector {
public:
    using value_type = T;
    using size_type = std::size_t;
    using iterator = T*;
    using const_iterator = const T*;

    pinned_vector() = default;

    pinned_vector(const context& ctx, size_type size, const T& value = T())
        : elements_(detail::allocate_pinned(*state_of(ctx), detail::stored_type<T>, size)) {
        std::fill(begin(), end(), value);
    }

    size_type size() const noexcept { return elements_.size(); }
    bool empty() const noexcept { return elements_.empty(); }

    T* data() noexcept { return elements_.data(); }
    const T* data() const noexcept { return elements_.data(); }
    T& operator[](size_type index) { return data()[index]; }
    const T& operator[](size_type index) const { return data()[index]; }

    iterator begin() noexcept { return data(); }
    iterator end() noexcept { return data() + size(); }
    const_iterator begin() const noexcept { return data(); }
    const_iterator end() const noexcept { return data() + size(); }

private:
    mapping<T> elements_{nullptr};
};

}  // namespace vexlite
