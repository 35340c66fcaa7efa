#pragma once

// The functions through which a pass meets memory and expressions: `load`, `between` and `store`, each of
// element j of a line. $w is _1 for one element and _n for a pack. $IN and $OUT say whether that end of the
// pass needs this width, and $INALONG and $OUTALONG whether its lanes are successive positions; otherwise
// they are neighbouring lines at one position.

#include <string_view>

namespace vexlite::detail {

inline constexpr std::string_view memory_pattern = R"(
#if IN_IS_REAL
#define IN_STORED$w REAL$w
#else
#define IN_STORED$w COMPLEX$w
#endif
#if OUT_IS_REAL
#define OUT_STORED$w REAL$w
#else
#define OUT_STORED$w COMPLEX$w
#endif
#define READ$w(p) read$w(ARGUMENTS, offset, p)
#define WRITE$w(p, x) write$w(ARGUMENTS, offset, p, x)

#if IN_SEQUENCE != SEQUENCE_CHIRP
vx_inline IN_STORED$w read$w(PARAMETERS, const vx_index offset, const vx_index p) {
    const vx_index i = offset + p * IN_STRIDE;
#if IN_IS_OUTSIDE
    return INPUT$w(VX_ARGUMENTS, i);
#elif IN_IS_REAL
    return LOAD_REAL$w(source + i, 1, IN_IS_ALIGNED);
#else
    return LOAD$w(SOURCE + i, 1, IN_IS_ALIGNED);
#endif
}
#endif

vx_inline void write$w(PARAMETERS, const vx_index offset, const vx_index p, const OUT_STORED$w x) {
    const vx_index i = offset + p * OUT_STRIDE;
#if OUT_IS_TARGETS
    OUTPUT$w(VX_ARGUMENTS, i, x);
#elif OUT_IS_REAL
    STORE_REAL$w(sink + i, 1, OUT_IS_ALIGNED, x);
#else
    STORE$w(SINK + i, 1, OUT_IS_ALIGNED, x);
#endif
}
)";

/// `element` and `deliver` reach position p of the sequence that is transformed; see sequence_text.hpp.
inline constexpr std::string_view port_pattern = R"(
#if IN_SEQUENCE == SEQUENCE_PLAIN
#define element$w read$w
#endif
#if OUT_SEQUENCE == SEQUENCE_PLAIN
#define deliver$w write$w
#endif
#define ELEMENT$w(p) element$w(ARGUMENTS, offset, p)
#define DELIVER$w(p, x) deliver$w(ARGUMENTS, offset, p, x)

#if $IN
vx_inline COMPLEX$w load$w(PARAMETERS, const vx_index line, const vx_index j) {
    const vx_index offset = in_offset(line), p = in_position(line) + j * IN_STEP;
    if (IN_CHIRP == CHIRP_PAD && p >= CHIRP_LENGTH) return ZERO$w;
#if $INALONG && IN_CHIRP == CHIRP_PAD
    if (p + VX_WIDTH > CHIRP_LENGTH) RETURN_LANES(COMPLEX, load_1(ARGUMENTS, LANE_OF(IN_PACKS)))
#endif
    COMPLEX$w z;
#if IN_FORM == FORM_COMPLEX
    z = ELEMENT$w(p);
#elif IN_FORM == FORM_REAL
    z = (COMPLEX$w)(ELEMENT$w(p), ZERO_REAL$w);
#elif IN_FORM == FORM_HALF
    z = ELEMENT$w(2 * p > IN_REAL_LENGTH ? vx_guarded_index(IN_REAL_LENGTH - p) : p);
    if (2 * p > IN_REAL_LENGTH) z = CONJUGATE$w(z);
    if (p == 0 || 2 * p == IN_REAL_LENGTH) z.hi = ZERO_REAL$w;
#elif IN_FORM == FORM_PAIRS && $INALONG
    z = SPLIT_n((COMPLEX_n)(ELEMENT_n(2 * p), ELEMENT_n(2 * p + VX_WIDTH)));
#elif IN_FORM == FORM_PAIRS && IN_PAIR_IS_PACK
    z = READ_n(2 * p);
#elif IN_FORM == FORM_PAIRS
    z = (COMPLEX$w)(ELEMENT$w(2 * p), ELEMENT$w(2 * p + 1));
#else
    // Positions p and N / 2 - p of a half spectrum hold position p of the spectra of the even and of the odd
    // samples, and the other way round.
    const vx_index last = IN_REAL_LENGTH / 2;
    const int tangles = IN_FORM == FORM_TANGLED;
#if $INALONG
    if (p == 0 || p + VX_WIDTH > last)
        RETURN_LANES(COMPLEX, load_1(ARGUMENTS, LANE_OF(IN_PACKS)))
    COMPLEX_n a = ELEMENT_n(p), b = CONJUGATE_n(REVERSE_n(ELEMENT_n(vx_guarded_index(last - (VX_WIDTH - 1) - p))));
#else
    COMPLEX$w a = ELEMENT$w(!tangles && p == last ? 0 : p);
    COMPLEX$w b = CONJUGATE$w(ELEMENT$w(!tangles && p == 0 ? 0 : vx_guarded_index(last - p)));
    // As in NumPy, the imaginary parts of the first and last values are ignored.
    if (tangles && p == 0) a.hi = b.hi = ZERO_REAL$w;
#endif
    const COMPLEX$w turn = root$w(ARGUMENTS, $INALONG, p, REAL_ROOTS);
    // Halved before they are added, or results above half the largest value would overflow.
    if (!tangles) a = TIMES$w(a, ONE_HALF), b = TIMES$w(b, ONE_HALF);
    const COMPLEX$w odd = TURN$w(MULTIPLY$w(SUB$w(a, b), tangles ? CONJUGATE$w(turn) : turn));
    z = tangles ? SUB$w(ADD$w(a, b), odd) : ADD$w(ADD$w(a, b), odd);
    if (!tangles && p == last) z.hi = ZERO_REAL$w;
#endif
    if (IN_CONJUGATES) z = CONJUGATE$w(z);
    if (IN_CHIRP == CHIRP_PAD) z = MULTIPLY$w(z, FACTOR$w(response + (PADDED_LENGTH + p), $INALONG));
    return z;
}
#endif

