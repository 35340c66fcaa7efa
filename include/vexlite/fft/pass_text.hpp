#pragma once

// The text of a pass is a constant. A statement adds the names of its types and functions, and the run time
// only numbers: see pass_numbers.hpp.

#include <utility>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/fft/butterfly.hpp>
#include <vexlite/fft/group_text.hpp>
#include <vexlite/fft/lane_text.hpp>
#include <vexlite/fft/port_text.hpp>
#include <vexlite/fft/sequence_text.hpp>

namespace vexlite::detail {

/// Hooks are found by their whole names, so each is spelled out for the stage's types.
constexpr void write_pass_vocabulary(text_writer& out, node_list nodes, int k) {
    const std::string_view real = name_of(real_of(nodes[k].works_on));
    const int inner = fusable_stage(nodes, k);
    for (const lanes width : {lanes::one, lanes::pack}) {
        fill_node(
            out, R"(#define COMPLEX$w vx_$work$n
#define REAL$w vx_$real$n
#define ADD$w vx_add_$work$n
#define SUB$w vx_subtract_$work$n
#define MULTIPLY$w vx_multiply_$work$n
#define SCALE$w vx_multiply_real_$work$n
#define CONJUGATE$w vx_conj_$work$n
#define TURN$w vx_turned_$work$n
#define SPREAD$w vx_spread_$work$n
#define ZERO$w vx_zero_$work$n
#define LOAD$w vx_load_$work$n
#define STORE$w vx_store_$work$n
#define ADD_REAL$w vx_add_$real$n
#define MULTIPLY_REAL$w vx_multiply_$real$n
#define NEGATE_REAL$w vx_negate_$real$n
#define SPREAD_REAL$w vx_spread_$real$n
#define ZERO_REAL$w vx_zero_$real$n
#define LOAD_REAL$w vx_load_$real$n
#define STORE_REAL$w vx_store_$real$n
#define OWN_INPUT$w frame$k$n
#define INNER_INPUT$w frame$inner$n
#define TAPS$w frame$k_1$n
#define BETWEEN$w fused$k$n
#define OUTPUT$w fused_store$n
)",
            nodes, k, width,
            {{"w", width == lanes::pack ? "_n" : "_1"}, {"real", real}, {"inner", inner < 0 ? k : inner}});
    }
    fill_node(out, R"(#define STORED_COMPLEX vx_stored_$work
#define STORED_REAL vx_stored_$real
#define LITERAL vx_literal_$real
#define SPLIT_n vx_split_${work}n
#define INTERLEAVE_n vx_interleave_${work}n
#define REVERSE_n vx_reverse_${work}n
#define REVERSE_REAL_n vx_reverse_${real}n
#define COMPLEX_LANES vx_lanes_${work}n
#define REAL_LANES vx_lanes_${real}n
#define COMPLEX_LANE vx_lane_${work}n
#define REAL_LANE vx_lane_${real}n
#define LAST_TARGET VX_BUFFER_$last
)",
              nodes, k, lanes::one, {{"real", real}, {"last", length_of(nodes) - 1}});
}

inline constexpr std::string_view pass_basics = R"(
#define FORM_COMPLEX 0
#define FORM_REAL 1
#define FORM_HALF 2
#define FORM_PAIRS 3
#define FORM_TANGLED 4
#define FORM_REFLECTED 6
#define CHIRP_PAD 1
#define CHIRP_CROP 2
#define SEQUENCE_PLAIN 0
#define SEQUENCE_EVEN_ODD 1
#define SEQUENCE_FOLDED 2
#define SEQUENCE_MIRRORED 3
#define SEQUENCE_TURNED 4
#define SEQUENCE_BLOCKS 5
#define SEQUENCE_TAPS 6
#define SEQUENCE_CHIRP 7
#define PACKS_ALONG 1
#define PACKS_ACROSS 2

