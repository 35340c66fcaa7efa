#pragma once

// Expressions grown from a seed at compile time. Given vectors, a generator builds the vexlite expression;
// given one element of each, it computes the same in C++, which is the reference for both value and type.

#include <cmath>
#include <concepts>
#include <functional>

#include "common.hpp"

namespace grown {

/// Leaves hold integers within ±11 and floating values within ±1, so no signed integer overflows.
template <template <class> class Holder>
struct leaves {
    std::tuple<Holder<std::int8_t>, Holder<std::uint8_t>, Holder<std::int16_t>, Holder<std::uint16_t>,
               Holder<std::int32_t>, Holder<std::uint32_t>, Holder<std::int64_t>, Holder<std::uint64_t>>
        integers;
    std::tuple<Holder<float>, Holder<float>, Holder<double>, Holder<double>> reals;
    std::tuple<Holder<cfloat>, Holder<cfloat>, Holder<cdouble>, Holder<cdouble>> complexes;
};

/// The SplitMix64 finaliser.
constexpr std::uint64_t branch(std::uint64_t seed, std::uint64_t which) {
    std::uint64_t z = seed + (which + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

template <class T>
concept number = std::is_arithmetic_v<T>;

template <number C, class A, class B>
std::common_type_t<A, B> where(C condition, A a, B b) {
    return condition ? static_cast<std::common_type_t<A, B>>(a) : static_cast<std::common_type_t<A, B>>(b);
}

template <number A, number B>
auto min(A a, B b) {
    return where(std::less()(b, a), b, a);
}

template <number A, number B>
auto max(A a, B b) {
    return where(std::less()(a, b), b, a);
}

template <number To, number From>
To cast(From value) {
    return static_cast<To>(value);
}

/// A vector as an expression, so that returning it copies no elements; a number as it is.
template <class T>
auto leaf(const T& value) {
    if constexpr (vx::device_value<T>) {
        return vx::cast<typename T::value_type>(value);
    } else {
        return value;
    }
}

// The standard function objects apply C++'s conversions without warning of them.
inline constexpr std::tuple integer_operators = {
    std::plus(),          std::minus(),       std::bit_and(),    std::bit_or(),   std::bit_xor(),
    std::less(),          std::less_equal(),  std::greater(),    std::equal_to(), std::not_equal_to(),
    std::greater_equal(), std::logical_and(), std::logical_or(), std::plus(),     std::minus()};
inline constexpr std::tuple unary_operators = {std::negate(), std::bit_not(), std::logical_not()};
inline constexpr std::tuple ring_operators = {std::plus(), std::minus(), std::multiplies()};

template <std::uint64_t Seed, class... Choices>
constexpr const auto& pick(const std::tuple<Choices...>& choices) {
    return std::get<branch(Seed, 9) % sizeof...(Choices)>(choices);
}

/// Unlike in C++, a constant is compared by its value: -1 is below any unsigned number.
template <class Operator, class A>
auto with_constant(const Operator& apply, int constant, const A& a) {
    if constexpr (std::same_as<decltype(apply(constant, a)), bool>) {
        return apply(static_cast<double>(constant), static_cast<double>(a));
    } else {
        return apply(constant, a);
    }
}

template <std::uint64_t Seed, int Depth, class Leaves>
auto integer(const Leaves& in) {
    if constexpr (Depth <= 0) {
        return leaf(pick<Seed>(in.integers));
    } else {
        constexpr std::uint64_t kind = Seed % 16;
        constexpr std::uint64_t other = branch(Seed, 1);
        const auto a = integer<branch(Seed, 0), Depth - 1>(in);
        const auto b = [&](auto...) { return integer<other, Depth - 2>(in); };
        const auto& small = pick<other>(in.integers);
        if constexpr (kind == 0)
            return std::multiplies()(a, small);
        else if constexpr (kind == 1)
            return std::divides()(a, small | 1);
        else if constexpr (kind == 2)
            return std::modulus()(a, small | 1);
        else if constexpr (kind == 3)
            return +a >> (small & 7);
        else if constexpr (kind == 4)
            return (a & 63) << (small & 7);
        else if constexpr (kind == 5)
            return pick<Seed>(unary_operators)(a);
        else if constexpr (kind == 6)
            return where(pick<other>(in.reals) < 0, a, b());
        else if constexpr (kind == 7)
            return min(a, b());
        else if constexpr (kind == 8)
            return max(a, b());
        else if constexpr (kind == 9)
            return cast<std::conditional_t<other % 2 == 0, std::int8_t, std::uint16_t>>(a);
        else if constexpr (kind == 10)
            return with_constant(pick<Seed>(integer_operators), static_cast<int>(other % 19) - 9, a);
        else
            return pick<Seed>(integer_operators)(a, b());
    }
}

/// Its type is `T`, and it is continuous in its floating leaves.
template <std::floating_point T, std::uint64_t Seed, int Depth, class Leaves>
auto real_valued(const Leaves& in) {
    using std::abs, std::sin, std::sqrt;
    if constexpr (Depth <= 0) {
        return leaf(std::get<(sizeof(T) == 4 ? 0 : 2) + Seed % 2>(in.reals));
    } else {
        constexpr std::uint64_t kind = Seed % 16;
        constexpr std::uint64_t other = branch(Seed, 1);
        const auto a = real_valued<T, branch(Seed, 0), Depth - 1>(in);
        const auto b = [&](auto...) { return real_valued<T, other, Depth - 2>(in); };
        if constexpr (kind == 0)
            return a / (2 + abs(b()));
        else if constexpr (kind == 1)
            return sqrt(1 + abs(a));
        else if constexpr (kind == 2)
            return sin(a);
        else if constexpr (kind == 3)
            return -a;
        else if constexpr (kind == 4)
            return max(a, 0);
        else if constexpr (kind == 5)
            return min(a, b());
        else if constexpr (kind == 6)
            return where(integer<other, 1>(in), a, b());
        else if constexpr (kind == 7)
            return pick<Seed>(ring_operators)(0.375, a);
        else if constexpr (kind == 8)
            return pick<Seed>(ring_operators)(a, std::get<0>(in.reals));
        else if constexpr (kind <= 10)
            return pick<Seed>(ring_operators)(a, pick<other>(in.integers));
        else
            return pick<Seed>(ring_operators)(a, b());
    }
}

template <std::floating_point T, std::uint64_t Seed, int Depth, class Leaves>
auto complex_valued(const Leaves& in) {
    if constexpr (Depth <= 0) {
        return leaf(std::get<(sizeof(T) == 4 ? 0 : 2) + Seed % 2>(in.complexes));
    } else {
        constexpr std::uint64_t kind = Seed % 8;
        constexpr std::uint64_t other = branch(Seed, 1);
        const auto a = complex_valued<T, branch(Seed, 0), Depth - 1>(in);
        const auto b = [&](auto...) { return complex_valued<T, other, Depth - 2>(in); };
        if constexpr (kind == 0)
            return a / (complex_valued<T, other, 0>(in) + 3.0L);
        else if constexpr (kind == 1)
            return conj(a);
        else if constexpr (kind == 2)
            return where(integer<other, 0>(in), a, -b());
        else if constexpr (kind == 3)
            return pick<Seed>(ring_operators)(real_valued<T, other, 1>(in), a);
        else if constexpr (kind == 4)
            return pick<Seed>(ring_operators)(a, imag(b()));
        else
            return pick<Seed>(ring_operators)(a, b());
    }
}

}  // namespace grown
