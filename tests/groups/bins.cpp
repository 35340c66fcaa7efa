// Scatters, histograms and the expressions that can be assigned, against loops on the host.

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(bins, groups::on_device)

using namespace groups;

BOOST_AUTO_TEST_CASE(sums_of_each_bin_are_accurate_and_repeat, PORTABLE) {
    for (const std::size_t n : sizes()) {
        for (const std::size_t count : {std::size_t{1}, std::size_t{37}, n / 20 + 1, 3 * n + 50000}) {
            BOOST_TEST_INFO_SCOPE(n << " terms in " << count << " bins");
            const auto places = random_values<int>(n, n, 0, static_cast<double>(count - 1));
            auto terms = random_values<float>(n, count);
            std::vector<long double> sums(count), sizes(count);
            for (std::size_t k = 0; k < n; ++k) {
                // Bins differ by 60 powers of ten, and one term dwarfs the rest of its bin.
                terms[k] = std::ldexp(k == 0 ? 1e7F : terms[k] + 0.7F, places[k] % 37 * 5 - 100);
                sums[places[k]] += terms[k];
                sizes[places[k]] += std::abs(terms[k]);
            }
            const vx::vector<int> i = put(places);
            const vx::vector<float> e = put(terms);
            const std::vector<float> got = vx::bincount(i, count, e).to_host();
            BOOST_TEST(same_bits(vx::bincount(i, count, e), got));
            const std::vector<float> loose = vx::bincount(i, count, e, {.repeatable = false}).to_host();
            const auto wrong = [&](const std::vector<float>& values, long double share) {
                std::size_t found = 0;
                for (std::size_t bin = 0; bin < count; ++bin)
                    found += !(std::abs(values[bin] - sums[bin]) <= share * sizes[bin]);
                return found;
            };
            BOOST_TEST(wrong(got, 0x1p-23L) == 0U);
            BOOST_TEST(wrong(loose, 0x1p-24L * (n + 1)) == 0U);
        }
    }
}

BOOST_AUTO_TEST_CASE(sums_of_integers_are_exact, PORTABLE) {
    for (const std::size_t n : sizes()) {
        for (const int count : {1, 300, 20000}) {
            const auto places = random_values<int>(n, 1, 0, count - 1),
                       terms = random_values<int>(n, 2, -2e9, 2e9);
            std::vector<std::uint64_t> counts(count);
            std::vector<std::int64_t> sums(count);
            for (std::size_t k = 0; k < n; ++k) ++counts[places[k]], sums[places[k]] += terms[k];
            BOOST_TEST(holds(vx::bincount(put(places), count), counts));
            BOOST_TEST(holds(vx::bincount(put(places), count, put(terms)), sums));
        }
    }
}

BOOST_AUTO_TEST_CASE(sums_of_other_types) {
    const auto places = random_values<std::int16_t>(50001, 1, 0, 99);
    const auto terms = random_values<std::complex<double>>(places.size(), 2);
    std::vector<std::complex<double>> sums(100, 1);
    std::vector<std::int8_t> wrapped(100);
    for (std::size_t k = 0; k < places.size(); ++k) {
        sums[places[k]] += terms[k];
        wrapped[places[k]] = static_cast<std::int8_t>(wrapped[places[k]] - 3);
    }
    const vx::vector<std::int16_t> i = put(places);
    vx::vector<std::complex<double>> z(ctx, 100, 1);
    vx::scatter_add(z, i, put(terms));
    BOOST_TEST(holds(z, sums, 1e-13));
    vx::vector<double> x(ctx, 100, 1);
    vx::scatter_add(x, i, real(put(terms)), {.repeatable = false});
    BOOST_TEST(matches(
        x, 100, [&](std::size_t bin) { return sums[bin].real(); }, 1e-12));
    vx::vector<std::int8_t> narrow(ctx, 100);
    vx::scatter_add(narrow, i, -3);
    BOOST_TEST(holds(narrow, wrapped));
}

BOOST_AUTO_TEST_CASE(sums_keep_special_values, PORTABLE) {
    const vx::vector<int> i(ctx, {0, 0, 1, 1, 2, 2, 3, 3, 3, 4, 4});
    vx::vector<float> x(ctx, 6, -0.0F);
    vx::scatter_add(x, i,
                    vx::vector<float>(ctx, {inf, 1, inf, -inf, NAN, 2, 1e8F, 1, -1e8F, -3e38F, -3e38F}));
    BOOST_TEST(holds(x, {inf, NAN, NAN, 1, -inf, 0}));
    BOOST_TEST(std::signbit(x.at(5)));
}

