// A report as a table, CSV and JSON.

#include <locale>
#include <sstream>

#include <nlohmann/json.hpp>

#include "common.hpp"

BOOST_AUTO_TEST_SUITE(reports)

namespace {

struct comma_decimals : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    std::string do_grouping() const override { return "\3"; }
};

/// Under a locale that would spoil numbers.
std::string written(const std::function<void(const vx::tuning_report&, std::ostream&)>& write) {
    const auto names = std::make_shared<const std::vector<std::string>>(std::vector<std::string>{"N"});
    const vx::tuning_report report("k", "A \"device\"\\",
                                   {{.config = {names, {1024}}, .seconds = 0.0015},
                                    {.config = {names, {2}},
                                     .status = vx::trial_status::build_failed,
                                     .failure = "=1+1, \"a\"\n\x01\xFF\xC3\xA9"},
                                    {.config = {names, {3}}, .seconds = 2.5e-5, .is_finalist = true}},
                                   true);
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new comma_decimals));
    std::ostringstream out;
    write(report, out);
    std::locale::global(before);
    return out.str();
}

}  // namespace

BOOST_AUTO_TEST_CASE(table) {
    BOOST_TEST(written([](const vx::tuning_report& report, std::ostream& out) { out << report; })
                   .starts_with("k on A \"device\"\\: 2 of 3 configurations gave the right result\n"
                                "     N    time\n"
                                "     3   25 us\n"
                                "  1024  1.5 ms\n"
                                "1 build_failed, such as N=2: =1+1"));
}

BOOST_AUTO_TEST_CASE(csv) {
    BOOST_TEST(written(&vx::tuning_report::write_csv) ==
               "N,status,seconds,failure\n"
               "1024,ok,0.0015,\n"
               "2,build_failed,,\"'=1+1, \"\"a\"\"\n\x01\xEF\xBF\xBD\xC3\xA9\"\n"
               "3,ok,2.5e-05,\n");
}

BOOST_AUTO_TEST_CASE(no_csv_column_is_named_twice) {
    const auto names =
        std::make_shared<const std::vector<std::string>>(std::vector<std::string>{"status", "N"});
    std::ostringstream out;
    vx::tuning_report("k", "device", {{.config = {names, {1, 2}}, .seconds = 1}}, true).write_csv(out);
    BOOST_TEST(out.str().starts_with("config.status,N,status,seconds,failure\n"));
}

BOOST_AUTO_TEST_CASE(json) {
    const nlohmann::json parsed = nlohmann::json::parse(written(&vx::tuning_report::write_json));
    BOOST_TEST(parsed["device"] == "A \"device\"\\");
    BOOST_TEST(parsed["best"]["config"]["N"] == 3);
    BOOST_TEST(parsed["trials"][0]["config"]["N"] == 1024);
    BOOST_TEST(parsed["trials"][0]["seconds"] == 0.0015);
    BOOST_TEST(parsed["trials"][1]["seconds"].is_null());
    BOOST_TEST(parsed["trials"][1]["failure"] == "=1+1, \"a\"\n\x01\xEF\xBF\xBD\xC3\xA9");
}

BOOST_AUTO_TEST_SUITE_END()
