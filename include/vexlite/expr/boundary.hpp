#pragma once

// What lies beyond the edges of an array.

#include <vector>

#include <vexlite/codegen/binding.hpp>
#include <vexlite/codegen/typing.hpp>
#include <vexlite/errors.hpp>

namespace vexlite {

/// Before the elements `a b c d` it puts `a a`, `c d`, `0 0`, `c b` or `b a`. These are NumPy's `edge`,
/// `wrap`, `constant`, `reflect` and `symmetric`.
enum class boundary { clamp, periodic, zero, reflect, symmetric };

/// A `boundary`, or a number that takes the place of its zeros.
struct border {
    border(boundary given = boundary::clamp) : kind(given) {}

    template <host_scalar T>
    border(const T& constant)
        : kind(boundary::zero), value(detail::host_number::of(constant)), given_as(detail::type_of<T>) {}

    bool operator==(const border&) const = default;

    boundary kind;
    detail::host_number value = {};
    detail::type given_as = detail::type::i32;
};

/// One border for all axes, or one for each.
struct borders : std::vector<border> {
    borders(std::initializer_list<border> each) : std::vector<border>(each) {}
    borders(std::vector<border> each) : std::vector<border>(std::move(each)) {}

    template <std::convertible_to<border> Border = boundary>
    borders(const Border& all = boundary::clamp) : std::vector<border>{border(all)} {}
};

namespace detail {

/// The border of one of `rank` axes, if it suits elements of this type.
VEXLITE_LAZY border checked_border(const borders& given, std::size_t axis, std::size_t rank, type element) {
    if (given.size() != 1 && given.size() != rank) {
        throw argument_error(concat("vexlite: ", given.size(), " boundaries are given for ", rank,
                                    " axes; give one for all, or one for each"));
    }
    const border& own = given[given.size() == 1 ? 0 : axis];
    if (own.kind < boundary::clamp || own.kind > boundary::symmetric)
        throw argument_error(
            "vexlite: a boundary must be clamp, periodic or zero, reflect or symmetric, or a number");
    if (implicit_conversion_error(own.given_as, element) != type_error::none) {
        throw argument_error(concat("vexlite: a border of type ", name_of(own.given_as),
                                    " does not suit elements of type ", name_of(element)));
    }
    return own;
}

}  // namespace detail

}  // namespace vexlite
