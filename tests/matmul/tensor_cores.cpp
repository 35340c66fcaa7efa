// Products that are large enough for tensor cores. Other devices must give the same answers.

#include "matmul/common.hpp"
#include "matmul/tensor_model.hpp"

namespace products {
namespace {

template <class T>
void check_orders(on_device& device, sizes of, std::initializer_list<int> orders, double tolerance,
                  const vx::matmul_options& options = {}) {
    for (const int order : orders) {
        vx::array<T> a = device.random<T>({of.m, of.k}), b = device.random<T>({of.k, of.n});
        BOOST_TEST(multiplies(laid_out(a, order % 2 == 1), laid_out(b, order > 1), tolerance, options),
                   "order " << order);
    }
}

constexpr vx::matmul_options tf32 = {.precision = vx::matmul_precision::tf32};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(tensor_cores, on_device)

BOOST_AUTO_TEST_CASE_TEMPLATE(aligned_and_ragged, T,
                              decltype(std::tuple<float, double, vx::half, vx::bfloat16>())) {
    const double tolerance = sizeof(T) == 8 ? 2e-15 : 1e-6;
    if (!ctx.device().is_gpu()) return check_orders<T>(*this, {72, 136, 80}, {0}, tolerance);
    for (const sizes of : {sizes{200, 328, 136}, {201, 333, 135}})
        check_orders<T>(*this, of, {0, 1, 2, 3}, tolerance);
    check_orders<T>(*this, {2040, 392, 2040}, {0}, tolerance);
    check_orders<T>(*this, {64, 20000, 64}, {3}, tolerance);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(backward_and_computed_factors, T,
                              decltype(std::tuple<float, double, vx::half>())) {
    const double tolerance = sizeof(T) == 8 ? 2e-15 : 1e-6;
    const vx::array<T> a = random<T>({72, 200}), b = random<T>({200, 80});
    const auto backward = [](const auto& x) { return x(range({}, {}, -1)); };
    BOOST_TEST(multiplies(backward(a), backward(b), tolerance));
    // Beyond the edges the factors are zero, and not what their expressions make of zero.
    BOOST_TEST(is_product(vx::matmul(a + 1, 2 - b), vx::array(a + 1), vx::array(2 - b), tolerance));
}

BOOST_AUTO_TEST_CASE(precision_is_lowered_only_when_asked) {
    // Positive terms show a bias, which terms of both signs would hide.
    const vx::array<float> a = random<float>({256, 512}, 0.5, 1), b = random<float>({512, 256}, 0.5, 1);
    BOOST_TEST(multiplies(a, b, 2e-6));
    BOOST_TEST(multiplies(a, b, 1e-4, tf32));
}

BOOST_AUTO_TEST_CASE(the_ends_of_the_range_come_out_as_from_plain_sums) {
    const float inf = std::numeric_limits<float>::infinity();
    vx::array<float> a = random<float>({200, 160}), b = random<float>({160, 200});
    BOOST_TEST(multiplies(vx::array<float>(a * 0x1p-120F), vx::array<float>(b * 0x1p120F), 1e-6));
    BOOST_TEST(multiplies(vx::array<float>(a * 0x1p-60F), vx::array<float>(b * 0x1p-55F), 1e-6));
    a.set({3, 5}, inf);
    a.set({70, 0}, std::numeric_limits<float>::max());
    b.set({9, 130}, std::numeric_limits<float>::quiet_NaN());
    b.set({5, 7}, 0);
    BOOST_TEST(multiplies(a, b, 1e-6));
}

BOOST_AUTO_TEST_SUITE_END()

// Oclgrind also finds any race and any read outside a buffer.
BOOST_AUTO_TEST_CASE(modelled_tensor_cores, *boost::unit_test::disabled()) {
    on_device device = {vx::context({.shape = vx::kernel_shape::gpu})};
    device.ctx.add_shim({.name = "modelled-tensor-cores", .rewrite = with_modelled_instructions});
    const auto check = [&]<class T>(T /*type*/, sizes of, bool by_columns, double tolerance, float scale = 1,
                                    const vx::matmul_options& options = {}) {
        vx::array<T> a = device.random<T>({of.m, of.k}, -scale, scale),
                     b = device.random<T>({of.k, of.n}, -1 / scale, 1 / scale);
        const auto left = laid_out(a, by_columns), right = laid_out(b, by_columns);
        const int builds = modelled_builds;
        claim_tensor_cores(device.ctx);
        BOOST_TEST(multiplies(left, right, tolerance, options));
        BOOST_TEST((modelled_builds > builds || scale != 1));
    };
    check(vx::half(), {40, 136, 48}, false, 1e-6);
    check(vx::bfloat16(), {35, 129, 37}, true, 1e-6);
    check(0.0F, {35, 129, 37}, true, 1e-3, 1, tf32);
    check(0.0, {34, 130, 36}, false, 2e-15);
    check(0.0F, {36, 132, 40}, false, 1e-6);
    check(0.0F, {36, 132, 40}, false, 1e-6, 0x1p-120F);

    const vx::array<float> a = device.random<float>({36, 132}), b = device.random<float>({132, 40}),
                           moved = a + 1;
    const int builds = modelled_builds;
    claim_tensor_cores(device.ctx);
    BOOST_TEST(is_product(vx::matmul(a + 1, b, tf32), moved, b, 1e-3));
    BOOST_TEST(modelled_builds > builds);
}

}  // namespace products
