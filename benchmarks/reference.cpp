#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <random>
#include <set>

#include "formulas.hpp"
#include "grouping.hpp"
#include "host_operands.hpp"
#include "parallel.hpp"
#include "properties.hpp"
#ifdef COMPARE_HAS_FFTW
#include "fftw_pipeline.hpp"
#endif

namespace compare {
namespace {

// The last index, then the first, then seeded random ones: mistakes gather at the ends.
std::set<std::size_t> sample_indices(std::size_t size, std::size_t wanted, std::uint64_t seed) {
    std::set<std::size_t> indices{size - 1};
    if (wanted > 1) indices.insert(0);
    std::mt19937_64 random(seed);
    while (indices.size() < std::min(wanted, size)) indices.insert(random() % size);
    return indices;
}

// Samples the `size` output scalars that start at `first`; value(i) is the i-th of them.
template <class Value>
void add_blocks(reference& expected, std::size_t first, std::size_t size, std::uint64_t seed,
                const Value& value) {
    constexpr std::size_t block_size = 4096;
    constexpr std::size_t most_blocks = 32;
    long double squares = expected.norm * expected.norm;
    for (const std::size_t index : sample_indices((size + block_size - 1) / block_size, most_blocks, seed)) {
        const std::size_t start = index * block_size;
        reference::block block{first + start, std::vector<long double>(std::min(block_size, size - start))};
        parallel_ranges(block.values.size(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) block.values[i] = value(start + i);
        });
        for (const long double each : block.values) squares += each * each;
        expected.blocks.push_back(std::move(block));
    }
    expected.norm = std::sqrt(squares);
}

reference reduction_reference(const problem& task) {
    const formula term = formula_for(task);
    long double total = 0;
    long double squares = 0;
    std::mutex totals;
    parallel_ranges(task.points(), [&](std::size_t begin, std::size_t end) {
        long double part_total = 0;
        long double part_squares = 0;
        for (std::size_t i = begin; i < end; ++i) {
            const long double value = term(i);
            part_total += value;
            part_squares += value * value;
        }
        const std::lock_guard lock(totals);
        total += part_total;
        squares += part_squares;
    });
    return {{{0, {total}}}, std::sqrt(squares)};
}

#ifdef COMPARE_HAS_FFTW
template <class Real, class Higher>
reference transform_reference(const problem& task) {
    constexpr std::size_t long_row = 1 << 16;
    constexpr std::size_t huge_row = 1 << 21;
    const std::size_t points = task.points();
    const std::size_t rows = points >= huge_row ? 1 : std::clamp<std::size_t>(long_row / points, 2, 64);

    problem one_row = task;
    one_row.batch = 1;
    fftw_pipeline<Higher> pipeline(one_row, {.threads = points > long_row ? host_threads() : 1});
    const std::vector<random_array> inputs = task.inputs();
    if (inputs.size() > 1) fill_on_host<Real>(pipeline.input(1), inputs[1], 0, inputs[1].size);

    const long double divisor = task.ends_with_inverse() ? points : 1;
    reference expected;
    for (const std::size_t row : sample_indices(task.batch, rows, task.seed)) {
        fill_on_host<Real>(pipeline.input(0), inputs[0], row * task.input_row_size(), task.input_row_size());
        pipeline.run();
        add_blocks(expected, row * task.output_row_size(), task.output_row_size(), task.seed + row,
                   [&](std::size_t i) { return pipeline.output()[i] / divisor; });
    }
    return expected;
}
#endif

template <class Real>
long double squared_distance(operands& data, const reference::block& block, long double divisor) {
    std::vector<Real> actual(block.values.size());
    data.read_output(block.first * sizeof(Real), actual.size() * sizeof(Real), actual.data());
    long double squares = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
        const long double difference = actual[i] / divisor - block.values[i];
        squares += difference * difference;
    }
    return squares;
}

}  // namespace

bool can_check([[maybe_unused]] const problem& task) {
#ifdef COMPARE_HAS_FFTW
    return true;
#else
    return !task.has_transform();
#endif
}

reference compute_reference(const problem& task) {
#ifdef COMPARE_HAS_FFTW
    if (task.has_transform()) {
        return task.is_double ? transform_reference<double, long double>(task)
                              : transform_reference<float, double>(task);
    }
#endif
    if (task.is_reduction()) return reduction_reference(task);
    reference expected;
    if (!is_judged_by_properties(task))
        add_blocks(expected, 0, task.output_size(), task.seed, formula_for(task));
    return expected;
}

double relative_error(const contender& entrant, const reference& expected) {
    operands& data = *entrant.data;
    const problem& task = data.task;
    if (task.is_reduction()) {
        return static_cast<double>(std::abs(data.total - expected.blocks[0].values[0]) / expected.norm);
    }
    if (task.op == operation::grouping) return grouping_error(task, entrant.result());
    if (is_judged_by_properties(task)) return property_error(data);
    if (!data.output_is_finite()) return std::numeric_limits<double>::quiet_NaN();

    const long double divisor = entrant.omits_normalisation && task.ends_with_inverse() ? task.points() : 1;
    long double squares = 0;
    for (const reference::block& block : expected.blocks) {
        squares += task.is_double ? squared_distance<double>(data, block, divisor)
                                  : squared_distance<float>(data, block, divisor);
    }
    return static_cast<double>(std::sqrt(squares) / expected.norm);
}

double error_tolerance(const problem& task) {
    // A plain running sum of n floats is off by about sqrt(n) roundings.
    if (task.is_reduction()) return 2e-7 * std::sqrt(static_cast<double>(task.points()));
    if (task.has_transform()) return task.is_double ? 1e-12 : 2e-5;
    if (is_judged_by_properties(task)) return property_tolerance(task);
    if (task.op == operation::conjugate_gradient) return task.is_double ? 1e-10 : 1e-3;
    if (task.op == operation::array_statement) return 2e-6;
    if (task.op == operation::axis_sum)
        return 2e-7 * std::sqrt(static_cast<double>(task.shape[task.summed_axis]));
    return task.op == operation::sparse_product ? 1e-5 : 1e-6;
}

}  // namespace compare
