#pragma once

// Fourier, cosine and sine transforms as expressions.

#include <complex>
#include <utility>

#include <vexlite/expr/expression.hpp>
#include <vexlite/fft/geometry.hpp>
#include <vexlite/fft/options.hpp>
#include <vexlite/fft/pass_text.hpp>
#include <vexlite/vector.hpp>

namespace vexlite {

namespace detail {

VEXLITE_LAZY stage_setting make_stage(const fft_call& call);

template <transform_kind Kind>
struct transform_tag {
    static constexpr typed_node typed(operand_types operands) {
        const type complex = complex_of(floating(operands[0].value));
        const bool takes_reals = Kind == transform_kind::real_forward || Kind == transform_kind::cosine;
        if (takes_reals && is_complex(operands[0].value)) {
            return {.value = {}, .error = type_error::needs_reals};
        }
        return {.value = {.kind = node_kind::stage,
                          .result = Kind >= transform_kind::real_inverse ? real_of(complex) : complex,
                          .works_on = complex,
                          .stage = &transform_text},
                .operands = {takes_reals ? real_of(complex) : complex}};
    }
};

template <transform_kind Kind, class E>
using transformed = node_expression<transform_tag<Kind>, E, stage_setting>;

/// For an operand of this shape. Only `irfft` needs `.shape` then, for an odd length.
VEXLITE_LAZY stage_setting array_transform(fft_call call, const extents& operand) {
    fft_options& options = call.options;
    if (!options.input_strides.empty() || !options.output_strides.empty())
        throw argument_error(
            "vexlite: the FFT of an array takes no strides; give it a view, or assign it to one");
    if (operand.empty()) throw size_error("vexlite: an FFT needs an axis, and the shape is {}");
    if (options.shape.empty()) {
        options.shape = operand;
        std::size_t& last = options.shape[resolve_axes(options.axes, operand, "the FFT").back()];
        if (call.kind == transform_kind::real_inverse && last > 0) last = 2 * (last - 1);
    }
    const fft_geometry geometry = make_geometry(call, unsized);
    if (shape_of(geometry.input) != operand) {
        throw size_error(concat("vexlite: the FFT's .shape needs an operand of ",
                                describe(shape_of(geometry.input)), ", not ", describe(operand)));
    }
    stage_setting setting = make_stage(call);
    setting.map = dense_map(shape_of(geometry.output));
    return setting;
}

template <transform_kind Kind, device_value E>
transformed<Kind, E> make_transform(const E& e, const fft_options& options, cosine_kind cosine = {}) {
    if constexpr (shaped<E>) {
        return make_node<transform_tag<Kind>>(e, array_transform({Kind, options, cosine}, shape_of(e)));
    } else {
        return make_node<transform_tag<Kind>>(e, make_stage(fft_call{Kind, options, cosine}));
    }
}

/// Types 2 and 3 undo each other, and the others themselves.
template <device_value E>
transformed<transform_kind::cosine, E> make_cosine(const E& e, dct_options options, bool is_sine,
                                                   bool is_inverse) {
    if (options.type < 1 || options.type > 4)
        throw argument_error(concat("vexlite: a DCT or DST has a .type from 1 to 4, not ", options.type));
    if (is_inverse && options.type / 2 == 1) options.type = 5 - options.type;
    if (is_inverse && options.norm != fft_norm::ortho)
        options.norm = options.norm == fft_norm::forward ? fft_norm::backward : fft_norm::forward;
    return make_transform<transform_kind::cosine>(e, {.axes = options.axes, .norm = options.norm},
                                                  {options.type, is_sine});
}

}  // namespace detail

/// The discrete Fourier transform, with exp(-2 pi i j k / n). Real values are taken as complex.
template <device_value E>
detail::transformed<detail::transform_kind::forward, E> fft(const E& e, const fft_options& options = {}) {
    return detail::make_transform<detail::transform_kind::forward>(e, options);
}

template <device_value E>
detail::transformed<detail::transform_kind::inverse, E> ifft(const E& e, const fft_options& options = {}) {
    return detail::make_transform<detail::transform_kind::inverse>(e, options);
}

/// The transform of real values, of which the last transformed axis keeps its first n / 2 + 1.
template <device_value E>
detail::transformed<detail::transform_kind::real_forward, E> rfft(const E& e,
                                                                  const fft_options& options = {}) {
    return detail::make_transform<detail::transform_kind::real_forward>(e, options);
}

/// The inverse of `rfft`. Without a shape, m values give 2 (m - 1).
template <device_value E>
detail::transformed<detail::transform_kind::real_inverse, E> irfft(const E& e,
                                                                   const fft_options& options = {}) {
    return detail::make_transform<detail::transform_kind::real_inverse>(e, options);
}

/// The discrete cosine transform of real values, as SciPy's `dctn`.
template <device_value E>
detail::transformed<detail::transform_kind::cosine, E> dct(const E& e, const dct_options& options = {}) {
    return detail::make_cosine(e, options, false, false);
}

/// The inverse of `dct` with the same options.
template <device_value E>
detail::transformed<detail::transform_kind::cosine, E> idct(const E& e, const dct_options& options = {}) {
    return detail::make_cosine(e, options, false, true);
}

/// The discrete sine transform, as SciPy's `dstn`.
template <device_value E>
detail::transformed<detail::transform_kind::cosine, E> dst(const E& e, const dct_options& options = {}) {
    return detail::make_cosine(e, options, true, false);
}

template <device_value E>
detail::transformed<detail::transform_kind::cosine, E> idst(const E& e, const dct_options& options = {}) {
    return detail::make_cosine(e, options, true, true);
}

/// The transforms of one shape, built ahead of time. A complex `T` plans `fft` and `ifft`, a real one `rfft`
/// and `irfft`. The inverse reads the layout that the forward transform writes.
template <element T>
requires(!std::integral<T>) class fft_plan {
    static constexpr bool is_real = std::floating_point<T>;
    static constexpr auto forward_kind =
        is_real ? detail::transform_kind::real_forward : detail::transform_kind::forward;
    static constexpr auto inverse_kind =
        is_real ? detail::transform_kind::real_inverse : detail::transform_kind::inverse;

public:
    using spectrum_type = detail::host_type<detail::complex_of(detail::type_of<T>)>;

    /// Runs both directions once on temporary vectors, because some drivers finish compiling only then.
    fft_plan(const context& ctx, fft_options options) : forward_(std::move(options)), inverse_(forward_) {
        rehearse<vector<T>, vector<spectrum_type>>(ctx);
    }

    /// For a `mpi::context`, whose vectors are distributed.
    template <class World, class Signal = typename World::template vector_type<T>>
    fft_plan(const World& world, fft_options options) : forward_(std::move(options)), inverse_(forward_) {
        world_of(world)->insist_together(
            [&] { detail::make_geometry(forward_kind, forward_, detail::unsized); });
        rehearse<Signal, typename World::template vector_type<spectrum_type>>(world);
    }

    fft_plan(const context& ctx, std::size_t length) : fft_plan(ctx, fft_options{.shape = {length}}) {}

    template <device_value E>
    detail::transformed<forward_kind, E> forward(const E& e) const {
        return detail::make_transform<forward_kind>(e, forward_);
    }

    template <device_value E>
    detail::transformed<inverse_kind, E> inverse(const E& e) const {
        return detail::make_transform<inverse_kind>(e, inverse_);
    }

    template <device_value E>
    detail::transformed<forward_kind, E> operator()(const E& e) const {
        return forward(e);
    }

    const fft_options& options() const { return forward_; }

private:
    template <class Signal, class Spectrum, class Context>
    void rehearse(const Context& ctx) {
        std::swap(inverse_.input_strides, inverse_.output_strides);
        const detail::fft_geometry geometry = detail::make_geometry(forward_kind, forward_, detail::unsized);
        const Spectrum spectrum = forward(Signal(ctx, geometry.input_size));
        // Input strides that overlap, as those of a spectrogram's frames do, have no inverse.
        if (forward_.input_strides.empty()) const Signal signal = inverse(spectrum);
        ctx.finish();
    }

    fft_options forward_;
    fft_options inverse_;
};

}  // namespace vexlite

#ifndef VEXLITE_SEPARATE_COMPILATION
#include <vexlite/fft/stage.hpp>
#endif
