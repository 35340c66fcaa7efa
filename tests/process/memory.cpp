// The work and the memory in flight, and memory that the system refuses.

#include <sys/resource.h>

#include <driver_model.hpp>

#include "child.hpp"
#include "core/common.hpp"
#include "support/recorded_drivers.hpp"

BOOST_AUTO_TEST_SUITE(memory)

BOOST_AUTO_TEST_CASE(work_starts_unasked_and_is_bounded) {
    const vx::context ctx;
    vx::vector<float> x(ctx, 1 << 14, 1);
    const long events = driver_model_event_references(), flushes = driver_model_flushes();
    long most = 0;
    for (int step = 0; step < 4000; ++step) {
        x = sqrt(x + 2);
        most = std::max(most, driver_model_event_references() - events);
    }
    const std::vector<vx::shim_info> fast_paths = ctx.capabilities();
    const bool starts_unasked = std::ranges::count(fast_paths, "nvidia-no-flush", &vx::shim_info::name) > 0;
    BOOST_TEST(driver_model_flushes() - flushes >= (starts_unasked ? 60 : 4000));
    BOOST_TEST(most <= 1200);
    BOOST_TEST(close(x.at(0), 2, 1e-6));
}

BOOST_AUTO_TEST_CASE(streams_chunks, *boost::unit_test::disabled()) {
    const vx::context ctx;
    const std::vector<float> host(1 << 20, 1.5F);
    vx::vector<float> total(ctx, host.size());
    const auto peak_kilobytes_after = [&](int rounds) {
        for (int round = 0; round < rounds; ++round) {
            const vx::vector<float> chunk(ctx, host);
            total += pow(chunk, sin(chunk));
        }
        ctx.finish();
        rusage use = {};
        getrusage(RUSAGE_SELF, &use);
        return use.ru_maxrss;
    };
    const long built = peak_kilobytes_after(1);
    BOOST_TEST(peak_kilobytes_after(200) - built < 256 << 10);
}

BOOST_AUTO_TEST_CASE(freed_vectors_do_not_pile_up) { BOOST_TEST(passes_alone("memory/streams_chunks")); }

BOOST_AUTO_TEST_CASE(runs_out, *boost::unit_test::disabled()) {
    const vx::context ctx;
    const rlimit limit = {3UL << 30, 3UL << 30};
    BOOST_TEST_REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
    std::vector<vx::vector<float>> held;
    const auto take_4_gigabytes = [&] {
        while (held.size() < 8) held.emplace_back(ctx, 1 << 27);
    };
    BOOST_TEST(throws<vx::size_error>(take_4_gigabytes, {"cannot allocate"}));
    held.clear();
    BOOST_TEST(vx::vector<float>(ctx, 1 << 27, 2).at(5) == 2);
}

BOOST_AUTO_TEST_CASE(a_refused_allocation_is_an_error) {
    BOOST_TEST(passes_alone("memory/runs_out"));
    if (support::is_recorded_driver(support::shared_context().device().facts().driver_version))
        BOOST_TEST(!passes_alone("memory/runs_out", "VEXLITE_SHIMS=-eager-allocation"));
}

BOOST_AUTO_TEST_SUITE_END()
