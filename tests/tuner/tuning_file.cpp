// The stored tuning: reading it, writing it, and the results under every value that it may hold.

#include <numbers>
#include <thread>

#include <boost/algorithm/string/replace.hpp>
#include <driver_model.hpp>

#include <vexlite/runtime/context_state.hpp>

#include "common.hpp"
#include "tuning/tuning_file.hpp"
#include "tuning/verdict.hpp"

BOOST_FIXTURE_TEST_SUITE(tuning_file, tuner_test::scratch_folder)

namespace {

using namespace vx::detail;
using boost::replace_all_copy;
using tuner_test::has;
using tuner_test::save;
using tuner_test::text_in;

vx::device_facts gpu_named(const char* name, const char* vendor = "Acme",
                           const char* platform = "Acme OpenCL") {
    vx::device_facts device;
    device.name = name;
    device.vendor = vendor;
    device.platform = platform;
    device.is_gpu = true;
    return device;
}

std::string first_format() { return text_in(TUNER_TESTS "/samples/format-1.ini"); }

std::string settings_of(const tuning& tuned) {
    std::string values;
    for_each_setting(tuned, [&](auto, std::uint64_t value, auto, auto) { values += concat(" ", value); });
    return values;
}

std::string rocket_settings(const std::string& text) {
    return settings_of(parse_tuning(text, gpu_named("Acme Rocket 9"), gpu_tuning).values);
}

/// One bin of each of a few rows, against the sum that defines it.
void check_transform(const vx::context& ctx, std::size_t n) {
    const std::size_t rows = 1 + 9000 / n;
    const auto signal = support::random_values<std::complex<float>>(rows * n, n);
    const std::vector<std::complex<float>> spectrum =
        vx::vector(vx::fft(vx::vector(ctx, signal), {.shape = {rows, n}, .axes = {1}})).to_host();
    for (std::size_t probe = 1; probe <= 4; ++probe) {
        const std::size_t row = (rows - 1) * probe / 4;
        const std::size_t bin = probe * 7919 % n;
        std::complex<double> sum = 0;
        for (std::size_t j = 0; j < n; ++j)
            sum += std::complex<double>(signal[row * n + j]) *
                   std::polar(1.0, -2 * std::numbers::pi * double(j * bin % n) / double(n));
        BOOST_TEST(std::abs(sum - std::complex<double>(spectrum[row * n + bin])) < 2e-6 * std::sqrt(n),
                   "length " << n);
    }
}

/// Stores the values that `choose` gives, and computes in a context that has read them.
void check_results(const std::string& path, vx::kernel_shape shape,
                   std::initializer_list<std::size_t> lengths,
                   const std::function<std::uint64_t(std::uint64_t least, std::uint64_t most)>& choose) {
    const vx::device device = support::shared_context().device();
    // The CPU shape's private arrays are more than a GPU can hold.
    if (default_tuning(device.facts(), vx::kernel_shape::automatic).is_gpu_shaped)
        shape = vx::kernel_shape::gpu;
    const tuning defaults = default_tuning(device.facts(), shape);
    tuning tuned = defaults;
    for_each_setting(tuned, [&](auto, auto& member, std::uint64_t least, std::uint64_t most) {
        member = choose(least, most);
    });
    store_tuning(path, device.facts(), defaults, tuned);
    const driver_model::scoped_variable variable("VEXLITE_TUNING_FILE", path);
    const vx::context ctx(device, {.shape = shape});
    BOOST_TEST_INFO_SCOPE(settings_of(tuned));
    BOOST_TEST_REQUIRE(settings_of(state_of(ctx)->tuned) == settings_of(tuned));

    const std::size_t n = 3'000'017;
    vx::vector<float> x(ctx, n, 0.05F);
    x += x;
    BOOST_TEST((x.to_host() == std::vector<float>(n, 0.1F)));
    BOOST_TEST(support::close(vx::sum(x), 0.1L * n, 1e-6));
    for (const std::size_t length : lengths) check_transform(ctx, length);
    const vx::array<float> a = vx::full<float>(ctx, {70, 90}, 0.5F);
    BOOST_TEST((vx::to_host(vx::matmul(a, vx::transpose(a))) == std::vector<float>(4900, 22.5F)));
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_first_format_loads) {
    BOOST_TEST(rocket_settings(first_format()) == " 4 1 2 8 4096 512 64 1024 16 128 8 1024 4096 32 64 16 4");
    vx::device_facts cpu;
    cpu.is_cpu = true;
    const tuning tuned = parse_tuning(first_format(), cpu, cpu_tuning).values;
    BOOST_TEST(tuned.elementwise.min_iterations == 128U);
    BOOST_TEST(tuned.elementwise.groups_per_unit == 1U);
    BOOST_TEST(tuned.elementwise.light_factor == 16U);
    BOOST_TEST(tuned.reduction.light_factor == 1U);
    BOOST_TEST(tuned.fft.radix == 16);
    BOOST_TEST(tuned.fft.run_bytes == cpu_tuning.fft.run_bytes);
}

BOOST_AUTO_TEST_CASE(device_comes_before_vendor_and_vendor_before_type) {
    const std::string path = TUNER_TESTS "/samples/format-1.ini";
    const auto origin = [&](const vx::device_facts& device, const tuning& shape = gpu_tuning) {
        return describe_tuning(path, device, shape);
    };
    BOOST_TEST(origin(gpu_named("Bolt Graphics [rev #2]", "Acme", "Bolt")) ==
               "[Bolt Graphics [rev #2]] in " + path + ", for the same device");
    BOOST_TEST(origin(gpu_named("Acme Rocket 9", "Bolt", "Mesa")) ==
               "[Bolt Graphics [rev #2]] in " + path + ", for the same vendor");
    BOOST_TEST(origin(gpu_named("Zap", "Zap")) ==
               "[Acme Rocket 9] in " + path + ", for the same type of device");
    BOOST_TEST(
        has(origin(gpu_named("Acme Rocket 9"), cpu_tuning), "no entry with type = gpu and shape = cpu"));
    BOOST_TEST(describe_tuning(file("none"), gpu_named("Zap"), gpu_tuning) == "built-in");
}

BOOST_AUTO_TEST_CASE(hand_edits_load) {
    const std::string clean = first_format();
    for (const std::string& edited :
         {replace_all_copy(clean, "\n", "\r\n"), "\xEF\xBB\xBF" + clean, replace_all_copy(clean, " = ", "="),
          replace_all_copy(clean, "\n", " \t\n\n  "),
          replace_all_copy(clean, "= 4\n", "= 4  # was 2\n; a note\n"),
          replace_all_copy(clean, "type = gpu", "Type = GPU"), clean.substr(0, clean.find("\n\n[Bolt")),
          replace_all_copy(clean, "shape = gpu", "shape = gpu\nsort.digits = any text")}) {
        BOOST_TEST(rocket_settings(edited) == rocket_settings(clean), edited);
    }
    save(file("typo"), replace_all_copy(clean, "fft.run_bytes", "fft.runbytes"));
    BOOST_TEST(has(describe_tuning(file("typo"), gpu_named("Acme Rocket 9"), gpu_tuning),
                   "fft.runbytes on line 21 is unknown"));
}

BOOST_AUTO_TEST_CASE(a_damaged_file_gives_defaults_and_is_never_overwritten) {
    const vx::device_facts device = gpu_named("Acme Rocket 9");
    const auto check = [&](const std::string& text, const std::string& reason) {
        save(file("tuning"), text);
        std::string contents;
        BOOST_TEST(settings_of(load_tuning(file("tuning"), device, gpu_tuning, contents).values) ==
                   settings_of(gpu_tuning));
        BOOST_TEST(has(describe_tuning(file("tuning"), device, gpu_tuning), reason));
        BOOST_TEST(support::throws<vx::argument_error>(
            [&] { store_tuning(file("tuning"), device, gpu_tuning, gpu_tuning); }, {reason}));
        BOOST_TEST((text_in(file("tuning")) == text));
    };
    for (const std::string value : {"0", "-64", "48", "2048", "64x", "64.5", "", "18446744073709551680"}) {
        check(replace_all_copy(first_format(), "size = 64", "size = " + value),
              "line 14: elementwise.group_size must be a power of two from 32 to 1024");
    }
    check(replace_all_copy(first_format(), "format = 1", "format = 2"), "reads format 1, not 2");
    check(replace_all_copy(first_format(), "3000]", "3000"), "line 31: it is neither");
    check(replace_all_copy(first_format(), "shape = gpu", "shape = gup"), "shape must be gpu or cpu");
    check(replace_all_copy(first_format(), "\n", "\r"), "CR alone");
    check(std::string("\xFF\xFE#\0\n\0f\0", 8), "UTF-8");
    check(first_format() + std::string(max_tuning_bytes, '\n'), "too large");
    BOOST_TEST(has(describe_tuning(path, device, gpu_tuning), "directory"));
}

BOOST_AUTO_TEST_CASE(storing_changes_only_the_devices_own_settings) {
    const std::string before =
        replace_all_copy(first_format(), "reduction.unroll", "# mine\nlater.key = 7\nreduction.unroll");
    save(file("real"), before);
    std::filesystem::create_symlink("real", file("link"));
    tuning tuned = gpu_tuning;
    tuned.fft.run_bytes = 256;
    store_tuning(file("link"), gpu_named("Acme Rocket 9"), gpu_tuning, tuned);
    const std::string after = before.substr(0, before.find("elementwise")) +
                              "# mine\nlater.key = 7\nfft.run_bytes = 256\n" +
                              before.substr(before.find("\n[Bolt"));
    BOOST_TEST(text_in(file("real")) == after);
    store_tuning(file("link"), gpu_named("Acme Rocket 10"), gpu_tuning, gpu_tuning);
    BOOST_TEST(text_in(file("real")) ==
               after +
                   "\n[Acme Rocket 10]\nplatform = Acme OpenCL\nvendor = Acme\ntype = gpu\nshape = gpu\n");
    BOOST_TEST(std::distance(std::filesystem::directory_iterator(path), {}) == 2);
    BOOST_TEST(support::throws<vx::argument_error>(
        [&] { store_tuning(file("real/below"), gpu_named("A"), gpu_tuning, tuned); }, {"real/below"}));
}

BOOST_AUTO_TEST_CASE(writers_at_once_keep_each_others_entries) {
    const auto names = {"A", "B", "C", "D", "E", "F"};
    std::vector<std::thread> writers;
    for (const char* name : names)
        writers.emplace_back(
            [&, name] { store_tuning(file("new/tuning"), gpu_named(name), gpu_tuning, gpu_tuning); });
    for (std::thread& writer : writers) writer.join();
    for (const char* name : names)
        BOOST_TEST(has(describe_tuning(file("new/tuning"), gpu_named(name), gpu_tuning), "same device"));
}

BOOST_AUTO_TEST_CASE(the_built_in_values_are_valid_settings) {
    for (const tuning& tuned : {cpu_tuning, gpu_tuning}) {
        for_each_setting(tuned, [&](std::string_view key, std::uint64_t value, auto, auto) {
            tuning copy = tuned;
            BOOST_TEST(apply_setting(copy, key, std::to_string(value)) == "");
        });
    }
}

BOOST_AUTO_TEST_CASE(results_are_right_at_the_ends_of_the_ranges) {
    for (const vx::kernel_shape shape : {vx::kernel_shape::cpu, vx::kernel_shape::gpu}) {
        check_results(file("tuning"), shape, {2240}, [](std::uint64_t least, auto) { return least; });
        check_results(file("tuning"), shape, {2240}, [](auto, std::uint64_t most) { return most; });
    }
}

// Minutes of builds; run it after a change to the ranges or to the FFT's schedules.
BOOST_AUTO_TEST_CASE(results_are_right_for_mixed_values, *boost::unit_test::disabled()) {
    std::mt19937_64 engine(1);  // NOLINT(bugprone-random-generator-seed)
    for (int round = 0; round < 16; ++round) {
        check_results(file("tuning"), round % 2 == 0 ? vx::kernel_shape::cpu : vx::kernel_shape::gpu,
                      {4, 1009, 8192, 30030, 1 << 20}, [&](std::uint64_t least, std::uint64_t most) {
                          return least << engine() % std::bit_width(most / least);
                      });
    }
}

BOOST_AUTO_TEST_CASE(only_a_clear_gain_without_a_loss_wins) {
    const auto timed = [](double ratio, double jitter) {
        std::vector<double> after;
        for (int k = -10; k <= 10; ++k) after.push_back(ratio * (1 + jitter * k / 10));
        return tools::compare_turns(std::vector<double>(21, 1), after);
    };
    BOOST_TEST(tools::is_clear_win({timed(0.9, 0.02), timed(1, 0.02)}));
    BOOST_TEST(!tools::is_clear_win({timed(0.99, 0.001), timed(1, 0.02)}));
    BOOST_TEST(!tools::is_clear_win({timed(0.95, 0.5)}));
    BOOST_TEST(!tools::is_clear_win({timed(0.5, 0.02), timed(1.04, 0.02)}));
}

BOOST_AUTO_TEST_SUITE_END()
