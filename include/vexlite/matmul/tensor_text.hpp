#pragma once

// The product on NVIDIA's tensor cores. Its portable twin is in tile_text.hpp.

#include <cstdint>
#include <string_view>

namespace vexlite::detail {

/// What tensor cores are given. A split float is two TF32 parts, which make three products.
enum class tensor_input : std::uint8_t { half, bfloat, tf32, split_float, real_double };

/// All that is PTX. tests/matmul/tensor_model.hpp has the same in OpenCL C.
inline constexpr std::string_view tensor_instructions_text = R"(
#define SHARED(p) "r"((uint)(size_t)(p))
#define COPY_EARLY(to, from, bytes, is_inside) { \
    if (bytes == 16) __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" :: SHARED(to), "l"(from), "r"(is_inside ? 16 : 0) : "memory"); \
    else __asm__ volatile("cp.async.ca.shared.global [%0], [%1], " ELEMENT_TEXT ", %2;" :: SHARED(to), "l"(from), "r"(is_inside ? (int)bytes : 0) : "memory"); }
#define END_COPIES __asm__ volatile("cp.async.commit_group;" ::: "memory")
#define AWAIT_COPIES(all_but) __asm__ volatile("cp.async.wait_group %0;" :: "n"(all_but) : "memory")
#define LOAD_MATRICES(how, a, b, c, d, from) __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];" \
    : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : SHARED(from) : "memory")
#define MULTIPLY_ADD(d, a, b, c) __asm__("mma.sync.aligned." INSTRUCTION " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %11, %12, %13};" \
    : "=" SUM_CLASS(d[0]), "=" SUM_CLASS(d[1]), "=" SUM_CLASS(d[2]), "=" SUM_CLASS(d[3]) \
    : WORD_CLASS((a)[0]), WORD_CLASS((a)[2]), WORD_CLASS((a)[1]), WORD_CLASS((a)[3]), WORD_CLASS((b)[0]), WORD_CLASS((b)[1]), \
      SUM_CLASS(c[0]), SUM_CLASS(c[1]), SUM_CLASS(c[2]), SUM_CLASS(c[3]))
)";

/// A group makes LINES_0 by LINES_1 results, and a warp WARP_LINES_0 by WARP_LINES_1. Each factor passes
/// through STAGES buffers in the order of its own memory, 128 bytes deep. COPIES_side is the number of
/// elements in one asynchronous copy, or 0 for an expression.
///
/// A lane holds WORDs of a factor: word 2 b + h is of LINE lane / 4 in block b, and in half h of a STEP.
inline constexpr std::string_view tensor_product_text = R"(
#define SPLIT_FLOAT 3
#if INPUT == 0
#define INSTRUCTION "m16n8k16.row.col.f32.f16.f16.f32"
#define ENCODE vx_encode_half
#define ENCODE_PACK vx_encode_halfn
#elif INPUT == 1
#define INSTRUCTION "m16n8k16.row.col.f32.bf16.bf16.f32"
#define ENCODE vx_encode_bfloat
#define ENCODE_PACK vx_encode_bfloatn
#elif INPUT < 4
#define INSTRUCTION "m16n8k8.row.col.f32.tf32.tf32.f32"
#else
#define INSTRUCTION "m16n8k8.row.col.f64.f64.f64.f64"
#endif
#if INPUT < 2
#define ELEMENT ushort
#define ELEMENTS vx_ushortn
#else
#define ELEMENT VALUE
#define ELEMENTS PACK
#define ENCODE
#define ENCODE_PACK
#endif
#if INPUT < 4
#define WORD uint
#define WORD_CLASS "r"
#define SUM_CLASS "f"
#define ELEMENT_TEXT "4"
#else
#define WORD VALUE
#define WORD_CLASS "d"
#define SUM_CLASS "d"
#define ELEMENT_TEXT "8"
#endif
#define SIZE ((uint)sizeof(ELEMENT))
#define CHUNK (16 / SIZE)
#define DEPTH (8 * CHUNK)
#define STEP (INPUT < 2 ? 16 : 8)
#define STEPS (DEPTH / STEP)
#define STAGE ((LINES_0 + LINES_1) * 128)
#define DOWN (WARP_LINES_0 / 16)
#define ACROSS (WARP_LINES_1 / 8)
#define LANE (MEMBER % 32)
#define WARP_START(side) ((side ? MEMBER / 32 % (LINES_1 / WARP_LINES_1) : MEMBER / 32 / (LINES_1 / WARP_LINES_1)) * OF(side, WARP_LINES))
#define EACH_SUM EACH(r, DOWN) EACH(c, ACROSS)

