#pragma once

// Heat maps with labelled axes, as PNG files. It needs the stb headers (libstb-dev).

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>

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

using colour = std::array<std::uint8_t, 3>;

inline constexpr colour paper = {255, 255, 255};
inline constexpr colour ink = {40, 40, 40};
inline constexpr int left_margin = 56;
inline constexpr int right_margin = 76;
inline constexpr int top_margin = 30;
inline constexpr int bottom_margin = 40;

/// Brightness rises steadily with `level`, from 0 to 1.
inline colour shade(float level) {
    constexpr colour stops[] = {{4, 4, 16}, {60, 16, 104}, {168, 48, 104}, {240, 120, 40}, {252, 248, 176}};
    const float position = level > 0 ? 4 * std::min(level, 1.0F) : 0;
    const int below = std::min(static_cast<int>(position), 3);
    colour mixed;
    for (int part = 0; part < 3; ++part) {
        mixed[part] = static_cast<std::uint8_t>(
            std::lerp(stops[below][part], stops[below + 1][part], position - below));
    }
    return mixed;
}

class canvas {
public:
    canvas(int width, int height) : width_(width), height_(height), pixels_(width * height, paper) {}

    void fill(int left, int top, int width, int height, colour paint) {
        for (int y = std::max(top, 0); y < std::min(top + height, height_); ++y) {
            for (int x = std::max(left, 0); x < std::min(left + width, width_); ++x)
                pixels_[y * width_ + x] = paint;
        }
    }

    /// `alignment` is the share of the text that lies left of `x`.
    void write(int x, int y, std::string text, float alignment = 0) {
        // The font holds printable ASCII only, and draws a letter as up to about ten rectangles.
        std::replace_if(
            text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
        struct corner {
            float x, y, z, colour;
        };
        std::vector<std::array<corner, 4>> boxes(16 * text.size());
        const float left = std::round(x - alignment * stb_easy_font_width(text.data()));
        boxes.resize(stb_easy_font_print(left, y, text.data(), nullptr, boxes.data(),
                                         static_cast<int>(boxes.size() * sizeof boxes[0])));
        for (const auto& box : boxes) fill(box[0].x, box[0].y, box[2].x - box[0].x, box[2].y - box[0].y, ink);
    }

    void save(const std::string& path) const {
        if (stbi_write_png(path.c_str(), width_, height_, 3, pixels_.data(), 0) == 0)
            throw std::system_error(errno, std::generic_category(), "cannot write " + path);
    }

private:
    int width_;
    int height_;
    std::vector<colour> pixels_;
};

inline std::string rounded(double value) {
    std::ostringstream text;
    text.precision(4);
    text << value;
    return text.str();
}

/// Round values along the axis, each with its distance in pixels.
inline std::vector<std::pair<std::string, int>> ticks(const axis& along) {
    double step = std::pow(10, std::floor(std::log10(along.end / 10)));
    for (const double factor : {2.0, 2.5, 2.0}) step *= along.end / step > 12 ? factor : 1;
    std::vector<std::pair<std::string, int>> marks;
    for (int i = 0; i * step <= along.end; ++i)
        marks.emplace_back(rounded(i * step), std::lround(i * step / along.end * (along.pixels - 1)));
    return marks;
}

/// The largest value under a pixel, so that thin lines survive shrinking.
inline float value_at(const heat_map& map, int x, int y) {
    const auto cells = [](std::size_t pixel, std::size_t pixels, std::size_t count) {
        const std::size_t first = pixel * count / pixels;
        return std::pair(first, std::max(first + 1, (pixel + 1) * count / pixels));
    };
    const auto [left, right] = cells(x, map.x.pixels, map.columns);
    const auto [bottom, top] = cells(y, map.y.pixels, map.values.size() / map.columns);
    float largest = map.low;
    for (std::size_t row = bottom; row < top; ++row) {
        for (std::size_t column = left; column < right; ++column)
            largest = std::max(largest, map.values[row * map.columns + column]);
    }
    return largest;
}

inline void write_png(const heat_map& map, const std::string& path) {
    const int right = left_margin + map.x.pixels;
    const int bottom = top_margin + map.y.pixels - 1;
    canvas page(right + right_margin, bottom + bottom_margin);
    for (int y = 0; y < map.y.pixels; ++y) {
        for (int x = 0; x < map.x.pixels; ++x)
            page.fill(left_margin + x, bottom - y, 1, 1,
                      shade((value_at(map, x, y) - map.low) / (map.high - map.low)));
        page.fill(right + 12, bottom - y, 12, 1, shade(static_cast<float>(y) / map.y.pixels));
    }
    for (const auto& [text, x] : ticks(map.x)) {
        page.fill(left_margin + x, bottom + 1, 1, 4, ink);
        page.write(left_margin + x, bottom + 8, text, 0.5F);
    }
    for (const auto& [text, y] : ticks(map.y)) {
        page.fill(left_margin - 4, bottom - y, 4, 1, ink);
        page.write(left_margin - 7, bottom - y - 3, text, 1);
    }
    page.write((left_margin + right) / 2, 10, map.title, 0.5F);
    page.write((left_margin + right) / 2, bottom + 23, map.x.label, 0.5F);
    page.write(left_margin - 7, 10, map.y.label, 1);
    page.write(right + 28, top_margin, rounded(map.high));
    page.write(right + 28, bottom - 7, rounded(map.low));
    page.save(path);
}

}  // namespace examples
