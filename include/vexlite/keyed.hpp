#pragma once

// Reductions and scans with the user's own operation, and of runs of equal keys.

#include <algorithm>
#include <tuple>

#include <vexlite/folding.hpp>
#include <vexlite/reductions.hpp>

namespace vexlite {

namespace detail {

/// Whether each element of flat `keys` starts a run. `where` gives a size to keys without one.
template <device_value Keys>
auto starts_run(const Keys& keys, std::size_t size) {
    const index_expression i = element_index(size);
    return i == 0 || keys != vexlite::gather(where(i >= 0, keys, keys), vexlite::max(i - 1, 0));
}

/// `finish` makes the statement's value of the scan. Keys that are a number of the host make one run.
template <operand Keys, device_value Values, writable_memory Out, class Fold, class Finish>
void scan_runs(const Keys& keys, const Values& values, Out& out, run_output output, const Fold& how,
               const Finish& finish) {
    const auto [terms, marks] = flat_pair(values, keys);
    if (out.size() > 0) common_size(common_size(size_of(terms), size_of(marks)), out.size());
    const auto scanned = finish(how.of(marks, terms, make_stage(run_options{output, how.kind, out.size()})));
    if constexpr (shaped<Out>) {
        if constexpr (std::default_initializable<Out>) {
            if (out.empty())
                return void(out = vexlite::reshape(scanned, shape_of(as_expression(values) + keys)));
        }
        const std::optional<extents> shape = find_shape(as_expression(values) + keys);
        if (shape && shape->size() > 1 && *shape != shape_of(out))
            throw size_error(concat("vexlite: a scan of the shape ", describe(*shape),
                                    " does not fit an output of ", describe(shape_of(out))));
        vexlite::flatten(out) = scanned;
    } else {
        out = scanned;
    }
}

inline constexpr auto as_it_is = [](const auto& scanned) { return scanned; };

template <device_value Keys, operand Values, writable_memory OutKeys, writable_memory OutValues, class Fold>
std::size_t reduce_runs(const Keys& keys, const Values& values, OutKeys& out_keys, OutValues& out_values,
                        const Fold& how) {
    static_assert(
        implicit_conversion_error(type_of<value_type_t<Keys>>, type_of<value_type_t<OutKeys>>) ==
            type_error::none,
        "vexlite: the keys of reduce_by_key do not become the type of out_keys by themselves; use vx::cast");
    // Not a structured binding, which clang 14 cannot capture.
    const auto both = flat_pair(keys, values);
    const auto& marks = both.first;
    const auto& terms = both.second;
    const std::size_t size = checked_size_of(marks, terms, "reduce_by_key");
    if (size == 0) return 0;
    const auto store = [&](auto& to_keys, auto& to_values, std::size_t room) {
        std::uint64_t count = 0;
        auto first = leading(to_values, room);
        auto second = leading(to_keys, room);
        assign(std::tie(first, second),
               how.of(marks, terms, make_stage(run_options{run_output::totals, how.kind, room, &count})),
               second);
        return host_size(count);
    };
    const std::size_t room = std::min(out_keys.size(), out_values.size());
    if (room >= size) return store(out_keys, out_values, size);

    const std::size_t runs = vexlite::count(starts_run(marks, size));
    if constexpr (std::default_initializable<OutKeys> && std::default_initializable<OutValues>) {
        if (out_keys.empty() && out_values.empty() && static_cast<void*>(&out_keys) != &out_values) {
            auto new_keys = vector_beside<value_type_t<OutKeys>>(runs, marks, terms);
            auto new_values = vector_beside<value_type_t<OutValues>>(runs, marks, terms);
            store(new_keys, new_values, runs);
            out_keys = std::move(new_keys);
            out_values = std::move(new_values);
            return runs;
        }
    }
    if (runs <= room) return store(out_keys, out_values, runs);
    throw size_error(concat("vexlite: reduce_by_key has ", runs, " runs, and its outputs have room for ",
                            out_keys.size(), " and ", out_values.size(),
                            "; give it longer ones, or two empty vectors"));
}

template <class T, class Function>
using combined_t = value_type_t<std::invoke_result_t<const Function&, left_value<T>, right_value<T>>>;

}  // namespace detail

/// Folds the elements in their order, so `f` need not commute. It works in the type that `f` returns.
template <device_value E, host_scalar Identity, combines<value_type_t<E>> Function>
detail::combined_t<value_type_t<E>, Function> reduce(const E& e, const Identity& identity,
                                                     const Function& f) {
    using namespace detail;
    using T = combined_t<value_type_t<E>, Function>;
    static_assert(
        implicit_conversion_error(type_of<Identity>, type_of<T>) == type_error::none,
        "vexlite: the identity of reduce does not become the type of its operation by itself; convert it");
    const auto terms = flat(e);
    if (checked_size_of(terms, terms, "reduce") == 0) return static_cast<T>(identity);
    vector<T> total = vector_beside<T>(1, terms);
    total = fold<T, Function>{fold_kind::ordered, static_cast<T>(identity), f}.of(
        0, terms, make_stage(run_options{run_output::totals, fold_kind::ordered, 1}));
    return total.at(0);
}

/// Sets `out[i]` to the fold of `e[0]` to `e[i]`, in the type of `out`.
template <device_value E, writable_memory Out, combines<value_type_t<Out>> Function>
void inclusive_scan(const E& e, Out&& out, const value_type_t<Out>& identity, const Function& f) {
    using namespace detail;
    scan_runs(0, e, out, run_output::inclusive,
              fold<value_type_t<Out>, Function>{fold_kind::ordered, identity, f}, as_it_is);
}

/// Sets `out[i]` to the fold of the elements before `e[i]`.
template <device_value E, writable_memory Out, combines<value_type_t<Out>> Function>
void exclusive_scan(const E& e, Out&& out, const value_type_t<Out>& identity, const Function& f) {
    using namespace detail;
    scan_runs(0, e, out, run_output::exclusive,
              fold<value_type_t<Out>, Function>{fold_kind::ordered, identity, f}, as_it_is);
}

/// A prefix sum that starts again wherever the key differs from the one before.
template <device_value Keys, operand Values, writable_memory Out>
void inclusive_scan_by_key(const Keys& keys, const Values& values, Out&& out) {
    using namespace detail;
    scan_runs(keys, as_expression(values), out, run_output::inclusive, summing<value_type_t<Out>>(),
              as_it_is);
}

template <device_value Keys, operand Values, writable_memory Out, combines<value_type_t<Out>> Function>
void inclusive_scan_by_key(const Keys& keys, const Values& values, Out&& out,
                           const value_type_t<Out>& identity, const Function& f) {
    using namespace detail;
    scan_runs(keys, as_expression(values), out, run_output::inclusive,
              fold<value_type_t<Out>, Function>{fold_kind::ordered, identity, f}, as_it_is);
}

/// Each run starts from `init`.
template <device_value Keys, operand Values, writable_memory Out>
void exclusive_scan_by_key(const Keys& keys, const Values& values, Out&& out,
                           const value_type_t<Out>& init = {}) {
    using namespace detail;
    scan_runs(keys, as_expression(values), out, run_output::exclusive, summing<value_type_t<Out>>(),
              [&](const auto& sums) { return init + sums; });
}

template <device_value Keys, operand Values, writable_memory Out, combines<value_type_t<Out>> Function>
void exclusive_scan_by_key(const Keys& keys, const Values& values, Out&& out,
                           const value_type_t<Out>& identity, const Function& f) {
    using namespace detail;
    scan_runs(keys, as_expression(values), out, run_output::exclusive,
              fold<value_type_t<Out>, Function>{fold_kind::ordered, identity, f}, as_it_is);
}

/// Puts the key and the sum of each run at the front of the outputs, waits, and returns the number of runs.
/// Two empty vectors take that size.
template <device_value Keys, operand Values, writable_memory OutKeys, writable_memory OutValues>
std::size_t reduce_by_key(const Keys& keys, const Values& values, OutKeys&& out_keys,
                          OutValues&& out_values) {
    return detail::reduce_runs(keys, values, out_keys, out_values,
                               detail::summing<value_type_t<OutValues>>());
}

template <device_value Keys, operand Values, writable_memory OutKeys, writable_memory OutValues,
          combines<value_type_t<OutValues>> Function>
std::size_t reduce_by_key(const Keys& keys, const Values& values, OutKeys&& out_keys, OutValues&& out_values,
                          const value_type_t<OutValues>& identity, const Function& f) {
    using namespace detail;
    return reduce_runs(keys, values, out_keys, out_values,
                       fold<value_type_t<OutValues>, Function>{fold_kind::ordered, identity, f});
}

}  // namespace vexlite
