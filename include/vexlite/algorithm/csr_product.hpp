#pragma once

// A sparse matrix on its device, as the stage that multiplies by it.
// A regular one is evaluated inline; the pieces of any other are summed by a kernel of its own.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <vexlite/algorithm/csr_arrays.hpp>
#include <vexlite/algorithm/csr_text.hpp>
#include <vexlite/algorithm/sparse_layout.hpp>
#include <vexlite/runtime/stage.hpp>

namespace vexlite::detail {

template <element T>
class csr_product final : public stage {
public:
    template <class Arrays>
    csr_product(context_state& context, const Arrays& arrays)
        : home(&context), rows(arrays.rows), cols(arrays.cols), nonzeros(arrays.values.size()) {
        arrays.check();
        const bool is_gpu = home->tuned.is_gpu_shaped;
        sparse_tuning tuned = is_gpu ? gpu_sparse_tuning : cpu_sparse_tuning;
        const sparse_layout<Arrays> layout(arrays, tuned);
        entries_ = upload(type_of<T>, layout.template values<T>());
        columns_ = layout.has_short_columns
                       ? upload(type::u16, layout.template column_codes<std::uint16_t>())
                       : upload(type::u32, layout.template column_codes<std::uint32_t>());
        if (layout.common_depth == 0) slice_starts_ = upload(type::u32, layout.slice_starts);
        destinations_ = upload(type::u32, layout.destinations);
        for (const auto& round : layout.rounds) rounds_.push_back(upload(type::u32, round));
        if (!layout.is_regular && !is_gpu) chunk_starts_ = upload(type::u32, layout.chunk_starts());
        sum_count_ = layout.sum_count;

        constexpr std::uint32_t longest_batch = 9;
        const std::uint32_t depth = layout.common_depth;
        shape_ = {.is_regular = layout.is_regular,
                  .has_short_columns = layout.has_short_columns,
                  .is_streamed = entries_->bytes() + columns_->bytes() >= home->tuned.streaming_bytes,
                  .height = tuned.height,
                  .depth = depth,
                  .batch = depth > 0 && depth <= longest_batch ? depth
                           : is_gpu                            ? (layout.is_regular ? 4U : 8U)
                                                               : 1U};
    }

    const handle<context_state> home;
    const std::uint64_t rows;
    const std::uint64_t cols;
    const std::uint64_t nonzeros;

    std::pair<std::uint64_t, std::uint64_t> sizes(std::uint64_t given) const override {
        if (given == cols || given == unsized) return {cols, rows};
        throw size_error(concat("vexlite: a matrix of ", rows, " by ", cols, " multiplies ", cols,
                                " elements, not ", given));
    }

    void plan(bound_statement& statement, int k) const override {
        statement.arguments[k].is_inline = shape_.is_regular;
    }

    std::string settings(const bound_statement& /*statement*/, int k) const override {
        return stage_macros(k, {{"HEIGHT", shape_.height},
                                {"DEPTH", shape_.depth},
                                {"BATCH", shape_.batch},
                                {"READS", shape_.is_streamed ? 2 : 1},
                                {"SHORT_COLUMNS", shape_.has_short_columns},
                                {"BIAS", short_column_bias},
                                {"PADDING", shape_.has_short_columns ? 0xffff : max_matrix_side}});
    }

    void append_key(std::string& key, const bound_statement& /*statement*/, int /*k*/) const override {
        key.append({static_cast<char>(shape_.has_short_columns), static_cast<char>(shape_.is_streamed),
                    static_cast<char>(shape_.depth), static_cast<char>(shape_.depth >> 8)});
    }

    void add_arguments(built_kernel& kernel, const bound_statement& /*statement*/, int /*k*/,
                       bool /*long_indices*/) const override {
        for (const storage* table : {slice_starts_.get(), columns_.get(), entries_.get()})
            add_table(kernel, table);
    }

    bool run(bound_statement& statement, int k, bool may_store_targets) const override {
        if (shape_.is_regular) return false;
        const bool stores_targets = may_store_targets && !input_meets_target(statement, k);
        storage& sums = statement.borrow(statement.nodes[k].result, sum_count_);
        const bool has_chunks = chunk_starts_ != nullptr;
        const int width = has_chunks ? std::min<int>(shape_.height, home->compiler.habits().max_width) : 1;
        const kernel_layout layout = {width, needs_long_indices(statement)};
        const std::uint64_t additions = has_chunks ? 64 : 1;
        const std::string macros =
            concat(settings(statement, k), "#define VX_STORES_TARGETS ", stores_targets,
                   "\n#define VX_HAS_CHUNKS ", has_chunks, "\n#define VX_ADDITIONS ", additions, "\n");
        share_pointers(statement);
        trace_alignment(statement, width, false, false);

        const auto launch = [&](bool is_addition, std::uint64_t count, std::uint64_t items,
                                const storage& table) {
            launch_items(statement, k, "sum_pieces", layout, macros, items, [&](built_kernel& kernel) {
                for (const std::uint64_t value : {std::uint64_t{is_addition}, count, rows})
                    kernel.add_uint(value);
                add_table(kernel, &table);
                add_table(kernel, chunk_starts_.get());
                kernel.add(sums.buffer);
            });
        };
        const std::uint64_t items = has_chunks ? chunk_starts_->size - 1 : destinations_->size;
        launch(false, items, items, *destinations_);
        for (const auto& round : rounds_) {
            const std::uint64_t count = round->bytes() / sizeof(piece_addition);
            launch(true, count, divide_up(count, additions), *round);
        }
        statement.arguments[k].memory = &sums;
        return stores_targets;
    }

private:
    /// What the kernels' text depends on.
    struct text_shape {
        bool is_regular;
        bool has_short_columns;
        /// Too large for a CPU's caches, and so read ahead.
        bool is_streamed;
        std::uint32_t height;
        std::uint32_t depth;
        /// The entries of a lane whose loads are in flight together.
        std::uint32_t batch;
    };

    template <class Value>
    handle<storage> upload(type element, const std::vector<Value>& values) const {
        return allocate(*home, element, values.size() * sizeof(Value) / bytes_of(element), values.data());
    }

    void add_table(built_kernel& kernel, const storage* table) const {
        kernel.add(table == nullptr || table->size == 0 ? home->commands.unused_buffer() : table->buffer);
    }

    text_shape shape_ = {};
    std::uint64_t sum_count_ = 0;
    handle<storage> entries_, columns_, slice_starts_, destinations_, chunk_starts_;
    std::vector<handle<storage>> rounds_;
};

}  // namespace vexlite::detail
