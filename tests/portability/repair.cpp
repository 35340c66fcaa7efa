// Learning from failed builds, choosing shims by hand, and users' own shims.

#include <vexlite/dialect/repair.hpp>

#include "jobs.hpp"

BOOST_AUTO_TEST_SUITE(repairs)

using namespace portability;
using support::throws;

/// The shims that a log calls for, when the kernel that failed has `text`.
std::string shims_for(std::string_view log, std::string_view text) {
    const vx::device_facts device;
    vx::detail::repair attempts({text}, device, vx::detail::shim_set(device));
    std::vector<std::string> tried;
    attempts.advance(vx::detail::complaints_in(log), tried);
    std::string names;
    for (const std::string& name : tried) names += (names.empty() ? "" : " ") + name;
    return names;
}

BOOST_AUTO_TEST_CASE(a_log_names_a_builtin_in_any_of_the_usual_ways) {
    constexpr std::string_view text = "vx_tanh_float(vx_tan_float(vx_cbrt_float(x)))";
    for (const char* log :
         {"in function k void (): unsupported call to function tanh",
          "error: implicit declaration of function 'tanh' is invalid in OpenCL",
          "error: undefined reference to `_Z4tanhf'", "Cannot find symbol _Z8_cl_tanhf in kernel library",
          "ptxas fatal: Unresolved extern function '__Z4tanhDv4_f'", "no definition of __cl_tanh",
          "a.cl:1:5: error: no function 'tanh'\n  y = tanh(cbrt(x));\n      ^~~~\nnote: see 'tan'"}) {
        BOOST_TEST(shims_for(log, text) == "builtin-tanh", log);
    }
    BOOST_TEST(shims_for("missing: cbrt, tanh, sinh", text).size() ==
               std::string("builtin-cbrt builtin-tanh").size());
    BOOST_TEST(shims_for("unsupported call to function sinh", "vx_restrict") == "no-hints");
    BOOST_TEST(shims_for("OpenCL error -43, Invalid Build Options", text) == "no-options");
}

BOOST_AUTO_TEST_CASE(missing_builtins_are_replaced_in_expressions_functions_and_kernels) {
    const scoped_model model("pitcairn");
    const scoped_variable identity("DRIVER_MODEL_ANONYMOUS", "1");
    const scoped_variable missing("DRIVER_MODEL_MISSING", "tanh,hypot,mul_hi,clamp,isnan,abs");
    VEXLITE_FUNCTION(float, diagonal, (float x), return hypot(x, 4 * x / 3););
    const vx::context ctx;
    const vx::vector<float> x(ctx, 5, 0.75F);
    BOOST_TEST(support::holds(vx::vector<float>(tanh(x) + diagonal(x)),
                              std::vector(5, std::tanh(0.75) + 1.25), 1e-6));
    BOOST_TEST(kernel_gives(ctx, R"(
        #define SQUASH tanh
        kernel void k(global int* o, float x) {
            o[0] = 1000 * SQUASH((float3)(0, 0, x)).z;
            o[1] = mul_hi((uint2)(1u << 31), (uint2)(6, 8)).y;
            o[2] = clamp((int4)(9), 0, 5).w;
            o[3] = isnan((float3)(x, x, NAN)).z + 10 * isnan(NAN * x);
            o[4] = abs((char)(-128 * (x > 0)));
        })",
                            1, {635, 4, 5, 9, 128}, 0.75F));
    BOOST_TEST(
        (has_shim(ctx, "builtin-tanh") && has_shim(ctx, "builtin-hypot") && !has_shim(ctx, "builtin-tan")));
    BOOST_TEST(throws<vx::build_error>(
        [] { vx::sum(tanh(vx::vector<float>(context_without("builtin-tanh"), 1))); }, {"function tanh"}));
}

BOOST_AUTO_TEST_CASE(a_users_own_function_keeps_the_name_of_a_replaced_builtin) {
    const scoped_variable forced("VEXLITE_SHIMS", "+builtin-popcount");
    BOOST_TEST(kernel_gives(vx::context(), R"(
        #undef popcount
        int popcount(int x) { return -x; }
        kernel void k(global int* o) { o[0] = popcount(7); })",
                            1, {-7}));
}

BOOST_AUTO_TEST_CASE(an_empty_log_leads_to_the_plainest_dialect_once) {
    const scoped_model model("mute");
    const long refused = driver_model_builds_refused();
    const vx::context ctx;
    BOOST_TEST(saxpy_is_right<double>(ctx));
    BOOST_TEST(sum_is_right(ctx));
    BOOST_TEST(driver_model_builds_refused() - refused == 2);
    BOOST_TEST(fft_is_right(vx::context(), 600));
    BOOST_TEST(kernel_gives(vx::context(), R"(
        __attribute__((always_inline)) int square(int x) { return x * x; }
        kernel void k(global int* restrict o) {
            #pragma unroll 3
            for (int i = 0; i < 3; ++i) o[i] = square(i);
        })",
                            1, {0, 1, 4}));
    for (const char* shim : {"no-hints", "small-kernels"})
        BOOST_TEST(throws<vx::build_error>([&] { saxpy_is_right<float>(context_without(shim)); }, {"no log"}),
                   shim);
}

BOOST_AUTO_TEST_CASE(a_failure_that_does_not_repeat_teaches_nothing) {
    const vx::context ctx;
    const std::size_t shims = ctx.shims().size();
    const long refused = driver_model_builds_refused();
    const scoped_variable flaky("DRIVER_MODEL_FLAKY", "1");
    BOOST_TEST(saxpy_is_right<float>(ctx));
    BOOST_TEST(driver_model_builds_refused() > refused);
    BOOST_TEST(ctx.shims().size() == shims);
}

