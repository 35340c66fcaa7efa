#pragma once

#include <optional>

#include <vexlite.hpp>

/// What a plugin works on, and leaves behind. It makes whatever is missing.
struct plugin_data {
    std::optional<vexlite::context> ctx;
    vexlite::vector<float> x, y;
    vexlite::vector<std::complex<float>> spectrum;
    std::optional<vexlite::csr_matrix<float>> matrix;
    std::optional<vexlite::kernel> kernel;
};
