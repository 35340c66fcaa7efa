// The tuner on a device: what it ranks, what it records, and what it leaves in the arguments.

#include <sys/wait.h>
#include <csignal>

#include <driver_model.hpp>

#include "common.hpp"

namespace tuner_test {

constexpr std::size_t length = 256;

/// In place, so that it is right only from fresh data. FAULT chooses what goes wrong.
constexpr const char* faulty_source = R"(
kernel void scale(const float a, global float* x, global float* y) {
    const size_t i = get_global_id(0);
#if FAULT == 1
#error this one "cannot" build
#elif FAULT == 2
    if (i == 7) return;
#elif FAULT == 3
    x[i] = y[i] = NAN;
#endif
    y[i] += a * x[i];
})";

struct scaling {
    explicit scaling(const vx::context& on = support::shared_context()) : ctx(on) {
        for (std::size_t i = 0; i < length; ++i) expected[i] += 2 * host_x[i];
    }

    vx::tuner tuner(const std::vector<int>& faults, const std::vector<int>& groups = {16}) {
        vx::tuner made(ctx, faulty_source, "scale");
        made.parameter("FAULT", faults);
        made.parameter("LS", groups);
        made.launch(
            [](const vx::config& c) { return vx::launch_size{.global = {length}, .local = {c["LS"]}}; });
        made.arguments(2.0F, x, y);
        made.expect(y, expected, 1e-6);
        return made;
    }

    bool is_restored() const { return x.to_host() == host_x && y.to_host() == host_y; }

    vx::context ctx;
    std::vector<float> host_x = support::random_values<float>(length, 1);
    std::vector<float> host_y = support::random_values<float>(length, 2);
    std::vector<float> expected = host_y;
    const vx::vector<float> x{ctx, host_x};
    vx::vector<float> y{ctx, host_y};
};

std::string statuses_of(const std::vector<vx::trial>& trials) {
    std::string names;
    for (const vx::trial& each : trials) {
        names += vx::detail::concat(names.empty() ? "" : " ", to_string(each.status));
        BOOST_TEST(each.ok() == each.failure.empty());
        BOOST_TEST(each.ok() == std::isfinite(each.seconds));
    }
    return names;
}

}  // namespace tuner_test

using tuner_test::has;
using tuner_test::scaling;
using tuner_test::statuses_of;

BOOST_AUTO_TEST_SUITE(trials)

BOOST_FIXTURE_TEST_CASE(failures_are_recorded_and_never_ranked, scaling) {
    vx::tuner faulty = tuner({3, 1, 2, 0}, {16, 1 << 20});
    std::ostringstream progress;
    faulty.progress(progress);
    const vx::tuning_report report = faulty.run(vx::search::full{});
    BOOST_TEST_REQUIRE(statuses_of(report.trials()) ==
                       "wrong_result dropped build_failed dropped wrong_result dropped ok dropped");
    BOOST_TEST(has(report.trials()[2].failure, "this one \"cannot\" build"));
    BOOST_TEST(has(report.trials()[4].failure, "1 of 256 elements differ; element 7 is"));
    BOOST_TEST(has(progress.str(), "FAULT=2 LS=16  wrong_result: 1 of 256"));
    BOOST_TEST(report.ranking().size() == 1U);
    BOOST_TEST(report.best().config.text() == "FAULT=0 LS=16");
    BOOST_TEST(report.best().is_finalist);
    BOOST_TEST(is_restored());

    faulty.build(report.best().config)(x.size(), 2.0F, x, y);
    BOOST_TEST(support::holds(y, expected, 1e-6));
}

