// Keyed calls, the user's own operations and masks, against loops on the host.

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(runs, groups::on_device)

using namespace groups;

/// Runs of 1 to `longest` elements. Keys come back, but never next to themselves.
std::vector<int> keys_in_runs(std::size_t n, int longest) {
    std::mt19937_64 engine(n);
    std::vector<int> keys;
    for (int key = 0; keys.size() < n; key = (key + 1) % 3)
        keys.resize(std::min<std::size_t>(n, keys.size() + 1 + engine() % longest), key);
    return keys;
}

/// The halves are a and b of the map a x + b. Composing those does not commute.
constexpr auto compose = [](auto f, auto g) {
    return ((f >> 16) * (g >> 16) << 16) | (((f & 0xffffU) * (g >> 16) + g) & 0xffffU);
};
static_assert(vx::combines<decltype(compose), std::uint32_t> && !vx::combines<std::plus<float>, float>);
constexpr std::uint32_t unchanged = 1 << 16;

std::vector<std::uint32_t> random_maps(std::size_t n) {
    std::vector<std::uint32_t> maps = sorting::random_bits<std::uint32_t>(n, 1);
    for (std::uint32_t& map : maps) map |= unchanged;
    return maps;
}

template <class T, class Wide>
struct folded {
    template <class Function>
    folded(const std::vector<int>& keys, const std::vector<T>& values, Wide identity, const Function& f) {
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (i == 0 || keys[i] != keys[i - 1]) heads.push_back(keys[i]), totals.push_back(identity);
            before.push_back(totals.back());
            through.push_back(totals.back() = f(totals.back(), values[i]));
        }
    }

    std::vector<int> heads;
    std::vector<Wide> totals, before, through;
};

BOOST_AUTO_TEST_CASE(keyed_sums, PORTABLE) {
    for (const std::size_t n : sizes()) {
        for (const int longest : {1, 30, 5000, 1 << 30}) {
            BOOST_TEST_INFO_SCOPE(n << " elements in runs of up to " << longest);
            const std::vector<int> keys = keys_in_runs(n, longest);
            const auto values = random_values<float>(n, 2, 1, 2);
            const folded<float, long double> expected(keys, values, 0, std::plus());
            const vx::vector<int> k = put(keys);
            vx::vector<float> v = put(values), out(ctx, n, -1);
            vx::vector<int> heads(ctx, n, -1);
            const std::size_t count = vx::reduce_by_key(k, v, heads, out);
            BOOST_TEST_REQUIRE(count == expected.heads.size());
            BOOST_TEST(matches(heads, n, [&](std::size_t i) { return i < count ? expected.heads[i] : -1; }));
            BOOST_TEST(matches(
                out, n, [&](std::size_t i) { return i < count ? expected.totals[i] : -1; }, 0x1p-23));
            vx::exclusive_scan_by_key(k, v, out, 5);
            BOOST_TEST(matches(
                out, n, [&](std::size_t i) { return 5 + expected.before[i]; }, 0x1p-21));
            vx::inclusive_scan_by_key(k, v, v);
            BOOST_TEST(holds(v, expected.through, 0x1p-21));
        }
    }
}

BOOST_AUTO_TEST_CASE(operations_need_not_commute, PORTABLE) {
    for (const std::size_t n : sizes()) {
        BOOST_TEST_INFO_SCOPE(n << " elements");
        const std::vector<std::uint32_t> maps = random_maps(n);
        const std::vector<int> keys = keys_in_runs(n, 3000);
        const folded<std::uint32_t, std::uint32_t> whole(std::vector<int>(n), maps, unchanged, compose),
            keyed(keys, maps, unchanged, compose);
        const vx::vector<std::uint32_t> x = put(maps);
        vx::vector<std::uint32_t> out, totals;
        BOOST_TEST(vx::reduce(x, unchanged, compose) == whole.totals[0]);
        vx::inclusive_scan(x, out, unchanged, compose);
        BOOST_TEST(holds(out, whole.through));
        vx::exclusive_scan_by_key(put(keys), x, out, unchanged, compose);
        BOOST_TEST(holds(out, keyed.before));
        vx::vector<std::int64_t> heads;
        vx::reduce_by_key(put(keys), x, heads, totals, unchanged, compose);
        BOOST_TEST(holds(heads, keyed.heads));
        BOOST_TEST(holds(totals, keyed.totals));
    }
}

VEXLITE_FUNCTION(
    long, divisor, (long a, long b), while (b != 0) {
        const long rest = a % b;
        a = b;
        b = rest;
    } return a;);

BOOST_AUTO_TEST_CASE(operations_are_functions_or_lambdas_with_captures) {
    const vx::vector<int> x(ctx, {84, 36, 120, 9}), keys(ctx, {1, 1, 2, 2}), none;
    BOOST_TEST(vx::reduce(x, 0, divisor) == 3);
    BOOST_TEST(vx::reduce(none, 7, divisor) == 7);
    vx::vector<int> out(ctx, 4);
    const int modulus = 100;
    const auto add = [&](auto a, auto b) { return (a + b) % modulus; };
    vx::exclusive_scan(x, out, 0, add);
    BOOST_TEST(holds(out, {0, 84, 20, 40}));
    vx::inclusive_scan_by_key(keys, x % modulus, out, 0, add);
    BOOST_TEST(holds(out, {84, 20, 20, 29}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::reduce(x, 0, [&](auto a, auto b) { return a + b + x; }); },
                                      {"no position"}));
}

