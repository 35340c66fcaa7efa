#pragma once

// The leaves that make an expression distributed.

#include <memory>
#include <utility>

#include <vexlite/mpi/world.hpp>
#include <vexlite/vector.hpp>

namespace vexlite::detail::ranks {

inline void check_not_lost(bool is_lost) {
    if (!is_lost) return;
    throw execution_error("vexlite: this rank's part of a distributed vector or array was lost when a "
                          "statement failed; assign all of it again");
}

/// Throws on this rank alone, with the error that lost the values if that still waits.
inline void insist_not_lost(world& ranks, bool is_lost) {
    if (is_lost) ranks.insist([&] { ranks.raise_trouble(), check_not_lost(true); });
}

/// One rank's part of a distributed vector.
template <element T>
struct share : counted {
    share(std::shared_ptr<world> ranks, std::uint64_t count)
        : owner(std::move(ranks)), size(count), own(owner->own_block(count)) {}

    std::shared_ptr<world> owner;
    std::uint64_t size;
    block own;
    vector<T> local;
    /// Set until it is first written, and when a statement that should have written it failed.
    bool is_lost = true;

    memory_handle memory() { return slot(); }

    /// Users can reach `local`, and may have resized or replaced it.
    void check_fits() {
        if (local.size() != own.size) {
            throw size_error(concat("vexlite: local() has ", local.size(), " elements where this rank holds ",
                                    own.size, " of ", size, "; it must keep its size"));
        }
        if (own.size > 0 && slot()->context.get() != &owner->context())
            throw argument_error("vexlite: local() was replaced by a vector of another context");
    }

    void check_readable() {
        check_not_lost(is_lost);
        check_fits();
    }

    void prepare_for_writing() {
        if (slot() == nullptr || local.size() < own.size)
            slot() = allocate(owner->context(), stored_type<T>, own.size);
        check_fits();
    }

private:
    memory_handle& slot() {
        binding bound;
        local.bind_target(bound);
        return *bound.owner;
    }
};

/// Binding is how every single-device operation reads an operand, so none can take a distributed one.
template <class Self>
struct distributed_leaf {
    using is_distributed = void;

    void bind(binding& /*to*/) const { refuse(); }

    static void refuse() {
        static_assert(!std::is_class_v<Self>,
                      "vexlite: this operation does not work across ranks; apply it to "
                      "x.local(), or bring the vector to one rank with vx::mpi::gather");
    }
};

template <element T>
struct vector_terminal : distributed_leaf<vector_terminal<T>> {
    static constexpr node leaf = {.kind = node_kind::array, .result = stored_type<T>};
    /// Null for a vector that has no context yet.
    handle<share<T>> held;

    world* owner() const { return held ? held->owner.get() : nullptr; }
};

struct global_position : distributed_leaf<global_position> {
    static constexpr node leaf = position_terminal::leaf;
    std::shared_ptr<world> ranks;
    std::uint64_t size;

    world* owner() const { return ranks.get(); }
};

template <class T>
concept distributed_value = requires {
    typename T::is_distributed;
};

template <class E>
using all_children = std::make_integer_sequence<long, E::proto_arity_c>;

/// Whether a leaf or setting of the expression is distributed.
template <class E, class = all_children<E>>
inline constexpr bool holds_distributed = false;
template <class E, long... N>
inline constexpr bool holds_distributed<E, std::integer_sequence<long, N...>> =
    distributed_value<typename E::proto_child0> || (holds_distributed<child_of<E, N>> || ...);

template <class T>
concept distributed = device_value<T> && holds_distributed<expression_of<T>>;

template <class E>
concept slab_leaf = is_terminal<E> && requires {
    typename E::proto_child0::view_type;
};

template <class E, class = all_children<E>>
inline constexpr bool holds_slab = false;
template <class E, long... N>
inline constexpr bool holds_slab<E, std::integer_sequence<long, N...>> = slab_leaf<E> ||
                                                                         (holds_slab<child_of<E, N>> || ...);

/// A distributed array, or a value that is made from one.
template <class T>
concept distributed_array = device_value<T> && holds_slab<expression_of<T>>;

}  // namespace vexlite::detail::ranks