BOOST_FIXTURE_TEST_CASE(the_error_says_why_everything_failed, scaling) {
    BOOST_TEST(support::throws<vx::tuning_error>(
        [&] {
            tuner({1, 2}, {16, 48}).run();
        },
        {ctx.device().name(), "2 dropped", "no multiple", "1 build_failed", "\"cannot\" build",
         "1 wrong_result"}));
    BOOST_TEST(is_restored());
    BOOST_TEST(support::throws<vx::tuning_error>([&] { tuner({0}, {48}).run(vx::search::random{}); },
                                                 {"nothing to try", "LS=48", "no multiple"}));
    vx::tuner idle = tuner({0});
    idle.launch([](const vx::config&) { return vx::launch_size{.global = {0}}; });
    BOOST_TEST(support::throws<vx::tuning_error>([&] { idle.run(); }, {"a global size is 0"}));
    idle.constraint([](const vx::config&) { return false; });
    BOOST_TEST(support::throws<vx::tuning_error>([&] { idle.run(); }, {"meets the constraints"}));
}

BOOST_FIXTURE_TEST_CASE(an_observer_may_end_the_run, scaling) {
    vx::tuner stopped = tuner({3, 0});
    stopped.progress([](const vx::trial&) { throw std::range_error("enough"); });
    BOOST_CHECK_THROW(stopped.run(), std::range_error);
    BOOST_TEST(is_restored());
}

// The kernel is slow unless it sees the data that it has changed, so drift would also pick the wrong winner.
BOOST_AUTO_TEST_CASE(times_follow_the_work_on_fresh_data) {
    const vx::context& ctx = support::shared_context();
    vx::vector<cl_uint> state(ctx, 2048);
    vx::tuner tuner(ctx, R"(kernel void spin(const uint trips, global uint* state) {
        uint value = state[get_global_id(0)];
        if (value == 0) for (uint k = 0; k < trips; ++k) value = value * value + k;
        state[get_global_id(0)] = value | 1;
    })",
                    "spin");
    tuner.parameter("TRIPS", {20000, 10});
    tuner.launch([](const vx::config&) { return vx::launch_size{.global = {2048}}; });
    tuner.arguments([](const vx::config& c) { return cl_uint(c["TRIPS"]); }, state);
    const vx::tuning_report report = tuner.run();
    BOOST_TEST(report.best().config["TRIPS"] == 10U);
    BOOST_TEST(report.trials()[0].seconds > 2 * report.best().seconds);
    BOOST_TEST(report.best().seconds > 1e-7);
}

BOOST_AUTO_TEST_CASE(three_dimensions_local_memory_and_a_reference_kernel) {
    const vx::context& ctx = support::shared_context();
    constexpr const char* source = R"(
        size_t place(size_t x) { return (get_global_id(2) * 4 + get_global_id(1)) * 8 + x; }
        kernel void plain(global const int* in, global int* out) {
            out[place(get_global_id(0))] += in[place(7 - get_global_id(0))];
        }
        kernel void mirror(global const int* in, global int* out, local int* rows) {
            rows += (get_local_id(2) * 2 + get_local_id(1)) * 8;
            rows[get_local_id(0)] = in[place(get_local_id(0))];
            barrier(CLK_LOCAL_MEM_FENCE);
            out[place(get_local_id(0))] += rows[7 - get_local_id(0)] + OFF;
        })";
    const vx::vector<int> in(ctx, support::random_values<int>(128, 1, -99, 99));
    vx::vector<int> out(ctx, 128, 5);
    vx::tuner tuner(ctx, source, "mirror");
    tuner.parameter("ROWS", {4, 1 << 30, 5});
    tuner.parameter("OFF", {0, 1});
    tuner.launch([](const vx::config&) { return vx::launch_size{.global = {8, 4, 4}, .local = {8, 2, 2}}; });
    tuner.local_memory([](const vx::config& c) { return c["ROWS"] == 5 ? ~std::size_t{0} : 0; });
    tuner.arguments(in, out, [](const vx::config& c) { return vx::local_memory<int>{c["ROWS"] * 8}; });
    tuner.expect(out, vx::kernel(ctx, std::string("#define OFF 0\n") + source, "plain"),
                 {.global = {8, 4, 4}});
    const std::uint64_t builds = ctx.stats().source_builds;
    const vx::tuning_report report = tuner.run();
    BOOST_TEST_REQUIRE(statuses_of(report.trials()) == "ok wrong_result dropped dropped dropped dropped");
    BOOST_TEST(has(report.trials()[2].failure, "local memory"));
    BOOST_TEST(ctx.stats().source_builds == builds + 2);
    BOOST_TEST(out.to_host() == std::vector<int>(128, 5));
    // What is dropped costs the other searches no trial.
    BOOST_TEST(tuner.run(vx::search::random{.trials = 2}).best().config.text() == "ROWS=4 OFF=0");
}

