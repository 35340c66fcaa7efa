#pragma once

// Transforms across ranks, by slabs: each rank transforms the later axes of its rows, and after a
// transposition the first axis of its columns. A second transposition restores the order.

#include <algorithm>
#include <utility>
#include <vector>

#include <vexlite/fft.hpp>
#include <vexlite/fft/pass_builder.hpp>
#include <vexlite/mpi/localize.hpp>
#include <vexlite/mpi/relocation.hpp>
#include <vexlite/mpi/transposition.hpp>

namespace vexlite::detail::ranks {

inline fft_geometry slab_geometry(transform_kind kind, const fft_options& options, std::uint64_t given) {
    if (options.shape.size() < 2) {
        throw unsupported_error(
            "vexlite: an FFT across ranks needs a .shape of two or more axes; for one long line, "
            "bring the vector to one rank with vx::mpi::gather");
    }
    if (!options.input_strides.empty() || !options.output_strides.empty())
        throw unsupported_error("vexlite: an FFT across ranks is row-major; leave the strides out");
    fft_geometry geometry = make_geometry(kind, options, given);
    if (geometry.is_real() && geometry.axes.back() == 0) {
        throw unsupported_error(
            "vexlite: a real FFT across ranks cannot halve axis 0, which is divided among them; "
            "list another axis last, or use a complex FFT");
    }
    return geometry;
}

/// One side of a transform. Vectors are divided by elements, which may cut a row in two.
struct slab_side {
    slab_side(const world& ranks, std::uint64_t size, std::uint64_t rows)
        : blocks(ranks.blocks().of_all(size)),
          slabs(ranks.blocks().of_all(rows, size / rows)),
          own_block(blocks[ranks.rank()].size),
          own_slab(slabs[ranks.rank()].size) {}

    bool has_whole_rows() const { return blocks == slabs; }

    std::vector<block> blocks;
    std::vector<block> slabs;
    std::uint64_t own_block;
    std::uint64_t own_slab;
};

template <transform_kind Kind, type Complex>
class slab_transform {
    static constexpr type input_type = Kind == transform_kind::real_forward ? real_of(Complex) : Complex;
    static constexpr type output_type = Kind == transform_kind::real_inverse ? real_of(Complex) : Complex;
    static constexpr bool is_inverse =
        Kind == transform_kind::inverse || Kind == transform_kind::real_inverse;

public:
    slab_transform(world& ranks, const fft_geometry& geometry)
        : world_(ranks),
          geometry_(geometry),
          intent_(purpose_of(geometry.input_size, "fft", Kind, Complex, geometry.norm, geometry.shape,
                             geometry.axes)),
          rows_(std::max<std::uint64_t>(geometry.shape[0], 1)),
          input_(ranks, geometry.input_size, rows_),
          output_(ranks, geometry.output_size, rows_),
          crosses_ranks_(geometry.input_size > 0 &&
                         std::count(geometry.axes.begin(), geometry.axes.end(), 0) > 0) {}

    template <device_value E>
    memory_handle run(const E& operand, const memory_handle& destination) {
        if (!crosses_ranks_) world_.agree(intent_);
        const memory_handle place = output_.has_whole_rows() ? destination : nullptr;
        memory_handle slab;
        if constexpr (Kind == transform_kind::real_inverse) {
            if (!crosses_ranks_ && input_.has_whole_rows()) {
                slab = along_rows(operand, place);
            } else {
                slab = along_columns(input_slab(operand), nullptr);
                slab = along_rows(local_array<Complex>{slab}, place);
            }
        } else {
            slab = input_.has_whole_rows() ? along_rows(operand, place)
                                           : along_rows(local_array<input_type>{input_slab(operand)}, place);
            slab = along_columns(std::move(slab), place);
        }
        if (output_.has_whole_rows()) return slab;
        memory_handle result = destination ? destination : world_.lease(output_type, output_.own_block);
        redistribute(world_, intent_, slab, output_.slabs, result, output_.blocks);
        return result;
    }

private:
    template <device_value E>
    memory_handle input_slab(const E& operand) {
        memory_handle values = world_.materialize<input_type>(operand, input_.own_block);
        if (input_.has_whole_rows()) return values;
        memory_handle slab = world_.lease(input_type, input_.own_slab);
        redistribute(world_, intent_, values, input_.blocks, slab, input_.slabs);
        return slab;
    }

    template <device_value E>
    memory_handle along_rows(const E& operand, memory_handle result) {
        if (result == nullptr) result = world_.lease(output_type, output_.own_slab);
        fft_options options = {.shape = geometry_.shape, .axes = geometry_.axes, .norm = geometry_.norm};
        options.shape[0] = world_.own_block(geometry_.shape[0]).size;
        std::erase(options.axes, 0);
        // No axes would mean all. An axis of one point makes the step a copy.
        if (options.axes.empty()) {
            options.shape.push_back(1);
            options.axes = {-1};
        }
        world_.attempt(
            [&] { store(local_array<output_type>{result}, make_transform<Kind>(operand, options)); });
        return result;
    }

    memory_handle along_columns(memory_handle slab, const memory_handle& destination) {
        if (!crosses_ranks_) return slab;
        transposition turn(world_, intent_, Complex, rows_, product_of(geometry_.complex_shape()) / rows_);
        memory_handle columns = turn.to_columns(std::move(slab));
        // In place, a line of several passes would take a third buffer as scratch.
        const bool takes_one_pass = work_length(rows_, limits_of(world_.context(), Complex).strided) != 0;
        memory_handle transformed =
            takes_one_pass ? columns : world_.lease(Complex, rows_ * turn.own_columns());
        const fft_options options = {
            .shape = {rows_, turn.own_columns()}, .axes = {0}, .norm = geometry_.norm};
        constexpr transform_kind kind = is_inverse ? transform_kind::inverse : transform_kind::forward;
        world_.attempt([&] {
            store(local_array<Complex>{transformed},
                  make_transform<kind>(local_array<Complex>{columns}, options));
        });
        columns.reset();
        return turn.to_rows(std::move(transformed), destination);
    }

    world& world_;
    const fft_geometry& geometry_;
    purpose intent_;
    std::uint64_t rows_;
    slab_side input_;
    slab_side output_;
    bool crosses_ranks_;
};

template <transform_kind Kind>
requires(Kind != transform_kind::cosine) struct collective<transform_tag<Kind>> : keeps_its_node {
    template <class E>
    static fft_geometry geometry_of(const E& e, std::uint64_t given) {
        return slab_geometry(Kind, options_of<fft_call>(e).options, given);
    }

    template <class E>
    static std::pair<std::uint64_t, std::uint64_t> sizes(const E& e, std::uint64_t given) {
        const fft_geometry geometry = geometry_of(e, given);
        return {geometry.input_size, geometry.output_size};
    }

    template <class E, class Local>
    static memory_handle evaluate(const E& e, const Local& operand, world& ranks, std::uint64_t size,
                                  const memory_handle& destination) {
        return slab_transform<Kind, E::root.value.works_on>(ranks, geometry_of(e, size))
            .run(operand, destination);
    }
};

}  // namespace vexlite::detail::ranks
