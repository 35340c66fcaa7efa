// Plugins, forks, and the end of a process.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.hpp"
#include "core/common.hpp"
#include "plugin.hpp"
#include "support/recorded_drivers.hpp"

BOOST_AUTO_TEST_SUITE(lifetime)

BOOST_AUTO_TEST_CASE(nothing_points_into_an_unloaded_plugin) {
    plugin_data data;
    for (const auto& [variable, expected] : {std::pair{"PLUS", 13.0F}, {"MINUS", 7.0F}, {"PLUS", 13.0F}}) {
        const char* path = std::getenv(variable);
        void* plugin = path == nullptr ? nullptr : dlopen(path, RTLD_NOW);
        BOOST_TEST_REQUIRE(plugin != nullptr);
        reinterpret_cast<void (*)(plugin_data&)>(dlsym(plugin, "step"))(data);
        dlclose(plugin);
        BOOST_TEST_REQUIRE(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr);
        BOOST_TEST(data.y.at(0) == expected);
        BOOST_TEST(data.spectrum.at(0).real() == 8 * expected);
    }
    BOOST_TEST(data.ctx->shims().front().name == "own-cbrt");
    BOOST_TEST(vx::sum(*data.matrix * cbrt(data.x)) == 20);
    (*data.kernel)(1, data.x);
    BOOST_TEST(vx::vector(vx::fft(data.x)).at(0).real() == 70);
}

BOOST_AUTO_TEST_CASE(a_forked_child_is_refused_and_can_leave) {
    const vx::context ctx;
    vx::vector<int> x(ctx, 1000);
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        const bool is_refused = throws<vx::unsupported_error>([] { vx::context(); }, {"fork"}) &&
                                throws<vx::unsupported_error>([&] { x += 1; }, {"fork"}) &&
                                throws<vx::unsupported_error>([&] { x.at(0); }, {"fork"});
        x = vx::vector<int>();
        _exit(is_refused ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    BOOST_TEST(status == 0);
    BOOST_TEST(vx::sum(x + 1) == 1000);
}

BOOST_AUTO_TEST_CASE(leaves_work_behind, *boost::unit_test::disabled()) {
    static const vx::context ctx;
    static vx::vector<int> x(ctx, 1000);
    x += 1;
    x = x * x + 7;
    std::exit(x.size() == 1000 ? 0 : 1);
}

BOOST_AUTO_TEST_CASE(a_first_run_may_exit_with_a_static_context) {
    BOOST_TEST(passes_alone("lifetime/leaves_work_behind", "POCL_KERNEL_CACHE=0"));
    if (!support::is_recorded_driver(support::shared_context().device().facts().driver_version)) return;
    // The crash is a race, which nearly every run loses.
    int crashes = 0;
    for (int run = 0; run < 8 && crashes == 0; ++run)
        crashes += !passes_alone("lifetime/leaves_work_behind",
                                 "POCL_KERNEL_CACHE=0 VEXLITE_SHIMS=-await-first-launch");
    BOOST_TEST(crashes > 0);
}

BOOST_AUTO_TEST_SUITE_END()
