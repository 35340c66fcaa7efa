#pragma once

// The text of one pass as it is put together, and what both kinds of schedule put in it.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <vexlite/codegen/butterfly.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/fft/pass.hpp>
#include <vexlite/fft/tables.hpp>

namespace vexlite::detail {

struct named_piece {
    std::string_view name;
    text_piece value;
};

/// Replaces each `$name` or `${name}` that `values` has, and leaves the others.
inline std::string substitute(std::string_view pattern, std::initializer_list<named_piece> values) {
    std::string text;
    for (std::size_t at = pattern.find('$'); at != std::string_view::npos; at = pattern.find('$')) {
        std::size_t end = at + 1;
        const std::string_view name = next_word(pattern, end);
        if (pattern[at + 1] == '{') ++end;
        const auto* found = std::find_if(values.begin(), values.end(),
                                         [&](const named_piece& each) { return each.name == name; });
        text += pattern.substr(0, found == values.end() ? end : at);
        if (found != values.end()) found->value.append_to(text);
        pattern.remove_prefix(end);
    }
    return text.append(pattern);
}

inline std::string literal_text(long double value) {
    char letters[96] = {};
    text_writer out(letters);
    write_literal(out, value);
    return letters;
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
    /// Text that asks early for position `i` of the input's arrays, and of those around the last store.
    std::string input_fetches = {};
    std::string target_fetches = {};
};

struct pass_text {
    const fft_pass& pass;
    const pass_binding& binding;
    const butterfly_texts& butterflies;
    pass_tables tables;
    std::string text = {};

    /// Appends `pattern`, in which $C and $R stand for the suffixes of the complex and the real type.
    void add(std::string_view pattern, std::initializer_list<named_piece> values = {}) {
        const auto typed = [&](std::string_view untyped_text) {
            return substitute(untyped_text,
                              {{"C", name_of(binding.element)}, {"R", name_of(real_of(binding.element))}});
        };
        text += typed(substitute(typed(pattern), values));
    }

    /// Defines `name(ARGUMENTS, e)` as exp(-2 pi i e / n) for e below `count`. A long table would crowd out
    /// the data from the caches, so it is the product of two short ones.
    void add_root_function(std::string_view name, std::uint64_t count, std::uint64_t n) {
        add("vx_inline vx_$C $name(PARAMETERS, const vx_index e) {\n", {{"name", name}});
        if (count <= direct_root_limit) {
            add("    return TABLE($start + e);\n}\n\n", {{"start", tables.add_roots(count, 1, n)}});
            return;
        }
        const std::uint64_t fine = std::uint64_t{1} << (std::bit_width(count) / 2);
        const std::size_t fine_start = tables.add_roots(fine, 1, n);
        add("    return vx_multiply_$C(TABLE($low + e % $fine), TABLE($high + e / $fine));\n}\n\n",
            {{"low", fine_start}, {"high", tables.add_roots(count / fine + 1, fine, n)}, {"fine", fine}});
    }

    static constexpr std::uint64_t direct_root_limit = 8193;
};

inline constexpr std::string_view pass_vocabulary = R"(
#define PARAMETERS global const vx_stored_$C* vx_restrict table, global const uint* vx_restrict order, \
    global const vx_stored_$C* source, global vx_stored_$sink* sink, VX_PARAMETERS
#define ARGUMENTS table, order, source, sink, VX_ARGUMENTS
#define TABLE(i) vx_load_$C(table + (i), 1, 0)

typedef vx_$C$n fft_value;
typedef vx_$R$n fft_real;
#define ADD vx_add_$C$n
#define SUB vx_subtract_$C$n
#define MULTIPLY vx_multiply_$C$n
#define SCALE vx_multiply_real_$C$n
#define CONJUGATE vx_conj_$C$n
#define SPREAD vx_spread_$C$n
#define ZERO vx_zero_$C$n
#define CONSTANT(exact, high, low) vx_spread_$R$n(vx_literal_$R(exact, high, low))
#define ROTATE(z, re, im) MULTIPLY(z, (fft_value)(re, im))
#define TURN(z) ((fft_value)((z).hi, vx_negate_$R$n((z).lo)))
#define SCALE_ADD(z, k, sum) ((fft_value)(vx_add_$R$n(vx_multiply_$R$n((z).lo, k), (sum).lo), \
                                          vx_add_$R$n(vx_multiply_$R$n((z).hi, k), (sum).hi)))
#define fft1(v)

)";

/// The macros that butterflies use, on values of `width`, and the butterflies of `used` radices.
inline void add_vocabulary(pass_text& out, lanes width, const std::vector<int>& used) {
    const port_form form = out.pass.out.form;
    out.add(pass_vocabulary, {{"n", width == lanes::pack ? "n" : ""},
                              {"sink", form == port_form::real || form == port_form::pairs ? "$R" : "$C"}});
    for (std::size_t r = 0; r < radices.size(); ++r) {
        if (std::find(used.begin(), used.end(), radices[r]) != used.end()) out.text += out.butterflies[r];
    }
}

/// What happens to value `j` of a line on chip: ENTER before the transform, LEAVE after it, and in
/// Bluestein's convolution FILTER between the two.
inline void add_line_steps(pass_text& out) {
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
    const fft_value even = SCALE(ADD(v[0], CONJUGATE(v[1])), one_half);
    const fft_value difference = SCALE(SUB(v[0], CONJUGATE(v[1])), one_half);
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
    pass_tables tables;
    int width = 1;
    std::size_t group_size = 1;
    std::uint64_t groups = 1;
    /// Whether every pack that is loaded, or stored, starts at a multiple of the width.
    bool loads_aligned = false;
    bool stores_aligned = false;
};

}  // namespace vexlite::detail
