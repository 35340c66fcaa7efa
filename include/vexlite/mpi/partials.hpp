#pragma once

// Reductions across ranks. Each rank's partial results travel in its ballot, and every rank folds all of
// them in the order of the ranks, so all get the same bits.

#include <cmath>
#include <complex>
#include <cstring>
#include <optional>
#include <tuple>
#include <utility>

#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/mpi/localize.hpp>
#include <vexlite/reductions.hpp>

namespace vexlite::detail::ranks {

constexpr bool finds_position(reducer folds) { return folds == reducer::argmin || folds == reducer::argmax; }
constexpr bool finds_least(reducer folds) { return folds == reducer::min || folds == reducer::argmin; }

constexpr bool has_exponent(const node& n) { return n.folds == reducer::prod && !is_integer(n.result); }

template <class E, class = operand_indices<E>>
inline constexpr bool has_reduction = false;
template <class E, long... N>
inline constexpr bool has_reduction<E, std::integer_sequence<long, N...>> = kind_of<E> == node_kind::reduce ||
                                                                            (has_reduction<child_of<E, N>> ||
                                                                             ...);

/// Whether it holds a reduction that has no value for no elements.
template <class E, class = operand_indices<E>>
inline constexpr bool has_extreme = false;
template <class E, long... N>
inline constexpr bool has_extreme<E, std::integer_sequence<long, N...>> =
    (kind_of<E> == node_kind::reduce && E::root.value.folds >= reducer::min) ||
    (has_extreme<child_of<E, N>> || ...);

/// Callers build `parts` in braces, which fixes the order in which they are evaluated.
template <class... Tuples>
auto joined(const std::tuple<std::tuple<>, Tuples...>& parts) {
    return std::apply([](const auto&... each) { return std::tuple_cat(each...); }, parts);
}

/// The local reductions that those in `e` need, from left to right. A position needs its value too, and
/// a floating product its exponent.
template <class E, class Localize>
auto partials_of(const E& e, const Localize& on_block) {
    if constexpr (kind_of<E> == node_kind::reduce) {
        constexpr reducer folds = E::root.value.folds;
        const auto& local = on_block(proto::child_c<0>(e));
        if constexpr (finds_position(folds)) {
            using extreme = reduce_tag<finds_least(folds) ? reducer::min : reducer::max>;
            return std::tuple(make_node<extreme>(local), make_node<reduce_tag<folds>>(local));
        } else if constexpr (has_exponent(E::root.value)) {
            return std::tuple(make_node<reduce_tag<reducer::mantissa>>(local),
                              make_node<reduce_tag<reducer::exponent>>(local));
        } else {
            return std::tuple(make_node<reduce_tag<folds>>(local));
        }
    } else if constexpr (!has_reduction<E>) {
        return std::tuple<>();
    } else {
        return with_operands(e, [&](const auto&... each) {
            return joined(std::tuple{std::tuple<>(), partials_of(each, on_block)...});
        });
    }
}

template <class E>
auto partials_of(const E& e, localizer& rewrite, std::uint64_t size) {
    return partials_of(e, [&](const auto& operand) { return rewrite.on_block(operand, size); });
}

template <class... Values>
payload packed(const std::tuple<Values...>& values) {
    static_assert(
        (sizeof(Values) + ... + 0) <= payload_bytes,
        "vexlite: the reductions of one distributed statement may take 232 bytes; split the statement");
    payload data = {};
    char* next = data.data();
    std::apply(
        [&](const Values&... each) { ((std::memcpy(next, &each, sizeof each), next += sizeof each), ...); },
        values);
    return data;
}

template <class... Partials>
purpose purpose_of_reducing(std::type_identity<std::tuple<Partials...>> /*partials*/, std::uint64_t size) {
    return purpose_of(size, "reduce", Partials::root.value.folds..., Partials::root.value.works_on...);
}

/// Knuth's error-free sum. The volatile steps survive -ffast-math and x87's longer registers.
class compensated_sum {
public:
    void add(double term) {
        const volatile double sum = sum_ + term, taken = sum - sum_, kept = sum - taken;
        const volatile double of_sum = sum_ - kept, of_term = term - taken;
        error_ += of_sum + of_term;
        sum_ = sum;
    }

    double value() const { return is_finite(sum_) ? sum_ + error_ : sum_; }

private:
    double sum_ = 0, error_ = 0;
};

/// Reads the ballots in the order of `partials_of`.
class folder {
public:
    /// With the elements that each rank has reduced.
    folder(std::vector<block> parts, std::span<const ballot> ballots)
        : parts_(std::move(parts)), ballots_(ballots) {}

