#pragma once

// The five-point Laplacian of a square grid, as CSR arrays.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace examples {

template <class T>
struct csr_rows {
    std::vector<std::int64_t> row_starts = {0};
    std::vector<std::int32_t> columns;
    std::vector<T> values;
};

/// Rows `first` to `last` - 1 of minus the Laplacian on `side` by `side` points, with zeros around them.
template <class T>
csr_rows<T> poisson_rows(std::size_t side, std::size_t first, std::size_t last) {
    csr_rows<T> matrix;
    const auto add = [&](std::size_t column, T value) {
        matrix.columns.push_back(static_cast<std::int32_t>(column));
        matrix.values.push_back(value);
    };
    for (std::size_t point = first; point < last; ++point) {
        if (point >= side) add(point - side, -1);
        if (point % side > 0) add(point - 1, -1);
        add(point, 4);
        if (point % side + 1 < side) add(point + 1, -1);
        if (point + side < side * side) add(point + side, -1);
        matrix.row_starts.push_back(static_cast<std::int64_t>(matrix.values.size()));
    }
    return matrix;
}

}  // namespace examples
