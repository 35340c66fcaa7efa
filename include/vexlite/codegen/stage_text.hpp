#pragma once

// What a stage, such as a scan or a stencil, adds to a statement's text.

#include <span>
#include <string_view>

#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

/// A kernel parameter. Its type is a stage's pattern, and its name gets the node's number.
struct stage_parameter {
    std::string_view type;
    std::string_view name;
};

constexpr void write_nothing(text_writer& /*out*/, node_list /*nodes*/, int /*k*/) {}

/// One of these for each class of `stage_request`. Both writers may call `frameK` and `frameKn`.
struct stage_text {
    using writer = void (*)(text_writer& out, node_list nodes, int k);

    /// Part of VX_PARAMETERS in all the statement's kernels.
    std::span<const stage_parameter> parameters = {};
    /// Defines `stageK` and `stageKn`, which take (VX_PARAMETERS, const vx_index i), for use inline.
    writer write_functions = write_nothing;
    /// The text for `build_stage_kernel`.
    writer write_kernels = write_nothing;
};

/// Writes a pattern for node `k`. For a node of floats, written for packs, the placeholders are:
///
///   $k  its number     $scalar  float     $type  floatn, or for one element float     $n  n, or nothing
///   $T  vx_$type       $pack    floatn    $work  the type that it works on
constexpr void fill_node(text_writer& out, std::string_view pattern, node_list nodes, int k,
                         lanes width = lanes::one, std::initializer_list<placeholder> more = {}) {
    const placeholder own[] = {
        {"k", k},
        {"n", width == lanes::pack ? "n" : ""},
        {"scalar", name_of(nodes[k].result)},
        {"type", "$scalar$n"},
        {"pack", "${scalar}n"},
        {"T", "vx_$type"},
        {"work", nodes[k].works_on == type::invalid ? "" : name_of(nodes[k].works_on)}};
    out.expand(pattern, own, {more.begin(), more.size()});
}

/// A writer that only fills a pattern.
template <const std::string_view& Pattern>
constexpr void write_pattern(text_writer& out, node_list nodes, int k) {
    fill_node(out, Pattern, nodes, k);
}

constexpr void emit_stage_kernels(text_writer& out, node_list nodes, int k) {
    if (nodes[k].kind == node_kind::stage) nodes[k].stage->write_kernels(out, nodes, k);
}

}  // namespace vexlite::detail
