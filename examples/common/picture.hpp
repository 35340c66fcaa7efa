#pragma once

// Heat maps with labelled axes, as PNG files.

#include <cstddef>
#include <string>
#include <vector>

namespace examples {

struct axis {
    std::string label;
    /// The axis runs from 0 to this.
    double end;
    int pixels;
};

struct heat_map {
    std::string title;
    /// Row by row, from the bottom.
    std::vector<float> values;
    std::size_t columns;
    /// The values drawn darkest and brightest.
    float low;
    float high;
    axis x;
    axis y;
};

void write_png(const heat_map& map, const std::string& path);

}  // namespace examples
