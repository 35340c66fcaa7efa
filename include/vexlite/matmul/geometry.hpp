#pragma once

// The sizes of a product, and where the elements of its factors lie.

#include <vexlite/codegen/stage.hpp>
#include <vexlite/expr/shape.hpp>

namespace vexlite {

/// With `tf32`, float factors may be rounded to 10 bits of fraction, as tensor cores take them.
enum class matmul_precision : std::uint8_t { full, tf32 };

struct matmul_options {
    matmul_precision precision = matmul_precision::full;
};

namespace detail {

/// A *line* is a row of the left factor or a column of the right one; *depth* runs along it. So the two are
/// alike, and one text reads either.
struct factor_layout {
    /// Where each matrix of the result's batch starts.
    layout batches;
    axis lines, depth;

    bool lies_along_depth() const {
        return lines.extent == 1 || (depth.extent > 1 && std::abs(depth.stride) < std::abs(lines.stride));
    }

    /// Whether aligned packs of `width` cover it, along its depth or across its lines.
    bool has_packs(std::uint64_t width, bool along_depth) const {
        const axis &run = along_depth ? depth : lines, &other = along_depth ? lines : depth;
        const auto keeps_alignment = [&](const axis& each) {
            return each.extent == 1 || each.stride % width == 0;
        };
        return run.stride == 1 && (run.extent | batches.offset) % width == 0 && keeps_alignment(other) &&
               std::all_of(batches.axes.begin(), batches.axes.end(), keeps_alignment);
    }

    bool operator==(const factor_layout&) const = default;
};

struct product_geometry {
    std::array<factor_layout, 2> factors;
    matmul_precision precision;

    std::uint64_t rows() const { return factors[0].lines.extent; }
    std::uint64_t columns() const { return factors[1].lines.extent; }
    std::uint64_t depth() const { return factors[0].depth.extent; }
    std::uint64_t batches() const { return factors[0].batches.size(); }
    std::uint64_t results() const { return batches() * rows() * columns(); }

    bool operator==(const product_geometry&) const = default;
};

VEXLITE_LAZY stage_setting make_stage(const product_geometry& geometry);

/// By NumPy's rules: a vector is a row on the left and a column on the right, and leading axes broadcast.
VEXLITE_LAZY stage_setting multiplied(layout left, layout right, const matmul_options& options) {
    const auto refusal = [shapes = std::pair(shape_of(left), shape_of(right))](std::string_view why) {
        return size_error(concat("vexlite: matmul is given the shapes ", describe(shapes.first), " and ",
                                 describe(shapes.second), "; ", why));
    };
    if (left.axes.empty() || right.axes.empty())
        throw refusal("each needs an axis, and * scales by a number");
    const bool has_rows = left.axes.size() > 1, has_columns = right.axes.size() > 1;
    const auto take_last = [](layout& from) {
        const axis last = from.axes.back();
        return from.axes.pop_back(), last;
    };
    product_geometry geometry = {{}, options.precision};
    auto& [a, b] = geometry.factors;
    a.depth = take_last(left);
    a.lines = has_rows ? take_last(left) : axis{1, 0};
    b.lines = has_columns ? take_last(right) : axis{1, 0};
    b.depth = take_last(right);
    if (a.depth.extent != b.depth.extent)
        throw refusal("the columns of the first must be as many as the rows of the second");

    extents shape = broadcast_shapes(shape_of(left), shape_of(right));
    a.batches = merged(stretched(left, shape));
    b.batches = merged(stretched(right, shape));
    if (has_rows) shape.push_back(a.lines.extent);
    if (has_columns) shape.push_back(b.lines.extent);
    const map_handle map = checked_map(shape);

    // Many matrices times one are one taller matrix, if their rows are evenly spaced.
    layout stacked = a.batches;
    stacked.axes.push_back(a.lines);
    if (stacked = merged(stacked); stacked.axes.size() == 1 && b.batches.span() == 1) {
        a.lines = stacked.axes[0];
        a.batches.axes = b.batches.axes = {{1, 1}};
    }
    stage_setting setting = make_stage(geometry);
    setting.map = map;
    return setting;
}

}  // namespace detail
}  // namespace vexlite
