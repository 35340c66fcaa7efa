#pragma once

// Which elements each rank holds. That depends only on their number, so vectors of one size always match.

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include <vexlite/errors.hpp>

namespace vexlite::mpi {

/// Consecutive elements of a distributed vector.
struct block {
    std::size_t offset = 0;
    std::size_t size = 0;

    std::size_t end() const { return offset + size; }
    friend bool operator==(const block&, const block&) = default;
};

}  // namespace vexlite::mpi

namespace vexlite::detail::ranks {

using mpi::block;

inline block between(std::uint64_t first, std::uint64_t end) {
    return {host_size(first), host_size(end > first ? end - first : 0)};
}

inline block intersection(const block& a, const block& b) {
    return between(std::max(a.offset, b.offset), std::min(a.end(), b.end()));
}

inline block scaled(const block& rows, std::uint64_t width) {
    return between(rows.offset * width, rows.end() * width);
}

inline std::vector<block> scaled(std::vector<block> all, std::uint64_t width) {
    for (block& each : all) each = scaled(each, width);
    return all;
}

/// Blocks that follow each other, one of `size_of(part)` elements for each part.
template <class Part, std::invocable<const Part&> Size = std::identity>
std::vector<block> end_to_end(const std::vector<Part>& parts, const Size& size_of = {}) {
    std::vector<block> blocks;
    blocks.reserve(parts.size());
    for (const Part& part : parts)
        blocks.push_back({blocks.empty() ? 0 : blocks.back().end(), host_size(std::invoke(size_of, part))});
    return blocks;
}

class partition {
public:
    /// The weights are finite and not negative.
    explicit partition(const std::vector<double>& weights) : fractions_(weights.size() + 1) {
        const double largest = *std::max_element(weights.begin(), weights.end());
        if (largest == 0)
            throw argument_error("vexlite: every rank has the weight 0; one at least needs more");
        for (std::size_t rank = 0; rank < weights.size(); ++rank)
            fractions_[rank + 1] = fractions_[rank] + weights[rank] / largest;
        for (double& each : fractions_) each /= fractions_.back();
    }

    /// Rounding to nearest keeps whole rows together wherever the rows themselves divide exactly.
    block of(std::uint64_t count, int rank) const {
        const auto boundary = [&](int before) {
            return static_cast<std::uint64_t>(std::llround(static_cast<double>(count) * fractions_[before]));
        };
        return between(boundary(rank), boundary(rank + 1));
    }

    std::vector<block> of_all(std::uint64_t count, std::uint64_t width = 1) const {
        std::vector<block> blocks(fractions_.size() - 1);
        for (std::size_t rank = 0; rank < blocks.size(); ++rank)
            blocks[rank] = scaled(of(count, static_cast<int>(rank)), width);
        return blocks;
    }

private:
    std::vector<double> fractions_;
};

/// The rank whose block holds the element.
inline int holder_of(const std::vector<block>& blocks, std::uint64_t element) {
    const auto found = std::partition_point(blocks.begin(), blocks.end(),
                                            [&](const block& each) { return each.end() <= element; });
    return static_cast<int>(found - blocks.begin());
}

}  // namespace vexlite::detail::ranks
