#pragma once

// How a statement's operands reach its kernels: as macros in the prelude, and as kernel arguments.

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/codegen/stage_text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/aliasing.hpp>
#include <vexlite/runtime/bound_statement.hpp>
#include <vexlite/runtime/built_kernel.hpp>

namespace vexlite::detail {

/// Half the range of 32 bits, so that an index just past the end does not wrap around.
inline constexpr std::uint64_t short_index_limit = std::uint64_t{1} << 31;

inline bool needs_long_indices(const bound_statement& statement) {
    std::uint64_t largest = statement.size;
    for (const argument& each : statement.arguments) {
        largest = std::max({largest, each.extent, each.memory == nullptr ? 0 : each.memory->size,
                            each.request == nullptr ? 0 : each.size});
    }
    return largest >= short_index_limit;
}

/// Whether node `k` is read in the packs of `frame`, so that its alignment matters to their width.
inline bool follows_packs(const bound_statement& statement, int k, int frame, int width) {
    for (int inner = statement.nodes[k].frame; inner != frame; inner = statement.nodes[inner].frame) {
        if (inner < 0) return frame < 0;
        const argument& own = statement.arguments[inner];
        if (own.request != nullptr &&
            (!own.is_inline || own.request->reads_packs(width) != pack_reading::aligned))
            return false;
    }
    return true;
}

/// Sets each node's `aligned`, given whether packs in the main frame and in the kernels of stages start at
/// multiples of `width`. Returns whether every access of `frame` to memory is one aligned pack.
inline bool trace_alignment(bound_statement& statement, int width, bool main_aligned = true,
                            bool input_aligned = true, int frame = main_frame) {
    const std::uint64_t remainder = static_cast<std::uint64_t>(width) - 1;
    bool all_aligned = true;
    for (int k = length_of(statement.nodes) - 1; k >= 0; --k) {
        const node& n = statement.nodes[k];
        argument& own = statement.arguments[k];
        own.aligned = main_aligned;
        if (n.frame >= 0) {
            const argument& outer = statement.arguments[n.frame];
            own.aligned = outer.request == nullptr || outer.is_inline ? outer.aligned : input_aligned;
            if (outer.is_inline) own.aligned &= outer.request->reads_packs(width) == pack_reading::aligned;
        }
        if (n.kind == node_kind::gather) own.aligned = false;
        if (n.kind == node_kind::reverse || n.kind == node_kind::tile)
            own.aligned &= (own.extent & remainder) == 0;
        if (n.has_buffer() && own.memory != nullptr) {
            own.aligned &= own.memory->is_aligned && own.step == 1 && (own.start & remainder) == 0;
        }
        if (!own.aligned || (own.is_inline && own.request->reads_packs(width) == pack_reading::singly))
            all_aligned &= !follows_packs(statement, k, frame, width);
    }
    return all_aligned;
}

/// Marks the vectors of `frame` that are too large for a CPU's caches. A target that is also read is in them
/// anyway.
inline void choose_streaming(bound_statement& statement, int frame = main_frame) {
    const std::uint64_t size = frame == main_frame ? statement.size : statement.arguments[frame].extent;
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        const node& n = statement.nodes[k];
        if (n.frame != frame) continue;
        statement.arguments[k].streams = is_vector_memory(n) &&
                                         size * bytes_of(n.result) >= statement.home.tuned.streaming_bytes &&
                                         !(n.is_target() && is_read(statement, k));
    }
}

/// Text that calls `hook` on the address of position `i` in each array of `frame`.
inline std::string for_each_address(const bound_statement& statement, int frame, std::string_view hook) {
    std::string text;
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        const node& n = statement.nodes[k];
        if (n.frame != frame || n.kind == node_kind::device_scalar ||
            statement.arguments[k].memory == nullptr)
            continue;
        text +=
            concat(" ", hook, "(VX_BUFFER_", k, " + ",
                   n.kind == node_kind::slice ? concat("start", k, " + VX_STEP_", k, " * ") : "", "(i));");
    }
    return text;
}

/// Appends what `operand_settings` depends on.
inline void append_operand_key(std::string& key, const bound_statement& statement) {
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        const argument& own = statement.arguments[k];
        key += static_cast<char>(2 * own.verdict + own.is_signed);
        if (!statement.nodes[k].has_buffer() && statement.nodes[k].kind != node_kind::tile) continue;
        const int summary =
            own.pointer * 8 + (own.streams ? 4 : 0) + (own.aligned ? 2 : 0) + (own.step == 1 ? 1 : 0);
        key += static_cast<char>(summary & 0xff);
        key += static_cast<char>(summary >> 8);
        if (statement.nodes[k].kind != node_kind::stage) continue;
        key.append({static_cast<char>(own.is_inline), static_cast<char>(own.twin),
                    static_cast<char>(own.twin >> 8)});
        if (own.is_inline) own.request->append_key(key, statement, k);
    }
}

