#include <algorithm>
#include <cstdlib>
#include <functional>
#include <numeric>

#include <driver_model.hpp>

#include "core/common.hpp"

namespace {

using lines = std::vector<std::vector<std::size_t>>;

/// For each output, the positions that it folds.
lines lines_of(const vx::axis_options& along) {
    const auto rank = static_cast<std::ptrdiff_t>(along.shape.size());
    const auto is_folded = [&](std::ptrdiff_t axis) {
        return along.axes.empty() || std::count(along.axes.begin(), along.axes.end(), axis) > 0 ||
               std::count(along.axes.begin(), along.axes.end(), axis - rank) > 0;
    };
    std::size_t size = 1;
    std::size_t outputs = 1;
    for (std::ptrdiff_t axis = 0; axis < rank; ++axis) {
        size *= along.shape[axis];
        if (!is_folded(axis)) outputs *= along.shape[axis];
    }
    lines all(outputs);
    for (std::size_t i = 0; i < size; ++i) {
        std::size_t output = 0;
        std::size_t inside = size;
        for (std::ptrdiff_t axis = 0; axis < rank; ++axis) {
            inside /= along.shape[axis];
            if (!is_folded(axis)) output = output * along.shape[axis] + i / inside % along.shape[axis];
        }
        all[output].push_back(i);
    }
    return all;
}

std::size_t size_of(const vx::axis_options& along) {
    return std::accumulate(along.shape.begin(), along.shape.end(), std::size_t{1}, std::multiplies<>());
}

template <class Value>
exact total_of(const std::vector<std::size_t>& line, const Value& value) {
    exact total = 0;
    for (const std::size_t i : line) total += support::widen(value(i));
    return total;
}

/// Each element of `got` is `fold` of its line.
template <class E, class Fold>
support::verdict folds(const E& got, const vx::axis_options& along, const Fold& fold, double tolerance = 0) {
    const lines all = lines_of(along);
    using value = std::conditional_t<std::is_same_v<vx::value_type_t<E>, bool>, int, vx::value_type_t<E>>;
    return matches(
        vx::vector<value>(got), all.size(), [&](std::size_t o) { return fold(all[o]); }, tolerance);
}

/// Whole numbers add exactly, so one element that is lost or taken twice shows.
support::verdict sums_exactly(const vx::context& ctx, const vx::axis_options& along) {
    const auto whole = random_values<int>(size_of(along), size_of(along), -9, 9);
    const vx::vector<float> x(ctx, std::vector<float>(whole.begin(), whole.end()));
    const auto value = [&](std::size_t i) { return whole[i]; };
    return folds(vx::sum(x, along), along, [&](const auto& line) { return total_of(line, value); });
}

support::verdict finds_first_maximum(const vx::context& ctx, const vx::axis_options& along) {
    const sample<int> x(ctx, size_of(along), 3, -40, 40);
    return folds(vx::argmax(x, along), along, [&](const auto& line) {
        const auto less = [&](std::size_t a, std::size_t b) { return x[a] < x[b]; };
        return std::max_element(line.begin(), line.end(), less) - line.begin();
    });
}

VEXLITE_FUNCTION(float, counted_up, (float x), float y = 0; for (int i = 0; i < 5000; ++i) y += x; return y;);

}  // namespace

BOOST_FIXTURE_TEST_SUITE(axes, on_device)

BOOST_AUTO_TEST_CASE(either_axis_in_one_pass_or_several, *boost::unit_test::label("portable")) {
    BOOST_TEST(sums_exactly(ctx, {.shape = {37, 64}, .axes = {1}}));
    BOOST_TEST(sums_exactly(ctx, {.shape = {2500, 20}, .axes = {0}}));
    BOOST_TEST(finds_first_maximum(ctx, {.shape = {2, 40003}, .axes = {-1}}));
    BOOST_TEST(finds_first_maximum(ctx, {.shape = {3, 5, 7, 19}, .axes = {0, 2}}));
}

