// Transforms inside statements: fusion, aliasing, caching, errors and the helpers.

#include <string>

#include "reference.hpp"

using namespace fft_test;

namespace statements {

using complex = std::complex<float>;

struct data {
    static constexpr std::size_t batch = 9;
    static constexpr std::size_t n = 64;
    static constexpr double tolerance = 1e-6;

    vx::context ctx = support::shared_context();
    vx::fft_options lines = rows(batch, n);
    vx::vector<complex> a{ctx, support::random_values<complex>(batch* n, 1)};
    vx::vector<complex> b{ctx, support::random_values<complex>(batch* n, 2)};
    vx::vector<complex> y{ctx, batch* n};
    exact_values host_a = widened(a.to_host());
    exact_values host_b = widened(b.to_host());

    template <class Statement>
    std::uint64_t launches_of(const Statement& statement) {
        const std::uint64_t before = ctx.stats().launches;
        statement();
        return ctx.stats().launches - before;
    }

    void check_refused(const vx::fft_options& options, const std::string& cause) {
        y = b;
        BOOST_CHECK_EXCEPTION(y = vx::fft(a, options), vx::size_error, [&](const vx::size_error& error) {
            return std::string(error.what()).find(cause) != std::string::npos;
        });
        BOOST_TEST((y.to_host() == b.to_host()));
    }
};

template <class Combine>
exact_values combined(exact_values left, const exact_values& right, const Combine& combine) {
    for (std::size_t i = 0; i < left.size(); ++i) left[i] = combine(left[i], right[i % right.size()]);
    return left;
}

}  // namespace statements

using namespace statements;

BOOST_FIXTURE_TEST_SUITE(expressions, data)

BOOST_AUTO_TEST_CASE(two_transforms_in_one_statement) {
    y = vx::fft(a, lines) + vx::fft(b, lines);
    BOOST_TEST(agrees(y, reference(kind::fft, lines, combined(host_a, host_b, std::plus<>())), tolerance));
}

BOOST_AUTO_TEST_CASE(a_convolution_is_one_kernel_without_scratch) {
    const auto response = b.slice(0, n);
    const std::uint64_t launches =
        launches_of([&] { a = vx::ifft(vx::fft(a, lines) * vx::tile(response, batch), lines); });
    BOOST_TEST(launches == 1U);
    const exact_values spectrum = combined(reference(kind::fft, lines, host_a),
                                           {host_b.begin(), host_b.begin() + n}, std::multiplies<>());
    BOOST_TEST(agrees(a, reference(kind::ifft, lines, spectrum), tolerance));
}

BOOST_AUTO_TEST_CASE(a_convolution_in_two_dimensions) {
    const vx::fft_options both = {.shape = {batch, n}};
    y = vx::ifft(vx::fft(a, both) * b, both);
    const exact_values spectrum = combined(reference(kind::fft, both, host_a), host_b, std::multiplies<>());
    BOOST_TEST(agrees(y, reference(kind::ifft, both, spectrum), tolerance));
}

BOOST_AUTO_TEST_CASE(window_transform_and_magnitude_are_one_kernel) {
    const vx::vector<float> window(ctx, support::random_values<float>(n, 3));
    const vx::vector<float> frames(ctx, support::random_values<float>(batch * n, 4));
    vx::vector<float> power(ctx, batch * (n / 2 + 1));
    BOOST_TEST(launches_of([&] { power = abs(vx::rfft(vx::tile(window, batch) * frames, lines)); }) == 1U);
    exact_values expected =
        reference(kind::rfft, lines,
                  combined(widened(frames.to_host()), widened(window.to_host()), std::multiplies<>()));
    for (auto& value : expected) value = std::abs(value);
    BOOST_TEST(agrees(power, expected, tolerance));
}