#if $OUT && HAS_EXPRESSION_BETWEEN
vx_inline COMPLEX$w between$w(PARAMETERS, const vx_index line, const vx_index j, COMPLEX$w z) {
    if (BETWEEN_CONJUGATES_BEFORE) z = CONJUGATE$w(z);
    if (BETWEEN_SCALES) z = TIMES$w(z, BETWEEN_SCALE);
    z = BETWEEN$w(VX_ARGUMENTS, out_offset(line) + (out_position(line) + j * OUT_STEP) * OUT_STRIDE, z);
    return BETWEEN_CONJUGATES_AFTER ? CONJUGATE$w(z) : z;
}
#endif

#if $OUT
vx_inline void store$w(PARAMETERS, const vx_index line, const vx_index j, COMPLEX$w z) {
    const vx_index offset = out_offset(line), p = out_position(line) + j * OUT_STEP;
    if (OUT_FORM == FORM_HALF && 2 * p > OUT_REAL_LENGTH) return;
    if (OUT_CHIRP == CHIRP_CROP) {
        if (p >= CHIRP_LENGTH) return;
#if $OUTALONG
        if (p + VX_WIDTH > CHIRP_LENGTH) RETURN_AFTER_LANES(COMPLEX, z, store_1(ARGUMENTS, LANE_OF(OUT_PACKS), singles[k]))
#endif
        z = MULTIPLY$w(CONJUGATE$w(z), FACTOR$w(response + (PADDED_LENGTH + p), $OUTALONG));
    }
    if (OUT_CONJUGATES) z = CONJUGATE$w(z);
    if (OUT_SCALES) z = TIMES$w(z, OUT_SCALE);
    // Bluestein's convolution leaves a rounding error where frequency 0 has no imaginary part.
    if (OUT_FORM == FORM_HALF && p == 0) z.hi = ZERO_REAL$w;
#if OUT_FORM == FORM_REFLECTED
    // The first and the last line are their own mirror images.
    const int is_image = 2 * p > OUT_REAL_LENGTH;
    if (is_image && 2 * out_position(line) % OUT_STEP == 0) return;
    if (p == 0 || 2 * p == OUT_REAL_LENGTH) z.hi = ZERO_REAL$w;
    DELIVER$w(is_image ? vx_guarded_index(OUT_REAL_LENGTH - p) : p, is_image ? CONJUGATE$w(z) : z);
#elif OUT_FORM == FORM_REAL
    DELIVER$w(p, z.lo);
#elif OUT_FORM == FORM_PAIRS && $OUTALONG
    z = INTERLEAVE_n(z);
    DELIVER_n(2 * p, z.lo);
    DELIVER_n(2 * p + VX_WIDTH, z.hi);
#elif OUT_FORM == FORM_PAIRS && OUT_PAIR_IS_PACK
    WRITE_n(2 * p, z);
#elif OUT_FORM == FORM_PAIRS
    DELIVER$w(2 * p, z.lo);
    DELIVER$w(2 * p + 1, z.hi);
#else
    DELIVER$w(p, z);
#endif
}
#endif
)";

}  // namespace vexlite::detail
