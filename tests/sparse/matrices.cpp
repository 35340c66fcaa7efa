#include <array>
#include <limits>

#include "common.hpp"

BOOST_AUTO_TEST_SUITE(matrices)

using namespace sparse;

BOOST_AUTO_TEST_CASE(a_small_product_gives_the_values_worked_out_by_hand) {
    const vx::context& ctx = shared_context();
    const vx::vector<float> x(ctx, {1, 10, 100, 1000});
    const vx::csr_matrix<float> A(ctx, 3, 4, {0, 2, 2, 5}, {3, 0, 1, 2, 1}, {1, 2, 3, 4, 5});
    BOOST_TEST((A.rows() == 3 && A.cols() == 4 && A.nonzeros() == 5));
    BOOST_TEST(holds(vx::vector<float>(A * x), {1002, 0, 480}));

    const std::uint8_t starts[] = {0, 1};
    const vx::csr_matrix B(ctx, 1, 4, starts, std::array<std::size_t, 1>{2}, std::vector<float>{3});
    BOOST_TEST(holds(vx::vector<float>(B * x), {300}));
}

BOOST_AUTO_TEST_CASE(matrices_without_rows_columns_or_entries_are_right) {
    const auto none = [](std::size_t) { return 0; };
    for (const std::size_t rows : {0, 1, 70}) {
        for (const std::size_t cols : {0, 3})
            BOOST_TEST(product_is_right(shared_context(), random_matrix<float>(rows, cols, none)));
    }
}

BOOST_AUTO_TEST_CASE(every_number_of_rows_around_a_block_is_right) {
    for (const std::size_t block : {2, 8, 32, 128, 1024, 8192}) {
        for (const std::size_t rows : {block - 1, block, block + 1}) {
            if (rows > 200 && is_interpreted(shared_context())) continue;
            for (const auto lengths : {five_each, slowly_changing, uneven})
                BOOST_TEST(product_is_right(shared_context(), random_matrix<float>(rows, 97, lengths)), rows);
        }
    }
}

BOOST_AUTO_TEST_CASE(every_length_of_row_around_a_piece_or_a_round_is_right) {
    for (const std::size_t piece : {16, 32, 64, 128, 256, 1024, 4096, 65536, 262144, 1048576}) {
        if (piece > 5000 && is_interpreted(shared_context())) continue;
        const auto lengths = [&](std::size_t row) { return row < 3 ? piece - 1 + row : 1; };
        BOOST_TEST(product_is_right(shared_context(), random_matrix<float>(40, 50, lengths)), piece);
    }
}

BOOST_AUTO_TEST_CASE(columns_around_the_reach_of_16_bits_are_right) {
    for (const int distance : {32767, 32768}) {
        const std::size_t far = distance + 1;
        BOOST_TEST(product_is_right<float>(shared_context(), {1, far, {0, 1}, {distance}, {0}}));
        if (is_interpreted(shared_context())) continue;
        host_matrix<float> tall = {far, 1, std::vector<int>(far), {0}, {0}};
        tall.row_starts.push_back(1);
        BOOST_TEST(product_is_right(shared_context(), tall));
    }
}

BOOST_AUTO_TEST_CASE(an_infinity_reaches_only_the_rows_that_name_it) {
    for (const auto lengths : {slowly_changing, uneven}) {
        auto matrix = random_matrix<float>(300, 400, lengths);
        std::ranges::fill(matrix.values, 1.0F);
        std::vector<float> x(400, 1);
        x[0] = std::numeric_limits<float>::infinity();
        const auto expected = [&](std::size_t row) {
            const auto first = matrix.columns.begin() + matrix.row_starts[row];
            return std::count(first, first + lengths(row), 0) > 0 ? x[0] : static_cast<float>(lengths(row));
        };
        const vx::vector<float> y = matrix.on(shared_context()) * vx::vector<float>(shared_context(), x);
        BOOST_TEST(support::matches(y, 300, expected));
    }
}

BOOST_AUTO_TEST_CASE(the_operand_may_be_the_target_and_every_run_gives_the_same_bits) {
    for (const auto lengths : {five_each, uneven}) {
        const auto matrix = random_matrix<float>(203, 203, lengths);
        const auto start = random_values<float>(203, 1);
        const auto A = matrix.on(shared_context());
        vx::vector<float> z(shared_context(), start);
        z = A * z;
        BOOST_TEST(holds(z, matrix * widened(start), 2e-5));
        const std::vector<float> first = z.to_host();
        vx::copy(start, z);
        z = A * z;
        BOOST_TEST(holds(z, first));
    }
}

BOOST_AUTO_TEST_CASE(products_are_operands_of_expressions_views_and_each_other) {
    const vx::context& ctx = shared_context();
    for (const auto lengths : {five_each, uneven}) {
        const auto matrix = random_matrix<int>(101, 101, lengths);
        const auto start = random_values<int>(203, 1, -3, 3);
        exact_values odd;
        for (std::size_t i = 1; i < start.size(); i += 2) odd.emplace_back(start[i]);
        vx::vector<int> x(ctx, start);
        // The expression outlives the matrix.
        const auto product = matrix.on(ctx) * x.slice(1, 203, 2);
        const exact_values twice = matrix * (matrix * odd);

        x.slice(100, 201) -= 2 * vx::reverse(matrix.on(ctx) * product);
        exact_values expected = widened(start);
        for (std::size_t i = 0; i < 101; ++i) expected[100 + i] -= 2.0L * twice[100 - i];
        BOOST_TEST(holds(x, expected));
    }
}

