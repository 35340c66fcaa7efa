// Tunes one of three kernels with vx::tuner: saxpy.hpp, gemm.hpp and convolution.hpp say how.

#include <cstddef>
#include <iostream>
#include <optional>
#include <string>

#include <vexlite/tuner.hpp>

#include "common/command_line.hpp"
#include "tuning/convolution.hpp"
#include "tuning/gemm.hpp"
#include "tuning/saxpy.hpp"

namespace vx = vexlite;

namespace {

vx::tuner tuner_named(const std::string& kernel, const vx::context& ctx, std::size_t size) {
    if (kernel == "saxpy") return tools::saxpy_tuner(ctx, size * size);
    if (kernel == "convolution") return tools::convolution_tuner(ctx, size);
    if (kernel != "gemm") throw vx::argument_error("--kernel is saxpy, gemm or convolution, not " + kernel);
    tools::gemm_problem problem(ctx, size);
    return tools::gemm_tuner(problem);
}

vx::tuning_report run_search(const vx::tuner& tuner, const std::string& search,
                             std::optional<std::size_t> trials, std::optional<double> seconds,
                             std::size_t seed) {
    if (search == "full") return tuner.run(vx::search::full{trials, seconds});
    if (!trials && !seconds) trials = 20;
    if (search == "random") return tuner.run(vx::search::random{trials, seconds, seed});
    if (search == "annealing") return tuner.run(vx::search::annealing{trials, seconds, seed});
    if (search == "swarm") return tuner.run(vx::search::swarm{trials, seconds, seed});
    if (search == "model") return tuner.run(vx::search::model{trials, seconds, seed});
    throw vx::argument_error("--search is full, random, annealing, swarm or model, not " + search);
}

}  // namespace

int main(int argc, char** argv) {
    std::string kernel = "saxpy";
    std::string search = "model";
    std::string format = "table";
    std::string journal;
    std::size_t size = 512;
    std::size_t trials = 0;
    std::size_t seed = 0;
    double seconds = 0;
    bool is_quiet = false;
    tools::command_line line(
        "Finds the fastest right configuration of a saxpy, a GEMM or a 2-D convolution.");
    line.option("--kernel", kernel, "saxpy, gemm or convolution");
    line.option("--size", size, 1, 16384, "The side of the matrices or the picture; saxpy takes its square");
    line.option("--search", search, "full, random, annealing, swarm or model");
    line.option("--trials", trials, 0, 1000000,
                "The most trials; without --seconds, 0 means 20, or all for full");
    line.option("--seconds", seconds, 0, 1e6, "The most time; 0 sets no limit");
    line.option("--seed", seed, 0, ~std::size_t{0}, "Chooses among the search's random paths");
    line.option("--journal", journal, "Keep the trials in this file, and resume from it");
    line.option("--format", format, "table, csv or json");
    line.flag("--quiet", is_quiet, "Do not print each trial on the standard error");
    return line.run(argc, argv, [&] {
        if (format != "table" && format != "csv" && format != "json")
            throw vx::argument_error("--format is table, csv or json, not " + format);
        vx::tuner tuner = tuner_named(kernel, vx::context(), size);
        tuner.journal(journal);
        if (!is_quiet) tuner.progress(std::cerr);
        const vx::tuning_report report =
            run_search(tuner, search, trials > 0 ? std::optional(trials) : std::nullopt,
                       seconds > 0 ? std::optional(seconds) : std::nullopt, seed);
        if (format == "table") report.write_table(std::cout);
        if (format == "csv") report.write_csv(std::cout);
        if (format == "json") report.write_json(std::cout);
        if (!std::cout.flush()) throw vx::error("the report could not be written");
        return 0;
    });
}
