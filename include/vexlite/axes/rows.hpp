#pragma once

// Fusing reductions of rows with the statement that broadcasts them back, as a softmax does.

#include <algorithm>
#include <bit>
#include <vector>

#include <vexlite/axes/row_text.hpp>
#include <vexlite/axes/schedule.hpp>
#include <vexlite/codegen/emit_reductions.hpp>
#include <vexlite/runtime/launcher.hpp>

namespace vexlite::detail {

/// Lists these nodes in the macro that the prelude has just begun.
VEXLITE_LAZY void list_folds(kernel_inputs& inputs, const std::vector<int>& folds) {
    for (const int k : folds) inputs.write(" F($a, x)", k);
    inputs.write("\n");
}

VEXLITE_LAZY std::string states_of(const statement_code& code, const std::vector<int>& folds,
                                   int known = -1) {
    std::string text;
    for (const int k : folds) text += k == known ? "" : code.kernels_of(k);
    return text;
}

VEXLITE_LAZY const chosen_axes& axes_folded_by(const bound_statement& statement, int k) {
    return static_cast<const stage_with<chosen_axes>&>(*statement.bindings[k].request).options;
}

VEXLITE_LAZY class row_fusion {
public:
    row_fusion(bound_statement& statement, int leader, const axis_layout& rows)
        : statement_(statement), leader_(leader), rows_(rows) {}

    /// Makes the reductions of these rows inline, if every use of each is on its own row.
    void try_to_lead() const {
        const std::uint64_t units = statement_.context.device.facts().compute_units;
        // A longer row would leave the caches, and few long ones would leave the device idle.
        const bool pays = rows_.length <= (rows_.outputs >= units ? 1 << 16 : 1 << 13);
        if (!pays || statement_.leader >= 0 || statement_.code.arrays == nullptr || !rows_.along_rows ||
            rows_.folded.axes.size() > 1 || statement_.size != rows_.outputs * rows_.length ||
            has_final_frame(statement_.nodes) || statement_.context.limits().loop_budget != no_limit)
            return;
        const std::vector<reach> reaches = find_reaches();
        const auto is_fused = [&](int k) { return is_candidate(k) && reaches[k] == reach::row; };
        for (int k = 0; k < statement_.length(); ++k) {
            const int first = statement_.plans[k].same_as;
            if (first >= 0 && is_fused(k) != is_fused(first)) return;
        }
        for (int k = 0; k < statement_.length() && is_fused(leader_); ++k) {
            if (!is_fused(k)) continue;
            statement_.plans[k].is_inline = statement_.plans[k].reads_in_step = true;
            statement_.leader = leader_;
        }
    }

    void launch(launcher& kernels) {
        for (int k = 0; k < statement_.length(); ++k) {
            if (statement_.plans[k].reads_in_step && statement_.plans[k].same_as < 0) folds_.push_back(k);
        }
        program_shape shape = {.width = pack_width(kernels.context, statement_.nodes, rows_.length >= 256),
                               .streams_results = true};

        shape.results_aligned = rows_.length % shape.width == 0;
        if (kernels.is_gpu() ? !trace_alignment(statement_, shape) : rows_.length < 2U * shape.width)
            shape = {.width = 1};
        const std::uint64_t packs = rows_.length / shape.width;
        const std::size_t pack_bytes = find_kept(kernels.is_gpu()) * shape.width;
        // A CPU's worker thread may have a stack of only 512 KiB.
        std::uint64_t team = 1, steps = std::bit_floor((std::uint64_t{256} << 10) /
                                                       std::max<std::size_t>(pack_bytes, 1));
        if (kernels.is_gpu()) {
            const std::uint64_t held = shape.width > 1 ? 8 : 16;
            const std::uint64_t most = std::bit_floor(
                std::min<std::uint64_t>(1024, kernels.group_limit(partial_state_bytes * folds_.size())));
            team = std::min(std::max(std::min<std::uint64_t>(std::bit_ceil(divide_up(packs, 4)), 256),
                                     std::bit_ceil(divide_up(packs, held))),
                            most);
            steps = std::min(std::bit_ceil(divide_up(packs, team)), held);
            shape.group_size = std::max(team, std::min<std::uint64_t>(128, most));
        }
        if (packs > steps * team) kept_.clear();
        const bool is_unrolled = kernels.is_gpu() && packs <= steps * team;
        shape.unroll = std::min<int>({static_cast<int>(std::bit_floor(std::min(steps, packs))),
                                      count_costing(statement_, cost::heavy) > 2 ? 1 : 4,
                                      kernels.context.limits().max_unroll});
        kernel_inputs& inputs = kernels.begin(shape)
                                    .define("TEAM", team)
                                    .define("STEPS", steps)
                                    .define("IS_UNROLLED", is_unrolled);
        inputs.define("RAGGED", rows_.length % shape.width != 0)
            .pass("const vx_index", "row_length", rows_.length)
            .write(row_loop);
        describe_folds(inputs);
        // The last reduction has the most to compute, so a CPU fetches the next row meanwhile.
        inputs.define("LAST_FOLD", folds_.back()).write("#define FETCH(i)");
        kernels.is_gpu() ? void(inputs.write("\n"))
                         : write_fetches(inputs, statement_, folds_.front(), false);
        kernels.build([&] { return states_of(statement_.code, folds_); });
        const std::uint64_t turns = kernels.is_gpu() ? 1 : divide_up(4096, packs),
                            teams = inputs.shape.group_size / team;
        kernels.launch("evaluate", divide_up(rows_.outputs, turns * teams) * inputs.shape.group_size,
                       {rows_.outputs, turns, 0});
    }

private:
    /// What a node's position is while the loop is at one element.
    enum class reach : std::uint8_t { other, element, row };

    bool is_candidate(int k) const {
        if (statement_.nodes[k].stage != statement_.nodes[leader_].stage) return false;
        const axis_layout own = lay_out(axes_folded_by(statement_, k));
        return own.folded == rows_.folded && own.kept == rows_.kept;
    }

    std::vector<reach> find_reaches() const {
        const digest by_row = make_map({merged({0, {{rows_.outputs, 1}, {rows_.length, 0}}})})->key;
        std::vector<reach> reaches(statement_.nodes.size());
        for (int k = statement_.length() - 1; k >= 0; --k) {
            const int frame = statement_.nodes[k].frame;
            const stage_text* around = frame < 0 ? nullptr : statement_.nodes[frame].stage;
            const reach given = frame < 0 || (is_candidate(frame) && reaches[frame] == reach::row)
                                    ? reach::element
                                : around != nullptr && around->is_view ? reaches[frame]
                                                                       : reach::other;
            const map_handle& map = statement_.plans[k].map;
            reaches[k] = !map                                            ? given
                         : given == reach::element && map->key == by_row ? reach::row
                                                                         : reach::other;
        }
        return reaches;
    }

    /// Whether node `k` has the value of the operand of `fold`, and is evaluated after that.
    bool can_recall(int k, int fold) const {
        const int frame = statement_.nodes[k].frame;
        return !statement_.nodes[k].is_target() && !statement_.repeats(k) &&
               statement_.plans[k].content == statement_.plans[fold - 1].content &&
               (frame == main_frame || (frame > fold && statement_.plans[frame].reads_in_step));
    }

    /// Returns the bytes that are kept for an element. A CPU's cache keeps plain loads just as well.
    std::size_t find_kept(bool is_gpu) {
        std::size_t bytes = 0;
        for (const int fold : folds_) {
            const node& root = statement_.nodes[fold - 1];
            bool is_recalled = false;
            for (int k = 0; k < statement_.length(); ++k) is_recalled |= can_recall(k, fold);
            if (!is_recalled || root.result != root.used_as || (root.in_memory() && !is_gpu)) continue;
            kept_.push_back(fold);
            bytes += bytes_of(root.result);
        }
        return bytes;
    }

    void describe_folds(kernel_inputs& inputs) const {
        list_folds(inputs.write("#define EACH_FOLD(F, x)"), folds_);
        list_folds(inputs.write("#define EACH_KEPT(F, x)"), kept_);
        for (const int fold : folds_) {
            inputs.k = fold;
            inputs.carry("const vx_$scalar", "folded$k");
            if (std::find(kept_.begin(), kept_.end(), fold) == kept_.end()) {
                inputs.write("#define KEEP_$k\n");
                continue;
            }
            inputs.carry("const vx_${work}n", "kept$k").write("#define KEEP_$k stash$k[step + u] = other;\n");
            for (int k = 0; k < statement_.length(); ++k) {
                if (can_recall(k, fold))
                    inputs.write("#undef VX_VALUE_${a}n\n#define VX_VALUE_${a}n(x) kept$k\n", k);
            }
        }
    }

    bound_statement& statement_;
    int leader_;
    const axis_layout& rows_;
    /// The first of each value, in the order in which they are folded.
    std::vector<int> folds_, kept_;
};

}  // namespace vexlite::detail
