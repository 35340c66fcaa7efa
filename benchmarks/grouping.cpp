#include "grouping.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "host_operands.hpp"

namespace compare {
namespace {

std::vector<double> keyed_sums(const problem& task, const std::vector<float>& x) {
    const std::vector<int> keys = grouping_keys(task);
    std::vector<double> sums(task.bins), heads;
    for (std::size_t i = 0; i < x.size(); ++i) {
        const bool goes_on = i > 0 && keys[i] == keys[i - 1];
        if (task.bins > 0) {
            sums[keys[i]] += x[i];
        } else if (task.is(grouping_job::scan_by_key)) {
            sums.push_back(goes_on ? sums.back() + x[i] : x[i]);
        } else if (goes_on) {
            sums.back() += x[i];
        } else {
            sums.push_back(x[i]);
            heads.push_back(keys[i]);
        }
    }
    sums.insert(sums.end(), heads.begin(), heads.end());
    return sums;
}

std::vector<double> expected_result(const problem& task) {
    std::vector<float> x(task.points());
    fill_on_host<float>(x.data(), task.inputs()[0], 0, x.size());
    std::vector<double> expected;
    switch (task.grouping) {
        case grouping_job::histogram:
            expected.resize(task.bins);
            for (const double value : x)
                ++expected[static_cast<std::size_t>((value - task.low) / (task.high - task.low) * task.bins)];
            return expected;
        case grouping_job::compress:
        case grouping_job::compress_computed:
            for (const float value : x) {
                if (value > 0) expected.push_back(task.is(grouping_job::compress) ? value : 2 * value + 1);
            }
            return expected;
        case grouping_job::sort_rows:
            parallel_ranges(task.shape[0], [&](std::size_t begin, std::size_t end) {
                for (std::size_t row = begin; row < end; ++row)
                    std::sort(x.data() + row * task.shape[1], x.data() + (row + 1) * task.shape[1]);
            });
            return {x.begin(), x.end()};
        case grouping_job::median: {
            const auto middle = x.begin() + std::ssize(x) / 2;
            std::nth_element(x.begin(), middle, x.end());
            return {(double{*std::max_element(x.begin(), middle)} + *middle) / 2};
        }
        default: return keyed_sums(task, x);
    }
}

}  // namespace

std::vector<int> grouping_keys(const problem& task) {
    std::mt19937 engine(task.seed);
    std::vector<int> keys;
    if (task.is(grouping_job::scatter_loosely) || task.is(grouping_job::scatter_repeatably)) {
        keys.resize(task.points());
        for (int& key : keys) key = static_cast<int>(engine() % task.bins);
    }
    const bool has_runs = task.is(grouping_job::reduce_by_key) || task.is(grouping_job::scan_by_key);
    // Small keys, so that they do not hide the sums' errors.
    for (int key = 0; has_runs && keys.size() < task.points(); key = (key + 1) % 7)
        keys.resize(std::min<std::size_t>(task.points(), keys.size() + 1 + engine() % 1000), key);
    return keys;
}

double grouping_error(const problem& task, const std::vector<float>& result) {
    const std::vector<double> expected = expected_result(task);
    if (result.size() != expected.size()) return std::numeric_limits<double>::quiet_NaN();
    double distance = 0, size = 0;
    for (std::size_t i = 0; i < result.size(); ++i) {
        distance += (result[i] - expected[i]) * (result[i] - expected[i]);
        size += expected[i] * expected[i];
    }
    return std::sqrt(distance / size);
}

}  // namespace compare
