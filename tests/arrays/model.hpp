#pragma once

// Arrays on the host, with NumPy's operations written the plain way: element by element, without strides.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

#include "core/common.hpp"

namespace model {

using place = std::vector<std::int64_t>;

inline std::size_t size_of(const vx::extents& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

struct table {
    vx::extents shape;
    std::vector<long double> values;

    /// Extra leading indices are ignored, and axes of length 1 repeat.
    long double operator()(const place& at) const {
        std::size_t flat = 0;
        for (std::size_t a = 0; a < shape.size(); ++a)
            flat = flat * shape[a] + (shape[a] == 1 ? 0 : at[at.size() - shape.size() + a]);
        return values.at(flat);
    }

    template <class T>
    vx::array<T> on(const vx::context& ctx) const {
        return {ctx, shape, std::vector<T>(values.begin(), values.end())};
    }
};

inline table tabulate(const vx::extents& shape, const std::function<long double(place)>& value_at) {
    table made = {shape, std::vector<long double>(size_of(shape))};
    place at(shape.size());
    for (long double& value : made.values) {
        value = value_at(at);
        for (std::size_t a = shape.size(); a-- > 0 && ++at[a] == static_cast<std::int64_t>(shape[a]);)
            at[a] = 0;
    }
    return made;
}

/// The lines along `axis`, each replaced by one value.
inline table fold(const table& whole, std::size_t axis,
                  const std::function<long double(const std::vector<long double>&)>& of_line) {
    vx::extents kept = whole.shape;
    kept[axis] = 1;
    return tabulate(kept, [&](place at) {
        std::vector<long double> line;
        for (; line.size() < whole.shape[axis]; ++at[axis]) line.push_back(whole(at));
        return of_line(line);
    });
}

inline long double total(const std::vector<long double>& line) {
    return std::accumulate(line.begin(), line.end(), 0.0L);
}

/// An element anywhere, by walking back towards the array.
inline long double beyond(const table& whole, place at, const std::vector<vx::border>& edges) {
    for (std::size_t a = at.size(); a-- > 0;) {
        const auto n = static_cast<std::int64_t>(whole.shape[a]);
        for (std::int64_t& i = at[a]; i < 0 || i >= n;) {
            switch (edges[a].kind) {
                case vx::boundary::zero: return static_cast<std::int64_t>(edges[a].value.integer);
                case vx::boundary::clamp: i += i < 0 ? 1 : -1; break;
                case vx::boundary::periodic: i += i < 0 ? n : -n; break;
                case vx::boundary::reflect: i = n == 1 ? 0 : i < 0 ? -i : 2 * n - 2 - i; break;
                case vx::boundary::symmetric: i = i < 0 ? -1 - i : 2 * n - 1 - i; break;
            }
        }
    }
    return whole(at);
}

template <class T>
support::verdict equals(const vx::array<T>& got, const table& expected, double tolerance = 0) {
    if (got.shape() != expected.shape)
        return support::failure("the shape is ", got.shape(), ", not ", expected.shape);
    return matches(
        got.to_host(), [&](std::size_t i) { return expected.values[i]; }, tolerance);
}

template <vx::device_value E>
support::verdict equals(const E& got, const table& expected, double tolerance = 0) {
    if (got.shape() != expected.shape)
        return support::failure("the expression's shape is ", got.shape(), ", not ", expected.shape);
    return equals(vx::array(got), expected, tolerance);
}

/// A fixture with seeded choices.
struct with_dice : on_device {
    std::mt19937_64 engine{20261229};
    bool was_plain = is_plain();

    /// A kernel that does not build is tried again in the plainest dialect, which would hide a fault in its
    /// text.
    void teardown() const { BOOST_TEST(is_plain() == was_plain); }

    bool is_plain() const {
        const auto shims = ctx.shims();
        return std::any_of(shims.begin(), shims.end(),
                           [](const vx::shim_info& each) { return each.name == "small-kernels"; });
    }

    std::int64_t between(std::int64_t low, std::int64_t high) {
        return low + static_cast<std::int64_t>(engine() % (high - low + 1));
    }
    bool one_in(int n) { return between(1, n) == 1; }

    /// Small integers, so that sums of them are exact.
    table random_table(const vx::extents& shape) {
        return tabulate(shape, [&](const place&) { return between(-99, 99); });
    }

    /// Lengths are often 0, 1, or enough for whole packs and tiles.
    vx::extents random_shape(std::size_t rank, bool may_be_empty = true) {
        vx::extents shape;
        for (std::size_t a = 0; a < rank; ++a) {
            const bool is_long = size_of(shape) < 70 && one_in(rank > 2 ? 3 : 2);
            shape.push_back(is_long                      ? (one_in(2) ? 8 * between(2, 8) : between(17, 70))
                            : may_be_empty && one_in(12) ? 0
                                                         : between(1, 5));
        }
        std::shuffle(shape.begin(), shape.end(), engine);
        return shape;
    }

    vx::border random_border() {
        return one_in(5) ? vx::border(between(-9, 9)) : static_cast<vx::boundary>(between(0, 4));
    }
};

/// The target `arrays_sweep` multiplies them.
inline int rounds(int usual) {
    const char* factor = std::getenv("ARRAY_TEST_ROUNDS");
    return usual * (factor == nullptr ? 1 : std::atoi(factor));
}

}  // namespace model

using model::equals;
using model::place;
using model::rounds;
using model::table;
using model::tabulate;
using model::with_dice;
