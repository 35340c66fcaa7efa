// Several threads on one context. Built with ThreadSanitizer.

#include <future>

#include "common.hpp"

BOOST_AUTO_TEST_CASE(threads_share_a_context) {
    constexpr int n = 20'000;
    constexpr int rounds = 30;
    const vx::context ctx;
    const vx::vector<int> ones(ctx, n, 1);
    const vx::kernel bump(ctx, "kernel void bump(global int* x, int by) { x[get_global_id(0)] += by; }",
                          "bump");

    // Each thread's values are its own, so an argument or scratch buffer taken from another thread shows.
    const auto work = [&](int own) {
        int wrong = vx::devices().empty() ? 1 : 0;
        vx::vector<int> x(ctx, n);
        for (int round = 1; round <= rounds; ++round) {
            x = vx::reverse(x) + own * ones;
            bump(n, x, own);
            const vx::vector<int> copy = x;
            if (vx::sum(copy) != std::int64_t{2} * own * round * n) ++wrong;
            if (x.map()[round] != 2 * own * round) ++wrong;
            if (ctx.stats().launches == 0) ++wrong;
            if (round % 10 == own) ctx.release_scratch();
        }
        ctx.finish();
        return wrong;
    };
    std::vector<std::future<int>> threads;
    for (const int own : {1, 2, 3, 4}) threads.push_back(std::async(std::launch::async, work, own));
    for (std::future<int>& thread : threads) BOOST_TEST(thread.get() == 0);
    BOOST_TEST(ctx.stats().source_builds + ctx.stats().cache_loads == 3U);
}