BOOST_AUTO_TEST_CASE(a_syntax_error_fails_quickly_and_teaches_nothing) {
    const vx::context ctx;
    const std::size_t shims = ctx.shims().size();
    VEXLITE_FUNCTION(float, broken, (float x), return tanh(x) + cbrt(x) oops;);
    vx::vector<float> x(ctx, 20, 1.0F);
    try {
        x = broken(x);
        BOOST_FAIL("it built");
    } catch (const vx::build_error& failure) {
        BOOST_TEST(failure.log().find("expected ';'") != std::string::npos);
        BOOST_TEST(failure.source().find("oops") != std::string::npos);
        BOOST_TEST(failure.shims_tried() == std::vector<std::string>({"no-hints", "small-kernels"}),
                   boost::test_tools::per_element());
    }
    BOOST_TEST(ctx.stats().source_builds == 2U);
    BOOST_TEST(ctx.shims().size() == shims);
    BOOST_TEST(vx::sum(x) == 20);
}

BOOST_AUTO_TEST_CASE(malformed_source_is_a_build_error_with_every_shim_on) {
    const scoped_variable all("VEXLITE_SHIMS", "all");
    const vx::context ctx;
    for (const char* source :
         {"}", "kernel void k(global int* o) { int a[2] = {1, 2;", "/*", "\"", "kernel void k(,) {x}",
          "kernel void k([) {]}", "kernel void k(int a[) { int b[] = {,}; sin(", "#define\nx", "(){[]={}}",
          "kernel void k(global int* o) { int a[2] = {1; 2}; o[0] = x; }"}) {
        BOOST_TEST(throws<vx::build_error>([&] { vx::kernel(ctx, source, "k"); }), source);
    }
}

BOOST_AUTO_TEST_CASE(the_environment_chooses_shims) {
    const auto context_with = [](const char* variable, const char* value) {
        const scoped_variable chosen(variable, value);
        return vx::context();
    };
    BOOST_TEST(context_with("VEXLITE_SHIMS", "none").shims().empty());
    const auto one = context_with("VEXLITE_SHIMS", "none,+builtin-tanh").shims();
    BOOST_TEST_REQUIRE(one.size() == 1U);
    BOOST_TEST((one[0].name == "builtin-tanh" && !one[0].reason.empty()));
    const vx::context most = context_with("VEXLITE_SHIMS", "all,-loop-cap");
    BOOST_TEST(
        (has_shim(most, "global-id") && !has_shim(most, "loop-cap") && !has_shim(most, "emulate-fp64")));
    BOOST_TEST(
        throws<vx::argument_error>([&] { context_with("VEXLITE_SHIMS", "+typo"); }, {"+typo", "global-id"}));
    BOOST_TEST(throws<vx::argument_error>([&] { context_with("VEXLITE_FP64", "yes"); }, {"emulate"}));
    BOOST_TEST(!has_shim(context_with("VEXLITE_FP64", "emulate"), "emulate-fp64"));
    const scoped_model model("mali");
    BOOST_TEST(has_shim(context_with("VEXLITE_FP64", "emulate"), "emulate-fp64"));
}

BOOST_AUTO_TEST_CASE(a_users_shim_replaces_a_builtin_everywhere) {
    VEXLITE_FUNCTION(float, wrapped, (float x), return hypot(x, x););
    const vx::context ctx;
    const vx::vector<float> x(ctx, 19, 3.0F);
    const auto total = [&] { return vx::sum(hypot(x, 4) + wrapped(x)) / 19; };
    BOOST_TEST(support::close(total(), 5 + std::sqrt(18.0), 1e-6));
    ctx.add_shim(
        {.name = "taxicab", .reason = "a grid", .builtin = "hypot", .body = "const T d = x + y; return d;"});
    BOOST_TEST(total() == 13);
    BOOST_TEST(ctx.shims().front().reason == "a grid");
    BOOST_TEST(!has_shim(vx::context(), "taxicab"));
}

BOOST_AUTO_TEST_CASE(a_users_shim_waits_for_its_device_or_its_log) {
    const vx::context ctx;
    ctx.add_shim(
        {.name = "elsewhere", .applies = [](const vx::device_facts& device) { return device.name.empty(); }});
    ctx.add_shim({.name = "answer", .log_text = "nonsense|ANSWER", .build_options = "-DANSWER=42"});
    BOOST_TEST((!has_shim(ctx, "elsewhere") && !has_shim(ctx, "answer")));
    BOOST_TEST(kernel_gives(ctx, "kernel void k(global int* o) { o[0] = ANSWER; }", 1, {42}));
    BOOST_TEST(has_shim(ctx, "answer"));
}

BOOST_AUTO_TEST_CASE(a_shim_that_makes_no_sense_is_refused) {
    const vx::context ctx;
    for (const vx::custom_shim& shim : {vx::custom_shim{""},
                                        {"loop-cap"},
                                        {.name = "a", .builtin = "sine", .body = "return x;"},
                                        {.name = "b", .builtin = "sin"},
                                        {.name = "c", .body = "return x;"}}) {
        BOOST_TEST(throws<vx::argument_error>([&] { ctx.add_shim(shim); }), shim.name);
    }
}

BOOST_AUTO_TEST_CASE(retries_are_bounded) {
    const vx::context ctx;
    for (int i = 0; i < 100; ++i) {
        const std::string name = "futile" + std::to_string(i);
        ctx.add_shim({.name = name, .log_text = "hopeless", .build_options = "-D" + name});
    }
    BOOST_TEST(throws<vx::build_error>([&] { vx::kernel(ctx, "#error hopeless", "k"); }, {"futile99"}));
    BOOST_TEST(ctx.stats().source_builds == 24U);
}

BOOST_AUTO_TEST_SUITE_END()
