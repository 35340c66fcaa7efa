#pragma once

// Row-major shapes and their axes, as transforms and reductions take them.

#include <algorithm>
#include <functional>
#include <numeric>
#include <ostream>
#include <vector>

#include <vexlite/codegen/index_map.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>

namespace vexlite {

/// A `std::vector` whose braces take integers of any type, so that `{batch, n}` needs no casts.
template <std::integral T>
class integer_list : public std::vector<T> {
public:
    struct entry {
        template <std::integral Given>
        constexpr entry(Given given) : value(static_cast<T>(given)) {}
        T value;
    };

    integer_list() = default;

    integer_list(std::initializer_list<entry> entries) {
        for (const entry& each : entries) this->push_back(each.value);
    }

    template <std::integral Given>
    integer_list(const std::vector<Given>& values) : std::vector<T>(values.begin(), values.end()) {}

    friend std::ostream& operator<<(std::ostream& out, const integer_list& list) {
        out << '{';
        for (const T& value : list) out << (&value == list.data() ? "" : ", ") << value;
        return out << '}';
    }
};

/// The lengths of an array's axes, the outermost first.
using extents = integer_list<std::size_t>;

/// Some axes of a row-major array.
struct axis_options {
    /// For a vector. An array has its own.
    integer_list<std::size_t> shape = {};
    /// Negative ones count from the end, and none means all.
    integer_list<std::ptrdiff_t> axes = {};
    /// Whether a reduction of an array leaves its axes in the result, with a length of 1.
    bool keep_dims = false;
};

namespace detail {

template <std::integral T = std::uint64_t>
std::string describe(const std::vector<T>& values) {
    std::string text = "{";
    for (const T value : values) text += concat(text.size() > 1 ? ", " : "", value);
    return concat(text, "}");
}

VEXLITE_LAZY std::uint64_t product_of(const extents& values) {
    return std::accumulate(values.begin(), values.end(), std::uint64_t{1}, std::multiplies<>());
}

/// `owner` is what messages call the operation.
VEXLITE_LAZY void check_shape_fits(const extents& shape, std::string_view owner) {
    std::uint64_t points = 1;
    for (const std::uint64_t length : shape) {
        // A negative length has wrapped around, also where size_t has 32 bits.
        const bool is_negative = static_cast<std::ptrdiff_t>(length) < 0;
        if (is_negative || length > max_elements / points) {
            throw size_error(concat("vexlite: ", owner, "'s shape ", describe(shape),
                                    " exceeds the limit of ", max_elements, " elements",
                                    is_negative ? "; lengths cannot be negative" : ""));
        }
        points *= std::max<std::uint64_t>(length, 1);
    }
}

/// The map of a new array, or of a stage's result.
VEXLITE_LAZY map_handle checked_map(const extents& shape) {
    if (shape.size() > max_rank) {
        throw size_error(concat("vexlite: the shape ", describe(shape), " has ", shape.size(),
                                " axes; an array has at most ", max_rank));
    }
    check_shape_fits(shape, "the array");
    return dense_map(shape);
}

/// NumPy's rule.
VEXLITE_LAZY extents broadcast_shapes(const extents& a, const extents& b) {
    extents both = a.size() < b.size() ? b : a;
    for (std::size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
        const std::uint64_t left = a.end()[-back], right = b.end()[-back];
        both.end()[-back] = left == 1 ? right : left;
        if (left == right || left == 1 || right == 1) continue;
        throw size_error(concat("vexlite: the shapes ", describe(a), " and ", describe(b),
                                " do not broadcast; from the last axis back, lengths must be equal or 1"));
    }
    check_shape_fits(both, "the broadcast");
    return both;
}

/// Whether repeating a value fills `shape`. Its further leading axes must have length 1.
VEXLITE_LAZY bool stretches_to(const extents& value, const extents& shape) {
    for (std::size_t back = 1; back <= value.size(); ++back) {
        const std::uint64_t own = value.end()[-back];
        if (own != 1 && (back > shape.size() || own != shape.end()[-back])) return false;
    }
    return true;
}

/// The axes counted from the start, in the order given.
VEXLITE_LAZY std::vector<std::size_t> resolve_axes(const std::vector<std::ptrdiff_t>& listed,
                                                   const extents& shape, std::string_view owner) {
    const auto rank = static_cast<std::ptrdiff_t>(shape.size());
    std::vector<std::size_t> axes;
    for (const std::ptrdiff_t given : listed) {
        if (given < -rank || given >= rank) {
            throw size_error(concat("vexlite: ", owner, "'s axis ", given, " is out of range for the shape ",
                                    describe(shape), ", which has ", rank, rank == 1 ? " axis" : " axes"));
        }
        const auto axis = static_cast<std::size_t>(given < 0 ? given + rank : given);
        if (std::find(axes.begin(), axes.end(), axis) != axes.end()) {
            throw size_error(concat("vexlite: ", owner, "'s axis ", axis, " is repeated; list each once"));
        }
        axes.push_back(axis);
    }
    for (std::size_t axis = 0; listed.empty() && axis < shape.size(); ++axis) axes.push_back(axis);
    return axes;
}

VEXLITE_LAZY std::size_t resolve_axis(std::ptrdiff_t given, const extents& shape, std::string_view owner) {
    return resolve_axes({given}, shape, owner)[0];
}

/// Checked `axis_options`.
struct chosen_axes {
    VEXLITE_LAZY chosen_axes(const axis_options& options, std::string_view owner)
        : shape(options.shape.begin(), options.shape.end()) {
        if (shape.empty())
            throw size_error(
                concat("vexlite: ", owner,
                       " needs a .shape, unless its operand is an array; a name from vx::let is none"));
        check_shape_fits(shape, owner);
        axes = resolve_axes(options.axes, shape, owner);
    }

    VEXLITE_LAZY chosen_axes(extents whole, const std::vector<std::ptrdiff_t>& listed, std::string_view owner)
        : shape(std::move(whole)), axes(resolve_axes(listed, shape, owner)) {}

    bool has(std::size_t axis) const { return std::find(axes.begin(), axes.end(), axis) != axes.end(); }

    /// The elements that the chosen axes span.
    std::uint64_t span() const {
        std::uint64_t count = 1;
        for (const std::size_t axis : axes) count *= shape[axis];
        return count;
    }

    bool operator==(const chosen_axes&) const = default;

    extents shape;
    std::vector<std::size_t> axes;
};

/// The axes that were not chosen, in their order.
VEXLITE_LAZY chosen_axes other_axes(const chosen_axes& chosen) {
    chosen_axes rest = chosen;
    rest.axes.clear();
    for (std::size_t axis = 0; axis < chosen.shape.size(); ++axis) {
        if (!chosen.has(axis)) rest.axes.push_back(axis);
    }
    return rest;
}

}  // namespace detail
}  // namespace vexlite
