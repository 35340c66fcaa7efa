#pragma once

// Views: other shapes and orders of the same elements. Nothing is copied.

#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <vexlite/assignment.hpp>
#include <vexlite/runtime/storage.hpp>
#include <vexlite/terms/weighted_sum.hpp>
#include <vexlite/views/layouts.hpp>
#include <vexlite/views/options.hpp>
#include <vexlite/views/text.hpp>

namespace vexlite {

template <element T>
class array;

template <element T>
class array_view;

namespace detail {

using view_tag = moving_tag<view_text, cost::linear, true>;

/// Packs bytes into a `std::vector<bool>`, or back; any other vector is passed on.
template <class To, class From>
std::vector<To> with_elements(std::vector<From> values) {
    if constexpr (std::same_as<To, From>) {
        return values;
    } else {
        return {values.begin(), values.end()};
    }
}

template <element T>
std::vector<T> read_values(const storage* memory, std::uint64_t first, std::uint64_t count) {
    std::vector<addressable<T>> values(host_size(count));
    if (count > 0) read_elements(*memory, first, count, values.data());
    return with_elements<T>(std::move(values));
}

template <class Terminal>
std::vector<layout> chain_of(const Terminal& leaf) {
    if constexpr (requires { leaf.map; }) {
        return leaf.map->chain;
    } else if constexpr (requires { leaf.elements; }) {
        return {{leaf.elements.offset, {leaf.elements.axes[0]}}};
    } else if constexpr (Terminal::leaf.is_shaped) {
        return leaf.memory ? leaf.memory->shape->chain : std::vector{row_major({0})};
    } else {
        return {row_major({leaf.memory ? leaf.memory->size : 0})};
    }
}

/// The elements of a view, if they lie side by side in its order.
VEXLITE_LAZY std::optional<line> contiguous_run(const std::vector<layout>& chain) {
    const layout run = merged(chain[0]);
    if (run.size() == 0) return line(0);
    return chain.size() == 1 && run.axes.size() == 1 && run.axes[0].stride == 1
               ? std::optional(line(run.size(), run.offset))
               : std::nullopt;
}

/// `e` for a view, roll or join, whose text reads it in several places. With a stencil in each, a driver
/// takes minutes to build.
template <device_value E>
auto for_moving(const E& e) {
    if constexpr (sums_inline(nodes_of<expression_of<E>>)) {
        return stored_if<true>(e, unsized, shaped<E> ? dense_map(shape_of(e)) : nullptr);
    } else {
        return as_expression(e);
    }
}

/// `e` after `change` to its chain of layouts. Memory stays memory, and a stage the same stage; only other
/// expressions need a node. One without a shape takes `usual`.
template <class E, std::invocable<std::vector<layout>&> Change>
auto viewed(E&& e, const Change& change, const extents* usual = nullptr) {
    using held = expression_of<E>;
    constexpr node root = held::root.value;
    const auto map_from = [&](std::vector<layout> chain) {
        change(chain);
        checked_map(shape_of(chain[0]));
        return make_map(std::move(chain));
    };
    constexpr bool is_writable = target<E> || requires { typename std::remove_cvref_t<E>::terminal_type; };
    if constexpr (requires { typename held::proto_child0::view_type; }) {
        auto leaf = proto::value(as_expression(std::as_const(e)));
        leaf.map = map_from(leaf.map->chain);
        if constexpr (is_writable) {
            return typename held::proto_child0::view_type(leaf);
        } else {
            return as_expression(leaf);
        }
    } else if constexpr (root.is_vector() && !across_ranks<held>::value) {
        const auto leaf = proto::value(as_expression(std::as_const(e)));
        const view_terminal<root.result> view = {leaf.memory, map_from(chain_of(leaf))};
        if constexpr (is_writable) {
            return array_view<value_type_t<E>>(view);
        } else {
            return as_expression(view);
        }
    } else if constexpr (sums_inline(nodes_of<held>)) {
        return viewed(for_moving(e), change);
    } else if constexpr (root.kind == node_kind::stage && root.is_shaped) {
        held same = e;
        map_handle& map = proto::value(proto::child_c<operand_count<held>>(same)).map;
        map = map_from(map ? map->chain : std::vector{row_major(shape_of(e))});
        return same;
    } else {
        const bool is_shapeless = usual != nullptr && !find_shape(e);
        if (is_shapeless) checked_map(*usual);
        stage_setting setting = make_stage(is_shapeless ? view_options{.shape = *usual} : view_options{});
        setting.map = map_from({row_major(is_shapeless ? *usual : shape_of(e))});
        return make_node<view_tag>(e, setting);
    }
}

/// For a change to the first layout alone.
template <class E, std::invocable<const layout&> Change>
auto relaid(E&& e, const Change& change, const extents* usual = nullptr) {
    return viewed(
        e, [&](std::vector<layout>& chain) { chain[0] = change(chain[0]); }, usual);
}

template <class Value>
struct members_of {
    /// One element, as a view without axes.
    template <class Self>
    static auto element_at(Self& e, const integer_list<std::ptrdiff_t>& index) {
        return relaid(e, [&](const layout& whole) {
            indexer part(whole);
            for (const std::ptrdiff_t each : index) part.take(each);
            if (index.size() == whole.axes.size()) return part.finish();
            throw size_error(concat("vexlite: the index ", describe(index),
                                    " names no single element of the shape ", describe(shape_of(whole))));
        });
    }

