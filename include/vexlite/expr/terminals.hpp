#pragma once

// The values at the leaves of an expression. Each shares or copies what it refers to, so none dangles.

#include <vexlite/codegen/binding.hpp>
#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

template <node_kind Kind, type T, bool IsShaped = false>
struct memory_terminal {
    static constexpr node leaf = {.kind = Kind, .result = T, .is_shaped = IsShaped};
    handle<storage> memory;
    /// See writable.hpp.
    bool may_be_written = false;

    void bind(binding& to) const { to.memory = memory.get(); }
};

template <type T>
using array_terminal = memory_terminal<node_kind::array, T>;

/// Its memory knows the shape.
template <type T>
using shaped_terminal = memory_terminal<node_kind::array, T, true>;

template <type T>
using scalar_terminal = memory_terminal<node_kind::device_scalar, T>;

template <type T>
struct slice_terminal {
    static constexpr node leaf = {.kind = node_kind::slice, .result = T};
    handle<storage> memory;
    line elements;
    bool may_be_written = false;

    void bind(binding& to) const {
        to.memory = memory.get();
        to.elements = elements;
    }
};

template <type T>
struct view_terminal {
    static constexpr node leaf = {.kind = node_kind::slice, .result = T, .is_shaped = true};
    handle<storage> memory;
    map_handle map;
    bool may_be_written = false;

    void bind(binding& to) const {
        to.memory = memory.get();
        to.map = map.get();
    }
};

template <type T>
struct host_terminal {
    static constexpr node leaf = {.kind = node_kind::host_value, .result = T};
    host_type<T> value;
    std::uint64_t token = new_token();

    void bind(binding& to) const {
        to.number = host_number::of(value);
        to.token = token;
    }
};

struct position_terminal {
    static constexpr node leaf = {.kind = node_kind::position, .result = type::i64};
    std::uint64_t size = unsized;
    handle<context_state> context = {};

    void bind(binding& to) const {
        to.elements = size;
        to.context = context.get();
    }
};

struct coordinate_terminal {
    static constexpr node leaf = {.kind = node_kind::position, .result = type::i64, .is_shaped = true};
    std::int64_t axis;

    void bind(binding& to) const { to.number = host_number::of(axis); }
};

/// Stands for a host container in an expression, so that the error can say what to do.
struct foreign_terminal {
    static constexpr node leaf = {.kind = node_kind::host_value};

    void bind(binding& /*to*/) const {}
};

template <class T>
concept terminal_value = requires(const T& value, binding& to) {
    value.bind(to);
};

/// A last child that is no operand but a run-time setting of its parent.
template <class T>
concept setting = terminal_value<T> && !requires {
    T::leaf;
};

/// A vector, slice or device scalar.
template <class T>
concept device_operand = requires(const std::remove_cvref_t<T>& operand) {
    { operand.terminal() } -> terminal_value;
};

template <class T>
concept host_container = std::is_pointer_v<std::decay_t<T>> ||(
    requires(const T& container) { container.size(); } && !requires { typename T::proto_tag; });

template <class T>
concept leaf_source = terminal_value<T> || device_operand<T> || host_scalar<T> || host_container<T>;

template <leaf_source T>
auto terminal_of(const T& source) {
    if constexpr (terminal_value<T>) {
        return source;
    } else if constexpr (device_operand<T>) {
        return source.terminal();
    } else if constexpr (host_scalar<T>) {
        return host_terminal<type_of<T>>{static_cast<host_type<type_of<T>>>(source)};
    } else {
        return foreign_terminal{};
    }
}

}  // namespace vexlite::detail
