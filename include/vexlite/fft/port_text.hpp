#pragma once

// The functions through which a pass meets memory and expressions: `load`, `between` and `store`, each of
// element j of a line. Their versions for packs take elements that are neighbours in memory.

#include <vexlite/fft/pass.hpp>
#include <vexlite/fft/pass_text.hpp>

namespace vexlite::detail {

/// What the lanes of a pack in memory are.
enum class pack_direction : std::uint8_t { none, along_line, across_lines };

VEXLITE_LAZY pack_direction direction_of(const fft_pass& pass, const port& end, int width) {
    if (width == 1 || end.chirp == port_chirp::pad || end.chirp == port_chirp::crop)
        return pack_direction::none;
    if (end.form == port_form::half) return pack_direction::none;
    const auto lanes = static_cast<std::uint64_t>(width);
    // These depend on the position, so their lanes must be successive positions.
    const bool follows_axis = end.form > port_form::half || end.chirp == port_chirp::filter;
    if (!pass.dimensions.empty()) {
        const line_dimension& fastest = pass.dimensions[0];
        if (pass.stride_of(fastest, end) == 1 && fastest.extent >= lanes &&
            (fastest.is_on_axis || !follows_axis)) {
            return pack_direction::across_lines;
        }
    }
    return end.step * end.axis_stride == 1 && pass.length >= lanes ? pack_direction::along_line
                                                                   : pack_direction::none;
}

/// Whether every pack of a port starts at a multiple of `width`.
VEXLITE_LAZY bool packs_are_aligned(const fft_pass& pass, const port& end, pack_direction direction,
                                    int width) {
    if (end.form == port_form::tangled || end.form == port_form::untangled) return false;
    const bool is_across = direction == pack_direction::across_lines;
    const std::uint64_t per_position = end.form == port_form::pairs ? 2 : 1;
    std::uint64_t strides =
        is_across && pass.output_count() > 1 ? end.step * end.axis_stride * per_position : 0;
    for (std::size_t d = is_across ? 1 : 0; d < pass.dimensions.size(); ++d) {
        const line_dimension& each = pass.dimensions[d];
        strides |= pass.stride_of(each, end) * (each.is_on_axis ? per_position : 1);
    }
    return strides % static_cast<std::uint64_t>(width) == 0;
}

/// How a schedule reaches one port.
struct port_access {
    pack_direction direction = pack_direction::none;
    bool is_aligned = false;
    /// A pack of two reals is one complex value, so that a pair takes one access.
    bool pair_is_pack = false;
    /// Whether `before_load` or `before_store` is wanted, which asks the caches for an element.
    bool fetches_early = false;
};

VEXLITE_LAZY class port_emitter {
public:
    port_emitter(pass_text& out, port_access loads, port_access stores)
        : out_(out), pass_(out.pass), loads_(loads), stores_(stores) {}

    void write() {
        add_line_functions();
        add_load_tables();
        add_early_fetches();
        if (pass_.out.chirp == port_chirp::crop) crop_table_ = out_.tables.add_chirp(pass_.out.chirp_length);
        for (const lanes width : {lanes::one, lanes::pack}) {
            out_.n = width == lanes::pack ? "n" : "";
            if (width == lanes::one || loads_.direction != pack_direction::none) add_load();
            if (width == lanes::pack && stores_.direction == pack_direction::none) continue;
            if (pass_.has_expression_between) add_between();
            add_store();
        }
    }

private:
    bool is_pack() const { return !out_.n.empty(); }
    bool writes_targets() const { return pass_.out.buffer == outside && out_.binding.stores_targets; }

    void add(std::string_view pattern, std::initializer_list<placeholder> values = {}) {
        out_.add(pattern, values);
    }

    void add_line_functions() {
        const auto add_sum = [&](std::string_view name, const auto& weight_of) {
            std::string sum = "0";
            std::uint64_t below = 1;
            for (const line_dimension& each : pass_.dimensions) {
                const std::string wrap =
                    &each == &pass_.dimensions.back() ? "" : concat(" % ", each.extent, "u");
                if (weight_of(each) != 0)
                    sum += concat(" + line / ", below, "u", wrap, " * ", weight_of(each), "u");
                below *= each.extent;
            }
            add("vx_inline vx_index $name(const vx_index line) { return $sum; }\n",
                {{"name", name}, {"sum", sum}});
        };
        add_sum("in_offset", [](const line_dimension& d) { return d.is_on_axis ? 0 : d.in_step; });
        add_sum("in_position", [](const line_dimension& d) { return d.is_on_axis ? d.in_step : 0; });
        add_sum("out_offset", [](const line_dimension& d) { return d.is_on_axis ? 0 : d.out_step; });
        add_sum("out_position", [](const line_dimension& d) { return d.is_on_axis ? d.out_step : 0; });
        add_sum("next_digit", [](const line_dimension& d) { return d.next_weight; });
        add_sum("done_digits", [](const line_dimension& d) { return d.done_weight; });
        add("\n");
    }

    void add_load_tables() {
        const port& in = pass_.in;
        if (in.chirp == port_chirp::pad) load_table_ = out_.tables.add_chirp(in.chirp_length);
        if (in.chirp == port_chirp::filter)
            load_table_ = out_.tables.add_filter(in.chirp_length, in.padded_length);
        if (in.form == port_form::tangled || in.form == port_form::untangled) {
            out_.add_root_function("real_root", in.real_length / 2 + 1, in.real_length);
        }
    }

    std::string read(std::string_view position, bool as_pack) const {
        const std::string index = concat("offset + (", position, ") * ", pass_.in.axis_stride, "u");
        const std::string_view n = as_pack ? "n" : "";
        if (pass_.in.buffer == outside)
            return concat(out_.binding.input_function, n, "(VX_ARGUMENTS, ", index, ")");
        return concat("vx_load_${complex}", n, "(", out_.binding.source, " + (", index, "), 1, ",
                      loads_.is_aligned ? 1 : 0, ")");
    }

    std::string write(std::string_view position, std::string_view value, std::string_view suffix,
                      bool as_pack) const {
        const std::string index = concat("offset + (", position, ") * ", pass_.out.axis_stride, "u");
        const std::string_view n = as_pack ? "n" : "";
        if (writes_targets()) {
            return concat("    fused_store", n, "(VX_ARGUMENTS, ", index, ", ", value, ");\n");
        }
        const int alignment = stores_.is_aligned ? 1 : 0;
        return concat("    vx_store_${", suffix, "}", n, "(", out_.binding.sink, " + (", index, "), 1, ",
                      alignment, ", ", value, ");\n");
    }

    void begin_function(std::string_view head, std::string_view side, const port& end,
                        std::string_view value) {
        add(R"(vx_inline $head$n(PARAMETERS, const vx_index line, const vx_index j$value) {
    const vx_index offset = ${side}_offset(line);
    const vx_index p = ${side}_position(line) + j * ${step}u;
)",
            {{"head", head}, {"value", value}, {"side", side}, {"step", end.step}});
    }

