#pragma once

// A roll, shift or pad is inline. Its offsets and lengths are arguments, so one kernel serves them all.

#include <algorithm>
#include <memory>
#include <utility>

#include <vexlite/borders/options.hpp>
#include <vexlite/runtime/operands.hpp>

namespace vexlite::detail {

/// Its axes start with the innermost.
VEXLITE_LAZY class border_stage final : public stage_with<std::vector<moved_axis>> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return "shift"; }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        std::uint64_t result = operands[0] = 1;
        for (const moved_axis& each : options) {
            operands[0] *= each.length;
            result *= each.extent;
        }
        return result;
    }

    bool identify(digest& key) const override {
        for (const moved_axis& each : options) {
            key << each.extent << each.length << each.offset << edge_of(each) << each.is_far;
            if (each.edge && each.edge->value != host_number()) return false;
        }
        return true;
    }

    bool is_inline() const override { return true; }

    pack_reading reads_packs(const node_plan& /*plan*/, int width) const override {
        return !options[0].edge && options[0].extent % width == 0 ? pack_reading::aligned
                                                                  : pack_reading::singly;
    }

    void describe(kernel_inputs& inputs, const bound_statement& statement, int k) const override {
        const node_plan& own = statement.plans[k];
        const int rank = static_cast<int>(options.size()), width = inputs.shape.width;
        inputs.define("VX_PACKS_FIT_$k",
                      width == 1 || (own.aligned && reads_packs(own, width) == pack_reading::aligned));
        inputs.write("#define VX_QUOTIENT_$k_0_0(i) (i)\n#define VX_AXES_$k(F)");
        for (int r = rank - 1; r >= 0; --r) inputs.write(" F($a)", r);
        inputs.write("\n");
        std::uint64_t block = 1;
        for (int r = 0; r < rank; ++r) {
            const moved_axis& each = options[r];
            if (r + 1 < rank) inputs.define_quotient(0, r + 1, block *= each.extent);
            r + 1 < rank ? inputs.write("#define VX_ABOVE_$k_$a VX_QUOTIENT_$k_0_$b(i)\n", r, r + 1)
                         : inputs.write("#define VX_ABOVE_$k_$a 0\n", r);
            inputs.pass("const vx_index", "extent$k_$a", each.extent, r);
            each.extent == each.length ? inputs.write("#define length$k_$a extent$k_$a\n", r)
                                       : inputs.pass("const vx_index", "length$k_$a", each.length, r);
            each.edge ? inputs.pass("const vx_index", "offset$k_$a", each.offset, r)
                      : inputs.write("#define offset$k_$a 0\n", r);
            inputs.write("#define VX_IS_FAR_$k_$a $b\n", r, each.is_far);
            describe_edge(inputs, r, edge_of(each),
                          {each.edge.value_or(border()).value, statement.nodes[k].result});
        }
    }

private:
    static int edge_of(const moved_axis& each) { return each.edge ? static_cast<int>(each.edge->kind) : -1; }
};

template <class>
stage_setting make_stage(std::vector<moved_axis> axes) {
    std::vector<moved_axis> joined;
    for (auto each = axes.rbegin(); each != axes.rend(); ++each) {
        const bool joins = !each->edge && !joined.empty() && !joined.back().edge;
        joins ? void(joined.back().length = joined.back().extent *= each->extent) : joined.push_back(*each);
    }
    if (joined.empty()) joined.push_back({1, 1});
    return {std::make_shared<border_stage<>>(std::move(joined))};
}

}  // namespace vexlite::detail
