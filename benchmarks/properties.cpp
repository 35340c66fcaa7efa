#include "properties.hpp"

#include <cmath>

namespace compare {
namespace {

constexpr std::size_t bins_per_axis = 32;
constexpr std::size_t pair_bins = bins_per_axis * bins_per_axis;
constexpr double invalid_output = std::numeric_limits<double>::quiet_NaN();

template <class T>
std::vector<T> whole_output(operands& data) {
    std::vector<T> values(data.task.output_size());
    data.read_output(0, values.size() * sizeof(T), values.data());
    return values;
}

double scan_error(const std::vector<int>& sums, const random_array& terms) {
    std::size_t wrong = 0;
    int64_t sum = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        sum += terms.at<int>(i);
        wrong += sums[i] != sum;
    }
    return static_cast<double>(wrong) / sums.size();
}

// A sum of hashes ignores the keys' order, and nothing else.
double sort_error(const std::vector<int>& sorted, const random_array& keys) {
    const auto hash = [](int key) -> uint64_t { return random_bits(0, static_cast<unsigned>(key), 0, 1); };
    std::size_t descents = 0;
    uint64_t imbalance = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        descents += i > 0 && sorted[i] < sorted[i - 1];
        imbalance += hash(sorted[i]) - hash(keys.at<int>(i));
    }
    return imbalance == 0 ? static_cast<double>(descents) / sorted.size() : invalid_output;
}

// cuRAND's numbers include 1, and the others' 0.
double uniformity_error(const std::vector<float>& numbers) {
    std::vector<std::size_t> counts(pair_bins);
    for (std::size_t i = 0; i < numbers.size(); i += 2) {
        std::size_t bin = 0;
        for (const float number : {numbers[i], numbers[i + 1]}) {
            if (!(number >= 0 && number <= 1)) return invalid_output;
            bin = bin * bins_per_axis + static_cast<std::size_t>(number * bins_per_axis) % bins_per_axis;
        }
        ++counts[bin];
    }
    const double expected = 0.5 * numbers.size() / pair_bins;
    double squares = 0;
    for (const std::size_t count : counts) squares += std::pow(count / expected - 1, 2);
    return std::sqrt(squares / pair_bins);
}

}  // namespace

double property_error(operands& data) {
    const problem& task = data.task;
    if (task.op == operation::uniform) return uniformity_error(whole_output<float>(data));
    if (task.op == operation::sort) return sort_error(whole_output<int>(data), task.initial_output());
    return scan_error(whole_output<int>(data), task.inputs()[0]);
}

double property_tolerance(const problem& task) {
    // Plain sums of floats are good enough to be ranked.
    if (task.op == operation::grouping) return task.is(grouping_job::histogram) ? 1e-4 : 2e-6;
    if (task.has_integers()) return 0;
    // Chance alone gives the root, with a standard deviation of 2% of it.
    return 1.15 * std::sqrt(2.0 * pair_bins / task.points());
}

}  // namespace compare
