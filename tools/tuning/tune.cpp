// Tunes the library's own kernels for a device, and stores what is clearly faster where contexts find it.

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include <vexlite.hpp>

#include "common/command_line.hpp"
#include "tuning/family_tuner.hpp"
#include "tuning/tuning_file.hpp"

namespace vx = vexlite;

namespace {

struct kernel_family {
    std::string name;
    std::vector<tools::library_job> (tools::job_catalogue::*jobs)();
    /// Its claim on the time, and the part of that which is not kept for confirming a winner.
    double weight;
    double share_for_search;
};

struct tune_options {
    double seconds = 60;
    std::size_t size = 0;
    std::vector<std::string> only;
    bool is_dry = false;
    bool is_verbose = false;
};

/// Beyond the caches, within the memory, and soon done.
std::size_t usual_size(const vx::device_facts& device) {
    const std::uint64_t wanted = vx::detail::is_simulated(device) ? 1 << 18
                                 : device.is_gpu                  ? 1 << 26
                                                                  : 1 << 24;
    return std::min({wanted, device.max_allocation / 8, device.global_memory / 128});
}

void print_family(const std::string& name, const tools::family_result& found) {
    std::cout << '\n' << name << ": " << found.summary << '\n';
    const auto print = [](const std::string& job, const std::string& before, const std::string& after) {
        std::cout << "  " << std::left << std::setw(40) << job << std::right << std::setw(11) << before
                  << std::setw(11) << after << '\n'
                  << std::flush;
    };
    if (!found.jobs.empty()) print("statement (elements)", "before", "after");
    for (const auto& [job, times] : found.jobs)
        print(job, vx::detail::duration_text(times.before),
              vx::detail::duration_text(times.before * times.ratio));
}

void tune_device(const tune_options& options, const std::vector<kernel_family>& families) {
    const auto start = std::chrono::steady_clock::now();
    const vx::context ctx;
    const vx::device_facts& device = ctx.device().facts();
    const vx::detail::tuning defaults = vx::detail::default_tuning(device, vx::kernel_shape::automatic);
    vx::detail::tuning tuned = std::exchange(state_of(ctx)->tuned, defaults);
    const std::filesystem::path path = vx::detail::tuning_path();
    std::string text;
    if (!options.is_dry) vx::detail::check_writable(path, device, defaults);
    // What another device's entry says has not been measured on this one.
    if (vx::detail::load_tuning(path, device, defaults, text).match != vx::detail::tuning_match::device)
        tuned = defaults;

    std::cout << "Tuning " << device.name << " for about " << options.seconds << " s\n" << std::flush;
    double weight_left = 0;
    for (const kernel_family& family : families) weight_left += family.weight;
    for (const kernel_family& family : families) {
        const double seconds_left = std::max(options.seconds - vx::detail::seconds_since(start), 0.1);
        tools::job_catalogue catalogue(ctx,
                                       std::bit_floor(options.size > 0 ? options.size : usual_size(device)));
        tools::family_tuner tuner(ctx, family.name, (catalogue.*family.jobs)(),
                                  options.is_verbose ? &std::cerr : nullptr);
        const tools::family_result found =
            tuner.run(tuned, seconds_left * family.weight / weight_left, family.share_for_search);
        weight_left -= family.weight;
        print_family(family.name, found);
        tools::apply_settings(tuned, found.settings);
        if (!options.is_dry) vx::detail::store_tuning(path, device, defaults, tuned);
    }
    std::cout << (options.is_dry ? "\nNothing was stored" : "\nStored in " + path.string()) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<kernel_family> families = {{"elementwise", &tools::job_catalogue::elementwise, 1, 0.6},
                                           {"reduction", &tools::job_catalogue::reductions, 1, 0.7},
                                           {"fft", &tools::job_catalogue::transforms, 4, 0.55},
                                           {"matmul", &tools::job_catalogue::products, 2, 0.6}};
    tune_options options;
    tools::command_line line(
        "Tunes vexlite's kernels for a device, and stores the parameters that are clearly faster than the "
        "built-in ones. VEXLITE_TUNING_FILE names another file than the usual one.");
    line.option("--seconds", options.seconds, 1, 86400, "The time to take");
    line.choices("--only", options.only, {"elementwise", "reduction", "fft", "matmul"},
                 "Tune only these, and keep the rest");
    line.option("--size", options.size, 1 << 12, 1 << 30,
                "Floats in the longest vectors; by default it suits the device");
    line.flag("--dry-run", options.is_dry, "Store nothing");
    line.flag("--verbose", options.is_verbose, "Print each candidate's times over the built-in parameters'");
    return line.run(argc, argv, [&] {
        std::erase_if(families, [&](const kernel_family& family) {
            return !options.only.empty() &&
                   std::count(options.only.begin(), options.only.end(), family.name) == 0;
        });
        // The candidates would push the kernels of the user's programs out of the cache.
        setenv("VEXLITE_CACHE_DIR", "", 1);
        tune_device(options, families);
        return 0;
    });
}
