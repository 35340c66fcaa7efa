#pragma once

// The text that computes each node, and the functions that evaluate a frame at a position.
// Node k is held in `tk`. The prelude defines VX_VALUE_k(x) as x, or as an earlier node of the same value.

#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/signs.hpp>
#include <vexlite/codegen/stage.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

/// Writes the statements of one frame, for one element or for a pack.
class value_emitter {
public:
    constexpr value_emitter(text_writer& out, node_list nodes, lanes width, std::string_view indent)
        : out_(out), nodes_(nodes), width_(width), indent_(indent) {}

    /// Defines every value of `frame` at position `i`. Node `supplied` is taken from the variable `fused`.
    constexpr void values(int frame, int branch = 0, int supplied = -1, int first = 0, int end = 1 << 30) {
        for (int k = frame < 0 ? first : nodes_[frame].first;
             k < std::min(frame < 0 ? length_of(nodes_) : frame, end); ++k) {
            const node& n = nodes_[k];
            if (n.frame != frame || n.branch != branch || n.is_target() || n.kind == node_kind::pointer)
                continue;
            if (n.kind == node_kind::call || n.kind == node_kind::gather) lane_macro(k);
            out_ << indent_ << "const " << spelled{n.result, width_} << " t" << k << " = VX_VALUE_" << k
                 << width_ << '(';
            k == supplied ? void(out_ << "fused") : value(k);
            out_ << ");\n";
        }
    }

    /// Node `k`, converted for its user.
    constexpr void use(int k, std::string_view conversion = {}) {
        const node& n = nodes_[k];
        const auto convert = [&](type from) {
            out_ << "vx_" << (conversion.empty() ? "to_" : conversion)
                 << (conversion.empty() ? name_of(n.used_as) : "") << '_' << name_of(from) << width_ << '(';
            begin_conversion(from, n.result);
            out_ << 't' << k << "))";
        };
        const bool widens = !is_integer(n.used_as) || bytes_of(n.used_as) > bytes_of(n.result);
        if (n.is_undecided && (widens || !conversion.empty())) return both_ways(k, n.result, convert);
        n.used_as == n.result&& conversion.empty() ? void(out_ << 't' << k) : convert(n.result);
    }

    /// Stores what `write_value` writes into target `k`. The prelude defines VX_STORE_k for one with a map.
    template <std::invocable Write>
    constexpr void store(int k, const Write& write_value) {
        const bool may_have_map = nodes_[k].is_vector() && has_maps(nodes_);
        if (may_have_map) {
            out_ << "#ifdef VX_STORE_" << k << '\n' << indent_ << "VX_STORE_" << k << width_ << '(';
            write_value();
            out_ << ");\n#else\n";
        }
        out_ << indent_;
        access("store", k, width_);
        out_ << ", ";
        write_value();
        out_ << std::string_view(may_have_map ? ");\n#endif\n" : ");\n");
    }

    /// Stores the value of each target of `frame`.
    constexpr void stores(int frame) {
        for (int k = 0; k < length_of(nodes_); ++k) {
            if (nodes_[k].is_target() && nodes_[k].frame == frame) store(k, [&] { use(k - 1); });
        }
    }

private:
    constexpr void access(std::string_view how, int k, lanes width) {
        const node& n = nodes_[k];
        out_ << hook_name{how, n.result, width} << "(VX_BUFFER_" << k;
        if (n.kind == node_kind::device_scalar) {
            out_ << ", 1, 0";
        } else if (n.kind == node_kind::slice) {
            out_ << " + (VX_START_" << k << " + i * VX_STEP_" << k << "), VX_STEP_" << k << ", VX_ALIGNED_"
                 << k;
        } else {
            out_ << " + i, 1, VX_ALIGNED_" << k;
        }
    }

    constexpr hook_name hook(std::string_view name, type t) const { return {name, t, width_}; }

