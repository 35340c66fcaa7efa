// How near each search comes to the best of a space that was measured in full.

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "common/command_line.hpp"
#include "replay.hpp"

namespace vx = vexlite;

int main(int argc, char** argv) {
    std::string table;
    std::size_t seeds = 20;
    tools::command_line line("Replays the searches on the CSV table of a full search.");
    line.file("table", table, "As tuned_gemm --table writes it");
    line.option("--seeds", seeds, 1, 10000, "Runs of each search");
    return line.run(argc, argv, [&] {
        const replay::measured_space space(table);
        std::cout << space.size()
                  << " configurations. The median time found over the best, and the seeds within 5%:\n"
                  << "trials         random      annealing          swarm          model\n"
                  << std::fixed << std::setprecision(3);
        for (const std::size_t percent : {2, 5, 10}) {
            const std::size_t trials = std::max<std::size_t>(space.size() * percent / 100, 1);
            std::cout << std::setw(6) << trials;
            for (const std::vector<double>& found : {space.slowdowns<vx::search::random>(trials, seeds),
                                                     space.slowdowns<vx::search::annealing>(trials, seeds),
                                                     space.slowdowns<vx::search::swarm>(trials, seeds),
                                                     space.slowdowns<vx::search::model>(trials, seeds)}) {
                std::cout << std::setw(10) << replay::median(found) << std::setw(5)
                          << std::upper_bound(found.begin(), found.end(), 1.05) - found.begin();
            }
            std::cout << '\n';
        }
        return 0;
    });
}
