#pragma once

// The small least-squares problem of GMRES, on the host: Givens rotations keep it triangular.

#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>
#include <vector>

namespace vexlite::detail {

class hessenberg_system {
public:
    using number = std::complex<double>;

    std::size_t columns() const { return triangle_.size(); }
    double residual() const { return std::abs(right_.back()); }

    void restart() { triangle_.clear(), rotations_.clear(), right_ = {1.0}; }

    /// False, and it is left out, if the column adds no more than `noise` of the largest one so far.
    bool append(std::vector<number> column, double below, double noise) {
        double size = below;
        for (const number& each : column) size = std::hypot(size, std::abs(each));
        for (std::size_t k = 0; k < columns(); ++k) rotate(rotations_[k], column[k], column[k + 1]);
        const double length = std::hypot(std::abs(column.back()), below);
        largest_ = std::max(largest_, size);
        if (length <= noise * largest_) return false;
        rotations_.emplace_back(column.back() / length, below / length);
        column.back() = length;
        right_.emplace_back();
        rotate(rotations_.back(), right_[columns()], right_.back());
        triangle_.push_back(std::move(column));
        return true;
    }

    std::vector<number> solution() const {
        std::vector<number> y(right_.begin(), right_.end() - 1);
        for (std::size_t j = y.size(); j-- > 0;) {
            y[j] /= triangle_[j][j];
            for (std::size_t i = 0; i < j; ++i) y[i] -= triangle_[j][i] * y[j];
        }
        return y;
    }

private:
    /// A cosine and a sine.
    using rotation = std::pair<number, double>;

    static void rotate(const rotation& by, number& upper, number& lower) {
        const number first = upper;
        upper = std::conj(by.first) * first + by.second * lower;
        lower = by.first * lower - by.second * first;
    }

    std::vector<std::vector<number>> triangle_;
    std::vector<rotation> rotations_;
    std::vector<number> right_ = {1.0};
    double largest_ = 0;
};

}  // namespace vexlite::detail
