// Runs the example programs as a user would, from the folder that $EXAMPLES names.

#include <sys/wait.h>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <numbers>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>
#include <nlohmann/json.hpp>
#include <sndfile.hh>

#include "support/checks.hpp"

namespace {

/// Standard output and error together. The test fails unless the exit status is `expected_status`.
std::string run(const std::string& command, int expected_status = 0, const std::string& environment = "") {
    FILE* pipe = popen((environment + " \"$EXAMPLES\"/" + command + " 2>&1").c_str(), "r");
    BOOST_TEST_REQUIRE(pipe != nullptr);
    std::string output;
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
    const int status = pclose(pipe);
    BOOST_TEST((WIFEXITED(status) && WEXITSTATUS(status) == expected_status), command << " printed:\n"
                                                                                      << output);
    return output;
}

support::verdict says(const std::string& output, const std::string& part) {
    if (output.find(part) != std::string::npos) return true;
    return support::failure("\"", part, "\" is not in:\n", output);
}

double figure_after(const std::string& output, const std::string& label) {
    BOOST_TEST_REQUIRE(says(output, label));
    return std::stod(output.substr(output.find(label) + label.size()));
}

constexpr const char* apple_model = "LD_PRELOAD=\"$MODELS\" DRIVER_MODEL=apple OCL_ICD_VENDORS=pocl.icd";

struct tone {
    double hertz;
    double amplitude;
};

constexpr int sample_rate = 16'000;

/// One tone for each channel.
void record(const std::string& file, int format, std::size_t length, const std::vector<tone>& channels) {
    std::vector<double> samples;
    for (std::size_t i = 0; i < length; ++i) {
        for (const tone& each : channels)
            samples.push_back(each.amplitude * std::sin(2 * std::numbers::pi * each.hertz * i / sample_rate));
    }
    SndfileHandle audio(file, SFM_WRITE, format, static_cast<int>(channels.size()), sample_rate);
    BOOST_TEST_REQUIRE(audio.writef(samples.data(), length) == static_cast<sf_count_t>(length));
}

constexpr int wav = SF_FORMAT_WAV | SF_FORMAT_PCM_16;

void check_peaks(const std::string& output, const std::vector<tone>& expected, double hertz_tolerance = 0.5) {
    BOOST_TEST_INFO_SCOPE(output);
    std::vector<tone> found;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        double hertz = 0;
        double decibels = 0;
        if (std::sscanf(line.c_str(), "%lf Hz %lf dB", &hertz, &decibels) == 2)
            found.push_back({hertz, std::pow(10, decibels / 20)});
    }
    BOOST_TEST_REQUIRE(found.size() >= expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
        BOOST_TEST(std::abs(found[i].hertz - expected[i].hertz) < hertz_tolerance);
        BOOST_TEST(std::abs(found[i].amplitude / expected[i].amplitude - 1) < 0.06);
    }
}

/// The brightness down the middle of a picture. The file is removed, so that no later run finds it.
std::vector<int> middle_column(const char* file) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc[], void (*)(void*)> pixels(stbi_load(file, &width, &height, nullptr, 1),
                                                             stbi_image_free);
    BOOST_TEST_REQUIRE((pixels != nullptr));
    std::filesystem::remove(file);
    std::vector<int> column(height);
    for (int y = 0; y < height; ++y) column[y] = pixels[y * width + width / 2];
    return column;
}

}  // namespace

BOOST_AUTO_TEST_CASE(every_program_explains_itself) {
    for (const std::string program :
         {"benchmark", "convolution", "devlist", "nbody", "spectrum", "vorticity"}) {
        BOOST_TEST(says(run(program + " --help"), "Usage:"));
        BOOST_TEST(says(run(program + " --nonsense", 2), "--help"));
    }
    BOOST_TEST(says(run("nbody", 1, "OCL_DEVICE=abacus"), "no device matches"));
    BOOST_TEST(says(run("devlist", 1, "OCL_ICD_VENDORS=none.icd OCL_ICD_FILENAMES="), "pocl-opencl-icd"));
}

BOOST_AUTO_TEST_CASE(devlist_marks_the_default_device) {
    const std::string name = vx::best_device().name();
    BOOST_TEST(says(run("devlist"), name + "  (default)"));
    const auto devices = nlohmann::json::parse(run("devlist --json")).at("devices");
    BOOST_TEST(devices.size() == vx::installed_devices().size());
    std::vector<std::string> defaults;
    for (const auto& device : devices) {
        if (device.at("default")) defaults.push_back(device.at("name"));
    }
    BOOST_TEST(defaults == std::vector{name});
}

BOOST_AUTO_TEST_CASE(saxpy_prints_its_result) { BOOST_TEST(run("saxpy") == "12\n14\n16\n18\n"); }

