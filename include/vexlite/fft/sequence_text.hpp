#pragma once

// `element` and `deliver` for each `port_sequence` of pass.hpp. The placeholders are port_text.hpp's.

#include <string_view>

namespace vexlite::detail {

/// A sine transform is a cosine transform whose signal has its odd samples negated, and whose spectrum is
/// reversed; but in type 1 the extension is odd.
inline constexpr std::string_view cosine_pattern = R"(
#define EVEN_ODD(p, n) (2 * (p) < (n) ? 2 * (p) : vx_guarded_index(2 * ((n) - (p)) - 1))
#define FREQUENCY(k, n) (IS_SINE ? vx_guarded_index((n) - 1 - (k)) : (k))

#if $IN && IN_SEQUENCE == SEQUENCE_EVEN_ODD
vx_inline REAL$w element$w(PARAMETERS, const vx_index offset, const vx_index p) {
#if $INALONG
    const int is_odd = 2 * p >= IN_LENGTH;
    if (!is_odd && 2 * (p + VX_WIDTH) > IN_LENGTH) RETURN_LANES(REAL, element_1(ARGUMENTS, offset, p + k))
    const vx_index first = is_odd ? vx_guarded_index(2 * (IN_LENGTH - VX_WIDTH - p)) : 2 * p;
    const COMPLEX_n both = SPLIT_n((COMPLEX_n)(READ_n(first), READ_n(first + VX_WIDTH)));
    const REAL_n x = is_odd ? REVERSE_REAL_n(both.hi) : both.lo;
#else
    const REAL$w x = READ$w(EVEN_ODD(p, IN_LENGTH));
#endif
    return IS_SINE && 2 * p >= IN_LENGTH ? NEGATE_REAL$w(x) : x;
}
#elif $IN && IN_SEQUENCE == SEQUENCE_FOLDED
vx_inline COMPLEX$w element$w(PARAMETERS, const vx_index offset, const vx_index p) {
#if $INALONG
    if (p == 0) RETURN_LANES(COMPLEX, element_1(ARGUMENTS, offset, k))
    const REAL_n low = READ_n(p - IS_SINE), high = REVERSE_REAL_n(READ_n(IN_LENGTH - VX_WIDTH + !IS_SINE - p));
    const COMPLEX_n z = IS_SINE ? (COMPLEX_n)(high, low) : (COMPLEX_n)(low, high);
#else
    const vx_index mirror = p == 0 ? 0 : vx_guarded_index(IN_LENGTH - p);
    COMPLEX$w z = (COMPLEX$w)(READ$w(FREQUENCY(p, IN_LENGTH)), READ$w(FREQUENCY(mirror, IN_LENGTH)));
    if (p == 0) z = (COMPLEX$w)(TIMES_REAL$w(z.lo, IN_END_SCALE), ZERO_REAL$w);
#endif
    return CONJUGATE$w(MULTIPLY$w(z, root$w(ARGUMENTS, $INALONG, p, IN_ROOTS)));
}
#elif $IN && IN_SEQUENCE == SEQUENCE_MIRRORED
vx_inline REAL$w element$w(PARAMETERS, const vx_index offset, const vx_index p) {
    const vx_index last = IN_REAL_LENGTH / 2, j = p > last ? vx_guarded_index(2 * last - p) : p;
    const int is_end = j == 0 || j == last;
    if (IS_SINE && is_end) return ZERO_REAL$w;
    const REAL$w x = READ$w(vx_guarded_index(j - IS_SINE));
    return IS_SINE && p > last ? NEGATE_REAL$w(x) : is_end ? TIMES_REAL$w(x, IN_END_SCALE) : x;
}
#elif $IN && IN_SEQUENCE == SEQUENCE_TURNED
vx_inline COMPLEX$w element$w(PARAMETERS, const vx_index offset, const vx_index p) {
    const REAL$w x = READ$w(EVEN_ODD(p, IN_LENGTH));
    const COMPLEX$w turn = root$w(ARGUMENTS, 0, p, IN_ROOTS);
    if (IN_LENGTH % 2 == 1) return SCALE$w(turn, !IS_SINE && 2 * p >= IN_LENGTH ? NEGATE_REAL$w(x) : x);
    const REAL$w y = READ$w(vx_guarded_index(IN_LENGTH - 1 - 2 * p));
    return MULTIPLY$w((COMPLEX$w)(x, IS_SINE ? NEGATE_REAL$w(y) : y), turn);
}
#endif

#if $OUT && OUT_SEQUENCE == SEQUENCE_EVEN_ODD
vx_inline void deliver$w(PARAMETERS, const vx_index offset, const vx_index p, const REAL$w x) {
    WRITE$w(EVEN_ODD(p, OUT_LENGTH), IS_SINE && 2 * p >= OUT_LENGTH ? NEGATE_REAL$w(x) : x);
}
#elif $OUT && OUT_SEQUENCE == SEQUENCE_FOLDED
vx_inline void deliver$w(PARAMETERS, const vx_index offset, const vx_index p, COMPLEX$w z) {
#if $OUTALONG
    if (p == 0 || 2 * (p + VX_WIDTH - 1) >= OUT_LENGTH)
        RETURN_AFTER_LANES(COMPLEX, z, deliver_1(ARGUMENTS, offset, p + k, singles[k]))
#endif
    z = CONJUGATE$w(MULTIPLY$w(z, root$w(ARGUMENTS, $OUTALONG, p, OUT_ROOTS)));
#if $OUTALONG
    WRITE_n(p - IS_SINE, IS_SINE ? z.hi : z.lo);
    WRITE_n(OUT_LENGTH - VX_WIDTH + !IS_SINE - p, REVERSE_REAL_n(IS_SINE ? z.lo : z.hi));
#else
    WRITE$w(FREQUENCY(p, OUT_LENGTH), p == 0 ? TIMES_REAL$w(z.lo, OUT_END_SCALE) : z.lo);
    if (p > 0 && 2 * p != OUT_LENGTH) WRITE$w(FREQUENCY(vx_guarded_index(OUT_LENGTH - p), OUT_LENGTH), z.hi);
#endif
}
#elif $OUT && OUT_SEQUENCE == SEQUENCE_MIRRORED
vx_inline void deliver$w(PARAMETERS, const vx_index offset, const vx_index p, const COMPLEX$w z) {
    const int is_end = p == 0 || p == OUT_LENGTH + 2 * IS_SINE - 1;
    if (IS_SINE && is_end) return;
    WRITE$w(vx_guarded_index(p - IS_SINE), IS_SINE ? NEGATE_REAL$w(z.hi) : is_end ? TIMES_REAL$w(z.lo, OUT_END_SCALE) : z.lo);
}
#elif $OUT && OUT_SEQUENCE == SEQUENCE_TURNED
vx_inline void deliver$w(PARAMETERS, const vx_index offset, const vx_index p, COMPLEX$w z) {
    const vx_index k = OUT_LENGTH % 2 == 1 ? p : 2 * p;
    z = CONJUGATE$w(MULTIPLY$w(z, root$w(ARGUMENTS, 0, p, OUT_ROOTS)));
    WRITE$w(FREQUENCY(k, OUT_LENGTH), z.lo);
    if (OUT_LENGTH % 2 == 0) WRITE$w(FREQUENCY(vx_guarded_index(OUT_LENGTH - 1 - k), OUT_LENGTH), z.hi);
}
#endif
)";

