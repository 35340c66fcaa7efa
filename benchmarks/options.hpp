// The command line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "problem.hpp"

namespace compare {

inline constexpr int default_vector_log2 = 26;

struct options {
    std::vector<std::string> only;
    std::vector<std::string> peers;
    std::vector<extents> shapes;
    std::vector<operation> shape_operations{operation::fft};
    bool shapes_in_double = false;

    int vector_log2 = default_vector_log2;
    std::optional<int> fft_log2;  // unset: by the kind of device
    int longest_log2 = 26;
    std::uint64_t seed = 1;

    int rounds = 5;
    std::optional<double> seconds;                // unset: by the kind of device
    std::optional<double> fftw_planning_seconds;  // unset: no limit
    std::string fftw_wisdom = COMPARE_WISDOM;
    bool keep_caches = false;

    std::string json_file;
    bool list = false;

    bool has_default_sizes() const { return vector_log2 == default_vector_log2 && !fft_log2; }
};

// Returns an exit code if the program should end here, as after --help or a mistake.
std::optional<int> parse_options(int argc, char** argv, options& chosen);

}  // namespace compare
