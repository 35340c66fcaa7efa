#pragma once

// A transform's input expression is evaluated in its first load. The statement's last transform evaluates
// the statement in its last store; every other one leaves its result in scratch, unless it shares its one
// pass with the transform that uses it.

#include <any>
#include <memory>
#include <utility>

#include <vexlite/fft/checks.hpp>
#include <vexlite/fft/runner.hpp>
#include <vexlite/runtime/common_values.hpp>

namespace vexlite::detail {

VEXLITE_LAZY digest key_of(const fft_geometry& geometry, type element) {
    digest key;
    key << static_cast<int>(element) << static_cast<int>(geometry.kind) << static_cast<int>(geometry.norm)
        << geometry.axes.size() << geometry.cosine.type << geometry.cosine.is_sine;
    for (const std::size_t axis : geometry.axes) key << axis;
    for (std::size_t axis = 0; axis < geometry.shape.size(); ++axis)
        key << geometry.shape[axis] << geometry.input.axes[axis].stride << geometry.output.axes[axis].stride;
    return key;
}

VEXLITE_LAZY fft_geometry geometry_of(const bound_statement& statement, int k) {
    return make_geometry(static_cast<const stage_with<fft_call>&>(*statement.bindings[k].request).options,
                         statement.operand_size(k));
}

/// Has no passes if `first_node` is another transform, with which no pass can be shared.
VEXLITE_LAZY transform_plan cached_plan(bound_statement& statement, int k, int first_node,
                                        const digest& key) {
    return outlined(statement, k, first_node, key, [&statement, k, first_node](const fft_limits& limits) {
        if (first_node == k) return plan_passes(geometry_of(statement, k), limits);
        return plan_both(geometry_of(statement, first_node), geometry_of(statement, k), limits)
            .value_or(pass_chain{});
    });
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

template <class Lazy>
struct fft_stage final : stage_with<fft_call> {
    using stage_with::stage_with;

    std::string_view name() const override {
        constexpr std::string_view names[] = {"fft", "ifft", "rfft", "irfft", "cosine_transform"};
        return names[static_cast<int>(options.kind)];
    }

    bool identify(digest& key) const override {
        const fft_options& given = options.options;
        key << static_cast<int>(options.kind) << static_cast<int>(given.norm) << options.cosine.type
            << options.cosine.is_sine;
        for (const auto* list : {&given.shape, &given.input_strides, &given.output_strides}) {
            key << list->size();
            for (const std::size_t value : *list) key << value;
        }
        for (const std::ptrdiff_t axis : given.axes) key << axis;
        key << given.axes.size();
        return true;
    }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        const fft_geometry geometry = make_geometry(options, operands[0]);
        operands[0] = geometry.input_size;
        return geometry.output_size;
    }

    void plan(bound_statement& statement, int k) const override {
        if (!statement.plans[k].is_absorbed && statement.plans[k].elements.size() > 0)
            statement.plans[k].notes = plan_transform(statement, k);
    }

    void run(launcher& kernels) const override {
        transform_runner<Lazy>(kernels,
                               std::any_cast<const transform_plan&>(kernels.statement.plans[kernels.k].notes))
            .run();
    }
};

template <class Lazy>
stage_setting make_stage(const fft_call& call) {
    return {std::make_shared<fft_stage<Lazy>>(call)};
}

}  // namespace vexlite::detail
