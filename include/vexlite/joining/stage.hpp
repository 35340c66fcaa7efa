#pragma once

// A concatenation is inline.

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include <vexlite/joining/text.hpp>
#include <vexlite/runtime/operands.hpp>

namespace vexlite::detail {

/// Its options are the blocks and the lengths.
VEXLITE_LAZY class concatenation final : public stage_with<std::pair<std::uint64_t, extents>> {
public:
    using stage_with::stage_with;

    std::string_view name() const override { return "concatenate"; }

    std::uint64_t size(std::span<std::uint64_t> /*operands*/) const override {
        return options.first * total();
    }

    bool identify(digest& key) const override {
        for (const std::uint64_t length : options.second) key << length;
        return true;
    }

    bool is_inline() const override { return true; }

    pack_reading reads_packs(const node_plan& /*plan*/, int width) const override {
        const auto is_whole = [&](std::uint64_t length) { return length % width == 0; };
        return std::all_of(options.second.begin(), options.second.end(), is_whole) ? pack_reading::aligned
                                                                                   : pack_reading::singly;
    }

    void describe(kernel_inputs& inputs, const bound_statement& /*statement*/, int /*k*/) const override {
        inputs.pass("const vx_index", "total$k", total()).define_quotient(0, 1, total());
        for (std::size_t which = 0; which < options.second.size(); ++which)
            inputs.pass("const vx_index", "length$k_$a", options.second[which], which);
    }

private:
    std::uint64_t total() const {
        return std::accumulate(options.second.begin(), options.second.end(), std::uint64_t{0});
    }
};

template <class>
stage_setting joining_stage(std::uint64_t blocks, const extents& lengths) {
    return {std::make_shared<concatenation<>>(std::pair(blocks, lengths))};
}

}  // namespace vexlite::detail
