#pragma once

// The text that folds elements into lanes, lanes into a work-item, work-items into a group, and groups
// into the result. The order is fixed by the sizes alone, so every run gives the same bits.
//
// A reduction's state is a `value` and an `extra`: a sum's rounding error, a product's exponent, or an
// extreme's position.

#include <vexlite/codegen/emit_values.hpp>
#include <vexlite/codegen/node.hpp>
#include <vexlite/codegen/text.hpp>

namespace vexlite::detail {

/// The room for one reduction's state in the buffer of partial results.
inline constexpr std::size_t partial_state_bytes = 32;

/// In these patterns $work is the value's type, and $extra the extra's.
struct reducer_text {
    text_view start;
    text_view merge;
    text_view result = "value$k";
    /// `invalid` for the value's own type.
    type extra = type::invalid;
};

constexpr reducer_text text_of(const node& reduction) {
    constexpr text_view compensated_sum =
        R"(    const vx_$work$n total = vx_add_$work$n(*value, other);
    const vx_$work$n lost = vx_subtract_$work$n(other, vx_subtract_$work$n(total, *value));
    *extra = vx_add_$work$n(*extra, vx_add_$work$n(lost, other_extra));
    *value = total;
)";
    constexpr text_view first_extreme =
        R"(    const vx_bool$n is_nan = vx_not_equal_$work$n(other, other);
    const vx_bool$n was_nan = vx_not_equal_$work$n(*value, *value);
    const vx_bool$n wins = vx_$beats_$work$n(other, *value) | (is_nan & ~was_nan);
    const vx_bool$n ties = vx_equal_$work$n(other, *value) | (is_nan & was_nan);
    const vx_bool$n takes = wins | (ties & vx_less_index$n(other_extra, *extra));
    *value = vx_where_$work$n(takes, other, *value);
    *extra = vx_where_index$n(takes, other_extra, *extra);
)";
    // Lanes take every k-th element, so plain products of 2, 0.5, 2, 0.5 and so on would overflow.
    constexpr text_view scaled_product =
        R"(    const vx_int$n own = vx_magnitude_$work$n(*value), size = vx_magnitude_$work$n(other);
    *value = vx_multiply_$work$n(vx_rescaled_$work$n(*value, -own), vx_rescaled_$work$n(other, -size));
    *extra = vx_add_long$n(*extra, vx_add_long$n(other_extra, vx_to_long_int$n(own + size)));
)";
    // Chan's update. The value is a mean and a sum of squares; the extra, the mean's rounding error and a
    // count.
    constexpr text_view moments =
        R"(    const vx_$part own = (*extra).hi, count = vx_add_$part(own, other_extra.hi), zero = vx_zero_$part;
    const vx_$part share = vx_divide_$part(other_extra.hi, vx_where_$part(vx_less_$part(zero, count), count, vx_one_$part));
    const vx_$part gap = vx_add_$part(vx_subtract_$part(other.lo, (*value).lo), vx_subtract_$part(other_extra.lo, (*extra).lo));
    const vx_$part step = vx_add_$part(vx_multiply_$part(gap, share), (*extra).lo), mean = vx_add_$part((*value).lo, step);
    const vx_$part squares = vx_squares_sum_$part((*value).hi, other.hi, gap, vx_multiply_$part(own, share));
    const vx_bool$n is_first = vx_equal_$part(own, zero);
    *extra = (vx_$work$n)(vx_where_$part(is_first, other_extra.lo, vx_subtract_$part(step, vx_subtract_$part(mean, (*value).lo))), count);
    *value = (vx_$work$n)(vx_where_$part(is_first, other.lo, mean), squares);
)";
    const bool is_exact = is_integer(reduction.works_on);
    switch (reduction.folds) {
        case reducer::sum:
            if (is_exact) return {"zero", "    *value = vx_add_$work$n(*value, other);\n"};
            return {"zero", compensated_sum, "vx_corrected_$work(value$k, extra$k)"};
        case reducer::prod:
            if (is_exact) return {"one", "    *value = vx_multiply_$work$n(*value, other);\n"};
            return {"one", scaled_product, "vx_unscaled_$work(value$k, vx_narrowed_long(extra$k))",
                    type::i64};
        case reducer::mantissa: return {"one", scaled_product, "value$k", type::i64};
        case reducer::exponent: return {"one", scaled_product, "extra$k", type::i64};
        case reducer::variance: return {"zero", moments, "vx_variance_from_$work(value$k, extra$k)"};
        case reducer::min: return {"highest", "    *value = vx_min_$work$n(*value, other);\n"};
        case reducer::max: return {"lowest", "    *value = vx_max_$work$n(*value, other);\n"};
        case reducer::argmin: return {"highest", first_extreme, "vx_to_ulong_index(extra$k)", type::index};
        default: return {"lowest", first_extreme, "vx_to_ulong_index(extra$k)", type::index};
    }
}

constexpr type extra_type_of(const node& reduction) {
    const type extra = text_of(reduction).extra;
    return extra == type::invalid ? reduction.works_on : extra;
}

/// Writes a pattern once for each reduction of a statement.
class reduction_emitter {
public:
    constexpr reduction_emitter(text_writer& out, node_list nodes) : out_(out), nodes_(nodes) {}

