// Convolves two random signals by FFT on the device, and checks the result against the direct sum.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>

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

bool convolve_and_check(std::size_t length, std::size_t taps) {
    const vx::context ctx;
    const vx::vector<float> signal = vx::random::uniform<float>(1, vx::element_index(ctx, length));
    const vx::vector<float> filter = vx::random::uniform<float>(2, vx::element_index(ctx, taps));
    const std::vector<float> result = convolve(signal, filter).to_host(), x = signal.to_host(),
                             h = filter.to_host();

    // Some hundred outputs are computed again on the host.
    double differences = 0, squares = 0;
    for (std::size_t i = 0; i < result.size(); i += 1 + result.size() / 100) {
        double sum = 0;
        for (std::size_t k = i < length ? 0 : i - length + 1; k <= i && k < taps; ++k)
            sum += double{h[k]} * x[i - k];
        differences += (result[i] - sum) * (result[i] - sum);
        squares += sum * sum;
    }
    const double error = std::sqrt(differences / squares);
    std::printf("%zu samples * %zu taps = %zu samples on %s\nrelative error against the direct sum: %.1e\n",
                length, taps, result.size(), ctx.device().name().c_str(), error);
    return error < 1e-5;
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t length = 100'000, taps = 1001;
    CLI::App app("Convolves a random signal with a random filter by FFT, and checks the result.");
    app.option_defaults()->always_capture_default();
    app.add_option("--length", length, "Samples in the signal")->check(CLI::Range(1, 1 << 30));
    app.add_option("--taps", taps, "Samples in the filter")->check(CLI::Range(1, 1 << 30));
    try {
        app.parse(argc, argv);
        return convolve_and_check(length, taps) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
