#pragma once

// The kernels of a stable radix sort: what all devices share, and those for CPUs.
//
// Each group owns a chunk of the keys, and a pass over one digit is three launches: `count` the digits in
// each chunk, `accumulate` the counts into places, and `scatter` the chunks. The table has a row for each
// digit, with an entry for each group and then the row's total.
//
// Keys and values are moved as bits, of the types KEY and VALUE, so doubles need no fp64.

#include <algorithm>

#include <vexlite/codegen/stage.hpp>

namespace vexlite::detail {

constexpr void write_sort_types(text_writer& out, node_list nodes, int k) {
    const type key = nodes[k].result;
    const std::size_t value_bytes = nodes[k].arity > 1 ? bytes_of(nodes[k - 1].result) : 0;
    const auto bits = [](std::size_t bytes) { return name_of(integer_of(bytes, false)); };
    // Values are only moved, which needs no 64-bit integers.
    const std::string_view value = value_bytes == 16  ? "uint4"
                                   : value_bytes == 8 ? "uint2"
                                                      : bits(value_bytes);
    out << "#define SUM vx_index\n#define ADD(a, b) ((a) + (b))\n#define ZERO 0\n#define KEY "
        << bits(bytes_of(key)) << "\n#define WORD " << bits(std::max<std::size_t>(bytes_of(key), 4))
        << "\n#define WIDEST " << (value_bytes > bytes_of(key) ? value : bits(bytes_of(key)))
        << "\n#define IS_SIGNED " << int{is_signed_integer(key) || is_floating(computed_as(key))} << '\n';
    if (value_bytes > 0) out << "#define VALUE " << value << '\n';
    if (key == type::f16) out << "#define VX_INFINITY 0x7c00U\n";
    if (key == type::bf16) out << "#define VX_INFINITY 0x7f80U\n";
    if (key == type::f32) out << "#define VX_INFINITY 0x7f800000U\n";
    if (key == type::f64) out << "#define VX_INFINITY 0x7ff0000000000000UL\n";
}

inline constexpr stage_text sort_text = {.write_kernels = write_sort_types, .fuses = fusion::always};

inline constexpr std::string_view sort_common_text = R"(
#define DIGITS (1 << VX_DIGIT_BITS)
#define SIGN ((WORD)1 << (8 * sizeof(KEY) - 1))
#ifdef VX_INFINITY
#define FLIP SIGN
#else
#define FLIP ((IS_SIGNED ? SIGN : 0) ^ (VX_DESCENDING ? (KEY)-1 : 0))
#endif
#define AT(name, i) name[name##_start + (i) * (VX_STRIDED ? name##_step : 1)]
#define ELEMENTS(type, name) global type* vx_restrict name, const vx_index name##_start, const vx_index name##_step
#define PASS const vx_index n, const vx_index chunk, const vx_index groups, const vx_index shift, \
    global vx_index* table, ELEMENTS(const KEY, keys)
#ifdef VALUE
#define DESTINATIONS ELEMENTS(KEY, new_keys), ELEMENTS(const VALUE, values), ELEMENTS(VALUE, new_values)
#define WITH_VALUES(x) , x
#else
#define DESTINATIONS ELEMENTS(KEY, new_keys)
#define WITH_VALUES(x)
#endif
#define MOVE(from, to) (AT(new_keys, to) = AT(keys, from) WITH_VALUES(AT(new_values, to) = AT(values, from)))
// As PASS and DESTINATIONS, for a kernel that sorts each chunk by itself, in place.
#define ROWS const vx_index n, const vx_index chunk, const vx_index groups, const vx_index unused, \
    global vx_index* table, ELEMENTS(KEY, keys), ELEMENTS(KEY, new_keys) \
    WITH_VALUES(ELEMENTS(VALUE, values)) WITH_VALUES(ELEMENTS(VALUE, new_values))
#define FIND_CHUNK \
    IDENTIFY; \
    const vx_index begin = group * chunk; \
    const vx_index end = n - begin < chunk ? n : begin + chunk

// An unsigned number that orders as the key does. Both zeros give the same, and every NaN the largest.
vx_inline WORD rank_of(const WORD key) {
#ifdef VX_INFINITY
    const WORD magnitude = key & ~SIGN;
    return magnitude > VX_INFINITY ? ~(WORD)0 : (key >= SIGN) != VX_DESCENDING ? SIGN - magnitude : SIGN + magnitude;
#else
    return key ^ FLIP;
#endif
}

#define DIGIT_AT(key, shift) ((uint)(rank_of(key) >> (shift)) & (DIGITS - 1))
#define DIGIT(key) DIGIT_AT(key, shift)
)";

