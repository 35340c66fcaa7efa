#include <algorithm>
#include <numeric>
#include <random>

#include "common.hpp"

BOOST_AUTO_TEST_SUITE(assembly)

using namespace sparse;

/// Small integers keep every sum exact. One position repeats more often than one addition takes.
template <class T>
void check_triplets(std::size_t rows, std::size_t cols, std::size_t count) {
    const vx::context& ctx = shared_context();
    auto row_of = random_values<int>(count, 1, 0, static_cast<double>(rows) - 1);
    auto column_of = random_values<long>(count, 2, 0, static_cast<double>(cols) - 1);
    for (std::size_t k = 0; k < count; k += 3) row_of[k] = 1, column_of[k] = k % 2 == 0 ? 1 : column_of[k];
    const auto integers = [](std::size_t size, int seed) {
        const auto whole = random_values<int>(size, seed, -3, 3);
        return std::vector<T>(whole.begin(), whole.end());
    };
    const auto check = [&](const vx::csr_matrix<T>& A, const std::vector<T>& values, bool is_turned) {
        const std::vector<T> x = integers(is_turned ? rows : cols, 3);
        std::vector<T> y(is_turned ? cols : rows), diagonal(std::min(rows, cols));
        for (std::size_t k = 0; k < count; ++k) {
            y[is_turned ? column_of[k] : row_of[k]] += values[k] * x[is_turned ? row_of[k] : column_of[k]];
            if (row_of[k] == column_of[k]) diagonal[row_of[k]] += values[k];
        }
        BOOST_TEST(holds(vx::vector<T>(A * vx::vector<T>(ctx, x)), y));
        BOOST_TEST(holds(A.diagonal(), diagonal));
    };
    const std::vector<T> first = integers(count, 4), second = integers(count, 5);
    const auto A = vx::csr_matrix<T>::from_triplets(ctx, rows, cols, row_of, column_of, first);
    const vx::vector<T> fresh(ctx, second), old(ctx, first);
    const auto B = A.with_values(fresh), C = B.with_values(old), D = C.with_values(fresh);
    check(A, first, false);
    check(B, second, false);
    check(C, first, false);
    check(D.transposed(), second, true);
    check(B.transposed().with_values(old), first, true);
}

BOOST_AUTO_TEST_CASE(triplets_in_any_order_add_up_and_take_new_values) {
    check_triplets<float>(300, 200, 4000);
    check_triplets<float>(40, 50, 60);
    check_triplets<float>(3, 3, 0);
    check_triplets<std::complex<float>>(40, 50, 60);
}

BOOST_AUTO_TEST_CASE(csr_arrays_take_new_values_without_new_memory) {
    const vx::context& ctx = shared_context();
    vx::csr_matrix<float> A(ctx, 2, 2, {0, 3, 4}, {1, 0, 0, 1}, {1, 2, 3, 4});
    BOOST_TEST(holds(A.diagonal(), {5, 4}));
    const vx::vector<float> values(ctx, {10, 20, 30, 40});
    const auto renew = [&](float factor) { A = A.with_values(factor * values); };
    renew(1), renew(2);
    const auto allocations = ctx.stats().allocations;
    renew(3), renew(4), renew(5);
    BOOST_TEST(ctx.stats().allocations == allocations);
    BOOST_TEST(holds(A.transposed().diagonal(), {250, 200}));
    BOOST_TEST(throws<vx::size_error>([&] { A.with_values(values.slice(0, 3)); }, {"4 values", "3 new"}));
}

BOOST_AUTO_TEST_CASE(bad_triplets_are_named) {
    const auto make = [](const std::vector<int>& rows, const std::vector<int>& columns) {
        return vx::csr_matrix<float>::from_triplets(shared_context(), 2, 3, rows, columns, {1, 2});
    };
    BOOST_TEST(make({1, 1}, {2, 2}).nonzeros() == 1U);
    BOOST_TEST(throws<vx::argument_error>([&] { make({0, 2}, {0, 0}); }, {"triplet 1", "(2, 0)"}));
    BOOST_TEST(throws<vx::argument_error>([&] { make({0, 0}, {-1, 0}); }, {"triplet 0", "(0, -1)"}));
    BOOST_TEST(throws<vx::size_error>([&] { make({0}, {0, 0}); }, {"1 rows", "2 values"}));
}

BOOST_AUTO_TEST_SUITE_END()
