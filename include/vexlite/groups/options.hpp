#pragma once

// What the stages that fold groups of elements are asked for. Each has four operands: a mark and a value for
// every element, an identity, and a function of two values.

#include <vector>

#include <vexlite/codegen/stage.hpp>

namespace vexlite::detail {

/// What a walk along the elements delivers. A run is a stretch of equal marks.
enum class run_output : std::uint8_t {
    /// For each element, the fold of its run up to it, or up to the one before.
    inclusive,
    exclusive,
    /// The fold of each run: at the run's number, or at the position that is its mark.
    totals,
    bins,
    /// The values whose marks are true, side by side.
    kept,
};

/// Sums are free to change the order of their terms. `last` needs no function.
enum class fold_kind : std::uint8_t { sum, ordered, last };

struct run_options {
    run_output output;
    fold_kind kind;
    /// Of the result. Operands without a size take it too.
    std::uint64_t size;
    /// Takes the number of runs, or of kept values. With it the statement waits for the device.
    std::uint64_t* count = nullptr;

    bool operator==(const run_options&) const = default;
};

/// Folding `terms` values into the bins that their marks name. Marks beyond the bins are dropped.
struct bin_job {
    fold_kind kind;
    type element;
    std::uint64_t terms, bins;
    bool is_repeatable;
    /// Whether all the values are one number of the host.
    bool is_constant;

    bool operator==(const bin_job&) const = default;
};

/// A mark is 32 bits, and a negative one must lie beyond the bins.
inline constexpr std::uint64_t max_bins = (std::uint64_t{1} << 31) - 1;

/// The bins of a histogram of floats or doubles.
struct equal_bins {
    type element;
    double low, high;
    std::uint64_t count;
};

VEXLITE_LAZY stage_setting make_stage(const run_options& options);
/// It has no `request` if the device does better to sort the terms and fold their runs.
VEXLITE_LAZY stage_setting make_stage(context_state& context, const bin_job& job);

VEXLITE_LAZY std::vector<double> edges_of(const equal_bins& bins);
VEXLITE_LAZY handle<storage> edges_on_device(context_state& context, const equal_bins& bins);

}  // namespace vexlite::detail
