// What statements cost, counted at the OpenCL calls.

#include <driver_model.hpp>

#include "common.hpp"

BOOST_FIXTURE_TEST_SUITE(reuse, on_device)

BOOST_AUTO_TEST_CASE(a_repeated_statement_builds_and_allocates_nothing) {
    constexpr std::size_t n = 100'000;
    vx::vector<float> x(ctx, n, 1), y(ctx, n);
    vx::scalar<float> s(ctx);
    const auto step = [&](float a) {
        y = a * x + y;
        y = vx::reverse(y);
        s = vx::sum_of(x * y);
        return vx::sum(y);
    };
    step(1);
    const vx::context_stats before = ctx.stats();
    const long programs = driver_model_programs_built();
    const long buffers = driver_model_buffers_created();
    const long launches = driver_model_launches();
    BOOST_TEST(step(2) == 3 * n);
    BOOST_TEST(step(3) == 6 * n);
    BOOST_TEST(driver_model_programs_built() == programs);
    BOOST_TEST(driver_model_buffers_created() == buffers);
    BOOST_TEST(ctx.stats().source_builds == before.source_builds);
    BOOST_TEST(ctx.stats().allocations == before.allocations);
    BOOST_TEST(static_cast<long>(ctx.stats().launches - before.launches) ==
               driver_model_launches() - launches);
}

BOOST_AUTO_TEST_CASE(only_overlapping_operands_need_a_temporary) {
    vx::vector<int> x(ctx, 64, 1), y(ctx, 64, 2);
    ctx.release_scratch();
    const long buffers = driver_model_buffers_created();
    x += x;
    vx::tie(x, y) = std::tie(y, x);
    x.slice(0, 64, 2) += x.slice(1, 64, 2);
    x.slice(0, 32) = x.slice(32, 64);
    BOOST_TEST(driver_model_buffers_created() == buffers);
    x.slice(0, 32) = x.slice(16, 48);
    BOOST_TEST(driver_model_buffers_created() == buffers + 1);
}

BOOST_AUTO_TEST_CASE(a_context_gives_everything_back) {
    ctx.finish();
    const long bytes = driver_model_bytes_live();
    const long events = driver_model_event_references();
    {
        vx::vector<float> x(vx::context(ctx.device()), 100'000, 1);
        x = vx::reverse(x);
        BOOST_TEST(driver_model_bytes_live() > bytes);
    }
    BOOST_TEST(driver_model_bytes_live() == bytes);
    BOOST_TEST(driver_model_event_references() == events);
}

BOOST_AUTO_TEST_CASE(a_long_run_does_not_hoard_events) {
    vx::vector<int> x(ctx, 4);
    const long events = driver_model_event_references();
    for (int round = 0; round < 20; ++round) {
        for (int i = 0; i < 100; ++i) x += x;
        ctx.queue().finish();
    }
    BOOST_TEST(driver_model_event_references() - events < 200);
}

BOOST_AUTO_TEST_SUITE_END()