// A buffer has rows of LENGTH. Their chunks are permuted by the row's number, so that no read meets a bank twice.
#define LENGTH(side) (OF(side, ALONG_DEPTH) ? DEPTH : OF(side, LINES))
#define BY_MATRICES(side) (INPUT < 2 || (INPUT < 4 && OF(side, ALONG_DEPTH)))
#define IN_ROW(side, row, along) (SIZE * (side * LINES_0 * DEPTH + (row) * LENGTH(side) + ((along) ^ (BY_MATRICES(side) ? (row) % 8 : (row) % 4 * 2) * CHUNK)))
#define SLOT(side, line, deep) (OF(side, ALONG_DEPTH) ? IN_ROW(side, line, deep) : IN_ROW(side, deep, line))
// The element that lies a constant way behind `slot`, which counts bytes. In this form the constant costs no instruction.
#define MOVED(side, slot, row, along) ((local ELEMENT*)((local char*)room + ((slot) ^ (along) % DEPTH * SIZE)) + ((along) / DEPTH * DEPTH + (row) * LENGTH(side)))
#define BEHIND(side, slot, line, deep) (OF(side, ALONG_DEPTH) ? MOVED(side, slot, line, deep) : MOVED(side, slot, deep, line))
// Floats that lie across the lines are read by fours, so a lane's blocks take neighbouring lines.
#define BY_FOURS(side) (INPUT < 4 && !BY_MATRICES(side))
#define LINE(side, block, place) (WARP_START(side) + (BY_FOURS(side) ? (block) / 4 * 32 + (place) * 4 + (block) % 4 : (block) * 8 + (place)))
#define ROW(r, e) LINE(0, 2 * r + e / 2, LANE / 4)
#define COLUMN(c, e) LINE(1, c, LANE % 4 * 2 + e % 2)
// NVIDIA's compiler leaves a loop rolled if its length depends on the side, and the kernel then takes a third longer.
#define EACH_OF(side, i, count) EACH(i, count(0) > count(1) ? count(0) : count(1)) if (i < count(side))
#define RUN(side) (OF(side, COPIES) > 0 ? OF(side, COPIES) : OF(side, READS_PACKS) ? VX_WIDTH : 1)
#define RUNS(side) (OF(side, LINES) * DEPTH / RUN(side) / VX_GROUP_SIZE)
#define BLOCK_PAIRS(side) (OF(side, WARP_LINES) / 16)

vx_inline VALUE value_if(const bool keeps, const VALUE x) { return keeps ? x : ZERO; }
vx_inline PACK pack_if(const bool keeps, const PACK x) { return keeps ? x : ZEROS; }

// Fills one side's buffer, with the terms from `done` on.
vx_inline void fill(VX_PARAMETERS, const share own, const int side, local ELEMENT* room, const uint buffer, const vx_index done) {
    const uint rows = VX_GROUP_SIZE * RUN(side) / LENGTH(side), first = MEMBER * RUN(side) / LENGTH(side), along = MEMBER * RUN(side) % LENGTH(side);
    const vx_index stride = OF(side, ALONG_DEPTH) ? OF(side, line_stride) : OF(side, depth_stride);
    const vx_index start = OF(side, ALONG_DEPTH) ? POSITION(side, first, done + along) : POSITION(side, along, done + first);
    const int lines = LEAST(OF(side, own.lines), OF(side, LINES)), terms = done < own.depth ? LEAST(own.depth - done, DEPTH) : 0;
    const int rows_left = (int)along < (OF(side, ALONG_DEPTH) ? terms : lines) ? (OF(side, ALONG_DEPTH) ? lines : terms) - (int)first : 0;
    global const ELEMENT* from = (global const ELEMENT*)OF(side, MEMORY) + vx_guarded_index(start);
    EACH_OF(side, copy, RUNS) {
        local ELEMENT* to = MOVED(side, buffer + IN_ROW(side, first + copy * rows % 8, along), copy * rows / 8 * 8, 0);
        const bool is_inside = (int)(copy * rows) < rows_left;
        // No branch parts the loads of an expression, or each would wait for the one before.
        const vx_index i = is_inside ? start + copy * rows * stride : OF(side, own.start);
        if (OF(side, COPIES) > 0) COPY_EARLY(to, from, RUN(side) * SIZE, is_inside)
        else if (RUN(side) > 1) *(local ELEMENTS*)to = ENCODE_PACK(pack_if(is_inside, READ_PACK(side, i)));
        else *to = ENCODE(value_if(is_inside, READ(side, i)));
        from += (sizeof(vx_index) == 4 ? (long)(int)stride : (long)stride) * rows;
    }
}
#define FILL(buffer, done) EACH(side, 2) fill(VX_ARGUMENTS, own, side, room, buffer, done)

