// Plans and schedules, without a device.

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include <boost/test/unit_test.hpp>

#include <vexlite.hpp>
#include <vexlite/fft/pass_builder.hpp>

using namespace vexlite::detail;

namespace {

constexpr fft_limits limits = {8192, 2048};

pass_chain plan(const vexlite::fft_options& options, transform_kind kind = transform_kind::forward) {
    return plan_passes(make_geometry(kind, options, unsized), limits);
}

/// Whether a pass reaches each of `size` elements exactly once through `end`.
bool covers_once(const fft_pass& pass, const port& end, std::uint64_t size) {
    std::vector<int> hits(size);
    for (std::uint64_t line = 0; line < pass.line_count(); ++line) {
        std::uint64_t start = 0;
        std::uint64_t rest = line;
        for (const line_dimension& each : pass.dimensions) {
            start += rest % each.extent * pass.stride_of(each, end);
            rest /= each.extent;
        }
        for (std::uint64_t j = 0; j < pass.length; ++j) ++hits.at(start + j * end.step * end.axis_stride);
    }
    return std::all_of(hits.begin(), hits.end(), [](int count) { return count == 1; });
}

group_budget budget(std::size_t items, std::uint64_t local_bytes) {
    return {items, local_bytes, 8, 2048, 8192, 128, 16, 16};
}

static_assert(static_text<butterfly<4>>.starts_with("vx_inline void fft4(fft_value* v)"));
static_assert(static_text<butterfly<8>>.find("0x1.6a09e667f3bcdp-1") != std::string_view::npos,
              "the root of a half");

}  // namespace

BOOST_AUTO_TEST_SUITE(planner)

BOOST_AUTO_TEST_CASE(roots_are_correctly_rounded) {
    for (const std::uint64_t n : {1, 2, 7, 360, 1009}) {
        for (std::uint64_t k = 0; k < n; ++k) {
            const auto expected = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n);
            const fixed_complex got = root_of_unity(k, n);
            BOOST_TEST(std::abs(std::complex<long double>(got.re, got.im) * 0x1p-62L - expected) <
                       0x1p-60L + 4 * std::numeric_limits<long double>::epsilon());
        }
    }
}

BOOST_AUTO_TEST_CASE(passes_are_as_few_as_the_limits_allow) {
    for (const auto& [n, passes] : {std::pair{8192, 1U},
                                    {1009, 1U},
                                    {16384, 2U},
                                    {1 << 22, 2U},
                                    {1009 * 512, 2U},
                                    {1 << 26, 3U},
                                    {100003, 3U}}) {
        BOOST_TEST(plan({.shape = {n}}).passes.size() == passes, "length " << n);
    }
    BOOST_TEST(plan({.shape = {256, 256, 256}}).passes.size() == 3U);
    BOOST_TEST(plan({.shape = {16384}}, transform_kind::real_forward).passes.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_plane_that_fits_takes_one_pass) {
    const auto passes = [](const vexlite::fft_options& options) {
        return plan_passes(make_geometry(transform_kind::forward, options, unsized), {8192, 2048, 1})
            .passes.size();
    };
    BOOST_TEST(passes({.shape = {64, 128}}) == 1U);
    BOOST_TEST(passes({.shape = {64, 64, 64}}) == 2U);
    BOOST_TEST(passes({.shape = {128, 128}}) == 2U);
    BOOST_TEST(passes({.shape = {64, 64}, .output_strides = {1, 64}}) == 2U);
}

BOOST_AUTO_TEST_CASE(smooth_shapes_need_one_buffer_and_every_pass_covers_it) {
    std::mt19937_64 engine(1);
    for (int round = 0; round < 60; ++round) {
        const std::size_t columns = vexlite::next_fast_size(1 + engine() % 20000);
        const std::size_t rows = vexlite::next_fast_size(1 + engine() % (40000 / columns));
        vexlite::fft_options options = {.shape = {rows, columns}};
        if (round % 2 == 1) options.output_strides = {1, rows};
        const pass_chain chain = plan(options);
        BOOST_TEST_CONTEXT(rows << " by " << columns) {
            BOOST_TEST(chain.buffer_sizes ==
                       (chain.passes.size() == 1 ? extents{} : extents{rows * columns}));
            for (const fft_pass& pass : chain.passes) {
                BOOST_TEST(pass.work_length <= limits.contiguous);
                BOOST_TEST(covers_once(pass, pass.in, rows * columns));
                BOOST_TEST(covers_once(pass, pass.out, rows * columns));
                BOOST_TEST((&pass == &chain.passes.front() || pass.keeps_positions()));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(schedules_keep_within_the_group_and_its_memory) {
    for (const std::size_t items : {2, 24, 64, 256}) {
        for (const std::uint64_t local_bytes : {4096, 32768}) {
            for (const int n : {5, 64, 100, 509, 1000, 4096}) {
                const auto schedule = schedule_group(plan({.shape = {99, n}, .axes = {1}}).passes[0],
                                                     budget(items, local_bytes));
                BOOST_TEST((schedule || n > 100));
                if (!schedule) continue;
                BOOST_TEST(schedule->items <= items);
                BOOST_TEST(schedule->local_slots * (schedule->exchanges_parts ? 4 : 8) <= local_bytes);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(powers_of_two_have_no_bank_conflicts) {
    for (const auto& options : {vexlite::fft_options{.shape = {4096, 256}, .axes = {1}},
                                {.shape = {64, 4096}, .axes = {1}},
                                {.shape = {64, 8192}, .axes = {1}},
                                {.shape = {256, 4096}, .axes = {0}}}) {
        const auto schedule = schedule_group(plan(options).passes[0], budget(256, 48000)).value();
        for (std::size_t s = 1; s < schedule.stages.size(); ++s) {
            // Eight rows of banks are written and eight are read.
            BOOST_TEST(bank_cycles(schedule, schedule.stages[s - 1], schedule.stages[s],
                                   schedule.stages[s].arrival, schedule.exchanges_parts ? 4 : 8) == 16U);
        }
    }
}

BOOST_AUTO_TEST_CASE(the_cache_forgets_the_oldest_plans) {
    kernel_cache cache;
    std::size_t made = 0;
    const auto use = [&](std::uint64_t key) {
        cache.start_statement(0);
        cache.find(digest() << key, [&] { return ++made, cache_entry{}; });
    };
    for (std::uint64_t key = 1; key <= 2 * kernel_cache::max_entries; ++key) {
        use(key);
        use(0);
    }
    use(2 * kernel_cache::max_entries - 100);
    BOOST_TEST(made == 2 * kernel_cache::max_entries + 1);
    use(1);
    BOOST_TEST(made == 2 * kernel_cache::max_entries + 2);
}

BOOST_AUTO_TEST_SUITE_END()