#if IN_IS_REAL
#define IN_KIND(name) REAL##name
typedef STORED_REAL fft_source;
#else
#define IN_KIND(name) COMPLEX##name
typedef STORED_COMPLEX fft_source;
#endif
#if OUT_IS_REAL
#define OUT_KIND(name) REAL##name
typedef STORED_REAL fft_sink;
#else
#define OUT_KIND(name) COMPLEX##name
typedef STORED_COMPLEX fft_sink;
#endif
#define PARAMETERS global const STORED_COMPLEX* vx_restrict table, global const uint* vx_restrict order, \
    global STORED_COMPLEX* response, global const fft_source* source, global fft_sink* sink, VX_PARAMETERS
#define ARGUMENTS table, order, response, source, sink, VX_ARGUMENTS
#define TABLE(i) LOAD_1(table + (i), 1, 0)

// One pointer for the target's memory keeps `restrict` true.
#if SOURCE_IS_TARGET
#define SOURCE LAST_TARGET
#else
#define SOURCE source
#endif
#if SINK_IS_TARGET
#define SINK LAST_TARGET
#else
#define SINK sink
#endif
#if HAS_EXPRESSION_BETWEEN
#define INPUT_1 INNER_INPUT_1
#define INPUT_n INNER_INPUT_n
#else
#define INPUT_1 OWN_INPUT_1
#define INPUT_n OWN_INPUT_n
#endif

// Each of these sums is a list of DIGITs of the line's number. The last digit has no extent.
#define DIGIT(below, extent, weight) + (extent == 0 ? line / below : line / below % (extent + !extent)) * weight
vx_inline vx_index in_offset(const vx_index line) { return 0 IN_OFFSET; }
vx_inline vx_index in_position(const vx_index line) { return 0 IN_POSITION; }
vx_inline vx_index out_offset(const vx_index line) { return 0 OUT_OFFSET; }
vx_inline vx_index out_position(const vx_index line) { return 0 OUT_POSITION; }
vx_inline vx_index next_digit(const vx_index line) { return 0 NEXT_DIGIT; }
vx_inline vx_index done_digits(const vx_index line) { return 0 DONE_DIGITS; }
vx_inline vx_index response_start(const vx_index line) { return 0 RESPONSE_START; }

#define SINGLE(lane) singles[0x##lane]
#define COMPLEX_TO_SINGLE(lane) SINGLE(lane) = COMPLEX_LANE(split, lane);
#define REAL_TO_SINGLE(lane) SINGLE(lane) = REAL_LANE(split, lane);
#define IN_STORED_LANES IN_KIND(_LANES)
#define OUT_STORED_TO_SINGLE OUT_KIND(_TO_SINGLE)
#define RETURN_LANES(TYPE, value) { \
    TYPE##_1 singles[VX_WIDTH]; \
    vx_rolled for (uint k = 0; k < VX_WIDTH; ++k) singles[k] = value; \
    return TYPE##_LANES(SINGLE); }
#define RETURN_AFTER_LANES(TYPE, pack, action) { \
    TYPE##_1 singles[VX_WIDTH]; \
    const TYPE##_n split = pack; \
    vx_each_lane(TYPE##_TO_SINGLE) \
    vx_rolled for (uint k = 0; k < VX_WIDTH; ++k) action; \
    return; }
// The line and the element of lane k.
#define LANE_OF(packs) line + (packs == PACKS_ALONG ? 0 : k), j + (packs == PACKS_ALONG ? k : 0)

#define ONE_HALF LITERAL(0.5, 0.5f, 0.0f)
#define TIMES_1(z, constant) SCALE_1(z, constant)
#define TIMES_n(z, constant) SCALE_n(z, SPREAD_REAL_n(constant))
#define TIMES_REAL_1(x, constant) MULTIPLY_REAL_1(x, constant)
#define TIMES_REAL_n(x, constant) MULTIPLY_REAL_n(x, SPREAD_REAL_n(constant))
#define FACTOR_1(at, along) LOAD_1(at, 1, 0)
#define FACTOR_n(at, along) (along ? LOAD_n(at, 1, 0) : SPREAD_n(LOAD_1(at, 1, 0)))

