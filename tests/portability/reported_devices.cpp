// The jobs that failed on users' hardware, on models of that hardware.

#include <cstdio>
#include <functional>

#include "jobs.hpp"
#include "models/call_graph.hpp"

BOOST_AUTO_TEST_SUITE(reported_devices)

using namespace portability;
using support::throws;
using complex_vector = vx::vector<std::complex<float>>;

constexpr const char* all_work_item_functions =
    "get_global_id,get_group_id,get_local_id,get_local_size,get_global_size,get_num_groups,get_work_dim,"
    "get_global_offset";

constexpr const char* reports_its_place = R"(
    int row(void) { return get_global_id(1); }
    kernel void k(global int* o) {
        o[row() * get_global_size(0) + get_global_id(0)] = 10000 * get_work_dim() + 1000 * get_num_groups(0) +
            100 * get_local_size(0) + 10 * get_group_id(0) + get_local_id(1) + get_global_offset(0);
    })";

verdict work_items_know_their_place(const vx::context& ctx) {
    const vx::kernel kernel(ctx, reports_its_place, "k");
    for (const auto& [width, group] : {std::pair<std::size_t, std::size_t>{6, 3}, {8, 2}, {6, 3}}) {
        vx::vector<int> out(ctx, width * 4);
        kernel({.global = {width, 4}, .local = {group, 2}}, out);
        const auto expected = [width = width, group = group](std::size_t i) {
            return 20000 + 1000 * (width / group) + 100 * group + 10 * (i % width / group) + i / width % 2;
        };
        if (verdict result = support::matches(out.to_host(), expected); !result) return result;
    }
    return true;
}

BOOST_AUTO_TEST_CASE(pitcairn_runs_a_double_saxpy_without_get_global_id) {
    const scoped_model model("pitcairn");
    for (const char* anonymous : {"", "1"}) {
        const scoped_variable identity("DRIVER_MODEL_ANONYMOUS", anonymous);
        const vx::context ctx;
        const long refused = driver_model_builds_refused();
        BOOST_TEST(!has_shim(ctx, "global-id"));
        BOOST_TEST(saxpy_is_right<double>(ctx));
        BOOST_TEST(sum_is_right(ctx));
        BOOST_TEST(driver_model_builds_refused() - refused == 1, "the repair is remembered");
        BOOST_TEST((has_shim(ctx, "global-id") && !has_shim(ctx, "target-ids")));
    }
    BOOST_TEST(throws<vx::build_error>([] { saxpy_is_right<double>(context_without("global-id")); },
                                       {"unsupported call to function get_global_id"}));
}

BOOST_AUTO_TEST_CASE(amd_gpus_run_with_no_work_item_function_at_all) {
    const scoped_variable missing("DRIVER_MODEL_MISSING", all_work_item_functions);
    for (const char* name : {"pitcairn", "cypress"}) {
        const scoped_model model(name);
        const vx::context ctx;
        BOOST_TEST(saxpy_is_right<float>(ctx));
        BOOST_TEST(sum_is_right(ctx));
        BOOST_TEST(fft_is_right(ctx, 64));
        BOOST_TEST(work_items_know_their_place(ctx));

        vx::vector<int> out(ctx, 1000);
        vx::kernel(ctx, "kernel void k(global int* o) { o[get_global_id(0)] = get_global_id(0); }", "k")(1000,
                                                                                                         out);
        BOOST_TEST(support::matches(out.to_host(), [](std::size_t i) { return i; }));
    }
    const scoped_model model("pitcairn");
    for (const char* rung : {"target-ids", "host-local-size", "host-global-size"})
        BOOST_TEST(throws<vx::build_error>([&] { work_items_know_their_place(context_without(rung)); }),
                   rung);
}

/// The functions that a linker would have to supply to `source` on an AMD GPU.
std::size_t undefined_symbols(const std::string& source) {
    const char* clang = std::getenv("PORTABILITY_CLANG");
    const scoped_variable text("PORTABILITY_SOURCE", source);
    const std::string command =
        "printf %s \"$PORTABILITY_SOURCE\" | '" + std::string(clang ? clang : "clang") +
        "' -x cl -target amdgcn-mesa-mesa3d -mcpu=pitcairn -nogpulib -O0 -S -emit-llvm -o - -";
    std::FILE* output = popen(command.c_str(), "r");
    BOOST_TEST_REQUIRE(output != nullptr);
    std::string ir;
    for (int letter = 0; (letter = std::fgetc(output)) != EOF;) ir += static_cast<char>(letter);
    BOOST_TEST_REQUIRE(pclose(output) == 0);
    return driver_model::undefined_calls(ir).size();
}

