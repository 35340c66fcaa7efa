#pragma once

// The geometry of a stencil, and its check.

#include <vector>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>

namespace vexlite {

/// What a stencil reads beyond an edge: the element at that edge, those at the other edge, or 0.
enum class boundary { clamp, periodic, zero };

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

/// The grid and the weights are row-major.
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
    if (options.boundary < boundary::clamp || options.boundary > boundary::zero)
        throw argument_error("vexlite: a stencil's boundary must be clamp, periodic or zero");
    return options;
}

/// A checked stencil with its weights.
struct stencil_taps {
    stencil_options grid;
    bool is_line;
    /// Weights on the device, or else the bytes of those other than 0 with their places in the window.
    handle<storage> table = {};
    std::vector<std::byte> weights = {};
    std::vector<std::uint32_t> places = {};

    bool operator==(const stencil_taps&) const = default;
};

VEXLITE_LAZY stage_setting make_stage(stencil_taps taps);

}  // namespace detail
}  // namespace vexlite
