#include <stdexcept>
#include <string>

#include <driver_model.hpp>

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(errors, on_device)

template <class... Errors>
constexpr bool are_errors = (std::is_base_of_v<vx::error, Errors> && ...);
static_assert(are_errors<vx::no_device_error, vx::size_error, vx::argument_error, vx::unsupported_error,
                         vx::build_error, vx::execution_error>);
static_assert(std::is_base_of_v<std::runtime_error, vx::error>);

BOOST_AUTO_TEST_CASE(sizes_must_agree) {
    vx::vector<int> a(ctx, 8, 1), b(ctx, 4, 2), c(ctx, 16, 3), empty;
    BOOST_TEST(throws<vx::size_error>([&] { a = b + c; }, {"4", "16"}));
    BOOST_TEST(throws<vx::size_error>([&] { a = b + b; }, {"8", "4"}));
    BOOST_TEST(throws<vx::size_error>([&] { a = c; }, {"8", "16"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::dot(a, b); }, {"8", "4"}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::tie(empty, a, b) = std::tuple(5, 5, 5); }, {"8", "4"}));
    BOOST_TEST(empty.empty());
    a += a;
    BOOST_TEST(holds(a, std::vector(8, 2)));
}

BOOST_AUTO_TEST_CASE(contexts_must_agree) {
    vx::vector<int> a(ctx, 4, 1);
    const vx::context other(ctx.device());
    const vx::vector<int> b(other, 4, 2);
    BOOST_TEST(throws<vx::argument_error>([&] { a += b; }, {"context", ctx.device().name()}));
    BOOST_TEST(throws<vx::argument_error>([&] { a += vx::scalar<int>(other); }, {"context"}));
    BOOST_TEST(holds(a, {1, 1, 1, 1}));
}

BOOST_AUTO_TEST_CASE(a_statement_needs_a_size_and_a_context) {
    vx::vector<int> x(ctx, 4);
    BOOST_TEST(throws<vx::size_error>([] { vx::sum(vx::element_index()); }, {"element_index(n)"}));
    BOOST_TEST(throws<vx::size_error>([&] { x = vx::reverse(vx::element_index()); }, {"element_index(n)"}));
    BOOST_TEST(throws<vx::argument_error>([] { vx::sum(vx::element_index(4)); }, {"element_index(ctx, n)"}));
}

BOOST_AUTO_TEST_CASE(an_allocation_beyond_the_limit_is_refused_at_once) {
    const std::uint64_t limit = ctx.device().facts().max_allocation;
    const std::size_t n = limit / sizeof(int) + 1;
    vx::vector<int> x(ctx, {1, 2});
    const long buffers = driver_model_buffers_created();
    BOOST_TEST(throws<vx::size_error>([&] { vx::vector<int>(ctx, n); },
                                      {std::to_string(n), std::to_string(limit), ctx.device().name()}));
    BOOST_TEST(throws<vx::size_error>([&] { vx::vector<int>(ctx, -1); }));
    // Its size in bytes wraps around to 4.
    BOOST_TEST(throws<vx::size_error>([&] { vx::vector<int>(ctx, (std::size_t{1} << 62) + 1); }));
    BOOST_TEST(throws<vx::size_error>([&] { x.resize(n); }));
    BOOST_TEST(throws<vx::size_error>([&] { vx::vector(vx::tile(x, n)); }));
    BOOST_TEST(driver_model_buffers_created() == buffers);
    BOOST_TEST(holds(x, {1, 2}));
}

BOOST_AUTO_TEST_CASE(doubles_need_fp64) {
    const driver_model::scoped_model model("mali");
    const driver_model::scoped_variable no_emulation("VEXLITE_FP64", "");
    const vx::context small(vx::device(ctx.device().handle()), {});
    vx::vector<float> x(small, 4);
    BOOST_TEST(throws<vx::unsupported_error>([&] { vx::vector<double>(small, 4); }, {"Mali", "emulate"}));
    BOOST_TEST(throws<vx::unsupported_error>([&] { x = vx::cast<double>(x) / 3; }, {"Mali", "emulate"}));
}

BOOST_AUTO_TEST_CASE(a_refused_build_carries_its_log_and_source) {
    VEXLITE_FUNCTION(int, misspelt, (int value), return valeu;);
    vx::vector<int> x(ctx, {1, 2});
    BOOST_CHECK_EXCEPTION(x = misspelt(x), vx::build_error, [](const vx::build_error& error) {
        return error.log().find("valeu") != std::string::npos &&
               error.source().find("return valeu;") != std::string::npos;
    });
    x += x;
    BOOST_TEST(holds(x, {2, 4}));
}

BOOST_AUTO_TEST_CASE(a_failed_command_never_gives_stale_data) {
    // NVIDIA's own driver reports failures otherwise than by events, so the device goes by another name.
    const driver_model::scoped_model model("beignet");
    const vx::context own(vx::device(ctx.device().handle()), {});
    vx::vector<int> x(own, {1, 2});
    const vx::vector<int> untouched(own, {3, 4});
    {
        const driver_model::scoped_variable drop("DRIVER_MODEL_DROP_LAUNCHES", "1");
        x += untouched;
    }
    BOOST_TEST(throws<vx::execution_error>([&] { x.to_host(); }, {own.device().name()}));
    BOOST_TEST(throws<vx::execution_error>([&] { x.at(0); }));
    BOOST_TEST(holds(untouched, {3, 4}));
    vx::copy(std::vector{5, 6}, x);
    x += untouched;
    BOOST_TEST(holds(x, {8, 10}));
}

BOOST_AUTO_TEST_CASE(a_scalar_that_an_integer_builtin_would_wrap_is_refused) {
    vx::vector<std::int8_t> x(ctx, {10, -10});
    for (const int wrong : {128, -129}) {
        BOOST_TEST(
            throws<vx::argument_error>([&] { x = vx::add_sat(x, wrong); }, {"add_sat", "does not fit"}));
    }
    x = vx::add_sat(x, -128);
    BOOST_TEST(holds(x, std::vector<std::int8_t>{-118, -128}));
}

BOOST_AUTO_TEST_SUITE_END()
