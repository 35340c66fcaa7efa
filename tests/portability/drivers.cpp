// One program that every real driver must get right. Each driver runs it in a process of its own.

#include "jobs.hpp"

BOOST_AUTO_TEST_SUITE(drivers)

using namespace portability;
using support::shared_context;

/// Far past the 65,535 trips of Mesa's loops, except on the interpreter.
std::size_t long_size() { return shared_context().device().platform() == "Oclgrind" ? 5003 : 10'000'003; }

BOOST_AUTO_TEST_CASE(long_vectors_are_computed_to_their_end) {
    BOOST_TEST(saxpy_is_right<float>(shared_context(), long_size()));
    BOOST_TEST(sum_is_right(shared_context(), long_size()));
}

BOOST_AUTO_TEST_CASE(kernels_shaped_for_a_cpu_keep_within_the_loop_cap) {
    const vx::context ctx({.shape = vx::kernel_shape::cpu});
    BOOST_TEST(saxpy_is_right<float>(ctx, long_size() / 10));
    BOOST_TEST(sum_is_right(ctx, long_size() / 10));
}

BOOST_AUTO_TEST_CASE(an_extreme_is_found_at_the_far_end) {
    vx::vector<float> x(shared_context(), long_size(), 1.0F);
    x.slice(long_size() - 2, long_size() - 1) = 7;
    BOOST_TEST(vx::argmax(x) == long_size() - 2);
}

BOOST_AUTO_TEST_CASE(doubles_are_right_or_refused) {
    if (shared_context().device().has_fp64()) {
        BOOST_TEST(saxpy_is_right<double>(shared_context()));
        return;
    }
    BOOST_TEST(support::throws<vx::unsupported_error>([] { saxpy_is_right<double>(shared_context()); },
                                                      {"fp64_mode::emulate"}));
    BOOST_TEST(saxpy_is_right<double>(vx::context({.fp64 = vx::fp64_mode::emulate}), 1003, 1e-13));
}

BOOST_AUTO_TEST_CASE(an_fft_of_8192_points_is_right) { BOOST_TEST(fft_is_right(shared_context(), 8192)); }

BOOST_AUTO_TEST_CASE(users_functions_reach_builtins_that_the_language_version_lacks) {
    VEXLITE_FUNCTION(uint, parity, (uint x), return popcount(x) & 1;);
    const vx::vector<unsigned> x(shared_context(), std::vector<unsigned>{0, 1, 3, 7, ~0U});
    BOOST_TEST(support::holds(vx::vector<unsigned>(parity(x) + 10 * vx::popcount(x)), {0, 11, 20, 31, 320}));
}

BOOST_AUTO_TEST_CASE(a_syntax_error_is_reported_at_the_users_own_line) {
    const std::size_t shims = shared_context().shims().size();
    const auto names_the_line = [](const vx::build_error& error) {
        const std::string message = error.what();
        const std::string_view offset = "Your line 1 is line ";
        const int first = std::stoi(message.substr(message.find(offset) + offset.size()));
        const auto has = [&](const std::string& part) { return message.find(part) != std::string::npos; };
        return has("missing") && (has(":2:") || has(vx::detail::concat(":", first + 1, ":")));
    };
    BOOST_CHECK_EXCEPTION(
        vx::kernel(shared_context(), "kernel void k(global int* o) {\n o[0] = missing;\n}", "k"),
        vx::build_error, names_the_line);
    BOOST_TEST(shared_context().shims().size() == shims);
}

BOOST_AUTO_TEST_SUITE_END()