/// A block's offset is row * BLOCK_PITCH + its place in the row. A position before the row wraps around, and
/// so is past its end.
inline constexpr std::string_view filtering_pattern = R"(
#if $IN && IN_SEQUENCE == SEQUENCE_BLOCKS
vx_inline IN_STORED$w sample$w(PARAMETERS, const vx_index offset, const vx_index at) {
#if $INALONG
    if (IN_LENGTH < VX_WIDTH || (at < IN_LENGTH) != (at + (VX_WIDTH - 1) < IN_LENGTH))
        RETURN_LANES(IN_STORED, sample_1(ARGUMENTS, offset, at + k))
#endif
    return at < IN_LENGTH ? READ$w(vx_guarded_index(at)) : (IN_STORED$w)(0);
}

vx_inline COMPLEX$w element$w(PARAMETERS, const vx_index offset, const vx_index p) {
    const vx_index row = offset / BLOCK_PITCH * IN_LENGTH, at = offset % BLOCK_PITCH + p - IN_LEAD;
#if IN_IS_REAL
    return (COMPLEX$w)(sample$w(ARGUMENTS, row, at), sample$w(ARGUMENTS, row, at + BLOCK_HOP));
#else
    return sample$w(ARGUMENTS, row, at);
#endif
}
#elif $IN && IN_SEQUENCE == SEQUENCE_TAPS
vx_inline COMPLEX$w element$w(PARAMETERS, const vx_index offset, const vx_index p) {
#if IN_IS_REAL
    return p < IN_LENGTH ? (COMPLEX$w)(TAPS$w(VX_ARGUMENTS, p), ZERO_REAL$w) : ZERO$w;
#else
    return p < IN_LENGTH ? TAPS$w(VX_ARGUMENTS, p) : ZERO$w;
#endif
}
#elif $IN && IN_SEQUENCE == SEQUENCE_CHIRP
// By doubling, since the square needs twice an index's bits.
vx_inline vx_index square_modulo(const vx_index k, const vx_index modulus) {
    vx_index rest = 0;
    for (int bit = 8 * sizeof k - 1; bit >= 0; --bit) {
        rest -= rest >= modulus - rest ? modulus - rest : 0 - rest;
        if (k >> bit & 1) rest -= rest >= modulus - k ? modulus - k : 0 - k;
    }
    return rest;
}

