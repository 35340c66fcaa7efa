#pragma once

// A transform's input expression is evaluated in its first load. The statement's last transform evaluates
// the statement in its last store; every other one leaves its result in scratch, unless it shares its one
// pass with the transform that uses it.

#include <memory>
#include <utility>

#include <vexlite/fft/checks.hpp>
#include <vexlite/fft/runner.hpp>
#include <vexlite/runtime/common_values.hpp>

namespace vexlite::detail {

VEXLITE_LAZY digest key_of(const fft_geometry& geometry, type element) {
    digest key;
    key << static_cast<int>(element) << static_cast<int>(geometry.kind) << static_cast<int>(geometry.norm)
        << geometry.axes.size();
    for (const std::size_t axis : geometry.axes) key << axis;
    for (std::size_t axis = 0; axis < geometry.shape.size(); ++axis)
        key << geometry.shape[axis] << geometry.input.axes[axis].stride << geometry.output.axes[axis].stride;
    return key;
}

VEXLITE_LAZY transform_plan cached_plan(bound_statement& statement, int k, int first_node,
                                        const digest& key) {
    const auto outline = [&] {
        const pass_chain chain = chain_of(statement, k, first_node);
        cache_entry entry;
        for (const fft_pass& pass : chain.passes) {
            entry.note(pass_outline{pass.in.buffer, pass.out.buffer,
                                    pass.out.buffer == outside ? 0 : chain.buffer_sizes[pass.out.buffer],
                                    pass.keeps_positions()});
        }
        return entry;
    };
    const cache_entry& entry = statement.context.kernels.find(key, outline);
    return {key, entry.noted<pass_outline>(), first_node};
}

/// Transform `k` takes in the one before it if one pass can do both.
VEXLITE_LAZY transform_plan plan_transform(bound_statement& statement, int k) {
    const type element = statement.nodes[k].works_on;
    const fft_geometry geometry = geometry_of(statement, k);
    const digest key = key_of(geometry, element);
    // Planning takes time and memory that grow with the length, so it waits for this check.
    statement.context.memory.check_fits(geometry.output_size, bytes_of(statement.nodes[k].result));
    const int inner = fusable_stage(statement.nodes, k);
    if (inner >= 0 && statement.nodes[inner].works_on == element && !is_shared(statement, inner) &&
        !statement.plans[inner].map) {
        transform_plan both =
            cached_plan(statement, k, inner, digest(key) << key_of(geometry_of(statement, inner), element));
        statement.plans[inner].is_absorbed = !both.passes.empty();
        if (!both.passes.empty()) return both;
    }
    transform_plan alone = cached_plan(statement, k, k, key);
    alone.has_gaps = geometry.has_gaps();
    return alone;
}

/// The butterflies depend on `Radices`, so that a program without a transform does not generate them.
template <class Lazy, std::size_t Radices = radices.size()>
struct fft_stage final : stage_with<fft_call> {
    using stage_with::stage_with;

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        const fft_geometry geometry = make_geometry(options.kind, options.options, operands[0]);
        operands[0] = geometry.input_size;
        return geometry.output_size;
    }

    void plan(bound_statement& statement, int k) const override {
        if (!statement.plans[k].is_absorbed && statement.plans[k].elements.size() > 0)
            statement.plans[k].notes = plan_transform(statement, k);
    }

    void run(launcher& kernels) const override {
        transform_runner(kernels, all_butterflies<std::make_index_sequence<Radices>>).run();
    }
};

template <class Lazy>
stage_setting make_stage(const fft_call& call) {
    return {std::make_shared<fft_stage<Lazy>>(call)};
}

}  // namespace vexlite::detail
