#pragma once

// Storing an operand that many terms read.

#include <memory>

#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

VEXLITE_LAZY struct stored_operand final : stage_with<std::uint64_t> {
    using stage_with::stage_with;

    std::string_view name() const override { return ""; }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        return operands[0] = operands[0] == unsized ? options : operands[0];
    }

    void run(launcher& kernels) const override {
        const bool is_capped = kernels.context.limits().loop_budget != no_limit;
        const int width = is_capped ? 1 : pack_width(kernels.context, kernels.statement.nodes);
        const std::uint64_t iterations = is_capped || kernels.is_gpu() ? 1 : 1024;
        kernels.begin({.width = width});
        kernels.launch("store_operand", divide_up(kernels.size(), iterations * width),
                       {kernels.size(), iterations});
    }
};

template <class>
stage_setting storing_stage(std::uint64_t size) {
    return {std::make_shared<stored_operand<>>(size)};
}

}  // namespace vexlite::detail