vx_inline COMPLEX$w element$w(PARAMETERS, const vx_index offset, const vx_index p) {
    const vx_index k = p < IN_LENGTH ? p : PADDED_LENGTH - p;
    if (k >= IN_LENGTH) return ZERO$w;
    const COMPLEX$w chirp = root$w(ARGUMENTS, 0, square_modulo(k, 2 * (vx_index)IN_LENGTH), IN_ROOTS);
    if (p < IN_LENGTH) STORE$w(response + (PADDED_LENGTH + p), 1, 0, chirp);
    return CONJUGATE$w(chirp);
}
#endif

#if $OUT && OUT_SEQUENCE == SEQUENCE_BLOCKS
vx_inline void keep$w(PARAMETERS, const vx_index offset, const vx_index start, const vx_index p, const OUT_STORED$w x) {
    const vx_index at = start + p - OUT_LEAD;
#if $OUTALONG
    if (p + VX_WIDTH > OUT_LEAD && (p < OUT_LEAD || (at < OUT_LENGTH && at + VX_WIDTH > OUT_LENGTH)))
        RETURN_AFTER_LANES(OUT_STORED, x, keep_1(ARGUMENTS, offset, start, p + k, singles[k]))
#endif
    if (p >= OUT_LEAD && at < OUT_LENGTH) WRITE$w(vx_guarded_index(at), x);
}

vx_inline void deliver$w(PARAMETERS, const vx_index offset, const vx_index p, const COMPLEX$w z) {
    const vx_index row = offset / BLOCK_PITCH * OUT_LENGTH, start = offset % BLOCK_PITCH;
#if OUT_IS_REAL
    keep$w(ARGUMENTS, row, start, p, z.lo);
    keep$w(ARGUMENTS, row, start + BLOCK_HOP, p, z.hi);
#else
    keep$w(ARGUMENTS, row, start, p, z);
#endif
}
#endif
)";

}  // namespace vexlite::detail