BOOST_AUTO_TEST_CASE(extremes_and_the_last_of_equal_indices, PORTABLE) {
    for (const std::size_t n : sizes()) {
        for (const int count : {1, 211, 30000}) {
            const auto places = random_values<int>(n, 3, 0, count - 1);
            auto terms = random_values<float>(n, 4);
            terms[n / 2] = NAN;
            std::vector<float> least(count, 0.5F), greatest = least, last = least;
            for (std::size_t k = 0; k < n; ++k) {
                const int bin = places[k];
                if (!std::isnan(least[bin]) && !(terms[k] >= least[bin])) least[bin] = terms[k];
                if (!std::isnan(greatest[bin]) && !(terms[k] <= greatest[bin])) greatest[bin] = terms[k];
                last[bin] = terms[k];
            }
            const vx::vector<int> i = put(places);
            const vx::vector<float> e = put(terms);
            vx::vector<float> a(ctx, count, 0.5F), b = a, c = a;
            vx::scatter_min(a, i, e);
            vx::scatter_max(b, i, e);
            vx::gather(c, i) = e;
            BOOST_TEST(holds(a, least));
            BOOST_TEST(holds(b, greatest));
            BOOST_TEST(holds(c, last));
        }
    }
}

BOOST_AUTO_TEST_CASE(operands_have_their_values_from_before_the_call) {
    vx::vector<int> x(ctx, {1, 2, 3, 0});
    vx::gather(x, x) = 10 * x + 1;
    BOOST_TEST(holds(x, {1, 11, 21, 31}));
    vx::scatter_add(x.slice(1, 4, 2), x / 20, x);
    BOOST_TEST(holds(x, {1, 23, 21, 83}));
    vx::scatter_add(x, x / 100, x);
    BOOST_TEST(holds(x, {129, 23, 21, 83}));
    vx::scatter_min(x, 0 * x + 3, vx::reverse(x));
    BOOST_TEST(holds(x, {129, 23, 21, 21}));
}

BOOST_AUTO_TEST_CASE(arrays_and_views_count_in_row_major_order) {
    vx::array<float> a = vx::zeros<float>(ctx, {2, 3});
    const vx::array<int> i(ctx, {2, 2}, {1, 1, 4, 1});
    vx::scatter_add(vx::transpose(a), i, vx::vector<float>(ctx, {1, 10}));
    BOOST_TEST(a.to_host() == (std::vector<float>{0, 0, 1, 21, 0, 0}));
    vx::gather(a, i) = 7;
    BOOST_TEST(a.to_host() == (std::vector<float>{0, 7, 1, 21, 7, 0}));
    vx::reverse(a) = vx::vector<float>(ctx, {1, 2, 3});
    BOOST_TEST(a.to_host() == (std::vector<float>{3, 2, 1, 3, 2, 1}));
    BOOST_TEST(holds(vx::histogram(a, {.bins = 2}, a), {2, 10}));
}

BOOST_AUTO_TEST_CASE(an_index_out_of_range_is_reported_and_touches_nothing, PORTABLE) {
    const vx::vector<std::int64_t> i(ctx, {0, -1, 2, 1, std::int64_t{1} << 32});
    vx::vector<float> x(ctx, 4);
    vx::scatter_add(x.slice(1, 3), i, 1);
    BOOST_TEST(throws<vx::execution_error>([&] { x.to_host(); }, {"out of range", "scatter"}));
    BOOST_TEST(holds(x, {0, 1, 1, 0}));
    vx::gather(x.slice(1, 3), i) = 5;
    BOOST_TEST(throws<vx::execution_error>([&] { ctx.finish(); }, {"out of range"}));
    BOOST_TEST(holds(x, {0, 5, 5, 0}));
}

BOOST_AUTO_TEST_CASE(sizes_are_checked_first) {
    vx::vector<float> x(ctx, 4), none(ctx);
    const vx::vector<int> i(ctx, 3), no_indices(ctx);
    BOOST_TEST(throws<vx::size_error>([&] { vx::scatter_add(x, i, x); }, {"3 and 4"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::scatter_add(none, i, 1); }, {"no element"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::bincount(i, -1); }, {"limit"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::reverse(x) = i; }));
    vx::scatter_add(x, no_indices, 1);
    BOOST_TEST(holds(x, {0, 0, 0, 0}));
    BOOST_TEST(holds(vx::bincount(no_indices, 2), {0, 0}));
    BOOST_TEST(vx::bincount(no_indices, 0).empty());
    BOOST_TEST(vx::bincount(vx::vector<int>(), 0).empty());
    BOOST_TEST(holds(vx::histogram(none, {.bins = 2}), {0, 0}));
}

BOOST_AUTO_TEST_CASE(histograms_put_each_edge_into_the_bin_that_starts_there, PORTABLE) {
    for (const vx::histogram_options& options : {vx::histogram_options{10, {0, 1}},
                                                 {4096, {-0.3, 0.7}},
                                                 {77, {1000, 1001}},
                                                 {20000, {-3e38, 3e38}}}) {
        const auto [low, high] = *options.range.ends;
        std::vector<float> edges(options.bins + 1, static_cast<float>(high));
        for (std::size_t k = 0; k < options.bins; ++k)
            edges[k] = static_cast<float>(
                static_cast<double>(k) * ((high - low) / static_cast<double>(options.bins)) + low);
        auto values =
            random_values<float>(affordable(30000), 5, low - (high - low) / 20, high + (high - low) / 20);
        values.insert(values.end(), {NAN, inf, -inf});
        for (std::size_t k = 0; k <= options.bins; k += sorting::is_interpreted() ? options.bins / 7 : 1) {
            if (edges[k] != 0)
                values.insert(values.end(),
                              {edges[k], std::nextafter(edges[k], inf), std::nextafter(edges[k], -inf)});
        }
        std::vector<std::uint64_t> counts(options.bins);
        for (const float x : values) {
            if (x >= edges[0] && x <= edges.back())
                ++counts[std::upper_bound(edges.begin(), edges.end() - 1, x) - edges.begin() - 1];
        }
        const vx::vector<float> x = put(values);
        BOOST_TEST(holds(vx::histogram(x, options), counts));
        BOOST_TEST(matches(vx::histogram_edges(x, options), [&](std::size_t k) { return edges[k]; }));
    }
}

