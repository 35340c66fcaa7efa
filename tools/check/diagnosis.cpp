#include "diagnosis.hpp"

#include <cstddef>
#include <functional>

#include "linking.hpp"

namespace check {

using vexlite::detail::concat;
using vexlite::detail::shim_set;

namespace {

shim_set only_these(std::span<const std::string> names) {
    shim_set shims{vexlite::device_facts{}};
    shims.choose("none");
    for (const std::string& name : names) shims.choose(name);
    return shims;
}

/// Whether the shims give the probe other definitions. A family may use any.
bool changes(const shim_set& shims, const probe& subject) {
    return subject.kind == probe_kind::family ||
           link(subject, shims).definitions() != link(subject, only_these({})).definitions();
}

class investigation {
public:
    investigation(const device_summary& device, const std::string& shims, const sweep_options& options)
        : device_(device), shims_(shims), options_(options) {}

    std::vector<finding> run(std::span<const probe> probes) {
        const std::vector<outcome> bare = sweep(device_, "none", probes, options_);
        for (std::size_t k = 0; k < probes.size(); ++k) findings_.push_back({probes[k], bare[k], bare[k]});
        const shim_set active = only_these(device_.shims);
        retry(
            shims_, [&](const finding& f) { return f.bare.is_fault() || changes(active, f.subject); },
            [](finding& f, const outcome& now) { f.shimmed = now; });
        credit_active_shims();
        try_other_shims();
        return findings_;
    }

private:
    using selection = std::function<bool(const finding&)>;

    void retry(const std::string& shims, const selection& wanted,
               const std::function<void(finding&, const outcome&)>& record) {
        std::vector<finding*> chosen;
        std::vector<probe> probes;
        for (finding& each : findings_) {
            if (!wanted(each)) continue;
            chosen.push_back(&each);
            probes.push_back(each.subject);
        }
        const std::vector<outcome> outcomes = sweep(device_, shims, probes, options_);
        for (std::size_t k = 0; k < chosen.size(); ++k) record(*chosen[k], outcomes[k]);
    }

    /// Tries `name` on top of `base`, on the chosen probes that have no remedy yet.
    void try_remedy(const std::string& base, const std::string& name, const selection& wanted) {
        retry(
            concat(base, ",", name), [&](const finding& f) { return f.remedy.empty() && wanted(f); },
            [&](finding& f, const outcome& now) {
                if (now.result == verdict::right) f.remedy = name;
            });
    }

    /// First the shims that redefine what a probe calls, since each try costs a build.
    void credit_active_shims() {
        for (const bool redefines : {true, false}) {
            for (const std::string& name : device_.shims) {
                const shim_set alone = only_these({&name, 1});
                if (!redefines && name.starts_with("builtin-")) continue;
                try_remedy("none", name, [&](const finding& f) {
                    const bool is_mended = f.bare.is_fault() && f.shimmed.result == verdict::right;
                    return is_mended && changes(alone, f.subject) == redefines;
                });
            }
        }
    }

    /// An operation's own replacement first, then those of the builtins that it calls, then all other shims.
    void try_other_shims() {
        const shim_set table{vexlite::device_facts{}};
        for (const bool is_own : {true, false}) {
            for (const vexlite::detail::shim_slot& slot : table.slots()) {
                const std::string name = slot.name();
                if (slot.entry.narrows_what_runs) continue;
                try_remedy(shims_, name, [&](const finding& f) {
                    if (!f.shimmed.is_fault() || (slot.builtin == f.subject.operation) != is_own)
                        return false;
                    if (slot.builtin.empty()) return true;
                    return f.subject.kind != probe_kind::family && changes(only_these({&name, 1}), f.subject);
                });
            }
        }
    }

    const device_summary& device_;
    const std::string& shims_;
    const sweep_options& options_;
    std::vector<finding> findings_;
};

}  // namespace

std::vector<finding> diagnose(const device_summary& device, const std::string& shims,
                              std::span<const probe> probes, const sweep_options& options) {
    return investigation(device, shims, options).run(probes);
}

}  // namespace check
