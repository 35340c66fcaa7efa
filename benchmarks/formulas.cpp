#include "formulas.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sparse_matrix.hpp"

namespace compare {
namespace {

class vector_formula {
public:
    explicit vector_formula(const problem& task) : op_(task.op), arrays_(task.inputs()) {
        if (op_ == operation::saxpy) arrays_.push_back(task.initial_output());
    }

    long double operator()(std::size_t i) const {
        const auto in = [&](std::size_t array) -> long double { return arrays_[array].at<float>(i); };
        switch (op_) {
            case operation::saxpy: return factor_a * in(0) + in(1);
            case operation::combination: return factor_a * in(0) + factor_b * in(1) - in(2) * in(3);
            case operation::sine: return factor_a * in(0) + std::sin(in(1));
            case operation::dot: return in(0) * in(1);
            default: return in(0);
        }
    }

private:
    operation op_;
    std::vector<random_array> arrays_;
};

formula axis_sum_formula(const problem& task) {
    const std::size_t columns = task.shape[1];
    const std::size_t term_stride = task.summed_axis == 0 ? columns : 1;
    const std::size_t sum_stride = task.summed_axis == 0 ? 1 : columns;
    return [=, x = task.inputs()[0], terms = task.shape[task.summed_axis]](std::size_t i) {
        long double sum = 0;
        for (std::size_t k = 0; k < terms; ++k) sum += x.at<float>(i * sum_stride + k * term_stride);
        return sum;
    };
}

formula stencil_formula(const problem& task) {
    return [x = task.inputs()[0], weights = task.stencil_weights(), columns = task.shape.back(),
            size = task.points(), width = task.window.back()](std::size_t i) {
        const auto clamped = [](std::size_t position, std::size_t centre, std::size_t length) {
            return std::clamp(position, centre, centre + length - 1) - centre;
        };
        long double sum = 0;
        for (std::size_t k = 0; k < weights.size(); ++k) {
            const std::size_t row =
                clamped(i / columns + k / width, weights.size() / width / 2, size / columns);
            const std::size_t column = clamped(i % columns + k % width, width / 2, columns);
            sum += static_cast<long double>(weights[k]) * x.at<float>(row * columns + column);
        }
        return sum;
    };
}

formula filter_formula(const problem& task) {
    return [x = task.inputs()[0], weights = task.stencil_weights()](std::size_t i) {
        long double sum = 0;
        for (std::size_t k = 0; k < weights.size(); ++k) {
            const std::size_t at = i + (weights.size() - 1) / 2 - k;
            if (at < x.size) sum += static_cast<long double>(weights[k]) * x.at<float>(at);
        }
        return sum;
    };
}

formula sparse_product_formula(const problem& task) {
    return [task, x = task.inputs()[0]](std::size_t row) {
        long double sum = 0;
        for_each_entry(task, row,
                       [&](std::size_t column, long double value) { sum += value * x.at<float>(column); });
        return sum;
    };
}

// The iterate after one sample's calls.
formula conjugate_gradient_formula(const problem& task) {
    using values = std::vector<long double>;
    const auto dot = [](const values& a, const values& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0L);
    };
    const std::size_t size = task.points();
    const random_array b = task.inputs()[0];
    values x(size), r(size), q(size);
    for (std::size_t i = 0; i < size; ++i) r[i] = task.is_double ? b.at<double>(i) : b.at<float>(i);
    values p = r;
    long double squares = dot(r, r);
    for (int iteration = 0; iteration < task.calls_per_sample; ++iteration) {
        parallel_ranges(size, [&](std::size_t begin, std::size_t end) {
            for (std::size_t row = begin; row < end; ++row) {
                long double sum = 0;
                for_each_entry(task, row, [&](std::size_t column, float value) { sum += value * p[column]; });
                q[row] = sum;
            }
        });
        const long double step = squares / dot(p, q);
        const long double old_squares = squares;
        squares = 0;
        for (std::size_t i = 0; i < size; ++i) {
            x[i] += step * p[i];
            r[i] -= step * q[i];
            squares += r[i] * r[i];
        }
        const long double kept = squares / old_squares;
        for (std::size_t i = 0; i < size; ++i) p[i] = r[i] + kept * p[i];
    }
    return [x = std::move(x)](std::size_t i) { return x[i]; };
}

}  // namespace

formula formula_for(const problem& task) {
    switch (task.op) {
        case operation::axis_sum: return axis_sum_formula(task);
        case operation::stencil: return stencil_formula(task);
        case operation::filter: return filter_formula(task);
        case operation::sparse_product: return sparse_product_formula(task);
        case operation::conjugate_gradient: return conjugate_gradient_formula(task);
        case operation::array_statement: return array_formula_for(task);
        default: return vector_formula(task);
    }
}

}  // namespace compare
