#pragma once

// The kernel of a reduction along axes.
//
// Packs always lie along the innermost axis, so loads coalesce whether that axis is folded (ALONG_ROWS) or
// kept. A team of TEAM items shares a task: one row, or a strip of STRIP packs of neighbouring columns. A
// group holds TEAMS teams. Where tasks are too few, each is cut into chunks, whose states a further pass
// (COMBINES) folds as columns. The order depends on the sizes alone, so every run gives the same bits.

#include <vexlite/codegen/emit_reductions.hpp>
#include <vexlite/codegen/stage.hpp>
#include <vexlite/codegen/typing.hpp>

namespace vexlite::detail {

/// In a reduction's placeholders. `i` is the position among the folded elements.
inline constexpr std::string_view axis_kernel = R"(
#define KEPT VX_MAP_$k_0
#define FOLDED VX_MAP_$k_1
// A buffer of states holds all the values, then all the extras.
#define VALUE_IN(at) ((global const vx_$work*)source + (at))
#define EXTRA_IN(at) ((global const vx_$extra*)(source + source_extras) + (at))

vx_inline void deliver(VX_PARAMETERS, global ulong2* sink, const vx_index sink_extras, const vx_index at,
        const vx_$work value$k, const vx_$extra extra$k) {
#if LEAVES_STATES
    ((global vx_$work*)sink)[at] = value$k;
    ((global vx_$extra*)(sink + sink_extras))[at] = extra$k;
#else
    VX_WRITE(at, $result);
#endif
}

kernel void vx_fixed_group fold_axes(const vx_index length, const vx_index chunk, const vx_index outputs,
        const vx_index row, const vx_index strips, const vx_index tasks, const vx_index blocks,
        const vx_index turns, global const ulong2* source, const vx_index source_extras, global ulong2* sink,
        const vx_index sink_extras, VX_PARAMETERS) {
#if TEAM > 1
    local vx_${work}n group_value[VX_GROUP_SIZE];
    local vx_${extra}n group_extra[VX_GROUP_SIZE];
#endif
    const vx_index group = (vx_index)(vx_get_global_id(0) / VX_GROUP_SIZE);
    const uint item = (uint)(vx_get_global_id(0) % VX_GROUP_SIZE);
    const uint member = ALONG_ROWS ? item % TEAM : item / TEAMS;
    const uint team = ALONG_ROWS ? item / TEAM : item % TEAMS;
    const vx_index part = group / blocks;
    const uint advance = TEAM * (ALONG_ROWS ? VX_WIDTH : 1);
#ifdef FIXED_LENGTH
    const vx_index start = 0, stop = FIXED_LENGTH;
#else
    const vx_index start = part * chunk + member * (ALONG_ROWS ? VX_WIDTH : 1);
    const vx_index stop = length - part * chunk < chunk ? length : (part + 1) * chunk;
#endif
    const vx_index packs_stop = ALONG_ROWS ? stop / VX_WIDTH * VX_WIDTH : stop;

#if VX_GROUP_SIZE > 1
    {
        const vx_index task = group % blocks * TEAMS + team;
#else
    for (vx_index task = group % blocks * turns; task < (group % blocks + 1) * turns && task < tasks; ++task) {
#endif
#if ALONG_ROWS
        const vx_index first_output = task;
        const uint used = 1;
#define COLUMN(s) 0
#else
        const vx_index first_output = task / strips * row;
        const vx_index column = task % strips * (STRIP * VX_WIDTH);
        const uint used = STRIP == 1 || row - column >= STRIP * VX_WIDTH
            ? STRIP : (uint)(row - column + VX_WIDTH - 1) / VX_WIDTH;
        // A row's last pack steps back to end with the row.
#define COLUMN(s) (!RAGGED || column + ((s) + 1) * VX_WIDTH <= row ? column + (s) * VX_WIDTH : row - VX_WIDTH)
#endif
        const uint s = 0;
        const vx_index base = KEPT(first_output);
        vx_${work}n value[STRIP];
        vx_${extra}n extra[STRIP];
        EACH_PACK {
            value[s] = vx_$identity_${work}n;
            extra[s] = vx_$blank_${extra}n;
        }

        vx_index next = task < tasks ? start : packs_stop;
#if !COMBINES && VX_UNROLL > 1
        for (; next + (VX_UNROLL - 1) * advance < packs_stop; next += VX_UNROLL * advance) {
            EACH_PACK {
                vx_index i = next;
                vx_${work}n few = frame${k}n(VX_ARGUMENTS, base + FOLDED(i) + COLUMN(s));
                vx_${extra}n few_extra = EXTRA_OF_PACK;
                vx_unroll for (uint u = 1; u < VX_UNROLL; ++u) {
                    i += advance;
                    const vx_${work}n other = frame${k}n(VX_ARGUMENTS, base + FOLDED(i) + COLUMN(s));
                    merge_few${k}n(&few, &few_extra, other, EXTRA_OF_PACK);
                }
                merge${k}n(&value[s], &extra[s], few, few_extra);
            }
        }
#endif
        for (vx_index i = next; i < packs_stop; i += advance) {
            EACH_PACK {
                const vx_index at = base + FOLDED(i) + COLUMN(s);
#if COMBINES
                merge${k}n(&value[s], &extra[s], *VALUE_IN(at), *EXTRA_IN(at));
#else
                merge${k}n(&value[s], &extra[s], frame${k}n(VX_ARGUMENTS, at), EXTRA_OF_PACK);
#endif
            }
        }

#if TEAM > 1
        for (uint active = TEAM / 2; active > 0; active /= 2) {
            if (member >= active && member < 2 * active) {
                group_value[item] = value[0];
                group_extra[item] = extra[0];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            const uint partner = item + active * (ALONG_ROWS ? 1 : TEAMS);
            if (member < active) merge${k}n(&value[0], &extra[0], group_value[partner], group_extra[partner]);
        }
#endif
        if (member == 0 && task < tasks) {
#if ALONG_ROWS
#if defined(ADD_HALVES) && VX_WIDTH == 8
            vx_$work total = ADD_HALVES(ADD_HALVES(ADD_HALVES(value[0])));
            vx_$extra total_extra = ADD_HALVES(ADD_HALVES(ADD_HALVES(extra[0])));
#else
            vx_$work total = vx_$identity_$work;
            vx_$extra total_extra = vx_$blank_$extra;
#define FOLD_LANE(lane) merge_few$k(&total, &total_extra, vx_lane_${work}n(value[0], lane), vx_lane_${extra}n(extra[0], lane));
            vx_each_lane(FOLD_LANE)
#endif
#if RAGGED
            for (vx_index i = packs_stop; i < stop; ++i) {
                merge$k(&total, &total_extra, frame$k(VX_ARGUMENTS, base + FOLDED(i)), $tag);
            }
#endif
            deliver(VX_ARGUMENTS, sink, sink_extras, part * outputs + task, total, total_extra);
#else
#define DELIVER_LANE(lane) if (!RAGGED || COLUMN(s) + 0x##lane >= column + s * VX_WIDTH) \
    deliver(VX_ARGUMENTS, sink, sink_extras, part * outputs + first_output + COLUMN(s) + 0x##lane, \
            vx_lane_${work}n(value[s], lane), vx_lane_${extra}n(extra[s], lane));
            EACH_PACK { vx_each_lane(DELIVER_LANE) }
#endif
        }
    }
}
)";

constexpr void write_axis_kernel(text_writer& out, node_list nodes, int k) {
    const reduction_emitter reduction(out, nodes);
    reduction.merge_functions(k);
    const bool has_position = extra_type_of(nodes[k]) == type::index;
    const std::string_view extra_of_pack =
        has_position ? "#define EXTRA_OF_PACK (ALONG_ROWS ? vx_positions_indexn(i) : vx_spread_indexn(i))\n"
                     : "#define EXTRA_OF_PACK vx_zero_${extra}n\n";
    // A few values are added plainly, which spares a sum most of its compensation.
    const std::string_view merge_few =
        nodes[k].folds == reducer::sum
            ? "#define merge_few$k$n(value, extra, x, y) "
              "(*(value) = vx_add_$work$n(*(value), x), *(extra) = vx_add_$work$n(*(extra), y))\n"
            : "#define merge_few$k$n merge$k$n\n";
    reduction.fill(merge_few, k, 0, lanes::one);
    reduction.fill(merge_few, k, 0, lanes::pack);
    if (nodes[k].folds == reducer::sum && is_floating(nodes[k].works_on))
        out << "#define ADD_HALVES(x) ((x).lo + (x).hi)\n";
    out << "#if STRIP > 1\n#define EACH_PACK for (uint s = 0; s < used; ++s)\n"
           "#else\n#define EACH_PACK\n#endif\n";
    for (const std::string_view pattern : {extra_of_pack, axis_kernel}) reduction.fill(pattern, k);
}

inline constexpr stage_text axis_reduction_text = {.write_kernels = write_axis_kernel};

template <reducer Folds>
struct axis_reduction_tag {
    static constexpr typed_node typed(operand_types operands) {
        typed_node typed = type_reduction(Folds, operands[0].value);
        if (typed.error != type_error::none) return typed;
        typed.value.kind = node_kind::stage;
        typed.value.stage = &axis_reduction_text;
        return typed;
    }
};

}  // namespace vexlite::detail