BOOST_AUTO_TEST_CASE(operands_keep_their_old_values) {
    a = vx::fft(vx::reverse(a), lines);
    BOOST_TEST(agrees(a, reference(kind::fft, lines, {host_a.rbegin(), host_a.rend()}), tolerance));

    const vx::fft_options both = {.shape = {batch, n}};
    b += vx::fft(b, both);
    BOOST_TEST(agrees(b, combined(reference(kind::fft, both, host_b), host_b, std::plus<>()), tolerance));
}

BOOST_AUTO_TEST_CASE(transforms_in_views_reductions_and_ties) {
    const exact_values spectrum = reference(kind::fft, lines, host_a);
    y = vx::reverse(vx::fft(a, lines));
    BOOST_TEST(agrees(y, {spectrum.rbegin(), spectrum.rend()}, tolerance));

    const auto by_size = [](auto left, auto right) { return std::abs(left) < std::abs(right); };
    const auto peak = std::max_element(spectrum.begin(), spectrum.end(), by_size) - spectrum.begin();
    BOOST_TEST(vx::argmax(abs(vx::fft(a, lines))) == static_cast<std::size_t>(peak));

    vx::vector<complex> wide(ctx, 2 * batch * n + 1);
    vx::tie(wide.slice(1, wide.size(), 2), y) = std::tuple(vx::fft(a, lines), -b);
    BOOST_TEST(agrees(vx::vector(wide.slice(1, wide.size(), 2)), spectrum, tolerance));
    BOOST_TEST(vx::all(y == -b));
}

BOOST_AUTO_TEST_CASE(overlapping_input_strides_make_frames) {
    check<float>(ctx, kind::rfft, {.shape = {10, 32}, .axes = {1}, .input_strides = {12, 1}});
}

BOOST_AUTO_TEST_CASE(without_options_the_whole_vector_is_transformed) {
    const vx::vector<float> x(ctx, {1, 2, 3, 4});
    const vx::vector<complex> half = vx::rfft(x);
    BOOST_TEST(agrees(half, {10, {-2, 2}, -2}, tolerance));
    BOOST_TEST(agrees(vx::vector(vx::irfft(half)), {1, 2, 3, 4}, tolerance));
    BOOST_TEST(agrees(vx::vector(vx::fft(x)), {10, {-2, 2}, -2, {-2, -2}}, tolerance));
}

BOOST_AUTO_TEST_CASE(a_plan_leaves_nothing_to_build_or_allocate) {
    const vx::fft_plan<complex> plan(ctx, {.shape = {batch, n}, .norm = vx::fft_norm::ortho});
    const vx::context_stats before = ctx.stats();
    y = vx::fft(a, plan.options());
    b = plan.inverse(y);
    BOOST_TEST(ctx.stats().source_builds == before.source_builds);
    BOOST_TEST(ctx.stats().allocations == before.allocations);
    BOOST_TEST(agrees(b, host_a, tolerance));
}

BOOST_AUTO_TEST_CASE(bad_geometry_is_named_and_changes_nothing) {
    check_refused({.shape = {10, n}}, "has 576 elements, but its shape {10, 64} needs 640");
    check_refused({.shape = {batch, n}, .axes = {1, -1}}, "axis 1 is repeated");
    check_refused({.shape = {batch, n}, .axes = {2}}, "axis 2 is out of range");
    check_refused({.shape = {batch, n}, .axes = {-3}}, "axis -3 is out of range");
    check_refused({.shape = {batch, 0}}, "zero length");
    check_refused({.shape = {batch, n}, .output_strides = {n - 1, 1}}, "overlap");
    check_refused({.shape = {batch, n}, .input_strides = {1}}, "1 input_strides for the 2 axes");
    check_refused({.shape = {batch, n}, .input_strides = {n + 1, 1}}, "needs 584");
    check_refused({.shape = {batch, n}, .input_strides = {-64, 1}}, "cannot be negative");
    check_refused({.shape = {1 << 30, 1 << 30, 1 << 30}}, "exceeds the limit");
    BOOST_CHECK_THROW(y = vx::fft(vx::vector<complex>(ctx)), vx::size_error);
    BOOST_CHECK_THROW(vx::sum(vx::fft(vx::tile(a, 1 << 30))), vx::size_error);
}

