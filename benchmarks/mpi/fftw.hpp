#pragma once

// The distributed FFT beside FFTW's MPI interface. Both go out of place and give the untransposed order.

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <fftw3-mpi.h>

#include <vexlite/mpi.hpp>

#include "common/samples.hpp"
#include "timing.hpp"

namespace across_ranks {

using complex = std::complex<float>;
using shape_list = std::vector<std::ptrdiff_t>;

/// FFTW's slabs of a forward transform of `T`.
template <class T>
class fftw_slabs {
    static constexpr bool is_real = std::same_as<T, float>;

public:
    explicit fftw_slabs(const shape_list& shape)
        : length_(shape.back()), halved_(is_real ? length_ / 2 + 1 : length_) {
        shape_list output = shape;
        output.back() = halved_;
        const int axes = static_cast<int>(shape.size());
        const std::ptrdiff_t room =
            fftwf_mpi_local_size(axes, output.data(), MPI_COMM_WORLD, &lines_, &first_line_);
        for (int axis = 1; axis + 1 < axes; ++axis) {
            lines_ *= shape[axis];
            first_line_ *= shape[axis];
        }
        in_.reset(fftwf_alloc_complex(room));
        out_.reset(fftwf_alloc_complex(room));
        plan_.reset(is_real ? fftwf_mpi_plan_dft_r2c(axes, shape.data(), in_.get()[0], out_.get(),
                                                     MPI_COMM_WORLD, FFTW_MEASURE)
                            : fftwf_mpi_plan_dft(axes, shape.data(), in_.get(), out_.get(), MPI_COMM_WORLD,
                                                 FFTW_FORWARD, FFTW_MEASURE));
        if (plan_ == nullptr) throw std::runtime_error("FFTW has no plan for this shape");
    }

    /// Real lines are padded to the length of the complex ones.
    void load(const std::vector<T>& whole) {
        for (std::ptrdiff_t line = 0; line < lines_; ++line)
            std::copy_n(&whole[(first_line_ + line) * length_], length_,
                        reinterpret_cast<T*>(in_.get() + line * halved_));
    }

    void run() const { fftwf_execute(plan_.get()); }

    /// The largest relative error of any rank's slab of `whole`.
    double distance_from(const std::vector<complex>& whole) const {
        tools::relative_error error;
        for (std::ptrdiff_t i = 0; i < lines_ * halved_; ++i)
            error.add(whole[first_line_ * halved_ + i], complex(out_.get()[i][0], out_.get()[i][1]));
        double worst = lines_ == 0 ? 0 : std::isnan(error.value()) ? INFINITY : error.value();
        MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        return worst;
    }

private:
    std::ptrdiff_t length_;
    std::ptrdiff_t halved_;
    std::ptrdiff_t lines_ = 0;
    std::ptrdiff_t first_line_ = 0;
    std::unique_ptr<fftwf_complex, decltype(&fftwf_free)> in_{nullptr, fftwf_free}, out_{nullptr, fftwf_free};
    std::unique_ptr<std::remove_pointer_t<fftwf_plan>, decltype(&fftwf_destroy_plan)> plan_{
        nullptr, fftwf_destroy_plan};
};

template <class T>
void compare_with_fftw(const vexlite::mpi::context& world, const shape_list& shape, double budget) {
    namespace vx = vexlite;
    constexpr bool is_real = std::same_as<T, float>;
    std::size_t points = 1;
    std::string name = is_real ? "rfft " : "fft ";
    for (const std::ptrdiff_t length : shape) {
        name += (points > 1 ? " x " : "") + std::to_string(length);
        points *= length;
    }
    const std::vector<T> input = tools::random_samples<T>(points, 1);
    const vx::mpi::array<T> x(world, shape, input);
    vx::mpi::array<complex> y;
    const auto transform = [&] {
        if constexpr (is_real) {
            y = vx::rfft(x);
        } else {
            y = vx::fft(x);
        }
    };
    fftw_slabs<T> peer(shape);
    peer.load(input);
    peer.run();
    transform();
    const double error = peer.distance_from(y.to_host());
    if (!(error < 2e-6)) throw std::runtime_error(name + " differs from FFTW by " + std::to_string(error));

    const contender fftw = [&](std::size_t repeats) {
        for (std::size_t done = 0; done < repeats; ++done) peer.run();
    };
    const std::vector<double> times =
        median_times(MPI_COMM_WORLD, {repeating(world.local(), transform), fftw}, budget);
    world.finish();
    if (world.rank() > 0) return;
    std::printf("| %s | %.3g ms | %.3g ms | %.2f | %.1e |\n", name.c_str(), times[0] * 1e3, times[1] * 1e3,
                times[1] / times[0], error);
}

}  // namespace across_ranks