/// With `fixed_periods` the length of a tile is a constant, which makes its remainder cheap.
inline std::string operand_settings(const bound_statement& statement, bool fixed_periods) {
    std::string text;
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        const node& n = statement.nodes[k];
        const argument& own = statement.arguments[k];
        const auto define = [&](std::string_view name, const std::string& value) {
            text += concat("#define VX_", name, "_", k, " ", value, "\n");
        };
        if (n.is_undecided || n.reads_signs) define("SIGNED", concat(own.is_signed));
        if (n.bounds_scalars && compares(n)) define("VERDICT", concat(own.verdict));
        if (n.has_buffer()) define("BUFFER", concat("x", own.pointer));
        if (n.has_buffer() || n.kind == node_kind::tile)
            define("ALIGNED", !own.aligned ? "0" : own.streams ? "2" : "1");
        if (n.kind == node_kind::slice) define("STEP", own.step == 1 ? "1" : concat("step", k));
        if (n.kind == node_kind::tile) {
            define("PERIOD", fixed_periods ? concat("((vx_index)", own.extent, ")") : concat("size", k));
        }
        if (n.kind != node_kind::stage) continue;
        const bool repeats = own.twin >= 0 && statement.nodes[own.twin].frame == n.frame;
        define("INLINE", own.is_inline ? "1" : "0");
        text += concat("#define VX_STAGE_", k, "(computed, loaded) ",
                       repeats         ? concat("t", own.twin)
                       : own.is_inline ? "computed"
                                       : "loaded",
                       "\n");
        if (own.is_inline) text += own.request->settings(statement, k);
    }
    return text;
}

template <std::floating_point Real>
void add_number(built_kernel& kernel, const argument& value, bool with_imaginary_part) {
    Real parts[2] = {static_cast<Real>(value.number.real()), static_cast<Real>(value.number.imag())};
    if (value.holds == argument::held::as_signed)
        parts[0] = static_cast<Real>(static_cast<std::int64_t>(value.integer));
    if (value.holds == argument::held::as_unsigned) parts[0] = static_cast<Real>(value.integer);
    kernel.add(parts, with_imaginary_part ? sizeof parts : sizeof(Real));
}

template <std::unsigned_integral Bits>
void add_bits(built_kernel& kernel, std::uint64_t value) {
    const auto bits = static_cast<Bits>(value);
    kernel.add(&bits, sizeof bits);
}

inline void add_host_value(built_kernel& kernel, const argument& value, type as) {
    if (as == type::boolean)
        return kernel.add_uint(value.integer != 0 || class_of(value.number) != number_class::zero ? 1 : 0);
    if (real_of(as) == type::f32) return add_number<float>(kernel, value, is_complex(as));
    if (real_of(as) == type::f64) return add_number<double>(kernel, value, is_complex(as));
    switch (bytes_of(as)) {
        case 1: return add_bits<std::uint8_t>(kernel, value.integer);
        case 2: return add_bits<std::uint16_t>(kernel, value.integer);
        case 4: return add_bits<std::uint32_t>(kernel, value.integer);
        default: return add_bits<std::uint64_t>(kernel, value.integer);
    }
}

/// Adds the arguments of VX_PARAMETERS, in the order of `emit_parameters`.
inline void set_operands(built_kernel& kernel, const bound_statement& statement, bool long_indices) {
    command_stream& commands = statement.home.commands;
    for (int k = 0; k < length_of(statement.nodes); ++k) {
        const node& n = statement.nodes[k];
        const argument& own = statement.arguments[k];
        if (n.has_buffer()) {
            const bool is_used = own.memory != nullptr && own.memory->size > 0 && own.pointer == k;
            kernel.add(is_used ? own.memory->buffer : commands.unused_buffer());
        }
        if (n.kind == node_kind::slice) {
            kernel.add_index(own.start, long_indices);
            kernel.add_index(own.step, long_indices);
        }
        if (n.kind == node_kind::host_value) add_host_value(kernel, own, n.result);
        if (n.opens_frame() && !n.is_staged()) kernel.add_index(own.extent, long_indices);
        if (n.kind == node_kind::gather)
            kernel.add(commands.faults()), kernel.add_uint(fault_words::first_gather + statement.gather_slot);
        if (n.kind == node_kind::stage) own.request->add_arguments(kernel, statement, k, long_indices);
    }
}

/// Refuses, before a build, a statement that the device cannot run.
inline void check_buildable(const bound_statement& statement) {
    // The kernels' own parameters take at most this.
    std::size_t bytes = 64;
    for (const node& n : statement.nodes) {
        if (is_double(n.result) || is_double(n.used_as)) statement.home.compiler.require_doubles();
        if (n.has_buffer() || n.opens_frame()) bytes += n.kind == node_kind::slice ? 24 : 8;
        if (n.kind == node_kind::gather) bytes += 12;
        if (n.kind == node_kind::stage) bytes += 8 * n.stage->parameters.size();
        if (n.kind == node_kind::host_value) bytes += bytes_of(n.result);
    }
    const device_facts& device = statement.home.device.facts();
    if (bytes > device.max_parameter_bytes) {
        throw size_error(concat("vexlite: the statement's operands need ", bytes,
                                " bytes of kernel arguments and ", device.name, " allows ",
                                device.max_parameter_bytes, "; split the statement"));
    }
}

}  // namespace vexlite::detail