BOOST_AUTO_TEST_CASE(a_single_row_keeps_its_padding) {
    const vx::fft_options padded = {.shape = {1, n}, .axes = {1}, .output_strides = {n + 2, 1}};
    const vx::vector<complex> row = vx::fft(a.slice(0, n), padded);
    BOOST_TEST(agrees(row, reference(kind::fft, padded, host_a, n + 2), tolerance));
}

BOOST_AUTO_TEST_CASE(statements_share_the_tables_of_a_plan) {
    y = vx::fft(a, lines);
    const std::uint64_t allocations = ctx.stats().allocations;
    y = vx::fft(a - b, lines);
    BOOST_TEST(ctx.stats().allocations == allocations);
    BOOST_TEST(agrees(y, reference(kind::fft, lines, combined(host_a, host_b, std::minus<>())), tolerance));
}

BOOST_AUTO_TEST_CASE(the_run_time_adds_only_macros_to_the_text) {
    constexpr std::string_view constant = vx::kernel_source<complex, decltype(vx::fft(a))>;
    static_assert(constant.size() > 50'000 && constant.ends_with("}\n#endif\n"));
    static_assert(constant.substr(constant.size() - 12'000).find("void vx_fixed_group transform(") !=
                  std::string_view::npos);
    std::vector<std::string> sources;
    vx::context own(ctx.device());
    own.add_shim(
        {.name = "spy", .rewrite = [&](const std::string& text) { return sources.emplace_back(text); }});
    const vx::vector<complex> x(own, 60), spectrum = vx::fft(x);
    std::istringstream lines(sources.back().substr(sources.back().find("#define COMPLEX_1 ")));
    std::size_t compared = 0;
    for (std::string line; std::getline(lines, line); ++compared) {
        if (!line.starts_with("#define ")) BOOST_TEST(constant.find(line) != std::string_view::npos, line);
    }
    BOOST_TEST(compared > 400U);
}

BOOST_AUTO_TEST_CASE(an_empty_batch_is_an_empty_result) {
    BOOST_TEST(vx::vector(vx::fft(vx::vector<complex>(ctx), rows(0, n))).empty());
}

BOOST_AUTO_TEST_CASE(helpers_follow_numpy) {
    BOOST_TEST(agrees(vx::vector(ctx, vx::fftfreq<float>(5, 0.1)), {0, 2, 4, -4, -2}, tolerance));
    BOOST_TEST(agrees(vx::vector(ctx, vx::fftfreq<float>(4)), {0, 0.25, -0.5, -0.25}, tolerance));
    BOOST_TEST(agrees(vx::vector(ctx, vx::rfftfreq<float>(5, 0.1)), {0, 2, 4}, tolerance));

    vx::vector<int> x(ctx, {0, 1, 2, 3, 4, 5});
    const auto values = [](const auto& e) { return vx::vector<int>(e).to_host(); };
    BOOST_TEST(values(vx::fftshift(x.slice(0, 5))) == (std::vector{3, 4, 0, 1, 2}));
    BOOST_TEST(values(vx::ifftshift(x.slice(0, 5))) == (std::vector{2, 3, 4, 0, 1}));
    BOOST_TEST(values(vx::fftshift(x, {.shape = {2, 3}})) == (std::vector{5, 3, 4, 2, 0, 1}));
    x = vx::fftshift(x, {.shape = {2, 3}, .axes = {-1}});
    BOOST_TEST(x.to_host() == (std::vector{2, 0, 1, 5, 3, 4}));

    BOOST_TEST((sizes{vx::next_fast_size(0), vx::next_fast_size(11), vx::next_fast_size(1009),
                      vx::next_fast_size(4096)}) == (sizes{1, 12, 1024, 4096}));
}

BOOST_AUTO_TEST_SUITE_END()
