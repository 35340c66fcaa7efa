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
    fft,
    rfft,
    irfft,
    convolution,  // out = ifft(fft(x) * response)
    spectrogram,  // out = abs(rfft(window * x))
};

inline constexpr float factor_a = 0.7F;
inline constexpr float factor_b = -1.3F;

using extents = std::vector<std::size_t>;

struct problem {
    std::string group;
    std::string name;
    operation op = operation::copy;
    extents shape;  // of one transform's real side, row-major; {n} for vector work
    std::size_t batch = 1;
    bool is_double = false;
    bool is_baseline = false;  // counts towards the geometric means
    int calls_per_sample = 1;  // enqueued before each synchronisation
    std::uint64_t seed = 0;

    std::string id() const { return group + "/" + name; }
    bool is_reduction() const { return op == operation::sum || op == operation::dot; }
    bool has_transform() const { return op >= operation::fft; }
    bool is_plain_transform() const { return has_transform() && op <= operation::irfft; }
    bool ends_with_inverse() const { return op == operation::irfft || op == operation::convolution; }

    std::size_t points() const;
    std::size_t half_spectrum_bins() const;
    std::size_t scalar_bytes() const { return is_double ? sizeof(double) : sizeof(float); }

    // Sizes count scalars: a complex number is two.
    std::size_t input_row_size() const;
    std::size_t output_row_size() const;
    std::size_t output_size() const { return batch * output_row_size(); }

    std::vector<random_array> inputs() const;
    // What saxpy's output holds beforehand.
    random_array initial_output() const;
    // Each input read once and the output written once.
    std::size_t bytes_moved() const;
};

std::string shape_name(const extents& shape);
const char* operation_name(operation op);

}  // namespace compare
