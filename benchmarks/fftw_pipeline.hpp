// A batch of transforms solved on the host by FFTW, in any precision: both a peer and the reference.
#pragma once

#include <fftw3.h>

#include <cmath>
#include <memory>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "parallel.hpp"
#include "problem.hpp"

namespace compare {

template <class Real>
struct fftw_api;

#define COMPARE_FFTW_API(Real, prefix)                                              \
    template <>                                                                     \
    struct fftw_api<Real> {                                                         \
        using plan = prefix##_plan_s;                                               \
        static constexpr auto allocate = prefix##_malloc;                           \
        static constexpr auto release = prefix##_free;                              \
        static constexpr auto init_threads = prefix##_init_threads;                 \
        static constexpr auto set_threads = prefix##_plan_with_nthreads;            \
        static constexpr auto set_time_limit = prefix##_set_timelimit;              \
        static constexpr auto plan_complex = prefix##_plan_many_dft;                \
        static constexpr auto plan_real_forward = prefix##_plan_many_dft_r2c;       \
        static constexpr auto plan_real_inverse = prefix##_plan_many_dft_c2r;       \
        static constexpr auto plan_cosine = prefix##_plan_many_r2r;                 \
        static constexpr auto import_wisdom = prefix##_import_wisdom_from_filename; \
        static constexpr auto export_wisdom = prefix##_export_wisdom_to_filename;   \
        static constexpr auto execute = prefix##_execute;                           \
        static constexpr auto destroy = prefix##_destroy_plan;                      \
    }
COMPARE_FFTW_API(float, fftwf);
COMPARE_FFTW_API(double, fftw);
COMPARE_FFTW_API(long double, fftwl);
#undef COMPARE_FFTW_API

struct fftw_effort {
    unsigned flags = FFTW_ESTIMATE;
    unsigned threads = 1;
    double planning_seconds = FFTW_NO_TIMELIMIT;
};

// Inverse transforms are not normalised. Planning overwrites the arrays, so fill them afterwards.
template <class Real>
class fftw_pipeline {
    using api = fftw_api<Real>;

public:
    fftw_pipeline(const problem& task, const fftw_effort& effort) : task_(task), flags_(effort.flags) {
        for (const random_array& values : task.inputs()) inputs_.push_back(allocate(values.size));
        output_ = allocate(task.output_size());
        if (api::init_threads() == 0) throw std::runtime_error("FFTW cannot start its threads");
        api::set_threads(static_cast<int>(effort.threads));
        api::set_time_limit(effort.planning_seconds);

        if (task.op == operation::spectrogram) {
            windowed_ = allocate(task.batch * task.points());
            spectrum_ = allocate(task.batch * 2 * task.half_spectrum_bins());
            first_ = plan(operation::rfft, windowed_.get(), spectrum_.get());
        } else if (task.op == operation::convolution) {
            first_ = plan(operation::fft, input(0), output());
            inverse_ = plan(operation::fft, output(), output(), FFTW_BACKWARD);
        } else {
            first_ = plan(task.op, input(0), output());
        }
    }

    Real* input(std::size_t index) { return inputs_[index].get(); }
    Real* output() { return output_.get(); }

    void run() {
        if (task_.op == operation::spectrogram) apply_window();
        api::execute(first_.get());
        if (task_.op == operation::spectrogram) take_magnitudes();
        if (task_.op == operation::convolution) {
            apply_response();
            api::execute(inverse_.get());
        }
    }

private:
    struct deleter {
        void operator()(Real* memory) const { api::release(memory); }
        void operator()(typename api::plan* finished) const { api::destroy(finished); }
    };
    using array = std::unique_ptr<Real, deleter>;
    using plan_handle = std::unique_ptr<typename api::plan, deleter>;

    static array allocate(std::size_t size) {
        array memory(static_cast<Real*>(api::allocate(size * sizeof(Real))));
        if (!memory) throw std::bad_alloc();
        return memory;
    }

    plan_handle plan(operation op, Real* from, Real* to, int sign = FFTW_FORWARD) const {
        const std::vector<int> lengths(task_.shape.begin(), task_.shape.end());
        const auto dense = [&](auto planner, auto* in, std::size_t in_row, auto* out, std::size_t out_row,
                               auto... settings) {
            plan_handle made(planner(static_cast<int>(lengths.size()), lengths.data(),
                                     static_cast<int>(task_.batch), in, nullptr, 1, static_cast<int>(in_row),
                                     out, nullptr, 1, static_cast<int>(out_row), settings...));
            if (!made) throw std::runtime_error("FFTW found no plan");
            return made;
        };
        const auto complex = [](Real* scalars) { return reinterpret_cast<Real(*)[2]>(scalars); };
        const std::size_t points = task_.points();
        const std::size_t bins = task_.half_spectrum_bins();
        const std::vector<fftw_r2r_kind> kinds(lengths.size(),
                                               op == operation::dct2 ? FFTW_REDFT10 : FFTW_REDFT01);
        if (task_.is_cosine()) return dense(api::plan_cosine, from, points, to, points, kinds.data(), flags_);
        if (op == operation::rfft)
            return dense(api::plan_real_forward, from, points, complex(to), bins, flags_);
        if (op == operation::irfft)
            return dense(api::plan_real_inverse, complex(from), bins, to, points, flags_);
        return dense(api::plan_complex, complex(from), points, complex(to), points, sign, flags_);
    }

    // Calls step(start of a row) for every row, on all cores.
    template <class Step>
    void for_each_row(std::size_t row_size, const Step& step) const {
        parallel_ranges(task_.batch, [&](std::size_t begin, std::size_t end) {
            for (std::size_t row = begin; row < end; ++row) step(row * row_size);
        });
    }

    void apply_window() {
        const std::size_t size = task_.points();
        for_each_row(size,
                     [size, frames = input(0), window = input(1), out = windowed_.get()](std::size_t start) {
                         for (std::size_t i = 0; i < size; ++i)
                             out[start + i] = window[i] * frames[start + i];
                     });
    }

    void take_magnitudes() {
        const std::size_t size = task_.half_spectrum_bins();
        for_each_row(size, [size, z = spectrum_.get(), out = output()](std::size_t start) {
            for (std::size_t i = start; i < start + size; ++i) {
                out[i] = std::sqrt(z[2 * i] * z[2 * i] + z[2 * i + 1] * z[2 * i + 1]);
            }
        });
    }

    // Spelled out, because std::complex's product checks for NaN and does not vectorise.
    void apply_response() {
        const std::size_t size = 2 * task_.points();
        for_each_row(size, [size, response = input(1), spectra = output()](std::size_t start) {
            Real* const z = spectra + start;
            for (std::size_t i = 0; i < size; i += 2) {
                const Real real = z[i] * response[i] - z[i + 1] * response[i + 1];
                const Real imaginary = z[i] * response[i + 1] + z[i + 1] * response[i];
                z[i] = real;
                z[i + 1] = imaginary;
            }
        });
    }

    problem task_;
    unsigned flags_;
    std::vector<array> inputs_;
    array output_, windowed_, spectrum_;
    plan_handle first_, inverse_;
};

}  // namespace compare