BOOST_AUTO_TEST_CASE(the_tolerance_scales_with_the_data) {
    const auto accepts = []<class T>(const std::vector<T>& got, std::vector<T> wanted, double tolerance) {
        const vx::vector<T> output(support::shared_context(), got);
        return vx::detail::expected_values<T>(std::move(wanted), tolerance)(*output.terminal().memory)
            .empty();
    };
    using floats = std::vector<float>;
    BOOST_TEST(!accepts(floats{0, 0}, floats{1e-20F, 2e-20F}, 1e-3));
    BOOST_TEST(!accepts(floats{1e30F, 1, 2}, floats{1e30F, 1, 1}, 1e-3));
    BOOST_TEST(accepts(floats{1000.1F, 999, 0.01F}, floats{1000, 999, 0}, 1e-3));
    BOOST_TEST(accepts(floats{NAN, INFINITY}, floats{NAN, INFINITY}, 0));
    BOOST_TEST(!accepts(floats{1}, floats{INFINITY}, 1));
    BOOST_TEST(!accepts(floats{1}, floats{NAN}, 1));
    BOOST_TEST(!accepts(floats{NAN}, floats{1}, 1));
    using longs = std::vector<std::int64_t>;
    BOOST_TEST(!accepts(longs{INT64_MAX - 1}, longs{INT64_MAX}, 0));
    BOOST_TEST(!accepts(longs{INT64_MIN}, longs{INT64_MAX}, 0.5));
    using complexes = std::vector<std::complex<float>>;
    BOOST_TEST(!accepts(complexes{{1, 2}}, complexes{{1, -2}}, 0.5));
}

