#pragma once

// The macros that read and write a node through its index map. They take the place of VX_VALUE_k.
//
//   VX_AT_k(i)       the element for any position     VX_HERE_k(lane)   that for a lane of the pack, within a
//   row VX_ONE_k(at)     reads an element                 VX_PACK_k(at)     reads neighbouring ones

#include <vexlite/runtime/bound_statement.hpp>
#include <vexlite/runtime/kernel_inputs.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class map_describer {
public:
    static void describe(kernel_inputs& inputs, const bound_statement& statement, int k) {
        const map_describer describer{inputs, statement.nodes[k], statement.plans[k]};
        // Views of one array at several offsets then share their arithmetic.
        int first = 0;
        while (statement.repeats(first) || !statement.nodes[first].shares_frame(describer.n_) ||
               key_of(statement.plans[first].map) != describer.own_.map->key)
            ++first;
        first == k
            ? describer.locate()
            : void(inputs.write(
                  "#define VX_AT_$k VX_AT_$a\n#define VX_HERE_$k VX_HERE_$a\n#define VX_FITS_$k VX_FITS_$a\n",
                  first));
        describer.n_.takes(takes_stride)
            ? inputs.write("#define VX_BASE_$k (VX_BUFFER_$k + start$k)\n")
                  .pass("const vx_index", "start$k", describer.own_.elements.offset)
            : inputs.write("#define VX_BASE_$k VX_BUFFER_$k\n");
        describer.n_.is_target() ? describer.store() : describer.read();
    }

private:
    map_describer(kernel_inputs& inputs, const node& n, const node_plan& own)
        : inputs_(inputs), n_(n), own_(own) {}

    /// Lower numbers are a stage's own.
    static constexpr int first_map = 4;

    const std::vector<layout>& chain() const { return own_.map->chain; }
    std::int64_t step() const { return chain()[0].axes.back().stride; }

    void locate() const {
        const int links = static_cast<int>(chain().size());
        for (int link = 0; link < links; ++link) {
            inputs_.define_map(first_map + link, chain()[link]);
            link == 0 ? inputs_.write("#define VX_LINK_$k_4 VX_MAP_$k_4\n")
                      : inputs_.write("#define VX_LINK_$k_$a(i) VX_MAP_$k_$a(VX_LINK_$k_$b(i))\n",
                                      first_map + link, first_map + link - 1);
        }
        inputs_.write("#define VX_AT_$k VX_LINK_$k_$a\n", first_map + links - 1);
        const std::uint64_t pitch = inputs_.shape.tile_pitch;
        if (links > 1) {
            inputs_.write("#define VX_HERE_$k(lane) VX_AT_$k(i + lane)\n");
        } else if (n_.frame == main_frame && pitch > 0) {
            inputs_.write("#define VX_HERE_$k(lane) (VX_AT_$k(corner) + down * pitch$k + (across + lane) * "
                          "factor$k_4_0)\n");
            inputs_.pass("const vx_index", "pitch$k", chain()[0].at(pitch) - chain()[0].offset);
        } else {
            inputs_.write("#define VX_HERE_$k(lane) (VX_AT_$k(i) + lane * factor$k_4_0)\n");
        }
        own_.fits || links > 1 || inputs_.shape.width == 1
            ? inputs_.define("VX_FITS_$k", 1)
            : inputs_.write(
                  "#define VX_FITS_$k (VX_QUOTIENT_$k_4_1(i) == VX_QUOTIENT_$k_4_1(i + VX_WIDTH - 1))\n");
    }

    bool is_run(std::int64_t direction) const { return chain().size() == 1 && step() == direction; }

    void read() const {
        if (n_.kind == node_kind::position) {
            inputs_.write(R"(#define VX_ONE_$k(at) vx_to_long_index(at)
#define VX_PACK_$k(at) vx_to_long_indexn(vx_positions_indexn(at))
)");
        } else if (own_.is_inline) {
            inputs_.write(R"(#define VX_ONE_$k(at) stage$k(VX_ARGUMENTS, vx_guarded_index(at))
#define VX_PACK_$k(at) stage${k}n(VX_ARGUMENTS, vx_guarded_index(at))
)");
        } else {
            inputs_.write(R"(#define VX_ONE_$k(at) vx_load_$scalar(VX_BASE_$k + vx_guarded_index(at), 1, 0)
#define VX_PACK_$k(at) vx_load_$pack(VX_BASE_$k + vx_guarded_index(at), 1, VX_ALIGNED_$k)
)");
        }
        inputs_.write(R"(#undef VX_VALUE_$k
#undef VX_VALUE_${k}n
#define VX_VALUE_$k(x) VX_ONE_$k(VX_HERE_$k(0))
#define VX_NEAR_$k(lane) VX_ONE_$k(VX_HERE_$k(0x##lane))
#define VX_FAR_$k(lane) VX_ONE_$k(VX_AT_$k(i + 0x##lane))
#define VX_VALUE_${k}n(x) (!VX_FITS_$k ? vx_lanes_$pack(VX_FAR_$k) : )");
        inputs_.shape.width == 1 || is_run(1) ? inputs_.write("VX_PACK_$k(VX_HERE_$k(0)))\n")
        : is_run(0)                           ? inputs_.write("vx_spread_$pack(VX_NEAR_$k(0)))\n")
        : is_run(-1) ? inputs_.write("vx_reverse_$pack(VX_PACK_$k(VX_HERE_$k((VX_WIDTH - 1)))))\n")
                     : inputs_.write("vx_lanes_$pack(VX_NEAR_$k))\n");
    }

    void store() const {
        inputs_.write(
            R"(#define VX_PUT_$k(at, x) vx_store_$scalar(VX_BASE_$k + vx_guarded_index(at), 1, 0, x)
#define VX_STORE_$k(x) VX_PUT_$k(VX_HERE_$k(0), x)
#define VX_NEAR_$k(lane) VX_PUT_$k(VX_HERE_$k(0x##lane), vx_lane_$pack(stored, lane));
#define VX_FAR_$k(lane) VX_PUT_$k(VX_AT_$k(i + 0x##lane), vx_lane_$pack(stored, lane));
#define VX_STORE_${k}n(x) { \
    const vx_$pack stored = x; \
    if (!VX_FITS_$k) { vx_each_lane(VX_FAR_$k) } else { )");
        is_run(1) ? inputs_.write("vx_store_$pack(VX_BASE_$k + vx_guarded_index(VX_HERE_$k(0)), 1, "
                                  "VX_ALIGNED_$k, stored); } }\n")
                  : inputs_.write("vx_each_lane(VX_NEAR_$k) } }\n");
    }

    kernel_inputs& inputs_;
    const node& n_;
    const node_plan& own_;
};

}  // namespace vexlite::detail
