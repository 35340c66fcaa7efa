#pragma once

// These tests reach the device only through child processes, as `devlist --check` does.

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "check/sweep.hpp"

namespace numerics {

struct probed {
    check::probe subject;
    check::outcome seen;
};

inline const check::device_summary& device() {
    static const check::device_summary first = check::find_devices({}).front();
    return first;
}

inline std::vector<probed> run(const std::string& shims, const std::vector<check::probe>& probes,
                               std::chrono::seconds patience = std::chrono::seconds(300)) {
    BOOST_TEST_REQUIRE(!probes.empty());
    const std::vector<check::outcome> outcomes =
        check::sweep(device(), shims, probes, {.batch = 32, .time_limit = patience});
    std::vector<probed> results;
    results.reserve(probes.size());
    for (std::size_t k = 0; k < probes.size(); ++k) results.push_back({probes[k], outcomes.at(k)});
    return results;
}

/// `patterns` has commas between.
inline std::vector<check::probe> named(const std::string& patterns) {
    return check::find_probes(check::split(patterns, ','));
}

inline void expect(const probed& result, check::verdict wanted) {
    BOOST_TEST((result.seen.result == wanted), result.subject.name()
                                                   << " is " << describe(result.seen.result) << ", not "
                                                   << describe(wanted) << ": " << result.seen.detail);
}

}  // namespace numerics
