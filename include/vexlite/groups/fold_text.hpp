#pragma once

// What all folds of groups share: their operands, and the state of a stretch of elements.
//
// With COUNTS, the state has the number of runs that start in the stretch. With FOLDS, it has the fold of the
// last of them, and with COMPENSATES what rounding has added to that.

#include <vexlite/codegen/emit_values.hpp>
#include <vexlite/scan/text.hpp>

namespace vexlite::detail {

inline constexpr std::string_view fold_binding_pattern = R"(
#define MARK vx_$mark
#define MARKS vx_${mark}n
#define MARK_AT(i) frame$k(VX_ARGUMENTS, i)
#define MARKS_AT(i) frame${k}n(VX_ARGUMENTS, i)
#define MARK_LANE(x, lane) vx_lane_${mark}n(x, lane)
#define DIFFER(a, b) vx_not_equal_$mark(a, b)
#define DIFFER_FROM(marks, b) vx_not_equal_${mark}n(marks, vx_spread_${mark}n(b))
#define VALUE vx_$scalar
#define VALUE_AT(i) frame$k_1(VX_ARGUMENTS, i)
#define VALUES_AT(i) frame$k_1n(VX_ARGUMENTS, i)
#define IDENTITY frame$k_2(VX_ARGUMENTS, 0)
#define COMBINE(a, b) frame$k_3(VX_ARGUMENTS, 0, a, b)
#define PLUS(a, b) vx_add_$scalar(a, b)
#define MINUS(a, b) vx_subtract_$scalar(a, b)
#define NOTHING_LOST vx_zero_$scalar
)";

/// Knuth's sum, which finds the rounding error whichever term is the larger.
inline constexpr std::string_view rounded_sum_pattern = R"(
#define CORRECTED$n(x, lost) vx_corrected_$type(x, vx_negate_$type(lost))
vx_inline void add_term$n($T* total, $T* lost, const $T x) {
    const $T sum = vx_add_$type(*total, x), taken = vx_subtract_$type(sum, *total);
    const $T of_total = vx_subtract_$type(vx_subtract_$type(sum, taken), *total);
    *lost = vx_add_$type(*lost, vx_add_$type(of_total, vx_subtract_$type(taken, x)));
    *total = sum;
}
)";

inline constexpr std::string_view exact_sum_pattern = "#define add_term$n advance$n\n";

inline constexpr std::string_view fold_state_text = R"(
#undef SUM
#undef ADD
#undef ZERO
#undef NO_ERROR
#undef SUBTRACT
#undef STORED
#undef DECODE
#define SCAN_PARAMETERS VX_PARAMETERS,
#define SCAN_ARGUMENTS VX_ARGUMENTS,
#define ADD(a, b) joined(VX_ARGUMENTS, a, b)
#define ZERO state_of(0, IDENTITY)
// A state carries its own rounding error, and a scan of states has no initial value.
#define advance(total, lost, x) (*(total) = settled(ADD(*(total), x)))
#define NO_ERROR ZERO
#define SUBTRACT(a, lost) (a)
#define STORED vx_index
#define DECODE(init) ZERO

typedef struct {
#if COUNTS
    vx_index count;
#endif
#if FOLDS
    VALUE value;
#endif
#if COMPENSATES
    VALUE lost;
#endif
} SUM;

vx_inline SUM state_of(const uint count, const VALUE x) {
    SUM state;
#if COUNTS
    state.count = count;
#endif
#if FOLDS
    state.value = x;
#endif
#if COMPENSATES
    state.lost = NOTHING_LOST;
#endif
    return state;
}

// It changes copies: on Mesa 22.3 a function that changes a struct parameter changes its caller's struct.
vx_inline SUM joined(VX_PARAMETERS, const SUM earlier, const SUM later) {
    SUM a = earlier, b = later;
#if COUNTS
    const int goes_on = b.count == 0;
    b.count += a.count;
#else
    const int goes_on = 1;
#endif
#if COMPENSATES
    add_term(&a.value, &a.lost, b.value);
    if (goes_on) b.value = a.value, b.lost = PLUS(a.lost, b.lost);
#elif FOLDS
    if (goes_on) b.value = COMBINE(a.value, b.value);
#endif
    return b;
}

#if COMPENSATES
#define RESULT(state) CORRECTED((state).value, (state).lost)
#else
#define RESULT(state) (state).value
#endif

// Moves what it can of the error into the value, so that the error's own sum stays short.
vx_inline SUM settled(SUM state) {
#if COMPENSATES
    const VALUE best = RESULT(state);
    state.lost = PLUS(MINUS(best, state.value), state.lost);
    state.value = best;
#endif
    return state;
}
)";

/// A statement that folds runs to their totals has their marks as its second target.
constexpr void write_mark_store(text_writer& out, node_list nodes, int k) {
    const int target = length_of(nodes) - 1;
    if (nodes[target].first == 0) return void(out << "#define STORE_MARK(place, x)\n");
    const type mark = nodes[operand_of(nodes, k, 0)].used_as, stored = nodes[target].result;
    out << "#define STORE_MARK(place, x) store_mark(VX_ARGUMENTS, place, x)\n"
           "vx_inline void store_mark(VX_PARAMETERS, const vx_index i, const MARK x) {\n";
    value_emitter(out, nodes, lanes::one, "    ").store(target, [&] {
        if (mark != stored) out << "vx_to_" << name_of(stored) << '_' << name_of(mark);
        out << "(x)";
    });
    out << "}\n";
}

constexpr void write_fold_basics(text_writer& out, node_list nodes, int k) {
    write_scan_basics(out, nodes, k);
    fill_node(out, fold_binding_pattern, nodes, k, lanes::one,
              {{"mark", name_of(nodes[operand_of(nodes, k, 0)].used_as)}});
    for (const lanes width : {lanes::one, lanes::pack})
        fill_node(out, is_integer(nodes[k].result) ? exact_sum_pattern : rounded_sum_pattern, nodes, k,
                  width);
    write_mark_store(out, nodes, k);
}

/// The kernels that follow it are constants, in run_text.hpp and bin_text.hpp.
inline constexpr stage_text fold_groups_text = {
    .write_kernels = write_fold_basics, .fuses = fusion::always, .combining_operand = 3};

}  // namespace vexlite::detail
