#pragma once

// Whether two layouts share an element. That is a bounded linear equation in their indices: the left and
// right halves of a 2 by 4 matrix meet if 4i + j = 2 + 4k + l for some i, j, k, l below 2.

#include <numeric>

#include <vexlite/codegen/layout.hpp>
#include <vexlite/errors.hpp>

namespace vexlite::detail {

/// A sum of steps, each taken a bounded number of times.
class step_sum {
public:
    /// Adds the axes of one array. Equal strides are one term, and the longest stay first.
    step_sum& add(std::span<const axis> axes) {
        for (const auto& [extent, stride] : axes) {
            const auto step = static_cast<std::uint64_t>(std::max(stride, -stride));
            std::size_t at = 0;
            while (terms_[at].step > step) ++at;
            if (terms_[at].step != step) {
                for (std::size_t later = terms_.size() - 1; later > at; --later)
                    terms_[later] = terms_[later - 1];
                terms_[at] = {step, 0};
            }
            terms_[at].most += extent - 1;
        }
        return *this;
    }

    /// The search is short for any usual views. If it gives up, the answer is yes.
    bool reaches(std::uint64_t total, std::size_t first = 0) {
        const auto [step, most] = terms_[first];
        if (step == 0) return total == 0;
        std::uint64_t rest = 0, divisor = step;
        for (std::size_t later = first + 1; terms_[later].step > 0; ++later) {
            rest += terms_[later].step * terms_[later].most;
            divisor = std::gcd(divisor, terms_[later].step);
        }
        for (std::uint64_t times = total > rest ? divide_up(total - rest, step) : 0;
             total % divisor == 0 && times <= std::min(most, total / step); ++times) {
            if (--patience_ < 0 || reaches(total - times * step, first + 1)) return true;
        }
        return false;
    }

private:
    struct term {
        std::uint64_t step, most;
    };

    std::array<term, 4 * max_rank> terms_ = {};
    int patience_ = 1 << 16;
};

/// Whether two of its positions have the same element: whether, for the first axis on which they differ, the
/// later axes can walk back to it.
VEXLITE_LAZY bool repeats_elements(const layout& whole) {
    layout later = whole;
    while (whole.size() > 0 && !later.axes.empty()) {
        const auto [extent, stride] = later.axes.front();
        later.axes.erase(later.axes.begin());
        const auto step = static_cast<std::uint64_t>(std::max(stride, -stride));
        if (extent > 1 && step < later.span() &&
            step_sum()
                .add(later.axes)
                .add(later.axes)
                .add(std::array{axis{extent - 1, stride}})
                .reaches(later.span() - 1 - step))
            return true;
    }
    return false;
}

[[noreturn]] inline void throw_targets_overlap() {
    throw argument_error("vexlite: two targets of one statement overlap, so the result has no one meaning; "
                         "give each its own elements");
}

}  // namespace vexlite::detail
