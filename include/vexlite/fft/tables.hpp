#pragma once

// The constants that a pass reads from memory, computed on the host in a higher precision than its own.

#include <complex>
#include <utility>
#include <vector>

#include <vexlite/codegen/types.hpp>
#include <vexlite/fft/unit_root.hpp>

namespace vexlite::detail {

/// Without the standard product's slow care for infinities.
template <std::floating_point Real>
std::complex<Real> times(const std::complex<Real>& a, const std::complex<Real>& b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

template <std::floating_point Real>
std::complex<Real> complex_root(std::uint64_t k, std::uint64_t n) {
    const unit_root root = root_of_unity(k, n);
    return {static_cast<Real>(root.re), static_cast<Real>(root.im)};
}

/// exp(-pi i k^2 / n), for k below 2^32.
template <std::floating_point Real>
std::complex<Real> chirp_value(std::uint64_t k, std::uint64_t n) {
    return complex_root<Real>(k * k, 2 * n);
}

/// A plain recursive transform of `n` values that lie `stride` apart. `roots` has `n * stride` entries.
template <std::floating_point Real>
void host_transform(const std::complex<Real>* in, std::complex<Real>* out, std::size_t n, std::size_t stride,
                    const std::vector<std::complex<Real>>& roots) {
    if (n == 1) {
        *out = *in;
        return;
    }
    std::size_t radix = 2;
    while (n % radix != 0) ++radix;
    const std::size_t part = n / radix;
    for (std::size_t r = 0; r < radix; ++r)
        host_transform(in + r * stride, out + r * part, part, stride * radix, roots);
    std::complex<Real> column[13];
    for (std::size_t k = 0; k < part; ++k) {
        for (std::size_t r = 1; r < radix; ++r) column[r] = times(out[k + r * part], roots[r * k * stride]);
        column[0] = out[k];
        for (std::size_t q = 0; q < radix; ++q) {
            std::complex<Real> sum = column[0];
            for (std::size_t r = 1; r < radix; ++r)
                sum += times(column[r], roots[r * q % radix * part * stride]);
            out[k + q * part] = sum;
        }
    }
}

/// The complex table and the table of indices of one pass. Each `add` returns where its entries start.
VEXLITE_LAZY class pass_tables {
public:
    /// Tables that are on the device already are only counted.
    pass_tables(type element, bool counts_only) : element_(element), counts_only_(counts_only) {}

    std::size_t size() const { return size_; }
    const void* data() const {
        return element_ == type::c32 ? static_cast<const void*>(floats_.data()) : doubles_.data();
    }
    const std::vector<std::uint32_t>& indices() const { return indices_; }

    void set_indices(std::vector<std::uint32_t> indices) { indices_ = std::move(indices); }

    /// exp(-2 pi i (first + k step) / n) for k below `count`.
    std::size_t add_roots(std::uint64_t count, std::uint64_t step, std::uint64_t n, std::uint64_t first = 0) {
        for (std::uint64_t k = 0; k < count && !counts_only_; ++k)
            push(complex_root<double>(first + k * step, n));
        return std::exchange(size_, size_ + count);
    }

    /// Rows 1 to `rows` - 1, of which row q is `add_roots(count, q * step, n)`.
    std::size_t add_root_rows(std::uint64_t rows, std::uint64_t count, std::uint64_t step, std::uint64_t n) {
        const std::size_t start = size();
        for (std::uint64_t q = 1; q < rows; ++q) add_roots(count, q * step, n);
        return start;
    }

    std::size_t add_chirp(std::uint64_t n) {
        for (std::uint64_t k = 0; k < n && !counts_only_; ++k) push(chirp_value<double>(k, n));
        return std::exchange(size_, size_ + n);
    }

    /// The spectrum of Bluestein's filter for `n` points, divided by its length.
    std::size_t add_filter(std::uint64_t n, std::uint64_t padded) {
        if (!counts_only_)
            element_ == type::c32 ? push_filter<double>(n, padded) : push_filter<long double>(n, padded);
        return std::exchange(size_, size_ + padded);
    }

private:
    void push(const std::complex<double>& value) {
        if (element_ == type::c32) {
            floats_.emplace_back(value);
        } else {
            doubles_.push_back(value);
        }
    }

    template <std::floating_point Real>
    void push_filter(std::uint64_t n, std::uint64_t padded) {
        std::vector<std::complex<Real>> filter(padded);
        std::vector<std::complex<Real>> roots(padded);
        std::vector<std::complex<Real>> spectrum(padded);
        for (std::uint64_t k = 0; k < n; ++k)
            filter[k] = filter[(padded - k) % padded] = conj(chirp_value<Real>(k, n));
        for (std::uint64_t k = 0; k < padded; ++k) {
            roots[k] = 2 * k <= padded ? complex_root<Real>(k, padded) : conj(roots[padded - k]);
        }
        host_transform(filter.data(), spectrum.data(), padded, 1, roots);
        for (const std::complex<Real>& value : spectrum)
            push(std::complex<double>(value / static_cast<Real>(padded)));
    }

    type element_;
    bool counts_only_;
    std::size_t size_ = 0;
    std::vector<std::complex<float>> floats_;
    std::vector<std::complex<double>> doubles_;
    std::vector<std::uint32_t> indices_;
};

}  // namespace vexlite::detail