BOOST_AUTO_TEST_CASE(benchmark_reports_rates_and_errors) {
    const auto results =
        nlohmann::json::parse(run("benchmark --size 5000 --fft-length 64 --seconds 0 --json")).at("results");
    BOOST_TEST_REQUIRE(results.size() == 30U);
    for (const auto& result : results) {
        const bool is_random = result.at("name") == "uniform" || result.at("name") == "normal";
        const double rounding = result.at("precision") == "float" ? 1e-6 : 1e-14;
        BOOST_TEST(result.at("relative_error").get<double>() < (is_random ? 0.03 : rounding), result);
    }
    const double bytes =
        1e9 * results[0].at("gb_per_second").get<double>() * results[0].at("seconds").get<double>();
    BOOST_TEST(support::close(bytes, 3 * 4 * 5000, 1e-9));

    const std::string table = run("benchmark --size 5000 --seconds 0 --only sum,dot --precision float");
    BOOST_TEST((says(table, "dot         float") && !says(table, "double") && !says(table, "saxpy")));
    BOOST_TEST(says(run("benchmark --only shuffle", 2), "saxpy"));
    BOOST_TEST(says(run("benchmark --seconds nan", 2), "--seconds"));
    BOOST_TEST(says(run("benchmark --size 1000000000000", 1), "exceed"));
}

BOOST_AUTO_TEST_CASE(options_cost_what_their_closed_forms_say) {
    // With one date the two options are the same, and Black and Scholes's formula gives 10.4506.
    const std::string output = run("option_pricing --strike 100 --rate 0.05 --volatility 0.2 --dates 1");
    for (const std::string name : {"European call: ", "Asian call: "})
        BOOST_TEST(std::abs(figure_after(output, name) - 10.4506) < 0.06);
    BOOST_TEST(says(output, "closed form 10.4506"));
    BOOST_TEST(says(run("option_pricing --dates 50 --paths 100001"), "Asian call"));
    BOOST_TEST(says(run("option_pricing --volatility -1", 2), "--volatility"));
}

BOOST_AUTO_TEST_CASE(a_cloud_of_bodies_falls_and_keeps_its_energy) {
    const std::string output = run("nbody --bodies 203 --steps 300");
    BOOST_TEST(figure_after(output, "now ") > 0.05);
    BOOST_TEST(figure_after(output, "change in energy: ") < 1e-5);
}

BOOST_AUTO_TEST_CASE(sums_along_axes_multiply_and_transform_with_and_without_fp64) {
    for (const std::string command :
         {"matrix_product --rows 13 --inner 301 --columns 37", "dft --points 211"}) {
        const std::string native = run(command);
        BOOST_TEST(figure_after(native, ": ") < 1e-14);
        const std::string emulated = run(command, 0, apple_model);
        BOOST_TEST(says(emulated, "emulated doubles on Intel(R) UHD"));
        BOOST_TEST(figure_after(emulated, ": ") < 1e-13);
    }
}

BOOST_AUTO_TEST_CASE(conjugate_gradients_find_the_known_solution) {
    BOOST_TEST(figure_after(run("conjugate_gradient --side 31"), "solution: ") < 1e-8);
}

BOOST_AUTO_TEST_CASE(a_matrix_market_file_is_solved_or_refused) {
    const auto solve = [](const std::string& text, int status) {
        std::ofstream("system.mtx") << "%%MatrixMarket matrix " << text;
        return run("matrix_market system.mtx", status);
    };
    const std::string output =
        solve("coordinate real symmetric\r\n3 3 4\r\n1 1 4\r\n2 1 -1\r\n2 2 3\r\n3 3 2\r\n", 0);
    BOOST_TEST(says(output, "3 unknowns and 5 entries"));
    BOOST_TEST(figure_after(output, "on the host: ") < 1e-8);
    BOOST_TEST(says(solve("coordinate real general\n2 2 2\n1 1 1\n", 1), "premature EOF"));
    BOOST_TEST(says(solve("coordinate real general\n2 3 1\n1 1 1\n", 1), "not square"));
    for (const std::string number : {"1,5", "1.5D+03"})
        BOOST_TEST(says(solve("coordinate real general\n% d, D\n1 1 1\n1 1 " + number + "\n", 1), "line 4"));
    BOOST_TEST(says(solve("array real general\n1 1\n1\n", 1), "dense"));
}

BOOST_AUTO_TEST_CASE(convolution_agrees_with_the_direct_sum) {
    BOOST_TEST(says(run("convolution --length 900 --taps 101"), "= 1000 samples"));
}

BOOST_AUTO_TEST_CASE(vorticity_agrees_with_the_exact_solution) {
    BOOST_TEST(says(run("vorticity --size 32 --time 0.5 --png flow.png"), "50 steps"));
    const std::vector<int> column = middle_column("flow.png");
    BOOST_TEST(std::set(column.begin(), column.end()).size() > 10U);
}