// Entry e of a table of roots. A long one would crowd the data out of the caches, so it is the product of an
// entry below `fine` and a multiple of that.
#define ROOT_PARAMETERS PARAMETERS, const int along, const vx_index e, const uint low, const uint high, const uint fine
vx_inline COMPLEX_1 root_1(ROOT_PARAMETERS) {
    return fine == 0 ? TABLE(low + e) : MULTIPLY_1(TABLE(low + e % fine), TABLE(high + e / fine));
}
vx_inline COMPLEX_n root_n(ROOT_PARAMETERS) {
    if (!along) return SPREAD_n(root_1(ARGUMENTS, 0, e, low, high, fine));
    if (fine == 0) return LOAD_n(table + (low + e), 1, 0);
    if (e % fine + VX_WIDTH <= fine) return MULTIPLY_n(LOAD_n(table + (low + e % fine), 1, 0), SPREAD_n(TABLE(high + e / fine)));
    RETURN_LANES(COMPLEX, root_1(ARGUMENTS, 0, e + k, low, high, fine))
}
#define TWIDDLE(e) root_1(ARGUMENTS, 0, e, TWIDDLE_ROOTS)

// What butterflies work on.
#if IN_LANES
#define WIDE(name) name##_n
#else
#define WIDE(name) name##_1
#endif
typedef WIDE(COMPLEX) fft_value;
typedef WIDE(REAL) fft_real;
#define ADD WIDE(ADD)
#define SUB WIDE(SUB)
#define MULTIPLY WIDE(MULTIPLY)
#define SCALE WIDE(SCALE)
#define CONJUGATE WIDE(CONJUGATE)
#define TURN WIDE(TURN)
#define SPREAD WIDE(SPREAD)
#define ZERO WIDE(ZERO)
#define CONSTANT(exact, high, low) WIDE(SPREAD_REAL)(LITERAL(exact, high, low))
#define ROTATE(z, re, im) MULTIPLY(z, (fft_value)(re, im))
#define SCALE_ADD(z, k, sum) ((fft_value)(WIDE(ADD_REAL)(WIDE(MULTIPLY_REAL)((z).lo, k), (sum).lo), \
                                          WIDE(ADD_REAL)(WIDE(MULTIPLY_REAL)((z).hi, k), (sum).hi)))
#define BUTTERFLY_OF(radix) fft##radix
#define BUTTERFLY(radix) BUTTERFLY_OF(radix)
vx_inline void fft1(fft_value* v) {}

// What happens to value j of a line on chip: ENTER before the transform, LEAVE after it, and FILTER between two.
#if WORK_LENGTH != LENGTH
#define ENTER(z, j) MULTIPLY(z, SPREAD(TABLE(CHIRP_TABLE + (j))))
#define FILTER(z, line, j) CONJUGATE(MULTIPLY(z, SPREAD(TABLE(FILTER_TABLE + (j)))))
#define LEAVE(z, j) ENTER(CONJUGATE(z), j)
#else
#define ENTER(z, j) (z)
#define FILTER(z, line, j) CONJUGATE(MULTIPLY(z, response_of(ARGUMENTS, line, j)))
#define LEAVE(z, j) (z)
#define RESPONSE(line) (response + (response_start(line) + j * RESPONSE_STEP))
vx_inline fft_value response_of(PARAMETERS, const vx_index line, const vx_index j) {
#if !IN_LANES
    return LOAD_1(RESPONSE(line), 1, 0);
#elif RESPONSE_LANE_STEP <= 1
    return FACTOR_n(RESPONSE(line), RESPONSE_LANE_STEP);
#else
    RETURN_LANES(COMPLEX, LOAD_1(RESPONSE(line + k < LINE_COUNT ? line + k : 0), 1, 0))
#endif
}
#endif

