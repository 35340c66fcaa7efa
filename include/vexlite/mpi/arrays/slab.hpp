#pragma once

// The memory of a distributed array, and the leaf that views it.

#include <memory>
#include <utility>
#include <vector>

#include <vexlite/mpi/arrays/intervals.hpp>
#include <vexlite/mpi/terminals.hpp>
#include <vexlite/mpi/transposition.hpp>

namespace vexlite::mpi {

template <element T>
class array_view;

}  // namespace vexlite::mpi

namespace vexlite::detail::ranks {

/// Flat elements, of which each rank holds one run.
struct slab : counted {
    slab(world& ranks, element_kind given, std::vector<block> runs, memory_handle values = {})
        : owner(ranks.shared_from_this()), kind(given), held(std::move(runs)), memory(std::move(values)) {}

    const block& own() const { return held[owner->rank()]; }
    std::uint64_t size() const { return held.back().end(); }

    std::shared_ptr<world> owner;
    element_kind kind;
    std::vector<block> held;
    memory_handle memory;
    /// Whether a statement that should have written it failed.
    bool is_lost = false;
};

/// In a buffer of the pool.
inline handle<slab> scratch_slab(world& ranks, element_kind kind, const std::vector<block>& held) {
    return make_handle<slab>(ranks, kind, held, ranks.lease(kind.element, held[ranks.rank()].size));
}

inline std::vector<block> rows_of_all(const world& ranks, const extents& shape) {
    return ranks.blocks().of_all(rows_in(shape), row_size(shape));
}

template <type T>
struct slab_terminal : distributed_leaf<slab_terminal<T>> {
    static constexpr node leaf = view_terminal<T>::leaf;
    using view_type = mpi::array_view<host_type<T>>;

    /// Null for an array that has no context yet.
    handle<slab> held = {};
    /// With the shape and the strides of all ranks together.
    map_handle map = dense_map({0});

    world* owner() const { return held ? held->owner.get() : nullptr; }

    /// Whether it is all of its slab, in order, and divided as a new array is.
    bool is_whole() const {
        const extents shape = shape_of(map->chain[0]);
        return held && map->chain == std::vector{row_major(shape)} &&
               held->held == rows_of_all(*owner(), shape);
    }
};

template <type T>
slab_terminal<T> scratch_array(world& ranks, const extents& shape) {
    return {{}, scratch_slab(ranks, kind_for<T>, rows_of_all(ranks, shape)), dense_map(shape)};
}

}  // namespace vexlite::detail::ranks