vx_inline void load_words(VX_PARAMETERS, const int side, local ELEMENT* room, const uint buffer, const uint step, WORD* words) {
    // Each lane names a row of one of four matrices, in the order of the registers that a product takes.
    const uint line = LINE(side, side ? LANE / 16 : LANE / 8 % 2, 0), deep = (side ? LANE / 8 % 2 : LANE / 16) * STEP / 2;
    const uint slot = buffer + (!BY_MATRICES(side) ? SLOT(side, LINE(side, 0, LANE / 4), LANE % 4) :
                                OF(side, ALONG_DEPTH) ? SLOT(side, line + LANE % 8, deep) : SLOT(side, line, deep + LANE % 8));
    EACH_OF(side, pair, BLOCK_PAIRS) {
        WORD* four = words + 4 * pair;
#if INPUT == 4
        EACH(w, 4) four[w] = *BEHIND(side, slot, 16 * pair + w / 2 * 8, step * STEP + w % 2 * 4);
#else
        if (BY_FOURS(side)) {
            const uint4 read = *(local uint4*)BEHIND(side, slot, pair / 2 * 32, step * STEP + pair % 2 * 4);
            WORD* first = words + pair / 2 * 8 + pair % 2;
            first[0] = read.x, first[2] = read.y, first[4] = read.z, first[6] = read.w;
        } else if (OF(side, ALONG_DEPTH)) {
            LOAD_MATRICES("", four[0], four[2 - side], four[1 + side], four[3], BEHIND(side, slot, 16 * pair, step * STEP));
        } else {
            LOAD_MATRICES(".trans", four[0], four[2 - side], four[1 + side], four[3], BEHIND(side, slot, 16 * pair, step * STEP));
        }
#endif
    }
}

#if INPUT == SPLIT_FLOAT
// Tensor cores round their sums toward zero, so they get only a few terms each (Ootomo and Yokota, 2022).
vx_inline void split(uint* words, uint* rests, const uint count) {
    EACH(w, count) {
        const uint leading = (words[w] + 0x1000) & 0xffffe000;
        rests[w] = as_uint(as_float(words[w]) - as_float(leading));
        words[w] = leading;
    }
}

// Whether the parts may have lost what plain products keep: an infinity, or digits near the end of the range.
vx_inline bool needs_plain_sums(VX_PARAMETERS, const share own, local uint* seen, const uint least, const float most, float (*sums)[ACROSS][4]) {
    bool is_finite = true, is_small = most > 0x1p30f;
    EACH_SUM EACH(e, 4) {
        is_finite &= fabs(sums[r][c][e]) < INFINITY;
        is_small |= fabs(sums[r][c][e]) < 0x1p-50f && ROW(r, e) < own.lines_0 && COLUMN(c, e) < own.lines_1;
    }
    if (MEMBER == 0) *seen = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint found = (is_finite ? 0 : 3) | (least < 2 * as_uint(0x1p-50f) ? 1 : 0) | (is_small ? 2 : 0);
    if (found != 0) atomic_or(seen, found);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *seen == 3;
}