BOOST_AUTO_TEST_CASE(two_beams_are_as_unstable_as_theory_says) {
    const std::string output = run("two_stream --per-cell 64 --png beams.png");
    BOOST_TEST(std::abs(figure_after(output, "growth rate: ") - 0.3536) < 0.01);
    const std::vector<int> column = middle_column("beams.png");
    BOOST_TEST(std::set(column.begin(), column.end()).size() > 4U);
}

BOOST_AUTO_TEST_CASE(the_first_program_centres_its_rows) {
    BOOST_TEST(says(run("row_means"), "[-3. -2.  5.], shape {3}\n"));
}

BOOST_AUTO_TEST_CASE(heat_agrees_with_the_exact_solution) {
    BOOST_TEST(says(run("heat --size 18"), "52 steps"));
}

BOOST_AUTO_TEST_CASE(the_flow_past_a_cylinder_keeps_its_mass) {
    BOOST_TEST(says(run("cylinder --size 32 --steps 1200 --png wake.png"), "step 600 of 1200"));
    const std::vector<int> column = middle_column("wake.png");
    BOOST_TEST(std::set(column.begin(), column.end()).size() > 10U);
}

BOOST_AUTO_TEST_CASE(spectrum_finds_and_draws_a_tone_in_a_long_recording) {
    record("tone.wav", wav, 150 * sample_rate + 1, {{2003, 0.5}});
    check_peaks(run("spectrum tone.wav --png tone.png"), {{2003, 0.5}});

    // The plot is where the picture is nearly black.
    const std::vector<int> column = middle_column("tone.png");
    const auto is_dark = [](int brightness) { return brightness < 10; };
    const auto top = std::find_if(column.begin(), column.end(), is_dark);
    const auto bottom = std::find_if(column.rbegin(), column.rend(), is_dark).base();
    BOOST_TEST_REQUIRE(std::distance(top, bottom) > 100);
    const double height = bottom - std::max_element(top, bottom);
    BOOST_TEST(support::close(height / (bottom - top), 2003.0 / 8000, 0.01));
}

BOOST_AUTO_TEST_CASE(spectrum_averages_the_channels_powers) {
    record("stereo.wav", wav, 40'000, {{440, 0.2}, {3000, 0.8}});
    check_peaks(run("spectrum stereo.wav"), {{3000, 0.8 / std::sqrt(2)}, {440, 0.2 / std::sqrt(2)}});
    record("opposed.wav", wav, 40'000, {{440, 0.2}, {440, -0.2}});
    check_peaks(run("spectrum opposed.wav"), {{440, 0.2}});
}

BOOST_AUTO_TEST_CASE(spectrum_takes_short_silent_and_truncated_recordings) {
    record("short.wav", wav, 64, {{2000, 0.5}});
    check_peaks(run("spectrum short.wav"), {{2000, 0.5}}, 10);
    record("silent.wav", wav, 64, {{0, 0}});
    BOOST_TEST(says(run("spectrum silent.wav --png silent.png"), "is silent"));

    record("cut.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 80'000, {{441, 0.5}});
    std::filesystem::resize_file("cut.flac", std::filesystem::file_size("cut.flac") / 2);
    const std::string output = run("spectrum cut.flac");
    BOOST_TEST(says(output, "of its 80000 samples"));
    check_peaks(output, {{441, 0.5}});
}

BOOST_AUTO_TEST_CASE(spectrum_reads_the_same_level_at_any_length) {
    for (const std::size_t length : {2048, 2049, 3071, 5000}) {
        record("ragged.wav", wav, length, {{2000, 0.5}});
        check_peaks(run("spectrum ragged.wav"), {{2000, 0.5}});
    }
}

BOOST_AUTO_TEST_CASE(spectrum_warns_of_a_file_that_was_cut) {
    for (const int container : {SF_FORMAT_WAV, SF_FORMAT_AIFF, SF_FORMAT_AU}) {
        record("cut.audio", container | SF_FORMAT_PCM_16, 8000, {{2000, 0.5}});
        BOOST_TEST(!says(run("spectrum cut.audio"), "warning"));
        std::filesystem::resize_file("cut.audio", 8000);
        BOOST_TEST(says(run("spectrum cut.audio"), "warning: cut.audio ends after"));
    }
}

BOOST_AUTO_TEST_CASE(spectrum_says_why_it_cannot_go_on) {
    BOOST_TEST(says(run("spectrum missing.wav", 2), "missing.wav"));
    std::ofstream("text.wav") << "This is no recording.\n";
    BOOST_TEST(says(run("spectrum text.wav", 1), "cannot read text.wav as audio"));
    record("empty.wav", wav, 0, {{440, 1}});
    BOOST_TEST(says(run("spectrum empty.wav", 1), "holds 0 samples"));
    record("nan.wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT, 64, {{440, NAN}});
    BOOST_TEST(says(run("spectrum nan.wav", 1), "NaN"));
    record("fine.wav", wav, 64, {{440, 0.5}});
    BOOST_TEST(says(run("spectrum fine.wav --png missing/out.png", 1), "cannot write missing/out.png"));
}
