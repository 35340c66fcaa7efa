#pragma once

// The stage under a view of an expression, and the maps of `reverse`, `tile` and `broadcast`.

#include <memory>
#include <utility>

#include <vexlite/runtime/node_plan.hpp>
#include <vexlite/views/options.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class view_stage final : public stage_with<view_options> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return ""; }

    std::uint64_t size(std::span<std::uint64_t> operands) const override {
        std::uint64_t& given = operands[0];
        if (given == unsized && options.shape) given = product_of(*options.shape);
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
        return key << options.direction << options.times, !options.spanned && !options.shape;
    }
    bool is_inline() const override { return true; }
    const extents* operand_shape() const override { return options.shape ? &*options.shape : nullptr; }

    map_handle map_over(std::uint64_t operand) const override {
        const layout map = merged(layout_for(operand));
        return map == layout{0, {{operand, 1}}} ? nullptr : make_map({map});
    }

    pack_reading reads_packs(const node_plan& /*plan*/, int /*width*/) const override {
        return pack_reading::aligned;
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
        return spread;
    }
};

template <class>
stage_setting make_stage(view_options options) {
    return {std::make_shared<view_stage<>>(std::move(options))};
}

}  // namespace vexlite::detail
