#pragma once

// A statement's whole text: users' functions, frame functions, then the kernels.
//
// One loop serves both kinds of device. On a GPU, items and groups take packs in turn, which makes coalesced
// accesses with VX_UNROLL of them in flight. On a CPU a group is one item, which streams through a chunk.

#include <utility>

#include <vexlite/codegen/emit_reductions.hpp>
#include <vexlite/codegen/emit_values.hpp>
#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

/// Writes each function once, after those that it calls.
constexpr void emit_function(text_writer& out, const function_text& function, std::string_view* defined) {
    int at = 0;
    while (!defined[at].empty() && defined[at] != function.name) ++at;
    if (!std::exchange(defined[at], function.name).empty()) return;
    for (std::size_t i = 0; i < function.callee_count; ++i) emit_function(out, *function.callees[i], defined);
    out << function.definition;
}

constexpr void emit_functions(text_writer& out, node_list nodes) {
    std::string_view defined[512];
    for (const node& n : nodes) {
        if (n.kind == node_kind::call) emit_function(out, *n.function, defined);
    }
    emit_frames(out, nodes);
}

/// The values of a long statement's main frame, for one element and for packs. Compilers limit the steps of
/// each constant, so those are written beforehand, in parts.
using written_values = std::array<std::span<const std::string_view>, 2>;

inline constexpr int nodes_per_part = 256;

constexpr value_emitter main_emitter(text_writer& out, node_list nodes, lanes width) {
    return {out, nodes, width, width == lanes::pack ? "            " : "        "};
}

constexpr void emit_main_values(text_writer& out, node_list nodes, lanes width,
                                const written_values& written) {
    for (const std::string_view part : written[static_cast<int>(width)]) out << part;
    if (written[0].empty()) main_emitter(out, nodes, width).values(main_frame);
}

/// A piece of the loop over flat positions. A statement with index maps may go through tiles or rows instead,
/// for which the prelude defines every `macro`.
constexpr void emit_piece(text_writer& out, node_list nodes, std::string_view macro, std::string_view flat) {
    if (!has_maps(nodes) || has_final_frame(nodes)) return void(out << flat);
    out << "#ifdef VX_OPEN_PACKS\n    " << macro << "\n#else\n" << flat << "#endif\n";
}

