#pragma once

// Running a kernel that the user wrote.

#include <memory>
#include <utility>

#include <vexlite/array.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/user_launch.hpp>
#include <vexlite/scalar.hpp>

namespace vexlite {

/// The argument for a `local T*` parameter.
template <class T>
requires std::is_trivially_copyable_v<T>
struct local_memory {
    std::size_t count;
};

namespace detail {

template <class T>
concept plain_value = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_array_v<T>;

template <plain_value T>
kernel_argument kernel_argument_of(const T& value) {
    return {.value = &value, .bytes = sizeof value};
}

template <class T>
kernel_argument kernel_argument_of(const local_memory<T>& request) {
    return {.bytes = sizeof(T), .local_count = request.count, .is_local = true};
}

template <element T>
kernel_argument kernel_argument_of(const vector<T>& values) {
    return {.memory = values.terminal().memory.get(), .is_buffer = true};
}

template <device_value View>
requires(expression_of<View>::root.value.is_vector() &&
         !across_ranks<expression_of<View>>::value) kernel_argument kernel_argument_of(const View& values) {
    const auto leaf = proto::value(as_expression(values));
    const std::optional<line> run = contiguous_run(chain_of(leaf));
    if (run && run->size() == 0) return {.is_buffer = true};
    if (run)
        return {.memory = leaf.memory.get(), .is_buffer = true, .first = run->offset, .count = run->size()};
    throw argument_error(
        concat("vexlite: a kernel takes a view or slice only if it is contiguous, and this one of shape ",
               describe(shape_of(chain_of(leaf)[0])), " is not; copy it into a vx::array"));
}

template <element T>
kernel_argument kernel_argument_of(const scalar<T>& value) {
    return {.memory = value.terminal().memory.get(), .is_buffer = true};
}

}  // namespace detail

/// An array, a contiguous view or slice, a vector, a device scalar, `local_memory`, or a value of the
/// parameter's exact size.
template <class T>
concept kernel_parameter = requires(const T& value) {
    detail::kernel_argument_of(value);
};

/// A kernel in OpenCL C, built once for a context with the device's shims. Copies share the build.
class kernel {
public:
    kernel(const context& ctx, const std::string& source, std::string name)
        : built_(detail::build_user_kernel(*state_of(ctx), source, std::move(name))) {}

    /// Enqueues the kernel. A vector passed as non-const counts as written.
    template <kernel_parameter... Arguments>
    void operator()(const launch_size& size, Arguments&&... values) const {
        std::array<detail::kernel_argument, sizeof...(Arguments)> arguments = {
            detail::kernel_argument_of(values)...};
        [[maybe_unused]] std::size_t next = 0;
        ((arguments[next++].is_written = target<Arguments>), ...);
        detail::launch_user_kernel(*built_, size, arguments);
    }

    /// Enqueues `items` work-items in one dimension.
    template <kernel_parameter... Arguments>
    void operator()(std::size_t items, Arguments&&... values) const {
        (*this)(launch_size{.global = {items}}, std::forward<Arguments>(values)...);
    }

    /// The most work-items that this kernel allows in a group.
    std::size_t max_group_size() const { return detail::max_group_size_of(*built_); }

    /// For the library's own layers.
    friend const detail::handle<detail::user_kernel>& build_of(const kernel& user) { return user.built_; }

private:
    detail::handle<detail::user_kernel> built_;
};

}  // namespace vexlite
