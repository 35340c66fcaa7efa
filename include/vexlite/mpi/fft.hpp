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
            "use a vx::mpi::array");
    }
    if (!options.input_strides.empty() || !options.output_strides.empty())
        throw unsupported_error("vexlite: an FFT across ranks is row-major; leave the strides out");
    return make_geometry(kind, options, given);
}

/// One side of a transform. Vectors are divided by elements, which may cut a row in two.
struct slab_side {
    slab_side(const world& ranks, std::uint64_t size, std::uint64_t rows, bool by_rows)
        : slabs(ranks.blocks().of_all(rows, rows == 0 ? 0 : size / rows)),
          blocks(by_rows ? slabs : ranks.blocks().of_all(size)),
          own_block(blocks[ranks.rank()].size),
          own_slab(slabs[ranks.rank()].size) {}

    bool has_whole_rows() const { return blocks == slabs; }

    std::vector<block> slabs;
    std::vector<block> blocks;
    std::uint64_t own_block;
    std::uint64_t own_slab;
};

template <transform_kind Kind, type Complex>
class slab_transform {
    using enum transform_kind;
    template <transform_kind Step>
    static constexpr type input_of = Step == real_forward || Step == cosine ? real_of(Complex) : Complex;
    template <transform_kind Step>
    static constexpr type output_of = Step >= real_inverse ? real_of(Complex) : Complex;
    /// The transform along the axes that are not halved.
    static constexpr transform_kind plain = Kind == real_forward   ? forward
                                            : Kind == real_inverse ? inverse
                                                                   : Kind;

public:
    static constexpr type input_type = input_of<Kind>, output_type = output_of<Kind>;

    /// An array is divided `by_rows`.
    slab_transform(world& ranks, const fft_geometry& geometry, bool by_rows = false)
        : world_(ranks),
          geometry_(geometry),
          intent_(purpose_of(geometry.input_size, "fft", Kind, Complex, geometry.norm, geometry.shape,
                             geometry.axes, geometry.cosine.type, geometry.cosine.is_sine)),
          input_(ranks, geometry.input_size, geometry.input.axes[0].extent, by_rows),
          output_(ranks, geometry.output_size, geometry.output.axes[0].extent, by_rows),
          crosses_ranks_(std::count(geometry.axes.begin(), geometry.axes.end(), 0) > 0) {}

    template <device_value E>
    memory_handle run(const E& operand, const memory_handle& destination) {
        if (!crosses_ranks_) world_.agree(intent_);
        memory_handle slab = both_steps(operand, output_.has_whole_rows() ? destination : nullptr);
        if (output_.has_whole_rows()) return slab;
        memory_handle result = destination ? destination : world_.lease(output_type, output_.own_block);
        redistribute(world_, intent_, slab, output_.slabs, result, output_.blocks);
        return result;
    }

private:
    /// The step that halves an axis comes first, and the one that restores it last.
    template <device_value E>
    memory_handle both_steps(const E& operand, const memory_handle& place) {
        constexpr transform_kind first = Kind == real_inverse ? plain : Kind,
                                 last = Kind == real_inverse ? Kind : plain;
        if constexpr (Kind != plain) {
            if (crosses_ranks_ && (geometry_.axes.back() == 0) == (Kind == real_forward))
                return along_rows<last>(
                    as_expression(local_array<Complex>{along_columns<first>(input_slab(operand), nullptr)}),
                    place);
            if (Kind == real_inverse && !crosses_ranks_) return on_whole_rows<Kind>(operand, place);
        }
        memory_handle slab = on_whole_rows<first>(
            operand, Kind == real_inverse || (crosses_ranks_ && !has_other_axes()) ? nullptr : place);
        return crosses_ranks_ ? along_columns<last>(std::move(slab), place) : slab;
    }

    bool has_other_axes() const { return geometry_.axes != std::vector<std::size_t>{0}; }

    template <device_value E>
    memory_handle input_slab(const E& operand) {
        memory_handle values = world_.materialize<input_type>(operand, input_.own_block);
        if (input_.has_whole_rows()) return values;
        memory_handle slab = world_.lease(input_type, input_.own_slab);
        redistribute(world_, intent_, values, input_.blocks, slab, input_.slabs);
        return slab;
    }

    template <transform_kind Step, device_value E>
    memory_handle on_whole_rows(const E& operand, const memory_handle& result) {
        if (!has_other_axes()) return input_slab(operand);
        return input_.has_whole_rows()
                   ? along_rows<Step>(operand, result)
                   : along_rows<Step>(local_array<input_type>{input_slab(operand)}, result);
    }

    template <transform_kind Step>
    extents shape_for() const {
        return Step == Kind ? geometry_.shape : geometry_.complex_shape();
    }

    template <transform_kind Step, device_value E>
    memory_handle along_rows(const E& operand, memory_handle result) {
        if (result == nullptr)
            result = world_.lease(output_of<Step>,
                                  (Step == plain && Kind == real_inverse ? input_ : output_).own_slab);
        fft_options options = {.shape = shape_for<Step>(), .axes = geometry_.axes, .norm = geometry_.norm};
        options.shape[0] = world_.own_block(options.shape[0]).size;
        std::erase(options.axes, 0);
        // No axes would mean all. An axis of one point makes the step a copy.
        if (options.axes.empty()) {
            options.shape.push_back(1);
            options.axes = {-1};
        }
        world_.attempt([&] {
            store(local_array<output_of<Step>>{result},
                  make_transform<Step>(operand, options, geometry_.cosine));
        });
        return result;
    }

    template <transform_kind Step>
    memory_handle along_columns(memory_handle slab, const memory_handle& destination) {
        const extents shape = shape_for<Step>();
        const std::uint64_t length = shape[0], width = product_of({shape.begin() + 1, shape.end()}),
                            own = world_.own_block(width).size;
        const std::uint64_t halved = length == 0 ? 0 : length / 2 + 1,
                            rows_after = Step == real_forward ? halved : length;
        const auto turn = [&](element_kind kind, std::uint64_t rows) {
            return transposition(world_, intent_, kind, world_.blocks().of_all(rows),
                                 world_.blocks().of_all(width));
        };
        memory_handle columns = turn(kind_for<input_of<Step>>, Step == real_inverse ? halved : length)
                                    .to_columns(std::move(slab));
        // In place, a line of several passes would take a third buffer as scratch.
        const bool is_in_place = Step <= inverse && length > 0 &&
                                 work_length(length, limits_of(world_.context(), Complex).strided) != 0;
        memory_handle transformed = is_in_place ? columns : world_.lease(output_of<Step>, rows_after * own);
        const fft_options options = {.shape = {length, own}, .axes = {0}, .norm = geometry_.norm};
        world_.attempt([&] {
            store(local_array<output_of<Step>>{transformed},
                  make_transform<Step>(local_array<input_of<Step>>{columns}, options, geometry_.cosine));
        });
        columns.reset();
        return turn(kind_for<output_of<Step>>, rows_after).to_rows(std::move(transformed), destination);
    }

    world& world_;
    const fft_geometry& geometry_;
    purpose intent_;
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
