#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <vexlite/csr_matrix.hpp>
#include <vexlite/mpi/context.hpp>
#include <vexlite/mpi/localize.hpp>
#include <vexlite/mpi/split_matrix.hpp>
#include <vexlite/mpi/vector.hpp>

namespace vexlite::detail::ranks {

template <element T>
struct product_tag : weighted_sum_tag<csr_text, stored_type<T>> {};

template <element T>
struct product_setting : distributed_leaf<product_setting<T>> {
    handle<const split_matrix<T>> request;

    world* owner() const { return request->owner.get(); }
};

template <element T>
struct collective<product_tag<T>> {
    template <class E>
    static std::pair<std::uint64_t, std::uint64_t> sizes(const E& e, std::uint64_t given) {
        const split_matrix<T>& matrix = *setting_of(e).request;
        if (given != matrix.cols && given != unsized) {
            throw size_error(concat("vexlite: a matrix of ", matrix.rows, " by ", matrix.cols, " multiplies ",
                                    given, " elements; it needs one for each column"));
        }
        return {matrix.cols, matrix.rows};
    }

    template <class E, class Local>
    static memory_handle evaluate(const E& e, const Local& operand, world& ranks, std::uint64_t size,
                                  const memory_handle& destination) {
        constexpr type in = fetched_type<Local>;
        return setting_of(e).request->template multiply<in, E::root.value.result>(
            ranks.materialize<in>(operand, ranks.own_block(size).size), destination);
    }

    template <class E, class Local>
    static auto on_one_rank(const E& e, const Local& operand) {
        return setting_of(e).request->square() * operand;
    }
};

}  // namespace vexlite::detail::ranks

namespace vexlite::mpi {

/// A sparse matrix of which each rank holds the rows `world.block_of(rows)`. Copies share their entries.
template <element T>
class csr_matrix {
public:
    using value_type = T;
    using size_type = std::size_t;

    /// The sizes and columns are global. The arrays hold this rank's rows, with `row_starts` from 0, or all.
    template <index_range Starts = std::vector<long long>, index_range Columns = std::vector<long long>,
              host_range<T> Values = std::vector<T>>
    csr_matrix(const mpi::context& world, size_type rows, size_type cols, const Starts& row_starts,
               const Columns& columns, const Values& values)
        : parts_(detail::make_handle<detail::ranks::split_matrix<T>>(
              world_of(world),
              detail::csr_arrays<detail::range_value<Starts>, detail::range_value<Columns>, T>{
                  rows, cols, row_starts, columns, values})) {}

    /// Each rank gives at least the triplets of its own rows, and those of other rows are left out.
    template <index_range Rows = std::vector<long long>, index_range Columns = std::vector<long long>,
              host_range<T> Values = std::vector<T>>
    static csr_matrix from_triplets(const mpi::context& world, size_type rows, size_type cols,
                                    const Rows& row_of, const Columns& column_of, const Values& values) {
        detail::sparse_pattern pattern;
        std::vector<T> entries;
        world_of(world)->attempt([&] {
            const std::span<const T> given = values;
            pattern = detail::pattern_of<detail::range_value<Rows>, detail::range_value<Columns>>(
                rows, cols, row_of, column_of, given.size());
            entries = pattern.entries_from(given);
        });
        return {world, rows, cols, pattern.row_starts, pattern.columns, entries};
    }

    // There is no move, which would leave a matrix without a size.
    csr_matrix(const csr_matrix&) = default;
    csr_matrix& operator=(const csr_matrix&) = default;

    size_type rows() const noexcept { return parts_->rows; }
    size_type cols() const noexcept { return parts_->cols; }
    /// Of all ranks together.
    size_type nonzeros() const noexcept { return parts_->nonzeros; }
    mpi::context context() const { return mpi::context(parts_->owner); }

    template <device_value E>
    detail::node_expression<detail::ranks::product_tag<T>, E, detail::ranks::product_setting<T>> operator*(
        const E& e) const {
        return detail::make_node<detail::ranks::product_tag<T>>(
            e, detail::ranks::product_setting<T>{{}, parts_});
    }

    /// Of a square matrix.
    vector<T> diagonal() const {
        parts_->owner->insist_together([&] {
            if (rows() != cols())
                throw unsupported_error("vexlite: across ranks only a square matrix gives its diagonal");
        });
        vector<T> made(context(), rows());
        parts_->owner->attempt([&] { made.local() = parts_->square().diagonal(); });
        made.held()->is_lost = parts_->owner->has_failed();
        return made;
    }

private:
    detail::handle<const detail::ranks::split_matrix<T>> parts_;
};

template <index_range Starts, index_range Columns, class Values>
csr_matrix(const context&, std::size_t, std::size_t, const Starts&, const Columns&, const Values&)
    -> csr_matrix<detail::range_value<Values>>;

}  // namespace vexlite::mpi