    constexpr void begin_conversion(type to, type from) {
        if (to != from) out_ << "vx_to_" << name_of(to) << '_' << name_of(from) << width_;
        out_ << '(';
    }

    /// Calls `write` for the signed and the unsigned type of this size, between which VX_SIGNED_k chooses.
    template <std::invocable<type> Write>
    constexpr void both_ways(int k, type integer, const Write& write) {
        out_ << "(VX_SIGNED_" << k << " ? ";
        write(integer_of(bytes_of(integer), true));
        out_ << " : ";
        write(integer_of(bytes_of(integer), false));
        out_ << ')';
    }

    constexpr void call_hook(int k, type on) {
        const node& n = nodes_[k];
        begin_conversion(n.result, n.reads_signs && !compares(n) ? on : n.result);
        out_ << hook(n.name, on) << '(';
        for (int which = 0; which < n.arity; ++which) {
            const int operand = operand_of(nodes_, k, which);
            if (which > 0) out_ << ", ";
            begin_conversion(on, n.works_on);
            const bool narrows =
                n.typing == rule::real_and_int && which == 1 && nodes_[operand].used_as != type::i32;
            use(operand, narrows ? "narrowed" : "");
            out_ << ')';
        }
        out_ << "))";
    }

    constexpr void value(int k) {
        const node& n = nodes_[k];
        switch (n.kind) {
            case node_kind::array:
            case node_kind::slice:

                access("load", k, width_);
                out_ << ')';
                break;
            case node_kind::stage:
                out_ << "VX_STAGE_" << k << "(stage" << k << width_ << "(VX_ARGUMENTS, i), ";
                access("load", k, width_);
                out_ << "))";
                break;
            case node_kind::device_scalar:
                out_ << hook("spread", n.result) << '(';
                access("load", k, lanes::one);
                out_ << "))";
                break;
            case node_kind::host_value:
                out_ << hook("argument", n.result) << "(VX_NUMBER_" << k << ')';
                break;
            case node_kind::position:
                out_ << hook("to_long", type::index) << '(' << hook("positions", type::index) << "(i))";
                break;
            case node_kind::operation: apply(k); break;
            case node_kind::cast: use(k - 1); break;
            case node_kind::call:
            case node_kind::gather: out_ << hook("lanes", n.result) << "(LANE_" << k << width_ << ')'; break;
            case node_kind::declaration: out_ << 't' << k - 1; break;
            case node_kind::name: out_ << "named_earlier"; break;
            case node_kind::parameter: out_ << n.name; break;
            case node_kind::pointer: break;
            case node_kind::reduce: out_ << "folded" << k; break;
        }
    }

    constexpr void apply(int k) {
        const node& n = nodes_[k];
        if (n.bounds_scalars && compares(n)) {
            out_ << "VX_VERDICT_" << k << " ? " << hook("spread", type::boolean) << "(vx_" << n.name
                 << "_int(0, VX_VERDICT_" << k << ")) : ";
        }
        if (n.reads_signs) {
            both_ways(k, n.works_on, [&](type on) { call_hook(k, on); });
        } else if (n.infix.empty()) {
            call_hook(k, n.works_on);
        } else if (n.arity == 1) {
            out_ << n.infix;
            use(k - 1);
        } else {
            use(operand_of(nodes_, k, 0));
            out_ << ' ' << n.infix << ' ';
            use(k - 1);
        }
    }

    /// Users' functions and gathers take single elements, so a pack calls them lane by lane.
    constexpr void lane_macro(int k) {
        const node& n = nodes_[k];
        const bool is_gather = n.kind == node_kind::gather;
        out_ << "#undef LANE_" << k << width_ << "\n#define LANE_" << k << width_ << "(lane) ";
        if (is_gather) {
            out_ << "gather" << k << "(VX_ARGUMENTS";
        } else {
            out_ << n.function->name << '(';
        }
        for (int which = is_gather ? 1 : 0; which < n.arity; ++which) {
            const int operand = operand_of(nodes_, k, which);
            if (which > 0) out_ << ", ";
            if (nodes_[operand].kind == node_kind::pointer) {
                out_ << "VX_BUFFER_" << operand - 1;
                continue;
            }
            out_ << hook("lane", nodes_[operand].used_as) << '(';
            use(operand);
            out_ << ", lane)";
        }
        out_ << ")\n";
    }

