#pragma once

// Cutting a length into radices, and into passes.

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include <vexlite/fft/butterfly.hpp>
#include <vexlite/fft/pass.hpp>

namespace vexlite::detail {

/// Whether butterflies alone can transform `n` points.
constexpr bool is_smooth(std::uint64_t n) {
    for (const std::uint64_t prime : {2, 3, 5, 7, 11, 13}) {
        while (n % prime == 0) n /= prime;
    }
    return n == 1;
}

/// The fewest radices whose product is the smooth `n`, as equal as can be, largest first.
/// A prime is allowed even above `largest`.
VEXLITE_LAZY std::vector<int> choose_radices(std::uint64_t n, int largest) {
    std::vector<int> best;
    std::vector<int> chosen;
    const auto search = [&](const auto& self, std::uint64_t rest, int ceiling) -> void {
        if (rest == 1) {
            if (best.empty() || chosen.size() < best.size() ||
                (chosen.size() == best.size() && chosen < best)) {
                best = chosen;
            }
            return;
        }
        if (!best.empty() && chosen.size() >= best.size()) return;
        for (auto radix = radices.rbegin(); radix != radices.rend(); ++radix) {
            const bool is_allowed = *radix <= largest || (*radix % 2 == 1 && *radix <= 13 && *radix != 9);
            if (*radix > ceiling || !is_allowed || rest % *radix != 0) continue;
            chosen.push_back(*radix);
            self(self, rest / *radix, *radix);
            chosen.pop_back();
        }
    };
    search(search, n, max_radix);
    return best;
}

/// Those of a plane go down its columns first.
VEXLITE_LAZY std::vector<int> radices_of(const fft_pass& pass, int largest) {
    std::vector<int> chosen = choose_radices(pass.plane_rows, largest);
    for (const int radix : choose_radices(pass.work_length / pass.plane_rows, largest))
        chosen.push_back(radix);
    return chosen;
}

/// The products of 2, 3, 5 and 7 from `least` to the next power of two, in order.
VEXLITE_LAZY extents fast_lengths_from(std::uint64_t least) {
    const std::uint64_t most = std::bit_ceil(least);
    extents lengths;
    for (std::uint64_t sevens = 1; sevens <= most; sevens *= 7) {
        for (std::uint64_t fives = sevens; fives <= most; fives *= 5) {
            for (std::uint64_t threes = fives; threes <= most; threes *= 3) {
                std::uint64_t length = threes;
                while (length < least) length *= 2;
                if (length <= most) lengths.push_back(length);
            }
        }
    }
    std::sort(lengths.begin(), lengths.end());
    return lengths;
}

/// The length that is transformed for `n` points: `n` itself, or that of Bluestein's convolution,
/// whichever length up to `limit` makes the least work. 0 if there is none.
VEXLITE_LAZY std::uint64_t work_length(std::uint64_t n, std::uint64_t limit) {
    if (n > limit) return 0;
    if (is_smooth(n)) return n;
    std::uint64_t best = 0;
    std::uint64_t best_cost = std::numeric_limits<std::uint64_t>::max();
    for (const std::uint64_t length : fast_lengths_from(2 * n - 1)) {
        if (length > limit) break;
        // Powers of two leave no lane idle and need no division, which is worth about a quarter.
        const std::uint64_t stages = choose_radices(length, length > 8192 ? max_radix : 16).size();
        const std::uint64_t cost = length * (stages + 1) * (std::has_single_bit(length) ? 4 : 5);
        if (cost < best_cost) {
            best = length;
            best_cost = cost;
        }
    }
    return best;
}

/// `count` factors of `n` that each fit a pass, with the longest work as short as can be. Empty if none do.
VEXLITE_LAZY extents split_into(std::uint64_t n, int count, std::uint64_t limit) {
    if (count == 1) return work_length(n, limit) == 0 ? extents{} : extents{n};
    extents best;
    std::uint64_t best_cost = std::numeric_limits<std::uint64_t>::max();
    // The first factor is the largest, so the rest must be no more than its powers.
    for (std::uint64_t factor = 2; factor <= std::min(limit, n / 2) && factor < best_cost; ++factor) {
        if (n % factor != 0 || std::pow(static_cast<double>(factor), count) < static_cast<double>(n))
            continue;
        if (work_length(factor, limit) == 0) continue;
        extents factors = split_into(n / factor, count - 1, limit);
        if (factors.empty()) continue;
        factors.insert(factors.begin(), factor);
        std::uint64_t cost = 0;
        for (const std::uint64_t each : factors) cost = std::max(cost, work_length(each, limit));
        if (cost < best_cost) {
            best = factors;
            best_cost = cost;
        }
    }
    return best;
}

/// The lengths of the fewest passes that transform `n` points. Empty if a prime factor fits no pass.
VEXLITE_LAZY extents split_into_passes(std::uint64_t n, std::uint64_t single_limit,
                                       std::uint64_t strided_limit) {
    if (work_length(n, single_limit) != 0) return {n};
    std::uint64_t rest = n;
    for (std::uint64_t prime = 2; prime <= strided_limit && rest > 1; ++prime) {
        while (rest % prime == 0 && work_length(prime, strided_limit) != 0) rest /= prime;
    }
    if (rest > 1) return {};
    for (int count = 2;; ++count) {
        extents factors = split_into(n, count, strided_limit);
        if (!factors.empty()) return factors;
    }
}

}  // namespace vexlite::detail
