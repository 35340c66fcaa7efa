// Convolves two random signals by FFT on the device, and checks the result against the direct sum.

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include <vexlite.hpp>

#include "common/command_line.hpp"
#include "common/samples.hpp"

namespace vx = vexlite;

namespace {

vx::vector<float> convolve(vx::vector<float> signal, vx::vector<float> filter) {
    // An FFT convolves around a circle; with this much padding the ends do not meet.
    const std::size_t length = signal.size() + filter.size() - 1;
    const std::size_t padded = vx::next_fast_size(length);
    signal.resize(padded);
    filter.resize(padded);
    signal = vx::irfft(vx::rfft(signal) * vx::rfft(filter), {.shape = {padded}});
    signal.resize(length);
    return signal;
}

double error_against_direct_sum(const std::vector<float>& result, const std::vector<float>& signal,
                                const std::vector<float>& filter) {
    // Long inputs are checked at evenly spaced outputs, to keep the host's share to about a second.
    const std::size_t stride = 1 + result.size() * std::min(signal.size(), filter.size()) / 200'000'000;
    examples::relative_error error;
    for (std::size_t i = 0; i < result.size(); i += stride) {
        long double sum = 0;
        for (std::size_t k = i < signal.size() ? 0 : i - signal.size() + 1; k <= i && k < filter.size(); ++k)
            sum += static_cast<long double>(filter[k]) * signal[i - k];
        error.add(result[i], sum);
    }
    return error.value();
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t length = 100'000;
    std::size_t taps = 1001;
    examples::command_line line(
        "Convolves a random signal with a random filter by FFT, and checks the result.");
    line.option("--length", length, 1, 1 << 30, "Samples in the signal");
    line.option("--taps", taps, 1, 1 << 30, "Samples in the filter");
    return line.run(argc, argv, [&] {
        const vx::context ctx;
        const auto signal = examples::random_samples<float>(length, 1);
        const auto filter = examples::random_samples<float>(taps, 2);
        const std::vector<float> result = convolve({ctx, signal}, {ctx, filter}).to_host();
        const double error = error_against_direct_sum(result, signal, filter);
        std::printf(
            "%zu samples * %zu taps = %zu samples on %s\nrelative error against the direct sum: %.1e\n",
            length, taps, result.size(), ctx.device().name().c_str(), error);
        if (!(error < 1e-5)) throw std::runtime_error("the result is wrong: the error should be below 1e-5");
        return 0;
    });
}