inline constexpr std::string_view sort_table_text = R"(
#define ENTRY(digit, group) table[(digit) * (groups + 1) + (group)]
// If all keys have the same digit, the pass only copies.
#define IS_IN_ORDER (ENTRY(DIGIT(AT(keys, begin)), groups) == n)

// One group for each row of the table.
kernel void vx_fixed_group accumulate(const vx_index groups, global vx_index* table) {
    local vx_index room[2 * TEAMS];
    IDENTIFY;
    const vx_index share = (groups + VX_GROUP_SIZE - 1) / VX_GROUP_SIZE;
    const vx_index begin = member * share;
    const vx_index end = begin + share < groups ? begin + share : groups;
    vx_index sum = 0, total;
    for (vx_index at = begin; at < end; ++at) sum += ENTRY(group, at);
    sum = scan_group(sum, member, room, &total);
    for (vx_index at = begin; at < end; ++at) {
        const vx_index own = ENTRY(group, at);
        ENTRY(group, at) = sum;
        sum += own;
    }
    if (member == 0) ENTRY(group, groups) = total;
}
)";

/// For groups of one item, which streams through its chunk.
inline constexpr std::string_view sort_alone_text = R"(
// A CPU's own prefetcher cannot follow a stream for each digit.
#if defined(__x86_64__) && __clang_major__ >= 7
#define WRITE_AHEAD(name, i) __builtin_prefetch((const void*)((size_t)&AT(name, i) + 64))
#else
#define WRITE_AHEAD(name, i)
#endif

kernel void vx_fixed_group count(PASS) {
    FIND_CHUNK;
    // Neighbours use different counters, so that a run of equal digits does not wait on one.
    uint counts[4 * DIGITS];
    for (uint at = 0; at < 4 * DIGITS; ++at) counts[at] = 0;
    vx_index i = begin;
    for (; i + 4 <= end; i += 4) {
        vx_unroll for (uint k = 0; k < 4; ++k) ++counts[k * DIGITS + DIGIT(AT(keys, i + k))];
    }
    for (; i < end; ++i) ++counts[DIGIT(AT(keys, i))];
    for (uint d = 0; d < DIGITS; ++d)
        ENTRY(d, group) = counts[d] + counts[DIGITS + d] + counts[2 * DIGITS + d] + counts[3 * DIGITS + d];
}

kernel void vx_fixed_group scatter(PASS, DESTINATIONS) {
    FIND_CHUNK;
    if (IS_IN_ORDER) {
        for (vx_index i = begin; i < end; ++i) MOVE(i, i);
        return;
    }
    vx_index next[DIGITS];
    vx_index smaller = 0;
    for (uint d = 0; d < DIGITS; ++d) {
        next[d] = smaller + ENTRY(d, group);
        smaller += ENTRY(d, groups);
    }
    for (vx_index i = begin; i < end; ++i) {
        const vx_index place = next[DIGIT(AT(keys, i))]++;
        WRITE_AHEAD(new_keys, place);
#ifdef VALUE
        WRITE_AHEAD(new_values, place);
#endif
        MOVE(i, place);
    }
}
)";

inline constexpr std::string_view sort_alone_rows_text = R"(
#define SORT_BY_DIGIT(keys, values, new_keys, new_values, shift) \
    for (uint d = 0; d < DIGITS; ++d) next[d] = 0; \
    for (vx_index i = begin; i < end; ++i) ++next[DIGIT_AT(AT(keys, i), shift)]; \
    for (vx_index d = 0, place = begin; d < DIGITS; ++d) { \
        const vx_index count = next[d]; \
        next[d] = place; \
        place += count; \
    } \
    for (vx_index i = begin; i < end; ++i) { \
        const vx_index place = next[DIGIT_AT(AT(keys, i), shift)]++; \
        AT(new_keys, place) = AT(keys, i) WITH_VALUES(AT(new_values, place) = AT(values, i)); \
    }

kernel void vx_fixed_group sort_rows(ROWS) {
    FIND_CHUNK;
    vx_index next[DIGITS];
    for (uint shift = 0; shift < 8 * sizeof(KEY); shift += 2 * VX_DIGIT_BITS) {
        SORT_BY_DIGIT(keys, values, new_keys, new_values, shift)
        SORT_BY_DIGIT(new_keys, new_values, keys, values, shift + VX_DIGIT_BITS)
    }
}
)";

}  // namespace vexlite::detail
