#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "picture.hpp"

namespace spectrum {

/// Collects frames into a bounded number of columns, merging neighbours as the recording goes on.
class spectrogram {
public:
    void add(std::span<const float> power) {
        if (frames_ == 2 * width * frames_per_column_) merge_pairs();
        if (frames_++ % frames_per_column_ == 0) columns_.emplace_back(power.size());
        keep_larger(columns_.back(), power);
    }

    void write(const std::string& path, const std::string& title, double seconds, double sample_rate) const {
        std::vector<float> levels;
        for (std::size_t bin = 0; bin < columns_.front().size(); ++bin) {
            for (const std::vector<float>& column : columns_)
                levels.push_back(10 * std::log10(column[bin] + 1e-20F));
        }
        const float loudest = std::ceil(std::max(*std::max_element(levels.begin(), levels.end()), -100.0F));
        examples::write_png({title + ", in dB of full scale",
                             levels,
                             columns_.size(),
                             loudest - 90,
                             loudest,
                             {"seconds", seconds, width},
                             {"kHz", sample_rate / 2000, 512}},
                            path);
    }

private:
    static constexpr std::size_t width = 1024;

    static void keep_larger(std::vector<float>& column, std::span<const float> other) {
        for (std::size_t bin = 0; bin < column.size(); ++bin) column[bin] = std::max(column[bin], other[bin]);
    }

    void merge_pairs() {
        for (std::size_t i = 0; i < width; ++i) {
            keep_larger(columns_[2 * i], columns_[2 * i + 1]);
            columns_[i].swap(columns_[2 * i]);
        }
        columns_.resize(width);
        frames_per_column_ *= 2;
    }

    std::vector<std::vector<float>> columns_;
    std::size_t frames_ = 0;
    std::size_t frames_per_column_ = 1;
};

}  // namespace spectrum
