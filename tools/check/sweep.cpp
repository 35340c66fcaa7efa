#include "sweep.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <optional>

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

/// The first probes, which can share a kernel.
std::span<const probe> first_batch(std::span<const probe> probes, std::size_t most) {
    const auto shares = [&](const probe& each) {
        return each.kind != probe_kind::family && each.kind == probes[0].kind && each.on == probes[0].on &&
               has_doubles(each) == has_doubles(probes[0]);
    };
    std::size_t count = 1;
    while (count < std::min(most, probes.size()) && shares(probes[count])) ++count;
    return probes.first(count);
}

std::vector<outcome> run_batch(const vx::context& ctx, std::span<const probe> batch, std::size_t samples) {
    try {
        return batch[0].kind == probe_kind::family ? std::vector{run_family(ctx, batch[0])}
                                                   : run_operations(ctx, batch, samples);
    } catch (const vx::unsupported_error& refusal) {
        if (batch.size() > 1) throw;
        return {{verdict::refused, 0, refusal.what()}};
    }
}

/// Sends a line for each probe: the verdict's number, the error and the detail, parted by tabs. One process
/// takes many batches, since loading the compiler takes longer than most builds.
void run_here(const device_summary& device, const std::string& shims, std::span<const probe> probes,
              const sweep_options& options) {
    setenv("VEXLITE_SHIMS", (shims + ",+await-first-launch").c_str(), 1);
    // A stored binary would hide what the compiler does today.
    setenv("VEXLITE_CACHE_DIR", "", 1);
    const vx::device chosen = vx::devices().at(device.position);
    std::optional<vx::context> contexts[2];
    while (!probes.empty()) {
        const std::span<const probe> batch = first_batch(probes, options.batch);
        const bool emulates = has_doubles(batch[0]) && !chosen.has_fp64();
        std::optional<vx::context>& ctx = contexts[emulates ? 1 : 0];
        if (!ctx)
            ctx.emplace(chosen, vx::context_options{.fp64 = emulates ? vx::fp64_mode::emulate
                                                                     : vx::fp64_mode::require});
        std::string lines;
        for (const outcome& each : run_batch(*ctx, batch, options.samples))
            lines += concat(static_cast<int>(each.result), "\t", with_digits(each.error, 6), "\t",
                            on_one_line(each.detail), "\t\n");
        send_to_parent(lines);
        probes = probes.subspan(batch.size());
    }
}

/// Splits a batch that does not run until the probes at fault stand alone.
void run_all(const device_summary& device, const std::string& shims, std::span<const probe> probes,
             const sweep_options& options, std::vector<outcome>& outcomes) {
    while (!probes.empty()) {
        const child_result child =
            run_in_child([&] { return run_here(device, shims, probes, options), ""; }, options.time_limit);
        for (const std::string& line : split(child.sent, '\n')) {
            const std::vector<std::string> fields = split(line, '\t');
            outcomes.push_back({static_cast<verdict>(std::stoi(fields.at(0))),
                                std::strtod(fields.at(1).c_str(), nullptr), fields.at(2)});
            probes = probes.subspan(1);
        }
        if (probes.empty()) return;
        const std::span<const probe> batch = first_batch(probes, options.batch);
        sweep_options finer = options;
        // Each step would wait out the limit again.
        finer.batch = child.text.starts_with("no answer") ? 1 : (batch.size() + 7) / 8;
        batch.size() == 1 ? outcomes.push_back({child.ending, 0, on_one_line(child.text)})
                          : run_all(device, shims, batch, finer, outcomes);
        probes = probes.subspan(batch.size());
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
    // Enough shares to balance the jobs and to show progress. The last probes are the slowest, so they start
    // first.
    const std::size_t least =
        std::max(probes.size() / (3 * options.jobs), std::min<std::size_t>(probes.size() / options.jobs, 16));
    std::vector<std::span<const probe>> shares;
    for (auto rest = probes; !rest.empty(); rest = rest.subspan(shares.back().size())) {
        std::size_t count = 0;
        while (count <= least && count < rest.size())
            count += first_batch(rest.subspan(count), options.batch).size();
        shares.push_back(rest.first(count));
    }
    std::vector<std::vector<outcome>> results(shares.size());
    std::atomic<std::size_t> next = 0, done = 0;
    const auto work = [&] {
        for (std::size_t taken = ++next; taken <= shares.size(); taken = ++next) {
            const std::size_t k = shares.size() - taken;
            run_all(device, shims, shares[k], options, results[k]);
            if (options.report) options.report(shims, done += shares[k].size(), probes.size());
        }
    };
    std::vector<std::future<void>> workers(options.jobs);
    for (auto& each : workers) each = std::async(std::launch::async, work);
    for (auto& each : workers) each.get();
    std::vector<outcome> outcomes;
    for (const auto& each : results) outcomes.insert(outcomes.end(), each.begin(), each.end());
    return outcomes;
}

}  // namespace check
