// The cases, and the choice among them.
#pragma once

#include <string>
#include <vector>

#include "options.hpp"
#include "problem.hpp"

namespace compare {

struct device_facts {
    std::string name;
    std::string driver;
    bool is_gpu = false;
    bool has_fp64 = false;
};

// Every case that suits the device, whether or not the options select it.
std::vector<problem> all_cases(const device_facts& device, const options& chosen);

// Throws if a word of --only matches nothing.
std::vector<problem> select_cases(const std::vector<problem>& cases, const options& chosen);

}  // namespace compare