    template <class Reduction>
    host_type<fetched_type<Reduction>> next() {
        constexpr reducer folds = Reduction::root.value.folds;
        using value = host_type<fetched_type<child_of<Reduction, 0>>>;
        if constexpr (has_exponent(Reduction::root.value)) {
            return scaled_product<host_type<fetched_type<Reduction>>>();
        } else if constexpr (folds == reducer::sum || folds == reducer::prod) {
            return total<host_type<fetched_type<Reduction>>>(folds == reducer::sum);
        } else if constexpr (finds_position(folds)) {
            const int winner = first_extreme<value>(finds_least(folds));
            offset_ += sizeof(value);
            return parts_[winner].offset + take<std::uint64_t>(winner);
        } else {
            return take<value>(first_extreme<value>(finds_least(folds)));
        }
    }

    /// `e` with the value of each reduction in its place.
    template <class E>
    auto filled_in(const E& e) {
        if constexpr (kind_of<E> == node_kind::reduce) {
            // The cast keeps it from adapting to its neighbours' type, as a host scalar would.
            return make_node<cast_tag<E::root.value.result>>(next<E>());
        } else if constexpr (is_terminal<E>) {
            return e;
        } else {
            return localizer::rebuilt(e, [&](const auto& each) { return filled_in(each); });
        }
    }

private:
    bool holds_any(int rank) const { return parts_[rank].size > 0; }

    template <class T>
    T take(int rank) {
        offset_ += sizeof(T);
        return read_payload<T>(ballots_[rank], offset_ - sizeof(T));
    }

    /// Only integers are multiplied here. They wrap around, as they do on a device.
    template <class T>
    T total(bool adds) {
        if constexpr (std::integral<T>) {
            std::uint64_t result = adds ? 0 : 1;
            for (int rank = 0; rank < std::ssize(parts_); ++rank) {
                const auto partial = static_cast<std::uint64_t>(read_payload<T>(ballots_[rank], offset_));
                if (holds_any(rank)) result = adds ? result + partial : result * partial;
            }
            offset_ += sizeof(T);
            return static_cast<T>(result);
        } else if constexpr (std::floating_point<T>) {
            compensated_sum sum;
            for (int rank = 0; rank < std::ssize(parts_); ++rank) {
                if (holds_any(rank)) sum.add(read_payload<T>(ballots_[rank], offset_));
            }
            offset_ += sizeof(T);
            return static_cast<T>(sum.value());
        } else {
            return {total<typename T::value_type>(adds), total<typename T::value_type>(adds)};
        }
    }

    template <class T>
    T scaled_product() {
        using wide = std::conditional_t<std::floating_point<T>, double, std::complex<double>>;
        const auto scaled = [](const wide& x, std::int64_t exponent) {
            const auto bounded = static_cast<int>(std::clamp<std::int64_t>(exponent, -4096, 4096));
            if constexpr (std::floating_point<T>) {
                return std::ldexp(x, bounded);
            } else {
                return wide(std::ldexp(x.real(), bounded), std::ldexp(x.imag(), bounded));
            }
        };
        std::optional<wide> mantissa;
        std::int64_t exponent = 0;
        for (int rank = 0; rank < std::ssize(parts_); ++rank) {
            if (!holds_any(rank)) continue;
            const wide partial = read_payload<T>(ballots_[rank], offset_);
            const wide product = mantissa ? *mantissa * partial : partial;
            const int carry = class_of(product) == number_class::finite ? std::ilogb(std::abs(product)) : 0;
            mantissa = scaled(product, -carry);
            exponent += carry + read_payload<std::int64_t>(ballots_[rank], offset_ + sizeof(T));
        }
        offset_ += sizeof(T) + sizeof exponent;
        return static_cast<T>(scaled(mantissa.value_or(1), exponent));
    }

    /// The rank with the first NaN, or else with the first extreme.
    template <class T>
    int first_extreme(bool is_least) const {
        int winner = -1;
        T best = {};
        for (int rank = 0; rank < std::ssize(parts_) && !is_nan(best); ++rank) {
            if (!holds_any(rank)) continue;
            const T partial = read_payload<T>(ballots_[rank], offset_);
            if (winner >= 0 && !is_nan(partial) && !(is_least ? partial < best : partial > best)) continue;
            winner = rank;
            best = partial;
        }
        return winner;
    }

    std::vector<block> parts_;
    std::span<const ballot> ballots_;
    std::size_t offset_ = 0;
};

}  // namespace vexlite::detail::ranks
