// The checker itself: a fault that it missed would pass every other test here.

#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include <vexlite/errors.hpp>

#include "check/isolation.hpp"
#include "check/judge.hpp"
#include "check/report.hpp"
#include "sweeps.hpp"

namespace {

using namespace std::chrono_literals;

bool is_accepted(const std::string& name, const check::format& floating, check::real x, check::real result) {
    const check::operands given[] = {{x}};
    const check::number results[] = {result};
    return !check::judge(numerics::named(name).front(), floating, given, results).is_fault();
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// The report on one probe with this VEXLITE_SHIMS, and then "sound" or "faulty".
std::string report_with(const char* shims) {
    setenv("VEXLITE_SHIMS", shims, 1);
    std::ostringstream text;
    const bool is_sound = check::check_devices({.probes = "sin.floatn", .sweep = {}}, text);
    unsetenv("VEXLITE_SHIMS");
    return text.str() + (is_sound ? "sound" : "faulty");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(checker)

BOOST_AUTO_TEST_CASE(errors_are_held_to_their_bounds) {
    BOOST_TEST(is_accepted("exp.float", check::float_format, 0, 1 + 3 * 0x1p-23L));
    BOOST_TEST(!is_accepted("exp.float", check::float_format, 0, 1 + 4 * 0x1p-23L));
    BOOST_TEST(is_accepted("exp.double", check::emulated_format, 0, 1 + 0.9e-12L));
    BOOST_TEST(!is_accepted("exp.double", check::emulated_format, 0, 1 + 1.1e-12L));
    BOOST_TEST(!is_accepted("exp.double", check::double_format, 0, check::not_a_number));
    BOOST_TEST(!is_accepted("exp.double", check::double_format, 700, check::infinity));
    BOOST_TEST(!is_accepted("sin.double", check::double_format, -0.0L, 0));
    BOOST_TEST(!is_accepted("to_long.double", check::double_format, 0x1p62L, 0x1p62L + 1));
}

BOOST_AUTO_TEST_CASE(a_crash_is_a_finding) {
    const check::child_result child = check::run_in_child(
        []() -> std::string {
            std::fputs("last words", stderr);
            std::abort();
        },
        60s);
    BOOST_TEST(describe(child.ending) == "crashed");
    BOOST_TEST(has(child.text, "last words"), child.text);
}

BOOST_AUTO_TEST_CASE(so_are_a_hang_an_exit_and_an_exception) {
    BOOST_TEST(describe(check::run_in_child([] { return std::to_string(pause()); }, 1s).ending) == "hung");
    BOOST_TEST(describe(check::run_in_child([]() -> std::string { _exit(0); }, 60s).ending) == "crashed");
    BOOST_TEST(check::run_in_child([]() -> std::string { throw std::runtime_error("no"); }, 60s).text ==
               "no");
}

BOOST_AUTO_TEST_CASE(an_unknown_probe_is_an_error) {
    BOOST_CHECK_THROW(numerics::named("sin,sine"), vexlite::argument_error);
}

BOOST_AUTO_TEST_CASE(the_report_credits_the_active_shim) {
    const std::string report = report_with("");
    for (const char* part :
         {"mended by an active shim", "pocl-vector-trigonometry", "For a bug report", "wrong: sin("}) {
        BOOST_TEST(has(report, part), part << " is not in\n" << report);
    }
    BOOST_TEST(report.ends_with("sound"));
}

BOOST_AUTO_TEST_CASE(the_suggested_setting_mends_the_device) {
    const std::string report = report_with("none");
    BOOST_TEST(report.ends_with("faulty"));
    BOOST_TEST(has(report, "VEXLITE_SHIMS=none,+builtin-sin\n"), report);
    BOOST_TEST(report_with("none,+builtin-sin").ends_with("sound"));
}

BOOST_AUTO_TEST_SUITE_END()
