#pragma once

// The product with a sparse matrix.
// A regular one is evaluated inline; the pieces of any other are summed by a kernel of its own.

#include <algorithm>
#include <bit>
#include <memory>

#include <vexlite/runtime/launcher.hpp>
#include <vexlite/sparse/device_matrix.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class product_stage final : public stage_with<handle<const device_matrix>> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return "sparse_product"; }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        if (operands[0] != matrix_.cols && operands[0] != unsized) {
            throw size_error(concat("vexlite: a matrix of ", matrix_.rows, " by ", matrix_.cols,
                                    " multiplies ", matrix_.cols, " elements, not ", operands[0]));
        }
        operands[0] = matrix_.cols;
        return matrix_.rows;
    }

    bool identify(digest& key) const override {
        return key << matrix_.entries->buffer.number, matrix_.entries->size > 0;
    }
    std::uint64_t table_bytes() const override { return matrix_.entries->bytes() + matrix_.columns->bytes(); }

    bool is_inline() const override { return matrix_.destinations == nullptr; }

    void describe(kernel_inputs& inputs, const bound_statement& statement, int /*k*/) const override {
        const tuning& tuned = statement.context.tuned;
        const bool has_short_columns = matrix_.columns->element == type::u16;
        // The entries of a lane whose loads are in flight together.
        constexpr std::uint32_t longest_batch = 9;
        const std::uint32_t usual_batch = !tuned.is_gpu_shaped ? 1 : is_inline() ? 4 : 8;
        inputs.define("VX_BATCH_$k",
                      matrix_.depth > 0 && matrix_.depth <= longest_batch ? matrix_.depth : usual_batch);
        inputs.define("VX_HEIGHT_$k", matrix_.height).define("VX_DEPTH_$k", matrix_.depth);
        inputs.define("VX_READS_$k",
                      matrix_.entries->bytes() + matrix_.columns->bytes() >= tuned.streaming_bytes ? 2 : 1);
        inputs.define("VX_SHORT_COLUMNS_$k", has_short_columns).define("VX_BIAS_$k", short_column_bias);
        inputs.define("VX_PADDING_$k", has_short_columns ? 0xffff : max_matrix_side);
        inputs.pass("global const uint* vx_restrict", "slice_starts$k", buffer_of(matrix_.slice_starts));
        inputs.pass("global const uint* vx_restrict", "columns$k", buffer_of(matrix_.columns));
        inputs.pass("global const vx_stored_$work* vx_restrict", "entries$k", buffer_of(matrix_.entries));
    }

    void run(launcher& kernels) const override {
        if (is_inline()) return;
        const handle<storage>& chunks = matrix_.chunk_starts;
        const storage& sums =
            kernels.statement.borrow(kernels.own().result, matrix_.sum_count - matrix_.rows + 1);
        const std::uint64_t additions = chunks ? 64 : 1;
        const auto begin = [&] {
            const int width = chunks ? std::min<int>(matrix_.height, kernels.context.limits().max_width) : 1;
            const std::size_t group_size = std::bit_floor(
                std::min<std::size_t>(chunks ? 1 : 256, kernels.group_limit(bytes_of(kernels.own().result))));
            kernels
                .begin({.width = width,
                        .group_size = group_size,
                        .results_aligned = false,
                        .operands_aligned = false})
                .define("VX_HAS_CHUNKS", chunks != nullptr)
                .define("VX_ADDITIONS", additions);
            return group_size;
        };
        const std::uint64_t items = chunks ? chunks->size - 1 : matrix_.destinations->size;
        begin();
        kernels.launch("sum_pieces", items,
                       {items, matrix_.rows, matrix_.destinations->buffer, buffer_of(chunks), sums.buffer});
        for (const auto& round : matrix_.rounds) {
            const std::uint64_t count = round.table->bytes() / sizeof(piece_addition) - 1,
                                shared = round.long_additions;
            kernels.fit([&] {
                const std::uint64_t helpers = shared * (begin() - 1);
                kernels.launch("add_pieces", divide_up(count, additions) + helpers,
                               {count, shared, matrix_.rows, round.table->buffer, sums.buffer});
            });
        }
    }

private:
    static const numbered_buffer* buffer_of(const handle<storage>& table) {
        return table == nullptr || table->size == 0 ? nullptr : &table->buffer;
    }

    const device_matrix& matrix_ = *options;
};

template <class>
stage_setting make_stage(const handle<const device_matrix>& matrix) {
    return {std::make_shared<product_stage<>>(matrix), matrix->context.get()};
}

}  // namespace vexlite::detail
