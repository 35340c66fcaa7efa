// Sorts along axes and by several keys, searches and quantiles, against the standard library.

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(orders, groups::on_device)

using namespace groups;

constexpr auto ascends = [](auto a, auto b) { return a < b || (std::isnan(b) && !std::isnan(a)); };

/// With many ties, both zeros, and values that are not finite.
std::vector<float> awkward_floats(std::size_t n) {
    const std::vector<float> special = {NAN, inf, -inf, 0.0F, -0.0F, 0.5F};
    std::vector<float> values = random_values<float>(n, n);
    for (std::size_t i = 0; i < n; i += 3) values[i] = special[i * i / 7 % special.size()];
    return values;
}

/// The indices that sort each line of `length` elements, which lie `step` apart.
template <class T>
std::vector<std::int64_t> line_orders(const std::vector<T>& keys, std::size_t length, std::size_t step,
                                      bool descending) {
    std::vector<std::int64_t> all(keys.size()), order(length);
    for (std::size_t line = 0; line < keys.size() / length; ++line) {
        const std::size_t start = line / step * step * length + line % step;
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(), [&](std::int64_t a, std::int64_t b) {
            const double sign = descending ? -1 : 1;
            return ascends(sign * keys[start + a * step], sign * keys[start + b * step]);
        });
        for (std::size_t k = 0; k < length; ++k) all[start + k * step] = order[k];
    }
    return all;
}

BOOST_AUTO_TEST_CASE(descending_sorts_are_stable, PORTABLE) {
    const std::vector<float> keys = awkward_floats(affordable(20011));
    BOOST_TEST(holds(vx::argsort(put(keys), {.descending = true}), line_orders(keys, keys.size(), 1, true)));
    std::vector<std::int8_t> bytes = random_values<std::int8_t>(affordable(5001), 1, -128, 127);
    vx::vector<std::int8_t> x = put(bytes);
    vx::sort(x, {.descending = true});
    std::ranges::sort(bytes, std::greater());
    BOOST_TEST(holds(x, bytes));
}

BOOST_AUTO_TEST_CASE(lines_are_sorted_by_themselves, PORTABLE) {
    for (const std::size_t length : {3, 200, 1100, 2500, 8192, 40000}) {
        if (sorting::is_interpreted() && length > 200) break;
        const std::vector<float> keys = awkward_floats(6 * length);
        for (const std::size_t step : {1, 3}) {
            BOOST_TEST_INFO_SCOPE("lines of " << length << " elements, " << step << " apart");
            const vx::extents shape = step == 1 ? vx::extents{6, length} : vx::extents{2, length, step};
            vx::array<float> a(ctx, shape, keys);
            const std::vector<std::int64_t> order = line_orders(keys, length, step, false);
            BOOST_TEST(vx::argsort(a, {.axis = 1}).to_host() == order);
            vx::sort(a, {.axis = 1});
            std::vector<float> sorted(keys.size());
            for (std::size_t i = 0; i < keys.size(); ++i)
                sorted[i] = keys[i + (order[i] - i / step % length) * step];
            BOOST_TEST(same_bits(vx::vector<float>(vx::flatten(a)), sorted));
        }
    }
}

BOOST_AUTO_TEST_CASE(views_and_several_keys) {
    vx::array<int> a(ctx, {2, 3}, {3, 1, 2, 0, 9, 5});
    vx::sort(a(1), {.descending = true});
    BOOST_TEST(a.to_host() == (std::vector{3, 1, 2, 9, 5, 0}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::sort(a, {.axis = 2}); }, {"axis 2"}));

    const std::size_t n = 5000;
    const auto cells = random_values<int>(n, 1, 0, 20);
    const auto ranks = random_values<std::uint8_t>(n, 2, 0, 5);
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    vx::vector<int> first = put(cells), places = put(order);
    vx::vector<std::uint8_t> second = put(ranks);
    vx::vector<float> halves = places / 2.0F;
    BOOST_TEST(
        throws<vx::argument_error>([&] { vx::sort_by_key(vx::tie(first, second), first); }, {"overlap"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::sort_by_key(first, vx::tie(places, halves.slice(0, 1))); }));
    BOOST_TEST(holds(first, cells));
    vx::sort_by_key(vx::tie(first, second), vx::tie(places, halves));
    std::ranges::sort(order, {}, [&](int i) { return std::tuple(cells[i], ranks[i], i); });
    BOOST_TEST(holds(places, order));
    BOOST_TEST(matches(first, n, [&](std::size_t i) { return cells[order[i]]; }));
    BOOST_TEST(matches(second, n, [&](std::size_t i) { return ranks[order[i]]; }));
    BOOST_TEST(matches(halves, n, [&](std::size_t i) { return order[i] / 2.0; }));
}

