#pragma once

// A sequence of device scalars that the host reads in one transfer.

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <vexlite/scalar.hpp>
#include <vexlite/vector.hpp>

namespace vexlite::detail {

/// A reduction can only write a scalar, so a few take turns, and one statement files them all.
template <element T>
class scalar_log {
public:
    explicit scalar_log(const context& ctx) : ring_(ring_size, scalar<T>(ctx)), filed_(ctx, 64 * ring_size) {}

    /// The two to write next. Those before keep their values until after that.
    std::span<scalar<T>, 2> next_pair() {
        if (count_ > 0 && count_ % ring_size == 0) file();
        return std::span(ring_).subspan(std::exchange(count_, count_ + 2) % ring_size).template first<2>();
    }

    /// Those since the last call. It waits for the device.
    std::vector<T> take() {
        if (count_ == 0) return {};
        file();
        return filed_.slice(0, std::exchange(count_, 0)).to_host();
    }

private:
    static constexpr std::size_t ring_size = 8;

    void file() {
        const std::size_t first = (count_ - 1) / ring_size * ring_size;
        if (first == filed_.size()) filed_.resize(2 * first);
        const auto pair = [&](int k) { return where(element_index() == k, ring_[k], ring_[k + 1]); };
        const auto four = [&](int k) { return where(element_index() < k + 2, pair(k), pair(k + 2)); };
        filed_.slice(first, first + ring_size) = where(element_index() < 4, four(0), four(4));
    }

    std::vector<scalar<T>> ring_;
    vector<T> filed_;
    std::size_t count_ = 0;
};

}  // namespace vexlite::detail