    /// Neighbouring elements of memory need no kernel.
    static auto to_host(const Value& e) {
        using T = value_type_t<Value>;
        if constexpr (expression_of<Value>::root.value.is_vector() && !across_ranks<Value>::value) {
            const auto leaf = proto::value(as_expression(e));
            if (const std::optional<line> run = contiguous_run(chain_of(leaf)))
                return read_values<T>(leaf.memory.get(), run->offset, run->size());
        }
        return array<T>(e).to_host();
    }

    static read_only_copy<value_type_t<Value>> at(const Value& e, const integer_list<std::ptrdiff_t>& index) {
        const auto one = element_at(e, index);
        return static_cast<value_type_t<Value>>(
            members_of<std::remove_const_t<decltype(one)>>::to_host(one)[0]);
    }

    static vexlite::extents shape(const Value& e) { return shape_of(e); }
    static std::size_t size(const Value& e) { return host_size(product_of(shape_of(e))); }

    static vexlite::context context(const Value& e) {
        static_assert(!across_ranks<Value>::value,
                      "vexlite: ask a distributed vector for its context, not an expression");
        std::array<binding, Value::node_count> bindings;
        bind_value(e, bindings.data());
        if (context_state* found = find_context(bindings))
            return vexlite::context(handle<context_state>(found));
        throw argument_error("vexlite: nothing in the expression has a context");
    }

    template <class Self, class... Indices>
    static auto index(Self& e, const Indices&... indices) {
        return relaid(e, [&](const layout& whole) {
            indexer part(whole);
            (part.take(indices), ...);
            return part.finish();
        });
    }
};

/// What arrays, vectors, views and slices have in common with expressions.
template <class Target, element T, bool IsShaped = false>
class indexed : public compound_assignments<Target> {
public:
    vexlite::extents shape() const { return shape_of(chain_of(self().terminal())[0]); }
    std::size_t rank() const { return shape().size(); }

    /// A view, for an integer, a `range` or `newaxis` on each axis. Trailing axes may be left out.
    template <class... Indices>
    requires indices_for<IsShaped, Indices...>
    auto operator()(const Indices&... indices) {
        return members_of<Target>::index(static_cast<Target&>(*this), indices...);
    }

    template <class... Indices>
    requires indices_for<IsShaped, Indices...>
    auto operator()(const Indices&... indices) const { return members_of<Target>::index(self(), indices...); }

    /// These two wait for the device. The order is row-major, and negative indices count from the end.
    std::vector<T> to_host() const { return members_of<Target>::to_host(self()); }
    read_only_copy<T> at(const integer_list<std::ptrdiff_t>& index) const {
        return members_of<Target>::at(self(), index);
    }

    template <std::integral Index>
    read_only_copy<T> at(Index index) const {
        return at(integer_list<std::ptrdiff_t>{index});
    }

    void set(const integer_list<std::ptrdiff_t>& index, const T& value) {
        members_of<Target>::element_at(static_cast<Target&>(*this), index) = value;
    }

    template <std::integral Index>
    void set(Index index, const T& value) {
        set(integer_list<std::ptrdiff_t>{index}, value);
    }

