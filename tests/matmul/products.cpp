// matmul and tensordot against sums in long double.

#include "matmul/common.hpp"

namespace products {

BOOST_FIXTURE_TEST_SUITE(matrices, on_device)

BOOST_AUTO_TEST_CASE(every_kernel_on_a_few_sizes, PORTABLE) {
    for (const auto [m, k, n] : {sizes{20, 24, 36}, {19, 21, 17}, {6, 300, 1}, {1, 300, 8}, {3, 2, 3}})
        BOOST_TEST(multiplies(random<float>({m, k}), random<float>({k, n}), 1e-6));
    vx::array<float> a = random<float>({20, 24}), b = random<float>({24, 20});
    BOOST_TEST(multiplies(laid_out(a, true), laid_out(b, true), 1e-6));
    BOOST_TEST(multiplies(random<double>({17, 9}), random<double>({9, 18}), 1e-13));
    BOOST_TEST(multiplies(random<std::complex<float>>({17, 9}), random<std::complex<float>>({9, 18}), 1e-6));
    BOOST_TEST(multiplies(random<vx::half>({20, 8}), random<vx::half>({8, 16}), 1e-6));
}

BOOST_AUTO_TEST_CASE(deep_sums_keep_within_a_loop_budget, PORTABLE) {
    BOOST_TEST(multiplies(random<float>({1, sorting::is_interpreted() ? 20000 : 1200000}),
                          random<float>({sorting::is_interpreted() ? 20000 : 1200000, 1}), 1e-6));
    const std::size_t k = sorting::is_interpreted() ? 600 : 70001;
    BOOST_TEST(multiplies(random<float>({17, k}), random<float>({k, 17}), 1e-6));
}

BOOST_AUTO_TEST_CASE(sizes_and_orders) {
    for (const auto [m, k, n] : {sizes{1, 1, 1},
                                 {5, 1, 7},
                                 {64, 64, 64},
                                 {129, 131, 127},
                                 {300, 520, 272},
                                 {1, 1000, 333},
                                 {333, 1000, 1},
                                 {1024, 1024, 1},
                                 {1, 1024, 1024},
                                 {2000, 3, 3},
                                 {3, 5000, 4},
                                 {40, 30000, 48}}) {
        for (const int order : {0, 1, 2, 3}) {
            // Each order is a build, so the mixed ones take two of the sizes.
            if (order % 3 != 0 && m != 129 && m != 300) continue;
            vx::array<float> a = random<float>({m, k}), b = random<float>({k, n});
            BOOST_TEST(multiplies(laid_out(a, order % 2 == 1), laid_out(b, order > 1), 1e-6));
        }
    }
}

BOOST_AUTO_TEST_CASE(element_types) {
    for (const auto [m, k, n] : {sizes{72, 136, 80}, {9, 100, 1}}) {
        using cdouble = std::complex<double>;
        BOOST_TEST(multiplies(random<double>({m, k}), random<double>({k, n}), 2e-15));
        BOOST_TEST(multiplies(random<cdouble>({m, k}), random<cdouble>({k, n}), 2e-15));
        BOOST_TEST(multiplies(random<std::complex<float>>({m, k}), random<float>({k, n}), 1e-6));
        BOOST_TEST(
            multiplies(random<std::int8_t>({m, k}, -128, 127), random<std::int8_t>({k, n}, -128, 127), 0));
        BOOST_TEST(
            multiplies(random<std::int64_t>({m, k}, -1e8, 1e8), random<std::int64_t>({k, n}, -1e8, 1e8), 0));
        BOOST_TEST(multiplies(random<vx::bfloat16>({m, k}), random<vx::bfloat16>({k, n}), 1e-6));
    }
    const vx::array<bool> edges(ctx, {2, 2}, {true, true, false, true});
    BOOST_TEST(vx::array<int>(vx::matmul(edges, edges)).to_host() == (std::vector{1, 2, 0, 1}));
    const vx::vector<int> large(ctx, {1 << 30, 1 << 30}), two(ctx, {3, 2});
    BOOST_TEST(vx::array<int>(vx::matmul(large, two)).at({}) == 1 << 30);
}

BOOST_AUTO_TEST_CASE(vectors_batches_and_empty_factors) {
    const vx::array<float> a = random<float>({3, 4});
    const vx::vector<float> x = vx::flatten(random<float>({4})), y = vx::matmul(a, x);
    BOOST_TEST(is_product(y, a, vx::reshape(x, {4, 1}), 1e-6));
    BOOST_TEST(is_product(vx::matmul(y, a), vx::reshape(y, {1, 3}), a, 1e-6));
    BOOST_TEST(vx::matmul(y, a).shape() == (vx::extents{4}));
    BOOST_TEST(vx::matmul(x, x).rank() == 0U);

    for (const std::size_t n : {4, 33}) {
        const vx::array<float> left = random<float>({5, 1, n, n + 1}), right = random<float>({3, n + 1, n});
        const auto all = [&](const vx::array<float>& factor) {
            return vx::broadcast_to(factor, {5, 3, factor.shape().end()[-2], factor.shape().back()});
        };
        BOOST_TEST(vx::matmul(left, right).shape() == (vx::extents{5, 3, n, n}));
        BOOST_TEST(is_product(vx::matmul(left, right), all(left), all(right), 1e-6));
        BOOST_TEST(is_product(vx::matmul(left, right(0)), vx::reshape(left, {5 * n, n + 1}), right(0), 1e-6));
    }

    for (const auto [m, k, n] : {sizes{0, 3, 2}, {2, 3, 0}, {2, 0, 3}, {40, 0, 40}}) {
        const vx::array<float> c = vx::matmul(random<float>({m, k}), random<float>({k, n}));
        BOOST_TEST(c.shape() == (vx::extents{m, n}));
        BOOST_TEST(c.to_host() == std::vector<float>(m * n));
    }
}

BOOST_AUTO_TEST_CASE(views_and_expressions_are_read_where_they_lie) {
    const vx::array<float> a = random<float>({90, 140}), b = random<float>({140, 80}),
                           bias = random<float>({80});
    const std::uint64_t before = ctx.stats().launches;
    const vx::array<float> c = max(vx::matmul(2 * a + 1, abs(b)) + bias, 0);
    BOOST_TEST(ctx.stats().launches == before + 1);
    const vx::array<float> plain = vx::matmul(vx::array<float>(2 * a + 1), vx::array<float>(abs(b)));
    BOOST_TEST(vx::max(abs(c - max(plain + bias, 0))) < 1e-4F);

    BOOST_TEST(multiplies(a(range(1, -1, 2), range({}, {}, -1)), b(range(), range(3, {}, 2)), 1e-6));
    BOOST_TEST(multiplies(vx::transpose(b + 1), conj(vx::transpose(a)), 1e-6));
    BOOST_TEST(multiplies(sin(a), vx::matmul(b, vx::transpose(b)), 1e-6));
    BOOST_TEST(multiplies(vx::reshape(vx::transpose(a), {90, 140}), vx::broadcast_to(bias, {140, 80}), 1e-6));
    vx::array<float> turned = vx::zeros<float>(ctx, {80, 90});
    vx::transpose(turned) = vx::matmul(a, b);
    BOOST_TEST(is_product(vx::transpose(turned), a, b, 1e-6));
}

BOOST_AUTO_TEST_CASE(the_target_may_be_a_factor) {
    const vx::array<float> start = random<float>({300, 300});
    vx::array<float> a = start;
    for (int repeat = 0; repeat < 2; ++repeat) {
        const vx::array<float> old = a;
        a = vx::matmul(a, a);
        BOOST_TEST(is_product(a, old, old, 1e-6));
    }
    a = 1;
    a -= vx::matmul(start, start);
    BOOST_TEST(is_product(1 - a, start, start, 2e-6));
}

BOOST_AUTO_TEST_CASE(new_sizes_build_nothing_and_bits_repeat) {
    const auto product = [&](std::size_t m, std::size_t k) {
        seed = 0;
        return vx::array<float>(vx::matmul(random<float>({m, k}), random<float>({k, m}))).to_host();
    };
    const std::vector<float> first = product(48, 200000);
    const std::uint64_t builds = ctx.stats().source_builds;
    BOOST_TEST(product(48, 200000) == first);
    product(64, 180000);
    BOOST_TEST(ctx.stats().source_builds == builds);
}

BOOST_AUTO_TEST_CASE(tensors) {
    const vx::array<float> a = random<float>({3, 4, 5}), b = random<float>({4, 3, 2});
    const vx::array<float> c = vx::tensordot(a, b, {1, 0}, {0, 1});
    BOOST_TEST(c.shape() == (vx::extents{5, 2}));
    const std::vector<float> x = a.to_host(), y = b.to_host();
    const auto expected = [&](std::size_t at) {
        long double sum = 0;
        for (std::size_t i = 0; i < 3; ++i)
            for (std::size_t j = 0; j < 4; ++j)
                sum += static_cast<long double>(x[(i * 4 + j) * 5 + at / 2]) * y[(j * 3 + i) * 2 + at % 2];
        return sum;
    };
    BOOST_TEST(support::matches(c.to_host(), expected, 1e-6));
    BOOST_TEST(vx::tensordot(a, vx::transpose(a), 1).shape() == (vx::extents{3, 4, 4, 3}));
    BOOST_TEST(is_product(vx::tensordot(a, b, 0), vx::reshape(a, {60, 1}), vx::reshape(b, {1, 24}), 1e-7));
    BOOST_TEST(throws<vx::size_error>([&] { vx::tensordot(a, b); }, {"{4, 5}", "{4, 3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::tensordot(a, b, {3}, {0}); }, {"axis 3"}));
}

BOOST_AUTO_TEST_CASE(refusals) {
    const vx::array<float> a = random<float>({2, 3});
    BOOST_TEST(throws<vx::size_error>([&] { vx::matmul(a, a); }, {"{2, 3} and {2, 3}"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::matmul(a(0, 0), a); }, {"needs an axis"}));
    BOOST_TEST(throws<vx::size_error>(
        [&] {
            vx::matmul(random<float>({2, 1, 1}), random<float>({3, 1, 1}));
        },
        {"broadcast"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace products
