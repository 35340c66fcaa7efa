#pragma once

// The constants that a pass reads from memory, computed on the host in a higher precision than its own.

#include <complex>
#include <utility>
#include <vector>

#include <vexlite/codegen/types.hpp>
#include <vexlite/fft/unit_root.hpp>

namespace vexlite::detail {

/// exp(-pi i k^2 / n), for k below 2^32.
inline fixed_complex chirp_value(std::uint64_t k, std::uint64_t n) { return root_of_unity(k * k, 2 * n); }

/// A plain recursive transform of `n` values that lie `stride` apart, over `n`. `roots` has `n * stride`
/// entries.
VEXLITE_LAZY void host_transform(const fixed_complex* in, fixed_complex* out, std::size_t n,
                                 std::size_t stride, const std::vector<fixed_complex>& roots) {
    if (n == 1) {
        *out = *in;
        return;
    }
    std::size_t radix = 2;
    while (n % radix != 0) ++radix;
    const std::size_t part = n / radix;
    const fixed_complex share = {fixed_ratio(1, radix)};
    for (std::size_t r = 0; r < radix; ++r)
        host_transform(in + r * stride, out + r * part, part, stride * radix, roots);
    fixed_complex column[13];
    for (std::size_t k = 0; k < part; ++k) {
        for (std::size_t r = 0; r < radix; ++r) column[r] = out[k + r * part] * roots[r * k * stride] * share;
        for (std::size_t q = 0; q < radix; ++q) {
            fixed_complex sum = column[0];
            for (std::size_t r = 1; r < radix; ++r)
                sum = sum + column[r] * roots[r * q % radix * part * stride];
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
        for (std::uint64_t k = 0; k < count && !counts_only_; ++k) push(root_of_unity(first + k * step, n));
        return std::exchange(size_, size_ + count);
    }

    /// Rows 1 to `rows` - 1, of which row q is `add_roots(count, q * step, n)`.
    std::size_t add_root_rows(std::uint64_t rows, std::uint64_t count, std::uint64_t step, std::uint64_t n) {
        const std::size_t start = size();
        for (std::uint64_t q = 1; q < rows; ++q) add_roots(count, q * step, n);
        return start;
    }

    std::size_t add_chirp(std::uint64_t n) {
        for (std::uint64_t k = 0; k < n && !counts_only_; ++k) push(chirp_value(k, n));
        return std::exchange(size_, size_ + n);
    }

    /// The spectrum of Bluestein's filter for `n` points, divided by its length.
    std::size_t add_filter(std::uint64_t n, std::uint64_t padded) {
        if (!counts_only_) push_filter(n, padded);
        return std::exchange(size_, size_ + padded);
    }

private:
    void push(const fixed_complex& exact) {
        const std::complex value(to_double(exact.re), to_double(exact.im));
        if (element_ == type::c32) {
            floats_.emplace_back(value);
        } else {
            doubles_.push_back(value);
        }
    }

    void push_filter(std::uint64_t n, std::uint64_t padded) {
        const auto count = static_cast<std::size_t>(padded);
        std::vector<fixed_complex> filter(count), roots(count), spectrum(count);
        for (std::size_t k = 0; k < n; ++k)
            filter[k] = filter[(count - k) % count] = chirp_value(k, n).conjugate();
        for (std::size_t k = 0; k < count; ++k)
            roots[k] = 2 * k <= count ? root_of_unity(k, count) : roots[count - k].conjugate();
        host_transform(filter.data(), spectrum.data(), count, 1, roots);
        for (const fixed_complex& value : spectrum) push(value);
    }

    type element_;
    bool counts_only_;
    std::size_t size_ = 0;
    std::vector<std::complex<float>> floats_;
    std::vector<std::complex<double>> doubles_;
    std::vector<std::uint32_t> indices_;
};

}  // namespace vexlite::detail
