#pragma once

#include <tuple>
#include <utility>

#include <vexlite/array_view.hpp>
#include <vexlite/errors.hpp>

namespace vexlite {

/// A vector or slice that can be assigned.
template <class T>
concept writable_elements = target<T> && requires(T& elements) {
    elements.slice(0, 0);
};

namespace detail {

/// Elements `start`, `start + step` and so on below `stop`, of those that `whole` names.
template <type T>
slice_terminal<T> narrow(slice_terminal<T> whole, std::size_t start, std::size_t stop, std::ptrdiff_t step) {
    if (step <= 0)
        throw size_error(
            concat("vexlite: a slice's step is ", step, "; it must be positive. See vx::reverse"));
    line& elements = whole.elements;
    if (start > stop || stop > elements.size()) {
        throw size_error(concat("vexlite: the slice from ", start, " to ", stop, " does not lie within ",
                                elements.size(), " elements"));
    }
    const std::uint64_t size = divide_up(stop - start, static_cast<std::uint64_t>(step));
    elements = {size, elements.offset + start * elements.stride(), size > 1 ? elements.stride() * step : 1};
    return whole;
}

}  // namespace detail

/// Evenly spaced elements of a vector, to read or assign. It shares the vector's memory.
template <element T>
class vector_slice : public detail::indexed<vector_slice<T>, T> {
public:
    using value_type = T;
    using terminal_type = detail::slice_terminal<detail::stored_type<T>>;

    explicit vector_slice(terminal_type elements) : elements_(std::move(elements)) {}
    vector_slice(const vector_slice&) = default;

    /// Assigns the elements; a slice never comes to name other ones.
    vector_slice& operator=(const vector_slice& source) {
        if (this != &source) detail::assign(std::tie(*this), source);
        return *this;
    }

    template <detail::assignable_from Source>
    vector_slice& operator=(const Source& source) {
        detail::assign(std::tie(*this), source);
        return *this;
    }

    std::size_t size() const { return elements_.elements.size(); }
    bool empty() const { return size() == 0; }

    vector_slice slice(std::size_t start, std::size_t stop, std::ptrdiff_t step = 1) const {
        return vector_slice(detail::narrow(elements_, start, stop, step));
    }

    /// Exchanges the elements. `std::swap` would not: its temporary names the same ones.
    // NOLINTNEXTLINE(bugprone-exception-escape): it is a statement on the device, which can be refused
    friend void swap(vector_slice a, vector_slice b) { detail::assign(std::tie(a, b), b, a); }

    // For the library's own layers.
    terminal_type terminal() const { return elements_; }
    void bind_target(detail::binding& to) { elements_.bind(to); }

private:
    terminal_type elements_;
};

}  // namespace vexlite
