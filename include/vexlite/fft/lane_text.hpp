#pragma once

// The kernel of a pass that each work-item does alone; see lane_schedule.hpp. STAGES(X) lists X(s, s + 1, r),
// where r counts the stages backwards.

#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

inline constexpr std::string_view lane_steps = R"(
// The slot of sample k, and that of frequency k after the first transform.
#define NATURAL(k) order[k]
#define SPECTRAL(k) order[WORK_LENGTH + 1 + (k)]
#define RESULT(k) (TRANSFORMS_TWICE ? NATURAL(k) : SPECTRAL(k))
// Lanes past the last line repeat it.
#define LINE(lane) (pack * VX_WIDTH + (lane) < lines ? pack * VX_WIDTH + (lane) : lines - 1)

#define TWIDDLES(s) if (PART_##s > 1) { \
    vx_unroll for (uint q = 1; q < RADIX_##s; ++q) b[q] = MULTIPLY(b[q], SPREAD(TABLE(TWIDDLES_##s + j * RADIX_##s + q))); }
#define BUTTERFLIES(s, from_spectral_order) for (uint j = 0; j < PART_##s; ++j) { \
    fft_value* column = block##s + (SPAN_##s <= PART_##s + 1 ? j : NATURAL(j)); \
    fft_value b[RADIX_##s]; \
    vx_unroll for (uint q = 0; q < RADIX_##s; ++q) b[q] = column[q * SPAN_##s]; \
    if (from_spectral_order) TWIDDLES(s) \
    BUTTERFLY(RADIX_##s)(b); \
    if (!from_spectral_order) TWIDDLES(s) \
    vx_unroll for (uint q = 0; q < RADIX_##s; ++q) column[q * SPAN_##s] = b[q]; }
#define OPEN_PARTS(s, next, r) if (PART_##s > 1) for (uint part##s = 0; part##s < RADIX_##s; ++part##s) { \
    fft_value* block##next = block##s + part##s * SPAN_##s;
#define CLOSE_PARTS(s, next, r) }
#define DESCEND(s, next, r) BUTTERFLIES(s, 0) OPEN_PARTS(s, next, r)
#define ASCEND(s, next, r) } BUTTERFLIES(r, 1)
#define TO_SPECTRAL_ORDER STAGES(DESCEND) STAGES(CLOSE_PARTS)
#define FROM_SPECTRAL_ORDER STAGES(OPEN_PARTS) STAGES(ASCEND)

#define EARLY_FETCH(offset, position, step, stride) const vx_index i = offset(line) + (position(line) + j * step) * stride
vx_inline void before_load(PARAMETERS, const vx_index line, const vx_index j) {
    EARLY_FETCH(in_offset, in_position, IN_STEP, IN_STRIDE);
    if (IN_IS_OUTSIDE) { VX_FETCH_INPUT(i) } else vx_fetch_early(SOURCE + i);
}
vx_inline void before_store(PARAMETERS, const vx_index line, const vx_index j) {
    EARLY_FETCH(out_offset, out_position, OUT_STEP, OUT_STRIDE);
    if (OUT_IS_TARGETS) { VX_FETCH_TARGETS(i) } else vx_fetch_early(SINK + i);
}

kernel void vx_fixed_group transform(PARAMETERS) {
    const vx_index item = (vx_index)vx_get_global_id(0);
    const vx_index within_run = item % BUNDLES * LINES;
    const vx_index first_line = item / BUNDLES * RUN + within_run;
    const uint lines = RUN % LINES == 0 || within_run + LINES <= RUN ? LINES : RUN % LINES;
    const uint packs = (lines + VX_WIDTH - 1) / VX_WIDTH;
    fft_value work[PACKS][PITCH];
#define STAGED(k) work[pack][NATURAL(k)]
#define PUT(k, z) STAGED(k) = ENTER(z, k)
$load
    for (uint pack = 0; pack < packs; ++pack) {
        fft_value* block0 = work[pack];
        for (uint k = 0; TANGLES && 2 * k <= LENGTH; ++k) {
            fft_value b[2];
            b[0] = block0[NATURAL(k)];
            b[1] = block0[NATURAL(LENGTH - k)];
            tangle(ARGUMENTS, k, b);
            block0[NATURAL(LENGTH - k)] = b[1];
            block0[NATURAL(k)] = b[0];
        }
        for (uint k = LENGTH; k < WORK_LENGTH; ++k) block0[NATURAL(k)] = ZERO;
        TO_SPECTRAL_ORDER
#if TRANSFORMS_TWICE && !HAS_EXPRESSION_BETWEEN
        for (uint k = 0; k < WORK_LENGTH; ++k)
            block0[SPECTRAL(k)] = FILTER(block0[SPECTRAL(k)], first_line + pack * VX_WIDTH, k);
        FROM_SPECTRAL_ORDER
#endif
        for (uint k = 0; UNTANGLES && 2 * k <= LENGTH; ++k) {
            const uint mirror = k == 0 ? 0 : LENGTH - k;
            fft_value b[2];
            b[0] = LEAVE(block0[RESULT(k)], k);
            b[1] = LEAVE(block0[RESULT(mirror)], mirror);
            tangle(ARGUMENTS, k, b);
            block0[RESULT(LENGTH - k)] = b[1];
            block0[RESULT(k)] = b[0];
        }
    }
#undef STAGED
#undef PUT
#if HAS_EXPRESSION_BETWEEN
#define STAGED(k) work[pack][SPECTRAL(k)]
#define GET STAGED
#define PUT(k, z) STAGED(k) = z
$between
    for (uint pack = 0; pack < packs; ++pack) {
        fft_value* block0 = work[pack];
        FROM_SPECTRAL_ORDER
    }
#undef STAGED
#undef GET
#endif

#if INTERLEAVES
    // Each value is needed twice, so none may be overwritten.
    fft_value staged[256];
#define STAGED(k) staged[(k) % 256]
#define GET(k) interleaved(k, work[pack][RESULT((k) / 2)], work[pack][RESULT(LENGTH - 1 - (k) / 2)])
#elif NEXT_LENGTH > 1
    // The twiddle between passes differs in each lane, so it is a product from two short tables of packs.
    fft_value turns[PACKS][FINE + COARSE];
    for (uint pack = 0; pack < packs; ++pack) {
        for (uint t = 0; t < FINE + COARSE; ++t) {
            COMPLEX_1 singles[VX_WIDTH];
            for (uint lane = 0; lane < VX_WIDTH; ++lane) {
                const vx_index line = first_line + LINE(lane);
                const vx_index done = t < FINE ? t * DONE_LENGTH + done_digits(line) : (t - FINE) * FINE * DONE_LENGTH;
                singles[lane] = TWIDDLE(next_digit(line) * done);
            }
            turns[pack][t] = COMPLEX_LANES(SINGLE);
        }
    }
#define STAGED(k) work[pack][RESULT(k)]
#define GET(k) MULTIPLY(LEAVE(STAGED(k), k), MULTIPLY(turns[pack][(k) % FINE], turns[pack][FINE + (k) / FINE]))
#else
#define STAGED(k) work[pack][RESULT(k)]
#define GET(k) (UNTANGLES ? STAGED(k) : LEAVE(STAGED(k), k))
#endif
$store}
)";

/// Moves the first $count values of each line through a port's $function. If it $gets, GET(k) gives a value
/// from the private array; if it $puts, PUT(k, z) takes one. Packs along a line wait in STAGED(k) to be
/// transposed.
inline constexpr std::string_view lane_transfer = R"(#undef MOVE
#undef TAKE
#undef GIVE
#if $gets && $puts
#define MOVE(width, line, z) z = $function##width(ARGUMENTS, first_line + (line), j, z)
#elif $gets
#define MOVE(width, line, z) $function##width(ARGUMENTS, first_line + (line), j, z)
#else
#define MOVE(width, line, z) z = $function##width(ARGUMENTS, first_line + (line), j)
#endif
#if $gets
#define TAKE GET
#else
#define TAKE(k) ZERO
#endif
#if $puts
#define GIVE PUT
#else
#define GIVE(k, z)
#endif
#if $packs == PACKS_ALONG
    // The hardware prefetches one stream for each page, so lines that share pages go one after the other.
    for (uint pack = 0; pack < packs; ++pack) {
        const uint whole = $count / VX_WIDTH * VX_WIDTH, stretch = $count <= 257 ? 256 : 16;
        for (uint start = 0; start < whole; start += stretch) {
            const uint end = start + stretch < whole ? start + stretch : whole;
            if ($gets) TRANSPOSE(TAKE, STAGE)
            for (uint lane = 0; lane < VX_WIDTH && IS_MOVED($puts); ++lane) {
                for (uint j = start; j < end; j += VX_WIDTH) MOVE(_n, LINE(lane), STAGED(j + lane));
            }
            if ($puts) TRANSPOSE(STAGED, GIVE)
        }
        for (uint j = whole; j < $count; ++j) BY_LANE(IS_MOVED($puts), LINE(lane))
    }
#else
    for (uint j = 0; j < $count; ++j) {
        for (uint pack = 0; pack < packs; ++pack) {
#if $packs == PACKS_ACROSS
#if $lead > 0
            before_$function(ARGUMENTS, first_line + pack * VX_WIDTH, j + $lead);
#endif
            // The lanes of a row's last pack are known here, which keeps them in registers.
            if (RUN % VX_WIDTH == 0 || (pack + 1) * VX_WIDTH <= lines) {
                fft_value z = TAKE(j);
                MOVE(_n, pack * VX_WIDTH, z);
                GIVE(j, z);
            } else BY_LANE(lane < RUN % VX_WIDTH, pack * VX_WIDTH + lane)
#else
            BY_LANE(IS_MOVED($puts), LINE(lane))
#endif
        }
    }
#endif
)";

inline constexpr std::string_view lane_transfer_steps = R"(
#define IS_MOVED(puts) (puts || pack * VX_WIDTH + lane < lines)
#define STAGE(k, z) STAGED(k) = z
#define TRANSPOSE(FROM, TO) for (uint j = start; j < end; j += VX_WIDTH) { \
    fft_value rows[VX_WIDTH]; \
    vx_unroll for (uint k = 0; k < VX_WIDTH; ++k) rows[k] = FROM(j + k); \
    transpose(rows); \
    vx_unroll for (uint k = 0; k < VX_WIDTH; ++k) TO(j + k, rows[k]); }
#define BY_LANE(is_used, line) { \
    COMPLEX_1 singles[VX_WIDTH]; \
    const fft_value split = TAKE(j); \
    vx_each_lane(COMPLEX_TO_SINGLE) \
    for (uint lane = 0; lane < VX_WIDTH; ++lane) { \
        if (is_used) MOVE(_1, line, singles[lane]); \
    } \
    GIVE(j, COMPLEX_LANES(SINGLE)); }

)";

