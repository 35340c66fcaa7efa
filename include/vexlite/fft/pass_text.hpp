#pragma once

// The text of one pass as it is put together, and what both kinds of schedule put in it.

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include <vexlite/codegen/text.hpp>
#include <vexlite/fft/butterfly.hpp>
#include <vexlite/fft/pass.hpp>
#include <vexlite/fft/tables.hpp>

namespace vexlite::detail {

VEXLITE_LAZY std::string literal_text(long double value) {
    std::string text;
    text_writer out(text);
    write_literal(out, value);
    return text;
}

/// How a pass is tied to its statement.
struct pass_binding {
    /// The complex type of the transform.
    type element = type::c32;
    /// The frame functions of the input and of the expression between two transforms.
    std::string input_function = {};
    std::string between_function = {};
    /// Whether what is `outside` at the end is the statement's targets, rather than the buffer `sink`.
    bool stores_targets = false;
    /// The pointers through which the pass reads and writes buffers.
    std::string source = "source";
    std::string sink = "sink";
};

struct pass_text {
    const fft_pass& pass;
    const pass_binding& binding;
    const butterfly_texts& butterflies;
    pass_tables<> tables;
    std::string text = {};

    /// `n` while a function of packs is written.
    std::string_view n = {};

    /// $complex and $real stand for the suffixes of the transform's types.
    std::string expand(std::string_view pattern, std::initializer_list<placeholder> values = {}) const {
        const placeholder own[] = {
            {"complex", name_of(binding.element)}, {"real", name_of(real_of(binding.element))}, {"n", n}};
        return expanded(pattern, {values.begin(), values.size()}, own);
    }

    void add(std::string_view pattern, std::initializer_list<placeholder> values = {}) {
        text += expand(pattern, values);
    }

    /// Defines `name(ARGUMENTS, e)` as exp(-2 pi i e / period) for e below `count`. A long table would crowd
    /// out the data from the caches, so it is the product of two short ones.
    void add_root_function(std::string_view name, std::uint64_t count, std::uint64_t period) {
        add("vx_inline vx_$complex $name(PARAMETERS, const vx_index e) {\n", {{"name", name}});
        if (count <= direct_root_limit) {
            add("    return TABLE($start + e);\n}\n\n", {{"start", tables.add_roots(count, 1, period)}});
            return;
        }
        const std::uint64_t fine = std::uint64_t{1} << (std::bit_width(count) / 2);
        const std::size_t fine_start = tables.add_roots(fine, 1, period);
        add("    return vx_multiply_$complex(TABLE($low + e % $fine), TABLE($high + e / $fine));\n}\n\n",
            {{"low", fine_start},
             {"high", tables.add_roots(count / fine + 1, fine, period)},
             {"fine", fine}});
    }

    static constexpr std::uint64_t direct_root_limit = 8193;
};

inline constexpr std::string_view pass_vocabulary = R"(
#define PARAMETERS global const vx_stored_$complex* vx_restrict table, global const uint* vx_restrict order, \
    global const vx_stored_$complex* source, global vx_stored_$sink* sink, VX_PARAMETERS
#define ARGUMENTS table, order, source, sink, VX_ARGUMENTS
#define TABLE(i) vx_load_$complex(table + (i), 1, 0)

typedef vx_$complex$n fft_value;
typedef vx_$real$n fft_real;
#define ADD vx_add_$complex$n
#define SUB vx_subtract_$complex$n
#define MULTIPLY vx_multiply_$complex$n
#define SCALE vx_multiply_real_$complex$n
#define CONJUGATE vx_conj_$complex$n
#define SPREAD vx_spread_$complex$n
#define ZERO vx_zero_$complex$n
#define CONSTANT(exact, high, low) vx_spread_$real$n(vx_literal_$real(exact, high, low))
#define ROTATE(z, re, im) MULTIPLY(z, (fft_value)(re, im))
#define TURN(z) ((fft_value)((z).hi, vx_negate_$real$n((z).lo)))
#define SCALE_ADD(z, k, sum) ((fft_value)(vx_add_$real$n(vx_multiply_$real$n((z).lo, k), (sum).lo), \
                                          vx_add_$real$n(vx_multiply_$real$n((z).hi, k), (sum).hi)))
#define fft1(v)

)";

/// The macros that butterflies use, on values of `width`, and the butterflies of `used` radices.
VEXLITE_LAZY void add_vocabulary(pass_text& out, lanes width, const std::vector<int>& used) {
    const port_form form = out.pass.out.form;
    out.add(pass_vocabulary,
            {{"n", width == lanes::pack ? "n" : ""},
             {"sink", form == port_form::real || form == port_form::pairs ? "$real" : "$complex"}});
    for (std::size_t r = 0; r < radices.size(); ++r) {
        if (std::find(used.begin(), used.end(), radices[r]) != used.end()) out.text += out.butterflies[r];
    }
}

/// What happens to value `j` of a line on chip: ENTER before the transform, LEAVE after it, and in
/// Bluestein's convolution FILTER between the two.
VEXLITE_LAZY void add_line_steps(pass_text& out) {
    const fft_pass& pass = out.pass;
    if (pass.is_bluestein()) {
        const std::size_t chirp = out.tables.add_chirp(pass.length);
        out.add(R"(#define ENTER(z, j) MULTIPLY(z, SPREAD(TABLE($chirp + (j))))
#define FILTER(z, j) CONJUGATE(MULTIPLY(z, SPREAD(TABLE($filter + (j)))))
#define LEAVE(z, j) ENTER(CONJUGATE(z), j)

)",
                {{"chirp", chirp}, {"filter", out.tables.add_filter(pass.length, pass.work_length)}});
    } else {
        out.add("#define ENTER(z, j) (z)\n#define LEAVE(z, j) (z)\n\n");
    }
    if (pass.has_twiddle()) out.add_root_function("twiddle", pass.twiddle_length(), pass.twiddle_length());
    if (!pass.untangles) return;
    out.add(R"(// Turns values k and n - k of the transform of pairs into those of the half spectrum.
vx_inline void untangle(PARAMETERS, const uint k, fft_value* v) {
    const fft_real one_half = CONSTANT($half);
    const fft_value a = SCALE(v[0], one_half), b = SCALE(CONJUGATE(v[1]), one_half);
    const fft_value even = ADD(a, b), difference = SUB(a, b);
    const fft_value odd = MULTIPLY(TURN(difference), SPREAD(TABLE($roots + k)));
    v[0] = ADD(even, odd);
    v[1] = CONJUGATE(SUB(even, odd));
}

)",
            {{"half", literal_text(0.5L)},
             {"roots", out.tables.add_roots(pass.length / 2 + 1, 1, 2 * pass.length)}});
}

/// A pass's kernel, named `transform`, and how to launch it.
struct pass_program {
    std::string text;
    pass_tables<> tables;
    int width = 1;
    std::size_t group_size = 1;
    std::uint64_t groups = 1;
    /// Whether every pack that is loaded, or stored, starts at a multiple of the width.
    bool loads_aligned = false;
    bool stores_aligned = false;
};

}  // namespace vexlite::detail