vx_inline void sum_plainly(VX_PARAMETERS, const share own, local float* room, float (*sums)[ACROSS][4]) {
    EACH_SUM EACH(e, 4) sums[r][c][e] = 0;
    vx_rolled for (vx_index done = 0; done < own.depth; done += DEPTH) {
        barrier(CLK_LOCAL_MEM_FENCE);
        FILL(0, done);
        END_COPIES;
        AWAIT_COPIES(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        vx_rolled for (uint deep = 0; deep < DEPTH; ++deep) EACH_SUM EACH(e, 4)
            sums[r][c][e] += room[SLOT(0, ROW(r, e), deep) / SIZE] * room[SLOT(1, COLUMN(c, e), deep) / SIZE];
    }
}
#endif

kernel void vx_fixed_group multiply_tensors(VX_PARAMETERS) {
    local ELEMENT room[STAGES * STAGE / SIZE] __attribute__((aligned(128)));
    const share own = locate(VX_ARGUMENTS, LINES_0, LINES_1);
    VALUE sums[DOWN][ACROSS][4], zeros[4] = {0, 0, 0, 0};
    WORD left[2][4 * DOWN], right[2][2 * ACROSS];
    uint least = ~0U, now = 0;
    float most = 0;
    EACH_SUM EACH(e, 4) sums[r][c][e] = 0;
    vx_rolled for (uint stage = 0; stage < STAGES; ++stage) {
        FILL(stage * STAGE, stage * DEPTH);
        END_COPIES;
    }
    AWAIT_COPIES(STAGES - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    load_words(VX_ARGUMENTS, 0, room, 0, 0, left[0]);
    load_words(VX_ARGUMENTS, 1, room, 0, 0, right[0]);

    // While a step is multiplied, the words of the next are loaded. So the last step leaves its buffer free to be filled again.
    vx_rolled for (vx_index done = 0; done < own.depth; done += DEPTH) {
        VALUE part[DOWN][ACROSS][4];
        EACH(step, STEPS) {
            const uint before = now;
            if (step == STEPS - 1) {
                AWAIT_COPIES(STAGES - 2);
                barrier(CLK_LOCAL_MEM_FENCE);
                now = now == (STAGES - 1) * STAGE ? 0 : now + STAGE;
            }
            load_words(VX_ARGUMENTS, 0, room, now, (step + 1) % STEPS, left[1 - step % 2]);
            load_words(VX_ARGUMENTS, 1, room, now, (step + 1) % STEPS, right[1 - step % 2]);
            if (step == STEPS - 1) {
                FILL(before, done + STAGES * DEPTH);
                END_COPIES;
            }
            WORD* a = left[step % 2];
            WORD* b = right[step % 2];
#if INPUT == SPLIT_FLOAT
            EACH(look, STAGE / 16 / VX_GROUP_SIZE) {
                if (look % (STEPS - 1) != step) continue;
                const uint4 bits = ((local uint4*)((local char*)room + (now + 16 * MEMBER)))[look * VX_GROUP_SIZE], doubled = bits + bits - 1;
                least = min(min(least, min(doubled.x, doubled.y)), min(doubled.z, doubled.w));
                const float4 sizes = fabs(as_float4(bits));
                most = fmax(fmax(most, fmax(sizes.x, sizes.y)), fmax(sizes.z, sizes.w));
            }
            uint a_rest[4 * DOWN], b_rest[2 * ACROSS];
            split(a, a_rest, 4 * DOWN);
            split(b, b_rest, 2 * ACROSS);
            EACH_SUM MULTIPLY_ADD(part[r][c], a_rest + 4 * r, b + 2 * c, (step == 0 ? zeros : part[r][c]));
            EACH_SUM MULTIPLY_ADD(part[r][c], a + 4 * r, b_rest + 2 * c, part[r][c]);
            EACH_SUM MULTIPLY_ADD(part[r][c], a + 4 * r, b + 2 * c, part[r][c]);
            if (step == STEPS - 1) EACH_SUM EACH(e, 4) sums[r][c][e] += part[r][c][e];
#else
#if INPUT == 2
            // Tensor cores cut digits off. This adds about half of the last that stays, in half the instructions of a conversion.
            EACH(w, 4 * DOWN) a[w] = as_uint(as_float(a[w]) * 0x1.0017p0f);
            EACH(w, 2 * ACROSS) b[w] = as_uint(as_float(b[w]) * 0x1.0017p0f);
#endif
            EACH_SUM MULTIPLY_ADD(sums[r][c], a + 4 * r, b + 2 * c, sums[r][c]);
#endif
        }
    }
    AWAIT_COPIES(0);
#if INPUT == SPLIT_FLOAT
    barrier(CLK_LOCAL_MEM_FENCE);
    if (needs_plain_sums(VX_ARGUMENTS, own, (local uint*)room, least, most, sums)) sum_plainly(VX_ARGUMENTS, own, room, sums);
#endif

    // Each warp passes 16 rows at a time through local memory, to store whole packs from one copy of the statement.
#define PITCH (WARP_LINES_1 + 8)
    local VALUE* slab = (local VALUE*)room + MEMBER / 32 * 16 * PITCH;
    EACH(r, DOWN) {
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(c, ACROSS) EACH(e, 4) slab[(e / 2 * 8 + LANE / 4) * PITCH + COLUMN(c, e) - WARP_START(1)] = sums[r][c][e];
        barrier(CLK_LOCAL_MEM_FENCE);
        vx_rolled for (uint at = LANE * VX_WIDTH; at < 16 * WARP_LINES_1; at += 32 * VX_WIDTH) {
            const uint row = at / WARP_LINES_1, column = at % WARP_LINES_1;
            deliver(VX_ARGUMENTS, own, LINE(0, 2 * r + row / 8, row % 8), WARP_START(1) + column, *(local PACK*)(slab + row * PITCH + column));
        }
    }
}
)";

}  // namespace vexlite::detail
