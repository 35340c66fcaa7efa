// What later processes and contexts build, and what they load.

#include <complex>
#include <cstdlib>
#include <numbers>

#include <vexlite/runtime/context_state.hpp>

#include "cache_folder.hpp"

namespace cache_tests {

/// Gives 42, unless the macro says otherwise.
constexpr const char* answer_source = R"(
    // A comment may include any word.
    #ifndef ANSWER
    #define ANSWER 42
    #endif
    kernel void k(global int* o) { o[0] = ANSWER; })";

int answer_of(const vx::context& ctx, const vx::kernel& kernel) {
    vx::vector<int> result(ctx, 1);
    kernel(1, result);
    return result.at(0);
}

int answer(const vx::context& ctx, const std::string& prefix = "") {
    return answer_of(ctx, vx::kernel(ctx, prefix + answer_source, "k"));
}

support::verdict has_done(const vx::context& ctx, std::uint64_t builds, std::uint64_t loads) {
    const vx::context_stats stats = ctx.stats();
    if (stats.source_builds == builds && stats.cache_loads == loads) return true;
    return support::failure(stats.source_builds, " builds and ", stats.cache_loads, " loads");
}

/// A new context gets 42 with this many builds and loads.
support::verdict answers_with(std::uint64_t builds, std::uint64_t loads) {
    const vx::context ctx;
    return answer(ctx) == 42 ? has_done(ctx, builds, loads) : support::failure("the answer is wrong");
}

/// Runs the case `child` in `count` processes at once.
bool children_pass(int count, const std::string& expectation) {
    const scoped_variable program("PROGRAM", boost::unit_test::framework::master_test_suite().argv[0]);
    const scoped_variable expected("EXPECTED", expectation);
    std::string script;
    for (int k = 0; k < count; ++k) script += R"("$PROGRAM" --run_test=child & all="$all $!"; )";
    // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed
    return std::system((script + "for each in $all; do wait $each || exit 1; done").c_str()) == 0;
}

/// Refuses to build without the macro MENDED.
constexpr const char* needs_mending = "#ifndef MENDED\n#error please mend\n#endif\n";

}  // namespace cache_tests

BOOST_AUTO_TEST_CASE(child, *boost::unit_test::disabled()) {
    const vx::context ctx;
    vx::vector<float> x(ctx, {0, 1, 0, 0, 0, 0, 0, 0});
    x = 2 * x + x;
    BOOST_TEST(vx::sum(x) == 3);
    const vx::vector<std::complex<float>> spectrum = vx::fft(x);
    BOOST_TEST(support::matches(
        spectrum, 8, [](std::size_t k) { return std::polar(3.0, -std::numbers::pi * k / 4); }, 1e-6));
    BOOST_TEST(cache_tests::answer(ctx) == 42);
    if (vx::detail::environment_text("EXPECTED") == "warm")
        BOOST_TEST(cache_tests::has_done(ctx, 0, std::max<std::uint64_t>(ctx.stats().cache_loads, 4)));
}

BOOST_FIXTURE_TEST_SUITE(any_driver, cache_tests::cache_folder)

using namespace cache_tests;

BOOST_AUTO_TEST_CASE(a_second_process_builds_nothing) {
    BOOST_TEST(children_pass(1, "cold"));
    BOOST_TEST(files().size() >= 4U);
    BOOST_TEST(children_pass(3, "warm"));
}

BOOST_AUTO_TEST_CASE(a_damaged_entry_is_rebuilt) {
    BOOST_TEST(answers_with(1, 0));
    const fs::path file = files().at(0);
    std::string flipped = contents_of(file);
    flipped[flipped.size() - 100] ^= 1;
    for (const std::string& damaged : {flipped, flipped.substr(0, flipped.size() - 200), std::string()}) {
        overwrite(file, damaged);
        BOOST_TEST(answers_with(1, 0));
        BOOST_TEST(answers_with(0, 1));
    }
}

