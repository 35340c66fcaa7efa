// Results as a table on the terminal and as JSON.
#pragma once

#include <string>

#include "results.hpp"

namespace compare {

void print_table_heading(const options& settings);
void print_case(const case_result& result);
void print_verdicts(const report& run);

void write_json(const report& run, const std::string& file);

// "met so far" if the run covers only some of the target's cases.
inline const char* verdict_word(const verdict& found) {
    if (found.cases_measured == 0) return "not measured";
    if (!found.is_met) return "MISSED";
    return found.cases_measured == found.cases_in_target ? "met" : "met so far";
}

}  // namespace compare
