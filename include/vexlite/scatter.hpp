#pragma once

// Writing at positions that the data give.

#include <limits>
#include <tuple>

#include <vexlite/folding.hpp>
#include <vexlite/sort.hpp>

namespace vexlite {

struct scatter_options {
    /// Without it, floating values may be added plainly and in any order, which is quicker.
    bool repeatable = true;
};

namespace detail {

inline std::size_t checked_bins(std::size_t bins, std::string_view owner) {
    if (bins <= max_bins) return bins;
    throw size_error(
        concat("vexlite: ", owner, " is given ", bins, " places, beyond its limit of ", max_bins));
}

/// Folds the values of each mark below `x.size()`, and sets that element to `update` of itself and the fold.
template <writable_memory Target, device_value Marks, device_value Values, class Fold, class Update>
void fold_into_bins(Target& x, const Marks& marks, const Values& values, const Fold& how,
                    const Update& update, std::string_view owner, bool is_repeatable = true) {
    using T = computed_t<value_type_t<Target>>;
    const std::size_t terms = checked_size_of(marks, values, owner), bins = checked_bins(x.size(), owner);
    if (terms == 0) return;
    if (bins == 0)
        throw size_error(concat("vexlite: ", owner, " has ", terms, " indices and no element to write to"));
    auto places = leading(x, bins);
    const bool is_constant = Values::root.value.kind == node_kind::host_value;
    const context ctx = context_of(x);
    const stage_setting direct =
        make_stage(*state_of(ctx), bin_job{how.kind, type_of<T>, terms, bins, is_repeatable, is_constant});
    if (direct.request) return void(places = update(places, how.of(marks, values, direct)));

    vector<std::uint32_t> keys = vector_beside<std::uint32_t>(terms, places);
    vector<T> sorted = vector_beside<T>(terms, places);
    assign(std::tie(keys, sorted), marks, values);
    vexlite::sort_by_key(keys, sorted);
    places = update(places, how.of(keys, sorted, make_stage(run_options{run_output::bins, how.kind, bins})));
}

/// A gather reports the indices that are out of range, and their marks wrap around to lie beyond the bins.
template <writable_memory Target, device_value Indices, operand Values, class Fold, class Update>
void scatter(Target& x, const Indices& indices, const Values& values, const Fold& how, const Update& update,
             std::string_view owner, bool is_repeatable = true) {
    const auto [places, terms] = flat_pair(indices, values);
    const auto numbers =
        cast<std::uint32_t>(element_index(std::max<std::size_t>(checked_bins(x.size(), owner), 1))) + 1U;
    fold_into_bins(x, vexlite::gather(numbers, places) - 1U, terms, how, update, owner, is_repeatable);
}

template <bool IsMin, writable_memory Target, device_value Indices, operand Values>
void scatter_extreme(Target& x, const Indices& indices, const Values& values) {
    using limits = std::numeric_limits<computed_t<value_type_t<Target>>>;
    constexpr auto extreme = [](const auto& a, const auto& b) {
        return make_node<operation_tag<IsMin ? literal("min") : literal("max")>>(a, b);
    };
    const auto identity = limits::has_infinity ? (IsMin ? limits::infinity() : -limits::infinity())
                          : IsMin              ? limits::max()
                                               : limits::lowest();
    scatter(x, indices, values,
            fold<value_type_t<Target>, decltype(extreme)>{
                fold_kind::ordered, static_cast<value_type_t<Target>>(identity), extreme},
            extreme, IsMin ? "scatter_min" : "scatter_max");
}

}  // namespace detail

/// Adds each value to the element of `x` that its index names, in row-major order. Indices may repeat.
template <writable_memory Target, device_value Indices, operand Values>
void scatter_add(Target&& x, const Indices& indices, const Values& values,
                 const scatter_options& options = {}) {
    detail::scatter(x, indices, values, detail::summing<value_type_t<Target>>(), detail::add_values,
                    "scatter_add", options.repeatable);
}

/// As `min`, it keeps a NaN.
template <writable_memory Target, device_value Indices, operand Values>
void scatter_min(Target&& x, const Indices& indices, const Values& values,
                 const scatter_options& /*options*/ = {}) {
    detail::scatter_extreme<true>(x, indices, values);
}

template <writable_memory Target, device_value Indices, operand Values>
void scatter_max(Target&& x, const Indices& indices, const Values& values,
                 const scatter_options& /*options*/ = {}) {
    detail::scatter_extreme<false>(x, indices, values);
}

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/groups/bin_stage.hpp>
#endif