    text_writer& out_;
    node_list nodes_;
    lanes width_;
    std::string_view indent_;
};

/// Writes `frameK`, or with a supplied node `fusedK`. For the main frame, `fused_store`.
constexpr void emit_frame_function(text_writer& out, node_list nodes, int frame, int branch, lanes width,
                                   int supplied) {
    value_emitter emit(out, nodes, width, "    ");
    const int root = frame == main_frame ? -1 : operand_of(nodes, frame, branch);
    if (frame == main_frame) {
        out << "vx_inline void fused_store";
    } else {
        out << "vx_inline " << spelled{nodes[root].used_as, width}
            << std::string_view(supplied < 0 ? " frame" : " fused") << frame;
    }
    if (branch > 0) out << '_' << branch;
    out << width << "(VX_PARAMETERS, const vx_index i";
    if (supplied >= 0) out << ", const " << spelled{nodes[supplied].result, width} << " fused";
    if (frame >= 0 && nodes[frame].kind == node_kind::stage &&
        nodes[frame].stage->combining_operand == branch) {
        const spelled value = {nodes[frame].result, width};
        out << ", const " << value << " left, const " << value << " right";
    }
    out << ") {\n";
    emit.values(frame, branch, supplied);
    if (frame == main_frame) {
        emit.stores(frame);
    } else {
        out << "    return ";
        emit.use(root);
        out << ";\n";
    }
    out << "}\n\n";
}

inline constexpr std::string_view gather_pattern =
    R"(vx_inline $T gather$k(VX_PARAMETERS, const vx_ulong position) {
    if (vx_less_ulong(position, vx_to_ulong_index(size$k)))
        return frame$k(VX_ARGUMENTS, vx_guarded_index(vx_to_index_ulong(position)));
    fault$k[slot$k] = 1;
    return vx_zero_$scalar;
}

)";

/// Writes the functions of every frame, inner frames first, and those that stages fuse with.
constexpr void emit_frames(text_writer& out, node_list nodes) {
    const auto emit_fused = [&](int frame) {
        const int fused = fusable_stage(nodes, frame);
        for (const lanes width : {lanes::one, lanes::pack}) {
            if (fused >= 0) emit_frame_function(out, nodes, frame, 0, width, fused);
        }
    };
    for (int k = 0; k < length_of(nodes); ++k) {
        const node& n = nodes[k];
        if (n.kind == node_kind::gather) {
            emit_frame_function(out, nodes, k, 0, lanes::one, -1);
            fill_node(out, gather_pattern, nodes, k);
        }
        if (n.kind != node_kind::stage) continue;
        for (int branch = 0; branch < n.arity; ++branch) {
            for (const lanes width : {lanes::one, lanes::pack})
                emit_frame_function(out, nodes, k, branch, width, -1);
        }
        out << "#if VX_INLINE_" << k << '\n';
        n.stage->write_functions.value_or(write_nothing)(out, nodes, k);
        out << "#endif\n\n";
        emit_fused(k);
    }
    if (fusable_stage(nodes, main_frame) < 0) return;
    out << "#ifndef VX_OPEN_PACKS\n";
    emit_fused(main_frame);
    out << "#endif\n\n";
}

constexpr void emit_stage_kernels(text_writer& out, node_list nodes, int k) {
    if (nodes[k].kind == node_kind::stage) nodes[k].stage->write_kernels(out, nodes, k);
}

}  // namespace vexlite::detail
