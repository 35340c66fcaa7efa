#pragma once

// A user's CSR arrays, and the check that they describe a matrix.

#include <utility>

#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>

namespace vexlite::detail {

/// Rows and columns are numbered in 32 bits on the device.
inline constexpr std::uint64_t max_matrix_side = (std::uint64_t{1} << 31) - 1;

inline void check_matrix_sides(std::uint64_t rows, std::uint64_t cols) {
    if (rows <= max_matrix_side && cols <= max_matrix_side) return;
    throw size_error(concat("vexlite: a CSR matrix of ", rows, " by ", cols, " exceeds the limit of ",
                            max_matrix_side, " rows and columns; split it"));
}

template <std::integral Start, std::integral Column, class Value>
struct csr_arrays {
    std::uint64_t rows;
    std::uint64_t cols;
    std::span<const Start> row_starts;
    std::span<const Column> columns;
    std::span<const Value> values;
    /// What messages call row 0, where these are some rows of a larger matrix.
    std::uint64_t first_row = 0;

    std::uint64_t start(std::uint64_t row) const { return static_cast<std::uint64_t>(row_starts[row]); }
    std::uint64_t length(std::uint64_t row) const { return start(row + 1) - start(row); }
    std::uint64_t column(std::uint64_t entry) const { return static_cast<std::uint64_t>(columns[entry]); }

    /// Columns may come in any order, and may repeat.
    void check() const {
        check_sizes();
        check_row_starts();
        for (std::uint64_t row = 0; row < rows; ++row) {
            for (std::uint64_t entry = start(row); entry < start(row + 1); ++entry) {
                // A negative column becomes huge, so one comparison checks both ends.
                if (column(entry) < cols) continue;
                refuse_row(row, concat("has column ", columns[entry], " at columns[", entry,
                                       "]; columns count from 0 and must be below ", cols));
            }
        }
    }

private:
    [[noreturn]] void refuse_row(std::uint64_t row, std::string_view fault) const {
        throw argument_error(concat("vexlite: row ", first_row + row, " of a CSR matrix ", fault));
    }

    void check_sizes() const {
        check_matrix_sides(rows, cols);
        if (row_starts.size() != rows + 1) {
            throw size_error(concat("vexlite: a CSR matrix of ", rows, " rows needs ", rows + 1,
                                    " row starts, of which the last is the number of entries, not ",
                                    row_starts.size()));
        }
        if (columns.size() != values.size()) {
            throw size_error(concat("vexlite: a CSR matrix is given ", columns.size(), " columns and ",
                                    values.size(), " values; each entry needs one of both"));
        }
    }

    void check_row_starts() const {
        if (row_starts[0] != 0)
            refuse_row(0, concat("starts at ", row_starts[0], "; row starts and columns count from 0"));
        for (std::uint64_t row = 0; row < rows; ++row) {
            if (row_starts[row + 1] < row_starts[row]) {
                refuse_row(row, concat("starts at ", row_starts[row], " and ends at ", row_starts[row + 1],
                                       "; row starts must not decrease"));
            }
            if (start(row + 1) > values.size() || (row + 1 == rows && start(rows) < values.size())) {
                refuse_row(row, concat("ends at ", row_starts[row + 1], " and there are ", values.size(),
                                       " entries; the last row must end where they do"));
            }
        }
        if (rows == 0 && !values.empty()) {
            throw size_error(concat("vexlite: a CSR matrix of 0 rows is given ", values.size(),
                                    " entries, and has room for none"));
        }
    }
};

}  // namespace vexlite::detail