BOOST_FIXTURE_TEST_CASE(mistakes_are_named, scaling) {
    vx::tuner made = tuner({0});
    const auto refuses = [](const auto& action, std::string_view part) {
        return support::throws<vx::error>(action, {part});
    };
    for (const char* name : {"", "2X", "A B", "A\n#error", "VX_WIDTH"})
        BOOST_TEST(refuses([&] { made.parameter(name, {1}); }, "cannot name a parameter"));
    BOOST_TEST(refuses([&] { made.parameter("LS", {1}); }, "is given twice"));
    BOOST_TEST(refuses([&] { made.parameter("A", std::vector{1, -1}); }, "below 0"));
    BOOST_TEST(refuses([&] { made.parameter("A", {}); }, "no values"));
    BOOST_TEST(refuses([&] { made.parameter("A", {4, 1, 4}); }, "4 twice"));
    BOOST_TEST(refuses([&] { made.expect(y, std::vector<float>(3)); }, "3 values"));
    BOOST_TEST(refuses([&] { made.expect(y, expected, NAN); }, "tolerance"));
    BOOST_TEST(refuses([&] { vx::tuner(ctx, "", "none").run(); }, "call launch()"));
    made.arguments(x, y);
    BOOST_TEST(refuses([&] { made.run(); }, "takes 3 arguments, not 2"));
    made.constraint([](const vx::config& c) { return c["SL"] > 0; });
    BOOST_TEST(refuses([&] { made.run(); }, "no parameter is named SL"));
    made.expect(vx::scalar<int>(ctx), 1);
    BOOST_TEST(refuses([&] { made.run(); }, "not among"));
    made.arguments(vx::vector<float>(vx::context(), 1));
    BOOST_TEST(refuses([&] { made.run(); }, "another context"));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(modelled_drivers)

BOOST_AUTO_TEST_CASE(a_refused_launch_has_no_time) {
    const driver_model::scoped_model model("amd-cpu");
    scaling job{vx::context()};
    const vx::tuning_report report = job.tuner({0}, {128, 16}).run();
    BOOST_TEST_REQUIRE(statuses_of(report.trials()) == "launch_refused ok");
    BOOST_TEST(has(report.trials()[0].failure, "in groups of 128"));
}

BOOST_AUTO_TEST_CASE(a_launch_that_never_ran_has_no_time) {
    scaling job{vx::context()};
    std::optional<driver_model::scoped_variable> drops(std::in_place, "DRIVER_MODEL_DROP_LAUNCHES", "1");
    vx::tuner tuner = job.tuner({0}, {16, 32});
    tuner.progress([&](const vx::trial&) { drops.reset(); });
    BOOST_TEST(statuses_of(tuner.run().trials()) == "run_failed ok");
    BOOST_TEST(job.is_restored());
}

BOOST_AUTO_TEST_CASE(a_finalist_that_fails_loses_its_rank) {
    scaling job{vx::context()};
    std::optional<driver_model::scoped_variable> drops;
    vx::tuner tuner = job.tuner({0});
    tuner.progress([&](const vx::trial&) { drops.emplace("DRIVER_MODEL_DROP_LAUNCHES", "1"); });
    BOOST_TEST(support::throws<vx::tuning_error>([&] { tuner.run(); }, {"1 run_failed"}));
}

BOOST_AUTO_TEST_CASE(a_source_may_start_with_a_byte_order_mark) {
    const std::string source = "\xEF\xBB\xBFkernel void seven(global int* x) { x[0] = 7; }";
    vx::vector<int> x(support::shared_context(), 1);
    vx::tuner tuner(x.context(), source, "seven");
    tuner.parameter("UNUSED", {0});
    tuner.launch([](const vx::config&) { return vx::launch_size{.global = {1}}; });
    tuner.arguments(x);
    BOOST_TEST(tuner.run().best().ok());
    vx::kernel(x.context(), source, "seven")(1, x);
    BOOST_TEST(x.at(0) == 7);
}

BOOST_AUTO_TEST_CASE(candidates_get_the_shims) {
    const driver_model::scoped_model model("pitcairn");
    scaling job{vx::context()};
    BOOST_TEST(job.tuner({0}).run().best().ok());
    BOOST_TEST(!job.ctx.shims().empty());
}

BOOST_AUTO_TEST_SUITE_END()

// The other process of the next test. It dies within a build, as with a compiler that aborts.
BOOST_AUTO_TEST_CASE(dying_run, *boost::unit_test::disabled()) {
    scaling job{vx::context()};
    job.ctx.add_shim({.name = "dies", .rewrite = [](std::string source) {
                          if (source.find("#define LS 32") != std::string::npos) std::raise(SIGKILL);
                          return source;
                      }});
    vx::tuner tuner = job.tuner({2, 0}, {16, 32});
    tuner.journal(vx::detail::environment_text("JOURNAL"));
    tuner.run();
}

BOOST_FIXTURE_TEST_SUITE(journals, tuner_test::scratch_folder)

BOOST_AUTO_TEST_CASE(a_killed_run_resumes_past_the_culprit) {
    const driver_model::scoped_variable journal("JOURNAL", file("journal"));
    const std::string program = boost::unit_test::framework::master_test_suite().argv[0];
    const auto dies = [&] {
        // NOLINTNEXTLINE(bugprone-command-processor): it starts this program
        const int exit = std::system(("exec \"" + program + "\" --run_test=dying_run").c_str());
        return WIFSIGNALED(exit) && WTERMSIG(exit) == SIGKILL;
    };
    BOOST_TEST(dies());
    BOOST_TEST(dies());
    std::ofstream(file("journal"), std::ios::app) << "FAULT=0 LS=64 global 256 local 64\tok\t1";

    scaling job;
    vx::tuner tuner = job.tuner({2, 0}, {16, 32});
    tuner.journal(file("journal"));
    const std::uint64_t builds = job.ctx.stats().source_builds;
    const vx::tuning_report report = tuner.run();
    BOOST_TEST_REQUIRE(statuses_of(report.trials()) == "wrong_result crashed ok crashed");
    BOOST_TEST(has(report.trials()[0].failure, "element 7"));
    BOOST_TEST(job.ctx.stats().source_builds == builds + 1, "only the finalist is built again");
    BOOST_TEST(!has(tuner_test::text_in(file("journal")), "LS=64"));
}

BOOST_AUTO_TEST_CASE(the_first_journal_format_loads_as_editors_save_it) {
    const std::string clean = tuner_test::text_in(TUNER_TESTS "/samples/journal-1.txt");
    for (const std::string& edited : {clean, "\xEF\xBB\xBF" + clean, clean.substr(0, clean.size() - 1)}) {
        tuner_test::save(file("journal"), edited);
        vx::detail::journal(file("journal"), "a kernel").begin("LS=64 global 256");
        const vx::detail::journal reopened(file("journal"), "a kernel");
        const auto trial_of = [&](const char* key) { return reopened.find(key).value_or(vx::trial{}); };
        BOOST_TEST(trial_of("LS=16 global 256").failure == "1 of 256 elements differ");
        BOOST_TEST(trial_of("LS=32 global 256").seconds == 25e-6, boost::test_tools::tolerance(1e-9));
        BOOST_TEST((trial_of("LS=64 global 256").status == vx::trial_status::crashed));
    }
}

BOOST_AUTO_TEST_CASE(line_ends_and_stray_spaces_do_not_matter) {
    for (const char* line_end : {"\r\n", "\r", "  \n", "\n\n", "\n \t\n"}) {
        std::string edited = line_end;
        for (const char letter : tuner_test::text_in(TUNER_TESTS "/samples/journal-1.txt"))
            letter == '\n' ? edited += line_end : edited += letter;
        tuner_test::save(file("journal"), edited);
        const vx::detail::journal opened(file("journal"), "a kernel");
        BOOST_TEST(opened.find("LS=16 global 256").value().failure == "1 of 256 elements differ");
        BOOST_TEST(opened.find("LS=32 global 256").value().ok());
    }
}

BOOST_AUTO_TEST_CASE(other_expected_values_have_the_trials_checked_again) {
    scaling job;
    vx::tuner tuner = job.tuner({0, 2});
    tuner.journal(file("journal"));
    BOOST_TEST(statuses_of(tuner.run().trials()) == "ok wrong_result");
    job.expected[7] = job.host_y[7];
    tuner.expect(job.y, job.expected, 1e-6);
    BOOST_TEST(statuses_of(tuner.run().trials()) == "wrong_result ok");
}

BOOST_AUTO_TEST_CASE(other_files_are_refused_and_kept) {
    scaling job;
    vx::tuner tuner = job.tuner({0});
    tuner.journal(file("journal"));
    tuner.run();
    const std::string own = tuner_test::text_in(file("journal"));
    const auto refuses = [&](const std::string& text, std::string_view why) {
        tuner_test::save(file("journal"), text);
        BOOST_TEST(support::throws<vx::argument_error>([&] { tuner.run(); }, {file("journal"), why}));
        BOOST_TEST(tuner_test::text_in(file("journal")) == text);
    };
    refuses("my notes", "not a journal");
    refuses(own + "FAULT=0\tok\t0\t\n", "damaged in line 4");
    tuner.arguments(3.0F, job.x, job.y);
    refuses(own, "another source");
    tuner.journal(file("missing/journal"));
    BOOST_TEST(support::throws<vx::argument_error>([&] { tuner.run(); }, {"cannot write the journal"}));
}

BOOST_AUTO_TEST_SUITE_END()
