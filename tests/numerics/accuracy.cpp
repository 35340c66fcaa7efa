// The errors that docs/accuracy.md states.

#include <algorithm>
#include <set>
#include <string_view>

#include <vexlite/dialect/replacements/all.hpp>

#include "sweeps.hpp"

namespace {

using check::verdict;
using vexlite::detail::find_builtin;

bool is_among(std::string_view name, const std::string& list) {
    return std::ranges::count(check::split(list, ' '), name) > 0;
}

double stated_ulps(std::string_view builtin) {
    if (is_among(builtin, "erf erfc")) return 4;
    const bool rounds_often =
        is_among(builtin, "acosh asinh atanh acospi asinpi atanpi atan2pi tanpi rsqrt native_rsqrt "
                          "lgamma tgamma mix smoothstep");
    return rounds_often ? 2 : 1;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(replacements)

BOOST_AUTO_TEST_CASE(every_builtin_has_one) {
    for (const vexlite::detail::operation& builtin : vexlite::detail::builtins) {
        BOOST_TEST(std::ranges::count(vexlite::detail::builtin_replacements, builtin.name,
                                      &vexlite::detail::hook::name) == 1,
                   builtin.name);
    }
}

BOOST_AUTO_TEST_CASE(all_at_once_keep_their_stated_accuracy) {
    std::vector<check::probe> probes = numerics::named("*.float,*.double,*.char,*.uint,*.long");
    std::erase_if(probes, [](const check::probe& each) { return find_builtin(each.operation) == nullptr; });
    for (const numerics::probed& result : numerics::run("all", probes)) {
        numerics::expect(result, verdict::right);
        BOOST_TEST(result.seen.error <= stated_ulps(result.subject.operation),
                   result.subject.name() << " is " << result.seen.error << " ulp off");
    }
}

BOOST_AUTO_TEST_CASE(they_serve_packs_and_complex_values) {
    // Forcing every shim on would rule packs out.
    const std::string shims =
        "builtin-exp,builtin-ldexp,builtin-isnan,builtin-clamp,builtin-upsample,builtin-hypot";
    const auto probes =
        numerics::named("exp.*floatn,abs.cfloatn,ldexp.floatn,isnan.floatn,clamp.floatn,upsample.shortn");
    for (const numerics::probed& result : numerics::run(shims, probes))
        numerics::expect(result, verdict::right);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(emulation)

BOOST_AUTO_TEST_CASE(each_operation_is_accurate_or_refused) {
    std::vector<check::probe> probes =
        numerics::named("*.double,*.cdouble,to_double.int,to_double.ulong,to_double.float");
    std::erase_if(probes, [](const check::probe& each) { return each.operation.starts_with("native_"); });
    const std::string refused = "acosh asinh atanh acospi asinpi atanpi atan2pi cospi sinpi tanpi logb ilogb "
                                "ldexp powr rootn erf erfc "
                                "lgamma tgamma fmod remainder nextafter fdim maxmag minmag degrees radians "
                                "smoothstep isnormal fraction "
                                "frexp_mantissa frexp_exponent function kernel";
    for (const numerics::probed& result : numerics::run("+emulate-fp64", probes)) {
        numerics::expect(result,
                         is_among(result.subject.operation, refused) ? verdict::refused : verdict::right);
    }
}

// PoCL fuses products into sums, which Mesa does not.
BOOST_AUTO_TEST_CASE(it_survives_contraction) {
    const auto probes =
        numerics::named("add.double,multiply.*double,divide.double,sqrt.double,sin.double,pow.double");
    for (const numerics::probed& result : numerics::run("+emulate-fp64", probes)) {
        numerics::expect(result, verdict::right);
        BOOST_TEST(result.seen.error < 1e-12);
    }
}

BOOST_AUTO_TEST_SUITE_END()
