#pragma once

#include <memory>
#include <tuple>

#include <vexlite/assignment.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite {

/// One value in a device's memory. Assigning it does not wait for the device; `get` does.
template <element T>
class scalar : public detail::compound_assignments<scalar<T>> {
public:
    using value_type = T;

    explicit scalar(const vexlite::context& ctx, const T& value = T())
        : memory_(detail::allocate(*state_of(ctx), detail::stored_type<T>, 1, &value)) {}

    scalar(const scalar& other) : memory_(detail::copy_of(*other.memory_, 1)) {}

    scalar& operator=(const scalar& source) {
        if (this != &source) detail::assign(std::tie(*this), source);
        return *this;
    }

    template <detail::assignable_from Source>
    scalar& operator=(const Source& source) {
        detail::assign(std::tie(*this), source);
        return *this;
    }

    read_only_copy<T> get() const {
        T value;
        detail::read_elements(*memory_, 0, 1, &value);
        return value;
    }

    vexlite::context context() const { return vexlite::context(memory_->context); }

    friend void swap(scalar& a, scalar& b) noexcept { a.memory_.swap(b.memory_); }

    // For the library's own layers.
    detail::scalar_terminal<detail::stored_type<T>> terminal() const { return {memory_}; }
    void bind_target(detail::binding& to) { to.memory = memory_.get(); }

private:
    detail::handle<detail::storage> memory_;
};

}  // namespace vexlite
