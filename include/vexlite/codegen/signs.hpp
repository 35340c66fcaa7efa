#pragma once

// Keeping a host integer from changing its neighbour's sign.
//
// By C++'s rules both `i - x.size()` and `i * 0x9E3779B97F4A7C15` are unsigned. The first should be signed,
// and the second must not be, and only the scalar's value tells them apart. Sums and products have the same
// bits either way, so such a node is *undecided*: the prelude's VX_SIGNED_k says how its users read it.

#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/types.hpp>

namespace vexlite::detail {

struct operand_type {
    type value;
    /// A host scalar, which adapts to the operand beside it.
    bool weak = false;
    bool is_undecided = false;
    /// Narrow where `value` is what that is computed as.
    type stored = value;
};

using operand_types = std::span<const operand_type>;

constexpr bool compares(const node& n) { return n.typing == rule::ordering || n.typing == rule::equality; }
constexpr bool divides(const node& n) { return n.name == "divide" || n.name == "modulo"; }
constexpr bool can_hash(const node& n) { return n.name == "add" || n.name == "multiply"; }

/// Marks an integer operation whose `values` mix signs, and corrects its types.
constexpr void mix_signs(node& n, operand_types values) {
    const std::size_t bytes = bytes_of(n.works_on);
    bool has_signed = false;
    bool has_signed_scalar = false;
    bool has_unsigned_scalar = false;
    bool has_unsigned_vector = false;
    type undecided = type::invalid;
    for (const operand_type& each : values) {
        const bool is_as_wide = each.value >= type::i32 && bytes_of(each.value) == bytes;
        const bool is_unsigned = is_as_wide && !is_signed_integer(each.value);
        has_signed |= is_signed_integer(each.value) || each.value < type::i32;
        has_signed_scalar |= each.weak && is_signed_integer(each.value);
        has_unsigned_scalar |= each.weak && is_unsigned;
        has_unsigned_vector |= !each.weak && !each.is_undecided && is_unsigned;
        if (each.is_undecided && is_as_wide && (is_unsigned || undecided == type::invalid))
            undecided = each.value;
    }
    const type as_unsigned = integer_of(bytes, false);
    const bool needs_exact_scalars = compares(n) || divides(n) || n.typing == rule::numeric;
    const bool is_bitwise = n.typing == rule::integer_arithmetic && !divides(n);
    if (is_bitwise && undecided != type::invalid) n.result = n.works_on = as_unsigned;
    n.bounds_scalars = needs_exact_scalars && has_signed_scalar && n.works_on == as_unsigned;

    const bool is_short_hash = bytes == 4 && has_unsigned_scalar && can_hash(n);
    if (is_bitwise || has_unsigned_vector || is_short_hash) return;
    if (undecided == type::invalid && !(has_signed && has_unsigned_scalar)) return;
    if (n.typing == rule::shift && (n.name == "shift_left" || undecided == as_unsigned)) return;

    // What a vector deduces, or `max` returns, cannot wait for the value.
    const bool is_likely_hash =
        undecided == as_unsigned ||
        (has_unsigned_scalar && (n.name == "multiply" || (n.name == "add" && undecided == type::invalid)));
    if (!compares(n)) n.result = integer_of(bytes, !is_likely_hash);
    n.is_undecided = !compares(n);
    n.bounds_scalars = needs_exact_scalars;
    n.reads_signs = needs_exact_scalars || n.typing == rule::shift || n.typing == rule::absolute;
    n.works_on = n.reads_signs ? as_unsigned : n.result;
}

}  // namespace vexlite::detail
