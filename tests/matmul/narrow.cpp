// Elements that are stored narrow: half, bfloat16 and bool.

#include "matmul/common.hpp"

namespace products {
namespace {

/// By the definition of the format, in long double.
template <class T>
long double value_of(std::uint32_t bits) {
    constexpr int fraction = std::numeric_limits<T>::digits - 1,
                  bias = std::numeric_limits<T>::max_exponent - 1;
    const int exponent = static_cast<int>(bits & 0x7fff) >> fraction,
              digits = static_cast<int>(bits) % (1 << fraction);
    const long double size = std::ldexp(static_cast<long double>(digits + (exponent > 0 ? 1 << fraction : 0)),
                                        std::max(exponent, 1) - bias - fraction);
    return bits >> 15 != 0 ? -size : size;
}

/// Each value, and those at and on both sides of each tie, with the bits that they round to.
template <class T, class Wide>
void add_roundings(std::vector<Wide>& given, std::vector<std::uint16_t>& expected, std::uint32_t step) {
    const std::uint32_t infinity = std::numeric_limits<T>::max().bits() + 1U;
    const auto add = [&](Wide value, std::uint32_t bits) {
        given.insert(given.end(), {value, -value});
        expected.insert(expected.end(),
                        {static_cast<std::uint16_t>(bits), static_cast<std::uint16_t>(bits | 0x8000)});
    };
    for (std::uint32_t back = 0; back < infinity; back += back + step >= infinity - 4 ? 1 : step) {
        const std::uint32_t bits = infinity - 1 - back;
        const auto tie = static_cast<Wide>((value_of<T>(bits) + value_of<T>(bits + 1)) / 2);
        add(static_cast<Wide>(value_of<T>(bits)), bits);
        add(std::nextafter(tie, Wide(0)), bits);
        add(tie, bits + bits % 2);
        add(std::nextafter(tie, std::numeric_limits<Wide>::infinity()), bits + 1);
    }
    add(std::numeric_limits<Wide>::infinity(), infinity);
    add(std::numeric_limits<float>::max(), infinity);
}

template <class T>
std::vector<std::uint16_t> bits_of(const std::vector<T>& values) {
    std::vector<std::uint16_t> bits;
    bits.reserve(values.size());
    for (const T each : values) bits.push_back(each.bits());
    return bits;
}

using narrow_floats = std::tuple<vx::half, vx::bfloat16>;

}  // namespace

BOOST_FIXTURE_TEST_SUITE(narrow, on_device)

BOOST_AUTO_TEST_CASE_TEMPLATE(doubles_and_integers_are_rounded_once, T, narrow_floats) {
    std::vector<double> given;
    std::vector<std::uint16_t> expected;

    add_roundings<T>(given, expected, 1);
    BOOST_TEST(bits_of(std::vector<T>(given.begin(), given.end())) == expected);
    BOOST_TEST(bits_of(vx::vector<T>(vx::vector<double>(ctx, given)).to_host()) == expected);

    const vx::vector<vx::bfloat16> whole =
        vx::vector<std::int64_t>(ctx, {0x10100001, 0x10100000, -0x102fffff});
    BOOST_TEST(holds(vx::vector<float>(whole), {0x10200000, 0x10000000, -0x10200000}));
}

template <class T>
void check_every_value(const vx::context& ctx) {
    const std::uint32_t step = sorting::is_interpreted() ? 97 : 1;
    std::vector<T> all;
    for (std::uint32_t bits = 0; bits < 1 << 16; bits += step)
        all.push_back(T::from_bits(static_cast<std::uint16_t>(bits)));
    const std::vector<float> wide = vx::vector<float>(vx::vector<T>(ctx, all)).to_host();
    const auto value = [&](std::size_t i) {
        const long double plain = value_of<T>(all[i].bits()),
                          limit = std::ldexp(1.0L, std::numeric_limits<T>::max_exponent);
        return std::abs(plain) < limit ? plain : std::abs(plain) == limit ? plain * INFINITY : NAN;
    };
    BOOST_TEST(support::matches(wide, value));
    BOOST_TEST(support::matches(std::vector<float>(all.begin(), all.end()), value));

    std::vector<float> given;
    std::vector<std::uint16_t> expected;
    add_roundings<T>(given, expected, step);
    BOOST_TEST(bits_of(vx::vector<T>(vx::vector<float>(ctx, given)).to_host()) == expected);
    const vx::vector<float> nans(ctx, {std::bit_cast<float>(0x7f800001U), std::bit_cast<float>(~0U)});
    for (const float each : vx::vector<T>(nans).to_host()) BOOST_TEST(std::isnan(each));
}

BOOST_AUTO_TEST_CASE(every_value_widens_and_every_tie_goes_to_even, PORTABLE) {
    check_every_value<vx::half>(ctx);
    check_every_value<vx::bfloat16>(ctx);
}

BOOST_AUTO_TEST_CASE(statements_compute_in_float, PORTABLE) {
    vx::vector<vx::half> x(ctx, 4099, 1), y(ctx, 4099, 60000);
    BOOST_TEST(vx::sum(x) == 4099);
    y = (y * 4 + x) / 8 + vx::half(0.5);
    BOOST_TEST(float{y.at(4098)} == 30000);
    BOOST_TEST(vx::max(vx::cast<vx::half>(x + 2048) - 2048) == 0);
    y.slice(1, 4099, 2) = 0.1;
    BOOST_TEST(vx::min(y).bits() == 0x2e66);

    vx::vector<bool> mask = y < 1;
    BOOST_TEST(mask.buffer().size() == 4099U);
    mask = !mask && vx::element_index() > 0;
    BOOST_TEST(vx::sum(where(mask, x, 0)) == 2049);
    BOOST_TEST((mask.at(2) && !mask.at(3)));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(every_operation_takes_them, T, narrow_floats) {
    const vx::array<T> a = random<T>({40, 24});
    const vx::array<float> f = a;
    const auto same = [&](const auto& statement) { return widened(statement(a)) == widened(statement(f)); };
    BOOST_TEST(same(
        [](const auto& x) { return vx::transpose(x) + vx::sum(x, {.axes = {0}})(range(), vx::newaxis); }));
    BOOST_TEST(same([](const auto& x) {
        return vx::concatenate(0, vx::roll(x, 3, 1), vx::flip(x), vx::cumsum(x, {.axes = {0}}));
    }));
    BOOST_TEST(same(
        [](const auto& x) { return vx::pad(x, 1, 0.5) + vx::let(x(0, 0), [](auto t) { return t * t; }); }));
    BOOST_TEST(same([](const auto& x) { return vx::stencil(x, x(range(0, 3), range(0, 3))); }));
    BOOST_TEST(same([](const auto& x) { return vx::rfft(x); }));
    BOOST_TEST(same([](const auto& x) { return vx::compress(x > 0, x); }));
    BOOST_TEST(same([](const auto& x) { return vx::unique(x); }));
    BOOST_TEST(same([](const auto& x) { return vx::argsort(x, {.axis = 0, .descending = true}); }));
    BOOST_TEST(same([](const auto& x) { return vx::searchsorted(vx::unique(x), x); }));
    BOOST_TEST(same([](const auto& x) { return vx::histogram(x, {.bins = 7, .range = {-1, 1}}); }));
    BOOST_TEST(vx::median(a) == vx::median(f));
    BOOST_TEST(vx::variance(a) == vx::variance(f), boost::test_tools::tolerance(1e-6F));

    // Sums are rounded when they are stored, and not before.
    vx::vector<T> ones(ctx, 4096, 1), bins(ctx, 2);
    vx::scatter_add(bins, vx::element_index() % 2, ones);
    vx::scatter_max(bins, vx::vector<int>(ctx, {1}), 8192);
    vx::gather(ones, vx::vector<int>(ctx, {0})) = 1;
    vx::inclusive_scan(ones, ones);
    BOOST_TEST((bins.at(0) == 2048 && bins.at(1) == 8192 && ones.at(4095) == 4096));
    const vx::csr_matrix<T> twice(ctx, 2, 2, std::vector{0, 1, 2}, std::vector{1, 0}, std::vector<T>{2, 2});
    BOOST_TEST(holds(vx::vector<float>(twice * bins), {16384, 4096}));

    vx::vector<T> keys(ctx, {NAN, 1, -INFINITY, -2});
    vx::sort(keys);
    BOOST_TEST(holds(vx::vector<float>(keys), {-INFINITY, -2, 1, NAN}));
}

BOOST_AUTO_TEST_CASE(masks_are_elements) {
    const std::vector<bool> host = {true, false, false, true, true, false};
    vx::vector mask(ctx, host);
    BOOST_TEST(mask.to_host() == host);
    BOOST_TEST(holds(vx::nonzero(mask), {0, 3, 4}));
    BOOST_TEST(vx::compress(!mask, mask).to_host() == std::vector<bool>(3));
    vx::array<bool> grid(ctx, {2, 3}, host);
    BOOST_TEST(vx::transpose(grid).to_host() == (std::vector{true, true, false, true, false, false}));
    BOOST_TEST(vx::array<bool>(vx::any(vx::roll(grid, 1, 1), {.axes = {0}})).to_host() ==
               (std::vector{false, true, true}));
    grid(0) = vx::vector<float>(ctx, {0, 0.25F, -0.0F}) != 0;
    grid.set({1, 2}, true);
    BOOST_TEST(vx::count(grid) == 4U);
    vx::gather(mask, vx::vector<int>(ctx, {1})) = true;
    vx::sort(mask);
    BOOST_TEST(mask.to_host() == (std::vector{false, false, true, true, true, true}));
    mask = vx::element_index() * 256;
    BOOST_TEST(vx::count(mask) == 5U);
    vx::scalar<bool> flag(ctx);
    flag = vx::max_of(mask);
    BOOST_TEST(flag.get());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace products
