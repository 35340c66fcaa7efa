// Times each kind of operation, and checks each against the host.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "common/command_line.hpp"
#include "workloads.hpp"

namespace benchmark {
namespace {

struct settings {
    std::size_t size = std::size_t{1} << 24;
    std::size_t fft_length = 1024;
    double seconds = 0.5;
    std::vector<std::string> precisions;
    std::vector<std::string> selection = workload_names;
    bool as_json = false;
};

struct result {
    std::string name;
    std::string precision;
    double seconds;
    double gb_per_second;
    double gflops;
    double error;
    bool is_right;
};

/// The median time of one run, over batches long enough to hide the wait at their end.
double time_of(const vx::context& ctx, const workload& work, double budget) {
    const auto batch_time = [&](std::size_t runs) {
        const auto start = std::chrono::steady_clock::now();
        for (std::size_t run = 0; run < runs; ++run) work.run();
        ctx.finish();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    constexpr std::size_t batches = 7;
    std::size_t runs = 1;
    while (batch_time(runs) < budget / (2 * batches)) runs *= 2;
    std::vector<double> times(batches);
    for (double& time : times) time = batch_time(runs) / runs;
    std::sort(times.begin(), times.end());
    return times[batches / 2];
}

template <class T>
result measure(const vx::context& ctx, const settings& chosen, const std::string& name,
               const std::string& precision) {
    const workload work = workloads<T>(ctx, chosen.size, chosen.fft_length).prepare(name);
    const double seconds = time_of(ctx, work, chosen.seconds);
    return {name,
            precision,
            seconds,
            work.bytes / seconds * 1e-9,
            work.operations / seconds * 1e-9,
            work.error,
            work.error < std::max<double>(work.tolerance, 100 * std::numeric_limits<T>::epsilon())};
}

/// One line on a terminal that says what is running, and is gone at the end of the scope.
class progress {
public:
    progress(std::size_t done, std::size_t all, const std::string& what) {
        if (is_shown_) std::fprintf(stderr, "[%zu/%zu] %s", done + 1, all, what.c_str());
    }
    progress(const progress&) = delete;
    progress& operator=(const progress&) = delete;
    ~progress() {
        if (is_shown_) std::fputs("\r\033[K", stderr);
    }

private:
    bool is_shown_ = isatty(STDERR_FILENO) != 0;
};

void print_heading(const vx::device& device, const settings& chosen) {
    std::printf("%s (%s)\n%zu elements; complex FFTs of %zu points\n\n%-19s %12s %9s %9s %9s\n",
                device.name().c_str(), device.platform().c_str(), chosen.size, chosen.fft_length, "",
                "microseconds", "GB/s", "GFLOPS", "error");
}

void print_row(const result& row) {
    std::printf("%-12s%-7s %12.1f %9.2f %9.2f %9.1e%s\n", row.name.c_str(), row.precision.c_str(),
                row.seconds * 1e6, row.gb_per_second, row.gflops, row.error, row.is_right ? "" : "  WRONG");
}

void print_json(const vx::device& device, const settings& chosen, const std::vector<result>& results) {
    nlohmann::ordered_json report = {{"device", device.name()},
                                     {"platform", device.platform()},
                                     {"size", chosen.size},
                                     {"fft_length", chosen.fft_length}};
    for (const result& row : results) {
        report["results"].push_back({{"name", row.name},
                                     {"precision", row.precision},
                                     {"seconds", row.seconds},
                                     {"gb_per_second", row.gb_per_second},
                                     {"gflops", row.gflops},
                                     {"relative_error", row.error},
                                     {"right", row.is_right}});
    }
    std::puts(report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
}

int run(settings chosen) {
    const vx::context ctx;
    if (chosen.precisions.empty()) {
        chosen.precisions = {"float"};
        if (ctx.device().has_fp64()) chosen.precisions.emplace_back("double");
    }
    if (!chosen.as_json) print_heading(ctx.device(), chosen);
    std::vector<result> results;
    for (const std::string& precision : chosen.precisions) {
        for (const std::string& name : chosen.selection) {
            {
                const progress shown(results.size(), chosen.precisions.size() * chosen.selection.size(),
                                     name);
                results.push_back(
                    (precision == "float" ? measure<float> : measure<double>)(ctx, chosen, name, precision));
            }
            if (!chosen.as_json) print_row(results.back());
        }
    }
    if (chosen.as_json) print_json(ctx.device(), chosen, results);
    for (const result& row : results) {
        if (!row.is_right)
            throw std::runtime_error(row.name + " in " + row.precision + " disagrees with the host");
    }
    return 0;
}

}  // namespace
}  // namespace benchmark

int main(int argc, char** argv) {
    benchmark::settings chosen;
    tools::command_line line("Times y = a*x + y, a*x + b*y - z*w, reductions, batched FFTs, stencils, a "
                             "sparse product, scan, sort\nand random numbers, and checks their results.");
    line.option("--size", chosen.size, 1, std::size_t{1} << 40, "Elements in each vector");
    line.option("--fft-length", chosen.fft_length, 2, 1 << 30, "Points in each FFT");
    line.option("--seconds", chosen.seconds, 0, 3600, "About how long to time each one");
    line.choices("--precision", chosen.precisions, {"float", "double"},
                 "By default float, and double where the device has it");
    line.choices("--only", chosen.selection, benchmark::workload_names,
                 "What to run, with commas between; by default all");
    line.flag("--json", chosen.as_json, "Print JSON");
    return line.run(argc, argv, [&] { return benchmark::run(chosen); });
}
