#pragma once

// Arrays of which each rank holds some whole rows.

#include <tuple>
#include <utility>

#include <vexlite/mpi/arrays/statement.hpp>
#include <vexlite/mpi/vector.hpp>

namespace vexlite::detail::ranks {

/// What distributed arrays and their views share.
template <class Target, element T>
class distributed_elements : public indexed<Target, T, true>,
                             public stays_on_device,
                             public distributed_operand {
public:
    using value_type = T;
    using size_type = std::size_t;

    /// Of all ranks together, as is the shape.
    size_type size() const { return host_size(leaf_.map->chain[0].size()); }
    bool empty() const { return size() == 0; }
    std::vector<T> to_host() const {
        return empty() ? std::vector<T>() : indexed<Target, T, true>::to_host();
    }
    mpi::context context() const { return mpi::context(checked_slab().owner); }

    // For the library's own layers.
    slab_terminal<stored_type<T>> terminal() const { return leaf_; }
    void bind_target(binding& to) { leaf_.bind(to); }
    void adopt(slab_terminal<stored_type<T>> other) { leaf_ = std::move(other); }

protected:
    slab& checked_slab() const {
        if (leaf_.held) return *leaf_.held;
        throw argument_error("vexlite: this array has no context yet; construct it with one, or assign it");
    }

    slab_terminal<stored_type<T>> leaf_;
};

}  // namespace vexlite::detail::ranks

namespace vexlite::mpi {

/// Some elements of a distributed array, to read or assign. They stay on their ranks.
template <element T>
class array_view : public detail::ranks::distributed_elements<array_view<T>, T> {
public:
    using terminal_type = detail::ranks::slab_terminal<detail::stored_type<T>>;

    explicit array_view(terminal_type elements) { this->adopt(std::move(elements)); }
    array_view(const array_view&) = default;

    array_view& operator=(const array_view& source) {
        if (this != &source) detail::assign(std::tie(*this), source);
        return *this;
    }

    template <detail::assignable_from Source>
    array_view& operator=(const Source& source) {
        detail::assign(std::tie(*this), source);
        return *this;
    }

    /// Exchanges the elements.
    // NOLINTNEXTLINE(bugprone-exception-escape): it is a statement on the device, which can be refused
    friend void swap(array_view a, array_view b) { detail::assign(std::tie(a, b), b, a); }
};

/// An array that is divided along axis 0. All ranks make the same calls, with global shapes and indices.
template <element T>
class array : public detail::ranks::distributed_elements<array<T>, T> {
public:
    /// Empty, and without a context until it is assigned.
    array() = default;

    /// Every rank has all of the row-major `values`, and keeps its rows of them.
    template <host_range<T> Range>
    array(const mpi::context& world, const extents& shape, const Range& values) {
        const std::span<const T> all = values;
        construct(world, shape, [&](detail::ranks::slab& own) {
            detail::check_copy_sizes(all.size(), own.size());
            detail::write_elements(*own.memory, 0, own.own().size, all.data() + own.own().offset);
        });
        this->leaf_.held->is_lost = false;
    }

    array(const mpi::context& world, const extents& shape, std::initializer_list<T> values)
        : array(world, shape, std::span<const T>(values.begin(), values.size())) {}

    /// Filled with a number, or with a value that broadcasts to the shape.
    template <operand Source>
    array(const mpi::context& world, const extents& shape, const Source& source) {
        construct(world, shape, [](const detail::ranks::slab& /*own*/) {});
        (*this)() = source;
    }

    /// The value has a distributed array in it.
    template <device_value Source>
    array(const Source& source) {
        *this = source;
    }

    template <device_value Source>
    array(const mpi::context& world, const Source& source) : array(world, detail::shape_of(source), source) {}

    array(const array& other) : detail::ranks::distributed_elements<array, T>() { *this = other; }
    array(array&& other) noexcept { swap(other); }
    ~array() = default;

    array& operator=(const array& source) {
        if (!source.leaf_.held && this->empty()) return *this = array();
        if (this != &source) detail::assign(std::tie(*this), source);
        return *this;
    }

    array& operator=(array&& source) & noexcept { return swap(source), *this; }

    template <detail::assignable_from Source>
    array& operator=(const Source& source) {
        detail::assign(std::tie(*this), source);
        return *this;
    }

    /// The rows that this rank holds.
    block rows() const {
        return this->checked_slab().owner->own_block(detail::ranks::rows_in(detail::shape_of(*this)));
    }

    /// Those rows, as a view on this rank's device. Throws on this rank alone if they were lost.
    vexlite::array_view<T> local() {
        const detail::ranks::slab& own = this->checked_slab();
        detail::ranks::insist_not_lost(*own.owner, own.is_lost);
        const detail::extents shape = detail::shape_of(*this);
        return detail::ranks::view_of<detail::stored_type<T>>(
            own.memory, detail::row_major(detail::ranks::with_rows(shape.empty() ? detail::extents{1} : shape,
                                                                   rows().size)));
    }

    shaped auto local() const { return detail::as_expression(const_cast<array&>(*this).local()); }

    void swap(array& other) noexcept { std::swap(this->leaf_, other.leaf_); }
    friend void swap(array& a, array& b) noexcept { a.swap(b); }

private:
    template <std::invocable<detail::ranks::slab&> Fill>
    void construct(const mpi::context& world, const extents& shape, const Fill& fill) {
        detail::ranks::world& ranks = *world_of(world);
        const detail::extents given(shape.begin(), shape.end());
        ranks.attempt([&] {
            detail::checked_map(given);
            this->adopt(detail::ranks::new_array<detail::stored_type<T>>(ranks, given));
        });
        ranks.attempt([&] { fill(*this->leaf_.held); });
        ranks.agree(
            detail::ranks::purpose_of(detail::product_of(given), "array", detail::stored_type<T>, given));
    }
};

template <device_value Source>
array(const Source&) -> array<value_type_t<Source>>;

template <device_value Source>
array(const context&, const Source&) -> array<value_type_t<Source>>;

template <device_value Source>
array(const context&, const extents&, const Source&) -> array<value_type_t<Source>>;

template <element T>
array<T> full(const context& world, const extents& shape, const T& value) {
    return {world, shape, value};
}

template <element T>
array<T> zeros(const context& world, const extents& shape) {
    return {world, shape, T()};
}

}  // namespace vexlite::mpi