BOOST_AUTO_TEST_CASE(searches_and_distinct_values, PORTABLE) {
    const std::vector<float> sought = awkward_floats(affordable(3001));
    std::vector<float> sorted = awkward_floats(1000);
    const vx::vector<float> distinct = vx::unique(put(sorted));
    std::ranges::sort(sorted, ascends);
    const vx::vector<float> table = put(sorted), x = put(sought);
    const auto search = [&](const vx::vector<float>& in, vx::search_side which) {
        return vx::vector<std::int64_t>(vx::searchsorted(in, x, which));
    };
    BOOST_TEST(matches(search(table, vx::search_side::left), x.size(), [&](std::size_t i) {
        return std::ranges::lower_bound(sorted, sought[i], ascends) - sorted.begin();
    }));
    BOOST_TEST(matches(search(table, vx::search_side::right), x.size(), [&](std::size_t i) {
        return std::ranges::upper_bound(sorted, sought[i], ascends) - sorted.begin();
    }));
    BOOST_TEST(matches(search(vx::vector<float>(ctx), vx::search_side::right), x.size(),
                       [](std::size_t) { return 0; }));
    sorted.erase(std::unique(sorted.begin(), sorted.end(), [](float a, float b) { return !ascends(a, b); }),
                 sorted.end());
    BOOST_TEST(holds(distinct, sorted));
    BOOST_TEST(vx::unique(vx::vector<float>(ctx)).empty());
}

BOOST_AUTO_TEST_CASE(a_search_compares_values_of_any_two_types) {
    const vx::vector<std::uint32_t> sorted(ctx, {0, 1, 2000000000});
    const vx::array<int> sought(ctx, {2, 2}, {-1, 1, 2, 2147483647});
    const vx::array<std::int64_t> places = vx::searchsorted(2U * sorted, sought);
    BOOST_TEST(
        (places.shape() == sought.shape() && places.to_host() == std::vector<std::int64_t>{0, 1, 1, 2}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::searchsorted(sought, sorted); }, {"one axis"}));
}

template <class T>
void check_quantiles(const vx::context& ctx, std::vector<T> values, double tolerance) {
    const vx::vector<T> x(ctx, values);
    std::ranges::sort(values);
    for (const double q : {0.0, 0.3, 0.5, 1.0}) {
        const double place = q * static_cast<double>(values.size() - 1);
        const long double low = values[static_cast<std::size_t>(place)],
                          high = values[static_cast<std::size_t>(std::ceil(place))];
        BOOST_TEST(
            support::close(vx::quantile(x, q), low + (high - low) * (place - std::floor(place)), tolerance));
    }
}

BOOST_AUTO_TEST_CASE(quantiles_of_floats, PORTABLE) {
    for (const std::size_t n : {std::size_t{1}, std::size_t{2}, affordable(20000)})
        check_quantiles(ctx, random_values<float>(n, n, -1e4, 1e4), 1e-7);
    const auto median = [&](const std::vector<float>& values) { return vx::median(put(values)); };
    BOOST_TEST(std::isnan(median({1, 2, NAN})));
    BOOST_TEST(median({-inf, 3, inf}) == 3);
    BOOST_TEST(median({3e38F, 3e38F}) == 3e38F);
    BOOST_TEST(median({1, inf}) == inf);
    BOOST_TEST(throws<vx::size_error>([&] { median({}); }, {"0 elements"}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::quantile(put<float>({1}), 1.5); }, {"between 0 and 1"}));
}

BOOST_AUTO_TEST_CASE(quantiles_of_other_types_and_along_an_axis) {
    check_quantiles(ctx, random_values<double>(5000, 1, -1e200, 1e200), 1e-15);
    check_quantiles(ctx, random_values<std::int8_t>(500, 2, -128, 127), 1e-15);
    check_quantiles(ctx, random_values<std::int64_t>(5000, 3, -1e15, 1e15), 1e-15);
    const vx::array<float> a(ctx, {2, 4}, {4, 1, 3, 2, 0, NAN, 5, 9});
    const std::vector<float> of_rows = {2.5F, NAN}, of_columns = {1, NAN, 3.5F, 3.75F};
    BOOST_TEST(matches(vx::median(a, {.axes = {1}}).to_host(), [&](std::size_t i) { return of_rows.at(i); }));
    const vx::array<float> quartiles = vx::quantile(a, 0.25, {.axes = {0}, .keep_dims = true});
    BOOST_TEST(quartiles.shape() == (vx::extents{1, 4}));
    BOOST_TEST(matches(quartiles.to_host(), [&](std::size_t i) { return of_columns[i]; }));
}

BOOST_AUTO_TEST_SUITE_END()
