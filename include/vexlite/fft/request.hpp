#pragma once

// A transform as an expression holds it, and the order in which a statement's transforms run.
//
// A transform's input expression is evaluated in its first load. The statement's last transform evaluates
// the statement in its last store; every other one leaves its result in scratch, unless it shares its one
// pass with the transform that uses it.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <vexlite/fft/geometry.hpp>
#include <vexlite/fft/plan_cache.hpp>
#include <vexlite/fft/planner.hpp>
#include <vexlite/fft/runner.hpp>

namespace vexlite::detail {

struct described_transform : transform_request {
    described_transform(transform_kind kind, fft_options options) : kind(kind), options(std::move(options)) {}

    transform_kind kind;
    fft_options options;
};

inline fft_geometry geometry_of(const bound_statement& statement, int k) {
    const argument& own = statement.arguments[k];
    const auto& request = static_cast<const described_transform&>(*own.transform);
    return make_geometry(request.kind, request.options, own.extent);
}

inline void append_key(extents& key, const fft_geometry& geometry) {
    key.insert(key.end(),
               {static_cast<std::uint64_t>(geometry.kind), static_cast<std::uint64_t>(geometry.norm),
                geometry.shape.size(), geometry.axes.size()});
    key.insert(key.end(), geometry.axes.begin(), geometry.axes.end());
    for (const extents* list : {&geometry.shape, &geometry.input_strides, &geometry.output_strides}) {
        key.insert(key.end(), list->begin(), list->end());
    }
}

/// Outer transforms come before those in their inputs.
inline std::vector<transform_job> plan_jobs(bound_statement& statement) {
    plan_cache& cache = plan_cache::of(statement.home);
    std::vector<transform_job> jobs;
    for (int k = length_of(statement.nodes) - 1; k >= 0; --k) {
        const auto takes_k = [k](const transform_job& job) { return job.first_node == k; };
        if (statement.nodes[k].kind != node_kind::transform || std::any_of(jobs.begin(), jobs.end(), takes_k))
            continue;
        const type element = statement.nodes[k].works_on;
        const fft_limits limits = limits_of(statement.home, element);
        const fft_geometry geometry = geometry_of(statement, k);
        // Planning takes time and memory that grow with the length, so it waits for this check.
        statement.home.memory.check_fits(geometry.output_size, bytes_of(statement.nodes[k].result));
        const bool is_empty = geometry.output_size == 0;
        extents key = {static_cast<std::uint64_t>(element)};
        append_key(key, geometry);

        const int inner = fusable_transform(statement.nodes, k);
        if (inner >= 0 && statement.nodes[inner].works_on == element && !is_empty) {
            const fft_geometry before = geometry_of(statement, inner);
            extents both_key = key;
            append_key(both_key, before);
            cached_plan& both = cache.find(
                both_key, [&] { return plan_both(before, geometry, limits).value_or(pass_chain{}); });
            if (!both.chain.passes.empty()) {
                jobs.push_back({k, inner, &both, false});
                continue;
            }
        }
        cached_plan& plan =
            cache.find(key, [&] { return is_empty ? pass_chain{} : plan_passes(geometry, limits); });
        jobs.push_back({k, k, &plan, geometry.has_gaps});
    }
    return jobs;
}

inline void run_with_transforms(bound_statement& statement, const butterfly_texts& butterflies) {
    const std::vector<transform_job> jobs = plan_jobs(statement);
    const int fused = fusable_transform(statement.nodes, main_frame);
    const transform_job* last = nullptr;
    for (auto job = jobs.rbegin(); job != jobs.rend(); ++job) {
        if (job->node == fused && !job->has_gaps) {
            last = &*job;
        } else {
            transform_runner(statement, *job, butterflies).run_into_scratch();
        }
    }
    last == nullptr ? statement_launcher(statement).run()
                    : transform_runner(statement, *last, butterflies).run_into_targets();
    plan_cache::of(statement.home).trim(2 * jobs.size(), statement.home.device.facts().global_memory / 8);
}

/// A template, so that a program without a transform neither generates butterflies nor compiles the FFT.
template <std::size_t Radices = radices.size()>
struct fft_request final : described_transform {
    using described_transform::described_transform;

    std::pair<std::uint64_t, std::uint64_t> sizes(std::uint64_t given) const override {
        const fft_geometry geometry = make_geometry(kind, options, given);
        return {geometry.input_size, geometry.output_size};
    }

    void run(bound_statement& statement) const override {
        run_with_transforms(statement, all_butterflies<std::make_index_sequence<Radices>>);
    }
};

}  // namespace vexlite::detail
