#include "options.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <string_view>

namespace compare {
namespace {

constexpr const char* description = R"(Times vexlite beside the other libraries that are installed.
Every result is checked first; a wrong one is shown but never ranked.
OCL_PLATFORM, OCL_DEVICE, OCL_TYPE and their kin choose the device.)";

constexpr const char* footer =
    R"(Groups: vector, latency, arrays, axes, stencil, sorting, grouping, sparse, solver, random, fft, fft-double, fft-real,
fft-single, fft-other, cosine, fused and, only when named, fft-sweep.
The targets of axes and stencil also need vector/copy on a GPU, and vector/saxpy on a CPU.
Exit code: 0, 1 if vexlite was wrong or refused a case, 2 if the run could not be made.)";

extents parse_shape(const std::string& text) {
    constexpr std::size_t most_axes = 3;
    constexpr std::size_t most_points = std::size_t{1} << 30;  // the peers count in int
    extents shape;
    std::size_t points = 1;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t stop = std::min(text.find('x', start), text.size());
        std::size_t length = 0;
        const char* const end = std::from_chars(text.data() + start, text.data() + stop, length).ptr;
        if (end != text.data() + stop || length == 0 || length > most_points / points ||
            shape.size() == most_axes) {
            throw CLI::ValidationError(
                "--shape", text + " is not one to three positive lengths, as in 100x200, within 2^30 points");
        }
        shape.push_back(length);
        points *= length;
        start = stop + 1;
    }
    return shape;
}

void add_selection(CLI::App& app, options& chosen) {
    std::map<std::string, operation> transforms;
    for (const operation op : {operation::fft, operation::rfft, operation::irfft}) {
        transforms[operation_name(op)] = op;
    }
    app.add_option("--only", chosen.only, "Groups, cases (fft/1024) or parts of their names")->delimiter(',');
    app.add_option("--peers", chosen.peers, "Peers to run beside vexlite, or none; all by default")
        ->delimiter(',');
    const auto read_shapes = [&chosen](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) chosen.shapes.push_back(parse_shape(text));
    };
    CLI::Option* const shape = app.add_option_function<std::vector<std::string>>(
                                      "--shape", read_shapes, "Shapes to transform, as in 4096,100x200")
                                   ->delimiter(',');
    const auto read_transforms = [&chosen, transforms](const std::vector<std::string>& texts) {
        chosen.shape_operations.clear();
        for (const std::string& text : texts) chosen.shape_operations.push_back(transforms.at(text));
    };
    app.add_option_function<std::vector<std::string>>("--transform", read_transforms,
                                                      "Transforms for --shape; fft by default")
        ->delimiter(',')
        ->check(CLI::IsMember(transforms))
        ->needs(shape);
    app.add_flag("--double", chosen.shapes_in_double, "Run --shape in double precision")->needs(shape);
}

void add_sizes(CLI::App& app, options& chosen) {
    app.add_option("--vector-log2", chosen.vector_log2,
                   "Vectors have 2^this elements; grids and matrices scale alike")
        ->check(CLI::Range(10, 30))
        ->capture_default_str();
    app.add_option("--fft-log2", chosen.fft_log2, "FFTs are batched to 2^this points; 25 on GPUs, else 22")
        ->check(CLI::Range(0, 29));
    app.add_option("--longest-log2", chosen.longest_log2, "Skip the groups' transforms of over 2^this points")
        ->check(CLI::Range(0, 30))
        ->capture_default_str();
    app.add_option("--seed", chosen.seed, "Seed of the random data")->capture_default_str();
}

void add_timing(CLI::App& app, options& chosen) {
    const CLI::Range up_to_an_hour(0.0, 3600.0);
    app.add_option("--rounds", chosen.rounds, "Turns that each contender takes")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--seconds", chosen.seconds, "Time for each contender in a case; 0.03 on GPUs, else 0.3")
        ->check(up_to_an_hour);
    app.add_option("--fftw-planning", chosen.fftw_planning_seconds,
                   "Limit FFTW's planning to these seconds, after which it only estimates")
        ->check(up_to_an_hour);
    app.add_option("--fftw-wisdom", chosen.fftw_wisdom, "FFTW keeps its plans in files that start with this")
        ->capture_default_str();
    app.add_flag("--keep-caches", chosen.keep_caches,
                 "Leave the kernel caches on disk in use: quicker, but first calls are not cold");
}

}  // namespace

std::optional<int> parse_options(int argc, char** argv, options& chosen) {
    CLI::App app(description, "compare");
    app.footer(footer);
    add_selection(app, chosen);
    add_sizes(app, chosen);
    add_timing(app, chosen);
    app.add_option("--json", chosen.json_file, "Write all figures to this file, after every case");
    app.add_flag("--list", chosen.list, "List the peers and the selected cases without running them");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    return std::nullopt;
}

}  // namespace compare
