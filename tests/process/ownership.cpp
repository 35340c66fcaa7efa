// An error belongs to the vectors that it concerns, and leaves the others alone.

#include <future>

#include "core/common.hpp"

namespace {

template <class Action>
bool reports_gather_in_another_thread(const Action& action) {
    return std::async(std::launch::async,
                      [&] { return bool(throws<vx::execution_error>(action, {"gather"})); })
        .get();
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(ownership, on_device)

BOOST_AUTO_TEST_CASE(a_bad_index_is_not_thrown_in_another_thread) {
    const vx::vector<int> x(ctx, 8, 1), bad(ctx, 8, 99);
    const vx::vector<int> y = vx::gather(x, bad);
    BOOST_TEST(!reports_gather_in_another_thread([&] {
        vx::sum(vx::gather(x, x));
        x.at(0);
        ctx.finish();
    }));
    BOOST_TEST(throws<vx::execution_error>([&] { y.at(0); }, {"gather"}));
    BOOST_TEST(y.at(0) == 0);
}

BOOST_AUTO_TEST_CASE(a_bad_index_follows_the_values_that_came_from_it) {
    const vx::vector<int> x(ctx, 8, 1), bad(ctx, 8, 99);
    const vx::vector<int> y = vx::gather(x, bad);
    vx::vector<int> derived = y + 1, replaced = y;
    replaced = x;
    vx::sort(derived);
    // More statements than there are slots.
    std::vector<vx::vector<int>> sound(200);
    for (vx::vector<int>& each : sound) each = vx::gather(x, x);
    BOOST_TEST(!reports_gather_in_another_thread([&] { replaced.at(0), sound[0].at(0), sound[199].at(0); }));
    BOOST_TEST(throws<vx::execution_error>([&] { x.at(0); }, {"gather"}), "its own thread is told at once");
    BOOST_TEST(x.at(0) == 1);
    BOOST_TEST(reports_gather_in_another_thread([&] { vx::sum(vx::vector(derived)); }));
    BOOST_TEST(derived.at(0) == 1);
}

BOOST_AUTO_TEST_CASE(the_flags_of_a_wrapped_buffer_are_obeyed) {
    const auto wrap = [&](cl_mem_flags flags) {
        return vx::vector<int>(ctx, boost::compute::buffer(ctx.queue().get_context(), 64, flags));
    };
    const auto is_refused = [](const auto& action) { return throws<vx::argument_error>(action, {"flags"}); };
    vx::vector<int> y(ctx, 16, 1), fixed = wrap(CL_MEM_READ_ONLY), sink = wrap(CL_MEM_WRITE_ONLY);
    vx::copy(std::vector(16, 5), fixed);
    sink = fixed + y;
    BOOST_TEST(is_refused([&] { fixed = 1; }));
    BOOST_TEST(is_refused([&] { vx::sort(fixed); }));
    BOOST_TEST(is_refused([&] { sink += 1; }));
    BOOST_TEST(sink.at(0) + fixed.at(0) == 11);

    // The host's flags came with OpenCL 1.2.
    if (ctx.device().facts().version.starts_with("OpenCL 1.1")) return;
    vx::vector<int> hidden = wrap(CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS);
    std::vector<int> host(16);
    hidden = y + 1;
    y = hidden + 1;
    BOOST_TEST(is_refused([&] { hidden.to_host(); }));
    BOOST_TEST(is_refused([&] { hidden.map(); }));
    BOOST_TEST(is_refused([&] { vx::copy(host, hidden); }));
    BOOST_TEST(is_refused([&] { vx::copy_async(hidden, host).wait(); }));
    BOOST_TEST(y.at(0) == 3);
}

BOOST_AUTO_TEST_SUITE_END()
