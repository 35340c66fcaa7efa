#pragma once

// Printing values that are on the device.

#include <ostream>
#include <vector>

#include <vexlite/flat.hpp>
#include <vexlite/printing/layout.hpp>
#include <vexlite/printing/numbers.hpp>
#include <vexlite/reductions.hpp>
#include <vexlite/scalar.hpp>

namespace vexlite {
namespace detail {

template <element T>
std::ostream& print(std::ostream& out, const std::vector<T>& shown, const extents& shape) {
    return out << laid_out(formatted(shown, out), shape) +
                      (shape.empty() ? "" : ", shape " + describe(shape));
}

}  // namespace detail

/// As NumPy's `print`, and then the shape. Of more than 1,000 elements it fetches and shows only the edges.
template <device_value E>
std::ostream& operator<<(std::ostream& out, const E& e) {
    using namespace detail;
    if constexpr (expression_of<E>::root.value.kind == node_kind::reduce) {
        return print(out, std::vector{fetch_one(e)}, {});
    } else {
        const detail::extents shape = shape_of(e);
        if (!is_abbreviated(shape)) return print(out, vexlite::to_host(e), shape);
        const vector<std::int64_t> positions(context_of(e), shown_positions(shape));
        return print(out, vector<value_type_t<E>>(vexlite::gather(flat(e), positions)).to_host(), shape);
    }
}

template <element T>
std::ostream& operator<<(std::ostream& out, const scalar<T>& value) {
    return detail::print(out, std::vector<T>{value.get()}, {});
}

}  // namespace vexlite
