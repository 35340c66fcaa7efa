#pragma once

// The device's part: frames, window, FFT, power, the mean over frames, and its peaks.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <vexlite.hpp>

namespace spectrum {

namespace vx = vexlite;

struct peak {
    double cycles_per_sample;
    /// 0 for a sine of full scale.
    double decibels;
};

/// Takes a recording in blocks of half-overlapping frames, so memory does not grow with its length.
class analyser {
public:
    analyser(const vx::context& ctx, std::size_t frame, std::size_t channels, std::size_t length)
        : frame_(frame),
          channels_(channels),
          batch_(std::bit_ceil(
              std::clamp<std::size_t>(std::min(length, block_samples / channels) / hop(), 1, 4096))),
          // A Hann window, scaled so that a sine of amplitude 1 has a power of 1.
          window_(ctx, {frame}, (1 - cospi(vx::cast<float>(2 * vx::coordinate(0)) / frame)) * (2.0 / frame)),
          samples_(vx::zeros<float>(ctx, {block_length(), channels})),
          total_(vx::zeros<float>(ctx, {bins()})) {}

    std::size_t frame() const { return frame_; }
    std::size_t hop() const { return frame_ / 2; }
    std::size_t bins() const { return frame_ / 2 + 1; }

    std::size_t block_length() const { return (batch_ - 1) * hop() + frame_; }

    /// Adds the first `frames` frames of a block of interleaved samples, and returns the power of each.
    const vx::array<float>& add(std::span<const float> block, std::size_t frames) {
        vx::copy(block, samples_);
        const auto windowed = window_ * vx::windows(vx::transpose(samples_), frame_, hop());
        // Channels are averaged as powers, since their waves could cancel.
        power_ = vx::sum(abs2(vx::rfft(windowed, {.axes = {2}})), {.axes = {0}}) / channels_;
        total_ += vx::sum(power_(vx::range(0, frames)), {.axes = {0}});
        frames_ += frames;
        return power_;
    }

    vx::vector<float> mean_power() const { return total_ / frames_; }

private:
    static constexpr std::size_t block_samples = std::size_t{1} << 19;

    std::size_t frame_;
    std::size_t channels_;
    std::size_t batch_;
    std::size_t frames_ = 0;
    vx::array<float> window_, samples_, power_, total_;
};

/// The highest local maxima, down to 90 dB below the highest bin.
inline std::vector<peak> strongest_peaks(const vx::vector<float>& power, std::size_t frame,
                                         std::size_t count) {
    const std::size_t bins = power.size();
    const auto inner = power.slice(1, bins - 1);
    const float floor = 1e-9F * vx::max(power);
    vx::vector<float> maxima =
        where(inner > power.slice(0, bins - 2) && inner >= power.slice(2, bins), inner, 0);
    std::vector<peak> peaks;
    while (peaks.size() < count) {
        const std::size_t at = vx::argmax(maxima);
        if (maxima.at(at) <= floor) break;
        maxima.slice(at, at + 1) = 0;
        // A parabola through three levels places the peak between the bins.
        const auto level = [&](std::size_t bin) {
            return 10 * std::log10(std::max<double>(power.at(bin), floor));
        };
        const double left = level(at), middle = level(at + 1), right = level(at + 2);
        const double offset = 0.5 * (left - right) / (left - 2 * middle + right);
        peaks.push_back({(at + 1 + offset) / frame, middle - 0.25 * (left - right) * offset});
    }
    std::sort(peaks.begin(), peaks.end(),
              [](const peak& a, const peak& b) { return a.decibels > b.decibels; });
    return peaks;
}

}  // namespace spectrum
