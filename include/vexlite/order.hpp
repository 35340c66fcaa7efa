#pragma once

// Where values stand in ascending order: searching, medians and quantiles.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <vexlite/expr/library_function.hpp>
#include <vexlite/pointer.hpp>
#include <vexlite/reductions.hpp>
#include <vexlite/scatter.hpp>

namespace vexlite {

/// Whether `searchsorted` gives the place before the elements that equal a value, or after them.
enum class search_side { left, right };

namespace detail {

/// NaN is greater than every number, as for `sort`.
inline constexpr std::string_view search_pattern = R"(
vx_inline vx_long $self(global const vx_stored_$A* sorted, const vx_$B x, const vx_long size, const int is_right) {
    vx_index first = 0;
    for (vx_index count = vx_to_index_long(size); count > 0;) {
        const vx_index middle = count / 2;
        const vx_$B y = vx_to_$B_$A(vx_decode_$A(sorted[first + middle]));
        const int is_behind = is_right ? vx_less_equal_$B(y, x) | vx_not_equal_$B(x, x)
                                       : (1 ^ vx_less_equal_$B(x, y)) & vx_equal_$B(y, y);
        first += is_behind ? middle + 1 : 0;
        count = is_behind ? count - middle - 1 : middle;
    }
    return vx_to_long_index(first);
}
)";

/// An unsigned number that orders as the value does. NaN gives 0, far below minus infinity.
inline constexpr std::string_view ordinal_pattern = R"(
vx_inline $R $self(const vx_$A x) {
    const $R bits = as_$R(vx_encode_$A(x)), sign = ($R)1 << (8 * sizeof($R) - 1), magnitude = bits & ~sign;
    return vx_not_equal_$A(x, x) ? 0 : bits >= sign ? sign - magnitude : sign + magnitude;
}
)";

/// Finds values by their ranks, a digit at a time: each pass counts the next digit of those that share the
/// earlier ones.
template <device_value E>
class selector {
    using T = addressable<computed_t<value_type_t<E>>>;
    using word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    static constexpr int bits = 8 * sizeof(T), digit_bits = 12;
    static constexpr word sign = std::is_signed_v<T> ? word{1} << (bits - 1) : 0;

public:
    explicit selector(const E& values) : values_(values) {}

    /// The value of this rank and, if it is wanted, that of the next. Both are NaN if any value is.
    std::pair<T, T> at(std::uint64_t rank, bool wants_next) const {
        word found = 0;
        std::uint64_t equal = 0;
        for (int known = 0; known < bits; known += digit_bits) {
            const int shift = std::max(bits - known - digit_bits, 0);
            vector<std::uint64_t> tally(values_.context(), std::size_t{1} << (bits - known - shift));
            const auto digits =
                cast<std::uint32_t>(vexlite::min((ordinals() - found) >> shift, word{1} << digit_bits));
            fold_into_bins(tally, digits, as_expression(std::uint64_t{1}), summing<std::uint64_t>(),
                           add_values, "quantile");
            const std::vector<std::uint64_t> counts = tally.to_host();
            if (std::floating_point<T> && known == 0 && counts[0] > 0)
                return {std::numeric_limits<T>::quiet_NaN(), std::numeric_limits<T>::quiet_NaN()};
            std::size_t digit = 0;
            for (; digit + 1 < counts.size() && rank >= counts[digit]; ++digit) rank -= counts[digit];
            found += static_cast<word>(digit) << shift;
            equal = counts[digit];
        }
        if (!wants_next || rank + 1 < equal) return {value_of(found), value_of(found)};
        // Those up to the value wrap around to the top.
        const word after = found + 1;
        return {value_of(found), value_of(after + vexlite::min(ordinals() - after))};
    }

private:
    auto ordinals() const {
        if constexpr (std::floating_point<T>) {
            return make_node<
                library_function<"ordinal_", ordinal_pattern, cost::plain, type_of<word>, type_of<T>>>(
                values_);
        } else {
            return cast<word>(values_) + sign;
        }
    }

    static T value_of(word ordinal) {
        if constexpr (std::floating_point<T>) {
            return std::bit_cast<T>(ordinal >= sign ? ordinal - sign : (sign - ordinal) | sign);
        } else {
            return static_cast<T>(ordinal - sign);
        }
    }

