#include "targets.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <sstream>

#include "names.hpp"

namespace compare {
namespace {

using scope = std::function<bool(const problem&)>;
using figure = std::function<double(const case_result&)>;  // NaN where there is nothing to compare with

enum class relation { at_least, above, at_most, below };
enum class summary { worst, geometric_mean };

struct target {
    std::string text;
    scope covers;
    figure value;
    relation sense;
    double bound;
    summary over_cases = summary::worst;
};

scope the_case(const char* id) {
    return [id](const problem& task) { return task.id() == id; };
}

scope baseline_of(const char* group) {
    return [group](const problem& task) { return task.group == group && task.is_baseline; };
}

scope others_of(const char* group) {
    return [group](const problem& task) { return task.group == group && !task.is_baseline; };
}

scope every(operation op) {
    return [op](const problem& task) { return task.op == op; };
}

bool is_short_power_of_two(const problem& task) {
    return task.group == "fft" && std::has_single_bit(task.points()) && task.points() >= 256 &&
           task.points() <= 4096;
}

figure time_over(const char* peer) {
    return [peer](const case_result& result) {
        return result.ranked_seconds(names::vexlite) / result.ranked_seconds(peer);
    };
}

figure speed_over(const char* peer) {
    return [time = time_over(peer)](const case_result& result) { return 1 / time(result); };
}

figure bandwidth_over(const report& run, const char* id, const char* contender) {
    double yardstick = not_measured;
    for (const case_result& other : run.cases) {
        if (other.task.id() == id) yardstick = other.gigabytes_per_second(other.ranked_seconds(contender));
    }
    return [yardstick](const case_result& result) {
        return result.gigabytes_per_second(result.ranked_seconds(names::vexlite)) / yardstick;
    };
}

bool has_large_prime_factor(std::size_t length) {
    for (const std::size_t prime : {2, 3, 5, 7, 11, 13}) {
        while (length % prime == 0) length /= prime;
    }
    return length > 1;
}

enum class length_class { power_of_two, smooth, rough };

length_class class_of(const problem& task) {
    if (std::has_single_bit(task.points())) return length_class::power_of_two;
    return has_large_prime_factor(task.points()) ? length_class::rough : length_class::smooth;
}

bool is_batch(const problem& task) {
    return task.is_plain_transform() && task.group != "fft-single" && task.group != "fft-sweep";
}

bool is_alone(const problem& task) { return task.group == "fft-single" && task.calls_per_sample == 1; }

bool is_complex_float(const problem& task) { return task.group == "fft" || task.group == "fft-other"; }

// A mean over several classes would be carried by the primes. The shortest and longest powers of two are left
// out.
scope complex_floats(length_class which) {
    return [which](const problem& task) {
        return is_complex_float(task) && class_of(task) == which &&
               (which != length_class::power_of_two || task.group == "fft");
    };
}

scope without_primes(const char* group) {
    return
        [group](const problem& task) { return task.group == group && class_of(task) != length_class::rough; };
}

scope small_cubes(std::size_t rank) {
    return [rank](const problem& task) {
        return task.group == "fft" && task.shape.size() == rank && task.shape[0] <= 128;
    };
}

figure time_over_rfft(const report& run) {
    return [&run](const case_result& result) {
        for (const case_result& other : run.cases) {
            if (other.task.id() == "fft-real/rfft-" + shape_name(result.task.shape))
                return result.ranked_seconds(names::vexlite) / other.ranked_seconds(names::vexlite);
        }
        return not_measured;
    };
}

std::vector<target> gpu_targets(const report& run) {
    using enum relation;
    using namespace names;
    const summary mean = summary::geometric_mean;
    return {
        {"saxpy: speed / CLBlast", the_case("vector/saxpy"), speed_over(clblast), at_least, 0.99},
        {"saxpy: speed / cuBLAS", the_case("vector/saxpy"), speed_over(cublas), above, 1},
        {"ax+by-zw: GB/s / device copy", the_case("vector/ax+by-zw"),
         bandwidth_over(run, "vector/copy", device_copy), at_least, 0.97},
        {"sum: speed / CUB", the_case("vector/sum"), speed_over(cub), at_least, 1},
        {"dot: speed / cuBLAS", the_case("vector/dot"), speed_over(cublas), at_least, 1},
        {"small saxpy: time / bare enqueue", the_case("latency/saxpy"), time_over(bare_enqueue), at_most,
         1.15},
        {"small sum: time / CUB", the_case("latency/sum"), time_over(cub), at_most, 1},
        {"FFT geomean: time / VkFFT", baseline_of("fft"), time_over(vkfft), at_most, 1, mean},
        {"FFT every batch: speed / cuFFT", is_batch, speed_over(cufft), at_least, 0.95},
        {"powers of two: speed / cuFFT", complex_floats(length_class::power_of_two), speed_over(cufft),
         at_least, 1.1, mean},
        {"smooth lengths: speed / cuFFT", complex_floats(length_class::smooth), speed_over(cufft), at_least,
         1.35, mean},
        {"large primes: speed / cuFFT", complex_floats(length_class::rough), speed_over(cufft), at_least, 2.5,
         mean},
        {"double, no primes: speed / cuFFT", without_primes("fft-double"), speed_over(cufft), at_least, 0.95,
         mean},
        {"real, no primes: speed / cuFFT", without_primes("fft-real"), speed_over(cufft), at_least, 0.95,
         mean},
        {"small planes: speed / cuFFT", small_cubes(2), speed_over(cufft), at_least, 1.6},
        {"small cubes: speed / cuFFT", small_cubes(3), speed_over(cufft), at_least, 1.4},
        {"one FFT alone: speed / cuFFT", is_alone, speed_over(cufft), at_least, 0.9},
        {"convolution 1024: speed / cuFFT", the_case("fused/convolution-1024"), speed_over(cufft), at_least,
         2.7},
        {"convolution 4096: speed / cuFFT", the_case("fused/convolution-4096"), speed_over(cufft), at_least,
         2.5},
        {"spectrogram: speed / cuFFT", every(operation::spectrogram), speed_over(cufft), at_least, 1.8},
        {"fused: speed / cuFFT with callbacks", &problem::is_fused_transform, speed_over(cufft_callbacks),
         above, 1},
        {"DCT: time / own rfft", &problem::is_cosine, time_over_rfft(run), at_most, 1.25},
        {"DCT: speed / VkFFT", &problem::is_cosine, speed_over(vkfft), above, 1},
        {"257 taps: GB/s / device copy", every(operation::filter),
         bandwidth_over(run, "vector/copy", device_copy), at_least, 0.5},
    };
}

std::vector<target> cpu_targets(const report& run) {
    using enum relation;
    using namespace names;
    return {
        {"saxpy: speed / hand-written", the_case("vector/saxpy"), speed_over(hand_written), at_least, 0.95},
        {"ax+by-zw: GB/s / own saxpy", the_case("vector/ax+by-zw"),
         bandwidth_over(run, "vector/saxpy", names::vexlite), at_least, 0.9},
        {"sum: speed / hand-written", the_case("vector/sum"), speed_over(hand_written), at_least, 0.9},
        {"small saxpy: time / bare enqueue", the_case("latency/saxpy"), time_over(bare_enqueue), at_most,
         1.3},
        {"FFT 256 to 4096: speed / VkFFT", is_short_power_of_two, speed_over(vkfft), at_least, 2.5},
        {"FFT 256 to 4096: speed / clFFT", is_short_power_of_two, speed_over(clfft), at_least, 2.5},
        {"FFT every shape: speed / FFTW", is_complex_float, speed_over(fftw), at_least, 0.9},
        {"FFT, no primes: speed / FFTW", without_primes("fft"), speed_over(fftw), at_least, 1.4,
         summary::geometric_mean},
        {"FFT every shape: speed / VkFFT", baseline_of("fft"), speed_over(vkfft), above, 1},
        {"FFT every shape: speed / clFFT", baseline_of("fft"), speed_over(clfft), above, 1},
    };
}

std::vector<target> algorithm_targets(const report& run) {
    using enum relation;
    using enum operation;
    using namespace names;
    const bool is_gpu = run.device.is_gpu;
    const auto streaming = [&](const std::string& what, const scope& covers) -> target {
        if (is_gpu)
            return {what + ": GB/s / device copy", covers, bandwidth_over(run, "vector/copy", device_copy),
                    at_least, 0.85};
        return {what + ": GB/s / own saxpy", covers, bandwidth_over(run, "vector/saxpy", names::vexlite),
                at_least, 0.7};
    };
    std::vector<target> goals{
        streaming("axis sums", baseline_of("axes")),
        streaming("thin sums", others_of("axes")),
        streaming("stencils", baseline_of("stencil")),
        streaming("wide stencils", others_of("stencil")),
    };
    if (!is_gpu) {
        const figure share = bandwidth_over(run, "vector/saxpy", names::vexlite);
        goals.push_back({"3 x 3 stencil: GB/s / own saxpy", the_case("stencil/3x3"), share, at_least, 0.75});
        goals.push_back({"5 x 5 stencil: GB/s / own saxpy", the_case("stencil/5x5"), share, at_least, 0.45});
    }
    const auto race = [&](const std::string& what, operation op, const char* peer, relation sense,
                          double bound) {
        goals.push_back({what + ": speed / " + peer, every(op), speed_over(peer), sense, bound});
    };
    race("scan", scan, is_gpu ? cub : standard_library, is_gpu ? at_least : above, is_gpu ? 0.7 : 1);
    race("scan", scan, boost_compute, above, 1);
    race("sort", sort, is_gpu ? cub : standard_library, is_gpu ? at_least : above, 1);
    race("sort", sort, boost_compute, is_gpu ? at_least : above, is_gpu ? 3 : 1);
    race("CSR product", sparse_product, is_gpu ? cusparse : openmp, at_least, is_gpu ? 1 : 0.9);
    race("CG iteration", conjugate_gradient, is_gpu ? cusparse : openmp, at_least, is_gpu ? 1.5 : 1);
    race("uniform", uniform, is_gpu ? curand : standard_library, is_gpu ? at_least : above, 1);
    return goals;
}

std::vector<target> array_targets(bool is_gpu) {
    using enum array_job;
    std::vector<target> goals;
    const auto add = [&](const std::string& what, array_job job, double on_gpu, double on_cpu) {
        const char* unit = job == lattice_step ? names::hand_written
                           : is_gpu            ? names::device_copy
                           : job == softmax    ? names::exponential
                                               : names::add_one;
        // Rows of an odd length are shown, but have no target.
        const auto covers = [job](const problem& task) { return task.is(job) && task.shape.back() % 2 == 0; };
        goals.push_back({what + ": time / " + unit, covers, time_over(unit), relation::at_most,
                         is_gpu ? on_gpu : on_cpu});
    };
    add("permutations", permute, 1.1, 2.5);
    add("a + transpose", add_transpose, 1.5, 3);
    add("Laplacian by views", laplacian_of_views, 1.3, 2);
    add("Laplacian stencil", laplacian_stencil, 1.3, 2);
    add("softmax", softmax, 1.25, 1.2);
    add("standardise", standardise, 1.75, 2.5);
    add("cumsum", running_sums, 1.3, 2);
    add("D2Q9 step", lattice_step, 1.15, 1.15);
    return goals;
}

std::vector<target> grouping_targets(bool is_gpu) {
    using enum grouping_job;
    std::vector<target> goals;
    const auto add = [&](const std::string& what, grouping_job job, double on_gpu) {
        const char* peer = is_gpu ? names::cub : names::openmp;
        goals.push_back({what + ": speed / " + peer, [job](const problem& task) { return task.is(job); },
                         speed_over(peer), relation::at_least, is_gpu ? on_gpu : 1});
    };
    add("histogram", histogram, 1);
    add("compress", compress, 0.95);
    add("compress computed", compress_computed, 1.4);
    add("reduce by key", reduce_by_key, 0.9);
    add("scan by key", scan_by_key, 0.9);
    add("loose scatter", scatter_loosely, 0.95);
    add("repeatable scatter", scatter_repeatably, 1.3);
    add("sort of rows", sort_rows, 1);
    add("median", median, 3);
    return goals;
}

target planning_target(const report& run) {
    const auto first_call = [is_cold = !run.settings.keep_caches](const case_result& result) {
        return is_cold ? result.find(names::vexlite)->first_call_seconds : not_measured;
    };
    const auto is_baseline = [](const problem& task) { return task.has_transform() && task.is_baseline; };
    return {"FFT cold first call: seconds", is_baseline, first_call, relation::below,
            run.device.is_gpu ? 1.0 : 3.0};
}

// The limit is 5e-7 in float and 1e-15 in double, and twice that with a large prime factor.
target accuracy_target(const report& run) {
    const auto covers = [&run](const problem& task) {
        const auto was_run = [&](const case_result& result) { return result.task.id() == task.id(); };
        return task.is_plain_transform() && task.points() <= 1 << 20 &&
               std::any_of(run.cases.begin(), run.cases.end(), was_run);
    };
    const auto share_of_limit = [](const case_result& result) {
        const double limit = result.task.is_double ? 1e-15 : 5e-7;
        return result.find(names::vexlite)->error / limit /
               (has_large_prime_factor(result.task.points()) ? 2 : 1);
    };
    return {"FFT accuracy: error / limit", covers, share_of_limit, relation::at_most, 1};
}

bool holds(const target& goal, double value) {
    switch (goal.sense) {
        case relation::at_least: return value >= goal.bound;
        case relation::above: return value > goal.bound;
        case relation::at_most: return value <= goal.bound;
        default: return value < goal.bound;
    }
}

std::string bound_text(const target& goal) {
    constexpr const char* symbols[] = {">=", ">", "<=", "<"};
    std::ostringstream text;
    text << symbols[static_cast<int>(goal.sense)] << ' ' << goal.bound;
    return text.str();
}

verdict judge(const target& goal, const report& run, const std::vector<problem>& catalogue) {
    verdict found{goal.text, bound_text(goal)};
    found.cases_in_target = std::count_if(catalogue.begin(), catalogue.end(), goal.covers);

    std::vector<std::pair<double, std::string>> values;
    std::string failed_case;
    for (const case_result& result : run.cases) {
        if (!goal.covers(result.task)) continue;
        if (std::isnan(result.ranked_seconds(names::vexlite))) {
            failed_case = result.task.id();
            ++found.cases_measured;
        } else if (const double value = goal.value(result); !std::isnan(value)) {
            values.emplace_back(value, result.task.id());
            ++found.cases_measured;
        }
    }

    if (!values.empty()) {
        const bool higher_is_better = goal.sense == relation::at_least || goal.sense == relation::above;
        std::sort(values.begin(), values.end());
        const auto& [worst, worst_case] = higher_is_better ? values.front() : values.back();
        double logarithms = 0;
        for (const auto& value : values) logarithms += std::log(value.first);
        const double mean = std::exp(logarithms / static_cast<double>(values.size()));
        found.value = goal.over_cases == summary::worst ? worst : mean;
        if (values.size() > 1) found.note = "worst: " + worst_case;
    }
    found.is_met = failed_case.empty() && holds(goal, found.value);
    if (!failed_case.empty()) found.note = "vexlite failed " + failed_case;
    return found;
}

}  // namespace

std::vector<verdict> judge_targets(const report& run, const std::vector<problem>& catalogue) {
    std::vector<target> goals = run.device.is_gpu ? gpu_targets(run) : cpu_targets(run);
    for (const target& goal : algorithm_targets(run)) goals.push_back(goal);
    for (const target& goal : array_targets(run.device.is_gpu)) goals.push_back(goal);
    for (const target& goal : grouping_targets(run.device.is_gpu)) goals.push_back(goal);
    goals.push_back(planning_target(run));
    goals.push_back(accuracy_target(run));

    std::vector<verdict> verdicts;
    for (const target& goal : goals) {
        const auto is_covered = [&](const case_result& result) { return goal.covers(result.task); };
        if (std::any_of(run.cases.begin(), run.cases.end(), is_covered)) {
            verdicts.push_back(judge(goal, run, catalogue));
        }
    }
    return verdicts;
}

}  // namespace compare
