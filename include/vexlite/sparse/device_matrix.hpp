#pragma once

#include <algorithm>
#include <vector>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/runtime/storage.hpp>
#include <vexlite/sparse/arrays.hpp>
#include <vexlite/sparse/sliced_ell.hpp>

namespace vexlite::detail {

inline sparse_tuning sparse_tuning_for(const context_state& context) {
    return is_gpu_shaped(context) ? gpu_sparse_tuning : cpu_sparse_tuning;
}

/// A sparse matrix in a device's memory, with the tables of sliced_ell.hpp.
struct device_matrix : counted {
    /// The arrays have passed their check.
    template <class Start, class Column, element T>
    device_matrix(context_state& owner, const csr_arrays<Start, Column, T>& arrays)
        : context(&owner), rows(arrays.rows), cols(arrays.cols), nonzeros(arrays.values.size()) {
        const sparse_tuning tuned = sparse_tuning_for(owner);
        const sparse_layout layout(arrays, tuned);
        entries = upload(stored_type<T>, layout.template values<T>());
        columns = layout.has_short_columns ? upload(type::u16, layout.template column_codes<std::uint16_t>())
                                           : upload(type::u32, layout.template column_codes<std::uint32_t>());
        if (layout.common_depth == 0) slice_starts = upload(type::u32, layout.slice_starts);
        if (!layout.is_regular) destinations = upload(type::u32, layout.destinations);
        if (!layout.is_regular && !is_gpu_shaped(owner))
            chunk_starts = upload(type::u32, layout.chunk_starts());
        for (const auto& round : layout.rounds)
            rounds.push_back({upload(type::u32, round),
                              static_cast<std::uint64_t>(std::ranges::count_if(round, is_long))});
        sum_count = layout.sum_count;
        height = tuned.height;
        depth = layout.common_depth;
    }

    template <class Value>
    handle<storage> upload(type element, const std::vector<Value>& values) const {
        return allocate(*context, element, values.size() * sizeof(Value) / bytes_of(element), values.data());
    }

    handle<context_state> context;
    std::uint64_t rows, cols, nonzeros, sum_count = 0;
    std::uint32_t height = 0, depth = 0;
    /// Those that it does not need are null.
    handle<storage> entries, columns, slice_starts, destinations, chunk_starts;
    struct addition_round {
        handle<storage> table;
        std::uint64_t long_additions;
    };
    std::vector<addition_round> rounds;
};

VEXLITE_LAZY stage_setting make_stage(const handle<const device_matrix>& matrix);

}  // namespace vexlite::detail