BOOST_AUTO_TEST_CASE(only_the_lowest_rung_leaves_no_undefined_symbol_for_amdgcn) {
    const auto undefined_with = [](const char* shims) {
        const scoped_variable chosen("VEXLITE_SHIMS", shims);
        const vx::context ctx;
        std::string source;
        ctx.add_shim(
            {.name = "observer", .rewrite = [&](std::string text) { return source = std::move(text); }});
        vx::vector<double> y(ctx, 100, 1.0);
        y = 2.5 * vx::vector<double>(ctx, 100, 2.0) + y;
        BOOST_TEST(y.at(99) == 6);
        const std::size_t in_saxpy = undefined_symbols(source);
        const vx::kernel kernel(ctx, reports_its_place, "k");
        return std::pair(in_saxpy, undefined_symbols(source));
    };
    BOOST_TEST(undefined_with("").first == 1U);
    BOOST_TEST(undefined_with("+global-id").first == 3U);
    const auto lowest = undefined_with("+global-id,+target-ids,+host-local-size,+host-global-size");
    BOOST_TEST(lowest.first == 0U);
    BOOST_TEST(lowest.second == 0U);
}

BOOST_AUTO_TEST_CASE(clover_builds_a_users_inline_helper) {
    const scoped_model model("pitcairn");
    const scoped_variable missing("DRIVER_MODEL_MISSING", "none");
    const auto runs = [](const vx::context& ctx) {
        return kernel_gives(ctx, R"(
            inline void LoadLocalPlusHalo(local int* tile, int i) { tile[i] = i * i; }
            kernel void k(global int* o) {
                local int tile[4];
                LoadLocalPlusHalo(tile, get_local_id(0));
                barrier(CLK_LOCAL_MEM_FENCE);
                o[get_local_id(0)] = tile[3 - get_local_id(0)];
            })",
                            4, {9, 4, 1, 0});
    };
    BOOST_TEST(runs(vx::context()));
    const scoped_variable identity("DRIVER_MODEL_ANONYMOUS", "1");
    BOOST_TEST(runs(vx::context()));
    BOOST_TEST(
        throws<vx::build_error>([&] { runs(context_without("plain-helpers")); }, {"LoadLocalPlusHalo"}));
}

/// The pull of 50 bodies on a line on one at the origin, and bin 3 of a DFT of their positions.
template <class T>
void check_nbody_and_dft(const vx::context& ctx, double tolerance) {
    constexpr int n = 50;
    const std::vector<T> positions = support::random_values<T>(n, 5, 1, 2);
    const auto step = static_cast<T>(2 * std::numbers::pi * 3 / n);
    double pull = 0;
    std::complex<double> bin = 0;
    for (int j = 0; j < n; ++j) {
        const double position = positions[j];
        pull += position / std::pow(position * position + 0.25, 1.5);
        bin += position * std::polar(1.0, -static_cast<double>(step) * j);
    }
    const vx::vector<T> x(ctx, positions);
    const auto squared = fma(x, x, 0.25);
    const auto angle = step * vx::cast<T>(vx::element_index());
    BOOST_TEST(support::close(vx::sum(x / (squared * sqrt(squared))), pull, tolerance));
    BOOST_TEST(
        support::close(std::complex<T>(vx::sum(x * cos(angle)), -vx::sum(x * sin(angle))), bin, tolerance));
}

BOOST_AUTO_TEST_CASE(apple_runs_nbody_and_a_dft_in_floats_and_in_emulated_doubles) {
    const scoped_model model("apple");
    const long refused = driver_model_builds_refused();
    check_nbody_and_dft<float>(vx::context(), 1e-5);
    BOOST_TEST(throws<vx::unsupported_error>([] { check_nbody_and_dft<double>(vx::context(), 0); },
                                             {"UHD Graphics 630", "fp64_mode::emulate"}));
    check_nbody_and_dft<double>(vx::context({.fp64 = vx::fp64_mode::emulate}), 1e-12);
    BOOST_TEST(driver_model_builds_refused() == refused);
}

BOOST_AUTO_TEST_CASE(apple_builds_users_calls_with_mixed_types) {
    const scoped_model model("apple");
    VEXLITE_FUNCTION(float, term, (float x, int k), return fma(x, 2.0, sqrt(k)) + sin(0.0 * x) + cos(k - 4););
    const auto runs = [&](const vx::context& ctx) {
        return support::holds(vx::vector<float>(term(vx::vector<float>(ctx, 2, 1.5F), 4)), {6, 6}, 1e-6);
    };
    const vx::context ctx;
    BOOST_TEST(runs(ctx));
    BOOST_TEST(ctx.shims().size() == 1U, "the builtins that the log names are not at fault");
    BOOST_TEST(has_shim(ctx, "argument-casts"));
    const scoped_variable bare("VEXLITE_SHIMS", "none");
    BOOST_TEST(throws<vx::build_error>([&] { runs(vx::context()); }, {"is ambiguous"}));
}

