// Lengths, shapes and strides against FFTW.

#include <algorithm>
#include <numeric>
#include <random>

#include "reference.hpp"

using namespace fft_test;

namespace {

/// Takes turns through the four transforms, with a double now and then.
void check_some_kind(const vx::context& ctx, std::size_t turn, const vx::fft_options& options,
                     bool in_place = false) {
    const auto which = static_cast<kind>(turn % 4);
    turn % 5 == 4 ? check<double>(ctx, which, options, in_place)
                  : check<float>(ctx, which, options, in_place);
}

/// Strides for a random order of the axes, sometimes with padding between them.
sizes random_strides(std::mt19937_64& engine, const sizes& shape, bool pads) {
    sizes order(shape.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[engine() % i]);
    sizes strides(shape.size());
    std::size_t stride = pads ? 1 + engine() % 2 : 1;
    for (const std::size_t axis : order) {
        strides[axis] = stride;
        stride = stride * shape[axis] + (pads ? engine() % 3 : 0);
    }
    return strides;
}

void check_random_layout(const vx::context& ctx, std::mt19937_64& engine, std::size_t turn) {
    const sizes lengths = {1, 2, 3, 5, 8, 12, 16, 17, 30, 37, 64, 74, 96, 121};
    vx::fft_options options = {.norm = static_cast<vx::fft_norm>(engine() % 3)};
    for (std::size_t rank = 1 + engine() % 4; rank > 0 && points(options.shape) < 2000; --rank) {
        options.shape.push_back(lengths[engine() % lengths.size()]);
    }
    const auto rank = static_cast<std::ptrdiff_t>(options.shape.size());
    for (std::ptrdiff_t axis = 0; axis < rank; ++axis) {
        if (engine() % 2 == 0) continue;
        const auto place = static_cast<std::ptrdiff_t>(engine() % (options.axes.size() + 1));
        options.axes.insert(options.axes.begin() + place, engine() % 2 == 0 ? axis : axis - rank);
    }
    const bool in_place = engine() % 3 == 0;
    const auto which = static_cast<kind>(turn % 4);
    if (engine() % 2 == 0)
        options.input_strides = random_strides(engine, shape_of(options, which == kind::irfft), !in_place);
    if (engine() % 2 == 0)
        options.output_strides = random_strides(engine, shape_of(options, which == kind::rfft), !in_place);
    check_some_kind(ctx, turn, options, in_place);
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_length_to_128) {
    for (std::size_t n = 1; n <= 128; ++n) {
        check<float>(support::shared_context(), kind::fft, rows(8, n));
        for (std::size_t round = 1; round < rounds(); ++round)
            check_some_kind(support::shared_context(), n + round, rows(round, n));
    }
}

BOOST_AUTO_TEST_CASE(sampled_lengths_to_100000) {
    std::mt19937_64 engine(1);
    for (std::size_t turn = 0; turn < 8 * rounds(); ++turn) {
        const auto n =
            static_cast<std::size_t>(std::pow(10.0, support::random_value<double>(engine, 2.1, 5)));
        const std::size_t batch = n < 10000 ? 1 + engine() % 11 : 1;
        check_some_kind(support::shared_context(), turn,
                        rows(batch, turn % 3 == 0 ? vx::next_fast_size(n) : n));
    }
}

BOOST_AUTO_TEST_CASE(powers_of_two) {
    const vx::context& ctx = support::shared_context();
    std::size_t turn = 0;
    for (const std::size_t n : {256, 512, 1024, 2048, 4096, 65536}) check_some_kind(ctx, turn++, rows(9, n));
    check<float>(ctx, kind::fft, {.shape = {8192}});
    check<double>(ctx, kind::fft, {.shape = {1 << 20}}, true);
}

BOOST_AUTO_TEST_CASE(the_shortest_real_transforms) {
    for (const kind which : {kind::rfft, kind::irfft}) {
        for (const std::size_t n : {1, 2}) check<float>(support::shared_context(), which, {.shape = {n}});
        check<float>(support::shared_context(), which, {.shape = {2, 9}, .axes = {0}});
    }
}

BOOST_AUTO_TEST_CASE(random_layouts) {
    std::mt19937_64 engine(2);
    for (std::size_t turn = 0; turn < 10 * rounds(); ++turn)
        check_random_layout(support::shared_context(), engine, turn);
}

BOOST_AUTO_TEST_CASE(several_passes) {
    const vx::context ctx = context_with_short_passes();
    check<float>(ctx, kind::ifft, rows(2, 16 * 24 * 32), true);
    check<float>(ctx, kind::rfft, rows(3, 1024));
    check<float>(ctx, kind::irfft, rows(3, 1024));
    check<float>(ctx, kind::rfft, {.shape = {2 * 15 * 21, 3}, .axes = {0}});
    check<float>(ctx, kind::irfft, rows(2, 2 * 15 * 21));
    check<float>(ctx, kind::fft, rows(2, 67));
    check<float>(ctx, kind::rfft, {.shape = {67, 3}, .axes = {0}});
    check<float>(ctx, kind::ifft, {.shape = {1031}}, true);
    std::mt19937_64 engine(3);
    for (std::size_t turn = 0; turn < 3 * rounds(); ++turn) check_random_layout(ctx, engine, turn);
}

/// Small enough for a simulator, yet through each kind of stage and port.
BOOST_AUTO_TEST_CASE(each_kind_of_pass) {
    const vx::context& ctx = support::shared_context();
    check<float>(ctx, kind::fft, rows(11, 360), true);
    check<float>(ctx, kind::fft, rows(70, 7));
    check<float>(ctx, kind::ifft, rows(3, 37));
    check<float>(ctx, kind::rfft, rows(9, 128));
    check<float>(ctx, kind::irfft, rows(9, 60));
    check<float>(ctx, kind::rfft, {.shape = {12, 21}});
    check<float>(ctx, kind::ifft, {.shape = {3, 20, 24}, .axes = {1, 2}}, true);
    check<float>(context_with_short_passes(), kind::fft, {.shape = {512}});
}

BOOST_AUTO_TEST_CASE(planes) {
    const vx::context& ctx = support::shared_context();
    check<float>(ctx, kind::fft, {.shape = {5, 32, 32}});
    check<double>(ctx, kind::fft, {.shape = {9, 4, 6}, .axes = {1, 2}});
    // A batch that repeats its input makes the lines strided, and so too short for this plane.
    check<float>(ctx, kind::fft, {.shape = {2, 64, 64}, .axes = {1, 2}, .input_strides = {0, 64, 1}});
    for (std::size_t round = 1; round < rounds(); ++round)
        check<float>(ctx, kind::ifft,
                     {.shape = {3, vx::next_fast_size(round * 37 % 120 + 2),
                                vx::next_fast_size(round * round % 130 + 2)},
                      .axes = {1, 2}});
}
