#include "sweep.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>

#include <vexlite/runtime/context.hpp>

#include "families.hpp"
#include "isolation.hpp"
#include "number.hpp"
#include "operations.hpp"
#include "signature.hpp"

namespace check {

namespace vx = vexlite;
using vx::detail::concat;

namespace {

std::string on_one_line(std::string text) {
    constexpr std::size_t longest = 600;
    std::ranges::replace_if(
        text, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

/// A line for each device: its shims, then its identity, parted by tabs.
std::string list_devices() {
    vx::best_device();
    std::string lines;
    for (const vx::device& device : vx::devices()) {
        const vx::device_facts& facts = device.facts();
        for (const vx::shim_info& shim : vx::detail::initial_shims(facts, {}).active())
            lines += shim.name + ' ';
        for (const std::string& fact :
             {facts.name, "platform: " + facts.platform, "vendor: " + facts.vendor,
              "version: " + facts.version, "language: " + facts.language_version,
              "driver: " + facts.driver_version,
              concat("doubles: ", facts.has_fp64 ? "native" : "none, so probed as emulated")}) {
            lines += '\t' + on_one_line(fact);
        }
        lines += '\n';
    }
    return lines;
}

bool has_doubles(const probe& subject) {
    return is_double(subject.on) ||
           (subject.kind != probe_kind::family && is_double(signature_of(subject).result));
}

/// A line for each probe: the verdict's number, the error and the detail, parted by tabs.
std::string run_here(std::size_t position, const std::string& shims, std::span<const probe> batch,
                     std::size_t samples) {
    setenv("VEXLITE_SHIMS", (shims + ",+await-first-launch").c_str(), 1);
    // A stored binary would hide what the compiler does today.
    setenv("VEXLITE_CACHE_DIR", "", 1);
    const vx::context ctx(vx::devices().at(position),
                          {.fp64 = has_doubles(batch[0]) ? vx::fp64_mode::emulate : vx::fp64_mode::require});
    std::vector<outcome> outcomes;
    try {
        outcomes = batch[0].kind == probe_kind::family ? std::vector{run_family(ctx, batch[0])}
                                                       : run_operations(ctx, batch, samples);
    } catch (const vx::unsupported_error& refusal) {
        if (batch.size() > 1) throw;
        outcomes = {{verdict::refused, 0, refusal.what()}};
    }
    std::string lines;
    for (const outcome& each : outcomes) {
        lines += concat(static_cast<int>(each.result), "\t", with_digits(each.error, 6), "\t",
                        on_one_line(each.detail), "\t\n");
    }
    return lines;
}

bool can_share_kernel(const probe& a, const probe& b) {
    return a.kind != probe_kind::family && a.kind == b.kind && a.on == b.on &&
           has_doubles(a) == has_doubles(b);
}

/// Splits a batch that does not run until the probes at fault stand alone.
void run_batch(const device_summary& device, const std::string& shims, std::span<const probe> batch,
               const sweep_options& options, std::vector<outcome>& outcomes) {
    const child_result child = run_in_child(
        [&] { return run_here(device.position, shims, batch, options.samples); }, options.time_limit);
    if (child.ending == verdict::right) {
        for (const std::string& line : split(child.text, '\n')) {
            const std::vector<std::string> fields = split(line, '\t');
            outcomes.push_back({static_cast<verdict>(std::stoi(fields.at(0))),
                                std::strtod(fields.at(1).c_str(), nullptr), fields.at(2)});
        }
    } else if (batch.size() == 1) {
        outcomes.push_back({child.ending, 0, on_one_line(child.text)});
    } else if (child.ending == verdict::hung && child.text.starts_with("no answer")) {
        // Each halving would wait out the limit again.
        for (const probe& each : batch) run_batch(device, shims, {&each, 1}, options, outcomes);
    } else {
        run_batch(device, shims, batch.first(batch.size() / 2), options, outcomes);
        run_batch(device, shims, batch.subspan(batch.size() / 2), options, outcomes);
    }
}

}  // namespace

std::vector<device_summary> find_devices(const sweep_options& options) {
    const child_result child = run_in_child(list_devices, options.time_limit);
    if (child.ending == verdict::failed) throw vx::no_device_error(child.text);
    if (child.ending != verdict::right) {
        throw vx::no_device_error(concat("a driver ", describe(child.ending), " while listing its devices (",
                                         child.text, "); choose one driver with OCL_ICD_VENDORS"));
    }
    std::vector<device_summary> devices;
    for (const std::string& line : split(child.text, '\n')) {
        const std::vector<std::string> fields = split(line, '\t');
        devices.push_back({devices.size(), {fields.begin() + 1, fields.end()}, split(fields.at(0), ' ')});
    }
    return devices;
}

std::vector<outcome> sweep(const device_summary& device, const std::string& shims,
                           std::span<const probe> probes, const sweep_options& options) {
    std::vector<std::span<const probe>> batches;
    for (auto rest = probes; !rest.empty(); rest = rest.subspan(batches.back().size())) {
        std::size_t count = 1;
        while (count < std::min(options.batch, rest.size()) && can_share_kernel(rest[0], rest[count]))
            ++count;
        batches.push_back(rest.first(count));
    }
    std::vector<std::vector<outcome>> results(batches.size());
    std::atomic<std::size_t> next = 0, done = 0;
    const auto work = [&] {
        for (std::size_t k = next++; k < batches.size(); k = next++) {
            run_batch(device, shims, batches[k], options, results[k]);
            if (options.report) options.report(shims, done += batches[k].size(), probes.size());
        }
    };
    std::vector<std::future<void>> workers(std::max<std::size_t>(options.jobs, 1));
    for (auto& each : workers) each = std::async(std::launch::async, work);
    for (auto& each : workers) each.get();
    std::vector<outcome> outcomes;
    for (const auto& each : results) outcomes.insert(outcomes.end(), each.begin(), each.end());
    return outcomes;
}

}  // namespace check