// Turns values k and n - k of the transform of pairs into those of the half spectrum. On conjugates it goes back.
vx_inline void tangle(PARAMETERS, const uint k, fft_value* v) {
    fft_value a = v[0], b = CONJUGATE(v[1]);
    if (UNTANGLES) a = WIDE(TIMES)(a, ONE_HALF), b = WIDE(TIMES)(b, ONE_HALF);
    if (TANGLES && k == 0) a.hi = b.hi = WIDE(ZERO_REAL);
    const fft_value even = ADD(a, b), odd = MULTIPLY(TURN(SUB(a, b)), SPREAD(TABLE(TANGLE_TABLE + k)));
    v[0] = ADD(even, odd);
    v[1] = CONJUGATE(SUB(even, odd));
}

// Pair j of a signal, from the conjugates of pairs j / 2 and n - 1 - j / 2 of its even_odd sequence.
vx_inline fft_value interleaved(const uint j, const fft_value front, const fft_value back) {
    const fft_value a = CONJUGATE(front), b = CONJUGATE(back);
    // Choosing between two whole values aborts LLVM's R600 back end: "Cannot select: insert_subvector".
    return (fft_value)(j % 2 == 0 ? a.lo : a.hi, j % 2 == 0 ? b.hi : b.lo);
}
)";

template <class Lazy, const std::string_view& Pattern, lanes Width>
struct port_part {
    static constexpr void write(text_writer& out) {
        constexpr bool is_pack = Width == lanes::pack;
        const placeholder values[] = {{"w", is_pack ? "_n" : "_1"},
                                      {"IN", is_pack ? "IN_PACKS" : "1"},
                                      {"OUT", is_pack ? "OUT_PACKS" : "1"},
                                      {"INALONG", is_pack ? "IN_FOLLOWS_AXIS" : "0"},
                                      {"OUTALONG", is_pack ? "OUT_FOLLOWS_AXIS" : "0"}};
        out.expand(Pattern, values);
    }
};

/// A piece of the text. Those that a pass does not use are not sent to the driver.
struct pass_part {
    enum class use : std::uint8_t { always, cosines, filtering, radix, groups, lanes };

    std::string_view text;
    use needed_for = use::always;
    int radix = 0;
};

/// A template, so that only programs with an FFT pay for making them.
template <class Lazy, class Radices = std::make_index_sequence<radices.size()>>
struct pass_parts;

template <class Lazy, std::size_t... R>
struct pass_parts<Lazy, std::index_sequence<R...>> {
    using use = pass_part::use;
    static constexpr pass_part all[] = {
        {pass_basics},
        {static_text<port_part<Lazy, memory_pattern, lanes::one>>},
        {static_text<port_part<Lazy, memory_pattern, lanes::pack>>},
        {static_text<port_part<Lazy, cosine_pattern, lanes::one>>, use::cosines},
        {static_text<port_part<Lazy, cosine_pattern, lanes::pack>>, use::cosines},
        {static_text<port_part<Lazy, filtering_pattern, lanes::one>>, use::filtering},
        {static_text<port_part<Lazy, filtering_pattern, lanes::pack>>, use::filtering},
        {static_text<port_part<Lazy, port_pattern, lanes::one>>},
        {static_text<port_part<Lazy, port_pattern, lanes::pack>>},
        {static_text<butterfly<radices[R], Lazy>>, use::radix, radices[R]}...,
        {group_text, use::groups},
        {static_text<lane_text<Lazy>>, use::lanes}};

    static constexpr void write(text_writer& out) {
        for (const pass_part& each : all) out << each.text;
    }
};

inline constexpr stage_text transform_text = {.write_kernels = write_pass_vocabulary,
                                              .fuses = fusion::chained};

template <class Lazy>
struct shared_text<&transform_text, Lazy> : pass_parts<std::void_t<Lazy>> {};

}  // namespace vexlite::detail
