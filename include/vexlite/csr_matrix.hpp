#pragma once

// Sparse matrices, whose products are expressions.

#include <vector>

#include <vexlite/bare_memory.hpp>
#include <vexlite/sparse/structure.hpp>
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
        : csr_matrix(ctx, detail::csr_arrays<detail::range_value<Starts>, detail::range_value<Columns>, T>{
                              rows, cols, row_starts, columns, values}) {}

    /// `values[k]` is at (`row_of[k]`, `column_of[k]`). They may come in any order, and repeats add up.
    template <index_range Rows = std::vector<long long>, index_range Columns = std::vector<long long>,
              host_range<T> Values = std::vector<T>>
    static csr_matrix from_triplets(const vexlite::context& ctx, size_type rows, size_type cols,
                                    const Rows& row_of, const Columns& column_of, const Values& values) {
        const std::span<const T> given = values;
        detail::sparse_pattern pattern =
            detail::pattern_of<detail::range_value<Rows>, detail::range_value<Columns>>(
                rows, cols, row_of, column_of, given.size());
        const std::vector<T> entries = pattern.entries_from(given);
        return {ctx, std::move(pattern), entries};
    }

    // There is no move, which would leave a matrix without a size.
    csr_matrix(const csr_matrix&) = default;
    csr_matrix& operator=(const csr_matrix&) = default;

    size_type rows() const noexcept { return matrix_->rows; }
    size_type cols() const noexcept { return matrix_->cols; }
    /// The entries that it stores, zeros included. CSR arrays keep their repeats; triplets do not.
    size_type nonzeros() const noexcept { return matrix_->nonzeros; }
    vexlite::context context() const { return vexlite::context(matrix_->context); }

    /// `e` has `cols()` elements, and the product `rows()`.
    template <device_value E>
    matrix_product<T, E> operator*(const E& e) const {
        return product<T>(matrix_, e);
    }

    friend std::ostream& operator<<(std::ostream& out, const csr_matrix& a) {
        return out << detail::concat("sparse, shape {", a.rows(), ", ", a.cols(), "}, ", a.nonzeros(),
                                     " entries");
    }

    vector<T> diagonal() const {
        vector<T> made(context(), std::min(rows(), cols()));
        if (nonzeros() > 0)
            made = product<std::int8_t>(structure_->picker(*matrix_), stored{matrix_->entries});
        return made;
    }

    /// The same pattern with other values, in the order of those that it was made from.
    template <device_value E>
    csr_matrix with_values(const E& values) const {
        const std::uint64_t given = detail::size_of(values), needed = structure_->pattern.value_count();
        if (given != needed && given != detail::unsized)
            throw size_error(detail::concat("vexlite: a matrix that was made from ", needed,
                                            " values is given ", given, " new ones"));
        if (needed == 0) return *this;
        const auto other = detail::make_handle<detail::device_matrix>(*matrix_);
        other->entries = structure_->spare_like(*matrix_->entries);
        detail::store(stored{other->entries}, product<std::int8_t>(structure_->assembler(*matrix_), values));
        csr_matrix made = *this;
        made.matrix_ = other;
        return made;
    }

    /// It is built on the host. Its `with_values` takes them in the same order as this one's.
    csr_matrix transposed() const {
        const detail::sparse_pattern& own = structure_->pattern;
        const std::vector<T> all = detail::read_values<T>(matrix_->entries.get(), 0, matrix_->entries->size);
        std::vector<T> values;
        for (const std::uint32_t slot : structure_->slots_in(*matrix_)) values.push_back(all[slot]);
        detail::sparse_pattern turned = detail::pattern_of<std::uint32_t, std::uint32_t>(
            cols(), rows(), own.columns, own.entry_rows(), values.size());
        values = turned.entries_from<T>(values);
        if (detail::position_list order = own.entry_of; !order.empty()) {
            for (std::uint32_t& entry : order) entry = turned.entry_of[entry];
            turned.entry_of = std::move(order);
        }
        return {context(), std::move(turned), values};
    }

private:
    using structure = detail::sparse_structure<std::void_t<T>>;
    using stored = detail::local_array<detail::stored_type<T>>;

    template <class Start, class Column>
    csr_matrix(const vexlite::context& ctx, const detail::csr_arrays<Start, Column, T>& arrays)
        : structure_(new structure(detail::pattern_of(arrays))),
          matrix_(new detail::device_matrix(*state_of(ctx), arrays)) {}

    csr_matrix(const vexlite::context& ctx, detail::sparse_pattern pattern, const std::vector<T>& entries)
        : structure_(new structure(std::move(pattern))),
          matrix_(new detail::device_matrix(*state_of(ctx), structure_->pattern.with(entries))) {}

    template <element Weight, device_value E>
    static matrix_product<Weight, E> product(const detail::handle<const detail::device_matrix>& matrix,
                                             const E& e) {
        return detail::make_node<detail::weighted_sum_tag<detail::csr_text, detail::stored_type<Weight>>>(
            detail::for_many_reads<1>(e, matrix->cols), make_stage(matrix));
    }

    detail::handle<structure> structure_;
    detail::handle<const detail::device_matrix> matrix_;
};

template <index_range Starts, index_range Columns, class Values>
csr_matrix(const context&, std::size_t, std::size_t, const Starts&, const Columns&, const Values&)
    -> csr_matrix<detail::range_value<Values>>;

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/sparse/stage.hpp>
#endif
