#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <vexlite/assignment.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/expr/views.hpp>
#include <vexlite/mapping.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/storage.hpp>
#include <vexlite/slice.hpp>
#include <vexlite/views.hpp>

namespace vexlite {

/// Contiguous host memory that holds `T`.
template <class Range, class T>
concept host_range = std::convertible_to<const Range&, std::span<const T>>;

/// The positions 0 to `size` - 1, for a statement in which nothing else has a context.
inline index_expression element_index(const context& ctx, std::size_t size) {
    return detail::as_expression(
        detail::position_terminal{detail::checked_count(size, "the size of element_index"), state_of(ctx)});
}

/// A sequence in a device's memory.
template <element T>
class vector : public detail::indexed<vector<T>, T> {
    static constexpr detail::type element_type = detail::stored_type<T>;

public:
    using value_type = T;
    using size_type = std::size_t;

    /// Empty, and without a context until it is assigned.
    vector() = default;

    explicit vector(const vexlite::context& ctx, size_type size = 0, const T& value = T())
        : memory_(detail::allocate(*state_of(ctx), element_type, size)) {
        detail::fill_from(*memory_, 0, &value);
    }

    template <host_range<T> Range>
    vector(const vexlite::context& ctx, const Range& values) {
        const std::span<const T> elements = values;
        memory_ = detail::allocate(*state_of(ctx), element_type, elements.size(), elements.data());
    }

    vector(const vexlite::context& ctx, std::initializer_list<T> values)
        : vector(ctx, std::span<const T>(values.begin(), values.size())) {}

    template <std::same_as<bool> Bool>
    requires std::same_as<T, Bool> vector(const vexlite::context& ctx, const std::vector<Bool>& values)
        : memory_(detail::allocate(*state_of(ctx), element_type, values.size(),
                                   detail::with_elements<std::uint8_t>(values).data())) {}

    /// Shares `buffer`, or its first `size` elements; nothing is copied.
    vector(const vexlite::context& ctx, const boost::compute::buffer& buffer,
           std::optional<size_type> size = std::nullopt)
        : memory_(detail::wrap_buffer(*state_of(ctx), element_type, buffer, size)) {}

    template <device_value Source>
    vector(const Source& source) {
        adopt(source);
    }

    template <device_value Source>
    vector(const vexlite::context& ctx, const Source& source) : vector(ctx) {
        adopt(source);
        if (context() != ctx)
            throw argument_error("vexlite: a vector is given one context and an expression of another");
    }

    vector(const vector& other)
        : memory_(other.memory_ ? detail::copy_of(*other.memory_, other.size()) : nullptr) {}
    vector(vector&& other) noexcept = default;
    ~vector() = default;

    /// As for any expression, the sizes and contexts must agree unless this vector is empty.
    vector& operator=(const vector& source) {
        if (this == &source) return *this;
        if (empty()) return *this = vector(source);
        detail::assign(std::tie(*this), source);
        return *this;
    }

    /// A temporary, which may share a buffer of yours, has its elements assigned instead.
    vector& operator=(vector&& source) & noexcept = default;

    template <detail::assignable_from Source>
    vector& operator=(const Source& source) {
        detail::assign(std::tie(*this), source);
        return *this;
    }

    size_type size() const noexcept { return memory_ ? memory_->size : 0; }
    bool empty() const noexcept { return size() == 0; }

    vexlite::context context() const { return vexlite::context(checked_memory().context); }

    /// Keeps the elements that fit, in new memory. Slices and expressions made before keep the old.
    void resize(size_type new_size, const T& value = T()) {
        if (new_size == size()) return;
        auto resized = detail::copy_of(checked_memory(), new_size);
        detail::fill_from(*resized, std::min(size(), new_size), &value);
        memory_ = std::move(resized);
    }

    void swap(vector& other) noexcept { memory_.swap(other.memory_); }
    friend void swap(vector& a, vector& b) noexcept { a.swap(b); }

    std::vector<T> to_host() const { return detail::read_values<T>(memory_.get(), 0, size()); }

    /// Waits for the device and reads one element.
    read_only_copy<T> at(size_type index) const {
        if (index >= size()) {
            throw size_error(
                detail::concat("vexlite: index ", index, " is outside a vector of ", size(), " elements"));
        }
        T value;
        detail::read_elements(*memory_, index, 1, &value);
        return value;
    }

    /// Null when the vector is empty.
    boost::compute::buffer buffer() const {
        return memory_ ? memory_->buffer.handle : boost::compute::buffer();
    }

    mapping<T> map() { return mapping<T>(memory_); }
    mapping<const T> map() const { return mapping<const T>(memory_); }

    vector_slice<T> slice(size_type start, size_type stop, std::ptrdiff_t step = 1) {
        return vector_slice<T>(detail::narrow(all_elements(), start, stop, step));
    }

    expression_of<vector_slice<T>> slice(size_type start, size_type stop, std::ptrdiff_t step = 1) const {
        return detail::as_expression(detail::narrow(all_elements(), start, stop, step));
    }

    // For the library's own layers.
    detail::array_terminal<element_type> terminal() const { return {memory_}; }

    void bind_target(detail::binding& to) {
        to.memory = memory_.get();
        to.owner = &memory_;
    }

private:
    detail::slice_terminal<element_type> all_elements() const { return {memory_, size()}; }

    template <device_value Source>
    void adopt(const Source& source) {
        *this = source;
        if constexpr (shaped<Source>) {
            if (empty() && !detail::find_shape(source)) detail::throw_unsized();
        } else if constexpr (!detail::across_ranks<Source>::value) {
            if (empty() && detail::size_of(source) == detail::unsized) detail::throw_unsized();
        }
    }

    const detail::storage& checked_memory() const {
        if (!memory_)
            throw argument_error(
                "vexlite: this vector has no context yet; construct it with one, or assign it");
        return *memory_;
    }

    detail::handle<detail::storage> memory_;
};

template <device_value Source>
vector(const Source&) -> vector<value_type_t<Source>>;

template <device_value Source>
vector(const context&, const Source&) -> vector<value_type_t<Source>>;

template <class Range>
requires(!device_value<Range>) vector(const context&, const Range& values)
->vector<std::remove_cvref_t<decltype(*std::data(values))>>;

vector(const context&, const std::vector<bool>&)->vector<bool>;

namespace detail {

inline void check_copy_sizes(std::size_t from, std::size_t to) {
    if (from != to)
        throw size_error(
            concat("vexlite: cannot copy ", from, " elements into ", to, "; the sizes must be equal"));
}

}  // namespace detail

/// Copies from the host. The range may change as soon as the call returns.
template <element T, host_range<T> Range>
void copy(const Range& from, vector<T>& to) {
    const std::span<const T> elements = from;
    detail::check_copy_sizes(elements.size(), to.size());
    if (!to.empty()) detail::write_elements(*to.terminal().memory, 0, to.size(), elements.data());
}

/// Waits for the device and copies to the host.
template <element T>
void copy(const vector<T>& from, std::type_identity_t<std::span<T>> to) {
    detail::check_copy_sizes(from.size(), to.size());
    if (!to.empty()) detail::read_elements(*from.terminal().memory, 0, to.size(), to.data());
}

}  // namespace vexlite
