#include "problem.hpp"

#include <functional>
#include <numeric>

namespace compare {
namespace {

constexpr std::uint64_t most_inputs = 4;

std::size_t input_count(operation op) {
    switch (op) {
        case operation::sort:
        case operation::uniform: return 0;
        case operation::combination: return most_inputs;
        case operation::sine:
        case operation::dot:
        case operation::convolution:
        case operation::spectrogram: return 2;
        default: return 1;
    }
}

std::uint64_t array_seed(std::uint64_t seed, std::uint64_t array) { return seed * (most_inputs + 1) + array; }

std::size_t product(const extents& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

}  // namespace

std::size_t problem::points() const { return product(shape); }

std::size_t problem::half_spectrum_bins() const { return points() / shape.back() * (shape.back() / 2 + 1); }

std::size_t problem::input_row_size() const {
    if (op == operation::irfft) return 2 * half_spectrum_bins();
    return op == operation::fft || op == operation::convolution ? 2 * points() : points();
}

std::size_t problem::output_row_size() const {
    switch (op) {
        case operation::sum:
        case operation::dot: return 1;
        case operation::axis_sum: return points() / shape[summed_axis];
        case operation::rfft: return 2 * half_spectrum_bins();
        case operation::irfft: return points();
        case operation::spectrogram: return half_spectrum_bins();
        default: return input_row_size();
    }
}

std::vector<random_array> problem::inputs() const {
    std::vector<random_array> arrays;
    arrays.reserve(input_count(op));
    for (std::size_t i = 0; i < input_count(op); ++i) {
        // A window or a response is one row, shared by the whole batch.
        arrays.push_back({array_seed(seed, i), input_row_size() * (i == 0 ? batch : 1)});
    }
    if (op == operation::irfft) {
        arrays[0].real_length = shape.back();
        arrays[0].lines = points() / shape.back();
    }
    // Small enough that no sum overflows.
    if (op == operation::scan) arrays[0].integer_bits = 8;
    return arrays;
}

random_array problem::initial_output() const {
    return {.seed = array_seed(seed, most_inputs),
            .size = output_size(),
            .integer_bits = has_integers() ? 32 : 0};
}

std::vector<float> problem::stencil_weights() const {
    std::vector<float> weights(product(window));
    for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] = random_array{array_seed(seed, 1)}.at<float>(i);
    return weights;
}

std::size_t problem::bytes_moved() const {
    std::size_t scalars = output_size() * (reads_output() ? 2 : 1);
    for (const random_array& input : inputs()) scalars += input.size;
    if (op == operation::grouping) scalars = points();
    // The solution, the residual and the direction are each read and written.
    if (op == operation::conjugate_gradient) scalars = 6 * points();
    const std::size_t indices = matrix_entries == 0 ? 0 : matrix_entries + points() + 1;
    return (scalars + matrix_entries) * scalar_bytes() + indices * sizeof(int);
}

std::string shape_name(const extents& shape) {
    std::string name;
    for (const std::size_t length : shape)
        name.append(name.empty() ? "" : "x").append(std::to_string(length));
    return name;
}

const char* operation_name(operation op) {
    switch (op) {
        case operation::copy: return "copy";
        case operation::saxpy: return "saxpy";
        case operation::combination: return "ax+by-zw";
        case operation::sine: return "ax+sinz";
        case operation::sum: return "sum";
        case operation::dot: return "dot";
        case operation::axis_sum: return "axis-sum";
        case operation::stencil: return "stencil";
        case operation::filter: return "filter";
        case operation::dct2: return "dct2";
        case operation::dct3: return "dct3";
        case operation::scan: return "scan";
        case operation::sort: return "sort";
        case operation::sparse_product: return "sparse-product";
        case operation::conjugate_gradient: return "conjugate-gradient";
        case operation::uniform: return "uniform";
        case operation::array_statement: return "array-statement";
        case operation::grouping: return "grouping";
        case operation::fft: return "fft";
        case operation::rfft: return "rfft";
        case operation::irfft: return "irfft";
        case operation::convolution: return "convolution";
        case operation::spectrogram: return "spectrogram";
    }
    return "";
}

}  // namespace compare
