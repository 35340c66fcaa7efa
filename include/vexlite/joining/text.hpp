#pragma once

// Operands side by side. The result is a run of blocks, each of which holds `length` elements of every
// operand.

#include <vexlite/codegen/stage.hpp>

namespace vexlite::detail {

constexpr void write_joining(text_writer& out, node_list nodes, int k) {
    for (const lanes width : {lanes::one, lanes::pack}) {
        fill_node(out, R"(vx_inline $T stage$k$n(VX_PARAMETERS, const vx_index i) {
    const vx_index block = VX_QUOTIENT_$k_0_1(i);
    vx_index at = i - block * total$k;
)",
                  nodes, k, width);
        for (int which = 0; which < nodes[k].arity; ++which) {
            // After a pack that reaches into the next operand, `at` wraps around and so matches no other.
            fill_node(out, R"(    if (at < length$k_$which$fits)
        return frame$k$branch$n(VX_ARGUMENTS, vx_guarded_index(block * length$k_$which + at));
    at -= length$k_$which;
)",
                      nodes, k, width,
                      {{"which", which},
                       {"branch", which > 0 ? "_$which" : ""},
                       {"fits", width == lanes::pack ? " && at + VX_WIDTH <= length$k_$which" : ""}});
        }
        fill_node(out, width == lanes::pack ? lane_by_lane_end : "    return vx_zero_$scalar;\n}\n\n", nodes,
                  k);
    }
}

inline constexpr stage_text joining_text = {.write_functions = write_joining, .fuses = fusion::never};

/// `lengths` are the elements of each operand in one of the `blocks`.
VEXLITE_LAZY stage_setting joining_stage(std::uint64_t blocks, const extents& lengths);

}  // namespace vexlite::detail