BOOST_AUTO_TEST_CASE(many_short_rows) {
    for (const std::size_t length : {3, 16, 45})
        BOOST_TEST(sums_exactly(ctx, {.shape = {66000, length}, .axes = {1}}), "rows of " << length);
    BOOST_TEST(finds_first_maximum(ctx, {.shape = {2, 66000, 8}, .axes = {0, 2}}));
}

BOOST_AUTO_TEST_CASE(random_shapes) {
    const char* asked = std::getenv("AXES_TEST_ROUNDS");
    const std::size_t lengths[] = {1,  2,  3,  4,   7,   8,   9,    16,   17,   31,
                                   32, 33, 64, 255, 256, 257, 1024, 2049, 70001};
    std::mt19937_64 engine(7);
    for (long round = asked == nullptr ? 6 : std::strtol(asked, nullptr, 10); round > 0;) {
        vx::axis_options along;
        for (auto axis = static_cast<int>(engine() % 4); axis >= 0; --axis) {
            along.shape.push_back(lengths[engine() % std::size(lengths)]);
            if (engine() % 2 == 0) along.axes.push_back(axis);
        }
        if (size_of(along) > 600'000 || size_of(along) == 0) continue;
        BOOST_TEST_INFO("shape " << vx::detail::describe({along.shape.begin(), along.shape.end()}));
        BOOST_TEST((round-- % 2 == 0 ? sums_exactly(ctx, along) : finds_first_maximum(ctx, along)));
    }
}

BOOST_AUTO_TEST_CASE(refused_groups_are_made_smaller) {
    const driver_model::scoped_model model("amd-cpu");
    const vx::context picky({.shape = vx::kernel_shape::gpu});
    const long before = driver_model_launches_refused();
    BOOST_TEST(sums_exactly(picky, {.shape = {300, 12}, .axes = {0}}));
    BOOST_TEST(driver_model_launches_refused() > before);
}

BOOST_AUTO_TEST_CASE(positions_beyond_32_bits, *boost::unit_test::disabled()) {
    constexpr std::int64_t length = (std::int64_t{1} << 32) + 24;
    const auto i = vx::element_index(ctx, 2 * length);
    const vx::vector<std::int64_t> last = vx::argmax(i, {.shape = {2, length}, .axes = {1}});
    BOOST_TEST(holds(last, {length - 1, length - 1}));
    const vx::vector<std::int64_t> odd = vx::sum(i & 1, {.shape = {length / 4, 8}, .axes = {0}});
    BOOST_TEST(matches(odd, 8, [](std::int64_t column) { return column % 2 * (length / 4); }));
}

BOOST_AUTO_TEST_CASE(every_reduction) {
    const vx::axis_options along = {.shape = {3, 11, 16}, .axes = {1}};
    const sample<float> x(ctx, size_of(along), 1, 0.5, 1.5);
    const sample<cfloat> z(ctx, size_of(along), 2);
    const auto of_x = [&](std::size_t i) { return x[i]; };
    const auto by_x = [&](std::size_t a, std::size_t b) { return x[a] < x[b]; };
    const auto large = [&](const auto& line) {
        return total_of(line, [&](std::size_t i) { return int{x[i] > 1.4F}; });
    };

    vx::vector<float> least, greatest, product;
    vx::vector<int> position, some, every, counted;
    vx::tie(least, greatest) = vx::minmax(x, along);
    vx::tie(product, position) = std::tuple(vx::prod(x, along), vx::argmin(x, along));
    vx::tie(some, every, counted) =
        std::tuple(vx::any(x > 1.4F, along), vx::all(!(x > 1.4F), along), vx::count(x > 1.4F, along));
    const lines all = lines_of(along);
    for (std::size_t o = 0; o < all.size(); ++o) {
        const auto [first, last] = std::minmax_element(all[o].begin(), all[o].end(), by_x);
        BOOST_TEST(least.at(o) == x[*first]);
        BOOST_TEST(greatest.at(o) == x[*last]);
        BOOST_TEST(position.at(o) == first - all[o].begin());
        const auto times = [&](long double a, std::size_t i) { return a * x[i]; };
        BOOST_TEST(close(product.at(o), std::accumulate(all[o].begin(), all[o].end(), 1.0L, times), 1e-6));
        BOOST_TEST(close(counted.at(o), large(all[o]), 0));
        BOOST_TEST(some.at(o) == (counted.at(o) > 0));
        BOOST_TEST(every.at(o) == (counted.at(o) == 0));
    }
    const auto dot = [&](const auto& line) {
        return total_of(line, [&](std::size_t i) { return conj(z[i]) * x[i]; });
    };
    BOOST_TEST(folds(vx::dot(z, x, along), along, dot, 1e-6));
    const auto variance = [&](const auto& line) {
        const exact mean = total_of(line, of_x) / 11.0L;
        return total_of(line, [&](std::size_t i) { return std::norm(x[i] - mean); }) / 11.0L;
    };
    BOOST_TEST(folds(vx::variance(x, along), along, variance, 1e-7));
}

BOOST_AUTO_TEST_CASE(variances_are_right_where_the_mean_is_rounded) {
    const vx::vector<float> x(ctx, {16777216, 16777218});
    const auto before = ctx.stats().launches;
    BOOST_TEST(holds(vx::vector(vx::variance(x, {.shape = {2}})), {1}));
    BOOST_TEST(ctx.stats().launches - before <= 3U);
    BOOST_TEST(holds(vx::vector(vx::variance(vx::make_complex(x, x), {.shape = {2}})), {2}));
}

BOOST_AUTO_TEST_CASE(types_follow_the_whole_reductions) {
    const vx::axis_options rows = {.shape = {2, 300}, .axes = {1}};
    const vx::vector<std::int8_t> bytes(ctx, 600, 127);
    BOOST_TEST(holds(vx::vector(vx::sum(bytes, rows)), {38100, 38100}));
    static_assert(yields<std::int64_t, decltype(vx::sum(bytes, rows))>);
    static_assert(yields<double, decltype(vx::mean(bytes, rows))>);
    static_assert(yields<float, decltype(vx::norm(vx::vector<cfloat>(), rows))>);
}

BOOST_AUTO_TEST_CASE(nan_propagates_in_its_own_line) {
    const vx::vector<float> x(ctx, {1, not_a_number, not_a_number, 4, 5, 3});
    const vx::axis_options rows = {.shape = {2, 3}, .axes = {1}};
    vx::vector<float> least;
    vx::vector<int> position;
    vx::tie(least, position) = std::tuple(vx::min(x, rows), vx::argmin(x, rows));
    BOOST_TEST(holds(least, {not_a_number, 3}));
    BOOST_TEST(holds(position, {1, 2}));
}

BOOST_AUTO_TEST_CASE(norms_neither_overflow_nor_underflow, *boost::unit_test::label("portable")) {
    const vx::vector<float> x(ctx, {3e30F, -4e30F, 3e-30F, 4e-30F, 0, 0, infinity, 1, not_a_number, 1});
    const vx::vector<float> scale(ctx, {1e-30F, 1e30F, 1, 1, 1});
    const vx::vector<float> norms = scale * vx::norm(x, {.shape = {5, 2}, .axes = {1}});
    BOOST_TEST(holds(norms, {5, 5, 0, infinity, not_a_number}, 1e-6));
}

BOOST_AUTO_TEST_CASE(norms_of_doubles_do_not_overflow) {
    const vx::vector<double> x(ctx, {3e300, 4e300, 0, 0});
    BOOST_TEST(holds(vx::vector(vx::norm(x, {.shape = {2, 2}, .axes = {1}})), {5e300, 0}, 1e-15));
}

BOOST_AUTO_TEST_CASE(long_sums_are_accurate_and_need_no_temporary) {
    constexpr std::size_t length = 10'000'000;
    const auto tenths = vx::cast<float>(vx::element_index(ctx, 2 * length) >= 0) * 0.1F;
    ctx.release_scratch();
    const long before = driver_model_bytes_live();
    const vx::vector<float> rows = vx::sum(tenths, {.shape = {2, length}, .axes = {1}});
    const vx::vector<float> columns = vx::sum(tenths, {.shape = {length, 2}, .axes = {0}});
    BOOST_TEST(driver_model_bytes_live() - before < 200'000);
    BOOST_TEST(holds(rows, {1e6F, 1e6F}, 2e-7));
    BOOST_TEST(holds(columns, {1e6F, 1e6F}, 2e-7));
}

BOOST_AUTO_TEST_CASE(the_rest_of_the_statement_shares_the_kernel) {
    const vx::axis_options columns = {.shape = {5, 21}, .axes = {0}};
    const sample<float> x(ctx, 105, 4);
    sample<float> y(ctx, 21, 5);
    const auto before = ctx.stats().launches;
    y += 2 * vx::sum(x * x, columns);
    BOOST_TEST(ctx.stats().launches - before == 1U);
    const auto squares = [&](std::size_t i) { return x[i] * x[i]; };
    BOOST_TEST(folds(
        y, columns, [&](const auto& line) { return y[line[0]] + 2.0L * total_of(line, squares); }, 1e-6));
}

BOOST_AUTO_TEST_CASE(equal_reductions_run_once_and_unequal_ones_apart) {
    const vx::vector<float> x(ctx, {1, 2, 3, 4});
    const auto product = [&](float factor, std::ptrdiff_t axis) {
        return vx::vector<float>(vx::sum(x * 1.0F, {.shape = {2, 2}, .axes = {1}}) *
                                 vx::sum(x * factor, {.shape = {2, 2}, .axes = {axis}}));
    };
    const auto before = ctx.stats().launches;
    BOOST_TEST(holds(product(1, 1), {9, 49}));
    BOOST_TEST(ctx.stats().launches - before == 2U);
    BOOST_TEST(holds(product(2, 1), {18, 98}));
    BOOST_TEST(holds(product(1, 0), {12, 42}));
}

BOOST_AUTO_TEST_CASE(targets_may_overlap_the_operand) {
    const vx::axis_options rows = {.shape = {40, 50}, .axes = {1}};
    const lines all = lines_of(rows);
    sample<float> x(ctx, 2000, 6);
    const auto row_sum = [&](std::size_t row) {
        return total_of(all[row], [&](std::size_t i) { return x[i]; });
    };
    x.slice(1960, 2000) = vx::sum(x, rows);
    BOOST_TEST(matches(
        x, 2000, [&](std::size_t i) { return i < 1960 ? x[i] : row_sum(i - 1960); }, 1e-6));
    vx::copy(x.host, x);
    x -= vx::broadcast(vx::mean(x, rows), {.shape = rows.shape, .axes = {0}});
    BOOST_TEST(matches(
        x, 2000, [&](std::size_t i) { return x[i] - row_sum(i / 50) / 50.0L; }, 1e-6));
}

BOOST_AUTO_TEST_CASE(transforms_and_reductions_nest) {
    const sample<float> x(ctx, 48, 7);
    const vx::fft_options rows = {.shape = {3, 16}, .axes = {1}};
    // The mean of a spectrum is the signal's first value.
    const vx::vector<cfloat> firsts = vx::mean(vx::fft(x, rows), {.shape = {3, 16}, .axes = {1}});
    BOOST_TEST(matches(
        firsts, 3, [&](std::size_t row) { return x[16 * row]; }, 1e-6));
    const vx::vector<cfloat> spectrum = vx::fft(vx::sum(x, {.shape = {3, 16}, .axes = {0}}));
    BOOST_TEST(close(spectrum.at(0), std::accumulate(x.host.begin(), x.host.end(), 0.0L), 1e-6));
}

BOOST_AUTO_TEST_CASE(broadcasts_transpose_and_multiply_matrices, *boost::unit_test::label("portable")) {
    constexpr std::size_t rows = 5;
    constexpr std::size_t inner = 7;
    for (const std::size_t columns : {16, 19}) {
        sample<float> a(ctx, rows * inner, 8);
        const sample<float> b(ctx, inner * columns, 9);
        const std::vector<std::size_t> shape = {rows, inner, columns};
        const vx::vector<float> product =
            vx::sum(vx::broadcast(a, {shape, {0, 1}}) * vx::broadcast(b, {shape, {1, 2}}),
                    {.shape = shape, .axes = {1}});
        const auto expected = [&](std::size_t i) {
            long double total = 0;
            for (std::size_t j = 0; j < inner; ++j)
                total += a[i / columns * inner + j] * b[j * columns + i % columns];
            return total;
        };
        BOOST_TEST(matches(product, rows * columns, expected, 1e-6));
        a = vx::broadcast(a, {.shape = {inner, rows}, .axes = {1, 0}});
        BOOST_TEST(matches(a, rows * inner, [&](std::size_t i) { return a[i % rows * inner + i / rows]; }));
    }
}

BOOST_AUTO_TEST_CASE(functions_with_long_loops_finish, *boost::unit_test::label("portable")) {
    const vx::vector<float> ones(ctx, 34, 1);
    BOOST_TEST(
        holds(vx::vector<float>(vx::sum(counted_up(ones), {.shape = {2, 17}, .axes = {1}})), {85000, 85000}));
}

BOOST_AUTO_TEST_CASE(empty_axes) {
    const vx::vector<float> none(ctx);
    BOOST_TEST(sums_exactly(ctx, {.shape = {3, 0}, .axes = {1}}));
    BOOST_TEST(sums_exactly(ctx, {.shape = {3, 0, 16}, .axes = {1}}));
    BOOST_TEST(sums_exactly(ctx, {.shape = {3, 0}, .axes = {0}}));
    const auto gathered = vx::gather(none, vx::element_index(0));
    BOOST_TEST(holds(vx::vector(vx::sum(gathered, {.shape = {2, 0}, .axes = {1}})), {0, 0}));
    BOOST_TEST(throws<vx::size_error>(
        [&] {
            vx::max(none, {.shape = {3, 0}, .axes = {1}});
        },
        {"no maximum"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::mean(none, {.shape = {0}}); }, {"no mean"}));
}

BOOST_AUTO_TEST_CASE(bad_shapes_are_refused) {
    vx::vector<float> x(ctx, 6, 1);
    const auto refuses = [&](const vx::axis_options& along, std::initializer_list<std::string_view> parts) {
        return throws<vx::size_error>([&] { vx::vector<float>(vx::sum(x, along)); }, parts);
    };
    BOOST_TEST(refuses({.shape = {2, 4}, .axes = {1}}, {"6 elements", "{2, 4}", "8"}));
    BOOST_TEST(refuses({.shape = {2, 3}, .axes = {2}}, {"axis 2", "out of range"}));
    BOOST_TEST(refuses({.shape = {2, 3}, .axes = {1, -1}}, {"repeated"}));
    BOOST_TEST(refuses({.shape = {-2, 3}}, {"cannot be negative"}));
    BOOST_TEST(refuses({.axes = {0}}, {".shape"}));
    BOOST_TEST(throws<vx::size_error>(
        [&] {
            x = vx::broadcast(x, {.shape = {2, 3}, .axes = {1}});
        },
        {"6", "span 3"}));
    BOOST_TEST(holds(x, std::vector<float>(6, 1)));
}

BOOST_AUTO_TEST_SUITE_END()
