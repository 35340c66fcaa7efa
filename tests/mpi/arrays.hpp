#pragma once

// Distributed arrays are compared with the same program on one device, which has references of its own.

#include <random>

#include "harness.hpp"

namespace mpi_test {

template <class T>
struct twins {
    twins(const vx::mpi::context& world, const vx::extents& shape, std::uint64_t seed = 1)
        : plain(world.local(), shape,
                support::random_values<T>(vx::detail::product_of({shape.begin(), shape.end()}), seed, -9, 9)),
          spread(world, shape, plain.to_host()) {}

    vx::array<T> plain;
    vx::mpi::array<T> spread;
};

/// Nothing is communicated.
template <class T>
support::verdict agree(const vx::mpi::array<T>& got, const vx::array<T>& expected, double tolerance = 0) {
    if (got.shape() != expected.shape())
        return support::failure("the shape is ", got.shape(), ", not ", expected.shape());
    const std::vector<T> all = expected.to_host();
    const std::size_t skipped =
        got.empty() || got.rank() == 0 ? 0 : got.rows().offset * (got.size() / got.shape()[0]);
    return support::matches(
        got.local().to_host(), [&](std::size_t i) { return all[skipped + i]; }, tolerance);
}

/// For the value that `make` gives of either twin.
template <class T, class Make>
support::verdict same_value(const twins<T>& both, const Make& make, double tolerance = 0) {
    return agree(vx::mpi::array(make(both.spread)), vx::array(make(both.plain)), tolerance);
}

/// After `change` to either.
template <class T, class Change>
support::verdict same_effect(twins<T>& both, const Change& change) {
    change(both.plain);
    change(both.spread);
    return agree(both.spread, both.plain);
}

class dice {
public:
    int operator()(int least, int most) {
        return least + static_cast<int>(engine_() % static_cast<unsigned>(most - least + 1));
    }
    vx::boundary edge() { return static_cast<vx::boundary>((*this)(0, 4)); }

private:
    std::mt19937 engine_{1};
};

inline const std::vector<weights> some_worlds = {one_rank, one_busy_rank, three_ranks, uneven_ranks};

}  // namespace mpi_test
