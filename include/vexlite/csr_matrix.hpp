#pragma once

// Sparse matrices, whose products are expressions.

#include <vector>

#include <vexlite/sparse/device_matrix.hpp>
#include <vexlite/sparse/text.hpp>
#include <vexlite/vector.hpp>

namespace vexlite {

/// Contiguous host memory that holds integers of any type.
template <class Range>
concept index_range =
    host_range<Range, detail::range_value<Range>> && std::integral<detail::range_value<Range>>;

/// The expression that multiplies `E` by a matrix of `T`. Each further vector in `E` would be one more
/// gather.
template <element T, device_value E>
using matrix_product = detail::weighted_sum<detail::csr_text, detail::stored_type<T>, 1, E>;

/// A sparse matrix in a device's memory. It never changes, so copies share their entries.
template <element T>
class csr_matrix {
public:
    using value_type = T;
    using size_type = std::size_t;

    /// Row i has the entries from `row_starts[i]` up to `row_starts[i + 1]`. Its columns may come in any
    /// order, and the values of one that repeats add up. The arrays may change as soon as the call returns.
    template <index_range Starts = std::vector<long long>, index_range Columns = std::vector<long long>,
              host_range<T> Values = std::vector<T>>
    csr_matrix(const vexlite::context& ctx, size_type rows, size_type cols, const Starts& row_starts,
               const Columns& columns, const Values& values)
        : matrix_(detail::make_handle<detail::device_matrix>(
              *state_of(ctx),
              detail::csr_arrays<detail::range_value<Starts>, detail::range_value<Columns>, T>{
                  rows, cols, row_starts, columns, values})) {}

    // There is no move, which would leave a matrix without a size.
    csr_matrix(const csr_matrix&) = default;
    csr_matrix& operator=(const csr_matrix&) = default;

    size_type rows() const noexcept { return matrix_->rows; }
    size_type cols() const noexcept { return matrix_->cols; }
    /// The entries that it was given, zeros and repeats included.
    size_type nonzeros() const noexcept { return matrix_->nonzeros; }
    vexlite::context context() const { return vexlite::context(matrix_->context); }

    /// `e` has `cols()` elements, and the product `rows()`.
    template <device_value E>
    matrix_product<T, E> operator*(const E& e) const {
        return detail::make_node<detail::weighted_sum_tag<detail::csr_text, detail::stored_type<T>>>(
            detail::for_many_reads<1>(e, cols()), make_stage(matrix_));
    }

private:
    detail::handle<const detail::device_matrix> matrix_;
};

template <index_range Starts, index_range Columns, class Values>
csr_matrix(const context&, std::size_t, std::size_t, const Starts&, const Columns&, const Values&)
    -> csr_matrix<detail::range_value<Values>>;

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/sparse/stage.hpp>
#endif
