#pragma once

// Fitting host integers to the operations that use them. See codegen/signs.hpp.

#include <vexlite/codegen/signs.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/runtime/node_plan.hpp>

namespace vexlite::detail {

constexpr std::uint64_t highest_of(type integer) {
    return ~std::uint64_t{0} >> (64 - 8 * bytes_of(integer) + (is_signed_integer(integer) ? 1 : 0));
}

inline bool is_negative(const host_number& scalar) {
    return scalar.holds == host_number::held::as_signed && scalar.integer >> 63 != 0;
}

/// -1 below the range of `integer`, 1 above it, and 0 within.
inline int side_of(const host_number& scalar, type integer) {
    if (!is_negative(scalar)) return scalar.integer > highest_of(integer) ? 1 : 0;
    return is_signed_integer(integer) && ~scalar.integer <= highest_of(integer) ? 0 : -1;
}

inline bool reads_signed(node_list nodes, std::span<const node_plan> plans, int user) {
    const node& n = nodes[user];
    // A larger term or factor is no count, so it belongs to a hash.
    const std::uint64_t limit =
        can_hash(n) ? max_elements : highest_of(integer_of(bytes_of(n.works_on), true));
    for (int which = n.typing == rule::choice ? 1 : 0; which < (n.typing == rule::shift ? 1 : n.arity);
         ++which) {
        const int k = operand_of(nodes, user, which);
        if (nodes[k].is_undecided && bytes_of(nodes[k].result) == bytes_of(n.works_on) && !plans[k].is_signed)
            return false;
        if (nodes[k].kind == node_kind::host_value && !compares(n) && n.typing != rule::numeric &&
            plans[k].number.holds == host_number::held::as_unsigned && plans[k].number.integer > limit)
            return false;
    }
    return true;
}

/// Decides the sign of operation `user`. A scalar beyond its type settles a comparison, saturates as a bound
/// that never applies, and is refused anywhere else that it would wrap silently.
inline void fit_scalars(node_list nodes, std::span<node_plan> plans, int user) {
    const node& n = nodes[user];
    node_plan& own = plans[user];
    if (n.is_undecided || n.reads_signs) own.is_signed = reads_signed(nodes, plans, user);
    for (int which = 0; n.bounds_scalars && which < n.arity; ++which) {
        const int k = operand_of(nodes, user, which);
        if (nodes[k].kind != node_kind::host_value) continue;
        host_number& scalar = plans[k].number;
        const type range = own.is_signed ? integer_of(bytes_of(n.works_on), true) : nodes[k].result;
        const int side = side_of(scalar, range);
        const bool is_idle_bound =
            n.name == "clamp" ? which != (side < 0 ? 2 : 1) : n.name == (side < 0 ? "max" : "min");
        if (side == 0) continue;
        if (!compares(n) && !is_idle_bound) {
            throw argument_error(concat("vexlite: the scalar ", is_negative(scalar) ? "-" : "",
                                        is_negative(scalar) ? 0 - scalar.integer : scalar.integer, " in ",
                                        n.name, " does not fit the vector's type, ", name_of(range),
                                        "; cast the vector to a wider one"));
        }
        if (compares(n)) own.verdict = which == 1 ? side : -side;
        // Only an unsigned type has scalars below it.
        scalar.integer = side < 0 ? 0 : highest_of(range);
    }
}

}  // namespace vexlite::detail
