#pragma once

#include <cstdlib>
#include <string>

#include <boost/test/unit_test.hpp>

/// Whether a case that is disabled in this process succeeds in a new one.
inline bool passes_alone(const std::string& name, const std::string& environment = "") {
    const std::string program = boost::unit_test::framework::master_test_suite().argv[0];
    const std::string command = "ulimit -c 0; " + environment + " '" + program + "' --run_test=" + name;
    return std::system(("(" + command + ") >/dev/null 2>&1").c_str()) == 0;
}
