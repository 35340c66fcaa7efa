#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "collision/formulas.hpp"
#include "formulas.hpp"
#include "parallel.hpp"

namespace compare {
namespace {

class array_formula {
public:
    explicit array_formula(const problem& task) : task_(task), shape_(task.shape), input_(task.inputs()[0]) {
        if (task.job != array_job::softmax && task.job != array_job::standardise) return;
        const bool of_rows = task.job == array_job::softmax;
        const std::size_t rows = shape_[0], columns = shape_[1];
        lines_.resize(of_rows ? rows : columns);
        parallel_ranges(lines_.size(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t line = begin; line < end; ++line) {
                auto& [mean, divisor] = lines_[line];
                mean = of_rows ? 0 : sum(line, columns, rows, std::identity()) / rows;
                const auto square = [center = mean](long double x) { return (x - center) * (x - center); };
                divisor = of_rows ? sum(line * columns, 1, columns, [](double x) { return std::exp(x); })
                                  : std::sqrt(sum(line, columns, rows, square) / rows);
            }
        });
    }

    long double operator()(std::size_t i) const {
        const std::size_t columns = shape_.back(), row = i / columns, column = i % columns;
        switch (task_.job) {
            case array_job::copy: return a(i);
            case array_job::add_one: return a(i) + 1;
            case array_job::exponential: return std::exp(a(i));
            case array_job::permute: return permuted(i);
            case array_job::add_transpose: return a(i) + a(column * columns + row);
            case array_job::softmax: return std::exp(a(i)) / lines_[row].second;
            case array_job::standardise: return (a(i) - lines_[column].first) / lines_[column].second;
            case array_job::running_sums:
                return task_.summed_axis == 0 ? sum(column, columns, row + 1, std::identity())
                                              : sum(row * columns, 1, column + 1, std::identity());
            case array_job::lattice_step: return population(i);
            default: return laplacian(i);
        }
    }

private:
    long double a(std::size_t i) const { return input_.at<float>(i); }

    template <class Term>
    long double sum(std::size_t first, std::size_t stride, std::size_t count, const Term& term) const {
        long double total = 0;
        for (std::size_t k = 0; k < count; ++k) total += term(a(first + k * stride));
        return total;
    }

    long double permuted(std::size_t i) const {
        extents at(shape_.size());
        for (std::size_t axis = at.size(); axis-- > 0; i /= shape_[task_.order[axis]])
            at[task_.order[axis]] = i % shape_[task_.order[axis]];
        std::size_t from = 0;
        for (std::size_t axis = 0; axis < at.size(); ++axis) from = from * shape_[axis] + at[axis];
        return a(from);
    }

    long double laplacian(std::size_t i) const {
        long double total = -6 * a(i);
        for (std::size_t axis = 3, stride = 1; axis-- > 0; stride *= shape_[axis]) {
            const bool is_first = i / stride % shape_[axis] == 0,
                       is_last = i / stride % shape_[axis] == shape_[axis] - 1;
            if ((is_first || is_last) && task_.job == array_job::laplacian_of_views)
                return task_.initial_output().at<float>(i);
            total += a(is_first ? i : i - stride) + a(is_last ? i : i + stride);
        }
        return total;
    }

    long double population(std::size_t i) const {
        const std::size_t rows = shape_[1], columns = shape_[2];
        std::array<long double, 9> f = {};
        for (std::size_t q = 0; q < 9; ++q) {
            const auto [down, across] = lattice_velocities[q];
            f[q] = a((q * rows + (i / columns + rows - down) % rows) * columns +
                     (i + columns - across) % columns);
        }
        const auto [sum, jx, jy] = collision::moments(f);
        const long double rho = sum + rest_density;
        return std::apply([](auto... each) { return std::array{each...}; },
                          collision::relaxed(f, relaxation, rho, jx / rho, jy / rho))[i / columns / rows];
    }

    problem task_;
    extents shape_;
    random_array input_;
    // The mean and the divisor of each row or column.
    std::vector<std::pair<long double, long double>> lines_;
};

}  // namespace

formula array_formula_for(const problem& task) { return array_formula(task); }

}  // namespace compare
