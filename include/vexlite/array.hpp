#pragma once

// Arrays of any rank.

#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <vexlite/array_view.hpp>
#include <vexlite/vector.hpp>

namespace vexlite {

namespace detail {

/// An array whose values are yet to be written.
template <element T>
array<T> unfilled(const context& ctx, const extents& shape) {
    const map_handle map = checked_map(shape);
    array<T> made;
    binding slot;
    made.bind_target(slot);
    *slot.owner = allocate(*state_of(ctx), stored_type<T>, map->chain[0].size());
    (*slot.owner)->shape = map;
    return made;
}

}  // namespace detail

/// A row-major array of 0 to 8 axes in a device's memory.
template <element T>
class array : public detail::indexed<array<T>, T, true>, public detail::stays_on_device {
public:
    using value_type = T;
    using size_type = std::size_t;

    /// Empty, and without a context until it is assigned.
    array() = default;

    template <class Range>
    requires host_range<Range, T> || std::same_as<Range, std::vector<T>> array(const vexlite::context& ctx,
                                                                               const extents& shape,
                                                                               const Range& values) {
        const detail::map_handle map = map_of(shape);
        vector<T> elements(ctx, values);
        if (elements.size() != map->chain[0].size()) {
            throw size_error(detail::concat("vexlite: the shape ", detail::describe(shape), " has ",
                                            map->chain[0].size(), " elements, and is given ",
                                            elements.size()));
        }
        take(std::move(elements), map);
    }

    array(const vexlite::context& ctx, const extents& shape, std::initializer_list<T> values)
        : array(ctx, shape, std::span<const T>(values.begin(), values.size())) {}

    /// Shares the start of `buffer`; nothing is copied.
    array(const vexlite::context& ctx, const extents& shape, const boost::compute::buffer& buffer) {
        const detail::map_handle map = map_of(shape);
        take(vector<T>(ctx, buffer, map->chain[0].size()), map);
    }

    /// Filled with a number, or with a value that broadcasts to the shape.
    template <operand Source>
    array(const vexlite::context& ctx, const extents& shape, const Source& source) {
        const detail::map_handle map = map_of(shape);
        if constexpr (std::same_as<Source, T>) {
            take(vector<T>(ctx, detail::host_size(map->chain[0].size()), source), map);
        } else {
            *this = detail::unfilled<T>(ctx, {shape.begin(), shape.end()});
            (*this)() = source;
        }
    }

    template <device_value Source>
    array(const Source& source) {
        *this = source;
        if (empty()) detail::shape_of(source);
    }

    template <device_value Source>
    array(const vexlite::context& ctx, const Source& source) : array(ctx, detail::shape_of(source), source) {}

    template <class Value, detail::literal Why = "vexlite: an array needs a shape and values; use "
                                                 "vx::zeros<T>(ctx, shape), or array<T>(ctx, shape, values)">
    array(const vexlite::context&, std::initializer_list<Value>) = delete;

    template <
        detail::literal Why = "vexlite: an array needs a shape and values; use vx::zeros<T>(ctx, shape)">
    array(const vexlite::context&, const extents&) = delete;

    // If it were deleted, g++ would take the `{.axes = {1}}` of `max(a, {.axes = {1}})` for a second array.
    template <host_scalar Value>
    requires detail::holds < !host_scalar<Value>,
    "vexlite: an array needs a context, as in vx::zeros<T>(ctx, shape)" > array(std::initializer_list<Value>);

    array(const array& other) {
        if (other.memory()) take(other.values_, other.memory()->shape);
    }

    array(array&& other) noexcept = default;
    ~array() = default;

    /// The value must broadcast to this array's shape, unless this array is empty.
    array& operator=(const array& source) {
        if (this == &source) return *this;
        if (empty()) return *this = array(source);
        detail::assign(std::tie(*this), source);
        return *this;
    }

    array& operator=(array&& source) & noexcept = default;

    template <detail::assignable_from Source>
    array& operator=(const Source& source) {
        detail::assign(std::tie(*this), source);
        return *this;
    }

    size_type size() const noexcept { return values_.size(); }
    bool empty() const noexcept { return values_.empty(); }
    vexlite::context context() const { return values_.context(); }

    void swap(array& other) noexcept { values_.swap(other.values_); }
    friend void swap(array& a, array& b) noexcept { a.swap(b); }