BOOST_AUTO_TEST_CASE(apple_refuses_doubles_in_users_code_even_under_emulation) {
    const scoped_model model("apple");
    VEXLITE_FUNCTION(double, wave, (double x), return sin(x););
    const vx::context ctx({.fp64 = vx::fp64_mode::emulate});
    vx::vector<double> x(ctx, 4, 1.0);
    BOOST_TEST(throws<vx::unsupported_error>([&] { x = wave(x); }, {"uses double", "UHD Graphics 630"}));
    BOOST_TEST(throws<vx::unsupported_error>([&] {
        vx::kernel(ctx, "kernel void k(global float2* o) { *o = convert_float2(convert_double2(*o)); }", "k");
    }));
    BOOST_TEST(kernel_gives(ctx, R"(
        #ifdef cl_khr_fp64
        typedef double real;
        #else
        typedef float real; // not double
        #endif
        kernel void k(global int* o) { o[0] = sizeof(real); })",
                            1, {4}));
}

BOOST_AUTO_TEST_CASE(apples_cpu_links_native_functions_of_doubles_and_reduces_in_groups_of_one) {
    const scoped_model model("apple-cpu");
    VEXLITE_FUNCTION(double, rough_sine, (double x), return native_sin(x););
    const auto runs = [&](const vx::context& ctx) {
        const vx::vector<double> x(ctx, 3, 1.0);
        return support::close(vx::sum(rough_sine(x) + vx::native::sin(x)), 6 * std::sin(1.0), 1e-14);
    };
    const vx::context ctx({.shape = vx::kernel_shape::gpu});
    BOOST_TEST(runs(ctx));
    BOOST_TEST(fft_is_right(ctx, 256));
    try {
        const scoped_variable bare("VEXLITE_SHIMS", "none");
        runs(vx::context());
        BOOST_FAIL("it built without shims");
    } catch (const vx::build_error& failure) {
        BOOST_TEST(failure.log().size() > 11019U);
        BOOST_TEST(std::string(failure.what()).size() < 500U);
        BOOST_TEST(std::string(failure.what()).find("_Z10native_sind") != std::string::npos);
    }
}

BOOST_AUTO_TEST_CASE(mali_transforms_1024_by_1024_in_every_order) {
    const scoped_model model("mali");
    const vx::context ctx;
    const long refused = driver_model_builds_refused();
    constexpr std::size_t n = 1024;
    // One plane wave, whose spectrum is one peak.
    const auto wave = [&](bool is_fortran) {
        std::vector<std::complex<float>> values(n * n);
        for (std::size_t i = 0; i < n * n; ++i)
            values[i] =
                root_of_unity(is_fortran ? 3 * (i % n) + 700 * (i / n) : 3 * (i / n) + 700 * (i % n), n);
        return complex_vector(ctx, values);
    };
    const complex_vector waves[] = {wave(false), wave(true)};
    for (int choice = 0; choice < 16; ++choice) {
        const int fortran_input = choice & 1;
        const bool is_fortran_output = (choice & 2) != 0;
        const int first_axis = choice >> 2 & 1;
        const vx::fft_options options = {
            .shape = {n, n},
            .axes = {first_axis, 1 - first_axis},
            .input_strides = {fortran_input == 1 ? 1 : n, fortran_input == 1 ? n : 1},
            .output_strides = {is_fortran_output ? 1 : n, is_fortran_output ? n : 1}};
        complex_vector y = waves[fortran_input];
        y = vx::fft((choice & 8) != 0 ? y : waves[fortran_input], options);
        const std::size_t peak = is_fortran_output ? 3 + 700 * n : 3 * n + 700;
        y.slice(peak, peak + 1) -= static_cast<float>(n * n);
        BOOST_TEST(vx::norm(y) < 1e-6 * n * n, "combination " << choice);
    }
    BOOST_TEST(driver_model_builds_refused() == refused);
}

BOOST_AUTO_TEST_CASE(launches_that_are_refused_are_retried_in_smaller_groups) {
    for (const char* name : {"mali", "amd-cpu"}) {
        const scoped_model model(name);
        const vx::context ctx({.shape = vx::kernel_shape::gpu});
        const long refused = driver_model_launches_refused();
        BOOST_TEST(saxpy_is_right<float>(ctx));
        BOOST_TEST(sum_is_right(ctx));
        BOOST_TEST(driver_model_launches_refused() > refused);
        BOOST_TEST(throws<vx::size_error>(
            [&] { kernel_gives(ctx, "kernel void k(global int* o) { o[0] = 1; }", 256, {1}); },
            {"groups of 256"}));
    }
}