BOOST_AUTO_TEST_CASE(an_included_file_is_read_anew) {
    const std::string header = (root / "answer.h").string();
    for (const int value : {1, 2}) {
        overwrite(header, "#define ANSWER " + std::to_string(value) + "\n");
        BOOST_TEST(answer(vx::context(), "#  include \"" + header + "\"\n") == value);
    }
    BOOST_TEST(files().empty());
}

BOOST_AUTO_TEST_CASE(a_loaded_kernel_keeps_its_attributes) {
    for (const unsigned loads : {0U, 1U}) {
        const vx::context ctx;
        const vx::kernel sized(ctx, R"(kernel __attribute__((reqd_work_group_size(2, 1, 1)))
            void k(global int* o) { o[get_global_id(0)] = get_local_size(0); })",
                               "k");
        vx::vector<int> sizes(ctx, 8);
        sized(8, sizes);
        BOOST_TEST(support::holds(sizes, std::vector(8, 2)));
        BOOST_TEST(has_done(ctx, 1 - loads, loads));
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(keys, cache_tests::cache_folder)

using namespace cache_tests;

BOOST_AUTO_TEST_CASE(source_options_prelude_and_device_each_count) {
    BOOST_TEST(answers_with(1, 0));
    BOOST_TEST(answer(vx::context(), "#define ANSWER 1\n") == 1);
    const auto answer_with = [](const vx::custom_shim& shim) {
        const vx::context ctx;
        ctx.add_shim(shim);
        return answer(ctx, "#ifndef ANSWER\n#define ANSWER popcount(3)\n#endif\n");
    };
    BOOST_TEST(answer_with({.name = "nothing"}) == 2);
    BOOST_TEST(answer_with({.name = "option", .build_options = "-DANSWER=3"}) == 3);
    BOOST_TEST(answer_with({.name = "prelude", .builtin = "popcount", .body = "return 4;"}) == 4);

    const vx::context ctx;
    const vx::detail::build_cache cache(ctx.queue().get_context().get(), ctx.device());
    const std::string key = cache.key_of({});
    for (const std::string& part : {ctx.device().name(), ctx.device().facts().driver_version,
                                    ctx.device().handle().platform().version()})
        BOOST_TEST(key.find(part) != std::string::npos, part);
    BOOST_TEST(answers_with(0, 1));
}

BOOST_AUTO_TEST_CASE(text_that_reads_files_or_the_clock_is_recognised) {
    using vx::detail::depends_on_surroundings;
    for (const char* text : {"#include <a>", "x\n\t# \\\r\n include A", "#/**/include_next <a>",
                             "#import <a>", "#if __has_include(<a>)", "__TIME__", "__DATE__"})
        BOOST_TEST(depends_on_surroundings({text, ""}), text);
    BOOST_TEST(depends_on_surroundings({"", "-w -include a.h"}));
    for (const char* text : {"include", "// include the halo", "#define included 1"})
        BOOST_TEST(!depends_on_surroundings({text, "-I."}), text);
}

BOOST_AUTO_TEST_CASE(throwaway_kernels_and_mistakes_are_not_kept) {
    const vx::context ctx;
    const vx::detail::launch_shape shape;
    state_of(ctx)->compiler.build({.text = answer_source, .users_launch = &shape, .is_throwaway = true});
    BOOST_TEST(support::throws<vx::build_error>([&] { answer(ctx, "#error oops\n"); }, {"oops"}));
    BOOST_TEST(files().empty());
}

BOOST_AUTO_TEST_CASE(a_folder_that_cannot_be_written_only_loses_the_speed) {
    overwrite(folder, "a file is in the way");
    BOOST_TEST(answers_with(1, 0));
    BOOST_TEST(answers_with(1, 0));
    BOOST_TEST(contents_of(folder) == "a file is in the way");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(learned_shims, cache_tests::cache_folder)

using namespace cache_tests;

BOOST_AUTO_TEST_CASE(come_back_at_the_same_kernel_without_a_build) {
    for (const unsigned is_warm : {0U, 1U}) {
        const vx::context ctx;
        ctx.add_shim({.name = "mender", .log_text = "please mend", .build_options = "-DMENDED"});
        BOOST_TEST(answer(ctx) == 42);
        BOOST_TEST(ctx.shims().front().name != "mender");
        BOOST_TEST(answer(ctx, needs_mending) == 42);
        BOOST_TEST(ctx.shims().front().name == "mender");
        BOOST_TEST(has_done(ctx, is_warm ? 0 : 3, is_warm ? 2 : 0));
    }
    // Without the shim nothing helps, and it is the driver that says so.
    const vx::context ctx;
    BOOST_TEST(support::throws<vx::build_error>([&] { answer(ctx, needs_mending); }, {"please mend"}));
    BOOST_TEST(ctx.stats().source_builds > 0U);
}

// A model takes no binaries, so this is also a driver that refuses its own.
BOOST_AUTO_TEST_CASE(spare_a_modelled_driver_its_refusals_but_yield_to_the_user) {
    const driver_model::scoped_model model("mute");
    const auto doubles_right = [] {
        vx::vector<float> x(vx::context(), 20, 1.0F);
        x = x + x;
        return support::holds(x, std::vector(20, 2.0F));
    };
    for (const long expected : {2, 0}) {
        const long refused = driver_model_builds_refused();
        BOOST_TEST(doubles_right());
        BOOST_TEST(driver_model_builds_refused() - refused == expected);
    }
    const scoped_variable barred("VEXLITE_SHIMS", "-no-hints");
    BOOST_TEST(support::throws<vx::build_error>(doubles_right));
}

BOOST_AUTO_TEST_CASE(give_way_to_a_driver_that_was_mended) {
    const driver_model::scoped_model model("pitcairn");
    const std::string uses_builtin = "#define ANSWER mul_hi(1 << 30, 168)\n";
    {
        const scoped_variable missing("DRIVER_MODEL_MISSING", "mul_hi");
        BOOST_TEST(answer(vx::context(), uses_builtin) == 42);
    }
    const scoped_variable missing("DRIVER_MODEL_MISSING", "tanh");
    const scoped_variable barred("VEXLITE_SHIMS", "-builtin-mul_hi");
    BOOST_TEST(answer(vx::context(), uses_builtin) == 42);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(pocl, cache_tests::cache_folder)

using namespace cache_tests;

// PoCL reads these variables once, so the cases run in processes of their own.
BOOST_AUTO_TEST_CASE(without_its_own_cache_each_load_has_a_folder, *boost::unit_test::disabled()) {
    const scoped_variable unpacked("POCL_CACHE_DIR", root.string());
    const vx::context ctx;
    const vx::kernel kernels[] = {
        {ctx, answer_source, "k"}, {ctx, answer_source, "k"}, {ctx, answer_source, "k"}};
    BOOST_TEST(has_done(ctx, 1, 2));
    BOOST_TEST(answer_of(ctx, kernels[2]) == 42);
    int folders = 0;
    for (const auto& entry : fs::directory_iterator(root)) folders += fs::exists(entry.path() / "program.bc");
    BOOST_TEST(folders == 3);
}

BOOST_AUTO_TEST_CASE(a_context_may_have_several_devices, *boost::unit_test::disabled()) {
    const auto devices = vx::context().device().handle().platform().devices();
    BOOST_TEST_REQUIRE(devices.size() == 2U);
    const auto answers_in = [&](const std::vector<boost::compute::device>& members, int builds, int loads) {
        const vx::context ctx(boost::compute::command_queue(boost::compute::context(members), devices[1]));
        return answer(ctx) == 42 && has_done(ctx, builds, loads);
    };
    BOOST_TEST((answers_in(devices, 1, 0) && files().empty()));
    BOOST_TEST(answers_in({devices[1]}, 1, 0));
    BOOST_TEST(answers_in(devices, 0, 1));
}

BOOST_AUTO_TEST_SUITE_END()