    /// In row-major order, as are the buffer and a mapping.
    std::vector<T> to_host() const { return values_.to_host(); }
    boost::compute::buffer buffer() const { return values_.buffer(); }
    mapping<T> map() { return values_.map(); }
    mapping<const T> map() const { return values_.map(); }

    // For the library's own layers.
    detail::shaped_terminal<detail::stored_type<T>> terminal() const { return {memory()}; }
    void bind_target(detail::binding& to) { values_.bind_target(to); }
    friend vector<T>& elements_of(array& whole) { return whole.values_; }
    friend const vector<T>& elements_of(const array& whole) { return whole.values_; }

private:
    static detail::map_handle map_of(const extents& shape) {
        return detail::checked_map({shape.begin(), shape.end()});
    }

    detail::handle<detail::storage> memory() const { return values_.terminal().memory; }

    void take(vector<T> values, const detail::map_handle& shape) {
        values_ = std::move(values);
        memory()->shape = shape;
    }

    vector<T> values_;
};

template <device_value Source>
array(const Source&) -> array<value_type_t<Source>>;

template <device_value Source>
array(const context&, const Source&) -> array<value_type_t<Source>>;

template <device_value Source>
array(const context&, const extents&, const Source&) -> array<value_type_t<Source>>;

template <class Range>
requires(!operand<Range>) array(const context&, const extents&, const Range& values)
->array<std::remove_cvref_t<decltype(*std::data(values))>>;

template <element T>
array<T> full(const context& ctx, const extents& shape, const T& value) {
    return {ctx, shape, value};
}

template <element T>
array<T> zeros(const context& ctx, const extents& shape) {
    return {ctx, shape, T()};
}

/// `count` evenly spaced values. The first is exactly `first`, and the last exactly `last`.
template <std::floating_point T = double>
shaped auto linspace(double first, double last, std::size_t count) {
    const auto steps = static_cast<std::int64_t>(count > 1 ? count - 1 : 1);
    const auto step = static_cast<T>(last / static_cast<double>(steps) - first / static_cast<double>(steps));
    const index_expression i = element_index(count);
    // Each half is counted from its own end.
    const auto is_early = 2 * i <= steps;
    return flatten(where(is_early, static_cast<T>(first), static_cast<T>(last)) +
                   cast<T>(where(is_early, i, i - steps)) * step);
}

/// Copies row-major values from the host.
template <element T, host_range<T> Range>
void copy(const Range& from, array<T>& to) {
    vexlite::copy(from, elements_of(to));
}

template <element T>
void copy(const array<T>& from, std::type_identity_t<std::span<T>> to) {
    vexlite::copy(elements_of(from), to);
}

/// The same for a slice or view.
template <class Part, host_range<value_type_t<Part>> Range>
requires target<Part> &&(expression_of<Part>::root.value.kind ==
                         detail::node_kind::slice) void copy(const Range& from, Part&& to) {
    using namespace detail;
    const std::span<const value_type_t<Part>> elements = from;
    check_copy_sizes(elements.size(), to.size());
    const auto leaf = to.terminal();
    if (to.empty()) return;
    if (const std::optional<line> run = contiguous_run(chain_of(leaf)))
        return write_elements(*leaf.memory, run->offset, run->size(), elements.data());
    vexlite::reshape(to, to.shape()) =
        array<value_type_t<Part>>(context(leaf.memory->context), to.shape(), elements);
}

/// Evaluates a slice, view or expression into host memory.
template <device_value E>
requires(expression_of<E>::root.value.kind !=
         detail::node_kind::array) void copy(const E& from, std::span<value_type_t<E>> to) {
    detail::check_copy_sizes(from.size(), to.size());
    vexlite::copy(array<value_type_t<E>>(from), to);
}

/// A `std::vector<bool>` is no contiguous range.
template <std::same_as<bool> Bool, target To>
void copy(const std::vector<Bool>& from, To&& to) {
    const auto bytes = detail::with_elements<std::uint8_t>(from);
    vexlite::copy(std::span(reinterpret_cast<const Bool*>(bytes.data()), bytes.size()), std::forward<To>(to));
}

template <device_value E>
requires(std::same_as<value_type_t<E>, bool>) void copy(const E& from, std::vector<bool>& to) {
    detail::check_copy_sizes(from.size(), to.size());
    to = from.to_host();
}

}  // namespace vexlite