    constexpr void each(text_view pattern, lanes width = lanes::one) {
        int ordinal = 0;
        for (int k = 0; k < length_of(nodes_); ++k) {
            if (nodes_[k].kind == node_kind::reduce) fill(pattern, k, ordinal++, width);
        }
    }

    constexpr void merge_functions(int k) const {
        constexpr text_view pattern =
            "vx_inline void merge$k$n(vx_$work$n* value, vx_$extra$n* extra, const vx_$work$n other, "
            "const vx_$extra$n other_extra) {\n$merge}\n\n";
        fill(pattern, k, 0, lanes::one);
        fill(pattern, k, 0, lanes::pack);
    }

    constexpr void merge_functions() const {
        for (int k = 0; k < length_of(nodes_); ++k) {
            if (nodes_[k].kind == node_kind::reduce) merge_functions(k);
        }
    }

    constexpr void start(lanes width) {
        each("    vx_$work$n value$k$n = vx_$identity_$work$n;\n    vx_$extra$n extra$k$n = "
             "vx_$blank_$extra$n;\n",
             width);
    }

    /// Local variables are allowed only at a kernel's outermost scope.
    constexpr void declare_group_state() {
        out_ << "#if VX_GROUP_SIZE > 1\n";
        each("    local vx_$work group_value$k[VX_GROUP_SIZE];\n    local vx_$extra "
             "group_extra$k[VX_GROUP_SIZE];\n");
        out_ << "#endif\n";
    }

    constexpr void fold_lanes() {
        each("#define FOLD_$k(lane) merge$k(&value$k, &extra$k, vx_lane_${work}n(value${k}n, lane), "
             "vx_lane_${extra}n(extra${k}n, lane));\n    vx_each_lane(FOLD_$k)\n");
    }

    /// Merges partial result `from + at`.
    constexpr void merge_partial() {
        each("        merge$k(&value$k, &extra$k, *(global vx_$work*)PARTIAL(from + at, $ordinal, 0), "
             "*(global vx_$extra*)PARTIAL(from + at, $ordinal, 1));\n");
    }

    /// Leaves the group's state in its first item, which stores it if other groups have theirs to add.
    constexpr void fold_group_into_partial() {
        fold_group();
        out_ << "    if (member == 0 && groups > 1) {\n";
        each("        *(global vx_$work*)PARTIAL(to + group, $ordinal, 0) = value$k;\n"
             "        *(global vx_$extra*)PARTIAL(to + group, $ordinal, 1) = extra$k;\n");
        out_ << "    }\n";
    }

    /// Where the prelude offers VX_ARRIVE, the group that finishes last combines all, in the same order.
    constexpr void combine_in_last_group() {
        out_ << R"(#ifdef VX_ARRIVE
    local uint earlier_groups;
    if (groups > 1) {
    if (member == 0) {
        uint before;
        VX_ARRIVE(before, arrivals, (uint)groups - 1);
        earlier_groups = before;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (earlier_groups != groups - 1) return;
)";
        each("    value$k = vx_$identity_$work;\n    extra$k = vx_$blank_$extra;\n");
        out_ << "    for (vx_index at = member; at < groups; at += VX_GROUP_SIZE) {\n";
        merge_partial();
        out_ << "    }\n";
        fold_group();
        out_ << "    }\n#else\n    if (groups > 1) return;\n#endif\n";
    }

    constexpr void store_scalars() {
        out_ << "    if (member == 0) {\n";
        each("        const vx_$scalar folded$k = $result;\n");
        value_emitter final_values(out_, nodes_, lanes::one, "        ");
        final_values.values(final_frame);
        final_values.stores(final_frame);
        out_ << "    }\n";
    }

    constexpr void fill(text_view pattern, int k, int ordinal = 0, lanes width = lanes::one) const {
        const node& n = nodes_[k];
        const reducer_text text = text_of(n);
        const bool has_position = text.extra == type::index;
        fill_node(out_, pattern, nodes_, k, width,
                  {{"ordinal", ordinal},
                   {"extra", name_of(extra_type_of(n))},
                   {"identity", text.start},
                   {"blank", has_position ? "highest" : "zero"},
                   {"beats", n.folds == reducer::argmin ? "less" : "greater"},
                   {"tag", has_position                   ? "vx_positions_index$n(i)"
                           : n.folds == reducer::variance ? "(vx_$work$n)(vx_zero_$part, vx_one_$part)"
                                                          : "vx_zero_$extra$n"},
                   {"real", name_of(real_of(n.works_on))},
                   {"part", "$real$n"},
                   {"merge", text.merge},
                   {"result", text.result}});
    }

private:
    constexpr void fold_group() {
        out_ << R"(#if VX_GROUP_SIZE > 1
    for (uint active = VX_GROUP_SIZE / 2; active > 0; active /= 2) {
        if (member >= active && member < 2 * active) {
)";
        each("            group_value$k[member] = value$k;\n            group_extra$k[member] = extra$k;\n");
        out_ << R"(        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (member < active) {
)";
        each("            merge$k(&value$k, &extra$k, group_value$k[member + active], "
             "group_extra$k[member + active]);\n");
        out_ << R"(        }
    }
    // Every item has read the old scalars before one is replaced.
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
)";
    }

    text_writer& out_;
    node_list nodes_;
};

constexpr int reduction_count(node_list nodes) {
    int count = 0;
    for (const node& n : nodes) count += n.kind == node_kind::reduce ? 1 : 0;
    return count;
}

}  // namespace vexlite::detail
