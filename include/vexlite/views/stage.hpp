#pragma once

// Reading an operand through a layout. The sizes are arguments, so one kernel serves them all.

#include <algorithm>
#include <any>
#include <memory>
#include <utility>

#include <vexlite/runtime/bound_statement.hpp>
#include <vexlite/views/options.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class view_stage final : public stage_with<view_options> {
public:
    using stage_with::stage_with;

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        std::uint64_t& given = operands[0];
        if (const auto& spanned = options.spanned) {
            if (given != unsized && given != spanned->span()) {
                throw size_error(concat("vexlite: the broadcast's operand has ", given,
                                        " elements, but its .axes of ", detail::describe(spanned->shape),
                                        " span ", spanned->span()));
            }
            given = spanned->span();
            return product_of(spanned->shape);
        }
        if (given == unsized || given == 0 || options.times <= max_elements / given)
            return given * options.times;
        throw size_error(concat("vexlite: ", options.times, " tiles of ", given,
                                " elements exceed the limit of ", max_elements));
    }

    bool identify(digest& key) const override {
        return key << options.direction << options.times, !options.spanned;
    }
    bool is_inline() const override { return true; }
    void plan(bound_statement& statement, int k) const override {
        statement.plans[k].notes = layout_for(statement.operand_size(k));
    }

    pack_reading reads_packs(const node_plan& plan, int width) const override {
        const axis& row = std::any_cast<const layout&>(plan.notes).axes.back();
        if (row.extent % width != 0 || row.stride > 1) return pack_reading::singly;
        return row.stride == 0 ? pack_reading::scattered : pack_reading::aligned;
    }

    void describe(kernel_inputs& inputs, const bound_statement& statement, int k) const override {
        const auto& map = std::any_cast<const layout&>(statement.plans[k].notes);
        const axis& row = map.axes.back();
        inputs.define_map(0, map);
        inputs.define("VX_ROW_STEP_$k", std::min<std::int64_t>(row.stride, 2));
        // Whether no pack reaches from one row into the next.
        inputs.define("VX_PACKS_FIT_$k",
                      map.axes.size() == 1 || row.stride > 1 ||
                          (statement.plans[k].aligned && row.extent % inputs.shape.width == 0));
    }

private:
    layout layout_for(std::uint64_t size) const {
        if (!options.spanned)
            return options.direction < 0 ? layout{size - 1, {{size, -1}}}
                                         : layout{0, {{options.times, 0}, {size, 1}}};
        layout spread;
        for (const std::uint64_t extent : options.spanned->shape) spread.axes.push_back({extent, 0});
        std::uint64_t stride = 1;
        for (auto at = options.spanned->axes.rbegin(); at != options.spanned->axes.rend();
             stride *= spread.axes[*at++].extent)
            spread.axes[*at].stride = static_cast<std::int64_t>(stride);
        return merged(spread);
    }
};

template <class>
stage_setting make_stage(view_options options) {
    return {std::make_shared<view_stage<>>(std::move(options))};
}

}  // namespace vexlite::detail
