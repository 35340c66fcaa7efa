#pragma once

// The numbers that steer the constant text of a pass, as far as both kinds of kernel share them.

#include <algorithm>
#include <bit>
#include <numbers>
#include <vector>

#include <vexlite/fft/pass.hpp>
#include <vexlite/fft/tables.hpp>

namespace vexlite::detail {

/// What the lanes of a pack in memory are.
enum class pack_direction : std::uint8_t { none, along_line, across_lines };

/// How a kernel reaches one port.
struct port_access {
    pack_direction direction = pack_direction::none;
    /// Whether the lanes are successive positions on the axis.
    bool follows_axis = false;
    /// Whether every pack starts at a multiple of the width.
    bool is_aligned = false;
    /// A pack of two reals is one complex value, so that a pair takes one access.
    bool pair_is_pack = false;
};

VEXLITE_LAZY bool packs_are_aligned(const fft_pass& pass, const port& end, const port_access& access,
                                    int width) {
    const bool is_in_order = end.sequence == port_sequence::plain && end.form <= port_form::pairs;
    if (access.follows_axis && !is_in_order) return false;
    const bool is_across = access.direction == pack_direction::across_lines;
    const std::uint64_t per_position = end.form == port_form::pairs ? 2 : 1;
    std::uint64_t strides = !is_across            ? 0
                            : access.follows_axis ? end.step * end.axis_stride * per_position
                                                  : end.axis_stride;
    for (std::size_t d = is_across ? 1 : 0; d < pass.dimensions.size(); ++d) {
        const line_dimension& each = pass.dimensions[d];
        strides |= pass.stride_of(each, end) * (each.is_on_axis ? per_position : 1);
    }
    return strides % static_cast<std::uint64_t>(width) == 0;
}

/// The macros and tables of a pass's kernel, which is named `transform`, and how to launch it.
VEXLITE_LAZY struct pass_program {
    const fft_pass& pass;
    pass_tables<> tables;
    std::string macros = {};
    std::vector<int> radices = {};
    bool is_in_lanes = false;
    port_access loads = {}, stores = {};
    int width = 1;
    std::size_t group_size = 1;
    std::uint64_t groups = 1;

    void define(std::string_view name, const text_piece& value) {
        macros += concat("#define ", name, " ", value, "\n");
    }
    void define(std::string_view prefix, const text_piece& suffix, const text_piece& value) {
        define(concat(prefix, "_", suffix), value);
    }

    void define_shared() {
        define("IN_LANES", is_in_lanes);
        define("LENGTH", pass.length);
        define("WORK_LENGTH", pass.work_length);
        define("LINE_COUNT", concat(pass.line_count(), "u"));
        define("GROUPS", concat(groups, "u"));
        define("PLANE_ROWS", pass.plane_rows);
        define("DONE_LENGTH", concat(pass.done_length, "u"));
        define("NEXT_LENGTH", pass.next_length);
        define("TRANSFORMS_TWICE", pass.transforms_twice());
        define("TANGLES", pass.tangles);
        define("UNTANGLES", pass.untangles);
        define("INTERLEAVES", pass.interleaves);
        define("HAS_EXPRESSION_BETWEEN", pass.has_expression_between);
        define("BETWEEN_CONJUGATES_BEFORE", pass.before_between.conjugates);
        define("BETWEEN_CONJUGATES_AFTER", pass.out.conjugates);
        define_scale("BETWEEN", pass.before_between.scale);
        define_scale("OUT", pass.out.scale);
        define("IS_SINE", pass.in.is_sine || pass.out.is_sine);
        define("CHIRP_LENGTH", concat(std::max(pass.in.chirp_length, pass.out.chirp_length), "u"));
        define("PADDED_LENGTH", concat(std::max(pass.in.padded_length, pass.out.padded_length), "u"));
        define("BLOCK_HOP", concat(std::max(pass.in.hop, pass.out.hop), "u"));
        define("BLOCK_PITCH", concat(std::max(pass.in.pitch, pass.out.pitch), "u"));
        define_port("IN", pass.in, loads);
        define_port("OUT", pass.out, stores);
        define_sum("NEXT_DIGIT", [](const line_dimension& d) { return d.next_weight; });
        define_sum("DONE_DIGITS", [](const line_dimension& d) { return d.done_weight; });
        define_sum("RESPONSE_START", [](const line_dimension& d) { return d.response_weight; });
        define("RESPONSE_STEP", concat(pass.response_step, "u"));

        if (pass.is_bluestein()) {
            define("CHIRP_TABLE", tables.add_chirp(pass.length));
            define("FILTER_TABLE", tables.add_filter(pass.length, pass.work_length));
        }
        define("TANGLE_TABLE", tables.add_roots(pass.tangles || pass.untangles ? pass.length / 2 + 1 : 0, 1,
                                                2 * pass.length));
        if (pass.has_twiddle()) define_roots("TWIDDLE", pass.twiddle_length(), 1, pass.twiddle_length());
        if (pass.in.form > port_form::pairs)
            define_roots("REAL", pass.in.real_length / 2 + 1, 1, pass.in.real_length);
    }

private:
    static std::string literal_of(double value) {
        std::string text;
        text_writer out(text);
        write_literal(out, value);
        return concat("LITERAL(", text, ")");
    }

    void define_scale(std::string_view name, double scale) {
        define(name, "SCALES", scale != 1);
        define(name, "SCALE", literal_of(scale));
    }

    /// Entry e is exp(-2 pi i (first + e step) / period), for e below `count`.
    void define_roots(std::string_view name, std::uint64_t count, std::uint64_t step, std::uint64_t period,
                      std::uint64_t first = 0) {
        constexpr std::uint64_t direct_limit = 8193;
        const std::uint64_t fine =
            count <= direct_limit ? 0 : std::uint64_t{1} << (std::bit_width(count) / 2);
        const std::size_t low = tables.add_roots(fine == 0 ? count : fine, step, period, first);
        const std::size_t high = fine == 0 ? 0 : tables.add_roots(count / fine + 1, fine * step, period);
        define(name, "ROOTS", concat(low, ", ", high, ", ", fine));
    }

    template <std::invocable<const line_dimension&> Weight>
    void define_sum(std::string_view name, const Weight& weight_of) {
        std::string digits;
        std::uint64_t below = 1;
        for (const line_dimension& each : pass.dimensions) {
            const std::uint64_t extent = &each == &pass.dimensions.back() ? 0 : each.extent;
            if (weight_of(each) != 0)
                digits += concat(" DIGIT(", below, "u, ", extent, "u, ", weight_of(each), "u)");
            below *= each.extent;
        }
        define(name, digits);
    }

    void define_port(std::string_view side, const port& end, const port_access& access) {
        const bool is_in = &end == &pass.in;
        const auto step_of = [&](const line_dimension& d) { return is_in ? d.in_step : d.out_step; };
        define_sum(concat(side, "_OFFSET"),
                   [&](const line_dimension& d) { return d.is_on_axis ? 0 : step_of(d); });
        define_sum(concat(side, "_POSITION"),
                   [&](const line_dimension& d) { return d.is_on_axis ? step_of(d) : 0; });
        define(side, "STRIDE", concat(end.axis_stride, "u"));
        define(side, "STEP", concat(end.step, "u"));
        define(side, "FORM", static_cast<int>(end.form));
        define(side, "CHIRP", static_cast<int>(end.chirp));
        define(side, "SEQUENCE", static_cast<int>(end.sequence));
        define(side, "IS_REAL", end.holds_reals);
        define(side, "CONJUGATES", end.conjugates);
        define(side, "REAL_LENGTH", concat(end.real_length, "u"));
        define(side, "PACKS", static_cast<int>(access.direction));
        define(side, "FOLLOWS_AXIS", access.follows_axis);
        define(side, "IS_ALIGNED", access.is_aligned);
        define(side, "PAIR_IS_PACK", access.pair_is_pack);
        if (end.sequence == port_sequence::plain) return;

        const std::uint64_t n = end.stored_length;
        constexpr double root_of_two = std::numbers::sqrt2;
        define(side, "LENGTH", concat(n, "u"));
        define(side, "LEAD", concat(end.lead, "u"));
        define(side, "END_SCALE", literal_of(!end.scales_ends ? 1 : is_in ? root_of_two : root_of_two / 2));
        if (end.sequence == port_sequence::folded) define_roots(side, n / 2 + 1, 1, 4 * n);
        if (end.sequence == port_sequence::chirp) define_roots(side, 2 * n, 1, 2 * n);
        if (end.sequence == port_sequence::turned)
            define_roots(side, n % 2 == 0 ? n / 2 : n, is_in || n % 2 == 0 ? 4 : 2, 8 * n, is_in ? 0 : 1);
    }
};

}  // namespace vexlite::detail
