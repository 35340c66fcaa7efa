#include "probe.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <sstream>

#include <vexlite/errors.hpp>

#include "families.hpp"
#include "signature.hpp"

namespace check {

using namespace vexlite::detail;

namespace {

constexpr std::string_view conversions[] = {"to_bool",   "to_char",   "to_uchar",  "to_short", "to_ushort",
                                            "to_int",    "to_uint",   "to_long",   "to_ulong", "to_float",
                                            "to_double", "to_cfloat", "to_cdouble"};

/// Leaves out those between integers, which drivers do not get wrong, but for the widest and narrowest.
bool is_probed_conversion(type to, type from) {
    if (to == from || (is_complex(from) && !is_complex(to))) return false;
    if (is_complex(to)) return !is_integer(from);
    return !is_integer(to) || !is_integer(from) || bytes_of(to) * bytes_of(from) == 8;
}

/// Whether expressions ever compute `op` in this type.
bool works_on(const operation& op, type on) {
    const typed_node typed = typed_operation(op, on);
    return typed.error == type_error::none && typed.value.works_on == on && op.name != "promote";
}

std::vector<probe> all_probes() {
    std::vector<probe> probes = {widening};
    for (const std::string_view family : families) {
        for (const type on : {type::f32, type::f64}) probes.push_back({family, on, probe_kind::family});
    }
    for (type on = type::i8; on <= type::c64; on = static_cast<type>(static_cast<int>(on) + 1)) {
        for (const probe_kind kind : {probe_kind::element, probe_kind::pack}) {
            for (const auto& table : {std::span<const operation>(own_operations), {builtins}}) {
                for (const operation& op : table) {
                    if (works_on(op, on)) probes.push_back({op.name, on, kind});
                }
            }
            for (const std::string_view name : conversions) {
                if (is_probed_conversion(type_named(name.substr(3)), on)) probes.push_back({name, on, kind});
            }
        }
    }
    return probes;
}

bool matches(const std::string& pattern, const probe& candidate) {
    const std::string whole = pattern.find('.') == std::string::npos ? pattern + ".*" : pattern;
    return fnmatch(whole.c_str(), candidate.name().c_str(), 0) == 0;
}

}  // namespace

std::string probe::name() const {
    return concat(operation, ".", name_of(on), kind == probe_kind::pack ? "n" : "");
}

std::string probe::hook() const {
    return concat("vx_", operation, "_", name_of(on), kind == probe_kind::pack ? "n" : "");
}

std::vector<probe> find_probes(const std::vector<std::string>& patterns) {
    std::vector<probe> probes = all_probes();
    for (const std::string& pattern : patterns) {
        if (std::ranges::any_of(probes, [&](const probe& each) { return matches(pattern, each); })) continue;
        throw vexlite::argument_error(
            concat("no probe matches ", pattern,
                   "; probes have names such as sin.float, sin.floatn, to_long.double and fft.double"));
    }
    const auto is_unwanted = [&](const probe& each) {
        return std::ranges::none_of(patterns, [&](const std::string& one) { return matches(one, each); });
    };
    if (!patterns.empty()) std::erase_if(probes, is_unwanted);
    return probes;
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

std::string_view describe(verdict result) {
    constexpr std::array<std::string_view, 7> words = {"right",  "not applicable", "refused", "wrong",
                                                       "failed", "crashed",        "hung"};
    return words[static_cast<std::size_t>(result)];
}

}  // namespace check