    const E& values_;
};

/// The rank before quantile `q` of `count` values, and how far it lies towards the next.
inline std::pair<std::uint64_t, double> place_of_quantile(double q, std::uint64_t count) {
    if (is_nan(q) || q < 0 || q > 1) throw argument_error("vexlite: a quantile lies between 0 and 1");
    check_not_empty(count, "median or quantile");
    const double place = q * static_cast<double>(count - 1);
    return {static_cast<std::uint64_t>(place), place - std::floor(place)};
}

}  // namespace detail

/// For each element of `e`, where it would go in ascending `sorted`, as a signed 64-bit integer.
template <real_valued Sorted, real_valued E>
device_value auto searchsorted(const Sorted& sorted, const E& e, search_side which = search_side::left) {
    using namespace detail;
    const auto table = vexlite::pointer(sorted).node;
    constexpr type stored = decltype(table)::root.value.result, sought = type_of<value_type_t<E>>;
    static_assert(std::max(stored, sought) != type::u64 || !is_signed_integer(std::min(stored, sought)),
                  "vexlite: no type holds both signed integers and unsigned ones of 64 bits; give "
                  "searchsorted one kind with vx::cast");
    // Integers meet in a type that holds either.
    constexpr type both =
        stored == sought ? stored
        : is_integer(stored) && is_integer(sought)
            ? (is_signed_integer(stored) || is_signed_integer(sought) ? type::i64 : type::u64)
            : common_type(stored, sought);
    if (shape_of(sorted).size() != 1)
        throw size_error(concat("vexlite: searchsorted searches one axis, and is given the shape ",
                                describe(shape_of(sorted))));
    return make_node<library_function<"search_", search_pattern, cost::looping, type::i64, stored, both,
                                      type::i64, type::i32>>(table, e, size_of(sorted),
                                                             which == search_side::right ? 1 : 0);
}

/// The value that a share `q` of the elements lies below, interpolated as NumPy's default is. It is NaN if
/// any is.
template <real_valued E>
mean_t<E> quantile(const E& e, double q) {
    const auto values = detail::flat(e);
    const auto [rank, part] =
        detail::place_of_quantile(q, detail::checked_size_of(values, values, "quantile"));
    const std::pair<double, double> ends = detail::selector(values).at(rank, part > 0);
    const auto [low, high] = ends;
    if (part == 0) return static_cast<mean_t<E>>(low);
    const bool is_finite = detail::is_finite(low) && detail::is_finite(high);
    return static_cast<mean_t<E>>(is_finite ? std::lerp(low, high, part) : low + high);
}

/// The same along the one axis in `options.axes`. It sorts a copy, and does not wait.
template <shaped E>
requires real_valued<E> array<mean_t<E>> quantile(const E& e, double q, const axis_options& options) {
    const detail::chosen_axes along = detail::axes_of(e, options, "quantile");
    if (along.axes.size() != 1)
        throw argument_error(
            detail::concat("vexlite: median and quantile take one axis in .axes, not ", along.axes.size()));
    const std::size_t axis = along.axes[0];
    const auto [rank, part] = detail::place_of_quantile(q, along.shape[axis]);
    array<mean_t<E>> sorted = vexlite::transpose(e, detail::axes_with_last(axis, along.shape.size()));
    vexlite::sort(sorted);
    extents shape = along.shape;
    options.keep_dims ? void(shape[axis] = 1)
                      : void(shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis)));
    const auto rows = vexlite::reshape(std::as_const(sorted),
                                       {detail::product_of({shape.begin(), shape.end()}), along.shape[axis]});
    const auto at = [&](std::uint64_t column) { return vexlite::reshape(rows(range(), column), shape); };
    const auto low = at(rank), high = at(rank + (part > 0 ? 1 : 0)), last = at(along.shape[axis] - 1);
    return where(isnan(last), last, where(low == high, low, low * (1 - part) + high * part));
}

template <real_valued E>
mean_t<E> median(const E& e) {
    return vexlite::quantile(e, 0.5);
}

template <shaped E>
requires real_valued<E> array<mean_t<E>> median(const E& e, const axis_options& options) {
    return vexlite::quantile(e, 0.5, options);
}

}  // namespace vexlite
