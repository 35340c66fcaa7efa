#pragma once

// Replacements for the integer builtins. All are exact. They wrap in unsigned types, where that is defined.

#include <vexlite/dialect/replacements/table.hpp>

namespace vexlite::detail {

inline constexpr hook integer_replacements[] = {
    scalar_hook("abs", integers, "$H { return x < 0 ? ($T)-($U)x : x; }"),
    scalar_hook("abs_diff", integers, "$H { return x < y ? ($U)y - ($U)x : ($U)x - ($U)y; }"),
    scalar_hook("upsample", integers, "$H { return (ulong)x << ($b & 63) | y; }"),
    scalar_hook("hadd", integers, "$H { return (x >> 1) + (y >> 1) + (x & y & 1); }"),
    scalar_hook("rhadd", integers, "$H { return (x >> 1) + (y >> 1) + ((x | y) & 1); }"),
    scalar_hook("add_sat", integers, R"($H {
    const $T sum = ($U)x + ($U)y;
    if (y < 0) return sum > x ? vx_lowest_$S : sum;
    return sum < x ? vx_highest_$S : sum;
})"),
    scalar_hook("sub_sat", integers, R"($H {
    const $T difference = ($U)x - ($U)y;
    if (y < 0) return difference < x ? vx_highest_$S : difference;
    return difference > x ? vx_lowest_$S : difference;
})"),

    scalar_hook("mul_hi", integers, R"($H {
    if ($b < 64) return (ulong)x * (ulong)y >> ($b & 63);
    return vx_product_high(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
})"),
    scalar_hook("mad_hi", integers, "$H { return ($U)vx_mul_hi_$S(x, y) + ($U)z; }"),
    // The sum fits if its high half only extends the sign of its low half.
    scalar_hook("mad_sat", integers, R"($H {
    const $U product = (ulong)x * (ulong)y, low = product + ($U)z;
    const $T high = ($U)vx_mul_hi_$S(x, y) + (low < product) - (z < 0);
    if (high == ($T)-(($T)low < 0)) return low;
    return high < 0 ? vx_lowest_$S : vx_highest_$S;
})"),
    scalar_hook("mul24", integers, "$H { return ($U)x * ($U)y; }"),
    scalar_hook("mad24", integers, "$H { return ($U)x * ($U)y + ($U)z; }"),

    scalar_hook("popcount", integers, R"($H {
    ulong bits = ($U)x;
    bits -= bits >> 1 & 0x5555555555555555UL;
    bits = (bits & 0x3333333333333333UL) + (bits >> 2 & 0x3333333333333333UL);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fUL) * 0x0101010101010101UL >> 56;
})"),
    scalar_hook("clz", integers, R"($H {
    ulong bits = ($U)x;
    bits |= bits >> 1;
    bits |= bits >> 2;
    bits |= bits >> 4;
    bits |= bits >> 8;
    bits |= bits >> 16;
    return $b - vx_popcount_ulong(bits | bits >> 32);
})"),
    scalar_hook("rotate", integers, R"($H {
    const int count = y & ($b - 1);
    return (ulong)($U)x << count | (ulong)($U)x >> 1 >> ($b - 1 - count);
})"),
};

}  // namespace vexlite::detail
