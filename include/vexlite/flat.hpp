#pragma once

// Operands and targets in row-major order, for the calls that take any rank as one axis.

#include <utility>

#include <vexlite/array.hpp>

namespace vexlite {

/// An array, vector, view or slice that can be assigned, on one device.
template <class T>
concept writable_memory = target<T> && expression_of<T>::root.value.is_vector() &&
                          !detail::across_ranks<expression_of<T>>::value;

namespace detail {

template <device_value E>
auto flat(const E& e) {
    if constexpr (shaped<E>) {
        return as_expression(vexlite::flatten(e));
    } else {
        return as_expression(e);
    }
}

/// The first `count` elements, as a target.
template <writable_memory Target>
auto leading(Target& whole, std::size_t count) {
    if constexpr (shaped<Target>) {
        return vexlite::flatten(whole)(range(0, count));
    } else {
        return whole.slice(0, count);
    }
}

/// Two operands of one size. Arrays are broadcast against each other first.
template <device_value A, operand B>
auto flat_pair(const A& a, const B& b) {
    if constexpr (host_scalar<B>) {
        return std::pair(flat(a), as_expression(b));
    } else if constexpr (shaped<A> || shaped<B>) {
        const std::optional<extents> other = find_shape(b);
        const extents both =
            other ? broadcast_shapes(find_shape(a).value_or(extents()), *other) : shape_of(a);
        return std::pair(flat(vexlite::broadcast_to(a, both)), flat(vexlite::broadcast_to(b, both)));
    } else {
        return std::pair(as_expression(a), as_expression(b));
    }
}

/// The one size of flat operands, of which one at least must have it.
template <device_value A, device_value B>
std::size_t checked_size_of(const A& a, const B& b, std::string_view owner) {
    const std::uint64_t size = common_size(size_of(a), size_of(b));
    if (size != unsized) return host_size(size);
    throw size_error(concat("vexlite: ", owner, " needs an operand with a size, as element_index(n) has"));
}

/// Null only if it `may_lack` one.
template <device_value... Operands>
context_state* find_context_of(bool may_lack, const Operands&... operands) {
    std::array<binding, (expression_of<Operands>::node_count + ...)> bindings;
    binding* next = bindings.data();
    ((next = bind_value(operands, next)), ...);
    context_state* found = find_context(bindings);
    if (found != nullptr || may_lack) return found;
    throw argument_error(
        "vexlite: no operand has a context; construct a vector with one, or use element_index(ctx, n)");
}

template <device_value... Operands>
context context_of(const Operands&... operands) {
    return context(handle<context_state>(find_context_of(false, operands...)));
}

/// A vector of the operands' context, with no values yet. An empty one needs no context.
template <element T, device_value... Operands>
vector<T> vector_beside(std::size_t size, const Operands&... operands) {
    context_state* context = find_context_of(size == 0, operands...);
    vector<T> made;
    if (context == nullptr) return made;
    binding slot;
    made.bind_target(slot);
    *slot.owner = allocate(*context, stored_type<T>, size);
    return made;
}

}  // namespace detail
}  // namespace vexlite
