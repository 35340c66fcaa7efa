#include "report.hpp"

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <ostream>
#include <set>

#include "diagnosis.hpp"
#include "number.hpp"

namespace check {

namespace {

constexpr int name_column = 26;

std::ostream& row(std::ostream& out, const std::string& name) {
    return out << "    " << std::left << std::setw(name_column) << name << ' ';
}

std::string symptom(const outcome& seen) { return std::string(describe(seen.result)) + ": " + seen.detail; }

std::string error_text(const outcome& seen) {
    const bool has_values = seen.result == verdict::right || seen.result == verdict::wrong;
    return has_values ? with_digits(seen.error, 3) : std::string(describe(seen.result));
}

void print_errors(std::ostream& out, const std::vector<finding>& findings) {
    out << "  Worst errors, bare and with shims (ulps; relative for families and emulated doubles):\n";
    for (const finding& f : findings) {
        row(out, f.subject.name()) << std::setw(12) << error_text(f.bare) << ' ' << error_text(f.shimmed)
                                   << '\n';
    }
}

/// Prints the findings for which `says` has something to say, and counts them.
template <class Says>
std::size_t print_section(std::ostream& out, const char* heading, const std::vector<finding>& findings,
                          Says says) {
    std::size_t count = 0;
    for (const finding& f : findings) {
        const std::string text = says(f);
        if (text.empty()) continue;
        if (count++ == 0) out << "  " << heading << ":\n";
        row(out, f.subject.name()) << text << '\n';
    }
    return count;
}

std::string how_mended(const finding& f) {
    if (!f.bare.is_fault() || f.shimmed.is_fault()) return "";
    if (f.shimmed.result != verdict::right) return symptom(f.shimmed);
    return f.remedy.empty() ? "several shims together" : f.remedy;
}

void print_setting(std::ostream& out, std::string shims, const std::vector<finding>& findings) {
    std::set<std::string> added;
    for (const finding& f : findings) {
        if (f.shimmed.is_fault() && !f.remedy.empty()) added.insert(f.remedy);
    }
    for (const std::string& name : added) shims += (shims.empty() ? "+" : ",+") + name;
    out << (added.empty() ? "  No further shim is called for:\n" : "  Run your programs with:\n");
    out << "    VEXLITE_SHIMS=" << shims << '\n';
}

void print_bug_report(std::ostream& out, const device_summary& device, const std::vector<finding>& findings) {
    if (std::ranges::none_of(findings, [](const finding& f) { return f.bare.is_fault(); })) return;
    out << "  For a bug report (VEXLITE_SHOW_KERNELS=1 prints the kernels of a program):\n    device: ";
    for (const std::string& line : device.identity) out << line << "\n    ";
    out << "Without workarounds, against long double and the bounds of OpenCL 1.2 (n marks vector types):\n";
    for (const finding& f : findings) {
        if (f.bare.is_fault()) row(out, f.subject.name()) << symptom(f.bare) << '\n';
    }
    out << "    To repeat one: devlist --check --probes NAME\n";
}

/// True if nothing is left wrong.
bool print_findings(std::ostream& out, const std::string& shims, const std::vector<finding>& findings) {
    const std::size_t mended =
        print_section(out, "Faulty bare, and mended by an active shim", findings, how_mended);
    const std::size_t mendable =
        print_section(out, "Faulty, and mended by a shim that is off", findings,
                      [](const finding& f) { return f.shimmed.is_fault() ? f.remedy : ""; });
    const std::size_t broken = print_section(out, "Broken with every shim", findings, [](const finding& f) {
        return f.shimmed.is_fault() && f.remedy.empty() ? symptom(f.shimmed) : "";
    });
    const auto count_of = [&](verdict result) {
        return std::ranges::count_if(findings, [&](const finding& f) { return f.bare.result == result; });
    };
    out << "  " << count_of(verdict::right) << " right bare, " << mended << " mended, " << mendable
        << " mendable, " << broken << " broken, " << count_of(verdict::refused) << " refused, "
        << count_of(verdict::not_applicable) << " not applicable\n";
    print_setting(out, shims, findings);
    return mendable + broken == 0;
}

}  // namespace

bool check_devices(const check_options& options, std::ostream& out) {
    const std::vector<probe> probes = find_probes(split(options.probes, ','));
    const char* const setting = std::getenv("VEXLITE_SHIMS");
    const std::string shims = setting == nullptr ? "" : setting;
    bool is_sound = true;
    for (const device_summary& device : find_devices(options.sweep)) {
        out << (device.position > 0 ? "\n" : "") << device.identity.front() << ": " << probes.size()
            << " probes" << std::endl;
        const std::vector<finding> findings = diagnose(device, shims, probes, options.sweep);
        if (options.shows_errors) print_errors(out, findings);
        if (!print_findings(out, shims, findings)) is_sound = false;
        print_bug_report(out, device, findings);
    }
    return is_sound;
}

}  // namespace check
