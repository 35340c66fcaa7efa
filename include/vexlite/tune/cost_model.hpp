#pragma once

// A Gaussian process that guesses a configuration's cost from the trials so far.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include <vexlite/tune/exploration.hpp>
#include <vexlite/tune/space.hpp>

namespace vexlite::detail {

class cost_model {
public:
    /// Fitting takes the cube of this, so a longer history is cut to its best and its latest.
    static constexpr std::size_t max_points = 128;

    cost_model(const parameter_space& space, const std::vector<measured_point>& history) : space_(space) {
        std::vector<measured_point> known = history;
        const auto is_cheaper = [](const measured_point& a, const measured_point& b) {
            return a.cost != b.cost ? a.cost < b.cost : a.point < b.point;
        };
        if (known.size() > max_points) {
            const auto latest = known.end() - max_points / 2;
            std::sort(known.begin(), latest, is_cheaper);
            known.erase(known.begin() + max_points / 2, latest);
        }
        std::sort(known.begin(), known.end(), is_cheaper);
        const std::vector<double> scores = scores_of(known);
        best_score_ = scores.front();
        for (std::size_t i = 0; i < known.size(); ++i) add(known[i].point, scores[i]);
    }

    /// By how much the point is expected to beat the best so far.
    double expected_gain(space_point point) const {
        const std::vector<double> row = project(position_of(point));
        const double gain = dot(row, weights_) - best_score_;
        const double spread = std::sqrt(std::max(1 - dot(row, row), 1e-9));
        const double z = gain / spread;
        return gain * std::erfc(-z / std::numbers::sqrt2) / 2 +
               spread * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    }

private:
    /// The variance of a measurement, where that of all scores is 1.
    static constexpr double noise = 0.01;
    /// Points that differ wholly have the correlation exp(-reach).
    static constexpr double reach = 2;

    /// Speeds, with mean 0 and variance 1. Unlike times, they let no slow outlier or failure dominate.
    static std::vector<double> scores_of(const std::vector<measured_point>& sorted) {
        std::vector<double> scores;
        double mean = 0;
        for (const measured_point& each : sorted) {
            scores.push_back(each.cost == never ? 0 : sorted.front().cost / each.cost);
            mean += scores.back() / static_cast<double>(sorted.size());
        }
        for (double& score : scores) score -= mean;
        const double spread = std::sqrt(dot(scores, scores) / static_cast<double>(scores.size()));
        for (double& score : scores) score /= std::max(spread, 1e-9);
        return scores;
    }

    static double dot(const std::vector<double>& shorter, const std::vector<double>& longer) {
        double sum = 0;
        const double* other = longer.data();
        for (const double value : shorter) sum += value * *other++;
        return sum;
    }

    /// From 0 to 1 along each parameter that has a choice.
    std::vector<double> position_of(space_point point) const {
        std::vector<double> position;
        for (std::size_t d = 0; d < space_.dimensions(); ++d) {
            if (space_.choices(d) > 1)
                position.push_back(double(space_.place(point, d)) / double(space_.choices(d) - 1));
        }
        return position;
    }

    /// Any change of a value counts, since 64 may be good where 48 and 80 are not; a far one counts more.
    static double correlation(const std::vector<double>& a, const std::vector<double>& b) {
        double distance = 0;
        for (std::size_t d = 0; d < a.size(); ++d) {
            if (a[d] != b[d]) distance += 0.25 + 0.75 * std::abs(a[d] - b[d]);
        }
        return std::exp(-reach * distance / static_cast<double>(std::max<std::size_t>(a.size(), 1)));
    }

    /// The correlations with the known points, solved through their Cholesky factor.
    std::vector<double> project(const std::vector<double>& position) const {
        std::vector<double> row;
        row.reserve(factor_.size() + 1);
        for (std::size_t i = 0; i < factor_.size(); ++i)
            row.push_back((correlation(position, positions_[i]) - dot(row, factor_[i])) / factor_[i][i]);
        return row;
    }

    void add(space_point point, double score) {
        positions_.push_back(position_of(point));
        std::vector<double> row = project(positions_.back());
        const double diagonal = std::sqrt(1 + noise - dot(row, row));
        weights_.push_back((score - dot(row, weights_)) / diagonal);
        row.push_back(diagonal);
        factor_.push_back(std::move(row));
    }

    const parameter_space& space_;
    std::vector<std::vector<double>> positions_;
    std::vector<std::vector<double>> factor_;
    std::vector<double> weights_;
    double best_score_ = 0;
};

}  // namespace vexlite::detail
