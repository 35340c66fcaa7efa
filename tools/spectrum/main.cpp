// Prints the strongest frequencies of a recording, and can draw its spectrogram.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include <sndfile.hh>

#include "analyser.hpp"
#include "common/command_line.hpp"
#include "spectrogram.hpp"

namespace spectrum {
namespace {

constexpr std::size_t shortest_frame = 16;

struct settings {
    std::string file;
    std::string png;
    std::size_t frame = 2048;
    std::size_t peaks = 5;
};

void check_length(const std::string& file, std::size_t length) {
    if (length >= shortest_frame) return;
    throw std::runtime_error(file + " holds " + std::to_string(length) +
                             " samples; a spectrum needs at least " + std::to_string(shortest_frame));
}

/// Feeds the whole recording to `analysis`, and to `picture` if there is one. Returns its length.
std::size_t analyse(SndfileHandle& audio, analyser& analysis, spectrogram* picture) {
    const std::size_t channels = audio.channels();
    const std::size_t hop = analysis.hop(), frame = analysis.frame();
    std::vector<float> block(analysis.block_length() * channels), last_frame;
    const auto add = [&](std::size_t frames) {
        const vx::array<float>& power = analysis.add(block, frames);
        if (picture == nullptr) return;
        const auto rows = power.map();
        for (std::size_t i = 0; i < frames; ++i)
            picture->add(rows.subspan(i * analysis.bins(), analysis.bins()));
    };
    std::size_t length = 0;
    for (std::size_t kept = 0;; kept = frame - hop) {
        const std::size_t fresh = audio.readf(&block[kept * channels], analysis.block_length() - kept);
        const std::size_t filled = kept + fresh;
        length += fresh;
        last_frame.insert(last_frame.end(), block.begin() + kept * channels,
                          block.begin() + filled * channels);
        if (length >= frame) last_frame.erase(last_frame.begin(), last_frame.end() - frame * channels);
        if (filled >= frame) add((filled - frame) / hop + 1);
        if (filled < analysis.block_length()) break;
        std::copy(block.end() - (frame - hop) * channels, block.end(), block.begin());
    }
    // A frame filled up with zeros would read too low, so the last one steps back to end with the recording.
    if (length > frame && (length - frame) % hop != 0) {
        std::copy(last_frame.begin(), last_frame.end(), block.begin());
        add(1);
    }
    return length;
}

/// libsndfile shortens the length of a cut WAV, AIFF or AU file, and says so only in its log.
void warn_if_cut(SndfileHandle& audio, const std::string& file) {
    std::string log(1 << 14, '\0');
    audio.command(SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
    for (const char* chunk : {"\ndata : ", "SSND : ", "Data Size   : "}) {
        unsigned long long declared = 0, present = 0;
        const std::size_t at = log.find(chunk);
        if (at == std::string::npos) continue;
        std::sscanf(&log[at + std::strlen(chunk)], "%llu (should be %llu)", &declared, &present);
        // Recorders that write to a pipe declare the largest size.
        if (present > 0 && present < declared && declared < 0x7ffff000)
            std::fprintf(stderr, "warning: %s ends after %llu of its %llu bytes of audio\n", file.c_str(),
                         present, declared);
    }
}

int run(const settings& chosen) {
    SndfileHandle audio(chosen.file);
    if (audio.error() != 0)
        throw std::runtime_error("cannot read " + chosen.file + " as audio: " + audio.strError());
    warn_if_cut(audio, chosen.file);
    const std::size_t announced = audio.frames();
    check_length(chosen.file, announced);
    const std::size_t frame = chosen.frame <= announced ? chosen.frame : std::bit_floor(announced);

    const vx::context ctx;
    analyser analysis(ctx, frame, audio.channels(), announced);
    spectrogram picture;
    const std::size_t length = analyse(audio, analysis, chosen.png.empty() ? nullptr : &picture);
    check_length(chosen.file, length);
    if (length < frame) {
        throw std::runtime_error(chosen.file + " ends after " + std::to_string(length) +
                                 " samples, within its first frame; give a smaller --frame");
    }
    if (length < announced && audio.frames() != SF_COUNT_MAX) {
        std::fprintf(stderr, "warning: %s ends after %zu of its %zu samples\n", chosen.file.c_str(), length,
                     announced);
    }
    const vx::vector<float> power = analysis.mean_power();
    const float loudest = vx::max(power);
    if (!std::isfinite(loudest))
        throw std::runtime_error(chosen.file + " holds samples that are NaN, infinite or huge");

    const double rate = audio.samplerate();
    std::printf("%s: %.3g s, %.0f Hz, %d channel%s\nframes of %zu samples on %s\n", chosen.file.c_str(),
                length / rate, rate, audio.channels(), audio.channels() == 1 ? "" : "s", frame,
                ctx.device().name().c_str());
    const std::vector<peak> peaks = strongest_peaks(power, frame, chosen.peaks);
    if (peaks.empty()) std::puts(loudest == 0 ? "no peaks: the recording is silent" : "no peaks");
    for (const peak& each : peaks)
        std::printf("%10.1f Hz %7.1f dB\n", each.cycles_per_sample * rate, each.decibels);
    if (!chosen.png.empty()) {
        picture.write(chosen.png, std::filesystem::path(chosen.file).filename(), length / rate, rate);
        std::printf("wrote %s\n", chosen.png.c_str());
    }
    return 0;
}

}  // namespace
}  // namespace spectrum

int main(int argc, char** argv) {
    spectrum::settings chosen;
    tools::command_line line("Prints the strongest frequencies of a recording, in dB of a full-scale sine.");
    line.file("FILE", chosen.file, "Audio that libsndfile reads, such as WAV, FLAC or Ogg");
    line.option("--png", chosen.png, "Write the spectrogram to this file");
    line.option("--frame", chosen.frame, spectrum::shortest_frame, 1 << 16,
                "Samples in each FFT; fewer for a shorter recording");
    line.option("--peaks", chosen.peaks, 1, 1000, "How many frequencies to print");
    return line.run(argc, argv, [&] { return spectrum::run(chosen); });
}
