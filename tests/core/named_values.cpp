// Values that a statement mentions several times.

#include <cmath>
#include <string>
#include <utility>

#include "common.hpp"

/// A context of its own, which keeps the last source that it built.
struct watched_context {
    watched_context() {
        ctx.add_shim(
            {.name = "watch", .rewrite = [this](std::string text) { return source = std::move(text); }});
    }

    std::size_t count_of(std::string_view part) const {
        std::size_t count = 0;
        for (auto at = source.find(part); at != std::string::npos; at = source.find(part, at + 1)) ++count;
        return count;
    }

    /// Without the target.
    std::size_t computed_nodes() const { return count_of("(x) x\n") - 1; }

    std::string source;
    vx::context ctx;
};

namespace {

template <int Doublings>
auto written_out(const vx::vector<double>& x, const double& factor) {
    if constexpr (Doublings == 0) {
        return factor * x;
    } else {
        return written_out<Doublings - 1>(x, factor) + written_out<Doublings - 1>(x, factor);
    }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(named_values, watched_context)

BOOST_AUTO_TEST_CASE(are_passed_and_computed_once) {
    const sample<float> x(ctx, 1003, 1);
    const auto t = exp(sin(0.7F * x));
    const vx::vector<float> y = t * t * t + t * t + t;
    BOOST_TEST(matches(
        y, 1003,
        [&](std::size_t i) {
            const long double v = std::exp(std::sin(0.7F * x[i]));
            return v * v * v + v * v + v;
        },
        1e-5));
    // The five nodes of t, two products and two sums.
    BOOST_TEST(computed_nodes() == 9U);
    BOOST_TEST(count_of("const vx_stored_float a") == 1U);
    BOOST_TEST(count_of("vx_stored_float* vx_restrict x") == 2U);
}

BOOST_AUTO_TEST_CASE(equal_scalars_do_not_change_the_kernel) {
    const sample<float> x(ctx, 67, 2);
    vx::vector<float> y(ctx, 67);
    const auto scaled = [&](float factor) { return factor * x; };
    for (const std::pair<float, float>& factors : {std::pair{2.0F, 2.0F}, {2.0F, 3.0F}, {5.0F, 5.0F}}) {
        y = scaled(factors.first) - 2 * scaled(factors.second);
        BOOST_TEST(matches(
            y, 67, [&](std::size_t i) { return (factors.first - 2 * factors.second) * x[i]; }, 1e-5));
    }
    BOOST_TEST(ctx.stats().source_builds + ctx.stats().cache_loads == 1U);
}

BOOST_AUTO_TEST_CASE(one_statement_serves_shared_and_distinct_values) {
    const sample<float> x(ctx, 67, 3);
    vx::vector<float> y(ctx, 67);
    const auto a = 2.0F * x, b = 3.0F * x;
    for (const bool is_shared : {true, true, false, true, false}) {
        y = a + (is_shared ? a : b);
        BOOST_TEST(matches(
            y, 67, [&](std::size_t i) { return (is_shared ? 4 : 5) * x[i]; }, 1e-6));
    }
}

BOOST_AUTO_TEST_CASE(other_positions_are_other_values) {
    const sample<float> x(ctx, 67, 4);
    const vx::vector<int> order = 66 - vx::element_index(ctx, 67);
    const auto t = 3 * x.slice(0, 67) + vx::cast<float>(vx::element_index());
    const vx::vector<float> y = t + 2 * vx::reverse(t) + 4 * vx::gather(t, order) +
                                8 * vx::gather(t, 66 - order) + vx::gather(t, order);
    const auto at = [&](std::size_t i) { return 3 * x[i] + i; };
    BOOST_TEST(matches(
        y, 67, [&](std::size_t i) { return 9 * at(i) + 7 * at(66 - i); }, 1e-6));
}

BOOST_AUTO_TEST_CASE(a_named_transform_runs_once) {
    const sample<cfloat> z(ctx, 64, 5);
    const vx::vector<cfloat> spectrum = vx::fft(z);
    const auto t = vx::fft(z);
    const std::uint64_t before = ctx.stats().launches;
    const vx::vector<cfloat> y = t * t + t * t * t;
    BOOST_TEST(ctx.stats().launches - before == 2U);
    const std::vector<cfloat> s = spectrum.to_host();
    BOOST_TEST(matches(
        y, 64, [&](std::size_t i) { return s[i] * s[i] * (1.0F + s[i]); }, 1e-5));
}

BOOST_AUTO_TEST_CASE(mentions_do_not_use_up_the_arguments) {
    const sample<double> x(ctx, 67, 6);
    const vx::vector<double> y = written_out<7>(x, 0.3);
    BOOST_TEST(matches(
        y, 67, [&](std::size_t i) { return 128 * 0.3 * x[i]; }, 1e-14));
}

BOOST_AUTO_TEST_CASE(let_names_a_value_for_several_targets) {
    sample<float> x(ctx, 67, 7), y(ctx, 67, 8);
    vx::scalar<float> largest(ctx);
    vx::tie(x, y, largest) = vx::let(x + y, [&](const auto& sum) {
        return vx::let(sum * x, [&](const auto& product) {
            return std::tuple(sum - product, sum * product, vx::max_of(sum));
        });
    });
    BOOST_TEST(ctx.stats().launches == 1U);
    BOOST_TEST(matches(
        x, 67, [&](std::size_t i) { return (x[i] + y[i]) * (1 - x[i]); }, 1e-6));
    BOOST_TEST(matches(
        y, 67, [&](std::size_t i) { return (x[i] + y[i]) * (x[i] + y[i]) * x[i]; }, 1e-6));
    float expected = -2;
    for (std::size_t i = 0; i < 67; ++i) expected = std::max(expected, x.host[i] + y.host[i]);
    BOOST_TEST(largest.get() == expected);
}

BOOST_AUTO_TEST_CASE(a_whole_let_goes_anywhere_but_its_name_does_not) {
    const sample<float> x(ctx, 67, 9);
    const auto square = vx::let(x + 1, [](const auto& t) { return t * t; });
    vx::vector<float> y = square - 2 * vx::reverse(square) + square;
    BOOST_TEST(matches(
        y, 67, [&](std::size_t i) { return 2 * std::pow(x[i] + 1, 2) - 2 * std::pow(x[66 - i] + 1, 2); },
        1e-5));
    BOOST_TEST(throws<vx::argument_error>(
        [&] { y = vx::let(x + 1, [&](const auto& t) { return vx::reverse(t * x); }); }, {"vx::let"}));
}

BOOST_AUTO_TEST_CASE(views_take_their_sizes_as_arguments) {
    const auto kernels_after = [&](std::initializer_list<std::size_t> extents) {
        for (const std::size_t rows : extents) {
            for (const std::size_t cols : extents) {
                const sample<float> x(ctx, rows * cols, rows + cols);
                const vx::vector<float> y = vx::broadcast(x, {.shape = {cols, rows}, .axes = {1, 0}});
                BOOST_TEST(
                    matches(y, rows * cols, [&](std::size_t i) { return x[i % rows * cols + i / rows]; }));
            }
        }
        return ctx.stats().source_builds + ctx.stats().cache_loads;
    };
    // Short rows and long ones are classes of their own.
    const auto classes = kernels_after({3, 7, 77, 301});
    BOOST_TEST(classes <= 4U);
    BOOST_TEST(kernels_after({5, 11, 45, 99, 333}) == classes);
}

BOOST_AUTO_TEST_SUITE_END()