BOOST_AUTO_TEST_CASE(beignet_never_returns_the_input_of_an_fft_that_did_not_run) {
    const scoped_model model("beignet");
    const vx::context ctx;
    const long dropped = driver_model_launches_dropped();
    complex_vector x(ctx, 8192, 1.0F);
    {
        const scoped_variable threshold("DRIVER_MODEL_DROP_THRESHOLD", "1");
        x = vx::fft(x);
    }
    BOOST_TEST(driver_model_launches_dropped() > dropped);
    BOOST_TEST(throws<vx::execution_error>([&] { x.to_host(); }, {"-14", "Haswell"}));
    BOOST_TEST(throws<vx::execution_error>([&] { x.at(0); }, {"lost"}));
    BOOST_TEST(fft_is_right(ctx, 256));
}

BOOST_AUTO_TEST_CASE(a_dropped_launch_surfaces_at_every_kind_of_synchronisation) {
    const vx::context ctx;
    const vx::kernel users(ctx, "kernel void k(global int* o) { o[0] = 2; }", "k");
    vx::vector<int> x(ctx, 10);
    vx::vector<int> other(ctx, 10);
    const std::function<void()> synchronisations[] = {[&] { ctx.finish(); },
                                                      [&] { x.at(0); },
                                                      [&] { x.map(); },
                                                      [&] { vx::sum(x); },
                                                      [&] { vx::vector<int>(x).to_host(); },
                                                      [&] {
                                                          for (int i = 0; i < 200; ++i) other = x + 1;
                                                          other.to_host();
                                                      }};
    for (const auto& synchronise : synchronisations) {
        {
            const scoped_variable drops("DRIVER_MODEL_DROP_LAUNCHES", "1");
            users(1, x);
        }
        BOOST_TEST(throws<vx::execution_error>(synchronise, {"after it was enqueued"}));
        BOOST_TEST(throws<vx::execution_error>([&] { x.to_host(); }, {"lost"}));
        x = 3;
        BOOST_TEST(vx::sum(x) == 30);
    }
}

BOOST_AUTO_TEST_CASE(a_transform_that_fails_halfway_leaves_nothing_to_read) {
    const vx::context ctx;
    const vx::vector<std::complex<float>> x(ctx, 2 * 5, 1);
    vx::vector<std::complex<float>> y = x, z = x;
    const auto second_pass_fails = [&](const auto& statement) {
        const scoped_variable full("DRIVER_MODEL_FULL_AFTER", std::to_string(driver_model_launches() + 1));
        return throws<vx::size_error>(statement, {"Memory is full"});
    };
    const vx::fft_options two_passes = {.shape = {2, 5}, .input_strides = {1, 2}};
    BOOST_TEST(second_pass_fails([&] { y = vx::fft(x, two_passes); }));
    BOOST_TEST(throws<vx::execution_error>([&] { y.to_host(); }, {"lost"}));
    // This one works in scratch until its last pass.
    BOOST_TEST(second_pass_fails([&] { z = vx::fft(z, two_passes); }));
    BOOST_TEST((z.to_host() == x.to_host()));
    y = x;
    BOOST_TEST((y.to_host() == x.to_host()));
}

BOOST_AUTO_TEST_CASE(vivante_builds_array_parameters_and_leading_attributes) {
    const scoped_model model("vivante");
    const auto runs = [](const vx::context& ctx) {
        return kernel_gives(ctx, R"(
            int pick(const int row[2], local int tile[3][2], int i) { return row[1] + tile[2][i]; }
            __attribute__((reqd_work_group_size(2, 1, 1))) __kernel void k(global int* o) {
                local int tile[3][2];
                const int i = get_local_id(0), row[2] = {5, 10};
                tile[2][i] = i;
                o[i] = pick(row, tile, i);
            })",
                            2, {10, 11});
    };
    const long refused = driver_model_builds_refused();
    const vx::context ctx;
    BOOST_TEST(runs(ctx));
    BOOST_TEST(sum_is_right(ctx));
    BOOST_TEST(fft_is_right(ctx, 360));
    BOOST_TEST(driver_model_builds_refused() == refused);
    const scoped_variable identity("DRIVER_MODEL_ANONYMOUS", "1");
    BOOST_TEST(runs(vx::context()));
    for (const char* shim : {"array-parameters", "kernel-first"})
        BOOST_TEST(throws<vx::build_error>([&] { runs(context_without(shim)); }), shim);
}

BOOST_AUTO_TEST_SUITE_END()
