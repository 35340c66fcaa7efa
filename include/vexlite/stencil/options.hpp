#pragma once

// The geometry of a stencil, and its check.

#include <vector>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/expr/boundary.hpp>
#include <vexlite/expr/shape.hpp>

namespace vexlite {

/// Rows, then columns. Its braces take integers of any type.
struct grid_pair {
    constexpr grid_pair() = default;
    constexpr grid_pair(std::integral auto down, std::integral auto across)
        : rows(static_cast<std::size_t>(down)), cols(static_cast<std::size_t>(across)) {}

    constexpr std::size_t& operator[](std::size_t axis) { return axis == 0 ? rows : cols; }
    constexpr std::size_t operator[](std::size_t axis) const { return axis == 0 ? rows : cols; }
    bool operator==(const grid_pair&) const = default;

    std::size_t rows = 0;
    std::size_t cols = 0;
};

/// For a vector that holds a grid. That and the weights are row-major.
struct stencil_options {
    /// As a center: half the window's length, rounded down.
    static constexpr std::size_t middle = std::size_t{1} << 31;

    grid_pair shape = {};
    grid_pair window = {};
    /// The weight that falls on the element itself.
    grid_pair center = {middle, middle};
    vexlite::boundary boundary = vexlite::boundary::clamp;

    bool operator==(const stencil_options&) const = default;
};

/// For an array. The window lies on its last one to three axes.
struct window_options {
    /// The shape of weights on the host. Without it they lie along the last axis.
    extents window = {};
    /// The weight that falls on the element itself: by default half the window's lengths, rounded down.
    integer_list<std::size_t> center = {};
    /// One for all the window's axes, or one for each.
    borders boundary = {};
};

namespace detail {

inline constexpr std::size_t max_stencil_weights = std::size_t{1} << 24;

/// The options of a 1-D stencil: one row, as long as the operand.
struct line_options : stencil_options {
    line_options(std::size_t weights, std::size_t origin, vexlite::boundary edges)
        : stencil_options{{1, 0}, {1, weights}, {0, origin}, edges} {}
};

/// `options` with the center worked out, if they suit `weights` weights.
VEXLITE_LAZY stencil_options checked_options(stencil_options options, std::size_t weights) {
    if (weights == 0 || weights > max_stencil_weights) {
        throw size_error(
            concat("vexlite: a stencil takes 1 to ", max_stencil_weights, " weights, not ", weights));
    }
    const auto [height, width] = options.window;
    if (width == 0 || weights % width != 0 || weights / width != height) {
        throw size_error(concat("vexlite: a stencil's window of ", height, " by ", width, " is given ",
                                weights, " weights; it needs one for each place, row by row"));
    }
    for (std::size_t axis = 0; axis < 2; ++axis) {
        if (options.center[axis] == stencil_options::middle) options.center[axis] = options.window[axis] / 2;
        if (options.center[axis] < options.window[axis]) continue;
        throw argument_error(concat("vexlite: a stencil's center is ",
                                    static_cast<std::ptrdiff_t>(options.center[axis]), " on an axis of ",
                                    options.window[axis], " weights; it must be from 0 to ",
                                    options.window[axis] - 1));
    }
    const auto [rows, cols] = options.shape;
    if (rows > 0 && cols > max_elements / rows) {
        throw size_error(concat("vexlite: a stencil's shape of ", rows, " by ", cols,
                                " exceeds the limit of ", max_elements, " elements"));
    }
    return options;
}

/// The third axis of a window, or the grids of a batch.
struct stencil_planes {
    std::uint64_t count = 1, window = 1, center = 0;

    bool operator==(const stencil_planes&) const = default;
};

/// A checked stencil with its weights.
struct stencil_taps {
    stencil_options grid = {};
    bool is_line = false;
    /// Across planes, rows and columns.
    std::array<border, 3> edges = {};
    stencil_planes planes = {};
    /// The grids in the operand: its planes, in every batch.
    std::uint64_t grids = 1;
    /// Weights on the device, or else the bytes of those other than 0 with their places in the window.
    handle<storage> table = {};
    std::vector<std::byte> weights = {};
    std::vector<std::uint32_t> places = {};

    bool operator==(const stencil_taps&) const = default;
};

/// The geometry of a window of `weights` weights on an array of this shape and type.
VEXLITE_LAZY stencil_taps window_on(extents shape, const window_options& options, std::size_t weights,
                                    type element) {
    extents window(options.window.begin(), options.window.end()),
        center(options.center.begin(), options.center.end());
    if (window.empty()) window = {weights};
    const std::size_t rank = window.size();
    check_shape_fits(window, "the window");
    if (rank > 3 || rank > shape.size() || product_of(window) != weights) {
        throw size_error(
            concat("vexlite: a stencil has ", weights, " weights and the window ", describe(window),
                   " for the shape ", describe(shape),
                   "; the window needs one weight for each place, and 1 to 3 of the array's axes"));
    }
    for (std::size_t a = 0; options.center.empty() && a < rank; ++a) center.push_back(window[a] / 2);
    if (center.size() != rank ||
        (weights > 0 && !std::equal(center.begin(), center.end(), window.begin(), std::less<>())))
        throw argument_error(concat("vexlite: a stencil's center ", describe(center),
                                    " is no place in its window ", describe(window)));
    stencil_taps taps = {.is_line = shape.size() == 1};
    for (std::size_t a = 0; a < rank; ++a)
        taps.edges[3 - rank + a] = checked_border(options.boundary, a, rank, element);
    window.insert(window.begin(), 3 - rank, 1);
    center.insert(center.begin(), 3 - rank, 0);
    shape.insert(shape.begin(), 2, 1);
    const std::uint64_t cols = shape.back();
    shape.pop_back();
    // The rows of a window of one row may run through all the grids.
    const std::uint64_t rows = rank == 1 ? product_of(shape) : shape.back();
    shape.pop_back();
    taps.grids = rank == 1 ? 1 : product_of(shape);
    taps.planes = {shape.back(), window[0], center[0]};
    // The limit is on all the weights.
    checked_options({.window = {1, weights}}, weights);
    taps.grid = {{rows, cols}, {window[1], window[2]}, {center[1], center[2]}};
    return taps;
}

VEXLITE_LAZY stage_setting make_stage(stencil_taps taps);

}  // namespace detail
}  // namespace vexlite