BOOST_AUTO_TEST_CASE(outputs_may_be_the_inputs_or_views) {
    const std::vector<int> keys = keys_in_runs(50001, 40);
    const folded<int, int> expected(keys, keys, 0, std::plus());
    vx::vector<int> k = put(keys), v = k;
    const std::size_t count = vx::reduce_by_key(k, v, k, v);
    BOOST_TEST(holds(vx::vector<int>(k.slice(0, count)), expected.heads));
    BOOST_TEST(holds(vx::vector<int>(v.slice(0, count)), expected.totals));
    k = put(keys);
    vx::inclusive_scan_by_key(k, k, k);
    BOOST_TEST(holds(k, expected.through));

    vx::array<int> a(ctx, {2, 3}, {1, 2, 3, 4, 5, 6}), rows;
    vx::inclusive_scan_by_key(vx::coordinate(0), a, rows);
    BOOST_TEST((rows.shape() == a.shape() && rows.to_host() == std::vector{1, 3, 6, 4, 9, 15}));
    BOOST_TEST(
        throws<vx::size_error>([&] { vx::inclusive_scan_by_key(a, a, vx::transpose(rows)); }, {"{3, 2}"}));
    BOOST_TEST(vx::reduce_by_key(rows > 3, 1, a(vx::range(), 0), a(vx::range(), 2)) == 2U);
    BOOST_TEST(a.to_host() == (std::vector{0, 2, 2, 1, 5, 4}));
}

BOOST_AUTO_TEST_CASE(keyed_calls_refuse_before_they_write) {
    const vx::vector<int> keys(ctx, {1, 2, 3}), none(ctx);
    vx::vector<int> small(ctx, 2, 9), room(ctx, 3, 9);
    BOOST_TEST(throws<vx::size_error>([&] { vx::reduce_by_key(keys, keys, small, room); }, {"3 runs"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::reduce_by_key(keys, small, room, room); }, {"3 and 2"}));
    BOOST_TEST(throws<vx::argument_error>([&] { vx::reduce_by_key(keys, keys, room, room); }, {"overlap"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::inclusive_scan_by_key(keys, keys, small); }));
    BOOST_TEST(throws<vx::size_error>([&] { vx::compress(keys, keys, small); }, {"room for 2"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::compact(keys > 1, room, small); }));
    BOOST_TEST(vx::reduce_by_key(none, none, small, room) == 0U);
    BOOST_TEST((holds(small, {9, 9}) && holds(room, {9, 9, 9})));
}

BOOST_AUTO_TEST_CASE(masks_keep_the_order, PORTABLE) {
    for (const std::size_t n : sizes()) {
        const auto values = random_values<float>(n, 3);
        const vx::vector<float> x = put(values);
        for (const float least : {-2.0F, 0.0F, 0.99F, 2.0F}) {
            BOOST_TEST_INFO_SCOPE(n << " elements above " << least);
            std::vector<float> kept;
            std::vector<std::int64_t> places;
            for (std::size_t i = 0; i < n; ++i) {
                if (values[i] > least)
                    kept.push_back(values[i]), places.push_back(static_cast<std::int64_t>(i));
            }
            BOOST_TEST(holds(vx::compress(x > least, x), kept));
            BOOST_TEST(holds(vx::nonzero(x > least), places));
            vx::vector<float> y = x;
            BOOST_TEST(vx::compress(y > least, y, y) == kept.size());
            BOOST_TEST(matches(y, n, [&](std::size_t i) { return i < kept.size() ? kept[i] : values[i]; }));
        }
    }
}

BOOST_AUTO_TEST_CASE(compact_shrinks_several_vectors) {
    vx::vector<float> x(ctx, {1, -1, 2, NAN});
    vx::vector<std::uint8_t> tags(ctx, {5, 6, 7, 8});
    BOOST_TEST(vx::compact(x > 0, x, tags) == 2U);
    BOOST_TEST((holds(x, {1, 2}) && holds(tags, {5, 7})));
    BOOST_TEST(vx::compact(x > 9, x, tags) == 0U);
    BOOST_TEST((x.empty() && tags.empty() && vx::compact(x > 9, x, tags) == 0 && x.context() == ctx));
    BOOST_TEST(vx::compress(vx::vector<int>(), vx::vector<int>()).empty());

    const vx::array<int> a(ctx, {2, 2}, {1, 0, 3, 4});
    BOOST_TEST(holds(vx::compress(vx::transpose(a), a), {1, 0, 4}));
    BOOST_TEST(holds(vx::nonzero(a), {0, 2, 3}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::compress(a(0), a); }, {"{2}", "{2, 2}"}));
}

BOOST_AUTO_TEST_SUITE_END()
