#pragma once

// A checked description of one transform.

#include <cmath>
#include <vector>

#include <vexlite/codegen/layout.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/fft/options.hpp>

namespace vexlite::detail {

enum class transform_kind : std::uint8_t { forward, inverse, real_forward, real_inverse, cosine };

struct cosine_kind {
    int type = 0;
    bool is_sine = false;

    /// The length of the periodic sequence that `n` values stand for.
    std::uint64_t period(std::uint64_t n) const { return type > 1 ? 2 * n : is_sine ? 2 * n + 2 : 2 * n - 2; }
    bool operator==(const cosine_kind&) const = default;
};

struct fft_call {
    transform_kind kind;
    fft_options options;
    cosine_kind cosine = {};

    bool operator==(const fft_call&) const = default;
};

struct fft_geometry {
    transform_kind kind = transform_kind::forward;
    fft_norm norm = fft_norm::backward;
    extents shape = {};
    /// For a real transform, the halved axis is the last.
    std::vector<std::size_t> axes = {};
    layout input = {};
    layout output = {};
    std::uint64_t input_size = 0;
    std::uint64_t output_size = 0;
    cosine_kind cosine = {};

    /// Whether the output strides skip elements, which then read as 0.
    bool has_gaps() const { return output_size != output.size(); }

    bool is_real() const {
        return kind == transform_kind::real_forward || kind == transform_kind::real_inverse;
    }
    bool is_inverse() const {
        return kind == transform_kind::inverse || kind == transform_kind::real_inverse;
    }

    VEXLITE_LAZY extents complex_shape() const {
        extents halved = shape;
        if (is_real()) halved[axes.back()] = shape[axes.back()] / 2 + 1;
        return halved;
    }

    double scale() const {
        double points = 1;
        for (const std::size_t axis : axes)
            points *= static_cast<double>(cosine.type > 0 ? cosine.period(shape[axis]) : shape[axis]);
        if (norm == fft_norm::ortho) return 1 / std::sqrt(points);
        return is_inverse() == (norm == fft_norm::backward) ? 1 / points : 1;
    }
};

/// Checks the options. `input_size` may be `unsized`.
VEXLITE_LAZY fft_geometry make_geometry(transform_kind kind, const fft_options& options,
                                        std::uint64_t input_size);

VEXLITE_LAZY fft_geometry make_geometry(const fft_call& call, std::uint64_t input_size) {
    fft_geometry geometry = make_geometry(call.kind, call.options, input_size);
    geometry.cosine = call.cosine;
    for (const std::size_t axis : geometry.axes) {
        if (call.cosine.type == 1 && call.cosine.period(geometry.shape[axis]) == 0)
            throw size_error(concat("vexlite: a DCT of type 1 needs at least 2 points, and axis ", axis,
                                    " of ", describe(geometry.shape), " has 1"));
    }
    return geometry;
}

/// The least length from `n` on whose only prime factors are 2, 3, 5 and 7.
std::uint64_t least_fast_length(std::uint64_t n);

}  // namespace vexlite::detail
