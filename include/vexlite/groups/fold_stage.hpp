#pragma once

// What the stages that fold groups of elements share.

#include <algorithm>

#include <vexlite/groups/fold_text.hpp>
#include <vexlite/groups/options.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

/// Gives marks and values one size, which is `usual` if they have none.
VEXLITE_LAZY void size_fold_operands(std::span<std::uint64_t> operands, std::uint64_t usual) {
    const std::uint64_t common = common_size(operands[0], operands[1]);
    operands[0] = operands[1] = common == unsized ? usual : common;
    if (operands[3] != unsized)
        throw size_error("vexlite: a function that combines two values has no position; read vectors in it "
                         "through vx::gather");
    operands[2] = operands[3] = 1;
}

/// Copies the operands that the stage would overwrite. Values that it reads `in_step` may be the target.
VEXLITE_LAZY void protect_fold_operands(launcher& kernels, bool in_step) {
    bound_statement& statement = kernels.statement;
    const std::vector<node_plan> around(statement.plans.begin(),
                                        statement.plans.begin() + kernels.own().first);
    for (int k = kernels.own().first; k < kernels.k; ++k) {
        const node& n = statement.nodes[k];
        if (stage_around(statement, k) == kernels.k &&
            meets_target(statement, k, in_step && n.frame == kernels.k && n.branch == 1))
            snapshot(statement, k);
    }
    // In `x = x + stage`, the first x must see each update.
    std::copy(around.begin(), around.end(), statement.plans.begin());
}

/// A target that is written only in part keeps what was wrong with the rest.
VEXLITE_LAZY void keep_suspects(bound_statement& statement) {
    for (int k = statement.length() - 1; k >= 0; k = statement.nodes[k].first - 1)
        statement.suspects |= statement.plans[k].memory->checked_suspects();
}

/// The width and the unrolling with which to read marks and values.
VEXLITE_LAZY program_shape fold_shape(launcher& kernels, int gpu_unroll) {
    bound_statement& statement = kernels.statement;
    const node_list operands = statement.nodes.first(kernels.k).subspan(kernels.own().first);
    program_shape shape = {.width = std::min(pack_width(kernels.context, operands), kernels.is_gpu() ? 4 : 8),
                           .unroll = kernels.is_gpu() ? gpu_unroll : 1,
                           .streams_operands = true};
    if (max_unroll(statement) < kernels.context.limits().max_unroll || !kernels.context.limits().has_warps)
        shape.unroll = std::min({shape.unroll, max_unroll(statement), 2});
    if (needs_whole_loop_budget(statement) || kernels.context.limits().has_few_registers)
        shape.width = shape.unroll = 1;
    return shape;
}

}  // namespace vexlite::detail
