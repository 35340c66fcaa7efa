// Each shim's control: on the real driver its probes fail with the shim off, and pass with it on.

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include <vexlite/dialect/numeric_shims.hpp>

#include "support/recorded_drivers.hpp"
#include "sweeps.hpp"

namespace {

struct control {
    std::string_view driver;
    std::string_view shim;
    std::string_view probes;
    /// How long to wait with the shim off.
    std::chrono::seconds patience{300};
    /// For a fault that only CPUs with AVX-512 have, or only those without.
    std::optional<bool> with_avx512 = {};
};

constexpr control controls[] = {
    {"clover", "clover-trigonometry", "sin.double,cos.double,tan.double,atan.double"},
    {"clover", "clover-rounding", "rint.double,round.double,trunc.double", std::chrono::seconds(300), false},
    {"clover", "clover-fma", "fma.double,fmod.double,remainder.double"},
    {"clover", "clover-powers", "pow.double,exp10.double,expm1.double,ldexp.double"},
    {"clover", "builtin-popcount", "popcount.uint"},
    {"clover", "mesa-special-functions", "tgamma.double"},
    {"clover", "mesa-widening", "widening"},
    {"rusticl", "mesa-late-inlining", "fft.double", std::chrono::seconds(15)},
    {"rusticl", "mesa-widening", "widening,where.*longn"},
    {"rusticl", "mesa-special-functions", "rootn.float"},
    {"rusticl", "mesa-signed-zeros", "sign.float,nextafter.float,fma.float"},
    {"rusticl", "wrapping-mad-sat", "mad_sat.long"},
    {"pocl", "pocl-vector-trigonometry", "sin.floatn,cos.floatn,tan.floatn"},
    {"pocl", "pocl-wide-doubles", "fmod.doublen", std::chrono::seconds(5), true},
    {"pocl", "pocl-wide-doubles", "remainder.doublen", std::chrono::seconds(5), true},
    {"pocl", "pocl-wide-doubles", "pow*.doublen,rootn.doublen", std::chrono::seconds(300), true},
    {"pocl", "half-turn-zeros", "sinpi.doublen,cospi.doublen,tanpi.doublen,atanpi.doublen"},
    {"oclgrind", "oclgrind-builtins", "sinpi.float,cbrt.double,sign.float,isnormal.float,add_sat.long"},
    {"oclgrind", "wrapping-mad-sat", "mad_sat.long"},
    {"nvidia", "nvidia-builtins", "sign.float,tanpi.floatn,smoothstep.double,lgamma.double"},
    {"nvidia", "wrapping-mad-sat", "mad_sat.long"},
    {"intel", "wrapping-mad-sat", "mad_sat.uint,mad_sat.intn,mad_sat.long"},
    {"intel", "intel-step", "step.float,step.doublen"},
};

void run_controls(std::string_view driver) {
    const bool is_recorded = std::ranges::any_of(numerics::device().identity, [](std::string_view line) {
        constexpr std::string_view label = "driver: ";
        return line.starts_with(label) && support::is_recorded_driver(line.substr(label.size()));
    });
    std::ifstream processor("/proc/cpuinfo");
    const std::istream_iterator<std::string> end;
    const bool has_avx512 = std::find(std::istream_iterator<std::string>(processor), end, "avx512f") != end;
    for (const control& each : controls) {
        if (each.driver != driver) continue;
        BOOST_TEST_INFO_SCOPE(each.shim);
        BOOST_TEST_REQUIRE(std::ranges::count(numerics::device().shims, each.shim) == 1);
        const std::vector<check::probe> probes = numerics::named(std::string(each.probes));
        const bool must_fail = is_recorded && each.with_avx512.value_or(has_avx512) == has_avx512;
        for (const numerics::probed& result :
             numerics::run("-" + std::string(each.shim), probes, each.patience)) {
            BOOST_TEST((result.seen.is_fault() || !must_fail), result.subject.name()
                                                                   << " does not need the shim");
        }
        for (const numerics::probed& result : numerics::run("", probes)) {
            numerics::expect(result, check::verdict::right);
        }
    }
    // So many drivers convert NaN wrongly that no device is trusted with it.
    for (const numerics::probed& result :
         numerics::run("none", numerics::named("to_int.float,to_uint.float"))) {
        numerics::expect(result, check::verdict::right);
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(shim_controls)

BOOST_AUTO_TEST_CASE(every_shim_has_one) {
    for (const vexlite::detail::shim& each : vexlite::detail::numeric_shims) {
        // The program that tests emulation has its control.
        if (each.name == vexlite::detail::emulation_shim) continue;
        BOOST_TEST(std::ranges::count(controls, each.name, &control::shim) > 0, each.name);
    }
}

BOOST_AUTO_TEST_CASE(pocl) { run_controls("pocl"); }
BOOST_AUTO_TEST_CASE(clover) { run_controls("clover"); }
BOOST_AUTO_TEST_CASE(rusticl) { run_controls("rusticl"); }
BOOST_AUTO_TEST_CASE(oclgrind) { run_controls("oclgrind"); }
BOOST_AUTO_TEST_CASE(nvidia) { run_controls("nvidia"); }
BOOST_AUTO_TEST_CASE(intel) { run_controls("intel"); }

BOOST_AUTO_TEST_SUITE_END()
