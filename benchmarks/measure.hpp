// Checks and times the contenders of one case.
#pragma once

#include <map>

#include "peers.hpp"
#include "results.hpp"

namespace compare {

class test_bench {
public:
    test_bench(opened_device device, std::vector<peer> peers, const options& chosen);

    case_result measure(const problem& task);

private:
    shared_buffers allocate(const problem& task);

    opened_device device_;
    std::vector<peer> peers_;
    int rounds_;
    double seconds_per_turn_;
    std::map<bool, compute::program> operand_kernels_;  // by whether they are for double
};

}  // namespace compare