    void add_early_fetch(std::string_view head, std::string_view side, const port& end,
                         const std::string& fetches) {
        begin_function(head, side, end, "");
        add("    const vx_index i = offset + p * ${stride}u;\n   $fetches\n}\n\n",
            {{"stride", end.axis_stride}, {"fetches", fetches}});
    }

    void add_early_fetches() {
        const pass_binding& binding = out_.binding;
        const auto of_buffer = [](const std::string& pointer) {
            return concat(" vx_fetch_early(", pointer, " + i);");
        };
        if (loads_.fetches_early) {
            add_early_fetch("void before_load", "in", pass_.in,
                            pass_.in.buffer == outside ? " VX_FETCH_INPUT(i)" : of_buffer(binding.source));
        }
        if (stores_.fetches_early) {
            add_early_fetch("void before_store", "out", pass_.out,
                            writes_targets() ? " VX_FETCH_TARGETS(i)" : of_buffer(binding.sink));
        }
    }

    /// Positions p and N / 2 - p of a half spectrum hold positions p of the spectra of the even and of the
    /// odd samples, and the other way round.
    void add_mirrored_load() {
        const bool tangles = pass_.in.form == port_form::tangled;
        const std::uint64_t last = pass_.in.real_length / 2;
        if (is_pack()) {
            add(R"(#define SINGLE(lane) singles[0x##lane]
    vx_$complex singles[VX_WIDTH];
    if (p == 0 || p + VX_WIDTH > $last) {
        for (uint k = 0; k < VX_WIDTH; ++k) singles[k] = load(ARGUMENTS, $neighbour);
        return vx_lanes_${complex}n(SINGLE);
    }
    for (uint k = 0; k < VX_WIDTH; ++k) singles[k] = real_root(ARGUMENTS, p + k);
    const vx_${complex}n root = vx_lanes_${complex}n(SINGLE);
    vx_${complex}n a = $own;
    vx_${complex}n b = vx_conj_${complex}n(vx_reverse_${complex}n($mirror));
)",
                {{"last", last},
                 {"neighbour",
                  loads_.direction == pack_direction::along_line ? "line, j + k" : "line + k, j"},
                 {"own", read("p", true)},
                 {"mirror", read(concat("vx_guarded_index(", last, " - (VX_WIDTH - 1) - p)"), true)}});
        } else {
            add("    const vx_$complex root = real_root(ARGUMENTS, p);\n    vx_$complex a = $own;\n    "
                "vx_$complex b = "
                "vx_conj_$complex($mirror);\n",
                {{"own", read(tangles ? "p" : concat("p == ", last, " ? 0 : p"), false)},
                 {"mirror",
                  read(concat(tangles ? "" : "p == 0 ? 0 : ", "vx_guarded_index(", last, " - p)"), false)}});
            // As in NumPy, the imaginary parts of the first and last values are ignored.
            if (tangles) add("    if (p == 0) a.hi = b.hi = vx_zero_$real;\n");
        }
        // Halved before they are added, or results above half the largest value would overflow.
        if (!tangles) add_scaling(0.5L, "a");
        if (!tangles) add_scaling(0.5L, "b");
        add(R"(    const vx_$complex$n odd = vx_multiply_$complex$n(vx_subtract_$complex$n(a, b), $root);
    vx_$complex$n z = vx_${join}_$complex$n(vx_add_$complex$n(a, b), (vx_$complex$n)(odd.hi, vx_negate_$real$n(odd.lo)));
)",
            {{"root", tangles ? "vx_conj_$complex$n(root)" : "root"},
             {"join", tangles ? "subtract" : "add"}});
        if (!tangles && !is_pack()) add("    if (p == $last) z.hi = vx_zero_$real;\n", {{"last", last}});
    }

    std::string loaded_value() const {
        const std::uint64_t length = pass_.in.real_length;
        switch (pass_.in.form) {
            case port_form::real:
                return concat("(vx_$complex$n)(", read("p", is_pack()), ", vx_zero_$real$n)");
            case port_form::half:
                return read(concat("2 * p > ", length, " ? vx_guarded_index(", length, " - p) : p"), false);
            case port_form::pairs:
                if (is_pack()) {
                    return concat("vx_split_${complex}n((vx_${complex}n)(", read("2 * p", true), ", ",
                                  read("2 * p + VX_WIDTH", true), "))");
                }
                if (loads_.pair_is_pack) return read("2 * p", true);
                return concat("(vx_$complex)(", read("2 * p", false), ", ", read("2 * p + 1", false), ")");
            default: return read("p", is_pack());
        }
    }

    void add_conjugation(bool is_wanted) {
        if (is_wanted) add("    z = vx_conj_$complex$n(z);\n");
    }

    void add_scaling(long double scale, std::string_view value = "z") {
        if (scale == 1) return;
        add("    $z = vx_multiply_real_$complex$n($z, vx_spread_$real$n(vx_literal_$real($scale)));\n",
            {{"z", value}, {"scale", literal_text(scale)}});
    }

    void add_table_factor(std::size_t start) {
        add("    z = vx_multiply_$complex$n(z, vx_load_$complex$n(table + ($start + p), 1, 0));\n",
            {{"start", start}});
    }

    void add_load() {
        const port& in = pass_.in;
        begin_function("vx_$complex$n load", "in", in, "");
        if (in.chirp == port_chirp::pad)
            add("    if (p >= $length) return vx_zero_$complex;\n", {{"length", in.chirp_length}});
        if (in.form == port_form::tangled || in.form == port_form::untangled) {
            add_mirrored_load();
        } else {
            add("    vx_$complex$n z = $value;\n", {{"value", loaded_value()}});
        }
        if (in.form == port_form::half) {
            add("    if (2 * p > $length) z = vx_conj_$complex(z);\n    if (p == 0) z.hi = vx_zero_$real;\n",
                {{"length", in.real_length}});
        }
        add_conjugation(in.conjugates);
        if (in.chirp != port_chirp::none) add_table_factor(load_table_);
        add_conjugation(in.chirp == port_chirp::filter);
        add("    return z;\n}\n\n");
    }

    void add_between() {
        begin_function("vx_$complex$n between", "out", pass_.out, ", vx_$complex$n z");
        add_conjugation(pass_.before_between.conjugates);
        add_scaling(pass_.before_between.scale);
        add("    z = $function$n(VX_ARGUMENTS, offset + p * ${stride}u, z);\n",
            {{"function", out_.binding.between_function}, {"stride", pass_.out.axis_stride}});
        add_conjugation(pass_.conjugates_after_between);
        add("    return z;\n}\n\n");
    }

    std::string stored_value() const {
        if (pass_.out.form == port_form::real) return write("p", "z.lo", "real", is_pack());
        if (pass_.out.form != port_form::pairs) return write("p", "z", "complex", is_pack());
        if (is_pack()) {
            return concat("    z = vx_interleave_${complex}n(z);\n", write("2 * p", "z.lo", "real", true),
                          write("2 * p + VX_WIDTH", "z.hi", "real", true));
        }
        if (stores_.pair_is_pack) return write("2 * p", "z", "real", true);
        return concat(write("2 * p", "z.lo", "real", false), write("2 * p + 1", "z.hi", "real", false));
    }

    void add_store() {
        const port& out = pass_.out;
        begin_function("void store", "out", out, ", vx_$complex$n z");
        if (out.form == port_form::half)
            add("    if (2 * p > $length) return;\n", {{"length", out.real_length}});
        if (out.chirp == port_chirp::crop) {
            add("    if (p >= $length) return;\n", {{"length", out.chirp_length}});
            add_conjugation(true);
            add_table_factor(crop_table_);
        }
        add_conjugation(out.conjugates);
        add_scaling(out.scale);
        // Bluestein's convolution leaves a rounding error where frequency 0 has no imaginary part.
        if (out.form == port_form::half) add("    if (p == 0) z.hi = vx_zero_$real;\n");
        add(stored_value());
        add("}\n\n");
    }

    pass_text& out_;
    const fft_pass& pass_;
    port_access loads_;
    port_access stores_;

    std::size_t load_table_ = 0;
    std::size_t crop_table_ = 0;
};

}  // namespace vexlite::detail
