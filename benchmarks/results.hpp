// What a run found.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "catalogue.hpp"
#include "problem.hpp"

namespace compare {

inline constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();

enum class outcome { ok, wrong, refused };

struct measurement {
    std::string contender;
    outcome status = outcome::refused;
    std::string refusal{};
    double first_call_seconds = not_measured;  // planning, building and one run
    double error = not_measured;
    double seconds = not_measured;  // the median for one call
    double spread = not_measured;   // the interquartile range over the median
};

struct case_result {
    problem task;
    std::vector<measurement> rows;

    const measurement* find(const std::string& contender) const {
        for (const measurement& row : rows) {
            if (row.contender == contender) return &row;
        }
        return nullptr;
    }

    // NaN unless the contender ran and was right, so that no ratio ever ranks a wrong result.
    double ranked_seconds(const std::string& contender) const {
        const measurement* const row = find(contender);
        return row != nullptr && row->status == outcome::ok ? row->seconds : not_measured;
    }

    double gigabytes_per_second(double seconds) const {
        return static_cast<double>(task.bytes_moved()) / seconds / 1e9;
    }
};

struct verdict {
    std::string target;
    std::string bound;
    double value = not_measured;
    bool is_met = false;
    std::size_t cases_measured = 0;
    std::size_t cases_in_target = 0;
    std::string note{};
};

struct report {
    device_facts device;
    options settings;
    std::vector<case_result> cases{};
    std::vector<verdict> verdicts{};
};

}  // namespace compare
