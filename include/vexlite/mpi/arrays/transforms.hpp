#pragma once

// Transforms of arrays over axis 0.

#include <cmath>

#include <vexlite/mpi/arrays/folds.hpp>
#include <vexlite/mpi/fft.hpp>

namespace vexlite::detail::ranks {

/// One line, as a matrix that is nearly square: transforms of its columns, twiddles, transforms of its rows,
/// and a transposition. A prime length is a single row, which one rank transforms.
template <transform_kind Kind, type Complex, class E>
handle<slab> transform_line(world& ranks, const E& line, fft_norm norm) {
    using real = host_type<real_of(Complex)>;
    const std::uint64_t length = shape_of(line)[0];
    auto rows = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(length)));
    while (length % rows != 0) --rows;
    const std::uint64_t columns = length / rows;
    const block own = ranks.own_block(columns);
    const transposition turn(ranks, purpose_of(length, "long fft", Kind, Complex, norm), kind_for<Complex>,
                             ranks.blocks().of_all(rows), ranks.blocks().of_all(columns));

    memory_handle values = turn.to_columns(
        evaluated<Complex>(ranks, as_expression(vexlite::reshape(line, {rows, columns}))).held->memory);
    const auto tall = [&] { return view_of<Complex>(values, row_major({rows, own.size})); };
    ranks.attempt([&] {
        const auto whole = static_cast<std::int64_t>(length);
        const auto steps = coordinate(0) * (coordinate(1) + static_cast<std::int64_t>(own.offset));
        // A small angle is rounded less.
        const auto half_turns = cast<real>(where(2 * steps > whole, steps - whole, steps)) /
                                static_cast<real>(Kind == transform_kind::forward ? -whole : whole) * 2;
        store(tall(), make_transform<Kind>(tall(), {.axes = {0}, .norm = norm}) *
                          make_complex(cospi(half_turns), sinpi(half_turns)));
    });
    values = turn.to_rows(std::move(values), nullptr);
    ranks.attempt([&] {
        const auto wide = view_of<Complex>(values, row_major({ranks.own_block(rows).size, columns}));
        store(wide, make_transform<Kind>(wide, {.axes = {1}, .norm = norm}));
    });
    values = turn.to_columns(std::move(values));
    const handle<slab> result = scratch_array<Complex>(ranks, {columns, rows}).held;
    ranks.attempt([&] {
        store(view_of<Complex>(result->memory, row_major({own.size, rows})), vexlite::transpose(tall()));
    });
    return result;
}

/// The operand has no distributed stage. The result is in `destination` if there is one, and that suits.
template <transform_kind Kind, type Complex, class E>
handle<slab> transform_across(world& ranks, const E& operand, const fft_call& call,
                              const handle<slab>& destination) {
    using enum transform_kind;
    using steps = slab_transform<Kind, Complex>;
    const fft_geometry geometry = make_geometry(call, unsized);
    if constexpr (Kind != cosine) {
        if (geometry.shape.size() == 1 && geometry.input_size > 0) {
            const auto line = as_expression(evaluated<stored_as<E>>(ranks, operand));
            if constexpr (Kind != real_inverse) {
                return transform_line < Kind == inverse ? inverse : forward,
                       Complex > (ranks, line, geometry.norm);
            } else {
                const slab_terminal<Complex> full = scratch_array<Complex>(ranks, geometry.shape);
                const auto half = static_cast<std::int64_t>(geometry.input_size),
                           whole = static_cast<std::int64_t>(geometry.output_size);
                const auto part = [&](const range& which) {
                    return std::tuple(proto::value(as_expression(full)(which)));
                };
                try_assign(ranks, part(range(0, half)), line);
                try_assign(ranks, part(range(half, whole)),
                           conj(as_expression(line(range(whole - half, 0, -1)))));
                const slab_terminal<Complex> signal = {
                    {},
                    transform_line<inverse, Complex>(ranks, as_expression(full), geometry.norm),
                    full.map};
                return evaluated<real_of(Complex)>(ranks, real(as_expression(signal))).held;
            }
        }
    }
    const slab_terminal<stored_as<E>> input = evaluated<stored_as<E>>(ranks, operand);
    const memory_handle result = steps(ranks, geometry, true)
                                     .run(as_expression(local_array<stored_as<E>>{input.held->memory}),
                                          destination ? destination->memory : nullptr);
    return destination ? destination
                       : make_handle<slab>(ranks, kind_for<steps::output_type>,
                                           rows_of_all(ranks, shape_of(geometry.output)), result);
}

}  // namespace vexlite::detail::ranks