BOOST_AUTO_TEST_CASE(a_product_and_its_dot_take_one_pass) {
    const vx::context& ctx = shared_context();
    for (const auto lengths : {five_each, uneven}) {
        const auto matrix = random_matrix<float>(150, 150, lengths);
        const auto start = random_values<float>(150, 1);
        const auto A = matrix.on(ctx);
        const vx::vector<float> p(ctx, start);
        vx::vector<float> q(ctx, 150);
        vx::scalar<float> pq(ctx);
        const auto launches = [&] { return ctx.stats().launches; };
        const auto at_first = launches();
        pq = vx::dot_of(p, p);
        const auto before = launches();
        vx::tie(q, pq) = std::tuple(A * p, vx::dot_of(p, A * p));
        // Uneven rows add their pieces and one round of additions.
        BOOST_TEST(launches() - before == before - at_first + (lengths == uneven ? 2U : 0U));

        const exact_values expected = matrix * widened(start);
        exact dot = 0;
        for (std::size_t i = 0; i < 150; ++i) dot += expected[i] * support::widen(start[i]);
        BOOST_TEST(holds(q, expected, 2e-5));
        BOOST_TEST(support::close(pq.get(), dot, 1e-4));
    }
}

BOOST_AUTO_TEST_CASE(real_and_complex_values_mix) {
    using cfloat = std::complex<float>;
    const vx::context& ctx = shared_context();
    BOOST_TEST((product_is_right<float, cfloat>(ctx, random_matrix<float>(70, 60, five_each))));
    const auto matrix = random_matrix<cfloat>(70, 60, uneven);
    const auto x = random_values<cfloat>(60, 1);
    BOOST_TEST(
        holds(vx::vector<cfloat>(matrix.on(ctx) * vx::vector<cfloat>(ctx, x)), matrix * widened(x), 2e-5));
}

BOOST_AUTO_TEST_CASE(malformed_arrays_are_refused_with_the_row_named) {
    const auto make = [](std::size_t rows, const std::vector<int>& starts, const std::vector<int>& columns) {
        return [=] { vx::csr_matrix<float>(shared_context(), rows, 4, starts, columns, {1, 2, 3}); };
    };
    using vx::argument_error;
    BOOST_TEST(throws<argument_error>(make(3, {0, 1, 1, 3}, {0, 1, 4}), {"row 2 ", "column 4 ", "below 4"}));
    BOOST_TEST(throws<argument_error>(make(3, {0, 1, 2, 3}, {0, -1, 2}), {"row 1 ", "column -1 "}));
    BOOST_TEST(throws<argument_error>(make(3, {1, 2, 3, 4}, {1, 2, 3}), {"row 0 ", "count from 0"}));
    BOOST_TEST(throws<argument_error>(make(3, {0, 2, 1, 3}, {0, 1, 2}), {"row 1 ", "decrease"}));
    BOOST_TEST(throws<argument_error>(make(3, {0, -1, 1, 3}, {0, 1, 2}), {"row 0 ", "-1"}));
    BOOST_TEST(throws<argument_error>(make(3, {0, 1, 9, 3}, {0, 1, 2}), {"row 1 ", "9", "3 entries"}));
    BOOST_TEST(throws<argument_error>(make(3, {0, 1, 2, 2}, {0, 1, 2}), {"row 2 ", "3 entries"}));
    BOOST_TEST(throws<vx::size_error>(make(3, {0, 1, 3}, {0, 1, 2}), {"needs 4 row starts", "not 3"}));
    BOOST_TEST(throws<vx::size_error>(make(3, {0, 1, 2, 3}, {0, 1}), {"2 columns", "3 values"}));
    BOOST_TEST(throws<vx::size_error>(make(0, {0}, {0, 1, 2}), {"0 rows", "3 entries"}));
    BOOST_TEST(throws<vx::size_error>(make(-1, {}, {0, 1, 2}), {"limit of 2147483647"}));
}

BOOST_AUTO_TEST_CASE(operands_of_another_size_or_context_are_refused) {
    const auto A = random_matrix<float>(3, 4, five_each).on(shared_context());
    vx::vector<float> three(shared_context(), 3, 1);
    vx::vector<float> four(shared_context(), 4, 1);
    BOOST_TEST(throws<vx::size_error>([&] { three = A * three; }, {"3 by 4", "not 3"}));
    BOOST_TEST(throws<vx::size_error>([&] { four = A * four; }, {"4 and 3"}));
    BOOST_TEST(throws<vx::argument_error>([&] { three = A * vx::vector<float>(vx::context(), 4); },
                                          {"two contexts"}));
    BOOST_TEST(holds(three, {1, 1, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