VEXLITE_LAZY struct lane_text {
    static constexpr void write(text_writer& out) {
        out << "\n#if IN_LANES" << lane_transfer_steps << "vx_inline void transpose(fft_value* rows) {\n";
        for (const int width : {2, 4, 8}) write_transpose(out, width);
        out << "}\n";
        // Each transfer has placeholders of its own.
        std::string_view rest = lane_steps;
        for (const transfer& each :
             {transfer{"load", "IN_PACKS", "(LENGTH + TANGLES)", "IN_FETCH_LEAD", 0, 1},
              {"between", "OUT_PACKS", "LENGTH", "0", 1, 1},
              {"store", "OUT_PACKS", "(LENGTH + UNTANGLES)", "OUT_FETCH_LEAD", 1, 0}}) {
            std::size_t at = 0;
            for (const char* letters = rest.data(); letters[at] != '$';) ++at;
            out << rest.substr(0, at);
            rest.remove_prefix(at + 1 + each.function.size());
            const placeholder values[] = {{"function", each.function}, {"packs", each.packs},
                                          {"count", each.count},       {"lead", each.lead},
                                          {"gets", each.gets},         {"puts", each.puts}};
            out.expand(lane_transfer, values);
        }
        out << rest << "#endif\n";
    }

private:
    struct transfer {
        std::string_view function, packs, count, lead;
        int gets, puts;
    };

    /// Each round swaps one bit of the row's number with that bit of the lane's.
    static constexpr void write_transpose(text_writer& out, int width) {
        out << "#if VX_WIDTH == " << width << "\n    fft_value a, b;\n";
        for (int bit = 1; bit < width; bit *= 2) {
            for (int row = 0; row < width; ++row) {
                if ((row & bit) != 0) continue;
                out << "    a = rows[" << row << "];\n    b = rows[" << row + bit << "];\n";
                for (const int half : {0, bit}) {
                    out << "    rows[" << row + half << "] = (fft_value)(";
                    for (int lane = 0; lane < 2 * width; ++lane) {
                        if (lane > 0) out << ", ";
                        out << ((lane & bit) == 0 ? 'a' : 'b') << ".s"
                            << "0123456789abcdef"[(lane & ~bit) | half];
                    }
                    out << ");\n";
                }
            }
        }
        out << "#endif\n";
    }
};

}  // namespace vexlite::detail
