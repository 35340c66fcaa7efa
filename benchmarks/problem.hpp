// What one benchmark case computes, whichever library runs it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "random_data.hpp"

namespace compare {

enum class operation {
    copy,         // out = x
    saxpy,        // out = a*x + out
    combination,  // out = a*x + b*y - z*w
    sine,         // out = a*x + sin(z)
    sum,
    dot,
    axis_sum,
    stencil,             // out[i] = the sum of weights[k] * x[i + k - centre], clamped at the edges
    filter,              // the convolution with the same weights, as long as x
    scan,                // inclusive, of ints
    sort,                // of ints, in place
    sparse_product,      // out = A * x
    conjugate_gradient,  // one iteration towards A * out = x, from out = 0
    uniform,             // out = random numbers between 0 and 1
    array_statement,
    grouping,
    fft,
    rfft,
    irfft,
    dct2,
    dct3,
    convolution,  // out = ifft(fft(x) * response)
    spectrogram,  // out = abs(rfft(window * x))
};

enum class matrix_kind { poisson, power_law };

// Statements on an array `a`. The first three are the units that the others are measured in.
enum class array_job {
    copy,
    add_one,
    exponential,
    permute,             // transpose(a, order)
    add_transpose,       // a + transpose(a)
    laplacian_of_views,  // of 7 points, on the interior
    laplacian_stencil,   // the same everywhere, clamped at the faces
    softmax,             // of rows
    standardise,         // columns, to mean 0 and variance 1
    running_sums,        // along summed_axis
    lattice_step,        // D2Q9: periodic streaming, then a collision
};

// Jobs on `x` whose writes depend on the data. See grouping.hpp for their other operands.
enum class grouping_job {
    histogram,
    compress,           // x where x > 0
    compress_computed,  // y where y > 1, of y = 2 x + 1
    reduce_by_key,
    scan_by_key,
    scatter_loosely,
    scatter_repeatably,
    sort_rows,
    median,
};

// Populations are random, so this is added to their density to keep that away from 0.
inline constexpr float rest_density = 16;
inline constexpr float relaxation = 1.2F;
// The velocities of D2Q9, down and across.
inline constexpr int lattice_velocities[9][2] = {{0, 0}, {0, 1},  {1, 0},   {0, -1}, {-1, 0},
                                                 {1, 1}, {1, -1}, {-1, -1}, {-1, 1}};

inline constexpr float factor_a = 0.7F;
inline constexpr float factor_b = -1.3F;

using extents = std::vector<std::size_t>;

struct problem {
    std::string group;
    std::string name;
    operation op = operation::copy;
    extents shape;  // row-major, of an array, a grid or one transform's real side; {n} for vector work
    std::size_t batch = 1;
    bool is_double = false;
    bool is_baseline = false;  // counts towards its group's main target
    int calls_per_sample = 1;  // enqueued before each synchronisation
    std::uint64_t seed = 0;

    int summed_axis = 0;
    extents window{};  // a stencil's, which is centred
    matrix_kind matrix = matrix_kind::poisson;
    std::size_t matrix_entries = 0;
    array_job job = array_job::copy;
    extents order{};  // of a permutation
    grouping_job grouping = grouping_job::histogram;
    int bins = 0;
    float low = -1, high = 1;  // the range of a histogram

    std::string id() const { return group + "/" + name; }
    bool is_reduction() const { return op == operation::sum || op == operation::dot; }
    bool has_integers() const { return op == operation::scan || op == operation::sort; }
    bool reads_output() const { return op == operation::saxpy || op == operation::sort; }
    bool is(array_job which) const { return op == operation::array_statement && job == which; }
    bool is(grouping_job which) const { return op == operation::grouping && grouping == which; }
    bool has_transform() const { return op >= operation::fft; }
    bool is_plain_transform() const { return has_transform() && op <= operation::irfft; }
    bool is_cosine() const { return op == operation::dct2 || op == operation::dct3; }
    bool has_fourier_transform() const { return has_transform() && !is_cosine(); }
    bool is_fused_transform() const { return op == operation::convolution || op == operation::spectrogram; }
    bool ends_with_inverse() const { return op == operation::irfft || op == operation::convolution; }

    std::size_t points() const;
    std::size_t half_spectrum_bins() const;
    std::size_t scalar_bytes() const { return is_double ? sizeof(double) : sizeof(float); }

    // Sizes count scalars: a complex number is two.
    std::size_t input_row_size() const;
    std::size_t output_row_size() const;
    std::size_t output_size() const { return batch * output_row_size(); }

    std::vector<random_array> inputs() const;
    // What the output holds beforehand, where it is read.
    random_array initial_output() const;
    std::vector<float> stencil_weights() const;
    // Each input read once and the output written once. Of a grouping, x alone.
    std::size_t bytes_moved() const;
};

std::string shape_name(const extents& shape);
const char* operation_name(operation op);

}  // namespace compare