    VEXLITE_DETAIL_REFUSE_HOST_USES

private:
    const Target& self() const { return static_cast<const Target&>(*this); }
};

/// Says why an array or view does not do what a container on the host does.
struct stays_on_device {
    template <host_value Host, literal Why = "vexlite: this value stays on the device; use at() or to_host()">
    operator Host() const = delete;

    template <literal Why = "vexlite: this value stays on the device; loop over to_host() or map()">
    const int* begin() const = delete;
    const int* end() const;
};

}  // namespace detail

/// Some elements of an array or vector, to read or assign. It shares their memory.
template <element T>
class array_view : public detail::indexed<array_view<T>, T, true>, public detail::stays_on_device {
public:
    using value_type = T;
    using terminal_type = detail::view_terminal<detail::stored_type<T>>;

    explicit array_view(terminal_type elements) : elements_(std::move(elements)) {}
    array_view(const array_view&) = default;

    /// Assigns the elements; a view never comes to name other ones.
    array_view& operator=(const array_view& source) {
        if (this != &source) detail::assign(std::tie(*this), source);
        return *this;
    }

    template <detail::assignable_from Source>
    array_view& operator=(const Source& source) {
        detail::assign(std::tie(*this), source);
        return *this;
    }

    std::size_t size() const { return detail::host_size(elements_.map->chain[0].size()); }
    bool empty() const { return size() == 0; }
    vexlite::context context() const { return detail::as_expression(*this).context(); }

    /// Exchanges the elements.
    // NOLINTNEXTLINE(bugprone-exception-escape): it is a statement on the device, which can be refused
    friend void swap(array_view a, array_view b) { detail::assign(std::tie(a, b), b, a); }

    // For the library's own layers.
    terminal_type terminal() const { return elements_; }
    void bind_target(detail::binding& to) { elements_.bind(to); }

private:
    terminal_type elements_;
};

/// Evaluates `e`, waits, and gives its elements in row-major order.
template <device_value E>
std::vector<value_type_t<E>> to_host(const E& e) {
    return detail::members_of<E>::to_host(e);
}

/// The same elements in row-major order. One length may be -1.
template <device_value E>
device_value auto reshape(E&& e, const extents& shape) {
    const detail::extents given(shape.begin(), shape.end());
    return detail::viewed(
        e,
        [&](std::vector<detail::layout>& chain) {
            detail::reshape_chain(chain, detail::completed(shape, detail::shape_of(chain[0])));
        },
        &given);
}

template <device_value E>
device_value auto flatten(E&& e) {
    return detail::viewed(
        e, [](std::vector<detail::layout>& chain) { detail::reshape_chain(chain, {chain[0].size()}); });
}

/// Axis i of the result is axis `axes[i]` of `e`. Without them the axes are reversed.
template <device_value E>
device_value auto transpose(E&& e, const integer_list<std::ptrdiff_t>& axes = {}) {
    return detail::relaid(e, [&](const detail::layout& whole) { return detail::transposed(whole, axes); });
}

/// Backwards along these axes, or along all.
template <device_value E>
device_value auto flip(E&& e, const integer_list<std::ptrdiff_t>& axes = {}) {
    return detail::relaid(e, [&](const detail::layout& whole) { return detail::flipped(whole, axes); });
}

template <device_value E, std::integral Axis>
device_value auto flip(E&& e, Axis axis) {
    return vexlite::flip(e, integer_list<std::ptrdiff_t>{axis});
}

/// The elements `e(i, i + above)`, as the last axis.
template <device_value E>
device_value auto diagonal(E&& e, std::ptrdiff_t above = 0) {
    return detail::relaid(e, [&](const detail::layout& whole) { return detail::diagonal_of(whole, above); });
}

template <device_value E>
device_value auto broadcast_to(E&& e, const extents& shape) {
    const detail::extents given(shape.begin(), shape.end());
    return detail::relaid(
        e, [&](const detail::layout& whole) { return detail::broadcast_layout(whole, given); }, &given);
}

/// Replaces the last axis by two: the windows, which start `hop` apart, and the `length` elements of each.
template <device_value E>
device_value auto windows(E&& e, std::size_t length, std::size_t hop = 1) {
    return detail::relaid(
        e, [&](const detail::layout& whole) { return detail::windows_of(whole, length, hop); });
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/views/stage.hpp>
#endif
