// compare: times vexlite beside the other libraries that are installed, and checks every result.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "measure.hpp"
#include "output.hpp"
#include "reference.hpp"
#include "targets.hpp"

namespace compare {
namespace {

// Kernels left on disk by an earlier run would flatter the first-call times.
void turn_off_disk_caches() {
    setenv("VEXLITE_CACHE_DIR", "", 1);
    setenv("POCL_KERNEL_CACHE", "0", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

void print_line_up(const device_facts& device, const std::vector<peer>& peers) {
    std::printf("%s (%s, driver %s)\nContenders:", device.name.c_str(), device.is_gpu ? "GPU" : "CPU",
                device.driver.c_str());
    for (auto each = peers.begin(); each != peers.end(); ++each) {
        const auto is_same = [&](const peer& earlier) { return earlier.name == each->name; };
        if (std::none_of(peers.begin(), each, is_same)) std::printf(" %s", each->name.c_str());
    }
    std::printf("\n");
}

bool vexlite_failed(const case_result& result) {
    const measurement* const row = result.find(names::vexlite);
    return row != nullptr && row->status != outcome::ok;
}

int run_cases(const options& chosen) {
    if (!chosen.keep_caches) turn_off_disk_caches();
    const opened_device device = open_device();
    const std::vector<problem> catalogue = all_cases(device.facts, chosen);
    std::vector<problem> cases = select_cases(catalogue, chosen);
    const std::vector<peer> peers = choose_peers(device, chosen);
    print_line_up(device.facts, peers);
    if (std::erase_if(cases, [](const problem& task) { return !can_check(task); }) > 0) {
        std::printf("Transforms are left out: this build has no FFTW to check them with.\n");
    }
    if (chosen.list) {
        for (const problem& task : cases) std::printf("%s\n", task.id().c_str());
        return 0;
    }

    report run{device.facts, chosen};
    // Saved as it grows, so that a driver's crash or a time limit loses only one case.
    const auto save = [&] {
        if (!chosen.json_file.empty()) write_json(run, chosen.json_file);
    };
    save();
    print_table_heading(chosen);
    test_bench bench(device, peers, chosen);
    for (const problem& task : cases) {
        run.cases.push_back(bench.measure(task));
        run.verdicts = judge_targets(run, catalogue);
        print_case(run.cases.back());
        save();
    }
    print_verdicts(run);

    const auto failures = std::count_if(run.cases.begin(), run.cases.end(), vexlite_failed);
    if (failures > 0) std::printf("\nCases that vexlite got wrong or refused: %td\n", failures);
    return failures > 0 ? 1 : 0;
}

}  // namespace
}  // namespace compare

int main(int argc, char** argv) {
    try {
        compare::options chosen;
        if (const std::optional<int> exit_code = compare::parse_options(argc, argv, chosen))
            return *exit_code;
        return compare::run_cases(chosen);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "compare: %s\n", error.what());
        return 2;
    }
}
