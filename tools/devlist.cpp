// Lists the OpenCL platforms and devices, and says which device a vx::context takes and with which shims.
// With --check it probes each device for wrong answers.

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include <nlohmann/json.hpp>

#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/context_state.hpp>

#include "check/report.hpp"
#include "common/command_line.hpp"
#include "tuning/tuning_file.hpp"

namespace vx = vexlite;

namespace {

const char* kind_of(const vx::device& device) {
    return device.is_gpu() ? "GPU" : device.is_cpu() ? "CPU" : "accelerator";
}

std::string in_binary_units(std::uint64_t bytes) {
    const char* const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(bytes);
    int unit = 0;
    for (; amount >= 1024 && unit < 4; ++unit) amount /= 1024;
    std::ostringstream text;
    text << std::setprecision(4) << amount << ' ' << units[unit];
    return text.str();
}

template <class T>
void print_row(const char* label, const T& value) {
    std::cout << "    " << std::left << std::setw(18) << label << value << '\n';
}

/// Wraps the words under one label.
void print_words(const char* label, const std::vector<std::string>& words) {
    constexpr std::size_t width = 76;
    std::string line;
    for (const std::string& word : words) {
        if (!line.empty() && line.size() + word.size() >= width) {
            print_row(label, line);
            label = "";
            line.clear();
        }
        line += line.empty() ? word : ' ' + word;
    }
    print_row(label, line.empty() ? "none" : line);
}

/// Those that a context starts with. Asking needs no context, which a broken device may refuse.
std::vector<vx::shim_info> shims_of(const vx::device& device, bool of_capabilities) {
    return vx::detail::initial_shims(device.facts(), {}).active(of_capabilities);
}

std::string tuning_of(const vx::device& device) {
    return vx::detail::describe_tuning(
        vx::detail::tuning_path(), device.facts(),
        vx::detail::default_tuning(device.facts(), vx::kernel_shape::automatic));
}

void print_shims(const char* label, const std::vector<vx::shim_info>& shims) {
    if (shims.empty()) print_row(label, "none");
    for (const vx::shim_info& shim : shims) {
        print_row(&shim == shims.data() ? label : "", shim.name + ": " + shim.reason);
    }
}

void print_device(const vx::device& device, bool is_default) {
    const vx::device_facts& facts = device.facts();
    std::cout << "  " << facts.name << (is_default ? "  (default)" : "") << '\n';
    print_row("type", kind_of(device));
    print_row("vendor", facts.vendor);
    print_row("version", facts.version);
    print_row("language", facts.language_version);
    print_row("driver", facts.driver_version);
    print_row("fp64", facts.has_fp64 ? "yes" : "no");
    print_row("compute units", facts.compute_units);
    print_row("largest group", facts.max_group_size);
    print_row("global memory", in_binary_units(facts.global_memory));
    print_row("largest buffer", in_binary_units(facts.max_allocation));
    print_row("local memory", in_binary_units(facts.local_memory));
    print_row("kernel arguments", in_binary_units(facts.max_parameter_bytes));
    print_words("extensions", facts.extensions);
    print_row("tuning", tuning_of(device));
    print_shims("shims", shims_of(device, false));
    print_shims("capabilities", shims_of(device, true));
}

nlohmann::ordered_json describe(const std::vector<vx::shim_info>& shims) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const vx::shim_info& shim : shims) list.push_back({{"name", shim.name}, {"reason", shim.reason}});
    return list;
}

nlohmann::ordered_json describe(const vx::device& device, bool is_default) {
    const vx::device_facts& facts = device.facts();
    return {{"name", facts.name},
            {"platform", facts.platform},
            {"default", is_default},
            {"type", kind_of(device)},
            {"vendor", facts.vendor},
            {"version", facts.version},
            {"language_version", facts.language_version},
            {"driver_version", facts.driver_version},
            {"fp64", facts.has_fp64},
            {"compute_units", facts.compute_units},
            {"max_group_size", facts.max_group_size},
            {"max_item_sizes", facts.max_item_sizes},
            {"global_memory_bytes", facts.global_memory},
            {"max_allocation_bytes", facts.max_allocation},
            {"local_memory_bytes", facts.local_memory},
            {"max_parameter_bytes", facts.max_parameter_bytes},
            {"extensions", facts.extensions},
            {"tuning", tuning_of(device)},
            {"shims", describe(shims_of(device, false))},
            {"capabilities", describe(shims_of(device, true))}};
}

/// One write, so that no lock is held when another thread forks.
void show_progress(const std::string& shims, std::size_t done, std::size_t count) {
    const bool overwrites = isatty(STDERR_FILENO) != 0;

    const std::string line = vx::detail::concat(overwrites ? "\r\33[K" : "", "  ", done, " of ", count,
                                                " probes with VEXLITE_SHIMS=", shims,
                                                !overwrites     ? "\n"
                                                : done == count ? "\r\33[K"
                                                                : "");
    std::ignore = write(STDERR_FILENO, line.data(), line.size());
}

void print_text(const std::vector<vx::device>& devices, const vx::device& chosen) {
    const std::string* platform = nullptr;
    for (const vx::device& device : devices) {
        if (platform != nullptr) std::cout << '\n';
        if (platform == nullptr || *platform != device.platform()) std::cout << device.platform() << '\n';
        platform = &device.platform();
        print_device(device, device == chosen);
    }
}

void print_json(const std::vector<vx::device>& devices, const vx::device& chosen) {
    nlohmann::ordered_json report;
    for (const vx::device& device : devices) report["devices"].push_back(describe(device, device == chosen));
    // Drivers' names need not be valid UTF-8.
    std::cout << report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    bool as_json = false;
    bool checks = false;
    check::check_options checking;
    checking.sweep.jobs = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    checking.sweep.report = show_progress;
    auto seconds = static_cast<std::size_t>(checking.sweep.time_limit.count());
    tools::command_line line(
        "Lists the OpenCL devices, their limits, extensions and shims, and marks the default.");
    line.flag("--json", as_json, "Print JSON");
    line.flag("--check", checks,
              "Probe each device for wrong answers; the status is 1 if any is left unmended");
    line.option("--probes", checking.probes, "Check only these, as in sin,pow.double,fft,*.cfloat");
    line.flag("--errors", checking.shows_errors, "Check, and print each probe's worst error");
    line.option("--samples", checking.sweep.samples, 512, 1 << 18, "Inputs for each probe");
    line.option("--batch", checking.sweep.batch, 1, 64, "Probes that share a kernel");
    line.option("--jobs", checking.sweep.jobs, 1, 256, "Kernels that are built and run at once");
    line.option("--time-limit", seconds, 1, 86400, "Seconds after which a kernel counts as hung");
    return line.run(argc, argv, [&] {
        if (checks || checking.shows_errors || !checking.probes.empty()) {
            if (as_json) throw vx::argument_error("--json is for the list of devices, not for --check");
            checking.sweep.time_limit = std::chrono::seconds(seconds);
            return check::check_devices(checking, std::cout) ? 0 : 1;
        }
        const vx::device chosen = vx::best_device();
        const std::vector<vx::device> devices = vx::installed_devices();
        as_json ? print_json(devices, chosen) : print_text(devices, chosen);
        return 0;
    });
}
