#pragma once

// Where a sparse matrix has its entries, on the host.

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include <vexlite/sparse/arrays.hpp>

namespace vexlite::detail {

using position_list = std::vector<std::uint32_t>;

struct sparse_pattern {
    std::uint64_t rows = 0, cols = 0;
    std::vector<std::uint64_t> row_starts;
    position_list columns;
    /// The entry that each of the user's values adds to. Empty if they are the entries themselves.
    position_list entry_of;

    std::uint64_t value_count() const { return entry_of.empty() ? columns.size() : entry_of.size(); }

    template <class Value>
    csr_arrays<std::uint64_t, std::uint32_t, Value> with(const std::vector<Value>& entries) const {
        return {rows, cols, row_starts, columns, entries};
    }

    position_list entry_rows() const {
        position_list all;
        for (std::uint32_t row = 0; row < rows; ++row) all.resize(host_size(row_starts[row + 1]), row);
        return all;
    }

    /// Repeats add up in the order given.
    template <class T>
    std::vector<T> entries_from(std::span<const T> values) const {
        std::vector<T> entries(columns.size());
        for (std::size_t k = 0; k < values.size(); ++k)
            entries[entry_of[k]] = static_cast<T>(entries[entry_of[k]] + values[k]);
        return entries;
    }
};

template <class Arrays>
sparse_pattern pattern_of(const Arrays& given) {
    given.check();
    return {given.rows,
            given.cols,
            {given.row_starts.begin(), given.row_starts.end()},
            {given.columns.begin(), given.columns.end()},
            {}};
}

template <std::integral Row, std::integral Column>
void check_triplets(std::uint64_t rows, std::uint64_t cols, std::span<const Row> row_of,
                    std::span<const Column> column_of, std::size_t values) {
    check_matrix_sides(rows, cols);
    if (row_of.size() != values || column_of.size() != values || values > max_matrix_side) {
        throw size_error(concat("vexlite: a matrix is given ", row_of.size(), " rows, ", column_of.size(),
                                " columns and ", values, " values; it needs as many of each, and at most ",
                                max_matrix_side));
    }
    for (std::size_t k = 0; k < values; ++k) {
        // A negative index becomes huge.
        if (static_cast<std::uint64_t>(row_of[k]) < rows && static_cast<std::uint64_t>(column_of[k]) < cols)
            continue;
        throw argument_error(concat("vexlite: triplet ", k, " is at (", row_of[k], ", ", column_of[k],
                                    "), outside a matrix of ", rows, " by ", cols, "; indices count from 0"));
    }
}

/// One entry for each position, with rising columns.
template <std::integral Row, std::integral Column>
sparse_pattern pattern_of(std::uint64_t rows, std::uint64_t cols, std::span<const Row> row_of,
                          std::span<const Column> column_of, std::size_t values) {
    check_triplets(rows, cols, row_of, column_of, values);
    position_list ends(host_size(rows) + 1), order(values);
    for (const Row row : row_of) ++ends[static_cast<std::size_t>(row) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (std::uint32_t k = 0; k < values; ++k) order[ends[static_cast<std::size_t>(row_of[k])]++] = k;

    sparse_pattern made = {rows, cols, {0}, {}, position_list(values)};
    auto next = order.begin();
    for (std::size_t row = 0; row < rows; ++row) {
        const auto first = next, last = order.begin() + ends[row];
        std::sort(first, last, [&](std::uint32_t a, std::uint32_t b) { return column_of[a] < column_of[b]; });
        for (; next != last; ++next) {
            const auto column = static_cast<std::uint32_t>(column_of[*next]);
            if (next == first || made.columns.back() != column) made.columns.push_back(column);
            made.entry_of[*next] = static_cast<std::uint32_t>(made.columns.size() - 1);
        }
        made.row_starts.push_back(made.columns.size());
    }
    return made;
}

}  // namespace vexlite::detail
