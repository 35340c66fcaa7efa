// Cosine and sine transforms against FFTW's real-to-real ones.

#include <random>

#include "reference.hpp"

using namespace fft_test;

namespace cosines {

struct call {
    bool is_sine = false;
    bool is_inverse = false;
    vx::dct_options options = {};
};

/// SciPy's definition of one axis, in place.
void transform_line(std::vector<long double>& line, const call& given) {
    constexpr fftw_r2r_kind kinds[2][4] = {{FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11},
                                           {FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11}};
    const int type = given.is_inverse ? std::array{1, 3, 2, 4}[given.options.type - 1] : given.options.type;
    const bool is_ortho = given.options.norm == vx::fft_norm::ortho;
    const auto scale_ends = [&](int own_type, long double factor) {
        if (!is_ortho) return;
        if (type == own_type) (given.is_sine ? line.back() : line.front()) *= factor;
        if (type == 1 && !given.is_sine) line.front() *= factor, line.back() *= factor;
    };
    fftwl_plan plan = fftwl_plan_r2r_1d(static_cast<int>(line.size()), line.data(), line.data(),
                                        kinds[given.is_sine][type - 1], FFTW_ESTIMATE);
    scale_ends(3, std::sqrt(2.0L));
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
    scale_ends(2, std::sqrt(0.5L));
    const long double period = 2.0L * line.size() + (type > 1 ? 0 : given.is_sine ? 2 : -2);
    const bool divides = given.is_inverse == (given.options.norm == vx::fft_norm::backward);
    for (long double& value : line) value /= is_ortho ? std::sqrt(period) : divides ? period : 1;
}

exact_values reference(exact_values values, const sizes& shape, const call& given) {
    for (const std::size_t axis : axes_of({.shape = shape, .axes = given.options.axes})) {
        const std::size_t n = shape[axis],
                          inner = points(
                              sizes(shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()));
        std::vector<long double> line(n);
        for (std::size_t l = 0; l < values.size() / n; ++l) {
            support::exact* first = &values[l / inner * n * inner + l % inner];
            for (std::size_t j = 0; j < n; ++j) line[j] = first[j * inner].real();
            transform_line(line, given);
            for (std::size_t j = 0; j < n; ++j) first[j * inner] = line[j];
        }
    }
    return values;
}

template <class Real>
void check(const vx::context& ctx, const sizes& shape, const call& given, bool in_place = false) {
    const std::vector<Real> input = support::random_values<Real>(points(shape), points(shape));
    vx::array<Real> x(ctx, shape, input), other;
    const auto transform = given.is_sine
                               ? given.is_inverse ? vx::idst<vx::array<Real>> : vx::dst<vx::array<Real>>
                           : given.is_inverse ? vx::idct<vx::array<Real>>
                                              : vx::dct<vx::array<Real>>;
    vx::array<Real>& y = in_place ? x : other;
    BOOST_TEST_CONTEXT((given.is_inverse ? "i" : "") << (given.is_sine ? "dst" : "dct") << given.options.type
                                                     << " of " << x.shape() << " along " << given.options.axes
                                                     << ", norm " << static_cast<int>(given.options.norm)) {
        y = transform(x, given.options);
        BOOST_TEST(
            agrees(y, reference(widened(input), shape, given), tolerance_for<Real>(ctx, {.shape = {17}})));
    }
}

void check_random(const vx::context& ctx, std::mt19937_64& engine, std::size_t turn) {
    const sizes lengths = {1, 2, 3, 8, 15, 16, 17, 33, 64, 74, 100, 127, 256};
    call given = {turn / 4 % 2 == 1,
                  engine() % 2 == 1,
                  {.type = static_cast<int>(turn % 4 + 1), .norm = static_cast<vx::fft_norm>(engine() % 3)}};
    sizes shape;
    for (std::size_t rank = 1 + engine() % 3; rank > 0 && points(shape) < 500; --rank)
        shape.push_back(std::max<std::size_t>(lengths[engine() % lengths.size()], turn % 8 == 0 ? 2 : 1));
    if (engine() % 3 > 0) given.options.axes = {engine() % shape.size()};
    turn % 5 == 4 ? check<double>(ctx, shape, given, engine() % 2 == 0)
                  : check<float>(ctx, shape, given, engine() % 2 == 0);
}

}  // namespace cosines

BOOST_AUTO_TEST_CASE(random_cosines) {
    std::mt19937_64 engine(4);
    for (std::size_t turn = 0; turn < 8 * rounds(); ++turn)
        cosines::check_random(support::shared_context(), engine, turn);
}

BOOST_AUTO_TEST_CASE(cosines_of_several_passes) {
    const vx::context ctx = context_with_short_passes();
    cosines::check<float>(ctx, {3, 512}, {.options = {.axes = {1}, .type = 3}}, true);
    std::mt19937_64 engine(5);
    for (std::size_t turn = 1; turn < 8 * rounds() - 6; ++turn) cosines::check_random(ctx, engine, turn);
}

BOOST_AUTO_TEST_CASE(cosines_of_rows) {
    cosines::check<float>(support::shared_context(), {9, 72},
                          {.options = {.axes = {1}, .norm = vx::fft_norm::ortho}}, true);
    cosines::check<float>(support::shared_context(), {9, 72}, {true, true, {.axes = {1}}});
}

BOOST_AUTO_TEST_CASE(a_cosine_transform_fuses_and_checks_its_options) {
    const vx::context& ctx = support::shared_context();
    const std::vector<float> input = support::random_values<float>(48, 1);
    vx::vector<float> x(ctx, input), y(ctx, 48);
    const std::uint64_t before = ctx.stats().launches;
    y = vx::dct(4 * x) / 4;
    BOOST_TEST(ctx.stats().launches - before == 1U);
    BOOST_TEST(agrees(y, cosines::reference(widened(input), {48}, {}), 5e-7));
    BOOST_CHECK_THROW(vx::dct(x, {.type = 5}), vx::argument_error);
    BOOST_CHECK_THROW(vx::dct(vx::reshape(x, {48, 1}), {.type = 1}), vx::size_error);
    BOOST_TEST(vx::array(vx::dst(vx::zeros<float>(ctx, {0, 4}), {.axes = {1}})).shape() ==
               (vx::extents{0, 4}));
}
