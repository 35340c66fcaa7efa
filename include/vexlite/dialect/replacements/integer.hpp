#pragma once

// Replacements for the integer builtins. All are exact. They wrap in unsigned types, where that is defined.

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

inline constexpr hook integer_replacements[] = {
    scalar_hook("abs", integers, "$head { return x < 0 ? ($T)-($unsigned)x : x; }"),
    scalar_hook("abs_diff", integers,
                "$head { return x < y ? ($unsigned)y - ($unsigned)x : ($unsigned)x - ($unsigned)y; }"),
    scalar_hook("upsample", integers, "$head { return (ulong)x << ($bits & 63) | y; }"),
    scalar_hook("hadd", integers, "$head { return (x >> 1) + (y >> 1) + (x & y & 1); }"),
    scalar_hook("rhadd", integers, "$head { return (x >> 1) + (y >> 1) + ((x | y) & 1); }"),
    scalar_hook("add_sat", integers, R"($head {
    const $T sum = ($unsigned)x + ($unsigned)y;
    if (y < 0) return sum > x ? vx_lowest_$type : sum;
    return sum < x ? vx_highest_$type : sum;
})"),
    scalar_hook("sub_sat", integers, R"($head {
    const $T difference = ($unsigned)x - ($unsigned)y;
    if (y < 0) return difference < x ? vx_highest_$type : difference;
    return difference > x ? vx_lowest_$type : difference;
})"),

    scalar_hook("mul_hi", integers, R"($head {
    if ($bits < 64) return (ulong)x * (ulong)y >> ($bits & 63);
    return vx_product_high(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
})"),
    scalar_hook("mad_hi", integers, "$head { return ($unsigned)vx_mul_hi_$type(x, y) + ($unsigned)z; }"),
    // The sum fits if its high half only extends the sign of its low half.
    scalar_hook("mad_sat", integers, R"($head {
    const $unsigned product = (ulong)x * (ulong)y, low = product + ($unsigned)z;
    const $T high = ($unsigned)vx_mul_hi_$type(x, y) + (low < product) - (z < 0);
    if (high == ($T)-(($T)low < 0)) return low;
    return high < 0 ? vx_lowest_$type : vx_highest_$type;
})"),
    scalar_hook("mul24", integers, "$head { return ($unsigned)x * ($unsigned)y; }"),
    scalar_hook("mad24", integers, "$head { return ($unsigned)x * ($unsigned)y + ($unsigned)z; }"),

    scalar_hook("popcount", integers, R"($head {
    ulong bits = ($unsigned)x;
    bits -= bits >> 1 & 0x5555555555555555UL;
    bits = (bits & 0x3333333333333333UL) + (bits >> 2 & 0x3333333333333333UL);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fUL) * 0x0101010101010101UL >> 56;
})"),
    scalar_hook("clz", integers, R"($head {
    ulong bits = ($unsigned)x;
    bits |= bits >> 1;
    bits |= bits >> 2;
    bits |= bits >> 4;
    bits |= bits >> 8;
    bits |= bits >> 16;
    return $bits - vx_popcount_ulong(bits | bits >> 32);
})"),
    scalar_hook("rotate", integers, R"($head {
    const int count = y & ($bits - 1);
    return (ulong)($unsigned)x << count | (ulong)($unsigned)x >> 1 >> ($bits - 1 - count);
})"),
};

}  // namespace vexlite::detail