/// All of an iteration's packs are computed before any is stored, which lets their loads overlap.
constexpr void emit_pack_loop(text_writer& out, node_list nodes, const written_values& written) {
    value_emitter emit = main_emitter(out, nodes, lanes::pack);
    const auto consumes = [&](int k) {
        return nodes[k].kind == node_kind::reduce || (nodes[k].is_target() && nodes[k].frame == main_frame);
    };
    emit_piece(out, nodes, "VX_OPEN_PACKS", R"(    const vx_index packs = n / VX_WIDTH;
    const vx_index stride = (VX_GROUP_SIZE > 1 ? groups : 1) * (VX_UNROLL * VX_GROUP_SIZE);
    vx_index pack = group * (VX_GROUP_SIZE > 1 ? 1 : iterations) * (VX_UNROLL * VX_GROUP_SIZE) + member;
    for (vx_index iteration = 0; iteration < iterations && pack < packs; ++iteration, pack += stride) {
)");
    for (int k = 0; k < length_of(nodes); ++k) {
        if (!consumes(k)) continue;
        out << "        " << spelled{nodes[k - 1].used_as, lanes::pack} << " result" << k << "[VX_UNROLL];\n";
    }
    out << "        vx_unroll for (uint u = 0; u < VX_UNROLL; ++u) {\n";
    emit_piece(
        out, nodes, "VX_READ_AT",
        R"(            // Past the end an item repeats its first pack, so that no branch parts the loads.
            const vx_index i = (pack + u * VX_GROUP_SIZE < packs ? pack + u * VX_GROUP_SIZE : pack) * VX_WIDTH;
)");
    emit_main_values(out, nodes, lanes::pack, written);
    for (int k = 0; k < length_of(nodes); ++k) {
        if (!consumes(k)) continue;
        out << "            result" << k << "[u] = ";
        emit.use(k - 1);
        out << ";\n";
    }
    out << "        }\n        vx_unroll for (uint u = 0; u < VX_UNROLL; ++u) {\n";
    emit_piece(out, nodes, "VX_WRITE_AT", R"(            if (pack + u * VX_GROUP_SIZE >= packs) continue;
            const vx_index i = (pack + u * VX_GROUP_SIZE) * VX_WIDTH;
)");
    for (int k = 0; k < length_of(nodes); ++k) {
        if (consumes(k) && nodes[k].is_target()) emit.store(k, [&] { out << "result" << k << "[u]"; });
    }
    reduction_emitter(out, nodes)
        .each("            merge${k}n(&value${k}n, &extra${k}n, result$k[u], $tag);\n", lanes::pack);
    out << "        }\n";
    emit_piece(out, nodes, "VX_CLOSE_PACKS", "        if (VX_IS_ONE_ITERATION) break;\n    }\n");
}

constexpr void emit_tail_loop(text_writer& out, node_list nodes, const written_values& written) {
    value_emitter emit = main_emitter(out, nodes, lanes::one);
    out << "#if VX_WIDTH > 1 || VX_HAS_EDGES\n";
    emit_piece(
        out, nodes, "VX_OPEN_ELEMENTS",
        "    for (vx_index i = packs * VX_WIDTH + member; group == 0 && i < n; i += VX_GROUP_SIZE) {\n");
    emit_main_values(out, nodes, lanes::one, written);
    emit.stores(main_frame);
    for (int k = 0; k < length_of(nodes); ++k) {
        if (nodes[k].kind != node_kind::reduce) continue;
        out << "        merge" << k << "(&value" << k << ", &extra" << k << ", ";
        emit.use(k - 1);
        reduction_emitter(out, nodes).fill(", $tag);\n", k);
    }
    out << "    }\n#endif\n";
    emit_piece(out, nodes, "VX_CLOSE", "");
}

constexpr void emit_kernels(text_writer& out, node_list nodes, const written_values& written = {}) {
    constexpr std::string_view identify =
        R"(    const vx_index group = (vx_index)(vx_get_global_id(0) / VX_GROUP_SIZE);
    const uint member = (uint)(vx_get_global_id(0) % VX_GROUP_SIZE);
)";
    if (!has_final_frame(nodes)) {
        out << "kernel void vx_fixed_group evaluate(const vx_index n, const vx_index iterations,\n"
               "        const vx_index groups, VX_INPUTS) {\n"
            << identify;
        emit_pack_loop(out, nodes, written);
        emit_tail_loop(out, nodes, written);
        out << "}\n";
        return;
    }

    reduction_emitter reductions(out, nodes);
    const auto begin_kernel = [&](std::string_view name) {
        out << "kernel void vx_fixed_group " << name
            << "(const vx_index n, const vx_index iterations, const vx_index groups,\n"
               "        global uint4* partials, const vx_index from, const vx_index to, global uint* "
               "arrivals,\n"
               "        VX_PARAMETERS) {\n";
        reductions.declare_group_state();
        out << identify;
        reductions.start(lanes::one);
    };
    reductions.merge_functions();
    out << "#define PARTIAL(group, reduction, field) (partials + ((group) * " << reduction_count(nodes)
        << " + reduction) * 2 + field)\n\n";

    begin_kernel("evaluate");
    reductions.start(lanes::pack);
    emit_pack_loop(out, nodes, written);
    reductions.fold_lanes();
    emit_tail_loop(out, nodes, written);
    reductions.fold_group_into_partial();
    reductions.combine_in_last_group();
    reductions.store_scalars();
    out << "}\n\n#ifndef VX_ARRIVE\n";

    begin_kernel("combine");
    out << R"(    vx_index at = group * iterations * VX_GROUP_SIZE + member;
    for (vx_index iteration = 0; iteration < iterations && at < n; ++iteration, at += VX_GROUP_SIZE) {
)";
    reductions.merge_partial();
    out << "    }\n";
    reductions.fold_group_into_partial();
    out << "    if (groups > 1) return;\n";
    reductions.store_scalars();
    out << "}\n#endif\n";
}

}  // namespace vexlite::detail
