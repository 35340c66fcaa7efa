#pragma once

// Statements on memory that no vector owns.

#include <tuple>

#include <vexlite/assignment.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite::detail {

using memory_handle = handle<storage>;

template <node_kind Kind, type T>
struct bare_memory {
    memory_handle memory;

    memory_terminal<Kind, T> terminal() const { return {memory}; }
    void bind_target(binding& to) const { to.memory = memory.get(); }
};

template <type T>
using local_array = bare_memory<node_kind::array, T>;

template <type T>
using local_scalar = bare_memory<node_kind::device_scalar, T>;

template <target Target, operand Source>
void store(Target to, const Source& source) {
    detail::assign(std::tie(to), source);
}

}  // namespace vexlite::detail
