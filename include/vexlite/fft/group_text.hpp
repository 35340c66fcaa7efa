#pragma once

// The kernel of a pass that a work-group does together. STAGES lists FIRST(0) NEXT(0, 1) ... LAST(s), and
// RADIX_s and its kin are the members of a `group_stage`.

#include <string_view>

namespace vexlite::detail {

inline constexpr std::string_view group_text = R"(
#if !IN_LANES
#define ROLE_TANGLE 1
#define ROLE_UNTANGLE 2
#define ROLE_INTERLEAVE 3

// Butterfly j of the group's line l is in b[]. A plane ends transposed, so its last stage takes them by rows.
#define COLUMNS(s) ((BUTTERFLIES_##s + PLANE_ROWS - 1) / PLANE_ROWS)
#define EACH_BUTTERFLY(s) vx_unroll for (uint turn = 0; turn < TURNS_##s; ++turn) { \
    const uint id = member + turn * VX_GROUP_SIZE; \
    const uint l = LINES_FASTEST_##s ? id % LINES : id / BUTTERFLIES_##s; \
    const uint place = LINES_FASTEST_##s ? id / LINES : id % BUTTERFLIES_##s; \
    const uint j = TRANSPOSES_##s ? place % COLUMNS(s) * PLANE_ROWS + place / COLUMNS(s) : place; \
    if ((LINES * BUTTERFLIES_##s % VX_GROUP_SIZE != 0 && id >= LINES * BUTTERFLIES_##s) || \
        (LINE_COUNT % LINES != 0 && first_line + l >= LINE_COUNT)) continue; \
    fft_value* b = v + turn * RADIX_##s;
// In a first or last stage, b[q] is value k of the line.
#define EACH_VALUE(s) vx_unroll for (uint q = 0; q < RADIX_##s; ++q) { \
    const uint k = TRANSPOSES_##s ? j % PLANE_ROWS * (LENGTH / PLANE_ROWS) + j / PLANE_ROWS + q * COLUMNS(s) \
                                  : j + q * BUTTERFLIES_##s;
#define END }

#define SLOT(s, p) ((p) + (p) / BLOCK_##s * PADDING_##s)
// Values 0 and LENGTH / 2 are their own mirror images, and share butterfly 0 so that the count stays even.
#define MIRRORED(q, j) (q == 0 ? j : j == 0 ? LENGTH / 2 : vx_guarded_index(LENGTH - j))
#define WRITTEN(from, to) (ROLE_##from == ROLE_TANGLE ? MIRRORED(q, j) : \
    j / DONE_##from * SLOT(to, DONE_##from * RADIX_##from) + SLOT(to, j % DONE_##from) + q * SLOT(to, DONE_##from))
#define WANTED(to) (ROLE_##to == ROLE_UNTANGLE ? MIRRORED(q, j) : \
    ROLE_##to == ROLE_INTERLEAVE ? (q == 0 ? j / 2 : vx_guarded_index(LENGTH - 1 - j / 2)) : \
    SLOT(to, j) + q * SLOT(to, BUTTERFLIES_##to))
// In place, the group's loads must come before its stores: hence the first exchange's global fence.
#define EXCHANGE_PART(from, to, PART, is_first) \
    if (!(is_first)) barrier(CLK_LOCAL_MEM_FENCE); \
    EACH_BUTTERFLY(from) EACH_VALUE(from) \
        if (ROLE_##from != ROLE_TANGLE || LENGTH % 2 == 0 || q == 0 || j > 0) \
            exchange[l * PITCH_##to + WRITTEN(from, to)] = PART(b[q]); \
    END END \
    barrier((is_first) ? CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE); \
    EACH_BUTTERFLY(to) EACH_VALUE(to) PART(b[q]) = exchange[l * PITCH_##to + WANTED(to)]; END END
#define WHOLE(z) z
#define REAL_PART(z) z.lo
#define IMAGINARY_PART(z) z.hi
#if EXCHANGES_PARTS
#define EXCHANGED fft_real
#define EXCHANGE(from, to) \
    EXCHANGE_PART(from, to, REAL_PART, to == FIRST_EXCHANGE) EXCHANGE_PART(from, to, IMAGINARY_PART, 0)
#else
#define EXCHANGED fft_value
#define EXCHANGE(from, to) EXCHANGE_PART(from, to, WHOLE, to == FIRST_EXCHANGE)
#endif

// Loading a twiddle costs more than a product, so most are made from the first and every fourth.
#define TRANSFORM(s) if (RADIX_##s > 1 && ROLE_##s == 0) EACH_BUTTERFLY(s) \
    fft_value w[RADIX_##s]; \
    if (DONE_##s > UNIT_##s) { \
        vx_unroll for (uint q = 1; q < RADIX_##s; ++q) { \
            w[q] = q > 4 && q % 4 != 0 ? MULTIPLY(w[q - q % 4], w[q % 4]) : \
                TABLE(TWIDDLES_##s + (q - 1) * (DONE_##s / UNIT_##s) + j % DONE_##s / UNIT_##s); \
            b[q] = MULTIPLY(b[q], w[q]); \
        } \
    } \
    BUTTERFLY(RADIX_##s)(b); \
    END

#if TANGLES
#define FIRST(s) EACH_BUTTERFLY(s) EACH_VALUE(s) b[q] = load_1(ARGUMENTS, first_line + l, MIRRORED(q, j)); END END \
    EACH_BUTTERFLY(s) \
    const fft_value middle = b[1]; \
    if (j == 0) b[1] = load_1(ARGUMENTS, first_line + l, LENGTH); \
    tangle(ARGUMENTS, j, b); \
    if (j == 0) b[1] = CONJUGATE(ADD(middle, middle)); \
    END
#else
#define FIRST(s) EACH_BUTTERFLY(s) EACH_VALUE(s) \
    b[q] = WORK_LENGTH == LENGTH || k < LENGTH ? ENTER(load_1(ARGUMENTS, first_line + l, k), k) : ZERO; \
    END END \
    TRANSFORM(s)
#endif

#if HAS_EXPRESSION_BETWEEN
#define RESTART(z, k) between_1(ARGUMENTS, first_line + l, k, z)
#else
#define RESTART(z, k) FILTER(z, first_line + l, k)
#endif
#define NEXT(from, to) \
    if (RESTARTS_##to) { \
        EACH_BUTTERFLY(to) EACH_VALUE(to) b[q] = RESTART(b[q], k); END END \
    } else { \
        EXCHANGE(from, to) \
    } \
    TRANSFORM(to)

#if UNTANGLES
#if NEXT_LENGTH > 1
#define TURN_PAIR { \
    const vx_index next = next_digit(first_line + l); \
    const fft_value turned = TWIDDLE(next * j); \
    b[0] = MULTIPLY(b[0], turned); \
    b[1] = MULTIPLY(b[1], MULTIPLY(TWIDDLE(next * LENGTH), CONJUGATE(turned))); \
    if (j == 0) middle = MULTIPLY(middle, TWIDDLE(next * (LENGTH / 2))); }
#else
#define TURN_PAIR
#endif
#define LAST(s) EACH_BUTTERFLY(s) \
    b[0] = LEAVE(b[0], j); \
    b[1] = LEAVE(b[1], MIRRORED(1, j)); \
    fft_value middle = CONJUGATE(b[1]); \
    if (j == 0) b[1] = b[0]; \
    tangle(ARGUMENTS, j, b); \
    TURN_PAIR \
    store_1(ARGUMENTS, first_line + l, j, b[0]); \
    store_1(ARGUMENTS, first_line + l, vx_guarded_index(LENGTH - j), b[1]); \
    if (LENGTH % 2 == 0 && j == 0) store_1(ARGUMENTS, first_line + l, LENGTH / 2, middle); \
    END
#elif INTERLEAVES
#define LAST(s) EACH_BUTTERFLY(s) store_1(ARGUMENTS, first_line + l, j, interleaved(j, b[0], b[1])); END
#elif NEXT_LENGTH > 1
// The twiddle between passes is one factor for the butterfly times one for the value.
#define LAST(s) EACH_BUTTERFLY(s) \
    const vx_index next = next_digit(first_line + l); \
    const fft_value turned = \
        TWIDDLE(next * (done_digits(first_line + l) + (BUTTERFLIES_##s > LENGTH ? j % LENGTH : j) * DONE_LENGTH)); \
    EACH_VALUE(s) if (WORK_LENGTH == LENGTH || k < LENGTH) store_1(ARGUMENTS, first_line + l, k, \
        MULTIPLY(LEAVE(b[q], k), q == 0 ? turned : MULTIPLY(turned, TABLE(LAST_TWIDDLES + (q - 1) * NEXT_LENGTH + next)))); \
    END END
#else
#define LAST(s) EACH_BUTTERFLY(s) EACH_VALUE(s) \
    if (WORK_LENGTH == LENGTH || k < LENGTH) store_1(ARGUMENTS, first_line + l, k, LEAVE(b[q], k)); \
    END END
#endif

kernel void vx_fixed_group transform(PARAMETERS) {
    local EXCHANGED exchange[LOCAL_SLOTS];
    // Narrowed first: Panfrost has no remainder of 64 bits by a constant ("Unhandled ALU op umod").
    const vx_index item = (vx_index)vx_get_global_id(0), group = item / VX_GROUP_SIZE;
    const uint member = (uint)(item % VX_GROUP_SIZE);
    const vx_index first_line = (GOES_BACKWARDS ? vx_guarded_index(GROUPS - 1 - group) : group) * LINES;
    fft_value v[VALUES];
    STAGES
}
#endif
)";

}  // namespace vexlite::detail
