#include <algorithm>
#include <chrono>
#include <sstream>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(profiles)

vx::statement_profile row_of(const vx::profile& measured, const std::string& statement) {
    const auto found = std::ranges::find(measured.statements, statement, &vx::statement_profile::statement);
    BOOST_TEST_REQUIRE((found != measured.statements.end()), statement << " is not in\n" << measured);
    return *found;
}

BOOST_AUTO_TEST_CASE(each_statement_has_a_row) {
    const auto start = std::chrono::steady_clock::now();
    const vx::context ctx(support::shared_context().device(), {.profile = true});
    vx::vector<float> x(ctx, 1000, 1), y(ctx, 1000, 2);
    for (int step = 0; step < 5; ++step) {
        const vx::region outer = ctx.region("step"), inner = ctx.region("mix");
        y = 2 * (x - y) + static_cast<float>(step) * sin(x);
    }
    y = vx::reverse(y);
    BOOST_TEST(vx::sum(x * x) == 1000);

    const vx::profile measured = ctx.profile();
    const vx::statement_profile mix = row_of(measured, "a = 2 * (b - a) + # * sin(b)");
    BOOST_TEST((mix.region == "step/mix" && mix.calls == 5 && mix.elements == 1000 && mix.temporaries == 0));
    BOOST_TEST(mix.bytes == sizeof(float) * 3 * 5 * 1000);
    BOOST_TEST((mix.seconds > 0 && mix.build_seconds > 0));
    BOOST_TEST(mix.kernels.at(0).starts_with("evaluate_sin_"));
    BOOST_TEST(row_of(measured, "sum(a * a)").region.empty());
    BOOST_TEST(std::ranges::count(measured.statements, 4000U, &vx::statement_profile::temporary_bytes) == 1,
               measured);
    BOOST_TEST(std::ranges::is_sorted(measured.statements, std::greater(), &vx::statement_profile::seconds));
    BOOST_TEST(measured.statements[0].seconds <
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());

    const bool has_false_times = ctx.device().platform() == "rusticl";
    BOOST_TEST(measured.uses_host_clock == has_false_times);
    BOOST_TEST((measured.table().find("host's clock") != std::string::npos) == has_false_times);
}

BOOST_AUTO_TEST_CASE(it_is_off_unless_asked_for) {
    const vx::context& ctx = support::shared_context();
    const vx::region harmless = ctx.region("none");
    BOOST_TEST((ctx.queue().get_properties() & CL_QUEUE_PROFILING_ENABLE) == 0U);
    BOOST_TEST(support::throws<vx::argument_error>([&] { ctx.profile(); }, {".profile = true"}));
}

BOOST_AUTO_TEST_SUITE_END()