BOOST_AUTO_TEST_CASE(a_histogram_finds_its_range_or_says_why_not) {
    const vx::vector<int> i(ctx, {1, 2, 2, 4});
    BOOST_TEST(holds(vx::histogram(i, {.bins = 3}), {1, 2, 1}));
    const vx::vector<float> same(ctx, 5, 3), broken(ctx, {1, NAN});
    BOOST_TEST(holds(vx::histogram(same, {.bins = 3}), {0, 5, 0}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::histogram(broken); }, {"NaN", ".range"}));
    BOOST_TEST(throws<vx::argument_error>(
        [&] {
            vx::histogram(same, {.range = {1, 0}});
        },
        {"lower end first"}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::histogram(same, {.bins = 0}); }, {"at least 1"}));
    BOOST_TEST(throws<vx::argument_error>(
        [&] {
            vx::histogram(same, {.range = {1, 1 + 1e-7}});
        },
        {"fewer bins"}));
}

BOOST_AUTO_TEST_CASE(parts_and_reversals_can_be_assigned) {
    using complex = std::complex<float>;
    vx::vector<complex> z(ctx, {{1, 2}, {3, 4}});
    real(z) = vx::reverse(imag(z));
    imag(z) *= -1;
    BOOST_TEST(holds(z, std::vector<complex>{{4, -2}, {2, -4}}));
    vx::vector<int> x(ctx, {1, 2, 3}), y(ctx, {7, 8, 9});
    vx::reverse(x) = 10 * x;
    vx::reverse(x.slice(0, 2)) += y.slice(0, 2);
    BOOST_TEST(holds(x, {38, 27, 10}));

    BOOST_TEST(throws<vx::argument_error>([&] { vx::reverse(std::as_const(x)) = 0; }, {"read-only"}));

    // One with a name is an expression like any other, of one type whether or not its vector is const.
    static_assert(std::same_as<decltype(vx::gather(x, y)), decltype(vx::gather(std::as_const(x), y))>);
    auto named = vx::reverse(x);
    named = vx::reverse(std::as_const(y));
    BOOST_TEST(holds(vx::vector<int>(named), {9, 8, 7}));
    named = vx::reverse(y);
    BOOST_TEST(holds(x, {38, 27, 10}));
}

BOOST_AUTO_TEST_CASE(guarded_reads_follow_their_boundary, PORTABLE) {
    const vx::vector<float> x(ctx, {1, 2, 3}), one(ctx, {4});
    const vx::vector<int> i(ctx, {-7, -2, -1, 0, 2, 3, 4, 9});
    const auto read = [&](const vx::vector<float>& from, vx::border outside) {
        return vx::vector<float>(vx::gather(from, i, outside));
    };
    BOOST_TEST(holds(read(x, vx::boundary::clamp), {1, 1, 1, 1, 3, 3, 3, 3}));
    BOOST_TEST(holds(read(x, vx::boundary::periodic), {3, 2, 3, 1, 3, 1, 2, 1}));
    BOOST_TEST(holds(read(x, vx::boundary::reflect), {2, 3, 2, 1, 3, 2, 1, 2}));
    BOOST_TEST(holds(read(x, vx::boundary::symmetric), {1, 2, 1, 1, 3, 3, 2, 3}));
    BOOST_TEST(holds(read(x, -5), {-5, -5, -5, 1, 3, -5, -5, -5}));
    BOOST_TEST(holds(read(one, vx::boundary::reflect), {4, 4, 4, 4, 4, 4, 4, 4}));
}

VEXLITE_FUNCTION(float, weighted_before, (uint i, global const float* x, __global int const* weights),
                 float sum = 0;
                 for (uint j = 0; j < i; ++j) sum += x[j] * weights[j]; return sum;);

BOOST_AUTO_TEST_CASE(functions_read_through_pointers, PORTABLE) {
    vx::vector<float> x(ctx, 100, 1);
    const vx::array<int> weights(ctx, {10, 10}, 2);
    x = weighted_before(vx::element_index(), vx::pointer(x), vx::pointer(weights));
    BOOST_TEST(matches(x, 100, [](std::size_t i) { return 2 * i; }));
    x = weighted_before(vx::element_index(), vx::pointer(x + 1), vx::pointer(vx::transpose(weights)));
    BOOST_TEST(matches(x, 100, [](std::size_t i) { return 2 * i * i; }));
}

BOOST_AUTO_TEST_SUITE_END()
