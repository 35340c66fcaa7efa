// Tunes the example's GEMM, then times it beside CLBlast's.

#include <chrono>
#include <cstddef>
#include <fstream>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include <vexlite/tuner.hpp>

// After vexlite, which chooses the version of OpenCL.
#include <clblast.h>

#include "common/command_line.hpp"
#include "tuning/gemm.hpp"

namespace vx = vexlite;

namespace {

/// Against the host, on one element of each row and each column.
double gemm_error(const tools::gemm_problem& problem) {
    const std::size_t n = problem.n;
    const std::vector<float> a = problem.a.to_host();
    const std::vector<float> b = problem.b.to_host();
    const std::vector<float> c = problem.c.to_host();
    tools::relative_error error;
    for (std::size_t row = 0; row < n; ++row) {
        const std::size_t column = row * 7919 % n;
        long double sum = 0;
        for (std::size_t k = 0; k < n; ++k)
            sum += static_cast<long double>(a[row * n + k]) * b[k * n + column];
        error.add(c[row * n + column], sum);
    }
    return error.value();
}

void race_clblast(const vx::context& ctx, const vx::kernel& tuned, const vx::config& best, std::size_t n) {
    tools::gemm_problem problem(ctx, n);
    const std::function<void()> contenders[] = {
        [&] { tuned(tools::gemm_launch(n, best), cl_int(n), problem.a, problem.b, problem.c); },
        [&] {
            cl_command_queue queue = ctx.queue().get();
            const clblast::StatusCode status =
                clblast::Gemm(clblast::Layout::kRowMajor, clblast::Transpose::kNo, clblast::Transpose::kNo, n,
                              n, n, 1.0F, problem.a.buffer().get(), 0, n, problem.b.buffer().get(), 0, n,
                              0.0F, problem.c.buffer().get(), 0, n, &queue);
            if (status != clblast::StatusCode::kSuccess)
                throw vx::error("CLBlast's Gemm failed with " + std::to_string(static_cast<int>(status)));
        }};
    for (const auto& multiply : contenders) {
        vx::copy(std::vector<float>(n * n), problem.c);
        multiply();
        if (!(gemm_error(problem) < 1e-5)) throw vx::error("a product is wrong");
    }
    std::vector<double> times[2];
    for (int turn = 0; turn < 2 * 15; ++turn) {
        const auto start = std::chrono::steady_clock::now();
        contenders[turn % 2]();
        ctx.finish();
        times[turn % 2].push_back(vx::detail::seconds_since(start));
    }
    const double operations = 2e-9 * static_cast<double>(n * n * n);
    const double own = vx::detail::median_of(times[0]);
    const double peer = vx::detail::median_of(times[1]);
    std::cout << n << ": tuned " << operations / own << " GFLOP/s, CLBlast " << operations / peer
              << " GFLOP/s, ratio " << peer / own << '\n';
}

}  // namespace

int main(int argc, char** argv) {
    std::size_t size = 2048;
    std::size_t trials = 0;
    std::string table;
    std::string journal;
    tools::command_line line("Tunes the example's GEMM, then times it beside CLBlast's at three sizes.");
    line.option("--size", size, 256, 8192,
                "The side of the matrices that it is tuned for, a multiple of 256");
    line.option("--trials", trials, 0, 1000000, "Trials of the model's search; 0 measures the whole space");
    line.option("--table", table, "Write the trials to this CSV file, which replay_searches reads");
    line.option("--journal", journal, "Keep the trials in this file, and resume from it");
    return line.run(argc, argv, [&] {
        if (size % 256 != 0) throw vx::size_error("--size must be a multiple of 256");
        const vx::context ctx;
        tools::gemm_problem problem(ctx, size);
        vx::tuner tuner = tools::gemm_tuner(problem);
        tuner.journal(journal);
        const vx::tuning_report report =
            trials == 0 ? tuner.run() : tuner.run(vx::search::model{.trials = trials});
        std::cout << report;
        if (!table.empty()) {
            std::ofstream file(table);
            report.write_csv(file);
            if (!file.flush()) throw vx::error("cannot write " + table);
        }
        const vx::kernel tuned = tuner.build(report.best().config);
        for (const std::size_t n : {size / 2, size, size * 2})
            race_clblast(ctx, tuned, report.best().config, n);
        return 0;
    });
}
