#pragma once

// The values at the leaves of an expression. Each shares or copies what it refers to, so none dangles.

#include <complex>
#include <concepts>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <vexlite/codegen/argument.hpp>
#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

template <node_kind Kind, type T>
struct memory_terminal {
    static constexpr node leaf = {.kind = Kind, .result = T};
    handle<storage> memory;

    void bind(argument& to) const { to.memory = memory.get(); }
};

template <type T>
using array_terminal = memory_terminal<node_kind::array, T>;

template <type T>
using scalar_terminal = memory_terminal<node_kind::device_scalar, T>;

template <type T>
struct slice_terminal {
    static constexpr node leaf = {.kind = node_kind::slice, .result = T};
    handle<storage> memory;
    std::uint64_t start = 0;
    std::uint64_t step = 1;
    std::uint64_t size = 0;

    void bind(argument& to) const {
        to.memory = memory.get();
        to.start = start;
        to.step = step;
        to.size = size;
    }
};

template <type T>
struct host_terminal {
    static constexpr node leaf = {.kind = node_kind::host_value, .result = T};
    host_type<T> value;

    void bind(argument& to) const {
        if constexpr (is_integer(T)) {
            to.integer = static_cast<std::uint64_t>(value);  // NOLINT(bugprone-signed-char-misuse): a number
            to.holds = is_signed_integer(T) ? argument::held::as_signed : argument::held::as_unsigned;
        } else {
            to.number = value;
            to.holds = argument::held::as_number;
        }
    }
};

struct position_terminal {
    static constexpr node leaf = {.kind = node_kind::position, .result = type::i64};
    std::uint64_t size = unsized;
    handle<context_state> home = {};

    void bind(argument& to) const {
        to.size = size;
        to.home = home.get();
    }
};

/// Stands for a host container in an expression, so that the error can say what to do.
struct foreign_terminal {
    static constexpr node leaf = {.kind = node_kind::host_value};

    void bind(argument& /*to*/) const {}
};

/// A last child that is no operand but a run-time setting of its parent.
struct repeat_setting {
    std::uint64_t times;

    void bind(argument& to) const { to.integer = times; }
};

struct stage_setting {
    std::shared_ptr<const stage_request> request;
    /// For a stage that owns device memory: its context, which the request keeps alive.
    context_state* home = nullptr;

    void bind(argument& to) const {
        to.request = request.get();
        to.home = home;
    }
};

/// Naming the operand's type puts off compiling the request until a program uses it.
template <class Request, class Operand, class... Arguments>
stage_setting stage_setting_for(const Arguments&... arguments) {
    return {std::make_shared<const Request>(arguments...)};
}

template <class T>
concept terminal_value = requires(const T& value, argument& to) {
    value.bind(to);
};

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
concept host_container = std::is_pointer_v<std::decay_t<T>> || requires(const T& container) {
    container.size();
};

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
