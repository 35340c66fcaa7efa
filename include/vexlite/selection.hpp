#pragma once

// Keeping the elements for which a mask is true.

#include <tuple>
#include <utility>

#include <vexlite/folding.hpp>
#include <vexlite/reductions.hpp>
#include <vexlite/sort.hpp>

namespace vexlite {

namespace detail {

/// NumPy's mask of fewer axes chooses rows, which broadcasting would not.
template <device_value Mask, device_value E>
auto masked_pair(const Mask& mask, const E& e) {
    if constexpr (shaped<Mask> || shaped<E>) {
        const std::optional<extents> of_mask = find_shape(mask), of_values = find_shape(e);
        if (of_mask && of_values && *of_mask != *of_values) {
            throw size_error(concat("vexlite: a mask of shape ", describe(*of_mask),
                                    " is given for the shape ", describe(*of_values),
                                    "; they must be equal, as vx::broadcast_to makes them"));
        }
    }
    return flat_pair(cast<bool>(mask), e);
}

/// Fills `out`, which has room for all that is kept.
template <device_value Marks, device_value Values, writable_memory Out>
void keep_marked(const Marks& marks, const Values& values, Out&& out, std::uint64_t* count = nullptr) {
    if (out.empty()) return;
    out = keeping_last<value_type_t<Out>>().of(
        marks, values, make_stage(run_options{run_output::kept, fold_kind::last, out.size(), count}));
}

}  // namespace detail

/// The elements of `e` where `mask` is not 0, in their order. It waits to learn the size.
template <device_value Mask, device_value E>
vector<value_type_t<E>> compress(const Mask& mask, const E& e) {
    using namespace detail;
    const auto [marks, values] = masked_pair(mask, e);
    const std::size_t size = checked_size_of(marks, values, "compress");
    const std::size_t count =
        size == 0 ? 0 : vexlite::count(marks && element_index(context_of(marks, values), size) >= 0);
    vector<value_type_t<E>> kept = vector_beside<value_type_t<E>>(count, marks, values);
    keep_marked(marks, values, kept);
    return kept;
}

/// The same at the front of `out`, which is at least as long as `e`. It takes one pass, waits, and returns
/// their number.
template <device_value Mask, device_value E, writable_memory Out>
std::size_t compress(const Mask& mask, const E& e, Out&& out) {
    using namespace detail;
    const auto [marks, values] = masked_pair(mask, e);
    const std::size_t size = checked_size_of(marks, values, "compress");
    if (out.size() < size)
        throw size_error(concat("vexlite: compress may keep ", size,
                                " elements, and its output has room for ", out.size()));
    std::uint64_t count = 0;
    if (size > 0) keep_marked(marks, values, leading(out, size), &count);
    return host_size(count);
}

/// The row-major positions where `mask` is not 0.
template <device_value Mask>
vector<std::int64_t> nonzero(const Mask& mask) {
    return vexlite::compress(detail::flat(mask), element_index());
}

/// Shrinks each vector to its elements where `mask` is not 0, and returns their number. The mask may read
/// them.
template <device_value Mask, element... T>
requires(sizeof...(T) > 0) std::size_t compact(const Mask& mask, vector<T>&... vectors) {
    const auto marks = detail::flat(mask);
    std::uint64_t size = detail::size_of(marks);
    ((size = detail::common_size(size, vectors.size())), ...);
    if (size == 0) return 0;
    const vector<std::int64_t> places = vexlite::compress(
        marks, element_index(std::get<0>(std::tie(vectors...)).context(), detail::host_size(size)));
    std::tuple<vector<T>...> kept(vector<T>(vectors.context())...);
    std::apply(
        [&](auto&... each) {
            detail::assign(std::tie(each...), vexlite::gather(std::as_const(vectors), places)...);
        },
        kept);
    std::tie(vectors...) = std::move(kept);
    return places.size();
}

/// The distinct values in ascending order. All NaN are one, which comes last.
template <real_valued E>
vector<value_type_t<E>> unique(const E& e) {
    vector<value_type_t<E>> sorted = detail::flat(e);
    if (sorted.empty()) return sorted;
    vexlite::sort(sorted);
    const index_expression i = element_index();
    const auto previous = vexlite::gather(std::as_const(sorted), vexlite::max(i - 1, 0));
    // Nothing but NaN follows a NaN.
    return vexlite::compress(i == 0 || (sorted != previous && previous <= previous), sorted);
}

}  // namespace vexlite
