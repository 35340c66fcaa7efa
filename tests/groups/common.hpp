#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "sorting/common.hpp"

#define PORTABLE *boost::unit_test::label("portable")

namespace groups {

using sorting::affordable;
using sorting::same_bits;
using support::holds;
using support::matches;
using support::random_values;
using support::throws;

inline constexpr float inf = std::numeric_limits<float>::infinity();

struct on_device {
    vx::context ctx = support::shared_context();

    template <class T>
    vx::vector<T> put(const std::vector<T>& values) const {
        return {ctx, values};
    }
};

/// Around a pack, a tile and a chunk, and on a GPU beyond a span of tiles.
inline std::vector<std::size_t> sizes() {
    if (sorting::is_interpreted()) return {1, 3, 1030, 4101};
    std::vector<std::size_t> all = {1, 3, 8, 1023, 2049, 8192, 100003};
    if (support::shared_context().device().is_gpu()) all.push_back(9000001);
    return all;
}

}  // namespace groups
