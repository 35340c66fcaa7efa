#pragma once

// Printing and fetching distributed values. All ranks make the call, and all get the result.

#include <ostream>
#include <vector>

#include <vexlite/mpi/array.hpp>
#include <vexlite/printing.hpp>

namespace vexlite::detail::ranks {

/// Any distributed value as a dense array of `T`.
template <element T, distributed E>
slab_terminal<stored_type<T>> as_array(const E& e) {
    world& ranks = world_in(e);
    if constexpr (distributed_array<E>) {
        return evaluated<stored_type<T>>(ranks, staged(ranks, as_expression(e)));
    } else {
        mpi::vector<T> values = e;
        return {{},
                make_handle<slab>(ranks, kind_for<stored_type<T>>, rows_of_all(ranks, {values.size()}),
                                  values.held()->memory()),
                dense_map({values.size()})};
    }
}

}  // namespace vexlite::detail::ranks

namespace vexlite {

template <device_value E>
requires detail::ranks::distributed<E> std::vector<value_type_t<E>> to_host(const E& e) {
    return detail::as_expression(detail::ranks::as_array<value_type_t<E>>(e)).to_host();
}

template <device_value E>
requires detail::ranks::distributed<E> std::ostream& operator<<(std::ostream& out, const E& e) {
    using namespace detail;
    using namespace detail::ranks;
    if constexpr (expression_of<E>::root.value.kind == node_kind::reduce) {
        return print(out, std::vector{fetch_one(e)}, {});
    } else {
        constexpr type element = stored_type<value_type_t<E>>;
        const slab_terminal<element> all = as_array<value_type_t<E>>(e);
        const detail::extents shape = shape_of(all.map->chain[0]);
        if (!is_abbreviated(shape)) return print(out, as_expression(all).to_host(), shape);

        const std::vector<std::int64_t> positions = shown_positions(shape);
        const auto count_in = [&](const block& own) {
            return std::count_if(positions.begin(), positions.end(), [&](std::int64_t at) {
                return interval(own).contains({at, at + 1});
            });
        };
        world& ranks = *all.owner();
        const slab_terminal<element> shown = {
            {},
            scratch_slab(ranks, kind_for<element>, end_to_end(all.held->held, count_in)),
            dense_map({positions.size()})};
        ranks.attempt([&] {
            const vector<std::int64_t> own(
                ranks.device(),
                std::span(positions).subspan(shown.held->own().offset, shown.held->own().size));
            store(local_array<element>{shown.held->memory},
                  vexlite::gather(local_array<element>{all.held->memory},
                                  own - static_cast<std::int64_t>(all.held->own().offset)));
        });
        return print(out, as_expression(shown).to_host(), shape);
    }
}

}  // namespace vexlite
